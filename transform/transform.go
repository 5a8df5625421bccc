// Package transform places entities in the world, each relative to its parent.
//
// Give an entity a [Local] and a [World], and a [Parent] unless it is a root. The system
// that [AddSystems] adds keeps each World up to date, on all workers. It recomputes only
// the chunks that have changed and the entities below them, so a hierarchy at rest costs
// next to nothing and wakes no Changed filter.
//
// To draw smoothly what moves in fixed steps, use [Interpolated] and [AddInterpolatedSystems].
package transform

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// Local is an entity's transform relative to its parent, or to the world if it has none.
// The zero value has a scale of zero: start from [At].
type Local struct{ geom.TRS }

// At returns the Local that is at (x, y, z), with no rotation and a scale of 1.
func At(x, y, z float32) Local { return Local{geom.At(geom.V3(x, y, z))} }

// World is the matrix from an entity's own space to the world's. The system writes it:
// to move an entity, change its [Local].
type World struct{ geom.Mat4 }

// Parent makes an entity's [Local] relative to another entity. Add, set and remove it like
// any component. An entity whose parent is dead, or lacks a Local or a World, is a root.
type Parent struct{ Entity ecs.Entity }

// DestroyTree is [Destroy] for jobs, which add it through their commands. The entity and
// its descendants are destroyed at the sync point after the system next runs.
type DestroyTree struct{}

// AddSystems adds the system "transform" to g. Add it after whatever writes [Local], and
// before whatever reads [World].
//
// If parents form a cycle, the entities on it and below it keep their World, and each
// update that finds them changed returns an error that names one.
func AddSystems(g *ecs.Group) *ecs.System {
	return g.AddSystem("transform", newPropagate(g.World()))
}
