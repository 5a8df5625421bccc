package main

import (
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/inspect"
)

// The components of units.
type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Health   struct{ Points int }
	// Region keeps the units of one part of the map together.
	Region struct {
		ecs.Shared
		Number int
	}
)

// The components of the buttons on the screen. Passes counts how often a button has been laid out.
type (
	Widget struct {
		Label  string
		Hit    float64 // the width that takes clicks
		Passes int
	}
	Layout struct {
		Width  float64
		Passes int
	}
	Rect struct {
		Left, Right float64
		Passes      int
	}
	// Hit takes the place of Widget.Hit in the mended game.
	Hit struct{ Width float64 }
)

// Selected is the fragmenting tag: it splits every region's chunk in two.
type Selected struct{}

// Picked mends it. Every unit has one, and few have it switched on.
type Picked struct{ ecs.Enableable }

// newGame returns the game, with the advice followed for the faults that are named.
func newGame(mended ...inspect.Fault) *ecs.World {
	w := ecs.NewWorld()
	for region := range 24 {
		for i, e := range w.SpawnN(256, Position{}, Velocity{X: 1, Y: 2}, Health{90}, Region{Number: region}) {
			ecs.Add(w, e, ecs.Name(fmt.Sprintf("unit %d of region %d", i, region)))
			if chosen := i%16 == 0; slices.Contains(mended, inspect.Fragmentation) {
				ecs.Add(w, e, Picked{})
				ecs.SetEnabled[Picked](w, e, chosen)
			} else if chosen {
				ecs.Add(w, e, Selected{})
			}
		}
	}
	for _, label := range []string{"Attack", "Hold", "Retreat"} {
		w.Spawn(ecs.Name(label+" button"), Widget{Label: label}, Layout{}, Rect{}, Hit{})
	}
	w.AddSystem("move", &move{})
	w.AddSync()
	if slices.Contains(mended, inspect.PhantomWrite) {
		w.AddSystem("heal", &mendedHeal{})
	} else {
		w.AddSystem("heal", &heal{})
	}
	if slices.Contains(mended, inspect.FalseDependency) {
		w.AddSystem("camera", &mendedCamera{})
	} else {
		w.AddSystem("camera", &camera{})
	}
	w.AddSystem("audio", &audio{})
	w.AddSystem("layout", &layOut{})
	w.AddSystem("measure", &measure{})
	if slices.Contains(mended, inspect.FeedbackLoop) {
		w.AddSystem("store", &mendedStore{})
	} else {
		w.AddSystem("store", &store{})
	}
	return w
}

type move struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Vel  ecs.Read[Velocity]
	Time ecs.Time
}

func (m *move) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	pos, vel, dt := m.Pos.Write(c), m.Vel.Read(c), m.Time.Delta()
	for i := range rows.In(c) {
		pos[i].X += vel[i].X * dt
		pos[i].Y += vel[i].Y * dt
	}
}

// audio counts the units that are near enough to hear.
type audio struct {
	ecs.Query
	Pos     ecs.Read[Position]
	audible int
}

func (a *audio) Update() {
	a.audible = 0
	for pos := range ecs.Each(a.Pos) {
		if pos.X*pos.X+pos.Y*pos.Y < 100 {
			a.audible++
		}
	}
}
