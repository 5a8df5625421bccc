package main

import (
	"fmt"
	"time"

	"github.com/weft/weft/ecs"
)

// benchEntityGrowth sets each operation beside plain code on as much memory,
// which suffers the same cache misses: the ratios should stay level.
func benchEntityGrowth(b *bench) {
	b.budget = defaultBudget / 6
	for _, size := range []struct {
		name string
		n    int
	}{{"100K", 100_000}, {"1M", 1_000_000}, {"10M", 10_000_000}} {
		w, q := moverWorld(size.n)
		m := &mill{q: q, n: size.n}
		b.compare(plainPass(size.n).each(size.n, "row"), m.timing("iterate-"+size.name, moveChunks, target{}))
		m.check(b)

		spawn, destroy := spawnAndDestroy(w, q, size.n)
		spawn.name, destroy.name = "spawn-"+size.name, "destroy-"+size.name
		b.compare(bareStores(size.n).each(size.n, "entity"), destroy.each(size.n, "entity"), spawn.each(size.n, "entity"))
		checkAll(b, q.Vel.AppendTo(nil), size.n, drift)
		w.Close()

		compareAccess(b, "random-access-"+size.name, size.n, target{})
	}
}

// benchArchetypeGrowth has 16 movers in each archetype.
func benchArchetypeGrowth(b *bench) {
	b.budget = defaultBudget / 3
	for _, archetypes := range []int{100, 1000, 10_000} {
		w, q := moverWorld(0)
		n, suffix := 16*archetypes, fmt.Sprint("-", archetypes)
		start := time.Now()
		for kind := range archetypes {
			w.SpawnN(16, marked(kind, position{}, drift)...)
		}
		b.report(timing{name: "create" + suffix, unit: "archetype"}, float64(time.Since(start))/float64(archetypes), "", 0)

		m := &mill{q: q, n: n}
		b.compare(plainPass(n).each(n, "row"), m.timing("iterate"+suffix, moveChunks, target{}))
		m.check(b)

		// The others are unrelated to these entities, and should cost them nothing.
		some := w.SpawnN(1000, payload[[1]int]{})
		b.measure(timing{name: "add-remove" + suffix, run: func() { addThenRemove(w, some) }}.each(2*len(some), "call"))
		b.check(w.Len() == n+len(some) && !ecs.Has[velocity](w, some[0]), "adding and removing changed the world")
		b.must(w.Check())
		w.Close()
	}
}

func addThenRemove(w *ecs.World, entities []ecs.Entity) {
	addOneByOne(w, entities)
	removeOneByOne(w, entities)
}
