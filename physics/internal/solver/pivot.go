package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A pivot is a joint, linearised at the bodies' present poses. Working it out is most of a
// joint's cost, so the relaxation keeps it for the push that follows.
//
// The point and the angular rows of a limb are tightly coupled: a torque about its centre
// moves its end. Solved in turn they would converge slowly, so the point is eliminated (a
// Schur complement). Each angular impulse brings along the linear one that leaves the point
// undisturbed, and the angular rows see the inertia about the pivot.
//
// A "mass" here is an effective mass, which gives the impulse that cancels a velocity. A
// "miss" is a position error, and a "drift" is the velocity at which a motor drives one out.
//
// Storing and loading the pivots is a fifth of their cost, and is quickest for a multiple of four numbers.
type pivot struct {
	a, b             inverseMass
	offsetA, offsetB geom.Vec3 // from the centres of mass

	pointMass rigid.Sym
	pointMiss geom.Vec3 // on a Free joint, the drift
	coupling  rigid.Mat // from a linear impulse to relative spin
	response  rigid.Sym // from an angular impulse, with its linear partner, to relative spin

	// The rows of a lock and its miss, or else those of a motor and its drift. A hinge's
	// motor has the row of its twist, and the part of turnMiss that lies along that.
	turnMass rigid.Sym
	turnMiss geom.Vec3

	twistAxis, coneAxis           geom.Vec3 // along which an impulse makes room
	twistLow, twistHigh, coneRoom float32   // the angles that are left

	kind      int32
	maxTorque float32
}

// noLimit is the room of a limit that is not set.
const noLimit = 2

func (v *pivot) is(kind JointKind) bool { return v.kind == int32(kind) }

// aim works the pivot out, and turns the joint's impulses with it.
func (v *pivot) aim(j *jointRow, a, b *mover, total *JointForces, p *pass) {
	*v = pivot{a: a.inverseMass, b: b.inverseMass, kind: j.kind, twistLow: noLimit, twistHigh: noLimit, coneRoom: noLimit}
	v.offsetA, v.offsetB = a.rotation.Rotate(j.armA), b.rotation.Rotate(j.armB)
	v.weigh()
	miss := j.between.Add(b.shift.Sub(a.shift)).Add(v.offsetB.Sub(v.offsetA))
	v.pointMiss = p.curb(miss)

	frameA, frameB := a.rotation.Mul(j.frameA), b.rotation.Mul(j.frameB)
	q := frameA.Conjugate().Mul(frameB)
	var axes, axesB rigid.Mat
	axes.SetRotation(frameA)
	axesB.SetRotation(frameB)
	v.aimLimits(j, q, axes.X, axesB.X)

	m := &j.motor
	v.maxTorque = m.maxTorque
	if m.omega > 0 {
		turn := axes.Mul(rigid.Turn(geom.Quat(geom.Vec4(m.from).Add(m.change.Scale(p.progress))), q))
		response := geom.Abs(v.response.Mul(turn).Dot(turn)) * rigid.Reciprocal(turn.Dot(turn))
		v.turnMiss = m.temper(turn, m.maxTorque*p.invH*response).Scale(m.springRate).Sub(axes.Mul(m.rate))
	}
	switch {
	case v.is(Hinge):
		v.aimHinge(&axes, axesB.X, total, p)
	case v.is(Fixed):
		v.turnMass, v.turnMiss = invert(v.response), p.curb(rigid.Turn(frameA, frameB))
	case m.maxTorque > 0:
		v.turnMass = invert(v.response)
	}
	if v.is(Free) {
		v.pointMiss = geom.Vec3{}
		if invMass := a.invMass.Add(b.invMass); m.omega > 0 {
			v.pointMiss = m.temper(miss, m.maxForce*p.invH*atLeast(invMass.X, atLeast(invMass.Y, invMass.Z))).Scale(m.springRate)
		}
	}
}

