package jobs_test

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/weft/weft/jobs"
)

func job(name string, f func()) jobs.Job {
	return jobs.Job{Name: name, Run: func(*jobs.Scope) { f() }}
}

func uses(c ...jobs.Container) []jobs.Container { return c }

func TestWaitingInsideAJobDoesNotDeadlock(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		sums, allStarted := make([]atomic.Int64, p.Workers()), meeting(p.Workers())
		var all jobs.Handle
		for i := range sums {
			all = jobs.Combine(all, p.Schedule(job("outer", func() {
				allStarted()
				p.Schedule(jobs.Job{Items: 100, Range: func(_ *jobs.Scope, lo, hi int) {
					for n := lo; n < hi; n++ {
						sums[i].Add(int64(n + 1))
					}
				}}).Wait()
				if got, again := sums[i].Load(), parallelSum(p, 100); got != 5050 || again != 5050 {
					t.Errorf("job %d got %d and %d", i, got, again)
				}
			})))
		}
		all.Wait()
	})
}

// randomJobs runs seeded jobs that mix arrays into one another, and returns the arrays.
func randomJobs(p *jobs.Pool, seed uint64) (result []uint64) {
	const n = 50
	rng := rand.New(rand.NewPCG(seed, 0))
	arrays := make([]*jobs.Array[uint64], 6)
	for i := range arrays {
		arrays[i] = jobs.NewArray[uint64](p, "array", n)
	}
	var all []jobs.Handle
	for range 200 {
		pick, salt := rng.Perm(len(arrays)), rng.Uint64()
		from, to := arrays[pick[0]], arrays[pick[1]]
		mix := func(s *jobs.Scope, lo, hi int) {
			in, out := from.Read(s), to.Write(s)
			for i := lo; i < hi; i++ {
				out.Set(i, out.At(i)*31+in.At(n-1-i)+salt)
			}
		}
		j := jobs.Job{Reads: uses(from), Writes: uses(to), Items: n, Range: mix, Background: rng.IntN(10) == 0}
		if rng.IntN(2) == 0 {
			j.Items, j.Range, j.Run = 0, nil, func(s *jobs.Scope) { mix(s, 0, n) }
		}
		if rng.IntN(20) == 0 {
			p.Run(j)
		} else {
			all = append(all, p.Schedule(j))
		}
	}
	jobs.Combine(all...).Wait()
	for _, a := range arrays {
		result = append(result, a.Read(nil).Slice()...)
	}
	return result
}

func TestDeclarationsGiveTheSequentialResult(t *testing.T) {
	sequential := newPool(t, 1)
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		for seed := range uint64(5) {
			if !slices.Equal(randomJobs(p, seed), randomJobs(sequential, seed)) {
				t.Errorf("seed %d differs", seed)
			}
		}
	})
}

func TestReadersOverlap(t *testing.T) {
	p := newPool(t, 2)
	v, meet, sum := jobs.NewValue(p, "v", int64(4)), meeting(2), new(atomic.Int64)
	read := jobs.Job{Reads: uses(v), Run: func(s *jobs.Scope) { meet(); sum.Add(v.Read(s)) }}
	if jobs.Combine(p.Schedule(read), p.Schedule(read)).Wait(); sum.Load() != 8 {
		t.Errorf("sum is %d", sum.Load())
	}
}

func TestAfterAndPolling(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		var order []string
		first := p.Schedule(job("first", func() { order = append(order, "first") }))
		second := job("second", func() { order = append(order, "second") })
		second.After = []jobs.Handle{{}, first, jobs.Combine()}
		eventually(t, "the second job is done", p.Schedule(second).Done)
		if !slices.Equal(order, []string{"first", "second"}) || !first.Done() || !(jobs.Handle{}).Done() {
			t.Errorf("order %v", order)
		}
	})
}

func TestWaiterHelpsOnlyWithWhatItAwaits(t *testing.T) {
	p := newPool(t, 1)
	otherRan := false
	p.Schedule(job("other", func() { otherRan = true }))
	if p.Schedule(job("mine", func() {})).Wait(); otherRan {
		t.Error("the waiter ran another job")
	}
	if p.Close(); !otherRan {
		t.Error("Close dropped a job")
	}
}

func TestBackgroundJobSpansFramesAndHoldsNoWorker(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		started, release := make(chan struct{}), make(chan struct{})
		load := job("load", func() { close(started); <-release })
		load.Background = true
		h := p.Schedule(load)
		<-started
		for range 3 {
			meet := meeting(p.Workers())
			if p.For(p.Workers(), 1, func(_, _, _ int) { meet() }); h.Done() {
				t.Fatal("done too early")
			}
		}
		close(release)
		h.Wait()
	})
}

func explode() { panic("boom") }

func TestPanicReachesTheWaiterAndSkipsDependents(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		v := jobs.NewValue(p, "v", 0)
		increment := jobs.Job{Writes: uses(v), Run: func(s *jobs.Scope) { *v.Write(s)++ }}
		for _, bad := range []jobs.Job{
			{Name: "bad", Writes: uses(v), Run: func(*jobs.Scope) { explode() }},
			{Name: "bad", Writes: uses(v), Items: 9, Range: func(*jobs.Scope, int, int) { explode() }},
			{Name: "bad", Writes: uses(v), Background: true, Run: func(*jobs.Scope) { explode() }},
		} {
			h := p.Schedule(bad)
			got := panicOf(t, p.Schedule(increment).Wait, "job bad:", "boom", "explode")
			if fault, ok := got.(*jobs.Panic); !ok || fault.Job != "bad" || fault.Value != "boom" {
				t.Errorf("got %#v", got)
			}
			panicOf(t, h.Wait, "boom")
			panicOf(t, func() { p.Run(bad) }, "boom")
			p.Run(increment)
		}
		if got := v.Read(nil); got != 3 {
			t.Errorf("v is %d, want 3", got)
		}
	})
}

func TestCloseRaisesAPanicThatNobodyWaitedFor(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		p.Schedule(job("forgotten", explode))
		panicOf(t, p.Close, "forgotten", "boom")
	})
}

func TestMalformedJobs(t *testing.T) {
	p, other := newPool(t, 1), newPool(t, 1)
	run, each := func(*jobs.Scope) {}, func(*jobs.Scope, int, int) {}
	foreign := other.Schedule(jobs.Job{Run: run})
	for want, j := range map[string]jobs.Job{
		"exactly one":   {},
		"Run and Range": {Run: run, Range: each},
		"negative":      {Range: each, Items: -1},
		"use Range":     {Run: run, Items: 1},
		"nil container": {Run: run, Reads: uses(nil)},
		`value "v"`:     {Run: run, Writes: uses(jobs.NewValue(other, "v", 0))},
		"another pool":  {Run: run, After: []jobs.Handle{foreign}},
	} {
		j.Name = "odd"
		panicOf(t, func() { p.Schedule(j) }, `"odd"`, want)
	}
	panicOf(t, func() { jobs.Combine(foreign, p.Schedule(jobs.Job{Run: run})) }, "different pools")
}
