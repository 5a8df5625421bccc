package main

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
)

type (
	orbiter     struct{ X float64 }
	orbitRocket struct{}
	orbitChild  struct{}
)

// orbitRows and orbitSteps make a frame of about 200 µs on two cores.
const orbitRows, orbitSteps = 12288, 14

// advanceOrbits makes each row wait for the one before. Overlapping rows would
// fill a core, which two virtual cores may be sharing.
func advanceOrbits(rows []orbiter) {
	last := 0.0
	for i := range rows {
		last = orbit(rows[i].X+0*last, orbitSteps)
		rows[i].X = last
	}
}

type parallelOrbits struct {
	ecs.Query
	Orbiter ecs.Write[orbiter]
}

func (j *parallelOrbits) UpdateParallel(c ecs.Chunk) { advanceOrbits(j.Orbiter.Write(c)) }

// islandOrbits is single-threaded code for the entities of one kind. Extra can be a further field.
type islandOrbits[Kind, Extra any] struct {
	ecs.Query
	Orbiter ecs.Write[orbiter]
	_       ecs.With[Kind]
	_       Extra
}

func (j *islandOrbits[Kind, Extra]) Update() {
	for c := range j.Chunks() {
		advanceOrbits(j.Orbiter.Write(c))
	}
}

// orbitWorld returns a world with one system, and an equal share of the rows for each kind.
func orbitWorld(option ecs.Option, rows int, kinds []any, system ...any) *ecs.World {
	w := ecs.NewWorld(option)
	for _, kind := range kinds {
		w.SpawnN(rows/len(kinds), orbiter{0.25}, kind)
	}
	w.AddSystem("orbits", system...)
	return w
}

var orbitKinds = []any{orbitRocket{}, orbitChild{}}

func parallelWorld(workers int) *ecs.World {
	return orbitWorld(ecs.Workers(workers), orbitRows, orbitKinds, &parallelOrbits{})
}

// orbitFrames is how many frames are timed back to back. Workers park while the
// other side of a comparison runs, so the first is not a steady one.
const orbitFrames = 32

func steadyFrames(b *bench, name string, t target, update func(time.Duration) error) timing {
	return timing{name: name, target: t, per: orbitFrames, unit: "frame", run: func() {
		for range orbitFrames {
			b.must(update(time.Millisecond))
		}
	}}
}

// closeOrbits checks that every row was advanced once a frame. The map is
// chaotic, so one step too many or too few shows.
func closeOrbits(b *bench, worlds ...*ecs.World) {
	for _, w := range worlds {
		want := orbit(0.25, int(w.Tick())*orbitSteps)
		for o := range ecs.Each(ecs.NewQuery[parallelOrbits](w).Orbiter) {
			b.check(o.X == want, "a row is at %v after %d frames, want %v", o.X, w.Tick(), want)
		}
		w.Close()
	}
}

func benchParallel(b *bench) {
	one, two := parallelWorld(1), parallelWorld(2)
	plain := func() {
		rows := slices.Repeat([]orbiter{{0.25}}, orbitRows)
		for range orbitFrames {
			advanceOrbits(rows)
		}
	}
	b.budget = 2 * defaultBudget
	b.compare(steadyFrames(b, "1 worker", target{}, one.Update), steadyFrames(b, "", faster(1.7), two.Update),
		// What the machine gives two threads that have nothing to agree on.
		timing{name: "machine-limit", per: 2 * orbitFrames, unit: "frame", run: func() {
			var wg sync.WaitGroup
			wg.Go(plain)
			plain()
			wg.Wait()
		}})

	afterIdle := func(name string, w *ecs.World) timing {
		return timing{name: name, reset: func() { time.Sleep(time.Millisecond) }, run: func() { b.must(w.Update(time.Millisecond)) }}
	}
	b.budget = defaultBudget / 2
	b.compare(afterIdle("1 worker", one), afterIdle("after-idle", two))
	closeOrbits(b, one, two)
}

func benchOversubscribed(b *bench) {
	cores := min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, v := range []struct {
		name         string
		procs, cores int
	}{{"all-cores", cores, cores}, {"gomaxprocs-1", 1, 1}, {"gomaxprocs-above-cores", 4 * cores, cores}} {
		runtime.GOMAXPROCS(v.procs)
		fitting, excess := parallelWorld(v.cores), parallelWorld(4*cores)
		b.compare(steadyFrames(b, "one worker a core", target{}, fitting.Update), steadyFrames(b, v.name, atMost(1.2), excess.Update))
		closeOrbits(b, fitting, excess)
	}
}

// benchIslands runs two single-threaded jobs that write one component type in
// different archetypes. In the baseline both also write a resource that stands
// for the type, which orders them as a scheduler by component type would.
func benchIslands(b *bench) {
	type (
		nothing  = struct{}
		typeLock = ecs.WriteRes[orbiter]
	)
	pool := jobs.NewPool(2)
	defer pool.Close()
	byType := orbitWorld(ecs.SharedPool(pool), orbitRows, orbitKinds,
		&islandOrbits[orbitRocket, typeLock]{}, &islandOrbits[orbitChild, typeLock]{})
	byArchetype := orbitWorld(ecs.SharedPool(pool), orbitRows, orbitKinds,
		&islandOrbits[orbitRocket, nothing]{}, &islandOrbits[orbitChild, nothing]{})
	b.check(len(byType.Graph()) == 1 && len(byArchetype.Graph()) == 0, "the graphs are %v and %v", byType.Graph(), byArchetype.Graph())

	worlds := make([]*ecs.World, 8)
	for i := range worlds {
		worlds[i] = orbitWorld(ecs.Workers(1), orbitRows/len(worlds), orbitKinds[:1], &islandOrbits[orbitRocket, nothing]{})
	}
	b.budget = 2 * defaultBudget
	b.compare(steadyFrames(b, "ordered per component type", target{}, byType.Update),
		steadyFrames(b, "", faster(1.7), byArchetype.Update),
		steadyFrames(b, "8-worlds", faster(1.7), func(dt time.Duration) error { return ecs.UpdateAll(pool, dt, worlds...) }))
	closeOrbits(b, append(worlds, byType, byArchetype)...)
}
