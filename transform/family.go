package transform

import (
	"slices"

	"github.com/weft/weft/ecs"
)

// Children returns the entities whose [Parent] is e, in ascending order. It is up to date
// whether or not the system has run. Call it between updates, or in a job that has a
// *ecs.World.
func Children(w *ecs.World, e ecs.Entity) []ecs.Entity {
	if !w.Alive(e) {
		return nil
	}
	return familyOf(w).query.ByParent.AppendEntities(nil, e)
}

// Destroy destroys entities with all their descendants. A plain [ecs.World.Destroy] leaves
// the children as roots. Jobs without a *ecs.World use [DestroyTree].
func Destroy(w *ecs.World, entities ...ecs.Entity) {
	f := familyOf(w)
	doomed := slices.DeleteFunc(append(f.doomed[:0], entities...), func(e ecs.Entity) bool { return !w.Alive(e) })
	f.doomed = nil // an observer of the destruction may call Destroy too
	doomed = withDescendants(doomed, f.query.ByParent)
	w.Destroy(doomed...)
	if cap(doomed) <= fewNodes {
		f.doomed = doomed
	}
}

// withDescendants extends roots with everything below them, and sorts the result.
func withDescendants(roots []ecs.Entity, byParent ecs.Index[Parent, ecs.Entity]) []ecs.Entity {
	slices.Sort(roots)
	all := slices.Compact(roots)
	n := len(all)
	// With one parent each, only a root can be reached twice: from another, or round a cycle.
	isRoot := func(e ecs.Entity) bool {
		_, found := slices.BinarySearch(all[:n], e)
		return found
	}
	for i := 0; i < len(all); i++ {
		known := len(all)
		if 8*known > 7*cap(all) { // append grows a long list by only a quarter
			all = slices.Grow(all, known)
		}
		all = byParent.AppendEntities(all, all[i])
		all = all[:known+len(slices.DeleteFunc(all[known:], isRoot))]
	}
	slices.Sort(all)
	return all
}

// fewNodes is the size of hierarchy up to which its memory is simply kept.
const fewNodes = 1 << 13

// family is the resource behind Children and Destroy. Its index catches up only when it is asked.
type family struct {
	query  *children
	doomed []ecs.Entity
}

type children struct {
	ecs.Query
	ByParent ecs.Index[Parent, ecs.Entity] `ecs:"prefabs"`
}

func familyOf(w *ecs.World) *family {
	f := ecs.Resource[family](w)
	if f.query == nil {
		f.query = ecs.NewQuery[children](w)
	}
	return f
}
