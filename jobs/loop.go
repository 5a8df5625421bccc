package jobs

import (
	"fmt"
	"sync/atomic"
	"time"
)

// For calls body for disjoint ranges that together cover [0, n), on many
// workers at once, and returns when all calls have.
//
// Ranges start at multiples of grain, and a loop of at most grain items stays
// on the caller; pass 1 unless items take only nanoseconds. Where the ranges
// are cut varies, so results must not depend on it. worker is in
// [0, Workers()) and differs between concurrent calls of this loop: it can
// index scratch memory.
//
// For allocates nothing, but a closure made for each call does: keep body in a
// field. If body panics, some ranges may be left out, and For raises a [*Panic].
func (p *Pool) For(n, grain int, body func(worker, lo, hi int)) {
	if n < 0 || grain < 0 {
		panic(fmt.Sprintf("jobs: For over %d items with grain %d: neither may be negative", n, grain))
	}
	p.runLoop("parallel-for", n, max(grain, 1), body)
}

// OnHelp is for profilers. It sets the one function, or nil, that a worker calls
// when it has helped with another goroutine's [Pool.For], before that returns.
// Workers are numbered as for [Work].
func (p *Pool) OnHelp(report func(worker int, start, end time.Time)) { p.onHelp.Store(&report) }

func (p *Pool) runLoop(name string, n, grain int, body rangeFunc) {
	if n == 0 {
		return
	}
	if n <= grain || p.workers == 1 {
		defer func() {
			if v := recover(); v != nil {
				newPanic(name, v).raise()
			}
		}()
		body(0, 0, n)
		return
	}
	p.mustBeMade("For")
	l := p.newLoop(name, body)
	defer func() { // deferred, so that not even runtime.Goexit leaves ranges running
		l.caller.await(p, func() bool { return l.state.load().members() == 0 })
		l.caller.stall.end()
		p.workEnded()
		l.free().raise()
	}()
	l.open(n, grain)
	l.work(0, 0, 0)
}

type ranger interface{ Range(worker, lo, hi int) }

type rangeFunc func(worker, lo, hi int)

func (f rangeFunc) Range(worker, lo, hi int) { f(worker, lo, hi) }

// A loop is a posted range of items: a call of For, or a step of a graph.
// Workers join while it is open. The first to run out of items closes it.
type loop struct {
	pool   *Pool
	post   *post[loop]
	mark   mark
	caller *waiter // of For

	// Set before the loop opens, and read only by members.
	name         string
	body         ranger
	items, grain int
	spans        []span
	parts        int // for span.claim
	step         int

	graph atomic.Pointer[Graph] // nil for For
	fault atomic.Pointer[Panic]

	_     cacheLinePad
	state atomicLoopState
}

// A loopState holds, from the top, a count of the loop's uses, whether it is
// open, and the number of its members.
type loopState uint64

const (
	maxWorkers           = 1<<16 - 1
	loopOpen   loopState = 1 << 16
	loopUse    loopState = 1 << 17
)

func (s loopState) members() int { return int(s & maxWorkers) }

func (s loopState) admits(workers int) bool { return s&loopOpen != 0 && s.members() < workers }

func (s loopState) sameUse(t loopState) bool { return s/loopUse == t/loopUse }

type atomicLoopState struct{ bits atomic.Uint64 }

func (a *atomicLoopState) load() loopState { return loopState(a.bits.Load()) }

func (a *atomicLoopState) replace(old, next loopState) bool {
	return a.bits.CompareAndSwap(uint64(old), uint64(next))
}

func (p *Pool) newLoop(name string, body ranger) *loop {
	post := p.loops.take(p.workers)
	l := &post.item
	if l.pool == nil {
		l.pool = p
		l.post = post
		l.mark = newMark()
		l.spans = make([]span, p.workers)
		l.caller = newWaiter(goal{mark: l.mark})
	}
	l.name, l.body = name, body
	return l
}

