package main

import "github.com/weft/weft/ecs"

type (
	payload[T any] struct{ X, Y float64 }

	narrowEntity struct {
		Pos position
		A   payload[[1]int]
	}
	wideEntity struct {
		Pos position
		A   payload[[1]int]
		B   payload[[2]int]
		C   payload[[3]int]
		D   payload[[4]int]
		E   payload[[5]int]
		F   payload[[6]int]
		G   payload[[7]int]
		H   payload[[8]int]
		I   payload[[9]int]
		J   payload[[10]int]
	}
)

// benchSingle times immediate calls on one entity at a time, for 16K entities of
// 2 and of 11 components, in the order of their creation.
func benchSingle(b *bench) {
	b.budget = defaultBudget / 2
	singleOperations[narrowEntity](b, "-2")
	singleOperations[wideEntity](b, "-11")
}

func singleOperations[B any](b *bench, suffix string) {
	w, moving := moverWorld(0)
	defer w.Close()
	kind, all, entities := ecs.NewArchetype[B](w), ecs.NewQuery[placed](w), make([]ecs.Entity, rows16K)
	empty := func() { w.DestroyAll(all) }
	spawn := func() { spawnOneByOne(w, kind, entities) }
	refill := func() { empty(); spawn() }
	for _, op := range []struct {
		name          string
		reset, run    func()
		alive, moving int
	}{
		{"spawn", empty, spawn, rows16K, 0},
		{"add", refill, func() { addOneByOne(w, entities) }, rows16K, rows16K},
		{"remove", func() { refill(); ecs.AddAll(w, all, drift) }, func() { removeOneByOne(w, entities) }, rows16K, 0},
		{"destroy", refill, func() { destroyOneByOne(w, entities) }, 0, 0},
	} {
		b.compare(bareStores(rows16K).each(rows16K, "call"),
			timing{name: op.name + suffix, reset: op.reset, run: op.run, target: peer("ahead of Ark")}.each(rows16K, "call"))
		b.check(w.Len() == op.alive, "%s left %d entities, want %d", op.name, w.Len(), op.alive)
		checkAll(b, moving.Vel.AppendTo(nil), op.moving, drift)
		b.must(w.Check())
	}
}

//go:noinline
func spawnOneByOne[B any](w *ecs.World, kind ecs.Archetype[B], entities []ecs.Entity) {
	var components B
	for i := range entities {
		entities[i] = kind.Spawn(w, components)
	}
}

//go:noinline
func removeOneByOne(w *ecs.World, entities []ecs.Entity) {
	for _, e := range entities {
		ecs.Remove[velocity](w, e)
	}
}

//go:noinline
func destroyOneByOne(w *ecs.World, entities []ecs.Entity) {
	for _, e := range entities {
		w.Destroy(e)
	}
}
