package jobs

// RunGraph runs every step of g, each after those that it lists, and others at
// the same time. The caller works too. With one worker, the steps run on the
// caller in index order. RunGraph allocates nothing.
//
// If a step panics, the rest of it and the steps after it are skipped. The
// others finish, and RunGraph raises the earliest step's [*Panic].
func (p *Pool) RunGraph(g *Graph) {
	p.mustBeMade("RunGraph")
	if !g.pool.CompareAndSwap(nil, p) {
		panic("jobs: RunGraph of a graph that is already running; make a Graph for each concurrent use")
	}
	defer func() {
		fault := g.fault
		g.fault = nil
		g.pool.Store(nil)
		fault.raise()
	}()
	if p.workers == 1 {
		g.runInOrder(0)
		return
	}
	post := p.graphs.take(p.workers)
	post.item.Store(g)
	r := runner{g, p, 0}
	defer func() {
		r.lead() // returns at once, unless a step ended this goroutine with runtime.Goexit
		g.caller.stall.end()
		post.item.Store(nil)
		p.graphs.free(post)
		p.workEnded()
	}()
	g.sinksLeft.Store(g.sinks)
	g.readyPinned.addAll(&g.pinnedRoots)
	g.ready.addAll(&g.roots)
	r.lead()
}

// runInOrder runs the steps from the given one on, with no synchronisation.
func (g *Graph) runInOrder(step int) {
	defer func() {
		if step < len(g.nodes) { // a step called runtime.Goexit
			g.runInOrder(step)
		}
	}()
	for step < len(g.nodes) {
		g.runUntilPanic(&step)
	}
}

// runUntilPanic leaves next at the step that panicked, which it marks as failed.
func (g *Graph) runUntilPanic(next *int) {
	step := *next
	defer func() {
		*next = step
		if step < len(g.nodes) {
			g.fail(step, newPanic(g.nodes[step].name, recover()))
		}
	}()
	for ; step < len(g.nodes); step++ {
		n := &g.nodes[step]
		if n.failed.Load() {
			g.passOnFailure(n)
			continue
		}
		items := n.work.Begin(0)
		if items > 0 {
			n.work.Range(0, 0, items)
		}
		n.work.End(0)
	}
}

// A runner is one worker's part in a run of a graph. A method that may end a step returns a
// successor that has thereby become ready and has not been posted, or none. The worker runs
// that next, so a chain of steps stays on one core and posts nothing.
type runner struct {
	graph  *Graph
	pool   *Pool
	worker int
}

// lead is the caller's part: it works or waits until every step has ended.
func (r runner) lead() {
	g, p := r.graph, r.pool
	for g.sinksLeft.Load() > 0 {
		step := none
		if g.anyPinned {
			step = g.readyPinned.take()
		}
		if step == none {
			step = g.ready.take()
		}
		if step != none {
			if p.searching.Load() == 0 && g.ready.first() != none {
				p.summon()
			}
			r.follow(step)
			continue
		}
		l, state := p.openLoop(g)
		if l == nil {
			g.caller.await(p, r.needsCaller)
			continue
		}
		_, joined := l.join(state)
		if joined {
			r.follow(r.share(l))
		}
	}
}

func (r runner) needsCaller() bool {
	g := r.graph
	if g.sinksLeft.Load() == 0 || g.readyPinned.first() != none || g.ready.first() != none {
		return true
	}
	l, _ := r.pool.openLoop(g)
	return l != nil
}

// help is a pool goroutine's part: it takes steps while they are worth sharing.
func (r runner) help() {
	g := r.graph
	for step := g.ready.take(); step != none; step = g.ready.take() {
		if other := g.pool.Load(); other != r.pool {
			// The run that was seen is over, and this one is on another pool.
			runner{g, other, r.worker}.offer(step)
			return
		}
		r.pool.recruit()
		start := now()
		r.follow(step)
		if now()-start < patience {
			return
		}
	}
}

