package ecs

import "github.com/weft/weft/internal/engine/world"

// A Snapshot is a world as it was between two updates. It never changes, and
// can be restored any number of times.
type Snapshot struct{ kept }

type kept = world.Kept

// Tick returns the number of updates that the world had completed.
func (s Snapshot) Tick() uint64 { return world.SnapshotOf(s).Tick() }

// A Saver is a resource, a job or an observer that has state which a replay
// depends on. Snapshots leave all others alone. One that only keeps a cache of
// the world needs no more than a method OnRestore(), which [World.Restore] calls after those.
type Saver interface {
	// SaveState returns a copy of the state that nothing will change.
	SaveState() any
	// RestoreState puts back what SaveState returned. It may get the same state
	// again later, so it must not change it.
	RestoreState(state any)
}

// Snapshot records all that a replay depends on: entities, the ids to come, the
// order of rows, links, events, time, the seed, what each job has seen, and
// every [Saver]. Blocks that have not been written since the last snapshot or
// restore are shared with it, so the cost follows what has changed.
//
// Slices and maps in components are copied. A pointer, interface, function or
// channel is an error that names the field, unless the field is tagged
// `ecs:"immutable"`, a promise that what it refers to never changes.
func (w *World) Snapshot() (Snapshot, error) {
	state, err := w.core().Snapshot()
	return Snapshot{world.Keep(state)}, err
}

// Restore takes the world back, or forward, to one of its own snapshots. Each job
// then has exactly the unseen changes that it had then, and no observer is called.
// Only presentation systems and observers, and queries outside systems, hear what
// the restore altered: through change filters, [Added], [Removed] and their triggers.
func (w *World) Restore(s Snapshot) { w.core().Restore(world.SnapshotOf(s)) }

// Hash returns a digest of the entities, with their ids, order, components and
// links. Worlds that have been through the same calls have the same hash, on
// any platform and with any number of workers.
func (w *World) Hash() uint64 { return w.core().Hash() }
