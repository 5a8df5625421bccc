package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// maxPull is the speed, in metres or radians a second, at which a joint that is
// far from holding is drawn together.
const maxPull = 20

func (s *Batch) warmJoints(worker, lo, hi int) {
	j, output := &s.joints, s.output[worker][:]
	for ; lo < hi; lo += piece {
		end := min(lo+piece, hi)
		warmJointsVec(j.rows[lo:end], j.totals[lo:end], s.movers, output)
		s.commit(j.links[lo:end], output)
	}
}

func (s *Batch) solveJoints(worker, lo, hi int) {
	j, output := &s.joints, s.output[worker][:]
	for ; lo < hi; lo += piece {
		end := min(lo+piece, hi)
		solveJointsVec(j.rows[lo:end], j.totals[lo:end], s.movers, output, s.pass)
		s.commit(j.links[lo:end], output)
	}
}

//weft:vectorize
func warmJoints(rows []jointRow, totals []JointForces, movers []mover, output []exchange) {
	for i := range rows {
		j, total := &rows[i], &totals[i]
		a, b := movers[j.a], movers[j.b]
		var v pivot
		v.place(j, &a, &b)
		v.linear = total.Point
		v.angular = total.Lock.Add(total.Motor).AddScaled(v.coneAxis(), total.Cone).AddScaled(v.twistAxis(), total.TwistLow-total.TwistHigh)
		output[i] = v.apply(&a, &b)
	}
}

// solveJoints works on relative velocities, and touches the bodies once at the end.
//
//weft:vectorize
func solveJoints(rows []jointRow, totals []JointForces, movers []mover, output []exchange, p pass) {
	for i := range rows {
		j, total := &rows[i], &totals[i]
		a, b := movers[j.a], movers[j.b]
		var v pivot
		v.place(j, &a, &b)
		v.weigh(&a, &b, !j.is(Free))

		v.holdPoint(j, &a, &b, total, &p)
		if j.motor.maxTorque > 0 {
			v.drive(j, total, &p)
		}
		v.holdLimits(j, total, &p)
		if j.is(Hinge) {
			v.holdAxis(total, &p)
		}
		if j.is(Fixed) {
			v.holdRotation(total, &p)
		}

		if !j.is(Free) {
			v.linear = v.linear.Sub(v.pointMass.Mul(v.coupling.TransposeMul(v.angular)))
		}
		total.Point = total.Point.Add(v.linear)
		output[i] = v.apply(&a, &b)
	}
}

func (j *jointRow) is(kind JointKind) bool { return j.kind == int32(kind) }

// holdPoint keeps the origins together or, on a Free joint, lets the motor pull them.
func (v *pivot) holdPoint(j *jointRow, a, b *mover, total *JointForces, p *pass) {
	miss := j.between.Add(b.shift.Sub(a.shift)).Add(v.offsetB.Sub(v.offsetA))
	velocity := b.linear.Add(b.angular.Cross(v.offsetB)).Sub(a.linear.Add(a.angular.Cross(v.offsetA)))
	v.linear = p.soft.impulse3(v.pointMass, velocity.Add(p.pull(miss)), total.Point)
	if m := &j.motor; j.is(Free) {
		if m.omega > 0 {
			invMass := a.invMass.Add(b.invMass)
			miss = m.temper(miss, m.maxForce*p.invH*atLeast(invMass.X, atLeast(invMass.Y, invMass.Z)))
			velocity = velocity.AddScaled(miss, m.soft.rate)
		}
		impulse := m.soft.impulse3(v.pointMass, velocity, total.Point)
		v.linear = rigid.Limit(total.Point.Add(impulse), m.maxForce).Sub(total.Point)
	}
	v.spin = b.angular.Sub(a.angular).Add(v.coupling.Mul(v.linear))
}

// pull returns the speed at which an error is drawn out.
func (p *pass) pull(miss geom.Vec3) geom.Vec3 { return rigid.Limit(miss.Scale(p.soft.rate), maxPull) }

