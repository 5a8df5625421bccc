package jobs_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft/weft/jobs"
)

func newPool(t testing.TB, workers int) *jobs.Pool {
	p := jobs.NewPool(workers)
	t.Cleanup(p.Close)
	return p
}

// eachPool runs a test with fewer, as many and more workers than cores.
func eachPool(t *testing.T, test func(t *testing.T, p *jobs.Pool)) {
	for _, workers := range []int{1, 2, 3, 8} {
		t.Run(fmt.Sprint(workers, " workers"), func(t *testing.T) { test(t, newPool(t, workers)) })
	}
	t.Run("4 workers on one core", func(t *testing.T) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		test(t, newPool(t, 4))
	})
}

// meeting returns a function that blocks until n goroutines have called it.
func meeting(n int) func() {
	var wg sync.WaitGroup
	wg.Add(n)
	return func() {
		wg.Done()
		wg.Wait()
	}
}

// panicOf returns what f panics with, after checking that its text has all the words.
func panicOf(t *testing.T, f func(), words ...string) (v any) {
	t.Helper()
	defer func() {
		t.Helper()
		if v = recover(); v == nil {
			t.Fatalf("no panic; want one with %q", words)
		}
		for _, word := range words {
			if !strings.Contains(fmt.Sprint(v), word) {
				t.Errorf("no %q in the panic: %v", word, v)
			}
		}
	}()
	f()
	return nil
}

// poolGoroutines returns the stacks of the goroutines that pools have started.
func poolGoroutines() (stacks []string) {
	buf := make([]byte, 1<<20)
	for stack := range strings.SplitSeq(string(buf[:runtime.Stack(buf, true)]), "\n\n") {
		if strings.Contains(stack, "weft/jobs.") {
			stacks = append(stacks, stack)
		}
	}
	return stacks
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}

func TestWorkerCount(t *testing.T) {
	if got := newPool(t, 0).Workers(); got != runtime.GOMAXPROCS(0) {
		t.Errorf("NewPool(0) has %d workers", got)
	}
	panicOf(t, func() { jobs.NewPool(-1) }, "NewPool(-1)")
}

func TestOneWorkerStartsNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	p := newPool(t, 1)
	p.Schedule(jobs.Job{Run: func(*jobs.Scope) {
		if n := runtime.NumGoroutine(); n > before {
			t.Errorf("%d goroutines, was %d", n, before)
		}
	}}).Wait()
}

func TestIdleWorkersParkAndCloseEndsThem(t *testing.T) {
	p := jobs.NewPool(4)
	meet := meeting(4)
	p.For(4, 1, func(_, _, _ int) { meet() })
	eventually(t, "three workers are parked", func() bool {
		return strings.Count(strings.Join(poolGoroutines(), ""), "[chan receive") == 3
	})
	p.Close()
	p.Close()
	eventually(t, "they have exited", func() bool { return len(poolGoroutines()) == 0 })
}

func TestClosedPool(t *testing.T) {
	p := jobs.NewPool(3)
	p.Close()
	sum := 0
	p.For(100, 1, func(_, lo, hi int) { sum += hi - lo })
	p.RunGraph(jobs.NewGraph([]jobs.Step{{Work: do(func() { sum++ })}, {Work: do(func() { sum++ })}}))
	if sum != 102 {
		t.Errorf("sum is %d", sum)
	}
	panicOf(t, func() { p.Schedule(jobs.Job{Name: "late", Run: func(*jobs.Scope) {}}) }, "late", "closed")
}

func TestManyGoroutinesShareAPool(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		var wg sync.WaitGroup
		for range 6 {
			wg.Go(func() {
				var a, b, c int
				g := jobs.NewGraph([]jobs.Step{
					{Work: do(func() { a += parallelSum(p, 100) })},
					{Work: do(func() { p.Run(jobs.Job{Run: func(*jobs.Scope) { b += parallelSum(p, 100) }}) })},
					{Work: do(func() { c = a + b }), After: []int{0, 1}},
				})
				for range 100 {
					p.RunGraph(g)
				}
				if c != 200*5050 {
					t.Errorf("got %d", c)
				}
			})
		}
		wg.Wait()
	})
}

func TestGoexitInAJobIsReportedAndCostsNoWorker(t *testing.T) {
	p := newPool(t, 2)
	exitOnHelper := func() func(worker, _, _ int) {
		meet := meeting(2)
		return func(worker, _, _ int) {
			if meet(); worker != 0 {
				runtime.Goexit()
			}
		}
	}
	panicOf(t, func() { p.For(2, 1, exitOnHelper()) }, "Goexit")
	panicOf(t, func() { p.RunGraph(jobs.NewGraph([]jobs.Step{{Work: &work{items: 2, each: exitOnHelper()}}})) }, "Goexit")
	h := p.Schedule(jobs.Job{Run: func(*jobs.Scope) { runtime.Goexit() }})
	eventually(t, "the job is done", h.Done)
	panicOf(t, h.Wait, "Goexit")
	meet := meeting(2)
	p.For(2, 1, func(_, _, _ int) { meet() })
}

func TestWhatNoConstructorMadeIsRefused(t *testing.T) {
	var zero jobs.Pool
	panicOf(t, func() { zero.For(3, 1, func(_, _, _ int) {}) }, "For", "NewPool")
	panicOf(t, func() { zero.Run(job("a", func() {})) }, "Run", "NewPool")
	panicOf(t, func() { zero.RunGraph(jobs.NewGraph(nil)) }, "RunGraph", "NewPool")
	panicOf(t, func() { jobs.NewQueue[int](nil, "q") }, "NewQueue", "NewPool")
	panicOf(t, func() { jobs.NewArray[int](newPool(t, 1), "heights", -1) }, `"heights"`, "negative")
	panicOf(t, func() { jobs.Reader[int]{}.At(0) }, "zero view")
}
