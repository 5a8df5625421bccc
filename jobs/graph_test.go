package jobs_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/weft/weft/jobs"
)

// work is a Work made of optional functions.
type work struct {
	items      int
	begin, end func(worker int)
	each       func(worker, lo, hi int)
}

func do(f func()) *work { return &work{begin: func(int) { f() }} }

func (w *work) Begin(worker int) int {
	if w.begin != nil {
		w.begin(worker)
	}
	return w.items
}

func (w *work) Range(worker, lo, hi int) {
	if w.each != nil {
		w.each(worker, lo, hi)
	}
}

func (w *work) End(worker int) {
	if w.end != nil {
		w.end(worker)
	}
}

// checkedSteps returns random steps that report any breach of Work's contract,
// and how often each has ended.
func checkedSteps(t *testing.T, rng *rand.Rand, workers int) (steps []jobs.Step, ended []int) {
	steps = make([]jobs.Step, 1+rng.IntN(150))
	ended = make([]int, len(steps))
	for i := range steps {
		s := &steps[i]
		s.Pinned = rng.IntN(8) == 0
		for range min(i, rng.IntN(4)) {
			s.After = append(s.After, rng.IntN(i))
		}
		var covered atomic.Int64
		busy, items, size := make([]atomic.Bool, workers), rng.IntN(3)*rng.IntN(20), rng.IntN(2)*rng.IntN(40)
		s.Work = &work{
			items: items,
			begin: func(worker int) {
				if s.Pinned && worker != 0 || slices.ContainsFunc(s.After, func(j int) bool { return ended[j] != ended[i]+1 }) {
					t.Errorf("step %d began too early, or on the wrong worker %d", i, worker)
				}
			},
			each: func(worker, lo, hi int) {
				if busy[worker].Swap(true) {
					t.Errorf("step %d has worker %d twice", i, worker)
				}
				for range size {
					covered.Add(0)
				}
				covered.Add(int64(hi - lo))
				busy[worker].Store(false)
			},
			end: func(worker int) {
				if n := covered.Swap(0); s.Pinned && worker != 0 || n != int64(items) {
					t.Errorf("step %d ended on worker %d after %d of %d items", i, worker, n, items)
				}
				ended[i]++
			},
		}
	}
	return steps, ended
}

func TestRandomGraphsKeepTheContract(t *testing.T) {
	other := newPool(t, 2)
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		rng := rand.New(rand.NewPCG(1, 2))
		for range 20 {
			steps, ended := checkedSteps(t, rng, max(p.Workers(), 2))
			g := jobs.NewGraph(steps)
			for range 4 {
				p.RunGraph(g)
				other.RunGraph(g)
			}
			if slices.Min(ended) != 8 || slices.Max(ended) != 8 {
				t.Fatalf("after 8 runs the steps have ended %v times", ended)
			}
		}
		p.RunGraph(jobs.NewGraph(nil))
	})
}

func TestOneWorkerRunsStepsInOrder(t *testing.T) {
	var order []int
	steps := make([]jobs.Step, 4)
	for i := range steps {
		steps[i] = jobs.Step{Pinned: i == 2, Work: do(func() { order = append(order, i) })}
	}
	newPool(t, 1).RunGraph(jobs.NewGraph(steps))
	if !slices.Equal(order, []int{0, 1, 2, 3}) {
		t.Errorf("order %v", order)
	}
}

func TestIndependentStepsOverlap(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		for round := range 6 {
			meet := meeting(p.Workers())
			seen := make([]bool, p.Workers())
			steps := []jobs.Step{{Work: &work{items: round}}}
			for i := range p.Workers() {
				steps = append(steps, jobs.Step{
					After:  []int{0}[:round%2],
					Pinned: round == 2 && i == p.Workers()-1,
					Work:   &work{begin: func(worker int) { meet(); seen[worker] = true }},
				})
			}
			if p.RunGraph(jobs.NewGraph(steps)); slices.Contains(seen, false) {
				t.Errorf("workers seen: %v", seen)
			}
		}
	})
}

func TestPinnedStepEndsOnTheCallerAfterAHelpersRange(t *testing.T) {
	meet, endedOn := meeting(2), -1
	newPool(t, 2).RunGraph(jobs.NewGraph([]jobs.Step{{Pinned: true, Work: &work{
		items: 2,
		each: func(worker, _, _ int) {
			meet()
			for range worker * 1000 {
				runtime.Gosched()
			}
		},
		end: func(worker int) { endedOn = worker },
	}}}))
	if endedOn != 0 {
		t.Errorf("ended on worker %d", endedOn)
	}
}

func TestLoopInAHelpersStepGetsTheCallersCore(t *testing.T) {
	if min(runtime.GOMAXPROCS(0), runtime.NumCPU()) < 2 {
		t.Skip("needs two cores")
	}
	p := newPool(t, 2)
	apart, together := meeting(2), meeting(2)
	var seen [2]bool
	step := jobs.Step{Work: &work{begin: func(worker int) {
		if apart(); worker == 1 {
			p.For(2, 1, func(worker, _, _ int) { together(); seen[worker] = true })
		}
	}}}
	if p.RunGraph(jobs.NewGraph([]jobs.Step{step, step})); seen != [2]bool{true, true} {
		t.Errorf("workers seen: %v", seen)
	}
}

func TestPanicSkipsOnlyLaterSteps(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		failing := true
		fail := func(int) {
			if failing {
				panic("boom")
			}
		}
		for _, bad := range []*work{
			{begin: fail}, {end: fail}, {items: 9, end: fail}, {items: 9, each: func(w, _, _ int) { fail(w) }},
		} {
			var ran [3]int
			g := jobs.NewGraph([]jobs.Step{
				{Name: "first", Work: bad},
				{Name: "second", Work: bad},
				{Work: do(func() { ran[0]++ }), After: []int{0}},
				{Work: do(func() { ran[1]++ })},
				{Work: do(func() { ran[2]++ }), After: []int{2, 3}},
			})
			failing = true
			panicOf(t, func() { p.RunGraph(g) }, "job first:", "boom", "graph_test.go")
			failing = false
			if p.RunGraph(g); ran != [3]int{1, 2, 1} {
				t.Errorf("steps ran %v times", ran)
			}
		}
	})
}

func TestGraphMisuse(t *testing.T) {
	panicOf(t, func() { jobs.NewGraph([]jobs.Step{{Name: "a"}}) }, `"a"`, "no Work")
	panicOf(t, func() { jobs.NewGraph([]jobs.Step{{Name: "a", Work: &work{}, After: []int{0}}}) }, `"a"`, "earlier")
	p := newPool(t, 2)
	var g *jobs.Graph
	g = jobs.NewGraph([]jobs.Step{{Work: do(func() { p.RunGraph(g) })}})
	panicOf(t, func() { p.RunGraph(g) }, "already running")
}

func TestRunGraphAllocatesNothing(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		g := jobs.NewGraph([]jobs.Step{{Work: &work{items: 100}}, {Work: &work{}, Pinned: true}, {Work: &work{}, After: []int{0, 1}}})
		if n := testing.AllocsPerRun(200, func() { p.RunGraph(g) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}
