package jobs

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Deadlocks are found as cycles in a wait-for graph. A task needs its predecessors. Whatever
// has its mark on the stack of a parked goroutine needs what that goroutine waits for. Every
// such need must be met, so a cycle is a deadlock, and nothing else is reported as one:
//
//	job A --waits for--> job B' --is ordered after--> job B
//	  ^                                                 |
//	  +--is ordered after-- job A' <--waits for---------+
//
// Nothing needs a task that has only just been scheduled, so only a wait can close a cycle,
// and each wait looks for one when it first parks. One wait on the cycle then panics. It is
// never that of For or RunGraph, since other workers are still inside them. There always is
// another, because loops and graphs only nest.

// A goal is what can be waited for.
type goal struct {
	mark mark
	task *task // nil unless it is one
	pool bool  // the goal is that a pool's goroutines end
}

func (g goal) refusable() bool { return g.task != nil || g.pool }

// A stall is a wait that has parked.
type stall struct {
	goal    goal
	waiter  *waiter
	refusal atomic.Pointer[cycle]

	// Only the waiting goroutine changes these, and not while the stall is listed.
	begun bool
	marks []mark  // on its stack, from the innermost out
	links []entry // one for each mark

	listed bool // guarded by the lock of stalls
}

// An entry is a stall's place in the list of those under one mark.
type entry struct {
	stall      *stall
	prev, next *entry
}

// stalls lists the parked waits under the marks on their stacks. It is not part
// of a pool, since a cycle can run through several. Its lock is taken before an
// agenda's.
var stalls stallTable

type stallTable struct {
	mu        sync.Mutex
	under     shrinkingMap[mark, *entry]
	refusable int
}

// begin lists s, unless it has begun, and breaks the cycles that it closes.
func (s *stall) begin() {
	if s.begun {
		return
	}
	s.begun = true
	s.marks = appendMarks(s.marks[:0])
	if len(s.marks) == 0 {
		return // nothing can wait for this goroutine
	}
	stalls.mu.Lock()
	defer stalls.mu.Unlock()
	stalls.add(s)
	for s.listed {
		c := stalls.cycleThrough(s)
		if c == nil {
			return
		}
		victim := c.chooseVictim()
		stalls.remove(victim)
		victim.refusal.Store(c)
		victim.waiter.wake()
	}
}

func (s *stall) refused() bool { return s.refusal.Load() != nil }

// raiseRefusal panics if the wait could never end.
func (s *stall) raiseRefusal() {
	if c := s.refusal.Load(); c != nil {
		c.raise()
	}
}

// end must follow begin before the goal's mark is used again.
func (s *stall) end() {
	if !s.begun {
		return
	}
	s.begun = false
	if len(s.marks) > 0 {
		stalls.mu.Lock()
		defer stalls.mu.Unlock()
		stalls.remove(s)
	}
}

func (t *stallTable) add(s *stall) {
	s.listed = true
	if s.goal.refusable() {
		t.refusable++
	}
	s.links = slices.Grow(s.links[:0], len(s.marks))[:len(s.marks)]
	for i, m := range s.marks {
		e := &s.links[i]
		*e = entry{stall: s, next: t.under.items[m]}
		if e.next != nil {
			e.next.prev = e
		}
		t.under.set(m, e)
	}
}

func (t *stallTable) remove(s *stall) {
	if !s.listed {
		return
	}
	s.listed = false
	if s.goal.refusable() {
		t.refusable--
	}
	for i, m := range s.marks {
		e := &s.links[i]
		if e.next != nil {
			e.next.prev = e.prev
		}
		switch {
		case e.prev != nil:
			e.prev.next = e.next
		case e.next != nil:
			t.under.set(m, e.next)
		default:
			t.under.delete(m)
		}
		*e = entry{}
	}
}

// cycleThrough returns a shortest cycle that begins with s, or nil.
func (t *stallTable) cycleThrough(s *stall) *cycle {
	if t.refusable == 0 || s.goal.task == nil && t.under.items[s.goal.mark] == nil {
		return nil // so For and RunGraph allocate nothing
	}
	type visit struct {
		need
		from int
	}
	visits := []visit{{need{s.goal, s}, none}}
	seen := map[mark]bool{s.goal.mark: true}
	for i := 0; i < len(visits); i++ {
		reach := func(n need) {
			if !seen[n.goal.mark] {
				seen[n.goal.mark] = true
				visits = append(visits, visit{n, i})
			}
		}
		g := visits[i].goal
		for e := t.under.items[g.mark]; e != nil; e = e.next {
			if e.stall != s {
				reach(need{e.stall.goal, e.stall})
				continue
			}
			var needs []need
			for ; i != none; i = visits[i].from {
				needs = append(needs, visits[i].need)
			}
			slices.Reverse(needs)
			return &cycle{needs: needs}
		}
		if g.task != nil {
			g.task.pool.agenda.eachBlocker(g.task, func(l *task) { reach(need{goal: l.goal()}) })
		}
	}
	return nil
}
