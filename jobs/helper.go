package jobs

import "time"

// A helper is one of the pool's goroutines. It is parked, searching or working.
type helper struct {
	pool   *Pool
	number int           // from 1; the caller is 0
	bell   chan struct{} // ends parking
	parked bool          // guarded by pool.mu
	worked time.Duration // since it was woken
	before time.Duration // worked earlier, or watched work go by; halved at each parking
}

// run is entered searching, and returns when the pool closes.
func (h *helper) run() {
	p := h.pool
	closed := false
	defer func() {
		if !closed { // a job called runtime.Goexit, as t.Fatal does
			p.searching.Add(1)
			p.running.Go(h.run)
		}
	}()
	p.mark.run(func() {
		var s spinner
		for !closed {
			if h.search() {
				s = spinner{}
			} else if p.spareCores() < 0 || p.crowded() || p.closed.Load() || !s.spin(h.spinLimit()) {
				closed = !h.park()
				s = spinner{}
			}
		}
	})
}

// spinLimit lets a worker poll in proportion to how much it has lately worked.
func (h *helper) spinLimit() time.Duration {
	return min(shortSpinTime+2*(h.worked+h.before), spinTime)
}

// search looks once at everything posted, and reports whether it found work.
// Whole steps come before shares of a loop: they need no splitting.
func (h *helper) search() bool {
	p := h.pool
	tooQuick := false
	for post := &p.graphs.first; post != nil; post = post.next.Load() {
		g := post.item.Load()
		if g == nil {
			continue
		}
		if step := g.ready.first(); step != none {
			pause(patience)
			if g.ready.has(step) {
				return h.work(func() { g.mark.run(runner{g, p, h.number}.help) })
			}
			tooQuick = true
		}
	}
	for post := &p.loops.first; post != nil; post = post.next.Load() {
		l := &post.item
		if state := l.state.load(); state.admits(p.workers) {
			if l.lingers(state) {
				return h.work(func() { h.share(l, state) })
			}
			tooQuick = true
		}
	}
	if p.agenda.offered.Load() > 0 {
		return h.work(p.runOffered)
	}
	if tooQuick {
		pause(backOffTime)
		h.before += backOffTime // in a stream of small work, it would be woken again at once
	}
	return false
}

// work calls f, which must recruit another searcher once it has claimed its work.
func (h *helper) work(f func()) bool {
	h.pool.searching.Add(-1)
	if h.worked < spinTime { // more would earn little, and the clock takes time to read
		start := now()
		f()
		h.worked += now() - start
	} else {
		f()
	}
	h.pool.searching.Add(1)
	return true
}

func (h *helper) share(l *loop, seen loopState) {
	seat, ok := l.join(seen)
	if !ok {
		return
	}
	h.pool.recruit()
	if g := l.graph.Load(); g != nil {
		r := runner{g, h.pool, h.number}
		g.mark.run(func() { r.follow(r.share(l)) })
	} else {
		l.help(h.number, h.number, seat)
	}
}

// park sleeps until there is work, and returns false if the pool is closed.
func (h *helper) park() bool {
	p := h.pool
	p.countCores()
	p.wakeBudget.earn(h.worked)
	h.before, h.worked = min(h.before/2+h.worked, maxCredit), 0
	p.mu.Lock()
	closed := p.closed.Load()
	h.parked = !closed
	awakeHelpers.Add(-1)
	p.awake.Add(-1)
	p.searching.Add(-1)
	p.mu.Unlock()
	if closed {
		return false
	}
	p.recruit() // whoever posted work since the last search has relied on this searcher to find it
	h.sleep()
	return true
}

func (h *helper) sleep() {
	<-h.bell
	queuedHelpers.Add(-1)
}

// unpark reports whether h was parked. The caller holds pool.mu.
func (h *helper) unpark() bool {
	if !h.parked {
		return false
	}
	h.parked = false
	awakeHelpers.Add(1)
	queuedHelpers.Add(1)
	h.pool.awake.Add(1)
	h.pool.searching.Add(1)
	ring(h.bell)
	return true
}
