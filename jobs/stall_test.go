package jobs_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft/weft/jobs"
)

// A tangle is random jobs that wait for each other, in one or two pools.
type tangle struct {
	pools   []*jobs.Pool
	values  []*jobs.Value[int]
	handles []jobs.Handle
	needs   [][]int // the model: for each job, those that it cannot end without
	ran     []atomic.Bool
	begin   sync.WaitGroup
}

func newTangle(rng *rand.Rand) *tangle {
	n := 2 + rng.IntN(14)
	g := &tangle{handles: make([]jobs.Handle, n), needs: make([][]int, n), ran: make([]atomic.Bool, n)}
	for range 1 + rng.IntN(2) {
		p := jobs.NewPool([]int{1, 2, 3, 8}[rng.IntN(4)])
		g.pools, g.values = append(g.pools, p), append(g.values, jobs.NewValue(p, "v", 0))
	}
	g.begin.Add(1)
	defer g.begin.Done()
	home, holders := make([]int, n), make([][]int, len(g.pools))
	for i := range home {
		home[i] = rng.IntN(len(g.pools))
	}
	writes := make([]bool, n)
	for i := range n {
		j := jobs.Job{Name: fmt.Sprint("#", i), Background: rng.IntN(6) == 0}
		if before := rng.IntN(n); before < i && home[before] == home[i] {
			j.After, g.needs[i] = []jobs.Handle{g.handles[before]}, append(g.needs[i], before)
		}
		if rng.IntN(4) == 0 {
			j.Reads, writes[i] = uses(g.values[home[i]]), rng.IntN(2) == 0
			if writes[i] {
				j.Writes = j.Reads
			}
			for _, holder := range holders[home[i]] {
				if writes[i] || writes[holder] {
					g.needs[i] = append(g.needs[i], holder)
				}
			}
			holders[home[i]] = append(holders[home[i]], i)
		}
		wait := func() {}
		if rng.IntN(3) == 0 {
			other := rng.IntN(n)
			g.needs[i] = append(g.needs[i], other)
			wait = g.waitFor(rng, other, g.pools[home[other]])
			for range rng.IntN(3) {
				wait = nest(rng, g.pools[rng.IntN(len(g.pools))], wait)
			}
		}
		j.Run = func(*jobs.Scope) {
			g.begin.Wait()
			wait()
			g.ran[i].Store(true)
		}
		g.handles[i] = g.pools[home[i]].Schedule(j)
	}
	return g
}

// waitFor returns one of the ways to wait for job i of p.
func (g *tangle) waitFor(rng *rand.Rand, i int, p *jobs.Pool) func() {
	follower := func() jobs.Job {
		return jobs.Job{Name: "follower", After: g.handles[i : i+1], Run: func(*jobs.Scope) {}}
	}
	return []func(){
		func() { g.handles[i].Wait() },
		func() { jobs.Combine(g.handles[i]).Wait() },
		func() { p.Schedule(follower()).Wait() },
		func() { p.Run(follower()) },
	}[rng.IntN(4)]
}

// nest returns a function that calls f inside more work, often on another goroutine.
func nest(rng *rand.Rand, p *jobs.Pool, f func()) func() {
	delay := time.Duration(rng.IntN(3)) * 700 * time.Microsecond
	dawdle := func() { time.Sleep(delay) }
	ranges := func(_, lo, hi int) {
		if lo == 0 {
			dawdle()
		}
		if hi == 2 {
			f()
		}
	}
	return []func(){
		func() { p.For(2, 1, ranges) },
		func() { p.RunGraph(jobs.NewGraph([]jobs.Step{{Work: do(dawdle)}, {Work: do(f)}})) },
		func() { p.RunGraph(jobs.NewGraph([]jobs.Step{{Work: &work{items: 2, each: ranges}}})) },
		func() { p.Run(jobs.Job{Items: 2, Range: func(_ *jobs.Scope, lo, hi int) { ranges(0, lo, hi) }}) },
		func() { p.Schedule(jobs.Job{Background: true, Run: func(*jobs.Scope) { f() }}).Wait() },
		func() {
			child := p.Schedule(job("child", f))
			dawdle()
			child.Wait()
		},
	}[rng.IntN(6)]
}

// reach returns the jobs that job i needs, directly or not.
func (g *tangle) reach(i int) map[int]bool {
	found := map[int]bool{}
	for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.needs[queue[0]] {
			if !found[next] {
				found[next], queue = true, append(queue, next)
			}
		}
	}
	return found
}

func (g *tangle) doomed(i int) bool {
	for other := range g.reach(i) {
		if g.reach(other)[other] {
			return true
		}
	}
	return false
}

func outcome(f func()) (fault any) {
	defer func() { fault = recover() }()
	f()
	return nil
}

var jobNumber = regexp.MustCompile(`job "#(\d+)"`)

// check waits for the jobs in a random order, and returns how many panicked.
func (g *tangle) check(t *testing.T, rng *rand.Rand) (failed int) {
	for _, i := range rng.Perm(len(g.handles)) {
		fault := outcome(g.handles[i].Wait)
		if doomed := g.doomed(i); doomed != (fault != nil) || doomed == g.ran[i].Load() {
			t.Errorf("job %d of %v: doomed is %v, ran is %v, and the panic %v", i, g.needs, doomed, g.ran[i].Load(), fault)
		}
		if fault == nil {
			continue
		}
		failed++
		message := fmt.Sprint(fault.(*jobs.Panic).Value)
		named := jobNumber.FindAllStringSubmatch(message, -1)
		if len(named) == 0 || !strings.Contains(message, "from outside") {
			t.Errorf("no job or no remedy in %q", message)
		}
		for _, match := range named {
			if k, _ := strconv.Atoi(match[1]); !g.reach(k)[k] {
				t.Errorf("job %d of %v is on no cycle, but is in %q", k, g.needs, message)
			}
		}
	}
	for i, p := range g.pools {
		p.Run(jobs.Job{Writes: uses(g.values[i]), Run: func(s *jobs.Scope) { *g.values[i].Write(s) = parallelSum(p, 100) }})
		if got := g.values[i].Read(nil); got != 5050 {
			t.Errorf("afterwards the pool sums to %d", got)
		}
		p.Close()
	}
	return failed
}

func TestExactlyTheJobsThatNeedACyclePanic(t *testing.T) {
	const seeds = 400
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	sound := 0
	for seed := range uint64(seeds) {
		runtime.GOMAXPROCS(1 + int(3*seed/seeds))
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 0))
			if newTangle(rng).check(t, rng) == 0 {
				sound++
			}
		})
	}
	if sound < seeds/5 || sound > seeds*4/5 {
		t.Errorf("%d of %d tangles have no cycle; both kinds should be common", sound, seeds)
	}
}
