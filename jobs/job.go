package jobs

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// A Job is work together with the data that it touches. It has either Run or Range.
//
// Two jobs conflict if one writes a container that the other reads or writes.
// Conflicting jobs run in the order in which they were scheduled, and all
// others at once. So a job panics if it waits for one that it has scheduled and
// conflicts with; it can use [Pool.For] on its own data instead.
type Job struct {
	Name   string      // for panics
	Reads  []Container // what it only reads
	Writes []Container // what it writes, and may read
	After  []Handle    // further jobs that must finish first

	// Run is called once.
	Run func(s *Scope)

	// Range is called for disjoint ranges that cover [0, Items), on many
	// workers at once. Grain is as for [Pool.For].
	Range        func(s *Scope, lo, hi int)
	Items, Grain int

	// Background gives the job a goroutine of its own, even in a pool of one
	// worker. It may then block, or take many frames, without holding a worker.
	Background bool
}

// A Scope is the key to a job's containers, for one call of Run or Range.
// Code outside any job passes a nil *Scope to a container.
type Scope struct {
	task           *task
	worker, lo, hi int
	ended          atomic.Bool
}

// Worker returns a number in [0, Workers()) that differs between the concurrent
// calls of this job's Range. It can index scratch memory.
func (s *Scope) Worker() int { return s.worker }

// parallel reports whether s belongs to a call of Range.
func (s *Scope) parallel() bool { return s != nil && s.task.parallel }

// Schedule arranges for job to run after the jobs that it conflicts with or
// lists, and returns at once. The job holds its containers until it has been
// waited for, directly or through a later job, however early it finishes.
//
// A pool of one worker runs the job when it is waited for or polled.
func (p *Pool) Schedule(job Job) Handle {
	t := p.newTask("Schedule", job)
	p.agenda.add(t, job.After)
	return Handle{t}
}

// Run waits for the jobs that job conflicts with or lists, and runs it on the
// calling goroutine. Other workers share the ranges of a parallel job.
func (p *Pool) Run(job Job) {
	t := p.newTask("Run", job)
	t.inline = true
	p.agenda.add(t, job.After)
	t.awaitTurn()
	t.execute()
	Handle{t}.Wait()
}

// awaitTurn waits for the predecessors of an inline task. If the caller does not come
// back, because one of them ends its goroutine, nobody is left to execute the task.
func (t *task) awaitTurn() {
	returned := false
	defer func() {
		if !returned {
			t.pool.agenda.disown(t)
		}
	}()
	t.await(&t.unblocked)
	returned = true
}

func (p *Pool) newTask(op string, job Job) *task {
	p.mustBeMade(op)
	refuse := func(problem string) { panic(fmt.Sprintf("jobs: %s of job %q: %s", op, job.Name, problem)) }
	switch {
	case p.closed.Load():
		refuse("the pool is closed")
	case (job.Run == nil) == (job.Range == nil):
		refuse("set exactly one of Run and Range")
	case job.Items < 0 || job.Grain < 0:
		refuse("Items and Grain may not be negative")
	case job.Run != nil && job.Items != 0:
		refuse("Run does not take Items; use Range")
	}
	t := &task{
		pool: p, name: job.Name, mark: newMark(), background: job.Background, parallel: job.Range != nil,
		reads: slices.Clone(job.Reads), writes: slices.Clone(job.Writes),
	}
	for _, c := range slices.Concat(job.Reads, job.Writes) {
		if c == nil {
			refuse("it declares a nil container")
		} else if g := c.access(); g.pool != p {
			refuse(g.label() + " was not made for this pool")
		}
	}
	for _, h := range job.After {
		if h.task != nil && h.task.pool != p {
			refuse(fmt.Sprintf("job %q belongs to another pool; wait for it first", h.task.name))
		}
	}
	t.index()
	t.body = func() {
		if job.Run != nil {
			s := &Scope{task: t}
			defer s.ended.Store(true)
			job.Run(s)
			return
		}
		p.runLoop(job.Name, job.Items, max(job.Grain, 1), func(worker, lo, hi int) {
			s := &Scope{task: t, worker: worker, lo: lo, hi: hi}
			defer s.ended.Store(true)
			job.Range(s, lo, hi)
		})
	}
	return t
}
