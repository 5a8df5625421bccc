package weft_test

import (
	"fmt"
	"time"

	"github.com/weft/weft/ecs"
)

type Position struct{ X, Y float64 }
type Velocity struct{ X, Y float64 }

type Move struct {
	ecs.Query
	Pos ecs.Write[Position]
	Vel ecs.Read[Velocity]
}

func (m *Move) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	pos, vel := m.Pos.Write(c), m.Vel.Read(c)
	for i := range rows.In(c) {
		pos[i].X += vel[i].X
	}
}

func Example() {
	w := ecs.NewWorld()
	defer w.Close()
	movers := w.SpawnN(100_000, Position{}, Velocity{X: 3})
	w.AddSystem("move", &Move{})
	err := w.Update(time.Second / 60)
	pos, _ := ecs.Get[Position](w, movers[0])
	fmt.Println(pos, err) // Output: {3 0} <nil>
}
