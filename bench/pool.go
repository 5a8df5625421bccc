package main

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weft/weft/jobs"
)

// orbit is compute-bound work: a chain of dependent operations on x in (0, 1).
func orbit(x float64, steps int) float64 {
	for range steps {
		x = 3.9 * x * (1 - x)
	}
	return x
}

// forkJoin starts a goroutine and waits for it.
func forkJoin() {
	var wg sync.WaitGroup
	wg.Go(func() {})
	wg.Wait()
}

// funcStep is a single-threaded step of a graph.
type funcStep func()

func (f funcStep) Begin(int) int   { f(); return 0 }
func (funcStep) Range(_, _, _ int) {}
func (funcStep) End(int)           {}

// benchPool measures package jobs without the ECS.
func benchPool(b *bench) {
	pool := jobs.NewPool(2)
	defer pool.Close()

	const n, steps = 512, 32
	in, want, got := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range in {
		in[i] = float64(i+1) / (n + 1)
	}
	fill := func(out []float64, lo, hi int) {
		for i := lo; i < hi; i++ {
			out[i] = orbit(in[i], steps)
		}
	}
	body := func(_, lo, hi int) { fill(got, lo, hi) }
	halves := jobs.NewGraph([]jobs.Step{
		{Work: funcStep(func() { fill(got, 0, n/2) })},
		{Work: funcStep(func() { fill(got, n/2, n) })},
	})
	loop := func() { pool.For(n, 8, body) }
	nested := nestedLoop(loop)
	b.compare(timing{name: "plain loop", run: func() { fill(want, 0, n) }},
		timing{name: "for", run: loop},
		timing{name: "for-in-step", run: func() { pool.RunGraph(nested) }, per: nestedLoops},
		timing{name: "two-steps", run: func() { pool.RunGraph(halves) }},
		timing{name: "two-goroutines", run: func() {
			var wg sync.WaitGroup
			wg.Go(func() { fill(got, 0, n/2) })
			fill(got, n/2, n)
			wg.Wait()
		}})
	b.check(slices.Equal(got, want), "the parallel loops differ from the plain one")

	b.compare(timing{name: "start and join a goroutine", run: forkJoin},
		emptySteps(pool, 1), emptySteps(pool, 200),
		timing{name: "schedule-and-wait", run: func() { pool.Schedule(jobs.Job{Run: func(*jobs.Scope) {}}).Wait() }})
}

const nestedLoops = 50

// nestedLoop returns a graph in which a pool goroutine runs loops while the
// graph's caller has nothing to do.
func nestedLoop(loop func()) *jobs.Graph {
	var taken atomic.Bool
	return jobs.NewGraph([]jobs.Step{
		{Pinned: true, Work: funcStep(func() {
			for !taken.Swap(false) {
				runtime.Gosched()
			}
		})},
		{Work: funcStep(func() {
			taken.Store(true)
			for range nestedLoops {
				loop()
			}
		})},
	})
}

// emptySteps times a graph of 200 steps that form a number of chains.
func emptySteps(pool *jobs.Pool, chains int) timing {
	steps := make([]jobs.Step, 200)
	for i := range steps {
		steps[i].Work = funcStep(func() {})
		if i >= chains {
			steps[i].After = []int{i - chains}
		}
	}
	g := jobs.NewGraph(steps)
	return timing{name: fmt.Sprintf("%d-chains", chains), run: func() { pool.RunGraph(g) }, per: len(steps), unit: "step"}
}
