package jobs

import (
	"cmp"
	"container/list"
	"slices"
	"sync"
	"sync/atomic"
)

// An agenda is the dependency graph of a pool's scheduled tasks, with the queue of those that
// are ready to run ("on offer"). Its lock also guards the record of which tasks hold each
// container.
type agenda struct {
	offered atomic.Int32 // the length of offers, for searchers
	_       cacheLinePad

	mu       sync.Mutex
	serial   uint64
	live     list.List                    // of *task: unfinished, in the order scheduled
	offers   list.List                    // of *task: ready and unclaimed
	unraised shrinkingMap[*Panic, uint64] // panics that no Wait has raised, each with its sequence number
	faults   uint64                       // how many panics there have been
	unblocks uint64                       // how many tasks have lost their last blocker
	visits   uint64                       // how many tasks needed has looked at
}

// add enters a new task behind the listed ones and those that it conflicts
// with.
func (a *agenda) add(t *task, after []Handle) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.serial++
	t.serial = a.serial
	t.live = a.live.PushBack(t)

	var predecessors []*task
	for _, h := range after {
		predecessors = append(predecessors, h.task)
	}
	for _, c := range t.reads {
		predecessors = c.access().addReader(t, predecessors)
	}
	for _, c := range t.writes {
		predecessors = c.access().addWriter(t, predecessors)
	}
	predecessors = slices.DeleteFunc(predecessors, func(l *task) bool { return l == nil || l == t })
	slices.SortFunc(predecessors, bySerial)
	t.predecessors = slices.Compact(predecessors)
	for _, l := range t.predecessors {
		if !l.finished.Load() {
			l.successors = append(l.successors, t)
			t.blockers++
		}
	}
	if t.blockers > 0 {
		return
	}
	if a.unblock(t) {
		a.markFinished(t)
	}
}

func bySerial(a, b *task) int { return cmp.Compare(a.serial, b.serial) }

// unblock starts or offers a task whose predecessors have all finished, or reports
// that it has nothing to run.
func (a *agenda) unblock(t *task) (empty bool) {
	helpers := t.helpers
	t.helpers = nil
	switch {
	case t.inline:
		t.unblocked.Store(true)
		t.wakeWaiters()
	case t.body == nil:
		t.inheritFault()
		return true
	case t.background:
		t.pool.running.Go(t.execute)
	default:
		t.offer = a.offers.PushBack(t)
		a.offered.Add(1)
		for _, w := range helpers {
			w.offer(t)
			w.wake()
		}
		t.pool.announce()
	}
	return false
}

// claim reports whether t was on offer and is now the caller's to execute.
func (a *agenda) claim(t *task) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t.offer == nil {
		return false
	}
	a.withdraw(t.offer)
	return true
}

func (a *agenda) claimAny() *task {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.offers.Len() == 0 {
		return nil
	}
	return a.withdraw(a.offers.Front())
}

func (a *agenda) withdraw(offer *list.Element) *task {
	t := a.offers.Remove(offer).(*task)
	t.offer = nil
	a.offered.Add(-1)
	return t
}

// finish ends an executed task, with its own panic if it had one.
func (a *agenda) finish(t *task, fault *Panic) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if fault != nil {
		t.fault = fault
		if _, known := a.unraised.items[fault]; !known {
			a.faults++
			a.unraised.set(fault, a.faults)
		}
	}
	a.markFinished(t)
}

// markFinished also finishes the successors that have nothing to run. It does not
// recurse, since combinations of handles can form a chain of any length.
func (a *agenda) markFinished(t *task) {
	for stack := []*task{t}; len(stack) > 0; {
		t := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		t.finished.Store(true)
		a.live.Remove(t.live)
		for _, f := range t.successors {
			f.blockers--
			if f.blockers > 0 {
				continue
			}
			a.unblocks++
			if a.unblock(f) {
				stack = append(stack, f)
			}
		}
		t.wakeWaiters()
		t.body = nil
		t.successors = nil
		t.waiters = nil
		t.live = nil
	}
}

// abandon makes a task fail without running, if it is still blocked. Its handle is likely to
// be lost as the caller's stack unwinds, so it is attached to the heirs: waiting for one of
// those frees its containers too.
func (a *agenda) abandon(t *task, fault *Panic, heirs []*task) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t.blockers == 0 {
		return
	}
	t.body = nil
	t.inline = false
	t.fault = fault
	for _, heir := range heirs {
		if heir.pool == t.pool && heir != t && !heir.collected {
			heir.abandoned = append(heir.abandoned, t)
		}
	}
}

// disown makes a task fail without running, because the goroutine that called Run has exited.
func (a *agenda) disown(t *task) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !t.inline {
		return // it has been abandoned
	}
	t.body = nil
	t.inline = false
	t.fault = newPanic(t.name, nil)
	if t.blockers == 0 {
		a.markFinished(t)
	}
}

// collect notes that the program knows t, and so all its predecessors, to be
// finished. That frees their containers.
func (a *agenda) collect(t *task, raising bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if raising && t.fault != nil {
		a.unraised.delete(t.fault)
	}
	for stack := []*task{t}; len(stack) > 0; {
		t := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], t.predecessors...)
		if t.collected {
			continue
		}
		for _, orphan := range t.abandoned {
			if orphan.finished.Load() {
				stack = append(stack, orphan)
			}
		}
		t.collected = true
		for _, c := range t.reads {
			c.access().dropReader(t)
		}
		for _, c := range t.writes {
			c.access().dropWriter(t)
		}
		t.predecessors, t.abandoned = nil, nil
	}
}

// eachBlocker visits the unfinished predecessors of t.
func (a *agenda) eachBlocker(t *task, visit func(*task)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t.blockers == 0 {
		return
	}
	for _, l := range t.predecessors {
		if !l.finished.Load() {
			visit(l)
		}
	}
}

// unfinished returns the unfinished tasks in order.
func (a *agenda) unfinished() (tasks []*task) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for e := a.live.Front(); e != nil; e = e.Next() {
		tasks = append(tasks, e.Value.(*task))
	}
	return tasks
}

// oldest returns the first unfinished task. If there is none, it hands over the
// first panic that nobody has raised.
func (a *agenda) oldest() (t *task, fault *Panic) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if e := a.live.Front(); e != nil {
		return e.Value.(*task), nil
	}
	for p, order := range a.unraised.items {
		if fault == nil || order < a.unraised.items[fault] {
			fault = p
		}
	}
	a.unraised = shrinkingMap[*Panic, uint64]{}
	return nil, fault
}