// open gives each core a span and posts the loop, with the caller as its first member.
func (l *loop) open(items, grain int) {
	l.items, l.grain = items, max(grain, (items-1)/maxBlocks+1)
	if l.grain != grain {
		l.grain += grain - l.grain%grain
	}
	blocks := (items-1)/l.grain + 1
	l.parts = 4
	if blocks <= l.pool.workers {
		l.parts = blocks // single blocks, since there is a worker for each
	}
	l.spans = l.spans[:min(l.pool.workers, int(l.pool.cores.Load()), blocks)]
	lo := 0
	for i := range l.spans {
		hi := lo + (blocks-lo)/(len(l.spans)-i)
		l.spans[i].bounds.Store(packBounds(lo, hi))
		lo = hi
	}
	l.state.bits.Add(uint64(loopUse + loopOpen + 1))
	l.pool.announce()
}

// free gives back a loop that has no members, and returns its panic, if any.
func (l *loop) free() *Panic {
	fault := l.fault.Load()
	if fault != nil {
		l.fault.Store(nil)
	}
	if l.graph.Load() != nil {
		l.graph.Store(nil)
	}
	l.body = nil
	l.pool.loops.free(l.post)
	return fault
}

// openLoop finds a loop of g, or a call of For if g is nil, that can be joined.
func (p *Pool) openLoop(g *Graph) (*loop, loopState) {
	for post := &p.loops.first; post != nil; post = post.next.Load() {
		l := &post.item
		if state := l.state.load(); state.admits(p.workers) && l.graph.Load() == g {
			return l, state
		}
	}
	return nil, 0
}

// lingers waits a moment, and reports whether the same use of the loop is still open, and so worth joining.
func (l *loop) lingers(seen loopState) bool {
	pause(patience)
	state := l.state.load()
	return state.sameUse(seen) && state&loopOpen != 0
}

// join enters the loop, unless it has been closed or reused since it was seen. Seats are
// unique, since no member leaves an open loop.
func (l *loop) join(seen loopState) (seat int, ok bool) {
	for {
		state := l.state.load()
		if !state.sameUse(seen) || !state.admits(l.pool.workers) {
			return 0, false
		}
		if l.state.replace(state, state+1) {
			return state.members(), true
		}
	}
}

// leave closes the loop and reports whether the caller was its last member.
func (l *loop) leave() (last bool) {
	for {
		state := l.state.load()
		if l.state.replace(state, state&^loopOpen-1) {
			return state.members() == 1
		}
	}
}

// help is work for any member but the caller of For, who may come to wait for it.
func (l *loop) help(worker, number, seat int) {
	l.mark.run(func() { l.work(worker, number, seat) })
}

// work is a member's share in a call of For, on the core of the given worker.
func (l *loop) work(worker, number, seat int) {
	finished := false
	defer func() {
		if !finished {
			l.fail(recover())
		}
		if l.leave() {
			l.caller.wake()
		}
	}()
	if report := l.pool.onHelp.Load(); seat > 0 && report != nil && *report != nil {
		start := time.Now()
		l.exhaust(number, seat)
		(*report)(worker, start, time.Now())
	} else {
		l.exhaust(number, seat)
	}
	finished = true
}

func (l *loop) fail(recovered any) { l.fault.CompareAndSwap(nil, newPanic(l.name, recovered)) }

// exhaust runs the span that belongs to the goroutine of that number, then
// steals from the others.
func (l *loop) exhaust(number, worker int) {
	home := 0
	if number > 0 && len(l.spans) > 1 {
		home = 1 + (number-1)%(len(l.spans)-1)
	}
	for i := range l.spans {
		s, asked := &l.spans[(home+i)%len(l.spans)], false
		for lo, hi := s.claim(l.parts, i == 0); lo < hi; lo, hi = s.claim(l.parts, i == 0) {
			last := (hi - 1) * l.grain // where the last block starts; its end might overflow
			l.body.Range(worker, lo*l.grain, last+min(l.grain, l.items-last))
			if l.pool.wakeBudget.alone() && !asked {
				asked = true
				l.pool.reconsider()
			}
		}
	}
}
