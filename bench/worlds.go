package main

import (
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/weft/weft/ecs"
)

// smallWorldRows gives each system of a small world a few chunks: too little to be worth sharing.
const smallWorldRows = 600

type (
	tally[N any] struct{ Frames uint64 }

	// countFrames is a parallel job. Those of different N do not conflict.
	countFrames[N any] struct {
		ecs.Query
		Tally ecs.Write[tally[N]]
	}
)

func (j *countFrames[N]) UpdateParallel(c ecs.Chunk) {
	rows := j.Tally.Write(c)
	for i := range rows {
		rows[i].Frames++
	}
}

func addTally[N any](w *ecs.World, rows int) {
	w.SpawnN(rows, tally[N]{})
	w.AddSystem("count", &countFrames[N]{})
}

// smallWorlds each have a pool of their own, and five systems in three stages.
type smallWorlds []*ecs.World

func newSmallWorlds(n, workers, rows int) smallWorlds {
	worlds := make(smallWorlds, n)
	for i := range worlds {
		w := ecs.NewWorld(ecs.Workers(workers))
		addTally[[0]int](w, rows)
		addTally[[1]int](w, rows)
		w.AddSync()
		addTally[[2]int](w, rows)
		addTally[[3]int](w, rows)
		w.AddSync()
		addTally[[4]int](w, rows)
		worlds[i] = w
	}
	return worlds
}

// inTurn times a frame in which one goroutine updates every world.
func (worlds smallWorlds) inTurn(b *bench, name string, t target) timing {
	return timing{name: name, target: t, run: func() {
		for _, w := range worlds {
			b.must(w.Update(time.Millisecond))
		}
	}}
}

// atOnce times a frame in which each world has a goroutine.
func (worlds smallWorlds) atOnce(b *bench, name string, t target) timing {
	errs := make([]error, len(worlds))
	return timing{name: name, target: t, run: func() {
		var wg sync.WaitGroup
		for i, w := range worlds {
			wg.Go(func() { errs[i] = w.Update(time.Millisecond) })
		}
		wg.Wait()
		for _, err := range errs {
			b.must(err)
		}
	}}
}

// burn returns the processor time of a frame at 60 Hz, in nanoseconds. It
// includes the polling that goes on after the frame has ended.
func (worlds smallWorlds) burn(b *bench) float64 {
	const frames = 40
	frame := worlds.inTurn(b, "", target{})
	used := func() float64 {
		runtime.GC() // which brings the figure up to date
		sample := []metrics.Sample{{Name: "/cpu/classes/user:cpu-seconds"}}
		metrics.Read(sample)
		return sample[0].Value.Float64() * 1e9
	}
	before := used()
	for range frames {
		frame.run()
		time.Sleep(time.Second / 60)
	}
	return (used() - before) / frames
}

// close checks that every row has counted every frame.
func (worlds smallWorlds) close(b *bench) {
	for _, w := range worlds {
		for t := range ecs.Each(ecs.NewQuery[countFrames[[4]int]](w).Tally) {
			b.check(t.Frames == w.Tick(), "a row has counted %d of %d frames", t.Frames, w.Tick())
		}
		w.Close()
	}
}

// compareSmallWorlds measures n worlds of two workers against n of one.
func compareSmallWorlds(b *bench, variant string, n, rows int) {
	const baseline = "1 worker each"
	one, two := newSmallWorlds(n, 1, rows), newSmallWorlds(n, 2, rows)
	b.compare(one.inTurn(b, baseline, target{}), two.inTurn(b, variant+"-in-turn", atMost(2)))
	b.compare(one.atOnce(b, baseline, target{}), two.atOnce(b, variant+"-at-once", atMost(2)))
	b.report(timing{name: variant + "-cpu", target: atMost(2)}, two.burn(b), baseline, one.burn(b))
	one.close(b)
	two.close(b)
}

func benchManyWorlds(b *bench) {
	compareSmallWorlds(b, "200-small", 200, smallWorldRows)
	compareSmallWorlds(b, "20-larger", 20, 50*smallWorldRows)
}
