package jobs

import (
	"cmp"
	"container/list"
	"slices"
	"sync/atomic"
)

// A task is a scheduled job. It is blocked, then offered, running, finished,
// and at last collected, when the program has learnt that it is finished.
type task struct {
	pool          *Pool
	name          string
	body          func() // nil for a combination of handles
	reads, writes []Container
	parallel      bool
	background    bool
	inline        bool // Run's caller executes it, so it is never offered

	finished atomic.Bool
	fault    *Panic // its own or a leader's; fixed once finished

	// Guarded by the agenda's lock.
	serial    uint64
	leaders   []*task       // what it depends on; kept until it is collected
	followers []*task       // kept until it is finished
	blockers  int           // unfinished leaders
	offer     *list.Element // its place among the offered tasks
	abandoned []*task       // what it was refused to wait for; collected with it
	collected bool
}

// execute runs a task that the caller has claimed, or skips it if a leader failed.
func (t *task) execute() {
	returned := false
	defer func() {
		var fault *Panic
		if !returned {
			fault = newPanic(t.name, recover())
		}
		for _, c := range t.writes {
			c.settle(returned)
		}
		t.pool.agenda.finish(t, fault)
	}()
	if t.inheritFault(); t.fault == nil {
		t.body()
	}
	returned = true
}

// inheritFault takes on the panic of the earliest leader that has one.
func (t *task) inheritFault() {
	for _, l := range t.leaders {
		t.fault = cmp.Or(t.fault, l.fault)
	}
}

// await returns once t has finished, and works on it and its leaders meanwhile.
func (t *task) await() {
	a := &t.pool.agenda
	needed := runReady(a.unfinished(t))
	if t.finished.Load() {
		return
	}
	t.refuseDeadlock(needed)
	w := newWaiter()
	defer a.subscribe(w)()
	for {
		seen := a.finishes.Load()
		if needed = runReady(needed); t.finished.Load() {
			return
		}
		w.await(t.pool, func() bool { return a.finishes.Load() != seen })
	}
}

// runReady executes those of tasks that are on offer, and returns the
// unfinished rest. Leaders must come before their followers.
func runReady(tasks []*task) []*task {
	for _, t := range tasks {
		if !t.finished.Load() && t.pool.agenda.claim(t) {
			t.execute()
		}
	}
	return slices.DeleteFunc(tasks, func(t *task) bool { return t.finished.Load() })
}

// runOffered executes the task that has been on offer longest, if there is one.
func (p *Pool) runOffered() {
	if t := p.agenda.claimAny(); t != nil {
		p.recruit()
		t.execute()
	}
}

// drain finishes every task, and returns a panic that no Wait has raised.
func (p *Pool) drain() *Panic {
	for {
		live, fault := p.agenda.outstanding()
		if len(live) == 0 {
			return fault
		}
		for _, t := range live {
			t.await()
		}
	}
}