// weigh sets pointMass, coupling and response.
func (v *pivot) weigh() {
	spinA, spinB := spinFrom(v.a.tensor, v.offsetA), spinFrom(v.b.tensor, v.offsetB)
	turning := rigid.Mat{
		X: spinA.X.Cross(v.offsetA).Add(spinB.X.Cross(v.offsetB)),
		Y: spinA.Y.Cross(v.offsetA).Add(spinB.Y.Cross(v.offsetB)),
		Z: spinA.Z.Cross(v.offsetA).Add(spinB.Z.Cross(v.offsetB)),
	}
	v.pointMass = invert(turning.Sym().Add(rigid.Diagonal(v.a.invMass.Add(v.b.invMass))))
	v.coupling = rigid.Mat{X: spinA.X.Add(spinB.X), Y: spinA.Y.Add(spinB.Y), Z: spinA.Z.Add(spinB.Z)}
	v.response = v.a.tensor.Add(v.b.tensor)
	if !v.is(Free) {
		v.response = v.response.Sub(v.pointMass.Through(&v.coupling))
	}
}

// spinFrom returns the map from an impulse at offset r to angular velocity.
func spinFrom(tensor rigid.Sym, r geom.Vec3) rigid.Mat {
	x, y, z := tensor.Columns()
	return rigid.Mat{
		X: y.Scale(r.Z).Sub(z.Scale(r.Y)),
		Y: z.Scale(r.X).Sub(x.Scale(r.Z)),
		Z: x.Scale(r.Y).Sub(y.Scale(r.X)),
	}
}

// aimLimits splits q, the rotation of frame B within frame A, into a twist about x
// and a swing away from it. The axes are the frames' x.
func (v *pivot) aimLimits(j *jointRow, q geom.Quat, axisA, axisB geom.Vec3) {
	swingCos := geom.Sqrt(q.X*q.X + q.W*q.W)
	if j.twist.limited() && swingCos > 0.1 { // folded right back, a joint has no twist to speak of
		unit := 1 / swingCos
		v.twistLow, v.twistHigh = j.twist.room(q.X*unit, q.W*unit)
		v.twistAxis = axisA.Add(axisB).Scale(0.5 * unit * unit) // which leaves the swing alone
	}
	if j.cone.limited() {
		swingSin := geom.Sqrt(q.Y*q.Y + q.Z*q.Z)
		_, v.coneRoom = j.cone.room(swingSin, swingCos)
		v.coneAxis = axisB.Cross(axisA).Scale(1 / atLeast(2*swingSin*swingCos, 1e-5))
	}
}

func (v *pivot) massAlong(axis geom.Vec3) float32 {
	return rigid.Reciprocal(v.response.Mul(axis).Dot(axis))
}

// aimHinge gives the motor the row along the axis, and the lock the two across it.
func (v *pivot) aimHinge(axes *rigid.Mat, axisB geom.Vec3, total *JointForces, p *pass) {
	x, y, z := axes.X, axes.Y, axes.Z
	v.twistAxis = x
	total.Motor, total.Lock = x.Scale(total.Motor.Dot(x)), total.Lock.AddScaled(x, -total.Lock.Dot(x))

	// Eliminating one row from the other leaves two that are independent. See invert for the give.
	spinY, zz := v.response.Mul(y), v.response.Mul(z).Dot(z)
	yy, yz := spinY.Dot(y), spinY.Dot(z)
	give := 2e-6 * (yy + zz)
	massY := rigid.Reciprocal(yy + give)
	massZ := rigid.Reciprocal(zz + give - yz*massY*yz)
	v.turnMass = rigid.Outer(y).Scale(massY).Add(rigid.Outer(z.AddScaled(y, -yz*massY)).Scale(massZ))
	v.turnMiss = p.curb(x.Cross(axisB)).AddScaled(x, v.turnMiss.Dot(x))
}

func (p *pass) curb(miss geom.Vec3) geom.Vec3 { return rigid.Limit(miss, p.maxMiss) }

// temper shortens the error of a motor that can give only so much acceleration.
// Far from its target it would speed up until it could no longer stop there, and
// flail. Stopping allows a speed of √(2·acceleration·error); this allows far less,
// since the motor also has to stop whatever hangs from its bodies.
func (m *motorRow) temper(miss geom.Vec3, acceleration float32) geom.Vec3 {
	// Below this the spring is within its strength.
	if saturating := acceleration / (m.omega * m.omega); miss.Dot(miss) > saturating*saturating {
		speed := geom.Sqrt(acceleration*miss.Len()) / 4
		return rigid.Limit(miss, atLeast(saturating, speed/m.springRate))
	}
	return miss
}
