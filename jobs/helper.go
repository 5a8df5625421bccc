package jobs

// A helper is one of the pool's goroutines. It is parked, searching or working.
type helper struct {
	pool   *Pool
	number int           // from 1; the caller is 0
	bell   chan struct{} // ends parking
	parked bool          // guarded by pool.mu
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
	var s spinner
	for !closed {
		if h.search() {
			s = spinner{}
		} else if p.spareCores() < 0 || p.closed.Load() || !s.spin() {
			closed, s = !h.park(), spinner{}
		}
	}
}

// search looks once at everything posted, and reports whether it found work.
// Whole steps come before shares of a loop: they need no splitting.
func (h *helper) search() bool {
	p := h.pool
	tooQuick := false
	for post := &p.graphs; post != nil; post = post.next.Load() {
		g := post.item.Load()
		if g == nil {
			continue
		}
		if step := g.ready.first(); step != none {
			if pause(patience); g.ready.has(step) {
				return h.work(func() { runner{g, p, h.number}.help() })
			}
			tooQuick = true
		}
	}
	for post := &p.loops; post != nil; post = post.next.Load() {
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
	}
	return false
}

// work calls f, which must recruit another searcher once it has claimed its work.
func (h *helper) work(f func()) bool {
	h.pool.searching.Add(-1)
	f()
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
		r.follow(r.share(l))
	} else {
		l.work(h.number, h.number, seat)
	}
}

// park sleeps until there is work, and returns false if the pool is closed.
func (h *helper) park() bool {
	p := h.pool
	p.countCores()
	p.mu.Lock()
	closed := p.closed.Load()
	h.parked = !closed
	p.awake.Add(-1)
	p.searching.Add(-1)
	p.mu.Unlock()
	if closed {
		return false
	}
	p.recruit() // work posted since the last search has counted on this searcher
	<-h.bell
	return true
}

// unpark reports whether h was parked. The caller holds pool.mu.
func (h *helper) unpark() bool {
	if !h.parked {
		return false
	}
	h.parked = false
	h.pool.awake.Add(1)
	h.pool.searching.Add(1)
	ring(h.bell)
	return true
}
