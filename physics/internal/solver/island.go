// Package solver advances one island of bodies by a step.
//
// It uses the soft step method (Erin Catto, "Solver2D", 2024). Contacts are
// found once a step, and the step is cut into substeps that each visit every
// constraint twice. The first visit treats a constraint as a stiff, damped
// spring that pushes errors out, and the bodies move. The second, the
// relaxation, drops the spring and takes the push out of the velocities again,
// so that correcting an error adds no energy. Impulses carry over from one
// substep and step to the next, which lets so few visits converge.
package solver

import (
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

const (
	// MaxSpeed is the speed, in metres a second, to which bodies are held.
	MaxSpeed = 400
	// maxTurn is the most that a body turns in a substep, in radians.
	maxTurn = 0.5
	// stiffness is the frequency of the constraints' springs, in cycles a substep.
	// From about 0.3, tall stacks and long chains start to shake.
	stiffness    = 0.25
	dampingRatio = 3
)

// Ground is the index of a body that is in every island and never moves.
const Ground = 0

// A Body is what the solver needs of a rigid body. One with no inverse mass
// keeps its velocity.
type Body struct {
	Pose            rigid.Pose // of the centre of mass and the principal axes
	Linear, Angular geom.Vec3  // velocity
	InvMass         float32
	InvInertia      geom.Vec3
	Gravity         geom.Vec3
	LinearDamping   float32
	AngularDamping  float32
}

// A mover is a body during a step.
type mover struct {
	Body
	tensor rigid.Mat // inverse inertia, in the world's axes
	// shift and turn are the motion since the step began. Pose.Position is left
	// alone until the end, so that small moves are not lost far from the origin.
	shift, turn geom.Vec3
}

// An Island is a set of bodies and all the constraints on them. It keeps its
// memory from one use to the next.
type Island struct {
	bodies   []mover
	contacts []contactRows
	points   []pointRows
	joints   []jointRows

	substeps    int
	dt, h, invH float32  // the step, the substep and its inverse
	soft        softness // of contacts, joints and limits
}

// Reset empties the island and readies it for a step of dt seconds.
func (s *Island) Reset(dt float32, substeps int) {
	s.bodies = append(s.bodies[:0], mover{Body: Body{Pose: rigid.Identity()}})
	s.contacts, s.points, s.joints = s.contacts[:0], s.points[:0], s.joints[:0]
	if dt == s.dt && substeps == s.substeps {
		return
	}
	s.dt, s.substeps = dt, substeps
	s.h = dt / float32(substeps)
	s.invH = 1 / s.h
	s.soft = soften(stiffness*s.invH, dampingRatio, s.h)
}

// AddBody adds a copy of b and returns its index.
func (s *Island) AddBody(b *Body) int32 {
	m := extend(&s.bodies)
	m.Body, m.shift, m.turn = *b, geom.Vec3{}, geom.Vec3{}
	m.tensor.SetTensor(b.Pose.Rotation, b.InvInertia)
	return int32(len(s.bodies) - 1)
}

// Body returns the body with the given index.
func (s *Island) Body(i int32) *Body { return &s.bodies[i].Body }

// Step moves the bodies, and leaves the impulses in the contacts and joints
// that were added.
func (s *Island) Step() {
	s.aimJoints(0)
	for i := range s.substeps {
		s.accelerate()
		for j := range s.joints {
			s.joints[j].warmStart(s.bodies)
		}
		for j := range s.contacts {
			s.warmStart(&s.contacts[j])
		}
		s.solve(true)
		s.move()
		s.aimJoints(float32(i+1) / float32(s.substeps))
		s.solve(false)
	}
	for i := range s.contacts {
		s.bounce(&s.contacts[i])
		s.store(&s.contacts[i])
	}
	for i := range s.bodies {
		b := &s.bodies[i]
		b.Pose.Position = b.Pose.Position.Add(b.shift)
	}
}

// IsFinite reports whether every body still has a pose and a velocity.
func (s *Island) IsFinite() bool {
	for i := range s.bodies {
		b := &s.bodies[i]
		if !geom.IsFinite(b.Pose.Position.Add(b.Linear).Dot(b.Angular) + b.Pose.Rotation.W) {
			return false
		}
	}
	return true
}

func (s *Island) aimJoints(progress float32) {
	for i := range s.joints {
		s.joints[i].aim(s.bodies, progress)
	}
}

// solve visits each constraint once. Contacts come last, and so have the last word.
func (s *Island) solve(push bool) {
	for i := range s.joints {
		s.solveJoint(&s.joints[i], push)
	}
	for i := range s.contacts {
		s.solveContact(&s.contacts[i], push)
	}
}

func (s *Island) accelerate() {
	for i := range s.bodies {
		if b := &s.bodies[i]; b.InvMass > 0 {
			b.Linear = b.Linear.AddScaled(b.Gravity, s.h).Scale(1 / (1 + float32(s.h*b.LinearDamping)))
			b.Angular = b.Angular.Scale(1 / (1 + float32(s.h*b.AngularDamping)))
		}
	}
}

func (s *Island) move() {
	for i := Ground + 1; i < len(s.bodies); i++ {
		b := &s.bodies[i]
		b.Linear, b.Angular = rigid.Limit(b.Linear, MaxSpeed), rigid.Limit(b.Angular, maxTurn*s.invH)
		turn := b.Angular.Scale(s.h)
		b.shift, b.turn = b.shift.AddScaled(b.Linear, s.h), b.turn.Add(turn)
		b.Pose.Rotation = rigid.Spin(b.Pose.Rotation, turn)
		if len(s.joints) > 0 { // contacts keep the tensors that the step began with
			b.tensor.SetTensor(b.Pose.Rotation, b.InvInertia)
		}
	}
}

// A softness makes a constraint act as an implicit spring and damper, whatever
// the masses. An impulse is then -mass*(velocity + rate*error)*scale - leak*total.
type softness struct{ rate, scale, leak float32 }

// stiff only holds the velocity.
var stiff = softness{scale: 1}

func soften(hertz, ratio, h float32) softness {
	omega := float32(2 * math.Pi * hertz)
	a := float32(2*ratio) + float32(h*omega)
	b := float32(h * omega * a)
	return softness{rate: omega / a, scale: b / (1 + b), leak: 1 / (1 + b)}
}

// impulse returns the change to the total impulse of one row.
func (s softness) impulse(mass, velocity, total float32) float32 {
	return -float32(s.scale*mass*velocity) - float32(s.leak*total)
}

// impulse3 is impulse for three rows at once.
func (s softness) impulse3(mass *rigid.Mat, velocity, total geom.Vec3) geom.Vec3 {
	return mass.Mul(velocity).Scale(-s.scale).AddScaled(total, -s.leak)
}

// extend lengthens a slice by one element, which may hold old values.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n < cap(*s) {
		*s = (*s)[:n+1]
	} else {
		*s = append(*s, *new(T))
	}
	return &(*s)[n]
}
