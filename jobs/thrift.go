package jobs

import (
	"sync"
	"sync/atomic"
	"time"
)

// The idea: nobody knows how long a loop or a graph will take, and waking a
// worker for a short one costs more than it saves. So a wake has a price, which
// workers earn by working. A pool that has the price wakes a worker at once. One
// that has not starts alone, and wakes a worker when the work has gone on for a
// while after all. If the caller is too deep in it to notice, the reserve timer does.

const (
	// wakePrice is about what it costs to wake a thread and to park it again.
	wakePrice = 20 * time.Microsecond
	// firstCredit is what a new pool has, and maxCredit the most that it can save.
	firstCredit, maxCredit = 2 * wakePrice, 64 * wakePrice
	// worthWaking is how long a caller without credit works alone.
	worthWaking = 50 * time.Microsecond
	// idleDiscount says how many times as long as a piece of work it takes to forget it.
	idleDiscount = 2
)

// A thrift decides whether to wake a worker of a pool in which all are parked.
type thrift struct {
	due atomic.Int64 // when the work that is being done alone is worth a wake; 0 if there is none

	mu      sync.Mutex
	credit  time.Duration
	backlog time.Duration // work lately done alone, so that many short loops count as one long
	since   time.Duration // when work alone last began or ended
}

// allows reports whether to wake a worker at time t. If not, the work is done
// alone, and ended must follow.
func (th *thrift) allows(t time.Duration) bool {
	if due := th.due.Load(); due != 0 {
		return t >= time.Duration(due)
	}
	th.mu.Lock()
	defer th.mu.Unlock()
	if th.credit >= wakePrice {
		th.credit -= wakePrice
		return true
	}
	th.backlog = max(0, th.backlog-(t-th.since)/idleDiscount)
	if th.backlog >= worthWaking {
		th.backlog = 0
		return true
	}
	th.since = t
	th.due.Store(int64(t + worthWaking - th.backlog))
	return false
}

// alone reports whether a wake is being held back.
func (th *thrift) alone() bool { return th.due.Load() != 0 }

// ended notes that work which began alone is over at time t.
func (th *thrift) ended(t time.Duration) {
	th.mu.Lock()
	defer th.mu.Unlock()
	if th.due.Swap(0) == 0 {
		return
	}
	if took := t - th.since; took >= worthWaking {
		th.credit = min(th.credit+took/2, maxCredit) // what a worker would have earned
	} else {
		th.backlog += took
	}
	th.since = t
}

// earn credits the pool with the time that a worker has worked.
func (th *thrift) earn(worked time.Duration) {
	th.mu.Lock()
	defer th.mu.Unlock()
	th.credit = min(th.credit+worked, maxCredit)
}

// Cores belong to the process, so these count the goroutines of all pools.
var (
	awakeHelpers  atomic.Int32 // not parked
	queuedHelpers atomic.Int32 // woken, and not yet running
)

// crowded reports whether a goroutine that polls keeps another pool's from a core.
func (p *Pool) crowded() bool {
	return queuedHelpers.Load() > 0 && awakeHelpers.Load() >= p.cores.Load()
}
