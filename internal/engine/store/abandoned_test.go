package store_test

import (
	"iter"
	"testing"
)

func survive(f func()) (raised any) {
	defer func() { raised = recover() }()
	f()
	return nil
}

func TestALoopThatAPanicHasEndedHoldsNoLock(t *testing.T) {
	s := newStore()
	survive(func() { loop(s, func() { panic("out") }) })
	if s.Guard.Free() || !s.Guard.Unlocked() || !s.Guard.Free() {
		t.Error("the loop was not counted, or is not dropped")
	}
}

func TestAPanicThatIsRecoveredInsideALoopLeavesItLocked(t *testing.T) {
	s := newStore()
	loop(s, func() {
		survive(func() { loop(s, func() { s.Guard.Refuse("Destroy") }) })
		s.Guard.DropEnded()
		if s.Guard.Unlocked() {
			t.Error("the outer loop has lost its lock")
		}
	})
	if !s.Guard.Unlocked() {
		t.Error("the lock outlives both loops")
	}
}

func TestALoopThatWaitsInPullKeepsItsLock(t *testing.T) {
	s := newStore()
	next, stop := iter.Pull(func(yield func(int) bool) { loop(s, func() { yield(0) }) })
	next()
	for attempt := range 2 {
		if s.Guard.Unlocked() {
			t.Errorf("attempt %d: the structure may change", attempt)
		}
		survive(func() { s.Guard.Refuse("Destroy") })
	}
	stop()
	if !s.Guard.Free() {
		t.Error("the lock outlives the loop")
	}
}
