package demo

import (
	"math"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// A Walker goes round the origin. The crowd walks in rings, each the other way
// from the last, so that it can go on for ever and no one collides.
type Walker struct {
	Radius float32
	Angle  float32 // in radians from +z towards +x
	Rate   float32 // in radians a second, at a walk
	Pace   float32 // how many times as fast it goes now
}

// walk moves each Walker's root.
type walk struct {
	ecs.Query
	Walker ecs.Write[Walker]
	Local  ecs.Write[transform.Local]
	Time   ecs.Time

	pivot geom.Vec3 // the point of the model that follows the ring
}

func (j *walk) UpdateParallel(c ecs.Chunk) {
	goRoundVec(j.Walker.Write(c), j.Local.Write(c), j.pivot, float32(j.Time.Delta()))
}

//go:generate go tool weftvec

//weft:vectorize
func goRound(walkers []Walker, local []transform.Local, pivot geom.Vec3, dt float32) {
	for i := range walkers {
		w := &walkers[i]
		w.Angle += float32(w.Rate * w.Pace * dt)
		if geom.Abs(w.Angle) > 2*math.Pi {
			w.Angle = float32(math.Mod(float64(w.Angle), 2*math.Pi))
		}
		var heading float32
		switch {
		case w.Rate > 0:
			heading = w.Angle + math.Pi/2
		case w.Rate < 0:
			heading = w.Angle - math.Pi/2
		}
		sin, cos := geom.SinCos(w.Angle)
		turn := geom.AxisAngle(geom.V3(0, 1, 0), heading)
		local[i].Rotation, local[i].Translation = turn, geom.V3(sin, 0, cos).Scale(w.Radius).Sub(turn.Rotate(pivot))
	}
}

// A place is where one character starts.
type place struct {
	Walker
	ring  int
	tempo float32 // of its animation
}

// rings places n characters spacing apart, walking at about the given speed.
func rings(n int, spacing, speed float32) []place {
	if n == 1 {
		return []place{{tempo: 1}}
	}
	tempos := [...]float32{1, 0.92, 1.08, 0.96, 1.04}
	places := make([]place, 0, n)
	for ring := 1; len(places) < n; ring++ {
		radius, tempo := spacing*float32(ring), tempos[ring%len(tempos)]
		rate := speed * tempo / radius * float32(1-ring%2*2)
		count := min(6*ring, n-len(places))
		for i := range count {
			places = append(places, place{Walker{radius, 2 * math.Pi * float32(i) / float32(count), rate, 1}, ring, tempo})
		}
	}
	return places
}
