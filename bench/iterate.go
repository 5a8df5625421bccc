package main

import (
	"fmt"

	"github.com/weft/weft/ecs"
)

// compareLoops times both kinds of loop over n movers against a plain one.
func compareLoops(b *bench, suffix string, q *movers, n int, t target) {
	m := &mill{q: q, n: n}
	// One at a time, or the world would be in the cache twice as often as the slices.
	plain := plainPass(n).each(n, "row")
	b.compare(plain, m.timing("chunk"+suffix, moveChunks, t))
	b.compare(plain, m.timing("each2"+suffix, moveEach, t))
	m.check(b)
}

func benchIterate(b *bench) {
	for _, size := range rowCounts {
		w, q := moverWorld(size.n)
		compareLoops(b, "-"+size.name, q, size.n, atMost(1.15))
		w.Close()
	}
}

// benchFragmented spreads 16K movers evenly over many archetypes.
func benchFragmented(b *bench) {
	b.budget = defaultBudget / 2
	for _, archetypes := range []int{32, 1000} {
		w, q := moverWorld(0)
		for i := range rows16K {
			w.Spawn(marked(i%archetypes, position{}, drift)...)
		}
		compareLoops(b, fmt.Sprint("-", archetypes), q, rows16K, peer("ahead of Ark"))
		w.Close()
	}
}

// benchTinyQuery shows what it costs to start and end a loop.
func benchTinyQuery(b *bench) {
	b.budget = defaultBudget / 3
	for _, n := range []int{1, 4, 16} {
		w, q := moverWorld(n)
		m := &mill{q: q, n: n}
		b.compare(plainPass(n).each(1, "loop"),
			m.timing(fmt.Sprint("chunk-", n), moveChunks, peer("ahead of Ark")).each(1, "loop"),
			m.timing(fmt.Sprint("each2-", n), moveEach, peer("ahead of Ark")).each(1, "loop"))
		m.check(b)
		w.Close()
	}
}

type idleWatcher struct {
	ecs.Query
	_    ecs.Changed[velocity]
	seen int
}

func (j *idleWatcher) Update() {
	for c := range j.Chunks() {
		j.seen += c.Len()
	}
}

// benchIdle times whole updates of a world whose one job finds nothing changed.
func benchIdle(b *bench) {
	w, q := moverWorld(rows1M)
	defer w.Close()
	watcher := &idleWatcher{}
	w.AddSystem("watch", watcher)
	b.compare(timing{name: "full pass", run: func() { moveChunks(q) }},
		timing{target: atMost(0.01), run: func() { b.must(w.Update(0)) }})
	b.check(watcher.seen == rows1M, "the job saw %d rows, want each of %d once", watcher.seen, rows1M)
}

type (
	awake       struct{ ecs.Enableable }
	awakeMovers struct {
		ecs.Query
		Pos ecs.Write[position]
		Vel ecs.Read[velocity]
		_   ecs.With[awake]
	}
)

//go:noinline
func moveAwakeChunks(q *awakeMovers) {
	for c := range q.Chunks() {
		pos, vel := q.Pos.Write(c), q.Vel.Read(c)
		for i := range pos {
			pos[i].X += vel[i].X
			pos[i].Y += vel[i].Y
		}
	}
}

//go:noinline
func moveAwakeEach(q *awakeMovers) {
	for pos, vel := range ecs.Each2(q.Pos, q.Vel) {
		pos.X += vel.X
		pos.Y += vel.Y
	}
}

// benchHalfEnabled switches off a random half of 1M rows: too many for the
// processor to learn the pattern.
func benchHalfEnabled(b *bench) {
	whole, half := ecs.NewWorld(ecs.Workers(1)), ecs.NewWorld(ecs.Workers(1))
	defer whole.Close()
	defer half.Close()
	whole.SpawnN(rows1M, position{}, drift, awake{})
	entities := half.SpawnN(rows1M, position{}, drift, awake{})
	shuffle(entities)
	asleep := entities[:rows1M/2]
	ecs.SetEnabledMany[awake](half, asleep, false)

	all, some, passes := ecs.NewQuery[awakeMovers](whole), ecs.NewQuery[awakeMovers](half), 0.0
	b.compare(timing{name: "all on", run: func() { moveAwakeEach(all) }},
		timing{name: "each2", target: atMost(1.5), run: func() { moveAwakeEach(some); passes++ }})
	b.compare(timing{name: "all on", run: func() { moveAwakeChunks(all) }},
		timing{name: "chunk", run: func() { moveAwakeChunks(some); passes++ }})

	checkAll(b, some.Pos.AppendTo(nil), rows1M/2, position{drift.X * passes, drift.Y * passes})
	ecs.SetEnabledAll[awake](half, some, false)
	ecs.SetEnabledMany[awake](half, asleep, true)
	checkAll(b, some.Pos.AppendTo(nil), rows1M/2, position{})
}
