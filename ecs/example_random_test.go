package ecs_test

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

func ExampleRandom() {
	r := ecs.NewRandom(7)
	height, wait := 1.7+0.1*r.NormFloat64(), 30*r.ExpFloat64()
	deck := []string{"ace", "king", "queen", "jack"}
	r.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	fmt.Printf("%.2f m, %.0f s, %v\n", height, wait, deck)
	// Output: 1.70 m, 69 s, [jack ace king queen]
}

// strew takes only slices and plain values, so cmd/weftvec could compile it.
func strew(pos []Position, entities []ecs.Entity, streams ecs.Streams) {
	for i := range pos {
		pos[i].X = streams.For(entities[i]).Float64()
	}
}

type Strew struct {
	ecs.Query
	Pos  ecs.Write[Position]
	Rand ecs.Rand
}

func (j *Strew) Update() {
	for c := range j.Chunks() {
		pos, entities := j.Pos.Write(c), c.Entities()
		strew(pos, entities, j.Rand.Streams())
		fmt.Println(pos[0].X == j.Rand.For(entities[0]).Float64())
	}
}

func ExampleStreams() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("strew", &Strew{})
	w.SpawnN(10, Position{})
	if err := w.Update(0); err != nil {
		panic(err)
	}
	// Output: true
}
