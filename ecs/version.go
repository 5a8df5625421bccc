package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// A Version is a reading of a counter that only rises, and never wraps.
//
// Each job takes the next global version when it runs, and stamps what it
// writes with that. The stamps of chunks can be compared with any job's last
// version. The order version of a type, that of a shared value and the schedule
// version can be compared only with earlier readings of themselves.
type Version uint64

// After reports whether v is newer than since: whether something has changed.
func (v Version) After(since Version) bool { return v > since }

// Version returns the global version: the last that a job has taken. It starts at 1.
func (w *World) Version() Version { return Version(w.core().Store.Global()) }

// ScheduleVersion returns a version that rises when a system is added or removed.
func (w *World) ScheduleVersion() Version { return Version(w.core().Scheduler.Version) }

// OrderVersion returns a version that rises with every structural change to an
// archetype that has T. It takes time in proportion to the number of those.
func OrderVersion[T any](w *World) Version {
	return Version(w.core().Type("OrderVersion", reflect.TypeFor[T](), world.AsAny).OrderVersion())
}

// SharedVersion returns a version that rises with every structural change to
// the entities that have the given value of a shared component.
func SharedVersion[T any](w *World, value T) Version {
	return valueVersion(w.core().Type("SharedVersion", reflect.TypeFor[T](), world.AsShared), mem.Of(&value))
}

func valueVersion(t *store.Type, value mem.Ptr) Version {
	var buf [64]byte
	return Version(t.ValueVersion(t.Value.AppendKey(buf[:0], value)))
}
