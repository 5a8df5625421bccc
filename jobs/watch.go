package jobs

import (
	"container/heap"
	"slices"
	"sync/atomic"
)

// A watch is one goroutine's wait for a task. The tasks that it depends on notify the watch
// when they become ready, so the waiter, which helps to run them, looks at each only once.
type watch struct {
	*waiter
	offered atomic.Bool // ready is not empty
	ready   taskHeap    // guarded by the agenda's lock
}

// A taskHeap has the task on top that was scheduled first.
type taskHeap []*task

func (h taskHeap) Len() int           { return len(h) }
func (h taskHeap) Less(i, j int) bool { return h[i].serial < h[j].serial }
func (h taskHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *taskHeap) Push(t any)        { *h = append(*h, t.(*task)) }

func (h *taskHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	*h = (*h)[:last]
	return t
}

func (w *watch) offer(t *task) {
	heap.Push(&w.ready, t)
	w.offered.Store(true)
}

// await returns once reached is set, which is t.finished or t.unblocked. It works
// on t and its predecessors meanwhile, and panics if the wait could never end.
func (t *task) await(reached *atomic.Bool) {
	if reached.Load() {
		return
	}
	a := &t.pool.agenda
	if a.claim(t) {
		t.execute()
		return
	}
	w := a.watch(t)
	defer w.stall.end()
	for !reached.Load() {
		w.stall.raiseRefusal()
		next := a.claimFor(w)
		if next != nil {
			next.execute()
			continue
		}
		w.await(t.pool, func() bool { return reached.Load() || w.offered.Load() || w.stall.refused() })
	}
}

func (a *agenda) watch(t *task) *watch {
	w := &watch{waiter: newWaiter(t.goal())}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, n := range a.needed(t, func(*task) bool { return true }) {
		if n.offer != nil {
			w.offer(n)
		} else if n.blockers > 0 && !n.inline {
			n.helpers = append(n.helpers, w)
		}
	}
	if !t.finished.Load() {
		t.waiters = append(t.waiters, w.waiter)
	}
	return w
}

// claimFor returns a task that w needs and that is now the caller's to execute, or nil.
func (a *agenda) claimFor(w *watch) *task {
	if !w.offered.Load() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for len(w.ready) > 0 {
		t := heap.Pop(&w.ready).(*task)
		if t.offer != nil {
			return a.withdraw(t.offer)
		}
	}
	w.offered.Store(false)
	return nil
}

// advance runs what t needs, as far as it can without waiting.
func (t *task) advance() {
	a := &t.pool.agenda
	for _, n := range a.runnable(t) {
		if a.claim(n) {
			n.execute()
		}
	}
}

// runnable returns what t needs, predecessors first, unless none of that is on offer.
// It remembers such a result, so that polling a long chain does not walk it again.
func (a *agenda) runnable(t *task) []*task {
	if t.finished.Load() || a.offered.Load() == 0 {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	epoch := a.unblocks + 1 // never the zero of a new task
	needed := a.needed(t, func(n *task) bool { return n.barrenAt != epoch })
	if slices.ContainsFunc(needed, func(n *task) bool { return n.offer != nil }) {
		// What was left out can come on offer only when a running task ends.
		slices.SortFunc(needed, bySerial)
		return needed
	}
	for _, n := range needed {
		n.barrenAt = epoch
	}
	return nil
}

// needed returns t and its unfinished predecessors, and theirs, as far as they are
// wanted. The caller holds the lock.
func (a *agenda) needed(t *task, wanted func(*task) bool) (found []*task) {
	start := a.visits
	visit := func(n *task) {
		a.visits++
		if n.visit <= start && !n.finished.Load() && wanted(n) {
			n.visit = a.visits
			found = append(found, n)
		}
	}
	visit(t)
	for done := 0; done != len(found); done++ { // found grows meanwhile
		for _, l := range found[done].predecessors {
			visit(l)
		}
	}
	return found
}
