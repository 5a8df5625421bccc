package jobs

import (
	"sync"
	"sync/atomic"
	"time"
)

// Nobody knows in advance how long a loop or a graph will take, and waking a worker for a
// short one costs more than it saves. So each wake is paid for from a credit, which workers
// earn by working. A pool with enough credit wakes a worker at once. One without starts alone,
// and wakes a worker if the work turns out to last. If the caller is inside one long item and
// cannot notice, the reserve timer does.

const (
	// wakePrice is about what it costs to wake a thread and to park it again.
	wakePrice = 20 * time.Microsecond
	// firstCredit is what a new pool has, and maxCredit the most that it can save.
	firstCredit, maxCredit = 2 * wakePrice, 64 * wakePrice
	// worthWaking is how long a caller without credit works alone.
	worthWaking = 50 * time.Microsecond
	// idleDiscount is how many units of idle time cancel one unit of the backlog.
	idleDiscount = 2
)

// A wakeBudget decides whether to wake a worker of a pool in which all are parked.
type wakeBudget struct {
	due atomic.Int64 // when the work that is being done alone is worth a wake; 0 if there is none

	mu      sync.Mutex
	credit  time.Duration
	backlog time.Duration // work lately done alone, so that many short loops count as one long
	since   time.Duration // when work alone last began or ended
}

// allows reports whether to wake a worker at time t. If not, the work is done
// alone, and ended must follow.
func (wb *wakeBudget) allows(t time.Duration) bool {
	if due := wb.due.Load(); due != 0 {
		return t >= time.Duration(due)
	}
	wb.mu.Lock()
	defer wb.mu.Unlock()
	if wb.credit >= wakePrice {
		wb.credit -= wakePrice
		return true
	}
	wb.backlog = max(0, wb.backlog-(t-wb.since)/idleDiscount)
	if wb.backlog >= worthWaking {
		wb.backlog = 0
		return true
	}
	wb.since = t
	wb.due.Store(int64(t + worthWaking - wb.backlog))
	return false
}

// alone reports whether a wake is being held back.
func (wb *wakeBudget) alone() bool { return wb.due.Load() != 0 }

// ended notes that work which began alone is over at time t.
func (wb *wakeBudget) ended(t time.Duration) {
	wb.mu.Lock()
	defer wb.mu.Unlock()
	if wb.due.Swap(0) == 0 {
		return
	}
	if took := t - wb.since; took >= worthWaking {
		wb.credit = min(wb.credit+took/2, maxCredit) // what a worker would have earned
	} else {
		wb.backlog += took
	}
	wb.since = t
}

// earn credits the pool with the time that a worker has worked.
func (wb *wakeBudget) earn(worked time.Duration) {
	wb.mu.Lock()
	defer wb.mu.Unlock()
	wb.credit = min(wb.credit+worked, maxCredit)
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
