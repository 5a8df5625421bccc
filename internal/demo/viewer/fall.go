package viewer

import (
	"sync/atomic"

	"github.com/weft/weft/ecs"
)

// fall holds back the ragdolls' fall until a page has drawn them, and plays it again on request.
type fall struct {
	seen, replay atomic.Bool

	release func() // nil unless the fall is held
	start   *ecs.Snapshot
}

// fallState is "held", "released", or empty if nobody falls.
type fallState string

func (f *fall) state() fallState {
	switch {
	case f.release != nil:
		return "held"
	case f.start != nil:
		return "released"
	}
	return ""
}

// step does what the pages have asked for, between two updates.
func (f *fall) step(w *ecs.World) error {
	if f.replay.Swap(false) && f.start != nil {
		w.Restore(*f.start)
	}
	if f.release == nil || !f.seen.Load() {
		return nil
	}
	f.release()
	f.release = nil
	start, err := w.Snapshot()
	if err == nil {
		f.start = &start
	}
	return err
}