// drive applies the motor's torque. A motor is a real spring, so it acts in the
// relaxation too.
func (v *pivot) drive(j *jointRow, total *JointForces, p *pass) {
	m, spin, old := &j.motor, v.spin, total.Motor
	if m.omega > 0 {
		miss := rigid.Turn(v.frameA.Mul(m.from.Nlerp(m.to, p.progress)), v.frameB)
		response := geom.Abs(v.response.Mul(miss).Dot(miss)) * rigid.Reciprocal(miss.Dot(miss))
		miss = m.temper(miss, m.maxTorque*p.invH*response)
		spin = spin.Sub(v.axes.Mul(m.rate)).AddScaled(miss, m.soft.rate)
	}
	var impulse geom.Vec3
	if axis := v.axes.X; j.is(Hinge) {
		old = axis.Scale(old.Dot(axis))
		mass := rigid.Reciprocal(v.response.Mul(axis).Dot(axis))
		impulse = axis.Scale(m.soft.impulse(mass, spin.Dot(axis), old.Dot(axis)))
	} else {
		impulse = m.soft.impulse3(invert(v.response), spin, old)
	}
	total.Motor = rigid.Limit(old.Add(impulse), m.maxTorque)
	v.turn(total.Motor.Sub(old))
}

// temper shortens the error of a motor that can give only so much acceleration.
// Far from its target it would speed up until it could no longer stop there, and
// flail. Stopping allows a speed of √(2·acceleration·error); this allows far less,
// since the motor also has to stop whatever hangs from its bodies.
func (m *motorRow) temper(miss geom.Vec3, acceleration float32) geom.Vec3 {
	saturating := acceleration / (m.omega * m.omega) // below this the spring is within its strength
	speed := geom.Sqrt(acceleration*miss.Len()) / 4
	return rigid.Limit(miss, atLeast(saturating, speed/m.soft.rate))
}

// holdLimits splits the rotation of frame B within frame A into a twist about x
// and a swing away from it, and keeps each within its arc.
func (v *pivot) holdLimits(j *jointRow, total *JointForces, p *pass) {
	q := v.frameA.Conjugate().Mul(v.frameB)
	swingCos := geom.Sqrt(q.X*q.X + q.W*q.W)
	if j.twist.limited() {
		lo, hi := float32(2), float32(2)
		if swingCos > 0.1 { // folded right back, a joint has no twist to speak of
			lo, hi = j.twist.room(q.X/swingCos, q.W/swingCos)
		}
		axis := v.twistAxis()
		v.holdLimit(axis, lo, &total.TwistLow, p)
		v.holdLimit(axis.Neg(), hi, &total.TwistHigh, p)
	}
	if j.cone.limited() {
		_, room := j.cone.room(geom.Sqrt(q.Y*q.Y+q.Z*q.Z), swingCos)
		v.holdLimit(v.coneAxis(), room, &total.Cone, p)
	}
}

// holdLimit keeps room from going negative. An impulse along axis makes room.
func (v *pivot) holdLimit(axis geom.Vec3, room float32, total *float32, p *pass) {
	if room < maxTurn || *total > 0 {
		spin := v.response.Mul(axis)
		impulse := p.oneWay(rigid.Reciprocal(spin.Dot(axis)), v.spin.Dot(axis), room, *total, maxPull)
		*total += impulse
		v.angular, v.spin = v.angular.AddScaled(axis, impulse), v.spin.AddScaled(spin, impulse)
	}
}

// holdAxis keeps the x axes together, with the two rows across them.
func (v *pivot) holdAxis(total *JointForces, p *pass) {
	y, z := v.axes.Y, v.axes.Z
	spinY := v.response.Mul(y)
	yy, yz, zz := spinY.Dot(y), spinY.Dot(z), v.response.Mul(z).Dot(z)
	mass := rigid.Reciprocal(yy + zz)
	yy, yz, zz = yy*mass+2e-6, yz*mass, zz*mass+2e-6 // see invert
	mass *= rigid.Reciprocal(yy*zz - yz*yz)

	spin := v.spin.Add(p.pull(v.swing()))
	oldY, oldZ := total.Lock.Dot(y), total.Lock.Dot(z)
	aboutY := p.soft.impulse(mass, zz*spin.Dot(y)-yz*spin.Dot(z), oldY)
	aboutZ := p.soft.impulse(mass, yy*spin.Dot(z)-yz*spin.Dot(y), oldZ)
	total.Lock = y.Scale(oldY+aboutY).AddScaled(z, oldZ+aboutZ)
	v.angular = v.angular.AddScaled(y, aboutY).AddScaled(z, aboutZ)
}

// holdRotation keeps all the axes together.
func (v *pivot) holdRotation(total *JointForces, p *pass) {
	spin := v.spin.Add(p.pull(rigid.Turn(v.frameA, v.frameB)))
	impulse := p.soft.impulse3(invert(v.response), spin, total.Lock)
	total.Lock, v.angular = total.Lock.Add(impulse), v.angular.Add(impulse)
}
