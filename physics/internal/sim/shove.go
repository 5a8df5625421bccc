package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/solver"
)

// A shove has two parts. As much of its force as friction may resist is spread over
// the step: given at once, it would move a body a little before friction stopped that,
// and so one that is too heavy would creep. The rest is given at once, so that the
// step looks for contacts where a light body will go, and cannot crush it into a wall.

// greatestGrip is the acceleration, in m/s², that a friction of 2 can resist.
const greatestGrip = 2 * standardGravity

type drive struct {
	solver.Drive
	body, base int32
}

// Shove brings a dynamic body up to a speed in a direction, with at most a force
// through its centre of mass, in the next step. That must last dt, which is not zero.
// If base is a dynamic body, it takes the reaction. Any changes to their shapes must
// have been followed by [World.Weigh].
func (w *World) Shove(i, base int32, direction geom.Vec3, speed, force, dt float32) {
	b := w.Body(i)
	lacking := speed - b.Linear.Dot(direction)
	if speed <= 0 && lacking <= 0 {
		return
	}
	acceleration := float32(force * b.InvMass)
	steady := min(acceleration, greatestGrip)
	gain := max(min(lacking, float32((acceleration-steady)*dt)), 0)
	if gain > 0 {
		w.SetVelocity(i, b.Linear.AddScaled(direction, gain), b.Angular)
	}
	w.Wake(i)
	if w.isDynamic(base) {
		w.Wake(base)
	}
	w.drives = append(w.drives, drive{solver.Drive{Direction: direction, Speed: speed, Acceleration: steady, Gained: gain}, i, base})
}

// recoil gives each base the opposite of its shove's impulse. Otherwise a passenger could drive a
// cart by pushing its cargo. A light base gets no more than a grip could give it, so it is not flung.
func (w *World) recoil() {
	for _, d := range w.drives {
		if !w.isDynamic(d.base) || d.Gained == 0 {
			continue
		}
		body, base := w.Body(d.body), w.bodies.edit(d.base)
		arm := body.Pose.Position.Add(body.Arm()).Sub(base.Pose.Position.Add(base.Arm()))
		torque := arm.Cross(d.Direction)
		linear, angular := d.Direction.Mul(base.Def.NoMove.Free()).Scale(base.InvMass), base.Tensor().Mul(torque)
		impulse := min(d.Gained/body.InvMass, float32(greatestGrip*w.dt)/(linear.Dot(d.Direction)+angular.Dot(torque)))
		base.Linear = base.Linear.AddScaled(linear, -impulse)
		base.Angular = base.Angular.AddScaled(angular, -impulse)
	}
}
