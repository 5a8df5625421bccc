package jobs_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/jobs"
)

func TestQueueOrderDoesNotDependOnWorkers(t *testing.T) {
	const n = 20_000
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		q := jobs.NewQueue[int](p, "q")
		q.Push(nil, -1)
		want := []int{-1}
		var last jobs.Handle
		for round := range 3 {
			emit := func(lo, hi int, push func(int)) {
				for i := lo; i < hi; i++ {
					for k := range i % 3 {
						push((round*n+i)*3 + k)
					}
				}
			}
			emit(0, n, func(v int) { want = append(want, v) })
			last = p.Schedule(jobs.Job{Writes: uses(q), Items: n, Range: func(s *jobs.Scope, lo, hi int) {
				emit(lo, hi, func(v int) { q.Push(s, v) })
			}})
		}
		if last.Wait(); q.Len(nil) != len(want) || !slices.Equal(q.Read(nil).Slice(), want) {
			t.Fatal("the order differs from a plain loop's")
		}
		var popped []int
		for v, ok := q.Pop(nil); ok; v, ok = q.Pop(nil) {
			popped = append(popped, v)
		}
		if !slices.Equal(popped, want) {
			t.Error("Pop gave another order")
		}
	})
}

func TestPushesOfAPanickingParallelJobAreDropped(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		q := jobs.NewQueue[int](p, "q")
		panicOf(t, func() {
			p.Run(jobs.Job{Writes: uses(q), Items: 100, Range: func(s *jobs.Scope, lo, hi int) {
				if q.Push(s, lo); hi == 100 {
					explode()
				}
			}})
		}, "boom")
		if n := q.Len(nil); n != 0 {
			t.Errorf("%d items", n)
		}
	})
}
