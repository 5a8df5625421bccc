package main

import (
	"time"

	"github.com/weft/weft/ecs"
)

// These cases give a velocity to 1M entities that have a position, in each of
// the ways that it can be written.
type placed struct {
	ecs.Query
	_ ecs.With[position]
}

// An addWorld is the world of these cases.
type addWorld struct {
	*ecs.World
	b        *bench
	placed   *placed
	movers   *movers
	points   ecs.Archetype[struct{ Pos position }]
	cmd      ecs.Commands
	entities []ecs.Entity // in storage order
}

func newAddWorld(b *bench, workers int) *addWorld {
	w := ecs.NewWorld(ecs.Workers(workers))
	a := &addWorld{
		World: w, b: b, placed: ecs.NewQuery[placed](w), movers: ecs.NewQuery[movers](w),
		points: ecs.NewArchetype[struct{ Pos position }](w), cmd: ecs.NewCommands(w),
	}
	a.refill()
	return a
}

// refill starts again in the same memory, so that no run inherits the order
// that the last one left.
func (a *addWorld) refill() {
	a.Reset(0)
	a.points.SpawnN(a.World, rows1M, struct{ Pos position }{})
	a.entities = a.placed.AppendEntities(a.entities[:0])
}

// compare times one way to give a velocity to n entities.
func (a *addWorld) compare(name string, n int, t target, add func()) {
	a.b.compare(plainStores(n), timing{name: name, target: t, run: add, reset: a.refill})
	a.verify(n)
}

func (a *addWorld) verify(n int) {
	checkAll(a.b, a.movers.Vel.AppendTo(nil), n, drift)
	a.b.must(a.Check())
}

func plainStores(n int) timing {
	column := make([]velocity, n)
	return timing{name: "plain stores", run: func() { fill(column, drift) }}
}

func benchAddQuery(b *bench) {
	a := newAddWorld(b, 1)
	defer a.Close()
	start := time.Now()
	ecs.AddAll(a.World, a.placed, drift)
	cold := time.Since(start)
	a.verify(rows1M)
	a.compare("", rows1M, peer("5x faster than Ark"), func() { ecs.AddAll(a.World, a.placed, drift) })
	b.report(timing{name: "cold"}, float64(cold), "", 0)
}

func benchAddQueryDeferred(b *bench) {
	a := newAddWorld(b, 1)
	defer a.Close()
	b.compare(timing{name: "add-query", reset: a.refill, run: func() { ecs.AddAll(a.World, a.placed, drift) }},
		timing{target: atMost(1.1), reset: a.refill, run: func() {
			ecs.AddAll(a.cmd, a.placed, drift)
			b.must(a.cmd.Playback())
		}})
	a.verify(rows1M)
}

func benchAddList(b *bench) {
	a := newAddWorld(b, 1)
	defer a.Close()
	a.compare("", rows1M, peer("2x faster than EnTT"), func() { ecs.AddMany(a.World, a.entities, drift) })

	// Reset makes the same ids each time, so these lists stay good.
	var shuffled, tenth []ecs.Entity
	values := make([]velocity, rows1M)
	for i, e := range a.entities {
		shuffled = append(shuffled, e)
		values[i] = velocity{X: float64(i)}
		if i%10 == 0 {
			tenth = append(tenth, e)
		}
	}
	shuffle(shuffled)
	a.compare("shuffled", rows1M, target{}, func() { ecs.AddMany(a.World, shuffled, drift) })
	a.compare("every-tenth", len(tenth), target{}, func() { ecs.AddMany(a.World, tenth, drift) })

	b.compare(plainStores(rows1M), timing{name: "distinct-values", reset: a.refill, run: func() { ecs.AddEach(a.World, a.entities, values) }})
	for i, e := range a.entities {
		if got, ok := ecs.Get[velocity](a.World, e); !ok || got != values[i] {
			b.check(false, "entity %v has %v, want %v", e, got, values[i])
		}
	}
}

func benchAddListDeferred(b *bench) {
	a := newAddWorld(b, 1)
	defer a.Close()
	a.compare("", rows1M, peer("2x faster than EnTT"), func() {
		ecs.AddMany(a.cmd, a.entities, drift)
		b.must(a.cmd.Playback())
	})
}

type addByChunk struct {
	ecs.Query
	_   ecs.With[position]
	Cmd ecs.Commands
}

func (j *addByChunk) UpdateParallel(c ecs.Chunk) { ecs.AddMany(j.Cmd.For(c), c.Entities(), drift) }

type addByEntity struct {
	ecs.Query
	_   ecs.With[position]
	Cmd ecs.Commands
}

func (j *addByEntity) UpdateParallel(c ecs.Chunk) {
	cmd := j.Cmd.For(c)
	for _, e := range c.Entities() {
		ecs.Add(cmd, e, drift)
	}
}

// benchAddJob times an update: the job's recording and the playback.
func benchAddJob[Job any](b *bench, t target) {
	run := func(name string, workers int, t target) {
		a := newAddWorld(b, workers)
		defer a.Close()
		a.AddSystem("add", new(Job))
		a.compare(name, rows1M, t, func() { b.must(a.Update(0)) })
	}
	run("", 1, t)
	run("all-cores", 0, target{})
}

func benchAddEach(b *bench) {
	a := newAddWorld(b, 1)
	defer a.Close()
	a.compare("", rows1M, peer("ahead of flecs and Ark"), func() { addOneByOne(a.World, a.entities) })
}

//go:noinline
func addOneByOne(w *ecs.World, entities []ecs.Entity) {
	for _, e := range entities {
		ecs.Add(w, e, drift)
	}
}
