package jobs

import (
	"cmp"
	"container/list"
	"fmt"
	"sync/atomic"
)

// A task is a scheduled job. It is blocked, then offered, running, finished,
// and at last collected, when the program has learnt that it is finished.
type task struct {
	pool          *Pool
	name          string
	mark          mark
	body          func() // nil for a combination of handles
	reads, writes []Container
	declared      map[*guard]mode // the same, if they are too many to search
	combination   bool
	parallel      bool
	background    bool
	inline        bool // Run's caller executes it, so it is never offered

	unblocked atomic.Bool // it is inline, and its predecessors have finished
	finished  atomic.Bool
	fault     *Panic // its own or a predecessor's; fixed once finished

	// Guarded by the agenda's lock.
	serial       uint64
	predecessors []*task       // what it depends on; kept until it is collected
	successors   []*task       // kept until it is finished
	blockers     int           // unfinished predecessors
	live         *list.Element // its place among the unfinished tasks
	offer        *list.Element // its place among the offered tasks
	helpers      []*watch      // would run it once it is on offer
	waiters      []*waiter     // wait for this very task
	abandoned    []*task       // what it was refused to wait for; collected with it
	visit        uint64        // the agenda's visits when it was last found to be needed
	barrenAt     uint64        // when nothing that it needs was on offer; see runnable
	collected    bool
}

func (t *task) goal() goal { return goal{mark: t.mark, task: t} }

func (t *task) label() string {
	if t.combination {
		return "a Combine"
	}
	return fmt.Sprintf("job %q", t.name)
}

// index prepares declares for a task that has many containers.
func (t *task) index() {
	const few = 16
	if len(t.reads)+len(t.writes) <= few {
		return
	}
	t.declared = make(map[*guard]mode, len(t.reads)+len(t.writes))
	for _, c := range t.reads {
		t.declared[c.access()] = reading
	}
	for _, c := range t.writes {
		t.declared[c.access()] = writing
	}
}

// declares reports whether t may access a container. Writing includes reading.
func (t *task) declares(g *guard, m mode) bool {
	if t.declared != nil {
		declared, ok := t.declared[g]
		return ok && (declared == writing || m == reading)
	}
	return g.in(t.writes) || m == reading && g.in(t.reads)
}

func (t *task) wakeWaiters() {
	for _, w := range t.waiters {
		w.wake()
	}
}

// execute runs a task that the caller has claimed, or skips it if a predecessor failed.
func (t *task) execute() {
	returned := false
	defer func() {
		var fault *Panic
		if !returned {
			fault = newPanic(t.name, recover())
		}
		if t.parallel {
			for _, c := range t.writes {
				c.settle(returned)
			}
		}
		t.pool.agenda.finish(t, fault)
	}()
	t.inheritFault()
	if t.fault == nil {
		t.mark.run(t.body)
	}
	returned = true
}

// inheritFault takes on the panic of the earliest predecessor that has one.
func (t *task) inheritFault() {
	for _, l := range t.predecessors {
		t.fault = cmp.Or(t.fault, l.fault)
	}
}

// runOffered executes the task that has been on offer longest, if there is one.
func (p *Pool) runOffered() {
	t := p.agenda.claimAny()
	if t != nil {
		p.recruit()
		t.execute()
	}
}

// drain finishes every task, and returns a panic that no Wait has raised.
func (p *Pool) drain() *Panic {
	for {
		t, fault := p.agenda.oldest()
		if t == nil {
			return fault
		}
		t.await(&t.finished)
	}
}
