package jobs

import (
	"cmp"
	"container/list"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// An agenda orders a pool's tasks. Its lock also guards who holds each container.
type agenda struct {
	offered  atomic.Int32  // the length of offers, for searchers
	finishes atomic.Uint64 // rises when a task finishes, for waiters
	_        cacheLinePad

	mu       sync.Mutex
	serial   uint64
	live     map[*task]struct{} // unfinished
	offers   list.List          // of *task: ready and unclaimed
	waiters  []*waiter
	unraised []*Panic
}

// add enters a new task behind the listed ones and those that it conflicts
// with. It returns these leaders.
func (a *agenda) add(t *task, after []Handle) []*task {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.serial++
	t.serial = a.serial
	if a.live == nil {
		a.live = map[*task]struct{}{}
	}
	a.live[t] = struct{}{}

	var leaders []*task
	for _, h := range after {
		leaders = append(leaders, h.task)
	}
	for _, c := range t.reads {
		leaders = c.access().addReader(t, leaders)
	}
	for _, c := range t.writes {
		leaders = c.access().addWriter(t, leaders)
	}
	leaders = slices.DeleteFunc(leaders, func(l *task) bool { return l == nil || l == t })
	slices.SortFunc(leaders, bySerial)
	t.leaders = slices.Compact(leaders)
	for _, l := range t.leaders {
		if !l.finished.Load() {
			l.followers = append(l.followers, t)
			t.blockers++
		}
	}
	if t.blockers == 0 {
		a.unblock(t)
	}
	return t.leaders
}

func bySerial(a, b *task) int { return cmp.Compare(a.serial, b.serial) }

// unblock starts or offers a task whose leaders have all finished.
func (a *agenda) unblock(t *task) {
	switch {
	case t.inline:
	case t.body == nil:
		t.inheritFault()
		a.markFinished(t)
	case t.background:
		t.pool.running.Go(t.execute)
	default:
		t.offer = a.offers.PushBack(t)
		a.offered.Add(1)
		t.pool.announce()
	}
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
		a.unraised = append(a.unraised, fault)
	}
	a.markFinished(t)
}

func (a *agenda) markFinished(t *task) {
	followers := t.followers
	t.body, t.followers = nil, nil
	t.finished.Store(true)
	delete(a.live, t)
	for _, f := range followers {
		if f.blockers--; f.blockers == 0 {
			a.unblock(f)
		}
	}
	a.finishes.Add(1)
	for _, w := range a.waiters {
		w.wake()
	}
}

// collect notes that the program knows t, and so all its leaders, to be
// finished. That frees their containers.
func (a *agenda) collect(t *task, raising bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if raising && t.fault != nil {
		a.unraised = slices.DeleteFunc(a.unraised, func(p *Panic) bool { return p == t.fault })
	}
	for stack := []*task{t}; len(stack) > 0; {
		t := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], t.leaders...)
		for _, orphan := range t.abandoned {
			if orphan.finished.Load() {
				stack = append(stack, orphan)
			}
		}
		t.collected, t.leaders, t.abandoned = true, nil, nil
	}
}

// unfinished returns t and all that it waits for, leaders first.
func (a *agenda) unfinished(t *task) []*task {
	if t.finished.Load() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	found, seen := []*task{t}, map[*task]bool{}
	for i := 0; i < len(found); i++ {
		for _, l := range found[i].leaders {
			if !seen[l] && !l.finished.Load() {
				found, seen[l] = append(found, l), true
			}
		}
	}
	slices.SortFunc(found, bySerial)
	return found
}

// outstanding returns the unfinished tasks in order. If there are none, it
// hands over the first panic that nobody has raised.
func (a *agenda) outstanding() (live []*task, fault *Panic) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.live) == 0 && len(a.unraised) > 0 {
		fault, a.unraised = a.unraised[0], nil
	}
	return slices.SortedFunc(maps.Keys(a.live), bySerial), fault
}

// subscribe has w woken whenever a task finishes.
func (a *agenda) subscribe(w *waiter) (cancel func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.waiters = append(a.waiters, w)
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.waiters = slices.DeleteFunc(a.waiters, func(other *waiter) bool { return other == w })
	}
}
