package ecs_test

import (
	"cmp"
	"fmt"

	"github.com/weft/weft/ecs"
)

func ExampleNewQuery() {
	type Movers struct {
		ecs.Query
		Pos ecs.Write[Position]
		Vel ecs.Read[Velocity]
		_   ecs.Without[Frozen]
	}
	w := ecs.NewWorld()
	defer w.Close()
	ship := w.Spawn(Position{}, Velocity{X: 2})

	q := ecs.NewQuery[Movers](w)
	for c, rows := range q.Rows() {
		pos, vel := q.Pos.Write(c), q.Vel.Read(c)
		for i, entity := range rows.In(c) {
			pos[i].X += vel[i].X
			fmt.Println(entity, "is at", pos[i].X)
		}
	}
	for pos, vel := range ecs.Each2(q.Pos, q.Vel) {
		pos.X += vel.X
	}
	fmt.Println(q.Pos.Get(ship))
	// Output:
	// 0:1 is at 2
	// {4 0} true
}

func ExampleQuery() {
	type Things struct {
		ecs.Query
		_   ecs.With[Position] `ecs:"any"`
		_   ecs.With[Lost]     `ecs:"any"`
		Vel ecs.Read[Velocity] `ecs:"optional"`
	}
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Position{}, Velocity{X: 2})
	w.Spawn(Lost{})
	w.Spawn(Velocity{})
	q := ecs.NewQuery[Things](w)
	for c, rows := range q.Rows() {
		velocities := q.Vel.ReadOptional(c)
		for i, entity := range rows.In(c) {
			if vel := velocities.At(i); vel != nil {
				fmt.Println(entity, "moves at", vel.X)
			}
		}
	}
	fmt.Println(q.Count())
	// Output:
	// 0:1 moves at 2
	// 2
}

func ExampleSorted() {
	type Sprites struct {
		ecs.Query
		Pos ecs.Read[Position]
	}
	w := ecs.NewWorld()
	defer w.Close()
	w.Spawn(Position{Y: 5})
	w.Spawn(Position{Y: 1})
	q := ecs.NewQuery[Sprites](w)
	for e, pos := range ecs.Sorted(q.Pos, func(a, b *Position) int { return cmp.Compare(a.Y, b.Y) }) {
		fmt.Println(e, pos.Y)
	}
	// Output:
	// 1:1 1
	// 0:1 5
}

type Quarry struct{ Entity ecs.Entity }

type Chase struct {
	ecs.Query
	Quarry ecs.Read[Quarry]
	Vel    ecs.Write[Velocity]
	Places ecs.Lookup[Position] // of any entity
}

func (j *Chase) UpdateParallel(c ecs.Chunk) {
	vel := j.Vel.Write(c)
	for i, quarry := range j.Quarry.Read(c) {
		if place, ok := j.Places.Get(quarry.Entity); ok {
			vel[i] = Velocity(place)
		}
	}
}

func ExampleLookup() {
	w := ecs.NewWorld()
	defer w.Close()
	fox := w.Spawn(Velocity{}, Quarry{w.Spawn(Position{X: 3})})
	w.AddSystem("chase", &Chase{})
	_ = w.Update(0)
	fmt.Println(ecs.Get[Velocity](w, fox))
	// Output: {3 0} true
}
