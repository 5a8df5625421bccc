package jobs_test

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft/weft/jobs"
)

func TestWaitingForAConflictingChildPanicsWithBothNames(t *testing.T) {
	waits := map[string]func(*jobs.Pool, jobs.Job){
		"Wait": func(p *jobs.Pool, child jobs.Job) { p.Schedule(child).Wait() },
		"Run":  (*jobs.Pool).Run,
		"Run deep": func(p *jobs.Pool, child jobs.Job) {
			p.Run(jobs.Job{Name: "between", Run: func(*jobs.Scope) { p.Run(child) }})
		},
	}
	for how, wait := range waits {
		for _, workers := range []int{1, 3} {
			for _, kind := range []string{"plain", "parallel", "background"} {
				t.Run(fmt.Sprint(how, "/", kind, "/", workers), func(t *testing.T) {
					pool := newPool(t, workers)
					score := jobs.NewValue(pool, "score", 0)
					writes := []jobs.Container{score}
					child := jobs.Job{Name: "child", Writes: writes, Run: func(s *jobs.Scope) { *score.Write(s)++ }}
					parent := jobs.Job{Name: "parent", Reads: writes, Background: kind == "background"}
					if kind == "parallel" {
						parent.Items, parent.Range = 1, func(*jobs.Scope, int, int) { wait(pool, child) }
					} else {
						parent.Run = func(*jobs.Scope) { wait(pool, child) }
					}

					panicOf(t, pool.Schedule(parent).Wait, `job "parent" waits for job "child"`, `conflict on value "score"`)
					pool.Run(child)
					if got := score.Read(nil); got != 1 {
						t.Errorf("the child has run %d times, want only after the panic", got)
					}
				})
			}
		}
	}
}

func TestClosingThePoolFromAJobPanics(t *testing.T) {
	pool := newPool(t, 2)
	h := pool.Schedule(jobs.Job{Name: "closer", Run: func(*jobs.Scope) { pool.Close() }})
	panicOf(t, h.Wait, `job "closer" waits for itself`)
}

func TestJobsThatWaitForEachOthersFollowers(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		wood, stone := jobs.NewValue(p, "wood", 0), jobs.NewValue(p, "stone", 0)
		var scheduled sync.WaitGroup
		scheduled.Add(1)
		trade := func(name, errand string, own, other jobs.Container) jobs.Handle {
			return p.Schedule(jobs.Job{Name: name, Writes: uses(own), Run: func(*jobs.Scope) {
				scheduled.Wait()
				p.Schedule(jobs.Job{Name: errand, Writes: uses(other), Run: func(*jobs.Scope) {}}).Wait()
			}})
		}
		a, b := trade("carpenter", "fetch stone", wood, stone), trade("mason", "fetch wood", stone, wood)
		scheduled.Done()
		for _, h := range []jobs.Handle{a, b} {
			panicOf(t, h.Wait, `job "carpenter"`, `job "mason"`, `waits for job "fetch `, "because they conflict on value", "wait from outside")
		}
		p.Run(jobs.Job{Writes: uses(wood, stone), Run: func(s *jobs.Scope) { *wood.Write(s)++ }})
		if got := wood.Read(nil); got != 1 {
			t.Errorf("wood is %d after the panic", got)
		}
	})
}

func TestMessageFollowsTheCycle(t *testing.T) {
	p := newPool(t, 1)
	var first, last jobs.Handle
	first = p.Schedule(job("first", func() { last.Wait() }))
	second := job("second", func() {})
	second.After = []jobs.Handle{first}
	third := job("third", func() {})
	third.After = []jobs.Handle{p.Schedule(second)}
	last = p.Schedule(third)
	panicOf(t, first.Wait, `jobs: job "first" waits for job "third", which is ordered after job "second", which is ordered after job "first"; `+
		`wait from outside "first", or split its own data with Pool.For`)
}

