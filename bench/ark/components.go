package main

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/weft/weft/ecs"
)

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }

	// extra makes as many other components as are needed.
	extra[T any] struct{ X, Y float64 }

	c0 = extra[[0]int]
	c1 = extra[[1]int]
	c2 = extra[[2]int]
	c3 = extra[[3]int]
	c4 = extra[[4]int]
	c5 = extra[[5]int]
	c6 = extra[[6]int]
	c7 = extra[[7]int]
	c8 = extra[[8]int]
	c9 = extra[[9]int]
)

var extras = []any{c0{}, c1{}, c2{}, c3{}, c4{}, c5{}, c6{}, c7{}, c8{}, c9{}}

// Weft's archetypes, by their number of components.
type (
	one struct{ position }
	two struct {
		position
		velocity
	}
	ten struct {
		position
		c1
		c2
		c3
		c4
		c5
		c6
		c7
		c8
		c9
	}
)

// A maker is Ark's counterpart of an archetype. It creates entities whose components are zero.
type maker struct {
	single func(n int, made []ark.Entity) []ark.Entity
	batch  func(n int)
}

func arkOne(w *ark.World) maker {
	m := ark.NewMap1[position](w)
	return maker{func(n int, made []ark.Entity) []ark.Entity {
		for range n {
			made = append(made, m.NewEntityFn(nil))
		}
		return made
	}, func(n int) { m.NewBatchFn(n, nil) }}
}

func arkTwo(w *ark.World) maker {
	m := ark.NewMap2[position, velocity](w)
	return maker{func(n int, made []ark.Entity) []ark.Entity {
		for range n {
			made = append(made, m.NewEntityFn(nil))
		}
		return made
	}, func(n int) { m.NewBatchFn(n, nil) }}
}

func arkTen(w *ark.World) maker {
	m := ark.NewMap10[position, c1, c2, c3, c4, c5, c6, c7, c8, c9](w)
	return maker{func(n int, made []ark.Entity) []ark.Entity {
		for range n {
			made = append(made, m.NewEntityFn(nil))
		}
		return made
	}, func(n int) { m.NewBatchFn(n, nil) }}
}

// newWorld returns a world that stays on one thread, and so needs no closing.
func newWorld() *ecs.World { return ecs.NewWorld(ecs.Workers(1)) }

func weftCount(w *ecs.World) func() float64 { return func() float64 { return float64(w.Len()) } }

func arkCount(w *ark.World) func() float64 {
	return func() float64 { return float64(w.Stats().Entities.Used) }
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
