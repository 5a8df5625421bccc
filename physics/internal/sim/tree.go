package sim

import (
	"github.com/weft/weft/collide"
)

// refitsPerBuild is how often a tree is refitted before it is built afresh.
const refitsPerBuild = 30

// A tree is a BVH over some of the bodies. They are added in the order of their
// indices, so that ties between hits do not depend on the tree's history.
type tree struct {
	collide.World
	bodies  []int32 // by number in the tree
	numbers []int32 // by body, or nowhere
	stale   bool    // whether bodies have come or gone
	moved   bool
	refits  int
}

func (w *World) treeOf(b *Body) *tree {
	if b.Def.Motion == Static {
		return &w.static
	}
	return &w.moving
}

// restructure notes that b enters or leaves its tree.
func (w *World) restructure(b *Body) {
	if b.Def.Collider.Kind != collide.KindNone {
		w.treeOf(b).stale = true
	}
}

func (t *tree) move(i int32, b *Body) {
	if t.stale || b.Def.Collider.Kind == collide.KindNone {
		return
	}
	// A body that has left the range of coordinates leaves the tree at the next build.
	if t.numbers[i] == nowhere || t.Move(int(t.numbers[i]), b.transform()) != nil {
		t.stale = true
	}
	t.moved = true
}

// Index brings the trees up to date with the bodies.
func (w *World) Index() {
	if w.static.stale {
		w.stats.StaticBuilds++
	}
	w.index(&w.static)
	w.index(&w.moving)
}

func (w *World) index(t *tree) {
	switch {
	case t.stale:
		w.fill(t)
		fallthrough
	case t.moved && t.refits == refitsPerBuild:
		t.Build()
		t.refits = 0
	case t.moved:
		t.Refit()
		t.refits++
	}
	t.stale, t.moved = false, false
}

func (w *World) fill(t *tree) {
	t.Reset()
	t.bodies, t.numbers = t.bodies[:0], resize(t.numbers, len(w.bodies.items))
	for i := range w.bodies.items {
		b := &w.bodies.items[i]
		t.numbers[i] = nowhere
		if b.Def.Collider.Kind == collide.KindNone || w.treeOf(b) != t {
			continue
		}
		n, err := t.Add(collide.Body{Collider: b.Def.Collider, Transform: b.transform(), Layers: b.Def.Layers, ID: b.Def.ID})
		if err == nil {
			t.bodies, t.numbers[i] = append(t.bodies, int32(i)), int32(n)
		}
	}
}

// Trees returns the static and the moving bodies, for queries.
func (w *World) Trees() [2]*collide.World {
	return [...]*collide.World{&w.static.World, &w.moving.World}
}

// sameStatics reports whether two lists of bodies give the same static tree.
func sameStatics(a, b []Body) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for i := range a {
		x, y := &a[i], &Body{}
		if i < len(b) {
			y = &b[i]
		}
		if (x.Def.Motion == Static || y.Def.Motion == Static) && (x.Def != y.Def || x.Pose != y.Pose) {
			return false
		}
	}
	return true
}
