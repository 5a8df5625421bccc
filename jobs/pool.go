package jobs

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Work is never handed to a particular worker. Whoever has work posts it where others can see
// it, and starts on it at once. Idle workers poll the posts, and steal a share once work has
// stayed there long enough to be worth the cache misses. So tiny work runs at nearly
// single-threaded speed, and a loop or a graph ends even if no worker ever comes.
//
// loop.go and span.go share out a range of items, runner.go runs a graph of steps, and
// agenda.go orders scheduled jobs. wakebudget.go decides when to wake a parked worker, and
// stall.go detects deadlocks.

// reserveDelay is how long work lies unclaimed before a worker is woken for
// which there is no core. The running ones may be blocked rather than busy.
const reserveDelay = time.Millisecond

// A Pool is a set of workers. Its methods are safe for concurrent use.
type Pool struct {
	workers int
	mark    mark
	cores   atomic.Int32 // that the process can use; refreshed as workers park

	_         cacheLinePad
	searching atomic.Int32 // pool goroutines sure to look at the posts before they park
	awake     atomic.Int32 // pool goroutines that are not parked
	dozing    atomic.Int32 // parked waiters that listen to nudge
	reserving atomic.Bool  // the reserve timer is set
	closed    atomic.Bool  // set under mu
	_         cacheLinePad

	wakeBudget wakeBudget
	_          cacheLinePad

	graphs board[atomic.Pointer[Graph]]
	loops  board[loop]
	agenda agenda
	onHelp atomic.Pointer[func(worker int, start, end time.Time)]

	nudge   chan struct{}
	running sync.WaitGroup // every goroutine that the pool has started
	decoy   func()         // running.Done, bound once so that a go statement allocates nothing

	mu      sync.Mutex
	helpers []*helper
	reserve *time.Timer
}

// NewPool returns a pool of the given number of workers, of which the calling
// goroutine is one: a pool of 1 starts no goroutine. Zero means GOMAXPROCS.
// Workers beyond the usable cores stay parked unless work is left waiting.
func NewPool(workers int) *Pool {
	if workers < 0 || workers > maxWorkers {
		panic(fmt.Sprintf("jobs: NewPool(%d): pass 1 to %d workers, or 0 for one a core", workers, maxWorkers))
	}
	if workers == 0 {
		workers = min(runtime.GOMAXPROCS(0), maxWorkers)
	}
	p := &Pool{workers: workers, mark: newMark(), nudge: make(chan struct{}, 1)}
	p.wakeBudget.earn(firstCredit)
	p.decoy = p.running.Done
	p.countCores()
	for number := 1; number < workers; number++ {
		h := &helper{pool: p, number: number, parked: true, bell: make(chan struct{}, 1)}
		p.helpers = append(p.helpers, h)
		p.running.Go(func() {
			h.sleep()
			h.run()
		})
	}
	return p
}

// mustBeMade refuses a pool without workers, whose loops would end with nothing done.
func (p *Pool) mustBeMade(op string) {
	if p == nil || p.workers == 0 {
		panic("jobs: " + op + " with a nil or zero Pool; make one with NewPool")
	}
}

// Workers returns the number of workers, the caller included.
func (p *Pool) Workers() int { return p.workers }

// Close finishes the scheduled jobs and stops the pool's goroutines. If a job
// panicked and nobody waited for it, Close then raises that panic.
//
// Close may be called again, but not from a job, a loop or a graph of the pool.
// On a closed pool For and RunGraph run on the caller alone, and Schedule and
// Run panic.
func (p *Pool) Close() {
	w := newWaiter(goal{mark: p.mark, pool: true})
	defer w.stall.end()
	fault := p.drain()
	w.stall.begin()
	w.stall.raiseRefusal()
	p.mu.Lock()
	p.closed.Store(true)
	for _, h := range p.helpers {
		h.unpark()
	}
	if p.reserve != nil {
		p.reserve.Stop()
	}
	p.mu.Unlock()
	p.awaitGoroutines(w)
	fault.raise()
}

