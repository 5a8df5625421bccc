package jobs

import "sync/atomic"

// A waiter lets one goroutine wait for others: it spins, then parks.
//
// The awaited work may call For, which would then have one core too few. The waiter cannot
// simply join that loop: it cannot tell whose loop it is, and an unrelated one might keep it
// busy long after its own wait is over. So it lends its core to a short-lived goroutine, the
// stand-in, and stays free to return.
type waiter struct {
	bell   chan struct{}
	parked atomic.Bool
	stall  stall // whoever has called await must end it

	lent    atomic.Bool // a stand-in is running, and owns pool
	pool    *Pool
	standIn func() // w.helpLoop, bound once so that the go statement allocates nothing
}

func newWaiter(g goal) *waiter {
	w := &waiter{bell: make(chan struct{}, 1)}
	w.stall.goal, w.stall.waiter = g, w
	w.standIn = w.helpLoop
	return w
}

// await returns once ready does. Whoever makes that true must then call wake.
func (w *waiter) await(p *Pool, ready func() bool) {
	var s spinner
	for !ready() {
		switch {
		case p.cores.Load() == 1 || p.workers == 1:
			w.park(ready, nil)
		case w.lent.Load() || w.lend(p):
			w.park(func() bool { return !w.lent.Load() || ready() }, nil)
			s = spinner{}
		case p.crowded() || !s.spin(spinTime):
			p.dozing.Add(1)
			w.park(ready, p.nudge)
			p.dozing.Add(-1)
			s = spinner{}
		}
	}
}

// park may return early: a bell can hold a token from an earlier wait.
func (w *waiter) park(ready func() bool, nudge chan struct{}) {
	w.stall.begin()
	w.parked.Store(true)
	if !ready() {
		select {
		case <-w.bell:
		case <-nudge:
		}
	}
	w.parked.Store(false)
}

func (w *waiter) wake() {
	if w.parked.Load() {
		ring(w.bell)
	}
}

// lend starts a stand-in if a call of For lacks workers.
func (w *waiter) lend(p *Pool) bool {
	l, state := p.openLoop(nil)
	if l == nil || p.searching.Load() > 0 || !l.lingers(state) {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed.Load() {
		return false
	}
	w.pool = p
	w.lent.Store(true)
	p.running.Add(1)
	go w.standIn()
	return true
}

func (w *waiter) helpLoop() {
	p := w.pool
	defer func() {
		w.lent.Store(false)
		w.wake()
		p.running.Done()
	}()
	if l, state := p.openLoop(nil); l != nil {
		seat, joined := l.join(state)
		if joined {
			p.mark.run(func() { l.help(0, seat, seat) })
		}
	}
}
