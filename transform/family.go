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
	f := familyOf(w)
	f.refresh()
	children := f.appendChildren(nil, e)
	slices.Sort(children)
	return children
}

// Destroy destroys entities with all their descendants. A plain [ecs.World.Destroy] leaves
// the children as roots. Jobs without a *ecs.World use [DestroyTree].
func Destroy(w *ecs.World, entities ...ecs.Entity) {
	f := familyOf(w)
	f.refresh()
	doomed := slices.DeleteFunc(append(f.doomed[:0], entities...), func(e ecs.Entity) bool { return !w.Alive(e) })
	f.doomed = nil // an observer of the destruction may call Destroy too
	doomed = withDescendants(doomed, f.appendChildren)
	w.Destroy(doomed...)
	f.doomed = doomed
}

// withDescendants extends roots with everything below them, and sorts the result.
func withDescendants(roots []ecs.Entity, appendChildren func([]ecs.Entity, ecs.Entity) []ecs.Entity) []ecs.Entity {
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
		all = appendChildren(all, all[i])
		all = all[:known+len(slices.DeleteFunc(all[known:], isRoot))]
	}
	slices.Sort(all)
	return all
}

// family is the resource behind Children and Destroy. It catches up only when it is asked,
// so a world that never asks pays nothing.
type family struct {
	changes *parentChanges
	forest  forest // may list children that have since died or lost their Parent
	doomed  []ecs.Entity
}

type parentChanges struct {
	ecs.Query
	Parent ecs.Read[Parent]
	_      ecs.Changed[Parent]
	_      ecs.With[ecs.Inactive] `ecs:"optional"`
	_      ecs.With[ecs.Prefab]   `ecs:"optional"`
}

func familyOf(w *ecs.World) *family {
	f := ecs.Resource[family](w)
	if f.changes == nil {
		f.changes = ecs.NewQuery[parentChanges](w)
	}
	return f
}

func (f *family) refresh() {
	for c := range f.changes.Chunks() {
		parents := f.changes.Parent.Read(c)
		for i, e := range c.Entities() {
			f.forest.link(e, parents[i].Entity)
		}
	}
	f.changes.Advance()
}

// appendChildren also drops the listed children that are no longer any.
func (f *family) appendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	listed := f.forest.appendChildren(dst, e)
	dst = listed[:len(dst)]
	for _, child := range listed[len(dst):] {
		if f.changes.Contains(child) {
			dst = append(dst, child)
		} else {
			f.forest.unlink(slotOf(child))
		}
	}
	return dst
}
