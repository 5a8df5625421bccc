package mem_test

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/weft/weft/internal/engine/mem"
)

// collectByHand leaves only the collections that the test asks for.
func collectByHand(t *testing.T) {
	was := debug.SetGCPercent(-1)
	t.Cleanup(func() { debug.SetGCPercent(was) })
}

func TestSpareMemoryGoesWithinThreeCollectionsOrOneOnceExpired(t *testing.T) {
	collectByHand(t)
	var left, expired mem.Spare[[1024]byte]
	left.Put(new([1024]byte))
	expired.Put(new([1024]byte))
	expired.Expire()
	if left.Get() == nil || expired.Get() == nil {
		t.Fatal("it has gone with no collection")
	}
	runtime.GC()
	if expired.Get() != nil {
		t.Error("expired memory has survived")
	}
	runtime.GC()
	runtime.GC()
	if left.Get() != nil {
		t.Error("memory that nobody uses has survived")
	}
}

func TestIdleParksOnlyMuchMemoryAndGivesUpWhatIsTooMuch(t *testing.T) {
	collectByHand(t)
	var idle mem.Idle[[]byte]
	scratch := make([]byte, mem.Small)
	if idle.Park(&scratch, 0, mem.Small) || scratch == nil {
		t.Error("a little memory was parked")
	}
	scratch = make([]byte, 2*mem.Small)
	use := func(times, used int) {
		for i := 0; i < times && scratch != nil; i++ {
			if !idle.Park(&scratch, used, len(scratch)) || scratch != nil {
				t.Fatal("much memory was not taken away")
			}
			idle.Resume(&scratch)
		}
	}
	for range 3 {
		use(20, 1)
		use(1, mem.Small)
	}
	if scratch == nil {
		t.Error("memory that is often needed has gone")
	}
	use(100, 1)
	if scratch != nil {
		t.Error("small uses keep much memory")
	}
}
