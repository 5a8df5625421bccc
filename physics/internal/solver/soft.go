package solver

import (
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A tuning is a spring's frequency, in cycles a substep, and its damping ratio.
//
// A constraint sees only its own two bodies. Under a load far heavier than they
// are, two visits remove little of its error, and it becomes a controller that
// adds up errors over many substeps. That is stable only while the spring's leak
// outweighs its push, which works out to (2π·stiffness)² < 1 + scale, or a
// stiffness under 0.22. Near that, piles shiver for ever.
type tuning struct{ stiffness, damping float32 }

var (
	// A joint has no friction to shake loose, and under a light load can go past that bound.
	contactTuning, jointTuning = tuning{0.125, 4}, tuning{0.25, 3}
	// Substeps are split for the worst loads, which need a wider margin.
	splitContactTuning, splitJointTuning = tuning{0.08, 10}, tuning{0.16, 5}
)

const (
	// maxMotor is the highest frequency of a motor, in cycles a substep. A motor
	// also acts in the relaxation, so it has no such bound.
	maxMotor = 0.25
	// maxTurn is the most that a body turns in a substep, in radians.
	maxTurn = 0.5
)

// A clock holds what follows from the length of a step.
type clock struct {
	substeps                   int
	dt, h, invH                float32 // the step, the substep and its inverse
	maxSpin                    float32
	maxHertz                   float32
	contactSpring, jointSpring softness
}

func newClock(dt float32, substeps, parts int) clock {
	// The limits do not depend on the parts, which the user does not choose.
	rate := float32(substeps) / dt
	c := clock{substeps: substeps * parts, dt: dt, maxSpin: maxTurn * rate, maxHertz: maxMotor * rate}
	c.h = dt / float32(c.substeps)
	c.invH = 1 / c.h
	contact, joint := contactTuning, jointTuning
	if parts > 1 {
		contact, joint = splitContactTuning, splitJointTuning
	}
	c.contactSpring = soften(contact.stiffness*c.invH, contact.damping, c.h)
	c.jointSpring = soften(joint.stiffness*c.invH, joint.damping, c.h)
	return c
}

// A pass is one visit to all joints or all contacts.
type pass struct {
	invH     float32
	soft     softness // of a push
	maxMiss  float32  // the error at which a joint is drawn together at maxPull
	progress float32  // the share of the step that the bodies have moved through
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
func (s softness) impulse3(mass rigid.Sym, velocity, total geom.Vec3) geom.Vec3 {
	return mass.Mul(velocity).Scale(-s.scale).AddScaled(total, -s.leak)
}

// oneWay returns the change to the total impulse of a row that can only push, and
// keeps room from going negative. It drives an overlap out at no more than maxSpeed.
func (s softness) oneWay(mass, velocity, room, total, maxSpeed, invH float32) float32 {
	soft, bias := s, atLeast(float32(room*s.rate), -maxSpeed)
	if room > 0 { // it may use up the room, and no more
		soft, bias = softness{scale: 1}, float32(room*invH)
	}
	return atLeast(soft.impulse(mass, velocity+bias, total), -total)
}

// atLeast is max without its care for NaN and signed zero, which is slow.
func atLeast(x, floor float32) float32 {
	if x < floor {
		return floor
	}
	return x
}

// invert returns the effective mass for a response. Locked axes make a response singular, so
// it is regularised by a little give in every direction. An impulse along a locked axis moves
// nothing, so its size does not matter.
func invert(response rigid.Sym) rigid.Sym {
	give := float32(2e-6 * response.Trace())
	response.XX += give
	response.YY += give
	response.ZZ += give
	return response.Inverse()
}
