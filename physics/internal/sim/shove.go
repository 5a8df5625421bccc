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
	body int32
}

// Shove brings a dynamic body up to a speed in a direction, with at most a force
// through its centre of mass, in the next step. That must last dt, which is not zero.
// Any changes to its shapes must have been followed by [World.Weigh].
func (w *World) Shove(i int32, direction geom.Vec3, speed, force, dt float32) {
	b := w.Body(i)
	lacking := speed - b.Linear.Dot(direction)
	if speed <= 0 && lacking <= 0 {
		return
	}
	acceleration := float32(force * b.InvMass)
	steady := min(acceleration, greatestGrip)
	if gain := min(lacking, float32((acceleration-steady)*dt)); gain > 0 {
		w.SetVelocity(i, b.Linear.AddScaled(direction, gain), b.Angular)
	}
	w.Wake(i)
	w.drives = append(w.drives, drive{solver.Drive{Direction: direction, Speed: speed, Acceleration: steady}, i})
}
