package main

import (
	"fmt"
	"runtime"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// benchCliffs times calls that could easily cost what the world holds rather than
// what they touch, at a size and at ten times that. Where the work grows with the
// size, so may the time. Where it does not, the time should hardly move.
func benchCliffs(b *bench) {
	b.budget = defaultBudget / 3
	for _, c := range []struct {
		name    string
		size    int
		unit    string
		prepare func(b *bench, size int) (t timing, done func())
	}{
		{"only", 30_000, "shared values", loopOverEachValue},
		{"tidy", 100_000, "shared values", retireAFewTables},
		{"links", 1_000_000, "dense links", linkAllToAll},
		{"systems", 5_000, "systems", addSystems},
		{"section", 10_000, "sections", loadOneSection},
		{"import", 100_000, "linked entities", importOne},
		{"capture", 100_000, "linked entities", captureOne},
		{"worlds", 200, "worlds", updateSmallWorlds},
	} {
		small, closeSmall := c.prepare(b, c.size)
		large, closeLarge := c.prepare(b, 10*c.size)
		small.name = fmt.Sprint(c.size, " ", c.unit)
		large.name = c.name
		large.target = atMost(15)
		b.compareSlow(small, large)
		closeSmall()
		closeLarge()
	}
}

// compareSlow is compare, but takes only three samples of work that lasts a good part of a second.
func (b *bench) compareSlow(baseline, t timing) {
	if baseline.sample(1)+t.sample(1) < defaultBudget {
		b.compare(baseline, t)
		return
	}
	var small, large []float64
	for range 3 {
		runtime.GC()
		small = append(small, float64(baseline.sample(1)))
		large = append(large, float64(t.sample(1)))
	}
	b.report(t, median(large), baseline.name, median(small))
}

type (
	district struct {
		ecs.Shared
		N int
	}
	knows struct{ ecs.Relation }

	byDistrict struct {
		ecs.Query
		District ecs.ReadShared[district]
	}
)

func districts(n int) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(1))
	for i := range n {
		w.Spawn(district{N: i})
	}
	return w
}

func loopOverEachValue(b *bench, n int) (timing, func()) {
	w := districts(n)
	q := ecs.NewQuery[byDistrict](w)
	return timing{run: func() {
		found := 0
		for d := range q.District.Values() {
			q.District.Only(d)
			found += q.Count()
		}
		b.check(found == n, "the districts have %d entities, want %d", found, n)
	}}, w.Close
}

// retireAFewTables times 64 frames, in each of which one value comes and another goes for good.
func retireAFewTables(b *bench, n int) (timing, func()) {
	w := districts(n)
	w.AddSystem("idle", &idleDistricts{})
	next, visitor := n, w.Spawn(district{N: -1})
	return timing{run: func() {
		for range 64 {
			ecs.Set(w, visitor, district{N: next})
			next++
			b.must(w.Update(0))
		}
	}}, w.Close
}

type idleDistricts struct{ byDistrict }

func (*idleDistricts) Update() {}

func linkAllToAll(b *bench, n int) (timing, func()) {
	side := 1
	for side*side < n {
		side++
	}
	w := ecs.NewWorld(ecs.Workers(1))
	links := ecs.NewRelated[knows](w)
	var people []ecs.Entity
	return timing{
		reset: func() {
			w.Reset(0)
			people = w.SpawnN(side)
		},
		run: func() {
			for _, source := range people {
				for _, target := range people {
					ecs.Relate(w, source, target, knows{})
				}
			}
			_, linked := links.Get(people[side/2], people[side/3])
			b.check(linked, "a link is missing")
		},
	}, w.Close
}

type countRuns struct {
	ecs.Query
	Pos  ecs.Write[position]
	Runs ecs.WriteRes[int]
}

func (j *countRuns) Update() { *j.Runs.Get()++ }

// addSystems times adding systems that all conflict, and their first update.
func addSystems(b *bench, n int) (timing, func()) {
	return timing{run: func() {
		w := ecs.NewWorld(ecs.Workers(2))
		defer w.Close()
		w.Spawn(position{})
		for range n {
			w.AddSystem("count", &countRuns{})
		}
		b.must(w.Update(0))
		b.check(*ecs.Resource[int](w) == n, "not every system ran")
	}}, func() {}
}

var cliffTypes = scene.Types{"position": position{}, "knows": knows{}}

// loadOneSection times loading and unloading a section of ten entities that has a link to the one before, with all others loaded.
func loadOneSection(b *bench, n int) (timing, func()) {
	editor, w := ecs.NewWorld(ecs.Workers(1)), ecs.NewWorld(ecs.Workers(1))
	defer editor.Close()
	last := editor.Spawn()
	for i := range n {
		entities := editor.SpawnN(10, position{}, scene.Section{Number: uint32(i + 1)})
		ecs.Relate(editor, entities[0], last, knows{})
		last = entities[0]
	}
	level, _, err := scene.Capture(editor, cliffTypes)
	b.must(err)
	instance, err := level.Load(w, cliffTypes)
	b.must(err)
	return timing{run: func() {
		instance.Unload(uint32(n / 2))
		b.must(instance.Load(uint32(n / 2)))
		b.check(w.Len() == editor.Len(), "the world has %d entities, want %d", w.Len(), editor.Len())
	}}, w.Close
}

// chain returns a world in which each entity links to the next.
func chain(n int) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(1))
	entities := w.SpawnN(n, position{})
	for i, e := range entities[1:] {
		ecs.Relate(w, entities[i], e, knows{})
	}
	return w
}

func importOne(b *bench, n int) (timing, func()) {
	from, to := chain(n), chain(n)
	return timing{run: func() {
		e := from.Spawn(position{})
		moved, err := to.Import(from, e)
		b.must(err)
		to.Destroy(moved(e))
		b.check(from.Len() == n && to.Len() == n, "the worlds have %d and %d entities", from.Len(), to.Len())
	}}, func() { from.Close(); to.Close() }
}

func captureOne(b *bench, n int) (timing, func()) {
	w := chain(n)
	e := w.Spawn(position{})
	return timing{run: func() {
		saved, _, err := scene.Capture(w, cliffTypes, scene.Only(e))
		b.must(err)
		b.check(saved.Info().Entities == 1, "the scene has %d entities", saved.Info().Entities)
	}}, w.Close
}

func updateSmallWorlds(b *bench, n int) (timing, func()) {
	worlds := newSmallWorlds(n, 2, smallWorldRows)
	return worlds.inTurn(b, "", target{}), func() { worlds.close(b) }
}