// awaitGoroutines returns when the pool's goroutines have ended. Inside a job, a
// loop or a graph, one of them might come to wait for the caller.
func (p *Pool) awaitGoroutines(w *waiter) {
	if len(w.stall.marks) == 0 {
		p.running.Wait()
		return
	}
	var ended atomic.Bool
	go func() {
		p.running.Wait()
		ended.Store(true)
		w.wake()
	}()
	for !ended.Load() {
		w.stall.raiseRefusal()
		w.park(func() bool { return ended.Load() || w.stall.refused() }, nil)
	}
}

func (p *Pool) countCores() {
	if n := int32(min(runtime.GOMAXPROCS(0), runtime.NumCPU())); n != p.cores.Load() {
		p.cores.Store(n)
	}
}

// spareCores returns how many more pool goroutines could run beside one caller.
func (p *Pool) spareCores() int32 { return p.cores.Load() - 1 - p.awake.Load() }

// announce follows the posting of work. One searcher is enough: when it finds
// something, it recruits the next.
func (p *Pool) announce() {
	if p.searching.Load() == 0 {
		p.summon()
	}
}

// recruit is called by a worker that stops searching, so that another one searches in its place.
func (p *Pool) recruit() {
	if p.searching.Load() == 0 && p.hasWork() {
		p.summon()
	}
}

func (p *Pool) summon() {
	someParked := int(p.awake.Load()) < p.workers-1
	if someParked && p.spareCores() > 0 && p.worthAWake() {
		p.wakeOne()
		return
	}
	if p.dozing.Load() > 0 {
		ring(p.nudge)
	}
	if someParked && !p.reserving.Load() && !p.reserving.Swap(true) {
		p.setReserveTimer()
	}
}

// worthAWake reports whether to wake a worker now. The budget can delay only the first worker,
// since later ones are recruited for work that has proved to last. It never delays one for a
// scheduled job, which its poster does not start on.
func (p *Pool) worthAWake() bool {
	return p.awake.Load() > 0 || p.agenda.offered.Load() > 0 || p.wakeBudget.allows(now())
}

// reconsider wakes a worker if work that began alone has gone on for long enough.
func (p *Pool) reconsider() {
	if now() >= time.Duration(p.wakeBudget.due.Load()) {
		p.recruit()
	}
}

// workEnded follows a loop or a graph.
func (p *Pool) workEnded() {
	if p.wakeBudget.alone() {
		p.wakeBudget.ended(now())
	}
}

// wakeOne prefers low numbers, so that the same few workers stay warm.
func (p *Pool) wakeOne() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, h := range p.helpers {
		if h.unpark() {
			// Go's scheduler keeps the goroutine readied last in this core's runnext slot, from which an
			// idle core steals only after a sleep of some 60 µs. Starting a trivial goroutine pushes the
			// worker out of that slot.
			p.running.Add(1)
			go p.decoy()
			return
		}
	}
}

func (p *Pool) setReserveTimer() {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.closed.Load():
	case p.reserve == nil:
		p.reserve = time.AfterFunc(reserveDelay, p.callReserve)
	default:
		p.reserve.Reset(reserveDelay)
	}
}

func (p *Pool) callReserve() {
	p.reserving.Store(false)
	if p.searching.Load() == 0 && p.hasWork() {
		p.wakeOne()
	}
}

// hasWork reports whether anything is posted that a pool goroutine could take.
func (p *Pool) hasWork() bool {
	for post := &p.graphs.first; post != nil; post = post.next.Load() {
		if g := post.item.Load(); g != nil && g.ready.first() != none {
			return true
		}
	}
	for post := &p.loops.first; post != nil; post = post.next.Load() {
		if post.item.state.load().admits(p.workers) {
			return true
		}
	}
	return p.agenda.offered.Load() > 0
}

// ring leaves a token in a channel of capacity 1.
func ring(bell chan struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}
