package solver

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// maxPull is the speed, in metres or radians a second, at which a joint that is
// far from holding is drawn together.
const maxPull = 20

func (j *jointRows) warmStart(bodies []mover) {
	angular := j.total.lock.Add(j.total.motor)
	for i := range j.limits {
		if l := &j.limits[i]; l.active {
			angular = angular.AddScaled(l.dir, j.total.limits[i])
		}
	}
	j.apply(&bodies[j.a], &bodies[j.b], j.total.point, angular)
}

func (j *jointRows) apply(a, b *mover, linear, angular geom.Vec3) {
	shove(b, a, linear)
	a.Angular = a.Angular.Sub(a.tensor.Mul(angular.Add(j.offsetA.Cross(linear))))
	b.Angular = b.Angular.Add(b.tensor.Mul(angular.Add(j.offsetB.Cross(linear))))
}

// solveJoint works on relative velocities, and touches the bodies once at the end.
func (s *Island) solveJoint(j *jointRows, push bool) {
	a, b, total := &s.bodies[j.a], &s.bodies[j.b], j.total
	soft := stiff
	if push {
		soft = s.soft
	}

	var linear geom.Vec3
	velocity := b.Linear.Add(b.Angular.Cross(j.offsetB)).Sub(a.Linear.Add(a.Angular.Cross(j.offsetA)))
	if j.Kind == Free {
		linear = j.motorSoft.impulse3(&j.pointMass, velocity.AddScaled(j.pointError, j.motorSoft.rate), total.point)
		linear = rigid.Limit(total.point.Add(linear), j.Motor.MaxForce*s.h).Sub(total.point)
	} else {
		pull := rigid.Limit(j.pointError.Scale(soft.rate), maxPull)
		linear = soft.impulse3(&j.pointMass, velocity.Add(pull), total.point)
	}

	var angular geom.Vec3
	spin := b.Angular.Sub(a.Angular).Add(j.coupling.Mul(linear))
	if j.Motor.MaxTorque > 0 {
		angular = j.drive(spin, s.h)
		spin = spin.Add(j.response.Mul(angular))
	}
	for i := range j.limits {
		if l := &j.limits[i]; l.active {
			impulse := l.solve(spin, total.limits[i], soft, s.invH)
			total.limits[i] += impulse
			angular, spin = angular.AddScaled(l.dir, impulse), spin.AddScaled(l.spin, impulse)
		}
	}
	if j.Kind == Hinge || j.Kind == Fixed {
		pull := rigid.Limit(j.lockError.Scale(soft.rate), maxPull)
		impulse := soft.impulse3(&j.angularMass, spin.Add(pull), total.lock)
		total.lock, angular = total.lock.Add(impulse), angular.Add(impulse)
	}

	if j.Kind != Free {
		linear = linear.Sub(j.pointMass.Mul(j.coupling.TransposeMul(angular)))
	}
	total.point = total.point.Add(linear)
	j.apply(a, b, linear, angular)
}

// drive returns the motor's impulse. A motor is a real spring, so it acts in the
// relaxation too.
func (j *jointRows) drive(spin geom.Vec3, h float32) geom.Vec3 {
	soft, old := j.motorSoft, j.total.motor
	if j.Motor.Hertz > 0 {
		spin = spin.Sub(j.axes.Mul(j.motorRate)).AddScaled(j.motorError, soft.rate)
	}
	var impulse geom.Vec3
	if axis := j.axes.X; j.Kind == Hinge {
		mass := rigid.Reciprocal(j.response.Mul(axis).Dot(axis))
		impulse = axis.Scale(soft.impulse(mass, spin.Dot(axis), old.Dot(axis)))
	} else {
		impulse = soft.impulse3(&j.angularMass, spin, old)
	}
	j.total.motor = rigid.Limit(old.Add(impulse), j.Motor.MaxTorque*h)
	return j.total.motor.Sub(old)
}

func (l *limit) solve(spin geom.Vec3, total float32, soft softness, invH float32) float32 {
	velocity := spin.Dot(l.dir)
	if l.room > 0 {
		velocity, soft = velocity+float32(l.room*invH), stiff
	} else {
		velocity += atLeast(float32(l.room*soft.rate), -maxPull)
	}
	return atLeast(soft.impulse(l.mass, velocity, total), -total)
}
