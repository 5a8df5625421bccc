package jobs

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"weak"
)

// These tests count what a call looks at and what it leaves behind.

func idle(*Scope) {}

type stepFunc func()

func (f stepFunc) Begin(int) int   { f(); return 0 }
func (stepFunc) Range(_, _, _ int) {}
func (stepFunc) End(int)           {}

func stackDepth() int { return runtime.Callers(0, make([]uintptr, 10_000)) }

func liveBytes() int {
	runtime.GC()
	runtime.GC() // a sync.Pool takes two
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestWaitingAndPollingWalkAChainOnce(t *testing.T) {
	const n = 2000
	p := NewPool(1)
	defer p.Close()
	p.Schedule(Job{Name: "unrelated", Run: idle})
	release := make(chan struct{})
	chain := []Handle{p.Schedule(Job{Background: true, Run: func(*Scope) { <-release }})}
	for i := range n {
		chain = append(chain, p.Schedule(Job{After: chain[i:], Background: i%2 == 0, Run: idle}))
	}
	for _, h := range chain {
		if h.Done() {
			t.Fatal("done too early")
		}
	}
	close(release)
	chain[n].Wait()
	if visits := p.agenda.visits; visits > 4*n {
		t.Errorf("%d visits to %d jobs", visits, n)
	}
}

// counted counts how often the pool looks at a container.
type counted struct {
	Container
	looks *int
}

func (c counted) access() *guard {
	*c.looks++
	return c.Container.access()
}

func TestAccessDoesNotSearchManyDeclarations(t *testing.T) {
	const n = 1000
	p := NewPool(1)
	defer p.Close()
	var looks int
	values, declared := make([]*Value[int], n), make([]Container, n)
	for i := range values {
		values[i] = NewValue(p, "v", 0)
		declared[i] = counted{values[i], &looks}
	}
	stranger := NewValue(p, "stranger", 0)
	p.Run(Job{Reads: declared[:n/2], Writes: declared[n/2:], Run: func(s *Scope) {
		for i, v := range values {
			v.Read(s)
			if s.task.declares(&v.guard, writing) != (i >= n/2) || s.task.declares(&stranger.guard, reading) {
				t.Errorf("container %d has the wrong access", i)
			}
		}
	}})
	if looks > 10*n {
		t.Errorf("%d looks at %d containers", looks, n)
	}
}

func TestAGuardKeepsFewReadersThatWereWaitedFor(t *testing.T) {
	p := NewPool(1)
	defer p.Close()
	v := NewValue(p, "v", 0)
	handles := make([]Handle, 1000)
	for i := range handles {
		handles[i] = p.Schedule(Job{Reads: []Container{v, v}, Run: idle})
	}
	for i, h := range handles {
		if holder, _ := v.holder(writing); holder == nil {
			t.Fatalf("reader %d is forgotten", i)
		}
		h.Wait()
		if left := 2 * (len(handles) - i - 1); len(v.readers) > 2*left {
			t.Fatalf("the guard lists %d readers for %d", len(v.readers), left)
		}
	}
}

func TestPanicsDoNotDeepenTheStackOfAGraph(t *testing.T) {
	var depths []int
	steps := make([]Step, 100)
	for i := range steps {
		steps[i].Work = stepFunc(func() {
			depths = append(depths, stackDepth())
			panic("boom")
		})
	}
	defer func() {
		if recover() == nil || len(depths) != len(steps) || depths[0] != depths[len(steps)-1] {
			t.Errorf("the depths were %v", depths)
		}
	}()
	NewPool(1).RunGraph(NewGraph(steps))
}

func TestALargeGraphTakesMemoryInProportionAndKeepsItsOrder(t *testing.T) {
	const n = 100_000
	rng := rand.New(rand.NewPCG(1, 0))
	steps, ended := make([]Step, n), make([]bool, n)
	for i := range steps {
		if i%3 != 0 {
			steps[i].After = []int{rng.IntN(i), max(0, i-1-rng.IntN(100))}
		}
		steps[i].Work = stepFunc(func() {
			for _, before := range steps[i].After {
				if !ended[before] {
					t.Errorf("step %d ran before step %d", i, before)
				}
			}
			ended[i] = true
		})
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	g := NewGraph(steps)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / n; each > 300 {
		t.Errorf("NewGraph took %d bytes a step", each)
	}
	p := NewPool(3)
	defer p.Close()
	for range 2 {
		clear(ended)
		p.RunGraph(g)
		for i := range ended {
			if !ended[i] {
				t.Fatalf("step %d did not run", i)
			}
		}
	}
	if top := g.ready.counts[len(g.ready.counts)-1]; len(top) > fanOut || top[0].Load() != 0 {
		t.Errorf("the search for a step starts at %d counts, the first of which is %d", len(top), top[0].Load())
	}
}

func TestABurstOfCallersLeavesAShortBoard(t *testing.T) {
	const callers = 500
	p := NewPool(2)
	defer p.Close()
	posts := func() (n int) {
		for post := &p.loops.first; post != nil; post = post.next.Load() {
			n++
		}
		return n
	}
	for range 2 {
		var inside, all sync.WaitGroup
		inside.Add(callers)
		release := make(chan struct{})
		for range callers {
			all.Go(func() {
				p.For(2, 1, func(_, lo, _ int) {
					if lo == 0 {
						inside.Done()
						<-release
					}
				})
			})
		}
		inside.Wait()
		during := posts()
		close(release)
		all.Wait()
		if during != callers || posts() > 20 {
			t.Errorf("%d posts for %d callers, and %d after them", during, callers, posts())
		}
	}
}

func TestMemoryComesBackAfterABurst(t *testing.T) {
	const n = 50_000
	drain := func(q *Queue[int]) {
		for q.Len(nil) > 1 {
			q.Pop(nil)
		}
	}
	for name, burst := range map[string]func(p *Pool, q *Queue[int]){
		"readers": func(p *Pool, q *Queue[int]) {
			var all Handle
			for range n {
				all = Combine(all, p.Schedule(Job{Reads: []Container{q}, Run: idle}))
			}
			all.Wait()
		},
		"panics": func(p *Pool, _ *Queue[int]) {
			handles := make([]Handle, n)
			for i := range handles {
				handles[i] = p.Schedule(Job{Run: func(*Scope) { panic(new(Panic)) }})
			}
			for _, h := range handles {
				h.Done()
			}
			for _, h := range handles {
				func() {
					defer func() { _ = recover() }()
					h.Wait()
				}()
			}
		},
		"pushes": func(_ *Pool, q *Queue[int]) {
			for i := range n {
				q.Push(nil, i)
			}
			drain(q)
		},
		"parallel pushes": func(p *Pool, q *Queue[int]) {
			p.Run(Job{Writes: []Container{q}, Items: n, Range: func(s *Scope, lo, hi int) {
				for i := lo; i < hi; i++ {
					q.Push(s, i)
				}
			}})
			drain(q)
		},
	} {
		p := NewPool(1)
		q := NewQueue[int](p, "q")
		before := liveBytes()
		burst(p, q)
		if left := liveBytes() - before; left > 2*n {
			t.Errorf("%s: %d bytes are left", name, left)
		}
		runtime.KeepAlive(q)
		p.Close()
	}
}

func TestAContainerDoesNotKeepTheOthersOfItsLastJob(t *testing.T) {
	p := NewPool(1)
	defer p.Close()
	kept, dropped := NewValue(p, "kept", 0), NewArray[int](p, "dropped", 1000)
	p.Run(Job{Reads: []Container{dropped}, Writes: []Container{kept}, Run: idle})
	gone := weak.Make(dropped)
	runtime.GC()
	if gone.Value() != nil {
		t.Error("the array is still alive")
	}
	runtime.KeepAlive(kept)
}

func TestAQueueThatFillsEveryFrameReusesItsBuffer(t *testing.T) {
	q := NewQueue[int](NewPool(1), "q")
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var buffers []*int
	for range 2 {
		for i := range 100_000 {
			q.Push(nil, i)
		}
		buffers = append(buffers, &q.items[0])
		for i := range 100_000 {
			if v, _ := q.Pop(nil); v != i {
				t.Fatalf("item %d is %d", i, v)
			}
		}
	}
	if buffers[0] != buffers[1] {
		t.Error("the second frame has another buffer")
	}
}
