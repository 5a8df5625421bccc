package collide

import (
	"fmt"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// A World is a set of bodies under a BVH. Bodies are numbered from zero in the
// order they were added. The zero World is empty and ready to use.
//
// Any number of goroutines may query a world at once, while none changes it.
// A query after Add or Move, with no Build or Refit in between, panics.
type World struct {
	bodies []placed
	nodes  []bvh.Node
	// outside lists the bodies that every query visits because they are not in
	// the tree: planes, or all the bodies if they are too few to need one.
	outside []int32
	builder bvh.Builder

	added, moved bool // since the tree was last made to fit
}

// fewBodies is the most for which a tree costs more than it saves.
const fewBodies = 2

// Reset removes all bodies and keeps the memory.
func (w *World) Reset() {
	clear(w.bodies) // lets go of their meshes
	*w = World{bodies: w.bodies[:0], nodes: w.nodes[:0], outside: w.outside[:0], builder: w.builder}
}

// Add adds a body and returns its number. A body with an invalid collider or
// transform is an error, and is not added.
func (w *World) Add(b Body) (int, error) {
	i := len(w.bodies)
	w.bodies = append(w.bodies, placed{})
	if err := w.bodies[i].set(b); err != nil {
		w.bodies[i], w.bodies = placed{}, w.bodies[:i]
		return -1, fmt.Errorf("%w (ID %d)", err, b.ID)
	}
	w.added = true
	return i, nil
}

// Move gives body i a new transform. An invalid one is an error, and the body
// stays where it was.
func (w *World) Move(i int, to geom.TRS) error {
	p := w.body("Move", i)
	if err := p.move(to); err != nil {
		return fmt.Errorf("%w (ID %d)", err, p.ID)
	}
	w.moved = true
	return nil
}

// Len returns the number of bodies.
func (w *World) Len() int { return len(w.bodies) }

// Body returns body i.
func (w *World) Body(i int) Body { return w.body("Body", i).Body }

// Bounds returns the box around body i, which [World.AppendOverlaps] tests.
func (w *World) Bounds(i int) geom.Box { return w.body("Bounds", i).bounds }

func (w *World) body(operation string, i int) *placed {
	if i < 0 || i >= len(w.bodies) {
		panic(fmt.Sprintf("collide: %s of body %d in a world of %d: use a number that Add returned since the last Reset", operation, i, len(w.bodies)))
	}
	return &w.bodies[i]
}

// Build makes a new BVH over the bodies.
func (w *World) Build() {
	w.fitMeshes()
	w.outside = w.outside[:0]
	items := w.builder.Items(len(w.bodies))[:0]
	for i := range w.bodies {
		if p := &w.bodies[i]; p.kind == KindPlane || len(w.bodies) <= fewBodies {
			w.outside = append(w.outside, int32(i))
		} else {
			items = items[:len(items)+1]
			items[len(items)-1].Set(i, p.leafBox())
		}
	}
	w.builder.Items(len(items))
	w.nodes = w.builder.Build(w.nodes, 1, func(leaf []bvh.Item) int { return int(leaf[0].ID) })
	w.added, w.moved = false, false
}

// Refit fits the BVH to moved bodies and changed meshes. It is quicker than
// Build, but queries slow down as bodies stray from those they were built
// beside. If bodies have been added, Refit is Build.
func (w *World) Refit() {
	if w.added {
		w.Build()
		return
	}
	w.fitMeshes()
	bvh.Refit(w.nodes, func(i int) geom.Box { return w.bodies[i].leafBox() })
	w.moved = false
}

func (w *World) fitMeshes() {
	for i := range w.bodies {
		if p := &w.bodies[i]; p.Mesh != nil {
			p.fit()
		}
	}
}

func (w *World) mustBeBuilt() {
	if w.added || w.moved {
		panic("collide: query of a World that has changed: call Build or Refit after Add and Move")
	}
}

// AppendOverlaps appends the numbers of the bodies whose bounds touch box, in
// no particular order, leaving out those on any of the ignored layers. A plane
// counts if the box reaches it or lies below it.
func (w *World) AppendOverlaps(dst []int, box geom.Box, ignore Layers) ([]int, error) {
	w.mustBeBuilt()
	if err := checkBox(box); err != nil || box.IsEmpty() {
		return dst, err
	}
	test := func(i int) {
		if p := &w.bodies[i]; p.Layers&ignore == 0 && p.touches(box) {
			dst = append(dst, i)
		}
	}
	for _, i := range w.outside {
		test(int(i))
	}
	var walk bvh.BoxWalk
	walk.Start(box)
	for {
		i, ok := walk.NextLeaf(w.nodes)
		if !ok {
			return dst, nil
		}
		test(i)
	}
}

func checkBox(box geom.Box) error {
	if !box.Min.IsFinite() || !box.Max.IsFinite() {
		return fmt.Errorf("collide: query box is %v; it must be finite", box)
	}
	return nil
}
