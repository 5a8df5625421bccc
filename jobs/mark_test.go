package jobs

import (
	"math"
	"slices"
	"testing"
)

func TestMarksAreReadBackAtAnyDepth(t *testing.T) {
	want := []mark{math.MaxUint64, 0x1234_5678_9abc_def0, 1 << 60}
	for m := range mark(1000) {
		want = append(want, m+1)
	}
	var got []mark
	var descend func(rest []mark)
	descend = func(rest []mark) {
		if len(rest) == 0 {
			got = appendMarks(nil)
			return
		}
		rest[len(rest)-1].run(func() { descend(rest[:len(rest)-1]) })
	}
	descend(want)
	if !slices.Equal(got, want) {
		t.Errorf("read %x", got)
	}
	if outside := appendMarks(nil); outside != nil {
		t.Errorf("outside, read %x", outside)
	}
}

func TestAWaitOfALoopAllocatesNothing(t *testing.T) {
	s := &newWaiter(goal{mark: newMark()}).stall
	newMark().run(func() {
		if n := testing.AllocsPerRun(10, func() { s.begin(); s.end() }); n != 0 || len(s.marks) != 1 {
			t.Errorf("%v allocations, under the marks %x", n, s.marks)
		}
	})
}
