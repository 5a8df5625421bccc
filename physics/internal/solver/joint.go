package solver

import (
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A JointKind says what a joint holds.
type JointKind uint8

// The kinds of joint.
const (
	Ball  JointKind = iota // the frames' origins
	Hinge                  // the origins and the x axes
	Fixed                  // the origins and all axes
	Free                   // nothing
)

// A Joint ties a frame on one body to a frame on another.
type Joint struct {
	Kind           JointKind
	FrameA, FrameB rigid.Pose // in the bodies' spaces
	Cone           Arc        // around A's x axis, which B's must stay in
	Twist          Arc        // about the x axis
	Motor          Motor
}

// Admits reports whether the joint would hold with frame B at the given pose in
// frame A, give or take so many metres and radians.
func (j *Joint) Admits(b rigid.Pose, stretch, bend float32) bool {
	q := b.Rotation
	swingSin, swingCos := geom.Vec2{X: q.Y, Y: q.Z}.Len(), geom.Vec2{X: q.X, Y: q.W}.Len()
	outside := func(a *Arc, sin, cos float32) bool {
		lo, hi := a.room(sin, cos)
		return a.limited() && min(lo, hi) < -bend
	}
	switch {
	case b.Position.Len() > stretch:
		return false
	case j.Kind == Fixed:
		return q.Vec3().Len() <= bend/2
	case j.Kind == Hinge && swingSin > bend/2:
		return false
	}
	return !outside(&j.Cone, swingSin, swingCos) && !outside(&j.Twist, q.X/swingCos, q.W/swingCos)
}

// An Arc is a range of angles, held as the sines and cosines of half-angles so
// that it can be compared with a quaternion directly. The zero value is no limit.
type Arc struct {
	midSin, midCos     float32
	reachSin, reachCos float32
}

func (a *Arc) limited() bool { return a.reachSin+a.reachCos > 0 }

// NewArc returns the range from lo to hi radians.
func NewArc(lo, hi float32) Arc {
	var a Arc
	a.midSin, a.midCos = geom.SinCos((lo + hi) / 4)
	a.reachSin, a.reachCos = geom.SinCos((hi - lo) / 4)
	return a
}

// room returns how far the angle with the given half-angle sine and cosine lies
// within each end of the arc, as 2 sin(distance/2).
func (a *Arc) room(sin, cos float32) (lo, hi float32) {
	s, c := float32(sin*a.midCos)-float32(cos*a.midSin), float32(cos*a.midCos)+float32(sin*a.midSin)
	if c < 0 {
		s, c = -s, -c
	}
	inner, offset := float32(2*a.reachSin*c), float32(2*a.reachCos*s)
	return inner + offset, inner - offset
}

// A Motor is a spring that turns frame B toward a rotation within frame A. On a
// Free joint it also pulls the origins together. With no Hertz it only brakes.
type Motor struct {
	From, To            geom.Quat // the target as the step begins and ends
	Hertz, DampingRatio float32
	MaxTorque, MaxForce float32 // zero is off
}

// JointForces are those with which a joint last acted on its second body. Within
// a step they are the impulses of one substep.
type JointForces struct {
	Point, Lock, Motor geom.Vec3
	// The torques of the limits.
	TwistLow, TwistHigh, Cone float32
}

// ReleaseLimits forgets the forces of limits that have changed.
func (f *JointForces) ReleaseLimits() { f.TwistLow, f.TwistHigh, f.Cone = 0, 0, 0 }

// ReleaseMotor forgets the forces of a motor that has been switched off.
func (f *JointForces) ReleaseMotor(kind JointKind) {
	f.Motor = geom.Vec3{}
	if kind == Free {
		f.Point = geom.Vec3{}
	}
}

func (f *JointForces) setScaled(from *JointForces, k float32) {
	f.Point, f.Lock, f.Motor = from.Point.Scale(k), from.Lock.Scale(k), from.Motor.Scale(k)
	f.TwistLow, f.TwistHigh, f.Cone = from.TwistLow*k, from.TwistHigh*k, from.Cone*k
}

// A jointSet is the joints of a batch.
type jointSet struct {
	schedule
	all     []jointSource
	entries []entry

	rows   []jointRow
	pivots []pivot
	totals []JointForces
}

type jointSource struct {
	*Joint
	forces *JointForces
}

// A jointRow is what stays the same in a step.
type jointRow struct {
	link
	kind           int32
	motorScale     float32   // that of its softness, beside the other numbers that a push needs
	armA, armB     geom.Vec3 // to the frames' origins from the centres of mass, in the bodies' spaces
	frameA, frameB geom.Quat
	between        geom.Vec3 // from A's centre to B's, when the step began
	cone, twist    Arc
	motor          motorRow
}

type motorRow struct {
	maxTorque  float32 // as an impulse in one substep
	springRate float32 // that of its softness
	from       geom.Quat
	change     geom.Vec4 // what the whole step adds to the target, which need not stay of unit length
	rate       geom.Vec3 // of the target, in frame A
	omega      float32   // the spring's angular frequency, or zero
	maxForce   float32   // as an impulse in one substep
}

func (j *jointSet) reset() { j.all, j.entries = j.all[:0], j.entries[:0] }

// AddJoint adds a joint between the bodies a and b. The step leaves its motor's
// From at To.
func (s *Batch) AddJoint(a, b int32, joint *Joint, forces *JointForces) {
	j := &s.joints
	j.entries = append(j.entries, entry{link{a, b}, int32(len(j.all)), int32(joint.Kind)})
	j.all = append(j.all, jointSource{joint, forces})
	s.bodies[a].reachFor(joint.FrameA.Position)
	s.bodies[b].reachFor(joint.FrameB.Position)
}

func (b *member) reachFor(pivot geom.Vec3) {
	arm := pivot.Sub(b.Centre)
	b.arm = atLeast(b.arm, arm.Dot(arm))
}

func (j *jointSet) arrange(bodies, shares int) {
	j.schedule.reset()
	j.add(j.entries, bodies, shares)
	n := len(j.links)
	j.rows, j.pivots, j.totals = resize(j.rows, n), resize(j.pivots, n), resize(j.totals, n)
}

func (s *Batch) loadJoints(_, lo, hi int) {
	j := &s.joints
	for i := lo; i < hi; i++ {
		row := &j.rows[i]
		if j.sources[i] == padding {
			*row, j.totals[i] = jointRow{}, JointForces{}
			continue
		}
		source := j.all[j.sources[i]]
		row.link, row.kind = j.links[i], int32(source.Kind)
		a, b := s.bodies[row.a], s.bodies[row.b]
		row.armA, row.armB = source.FrameA.Position.Sub(a.Centre), source.FrameB.Position.Sub(b.Centre)
		row.frameA, row.frameB = source.FrameA.Rotation, source.FrameB.Rotation
		row.between = b.Pose.Position.Sub(a.Pose.Position).Add(b.Arm().Sub(a.Arm()))
		row.cone, row.twist = source.Cone, source.Twist
		row.setMotor(&source.Motor, &s.clock)
		j.totals[i].setScaled(source.forces, s.clock.h)
	}
}

func (j *jointRow) setMotor(m *Motor, c *clock) {
	r, soft := &j.motor, stiff
	r.maxTorque, r.maxForce = m.MaxTorque*c.h, m.MaxForce*c.h
	r.omega = 2 * math.Pi * m.Hertz
	if m.Hertz > 0 {
		soft = soften(min(m.Hertz, c.maxHertz), m.DampingRatio, c.h)
		to := m.To
		if to.Dot(m.From) < 0 {
			to = to.Neg()
		}
		r.from = m.From
		r.change = geom.Vec4(to).Sub(geom.Vec4(m.From))
		r.rate = rigid.Turn(m.From, m.To).Scale(1 / c.dt)
	}
	j.motorScale = soft.scale
	r.springRate = soft.rate
}

func (s *Batch) storeJoints(_, lo, hi int) {
	j := &s.joints
	for i := lo; i < hi; i++ {
		if j.sources[i] == padding {
			continue
		}
		source, total := j.all[j.sources[i]], &j.totals[i]
		source.Motor.From = source.Motor.To
		if geom.IsFinite(total.Point.Add(total.Lock).Dot(total.Motor) + total.TwistLow + total.TwistHigh + total.Cone) {
			source.forces.setScaled(total, s.clock.invH)
		} else {
			*source.forces = JointForces{}
		}
	}
}
