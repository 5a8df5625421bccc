package bvh

import "github.com/weft/weft/geom"

// A BoxWalk yields the leaves whose boxes touch a box.
type BoxWalk struct {
	box   geom.Box
	depth uint32
	stack [stackSize]Ref
}

// Start aims the walk from the root of a tree. The box must hold no NaN.
func (w *BoxWalk) Start(box geom.Box) {
	// A box that spanned all numbers would touch the empty boxes of unused slots.
	box.Max.X = min(box.Max.X, 2*MaxCoordinate)
	w.box = box
	w.depth = 1
	w.stack[0] = 0
}

// NextLeaf returns the next leaf.
func (w *BoxWalk) NextLeaf(nodes []Node) (leaf int, ok bool) {
	if len(nodes) == 0 {
		return 0, false
	}
	ref := boxLeaf(w, nodes)
	return ref.index(), ref != 0
}

func boxLeafGo(w *BoxWalk, nodes []Node) Ref {
	for w.depth > 0 {
		w.depth--
		top := w.stack[w.depth]
		if top.isLeaf() {
			return top
		}
		n := &nodes[top.index()]
		for slot, child := range &n.Child {
			if n.box(slot).Overlaps(w.box) {
				w.stack[w.depth] = child
				w.depth++
			}
		}
	}
	return 0
}
