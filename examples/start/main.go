// Start is the program of the getting-started page: sparks fly, burn down and go out.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
)

type Position struct{ X, Y float64 }
type Velocity struct{ X, Y float64 }
type Life struct{ Seconds float64 }

// Move is a job, and the query of the entities that it works on.
type Move struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Vel  ecs.Read[Velocity]
	Time ecs.Time
}

func (j *Move) Update() {
	dt := j.Time.Delta()
	for pos, vel := range ecs.Each2(j.Pos, j.Vel) {
		pos.X += vel.X * dt
		pos.Y += vel.Y * dt
	}
}

// Burn runs on all cores, a chunk of entities at a time.
type Burn struct {
	ecs.Query
	Life ecs.Write[Life]
	Time ecs.Time
	Cmd  ecs.Commands
}

func (j *Burn) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	life := j.Life.Write(c)
	for i, e := range rows.In(c) {
		life[i].Seconds -= j.Time.Delta()
		if life[i].Seconds <= 0 {
			j.Cmd.For(c).Destroy(e)
		}
	}
}

func main() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("move", &Move{})
	w.AddSystem("burn", &Burn{})

	rocket := w.Spawn(Position{}, Velocity{X: 3, Y: 4})
	w.SpawnN(1000, Position{}, Velocity{Y: 1}, Life{Seconds: 0.5})
	w.SpawnN(1000, Position{}, Velocity{Y: 2}, Life{Seconds: 5})

	for range 50 {
		if err := w.Update(20 * time.Millisecond); err != nil {
			log.Panic(err)
		}
	}
	pos, _ := ecs.Get[Position](w, rocket)
	fmt.Printf("%d entities; the rocket is at %.1f, %.1f\n", w.Len(), pos.X, pos.Y)
}
