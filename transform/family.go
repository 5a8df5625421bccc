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
	for _, e := range doomed {
		f.forget(e)
	}
	if cap(doomed) <= fewNodes {
		f.doomed = doomed
	}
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

// fewNodes is the size of hierarchy up to which its memory is simply kept.
const fewNodes = 1 << 13

// family is the resource behind Children and Destroy. It catches up only when it is asked,
// so a world that never asks pays nothing.
type family struct {
	changes *parentChanges
	forest  forest // may list children that have since died or lost their Parent
	doomed  []ecs.Entity
	// lossy is set if the forest has cut a child loose, and stale if changes do not tell all that it lacks.
	lossy, stale bool
}

type parents struct {
	everyone
	Parent ecs.Read[Parent]
}

type parentChanges struct {
	parents
	_   ecs.Changed[Parent]
	All parents
}

func familyOf(w *ecs.World) *family {
	f := ecs.Resource[family](w)
	if f.changes == nil {
		f.changes, f.forest.alive = ecs.NewQuery[parentChanges](w), w.Alive
	}
	return f
}

// OnRestore has the children that were cut loose listed again: their parents may be back.
func (f *family) OnRestore() { f.stale = f.stale || f.lossy }

// shrink drops the forest if it is mostly of the dead, given how many entities have a Parent.
func (f *family) shrink(children int) {
	if f.forest.nodes.Len() > 4*children+fewNodes {
		f.forest, f.stale = forest{alive: f.forest.alive}, true
	}
}

func (f *family) refresh() {
	if f.forest.nodes.Len() > fewNodes {
		f.shrink(f.changes.All.Count())
	}
	q := &f.changes.parents
	if f.stale {
		q, f.stale, f.lossy = &f.changes.All, false, false
	}
	for c := range q.Chunks() {
		parents := q.Parent.Read(c)
		for i, e := range c.Entities() {
			f.forest.link(f.forest.node(e), parents[i].Entity)
		}
	}
	f.lossy, f.forest.loose = f.lossy || len(f.forest.loose) > 0, nil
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
			f.forget(child)
		}
	}
	return dst
}

func (f *family) forget(child ecs.Entity) {
	if n := f.forest.nodes.Get(child); n != nil {
		f.forest.unlink(n)
		f.forest.prune(n)
	}
}