// follow runs a step and the chain behind it. It gives way to earlier and to
// pinned steps, so that work is done in nearly the order in which it is listed.
func (r runner) follow(step int) {
	g := r.graph
	for step != none {
		step = r.start(step)
		if step == none {
			return
		}
		earliest := g.ready.first()
		if earliest != none && earliest < step || g.anyPinned && r.worker == 0 && g.readyPinned.first() != none {
			r.offer(step)
			return
		}
	}
}

// offer posts a ready step.
func (r runner) offer(step int) {
	g := r.graph
	if g.nodes[step].pinned {
		g.readyPinned.add(step)
	} else {
		g.ready.add(step)
		r.pool.announce()
	}
	g.caller.wake()
}

func (r runner) start(step int) (next int) {
	n := &r.graph.nodes[step]
	if n.onlyEnd {
		n.onlyEnd = false
		return r.end(step)
	}
	if n.failed.Load() {
		return r.release(step)
	}
	items, ok := r.begin(step)
	if !ok {
		return none
	}
	if items == 0 {
		return r.release(step)
	}
	l := r.pool.newLoop(n.name, n.work)
	l.step = step
	l.graph.Store(r.graph)
	l.open(items, 1)
	r.graph.caller.wake()
	return r.share(l)
}

// begin returns how many items are to be shared. If none, it has ended the step.
func (r runner) begin(step int) (items int, ok bool) {
	defer r.rescue(step, &ok)
	work := r.graph.nodes[step].work
	items = work.Begin(r.worker)
	if items > 1 {
		return items, true
	}
	if items == 1 {
		work.Range(r.worker, 0, 1)
	}
	work.End(r.worker)
	return 0, true
}

// share works as a member of a step's loop. The last to leave ends the step,
// so that nobody idles behind a slow range.
func (r runner) share(l *loop) (next int) {
	step, finished := l.step, false
	defer func() {
		if !finished {
			l.fail(recover())
			next = none
			if l.leave() {
				r.abort(step, l.free())
			}
		}
	}()
	l.exhaust(r.worker, r.worker)
	finished = true
	if !l.leave() {
		return none
	}
	fault := l.free()
	if fault != nil {
		r.abort(step, fault)
		return none
	}
	if n := &r.graph.nodes[step]; n.pinned && r.worker != 0 {
		n.onlyEnd = true
		r.offer(step)
		return none
	}
	return r.end(step)
}

func (r runner) end(step int) (next int) {
	if !r.callEnd(step) {
		return none
	}
	return r.release(step)
}

func (r runner) callEnd(step int) (ok bool) {
	defer r.rescue(step, &ok)
	r.graph.nodes[step].work.End(r.worker)
	return true
}

// rescue is deferred around calls of a step's work.
func (r runner) rescue(step int, returned *bool) {
	if !*returned {
		r.abort(step, newPanic(r.graph.nodes[step].name, recover()))
	}
}

// abort ends a step that panicked. It keeps no next step for itself, since its
// goroutine may be exiting.
func (r runner) abort(step int, fault *Panic) {
	r.graph.fail(step, fault)
	next := r.release(step)
	if next != none {
		r.offer(next)
	}
}

// release tells the successors of a step that it has ended.
func (r runner) release(step int) (next int) {
	g := r.graph
	n := &g.nodes[step]
	if n.failed.Load() {
		g.passOnFailure(n)
	}
	if len(n.successors) == 0 && g.sinksLeft.Add(-1) == 0 {
		g.caller.wake()
	}
	next = none
	for _, i := range n.successors {
		f := &g.nodes[i]
		if f.predecessors > 1 {
			if f.arrived.Add(1) < f.predecessors {
				continue
			}
			f.arrived.Store(0)
		}
		if next == none && !f.pinned {
			next = int(i)
		} else {
			r.offer(int(i))
		}
	}
	return next
}
