package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

type Spread struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Near ecs.Neighbours[Position]
}

func (j *Spread) UpdateParallel(c ecs.Chunk) {
	pos := j.Pos.Write(c)
	for i := range pos {
		for other := range j.Near.Within(pos[i], 2) { // as they were when the workers began
			pos[i].X -= other.Offset.X / 4
			pos[i].Y -= other.Offset.Y / 4
		}
	}
}

func ExampleNeighbours() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("spread", &Spread{Near: ecs.Neighbours[Position]{Cell: 2, Wrap: Position{X: 100}}})
	e := w.Spawn(Position{X: 0.5})
	w.Spawn(Position{X: 99.5}) // just over the edge
	_ = w.Update(0)
	fmt.Println(ecs.Get[Position](w, e))
	// Output: {0.75 0} true
}

type Towns struct {
	ecs.Query
	Name ecs.Read[ecs.Name]
	Near ecs.Neighbours[Position]
}

func newTowns(w *ecs.World) *Towns {
	w.Spawn(ecs.Name("Ash"), Position{X: 9})
	w.Spawn(ecs.Name("Elm"), Position{X: 3, Y: 4})
	w.Spawn(ecs.Name("Oak"), Position{Y: -2})
	return ecs.NewQuery[Towns](w)
}

func ExampleNeighbours_Nearest() {
	w := ecs.NewWorld()
	defer w.Close()
	towns := newTowns(w)

	names := towns.Name.AppendTo(nil)
	var room [2]ecs.Neighbour
	for _, town := range towns.Near.Nearest(room[:0], Position{}, 2) {
		fmt.Println(names[town.Index], town.DistanceSquared)
	}
	// Output:
	// Oak 4
	// Elm 25
}

func ExampleNeighbours_InBox() {
	w := ecs.NewWorld()
	defer w.Close()
	towns := newTowns(w)
	for town := range towns.Near.InBox(Position{}, Position{X: 5, Y: 5}) {
		fmt.Println(towns.Name.Get(town.Entity))
	}
	// Output: Elm true
}
