package jobs

import (
	"runtime"
	"testing"
	"time"
)

// wakes plays n pieces of work that start at intervals, and counts those that
// wake a worker at once. A worker that is woken does the given share of the work.
func wakes(th *wakeBudget, clock *time.Duration, n int, work, interval time.Duration, share float64) (woken int) {
	for range n {
		*clock += interval
		if th.allows(*clock) {
			woken++
			th.earn(time.Duration(share * float64(work)))
		} else {
			th.ended(*clock + work)
		}
	}
	return woken
}

func TestWorkersAreWokenForWorkThatPays(t *testing.T) {
	const µs, frame = time.Microsecond, 16 * time.Millisecond
	th, clock := &wakeBudget{credit: firstCredit}, time.Second
	if n := wakes(th, &clock, 1000, 15*µs, frame, 0); n != int(firstCredit/wakePrice) {
		t.Errorf("tiny frames woke a worker %d times", n)
	}
	if n := wakes(th, &clock, 1000, 200*µs, frame, 0.4); n != 999 {
		t.Errorf("%d of 1000 long frames woke a worker, want all but the first", n)
	}
	if n := wakes(th, &clock, 1000, 15*µs, frame, 0); n != int(maxCredit/wakePrice) {
		t.Errorf("after them, tiny frames woke a worker %d times", n)
	}
	if n := wakes(th, &clock, 5, 15*µs, 16*µs, 0); n != 1 {
		t.Errorf("five tiny loops in a row woke a worker %d times", n)
	}
}

func TestWorkThatBeganAloneGetsAWorkerWhenItLasts(t *testing.T) {
	th := new(wakeBudget)
	if th.allows(time.Second) || th.allows(time.Second+worthWaking-1) || !th.allows(time.Second+worthWaking) {
		t.Error("the wake is not due after worthWaking")
	}
}

func TestAPoolWithoutCreditHoldsBackTheWakeButNotForGood(t *testing.T) {
	if min(runtime.GOMAXPROCS(0), runtime.NumCPU()) < 2 {
		t.Skip("needs two cores")
	}
	p := NewPool(2)
	defer p.Close()
	p.wakeBudget.credit = 0
	helped := make(chan struct{})
	p.For(2, 1, func(_, lo, _ int) {
		if lo == 1 {
			close(helped)
			return
		}
		<-helped
		if !p.wakeBudget.alone() {
			t.Error("the worker was woken at once")
		}
	})
	if p.wakeBudget.alone() {
		t.Error("the loop is over, and still counts as running")
	}
}

func TestPollingGivesWayOnlyWhenAnotherPoolLacksACore(t *testing.T) {
	p, other := NewPool(1), &Pool{}
	p.cores.Store(2)
	h := &helper{pool: other, parked: true, bell: make(chan struct{}, 1)}
	awakeHelpers.Add(1) // the one that polls
	defer awakeHelpers.Add(-2)
	h.unpark()
	if !p.crowded() {
		t.Error("two workers and a caller fit on two cores")
	}
	p.cores.Store(3)
	if p.crowded() {
		t.Error("two workers and a caller do not fit on three cores")
	}
	p.cores.Store(2)
	h.sleep()
	if p.crowded() {
		t.Error("it gives way to a worker that is already running")
	}
}
