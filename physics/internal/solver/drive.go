package solver

import "github.com/weft/weft/geom"

// A Drive speeds a body up along a direction, but not beyond a speed. It acts in
// each substep, as gravity does, so friction that is stronger holds the body still.
type Drive struct {
	Direction           geom.Vec3
	Speed, Acceleration float32
	// Gained adds up the speed that it gives.
	Gained float32
}

type bodyDrive struct {
	*Drive
	body int32
}

// AddDrive adds a drive for a dynamic body.
func (s *Batch) AddDrive(body int32, d *Drive) { s.drives = append(s.drives, bodyDrive{d, body}) }

// drive comes after the warm start, and so makes up for the friction in that.
func (s *Batch) drive() {
	for _, d := range s.drives {
		v := &s.motions[d.body].linear
		gain := max(min(d.Speed-v.Dot(d.Direction), float32(d.Acceleration*s.clock.h)), 0)
		*v = v.AddScaled(d.Direction.Mul(s.bodies[d.body].NoMove.Free()), gain)
		d.Gained += gain
	}
}
