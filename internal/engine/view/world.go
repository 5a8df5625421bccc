// Package view is the engine's interface for the inspector. Its types hide their fields, and
// their methods only read. There are four exceptions: [World.Attach], [World.Mark] and
// [Observer.Meter], which change no result, and [World.Edit].
//
// The types are handles: they are small, comparable, and zero for none.
package view

import (
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Entity is a handle.
type Entity = store.Entity

// Version is a reading of one of the world's clocks.
type Version = store.Version

// A Mark names a moment in a world's history.
type Mark = store.Mark

// World is an ecs.World as this package sees it.
type World world.World

// Of returns the engine's side of a *ecs.World.
func Of(w world.Housed) *World { return (*World)(world.Of(w)) }

func (w *World) parts() *world.Core { return (*world.World)(w).Core() }

// Between panics unless the world is between updates, and outside loops.
func (w *World) Between(op string) { w.parts().Between(op) }

// Updating reports whether an update is in progress.
func (w *World) Updating() bool { return w.parts().Scheduler.Updating() }

// Tick returns the number of updates completed.
func (w *World) Tick() uint64 { return w.parts().Scheduler.Clock.Tick }

// Workers returns the size of the pool.
func (w *World) Workers() int { return w.parts().Scheduler.Pool.Workers() }

// Len returns the number of entities.
func (w *World) Len() int { return w.parts().Store.Entities.Len() }

// Now returns the number that direct writes are stamped with.
func (w *World) Now() Version { return w.parts().Store.Now() }

// Changes counts structural changes. Each voids every Chunk, Row and Cells.
func (w *World) Changes() Version { return w.parts().Store.Changes() }

// Roster rises when a system is added or removed.
func (w *World) Roster() Version { return w.parts().Scheduler.Version }

// Mark marks the present.
func (w *World) Mark() Mark { return w.parts().Store.Mark() }

// Happened reports whether a mark is still in the world's past, so that an id means the entity that it meant then.
func (w *World) Happened(m Mark) bool { return w.parts().Store.Happened(m) }
