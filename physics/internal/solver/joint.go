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
	FrameA, FrameB rigid.Pose
	Cone           Arc // around A's x axis, which B's must stay in
	Twist          Arc // about the x axis
	Motor          Motor
}

// An Arc is a range of angles, held as the sines and cosines of half-angles so
// that it can be compared with a quaternion directly. The zero value is no limit.
type Arc struct {
	limited            bool
	midSin, midCos     float32
	reachSin, reachCos float32
}

// NewArc returns the range from lo to hi radians.
func NewArc(lo, hi float32) Arc {
	a := Arc{limited: true}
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

// Impulses are the totals with which a joint last acted on its second body.
type Impulses struct {
	point, lock, motor geom.Vec3
	limits             [limitCount]float32
}

// ReleaseLimits forgets the impulses of limits that have changed.
func (i *Impulses) ReleaseLimits() { i.limits = [limitCount]float32{} }

// ReleaseMotor forgets the impulses of a motor that has been switched off.
func (i *Impulses) ReleaseMotor(kind JointKind) {
	i.motor = geom.Vec3{}
	if kind == Free {
		i.point = geom.Vec3{}
	}
}

const (
	twistLow = iota
	twistHigh
	cone
	limitCount
)

// jointRows is a joint, linearised at the bodies' present poses.
//
// The point and the angular rows of a limb are tightly coupled: a torque about
// its centre moves its end. Solved in turn they would converge slowly, so the
// point is eliminated (a Schur complement). Each angular impulse brings along the
// linear one that leaves the point undisturbed, and the angular rows see the
// inertia about the pivot.
type jointRows struct {
	*Joint
	total     *Impulses
	a, b      int32
	motorSoft softness
	motorRate geom.Vec3 // of the target, in frame A

	offsetA, offsetB geom.Vec3
	axes             rigid.Mat // of frame A
	pointMass        rigid.Mat
	coupling         rigid.Mat // from a linear impulse to relative spin
	response         rigid.Mat // from an angular impulse, with its linear partner, to relative spin
	angularMass      rigid.Mat // the inverse of response; for a hinge, across the axis only

	pointError, lockError, motorError geom.Vec3
	limits                            [limitCount]limit
}

// A limit keeps room from going negative. An impulse along dir makes room.
type limit struct {
	active     bool
	dir, spin  geom.Vec3 // spin is the response to dir
	room, mass float32
}

// AddJoint adds a joint between the bodies a and b. Joints come before contacts.
func (s *Island) AddJoint(a, b int32, joint *Joint, total *Impulses) {
	s.bodies[a].steady(joint.FrameA.Position)
	s.bodies[b].steady(joint.FrameB.Position)
	j := extend(&s.joints)
	j.Joint, j.total, j.a, j.b = joint, total, a, b
	j.motorSoft, j.motorRate = stiff, geom.Vec3{}
	j.limits = [limitCount]limit{}
	if m := &joint.Motor; m.Hertz > 0 {
		j.motorSoft = soften(min(m.Hertz, stiffness*s.invH), m.DampingRatio, s.h)
		j.motorRate = rigid.Turn(m.From, m.To).Scale(1 / s.dt)
	}
}

// steady gives a body a radius of gyration of at least a twentieth of a joint's
// arm. A speck on a long arm would flutter faster than the substeps can follow,
// and its matrices would be too ill-conditioned for float32.
func (m *mover) steady(arm geom.Vec3) {
	most := 400 * m.InvMass / arm.Dot(arm)
	if i := m.InvInertia; i.X > most || i.Y > most || i.Z > most {
		m.InvInertia = i.Min(geom.V3(most, most, most))
		m.tensor.SetTensor(m.Pose.Rotation, m.InvInertia)
	}
}

// aim linearises the joint when the given share of the step has passed.
func (j *jointRows) aim(bodies []mover, progress float32) {
	a, b := &bodies[j.a], &bodies[j.b]
	j.offsetA, j.offsetB = a.Pose.Rotation.Rotate(j.FrameA.Position), b.Pose.Rotation.Rotate(j.FrameB.Position)
	j.pointError = b.Pose.Position.Sub(a.Pose.Position).Add(b.shift.Sub(a.shift)).Add(j.offsetB.Sub(j.offsetA))
	j.weigh(a, b)

	qa, qb := a.Pose.Rotation.Mul(j.FrameA.Rotation), b.Pose.Rotation.Mul(j.FrameB.Rotation)
	j.axes.SetRotation(qa)
	switch j.Kind {
	case Hinge:
		j.weighHinge()
	case Fixed:
		j.lockError = rigid.Turn(qa, qb)
		fallthrough
	default:
		j.angularMass.SetInverse(&j.response)
	}
	if m := &j.Motor; m.Hertz > 0 {
		miss := rigid.Turn(qa.Mul(m.From.Nlerp(m.To, progress)), qb)
		axis := miss.Normalize()
		j.motorError = j.temper(miss, m.MaxTorque*geom.Abs(j.response.Mul(axis).Dot(axis)))
		if j.Kind == Free {
			j.pointError = j.temper(j.pointError, m.MaxForce*(a.InvMass+b.InvMass))
		}
	}
	if j.Kind == Hinge || j.Cone.limited || j.Twist.limited {
		j.aimAxis(qa.Conjugate().Mul(qb), qb.Rotate(geom.Vec3{X: 1}))
	}
}

// temper shortens the error of a motor that can give only so much acceleration.
// Far from its target it would speed up until it could no longer stop there, and
// flail. Stopping allows a speed of √(2·acceleration·error); this allows far less,
// since the motor also has to stop whatever hangs from its bodies.
func (j *jointRows) temper(miss geom.Vec3, acceleration float32) geom.Vec3 {
	omega := 2 * math.Pi * j.Motor.Hertz
	saturating := acceleration / (omega * omega) // below this the spring is within its strength
	speed := geom.Sqrt(acceleration*miss.Len()) / 4
	return rigid.Limit(miss, max(saturating, speed/j.motorSoft.rate))
}

// weigh sets pointMass, coupling and response.
func (j *jointRows) weigh(a, b *mover) {
	var spinA, spinB rigid.Mat
	spinFrom(&spinA, &a.tensor, j.offsetA)
	spinFrom(&spinB, &b.tensor, j.offsetB)
	k := rigid.Mat{
		X: spinA.X.Cross(j.offsetA).Add(spinB.X.Cross(j.offsetB)),
		Y: spinA.Y.Cross(j.offsetA).Add(spinB.Y.Cross(j.offsetB)),
		Z: spinA.Z.Cross(j.offsetA).Add(spinB.Z.Cross(j.offsetB)),
	}
	invMass := a.InvMass + b.InvMass
	k.X.X, k.Y.Y, k.Z.Z = k.X.X+invMass, k.Y.Y+invMass, k.Z.Z+invMass
	j.pointMass.SetInverse(&k)

	c, r := &j.coupling, &j.response
	c.X, c.Y, c.Z = spinA.X.Add(spinB.X), spinA.Y.Add(spinB.Y), spinA.Z.Add(spinB.Z)
	*r = sumTensors(a, b)
	if j.Kind != Free { // whose point is not held
		r.X = r.X.Sub(c.Mul(j.pointMass.Mul(geom.V3(c.X.X, c.Y.X, c.Z.X))))
		r.Y = r.Y.Sub(c.Mul(j.pointMass.Mul(geom.V3(c.X.Y, c.Y.Y, c.Z.Y))))
		r.Z = r.Z.Sub(c.Mul(j.pointMass.Mul(geom.V3(c.X.Z, c.Y.Z, c.Z.Z))))
	}
}

// spinFrom sets m to the map from an impulse at offset r to angular velocity.
func spinFrom(m, tensor *rigid.Mat, r geom.Vec3) {
	m.X = tensor.Y.Scale(r.Z).AddScaled(tensor.Z, -r.Y)
	m.Y = tensor.Z.Scale(r.X).AddScaled(tensor.X, -r.Z)
	m.Z = tensor.X.Scale(r.Y).AddScaled(tensor.Y, -r.X)
}

// weighHinge inverts the response within the plane across the hinge's axis.
func (j *jointRows) weighHinge() {
	y, z := j.axes.Y, j.axes.Z
	ry := j.response.Mul(y)
	yy, yz, zz := ry.Dot(y), ry.Dot(z), j.response.Mul(z).Dot(z)
	k := rigid.Reciprocal(float32(yy*zz) - float32(yz*yz))
	u, v := y.Scale(zz*k).AddScaled(z, -yz*k), z.Scale(yy*k).AddScaled(y, -yz*k)
	j.angularMass.X = u.Scale(y.X).AddScaled(v, z.X)
	j.angularMass.Y = u.Scale(y.Y).AddScaled(v, z.Y)
	j.angularMass.Z = u.Scale(y.Z).AddScaled(v, z.Z)
}

// aimAxis splits the rotation of frame B within frame A into a twist about x and
// a swing away from it.
func (j *jointRows) aimAxis(q geom.Quat, axisB geom.Vec3) {
	axisA := j.axes.X
	swing := axisA.Cross(axisB)
	if j.Kind == Hinge {
		j.lockError = swing
		j.total.lock = j.total.lock.AddScaled(axisA, -j.total.lock.Dot(axisA))
		j.total.motor = axisA.Scale(j.total.motor.Dot(axisA))
	}
	swingCos := geom.Sqrt(float32(q.X*q.X) + float32(q.W*q.W))
	if j.Cone.limited {
		_, room := j.Cone.room(geom.Sqrt(float32(q.Y*q.Y)+float32(q.Z*q.Z)), swingCos)
		j.aimLimit(cone, swing.Normalize().Neg(), room)
	}
	if j.Twist.limited {
		lo, hi := float32(2), float32(2)
		if swingCos > 0.1 { // folded right back, a joint has no twist to speak of
			lo, hi = j.Twist.room(q.X/swingCos, q.W/swingCos)
		}
		dir := axisA.Add(axisB).Scale(rigid.Reciprocal(1 + axisA.Dot(axisB)))
		j.aimLimit(twistLow, dir, lo)
		j.aimLimit(twistHigh, dir.Neg(), hi)
	}
}

func (j *jointRows) aimLimit(i int, dir geom.Vec3, room float32) {
	l := &j.limits[i]
	if l.active = room < maxTurn; !l.active {
		j.total.limits[i] = 0
		return
	}
	l.dir, l.room, l.spin = dir, room, j.response.Mul(dir)
	l.mass = rigid.Reciprocal(l.spin.Dot(dir))
}