// With one worker the whole ring lies on one stack, far below its top and its bottom.
func TestLongRingInsideALongChain(t *testing.T) {
	const n, back = 300, 150
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		handles := make([]jobs.Handle, n)
		var scheduled sync.WaitGroup
		scheduled.Add(1)
		for i := range handles {
			next := i + 1
			if next == n {
				next = back
			}
			handles[i] = p.Schedule(job(fmt.Sprint(i), func() {
				scheduled.Wait()
				handles[next].Wait()
			}))
		}
		scheduled.Done()
		for _, h := range handles {
			panicOf(t, h.Wait, "waits for", "from outside")
		}
	})
}

// The caller of For or RunGraph is the last to wait, and cannot be the one to panic.
func TestCycleThatALoopOrAGraphCloses(t *testing.T) {
	for how, split := range map[string]func(*jobs.Pool, func(worker int)){
		"For": func(p *jobs.Pool, part func(int)) { p.For(2, 1, func(worker, _, _ int) { part(worker) }) },
		"steps": func(p *jobs.Pool, part func(int)) {
			p.RunGraph(jobs.NewGraph([]jobs.Step{{Work: &work{begin: part}}, {Work: &work{begin: part}}}))
		},
		"ranges of a step": func(p *jobs.Pool, part func(int)) {
			p.RunGraph(jobs.NewGraph([]jobs.Step{{Work: &work{items: 2, each: func(worker, _, _ int) { part(worker) }}}}))
		},
	} {
		t.Run(how, func(t *testing.T) {
			p, meet := newPool(t, 2), meeting(2)
			v := jobs.NewValue(p, "v", 0)
			h := p.Schedule(jobs.Job{Name: "parent", Writes: uses(v), Background: true, Run: func(*jobs.Scope) {
				split(p, func(worker int) {
					meet()
					if worker == 0 {
						time.Sleep(5 * time.Millisecond)
						return
					}
					p.Run(jobs.Job{Name: "child", Reads: uses(v), Run: func(*jobs.Scope) {}})
				})
			}})
			panicOf(t, h.Wait, `job "parent" waits for job "child", which cannot start until it ends`)
			*v.Write(nil)++ // panics if the child still holds it
		})
	}
}

func TestClosingThePoolFromItsOwnGoroutinePanics(t *testing.T) {
	p, meet := newPool(t, 2), meeting(2)
	panicOf(t, func() {
		p.For(2, 1, func(worker, _, _ int) {
			meet()
			if worker == 1 {
				p.Close()
			}
		})
	}, "Close", "waits for itself")
	p.Run(job("later", func() {}))
}

func TestAJobMayCloseAnotherPool(t *testing.T) {
	ran := false
	newPool(t, 2).Run(job("owner", func() {
		inner := jobs.NewPool(3)
		inner.Schedule(job("inner", func() { ran = true }))
		inner.Close()
	}))
	if !ran {
		t.Error("Close dropped a job")
	}
}

func TestSlowWaitsAreNoDeadlock(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		outside := make(chan struct{})
		var ended atomic.Int32
		slow := job("slow", func() { <-outside })
		slow.Background = true
		all := []jobs.Handle{p.Schedule(slow)}
		for i := range 20 {
			before := all[i/2]
			all = append(all, p.Schedule(job("patient", func() {
				p.For(2, 1, func(_, _, _ int) { before.Wait() })
				ended.Add(1)
			})))
		}
		time.AfterFunc(30*time.Millisecond, func() { close(outside) })
		jobs.Combine(all...).Wait()
		if ended.Load() != 20 {
			t.Errorf("%d jobs have ended", ended.Load())
		}
	})
}

func TestRunWhoseGoroutineEndsLeavesNothingToWaitFor(t *testing.T) {
	p := jobs.NewPool(1)
	next := job("next", func() { t.Error("it ran, though its leader failed") })
	next.After = []jobs.Handle{p.Schedule(job("quitter", runtime.Goexit))}
	var wg sync.WaitGroup
	wg.Go(func() { p.Run(next) })
	wg.Wait()
	panicOf(t, p.Close, "quitter", "Goexit")
}
