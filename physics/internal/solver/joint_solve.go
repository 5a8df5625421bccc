package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// maxPull is the speed, in metres or radians a second, at which a joint that is
// far from holding is drawn together.
const maxPull = 20

func (s *Batch) pushJoints(worker, lo, hi int) {
	j, output := &s.joints, s.output[worker].pushed[:]
	for ; lo < hi; lo += piece {
		end := min(lo+piece, hi)
		pushJointsVec(j.rows[lo:end], j.pivots[lo:end], j.totals[lo:end], s.motions, output, s.pass)
		s.commitPush(j.links[lo:end], output)
	}
}

func (s *Batch) relaxJoints(worker, lo, hi int) {
	j, output := &s.joints, s.output[worker].relaxed[:]
	for ; lo < hi; lo += piece {
		end := min(lo+piece, hi)
		relaxJointsVec(j.rows[lo:end], j.pivots[lo:end], j.totals[lo:end], s.movers, s.motions, output, s.pass)
		s.commitRelax(j.links[lo:end], output)
	}
}

//weft:vectorize
func pushJoints(rows []jointRow, pivots []pivot, totals []JointForces, motions []motion, output []pushed, p pass) {
	for i := range pivots {
		j := &rows[i]
		a, b := motions[j.a].velocity, motions[j.b].velocity
		pivots[i].solve(j, &a, &b, &totals[i], p.soft, p.invH)
		output[i] = pushed{a, b}
	}
}

//weft:vectorize
func relaxJoints(rows []jointRow, pivots []pivot, totals []JointForces, movers []mover, motions []motion, output []relaxed, p pass) {
	for i := range rows {
		j, total := &rows[i], &totals[i]
		moverA, moverB := movers[j.a], movers[j.b]
		var v pivot
		v.aim(j, &moverA, &moverB, total, &p)
		pivots[i] = v
		a, b := motions[j.a].impetus, motions[j.b].impetus
		if p.progress > 0 {
			v.solve(j, &a.velocity, &b.velocity, total, stiff, p.invH)
		}
		torque := total.Lock.Add(total.Motor).AddScaled(v.coneAxis, total.Cone).AddScaled(v.twistAxis, total.TwistLow-total.TwistHigh)
		v.apply(&a.kick, &b.kick, total.Point, torque)
		output[i] = relaxed{a, b}
	}
}

// A visit is the angular impulse that a joint has given so far, and the relative spin that is left.
type visit struct{ angular, spin geom.Vec3 }

func (t *visit) turn(v *pivot, impulse geom.Vec3) {
	t.angular, t.spin = t.angular.Add(impulse), t.spin.Add(v.response.Mul(impulse))
}

// solve works on relative velocities, and touches the bodies once at the end. A
// motor is a real spring, and so acts in the relaxation too.
func (v *pivot) solve(j *jointRow, a, b *velocity, total *JointForces, soft softness, invH float32) {
	motor := softness{scale: j.motorScale, leak: 1 - j.motorScale}
	slip := b.linear.Add(b.angular.Cross(v.offsetB)).Sub(a.linear.Add(a.angular.Cross(v.offsetA)))
	linear := soft.impulse3(v.pointMass, slip.AddScaled(v.pointMiss, soft.rate), total.Point)
	if v.is(Free) {
		linear = motor.impulse3(v.pointMass, slip.Add(v.pointMiss), total.Point)
		linear = rigid.Limit(total.Point.Add(linear), j.motor.maxForce).Sub(total.Point)
	}
	t := visit{spin: b.angular.Sub(a.angular).Add(v.coupling.Mul(linear))}

	if old := total.Motor; v.maxTorque > 0 {
		drift := t.spin.Add(v.turnMiss)
		stop := v.turnMass.Mul(drift)
		if v.is(Hinge) {
			stop = v.twistAxis.Scale(v.massAlong(v.twistAxis) * drift.Dot(v.twistAxis))
		}
		total.Motor = rigid.Limit(old.Sub(stop).Scale(motor.scale), v.maxTorque)
		t.turn(v, total.Motor.Sub(old))
	}
	t.hold(v, v.twistAxis, v.twistLow, &total.TwistLow, soft, invH)
	t.hold(v, v.twistAxis.Neg(), v.twistHigh, &total.TwistHigh, soft, invH)
	t.hold(v, v.coneAxis, v.coneRoom, &total.Cone, soft, invH)
	if v.is(Hinge) || v.is(Fixed) {
		impulse := soft.impulse3(v.turnMass, t.spin.AddScaled(v.turnMiss, soft.rate), total.Lock)
		total.Lock, t.angular = total.Lock.Add(impulse), t.angular.Add(impulse)
	}

	if !v.is(Free) {
		linear = linear.Sub(v.pointMass.Mul(v.coupling.TransposeMul(t.angular)))
	}
	total.Point = total.Point.Add(linear)
	v.apply(a, b, linear, t.angular)
}

// hold keeps the room of a limit from going negative.
func (t *visit) hold(v *pivot, axis geom.Vec3, room float32, total *float32, soft softness, invH float32) {
	if speed := t.spin.Dot(axis); room*invH+speed < 0 || room < 0 || *total > 0 {
		spin := v.response.Mul(axis)
		mass := rigid.Reciprocal(spin.Dot(axis))
		impulse := soft.oneWay(mass, speed, room, *total, maxPull, invH)
		if mass == 0 { // it has lapsed
			impulse = -*total
		}
		*total += impulse
		t.angular, t.spin = t.angular.AddScaled(axis, impulse), t.spin.AddScaled(spin, impulse)
	}
}

// apply gives the bodies an impulse at the pivot, and an angular one.
func (v *pivot) apply(a, b *velocity, linear, angular geom.Vec3) {
	v.a.pull(a, linear, angular.Add(v.offsetA.Cross(linear)))
	v.b.push(b, linear, angular.Add(v.offsetB.Cross(linear)))
}
