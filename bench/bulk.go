package main

import (
	"time"

	"github.com/weft/weft/ecs"
)

func benchToggle(b *bench) {
	w, all := moverWorld(rows1M)
	defer w.Close()
	ecs.AddAll(w, all, awake{})
	on := ecs.NewQuery[awakeMovers](w)
	b.compare(plainPass(rows1M), timing{
		target: atMost(0.05),
		reset:  func() { ecs.SetEnabledAll[awake](w, all, true) },
		run:    func() { ecs.SetEnabledAll[awake](w, on, false) },
	})
	b.check(on.IsEmpty() && all.Count() == rows1M, "%d of %d entities are still on", on.Count(), all.Count())
}

// bareStores writes what n movers consist of: two components and an id.
func bareStores(n int) timing {
	pos, vel, ids := make([]position, n), make([]velocity, n), make([]ecs.Entity, n)
	return timing{name: "bare stores", run: func() {
		fill(pos, position{3, 4})
		fill(vel, drift)
		fill(ids, 1)
	}}
}

// spawnAndDestroy returns timings that undo each other, so both work on
// recycled ids and on memory that the world has had before.
func spawnAndDestroy(w *ecs.World, q *movers, n int) (spawn, destroy timing) {
	kind := ecs.NewArchetype[mover](w)
	spawn.run = func() { kind.SpawnN(w, n, mover{position{3, 4}, drift}) }
	destroy.run = func() { w.DestroyAll(q) }
	spawn.reset = destroy.run
	destroy.reset = func() {
		if w.Len() == 0 {
			spawn.run()
		}
	}
	return spawn, destroy
}

func benchSpawn(b *bench) {
	w, q := moverWorld(0)
	defer w.Close()
	spawn, _ := spawnAndDestroy(w, q, rows1M)
	start := time.Now()
	spawn.run()
	cold := time.Since(start)

	bare := bareStores(rows1M)
	spawn.target = peer("1.7x faster than Ark")
	b.compare(bare, spawn)
	checkAll(b, q.Pos.AppendTo(nil), rows1M, position{3, 4})
	checkAll(b, q.Vel.AppendTo(nil), rows1M, drift)
	b.report(timing{name: "cold"}, float64(cold), "", 0)

	kind := ecs.NewArchetype[mover](w)
	b.compare(bare, timing{name: "distinct-values", reset: spawn.reset, run: func() { kind.SpawnFunc(w, rows1M, lineUp) }})
	sum := sumLookedUp(ecs.NewLookup[position](w), q.AppendEntities(nil))
	b.check(sum == rows1M*(rows1M-1)/2, "the positions add up to %v", sum)
}

func lineUp(i int, m *mover) { *m = mover{position{X: float64(i)}, drift} }

func benchDestroy(b *bench) {
	w, q := moverWorld(0)
	defer w.Close()
	_, destroy := spawnAndDestroy(w, q, rows1M)
	destroy.target = peer("1.7x faster than Ark")
	b.compare(bareStores(rows1M), destroy)
	b.check(w.Len() == 0, "%d entities are left", w.Len())
	b.must(w.Check())
}

type (
	follows   struct{ Leader ecs.Entity }
	followers struct {
		ecs.Query
		Follows ecs.Read[follows]
	}
)

// benchInstantiate copies linked groups in which each member refers to the one before.
func benchInstantiate(b *bench) {
	const entities = 10_000 // in each run, whatever the size of the group
	var verify []func()
	copies := func(name string, size int, t target) timing {
		w := ecs.NewWorld(ecs.Workers(1))
		root := w.Spawn(ecs.Prefab{}, position{}, follows{})
		last := root
		for range size - 1 {
			last = w.Spawn(ecs.Prefab{}, position{}, follows{last})
			ecs.Append(w, root, ecs.Linked{Entity: last})
		}
		q := ecs.NewQuery[followers](w)
		verify = append(verify, func() {
			defer w.Close()
			led := map[ecs.Entity]bool{}
			for f := range ecs.Each(q.Follows) {
				if q.Contains(f.Leader) {
					led[f.Leader] = true
				}
			}
			b.check(q.Count() == entities && len(led) == entities-entities/size, "%d copies follow %d others", q.Count(), len(led))
		})
		return timing{
			name: name, target: t, per: entities, unit: "entity",
			reset: func() { w.DestroyAll(q) },
			run:   func() { instantiateOneByOne(w, root, entities/size) },
		}
	}
	b.compare(copies("groups of 100", 100, target{}), copies("", entities, atMost(2)))
	for _, v := range verify {
		v()
	}
}

//go:noinline
func instantiateOneByOne(w *ecs.World, prefab ecs.Entity, n int) {
	for range n {
		w.Instantiate(prefab)
	}
}
