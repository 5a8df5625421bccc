package jobs_test

import (
	"errors"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft/weft/jobs"
)

// parallelSum adds the numbers from 1 to n.
func parallelSum(p *jobs.Pool, n int) int {
	var sum atomic.Int64
	p.For(n, 1, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			sum.Add(int64(i + 1))
		}
	})
	return int(sum.Load())
}

func TestOnHelpReportsHelpersAndNotTheCaller(t *testing.T) {
	p := jobs.NewPool(2)
	defer p.Close()
	var helpers []int
	together := func() {
		var both sync.WaitGroup
		both.Add(2)
		p.For(2, 1, func(_, lo, hi int) { both.Add(lo - hi); both.Wait() })
	}
	p.OnHelp(func(worker int, _, _ time.Time) { helpers = append(helpers, worker) })
	together()
	p.OnHelp(nil)
	if together(); len(helpers) != 1 || helpers[0] != 1 {
		t.Errorf("the helpers were %v, want worker 1 once", helpers)
	}
}

func TestForCoversEachItemOnce(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		for _, n := range []int{0, 1, 2, 7, 64, 1000, 100_003} {
			for _, grain := range []int{0, 1, 3, 64, math.MaxInt} {
				visits, busy := make([]int8, n), make([]atomic.Bool, p.Workers())
				p.For(n, grain, func(worker, lo, hi int) {
					if busy[worker].Swap(true) || lo >= hi || lo%max(grain, 1) != 0 {
						t.Errorf("n %d, grain %d: worker %d got [%d, %d)", n, grain, worker, lo, hi)
					}
					for i := lo; i < hi; i++ {
						visits[i]++
					}
					busy[worker].Store(false)
				})
				for i, v := range visits {
					if v != 1 {
						t.Fatalf("n %d, grain %d: item %d was visited %d times", n, grain, i, v)
					}
				}
			}
		}
	})
}

func TestForOverTheLargestRange(t *testing.T) {
	var covered atomic.Int64
	newPool(t, 2).For(math.MaxInt, 7, func(_, lo, hi int) {
		if lo%7 == 0 {
			covered.Add(int64(hi - lo))
		}
	})
	if covered.Load() != math.MaxInt {
		t.Errorf("covered %d", covered.Load())
	}
}

func TestForNests(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		var total atomic.Int64
		p.For(50, 1, func(_, lo, hi int) {
			for range hi - lo {
				total.Add(int64(parallelSum(p, 100)))
			}
		})
		if total.Load() != 50*5050 {
			t.Errorf("got %d", total.Load())
		}
	})
}

func TestForRaisesPanics(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		v := panicOf(t, func() { p.For(100, 1, func(_, _, _ int) { panic(io.EOF) }) }, "EOF", "loop_test.go")
		if err, _ := v.(*jobs.Panic); !errors.Is(err, io.EOF) {
			t.Errorf("%T does not unwrap to the value", v)
		}
		if got := parallelSum(p, 100); got != 5050 {
			t.Errorf("afterwards the sum is %d", got)
		}
		panicOf(t, func() { p.For(-1, 1, nil) }, "negative")
	})
}

func TestForAllocatesNothing(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		body := func(_, _, _ int) {}
		if n := testing.AllocsPerRun(200, func() { p.For(1000, 1, body) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}
