package ecs_test

import (
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
)

type Position struct{ X, Y float64 }
type Velocity struct{ X, Y float64 }
type Frozen struct{ ecs.Enableable } // a kind is an embedded marker; likewise ecs.Shared
type Lost struct{}

type Move struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Vel  ecs.Read[Velocity]
	_    ecs.Without[Frozen] // absent or switched off; likewise ecs.With, ecs.Changed
	Time ecs.Time
	Cmd  ecs.Commands
}

// UpdateParallel runs on all workers at once.
func (m *Move) UpdateParallel(c ecs.Chunk) {
	pos, vel, dt := m.Pos.Write(c), m.Vel.Read(c), m.Time.Delta() // slices; float64 seconds
	for i, e := range c.Entities() {
		pos[i].X += vel[i].X * dt
		if pos[i].X > 100 {
			ecs.Add(m.Cmd.For(c), e, Lost{})
		}
	}
}

type Drag struct {
	ecs.Query
	Vel ecs.Write[Velocity]
}

// Update is ordinary single-threaded code. It runs beside any job that it does not conflict with.
func (d *Drag) Update() {
	for vel := range ecs.Each(d.Vel) { // ecs.Each2(a, b) yields two pointers
		vel.X *= 0.99
	}
}

func Example() {
	w := ecs.NewWorld() // ecs.NewWorld(ecs.Workers(1)) stays on the calling goroutine
	defer w.Close()
	slow := w.SpawnN(10_000, Position{}, Velocity{X: 30})
	fast := w.SpawnN(10_000, Position{}, Velocity{X: 90})
	w.AddSystem("motion", &Move{}, &Drag{})
	for range 120 {
		if err := w.Update(time.Second / 60); err != nil {
			log.Panic(err)
		}
	}
	pos, _ := ecs.Get[Position](w, slow[0])
	fmt.Printf("%.1f %v %v\n", pos.X, ecs.Has[Lost](w, slow[0]), ecs.Has[Lost](w, fast[0]))
	// Output: 35.0 false true
}
