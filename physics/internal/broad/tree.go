// Package broad is the broad phase: it finds the boxes that overlap a box, among boxes that come, go and move.
//
// A [Tree] is a binary BVH that is updated cheaply and rebuilt now and then. A box that moves
// a little keeps its leaf, and the nodes above are refitted. A new one goes down the path that
// it enlarges least. Both make the tree worse, so each counts as "wear", and the tree is
// rebuilt once its wear would pay for that. A change then takes amortised constant time,
// however many boxes stand still.
//
// What a query finds depends only on the boxes. The order depends on history.
package broad

import "github.com/weft/weft/geom"

const (
	none = -1
	// loose is the item of an inner node that has yet to be fitted to a leaf that has moved.
	loose = -2

	// The wear of each kind of change, and what a tree bears for each of its leaves.
	moveWear, insertWear, wearPerLeaf = 1, 16, 12
	// maxDepth is the depth at which an insertion has the tree rebuilt.
	maxDepth = 56
)

// A Tree holds a box for each of some items, which are small numbers. The zero
// value is empty. After changes, it needs a [Tree.Commit] before it is queried.
type Tree struct {
	nodes   []node // the root is the first, and siblings are adjacent
	parents []int32
	vacant  []int32 // the first of each pair of unused nodes
	leaves  []int32 // by item: its node, or none
	count   int     // of leaves
	waiting []node  // leaves that are yet to be inserted
	wear    int
}

type node struct {
	box   geom.Box
	child int32 // the first of two, or zero in a leaf
	item  int32
}

// Set adds an item or moves it. Between commits, an item may be set only once, and
// not be removed after that.
func (t *Tree) Set(item int32, box geom.Box) {
	for int(item) >= len(t.leaves) {
		t.leaves = append(t.leaves, none)
	}
	if at := t.leaves[item]; at != none && t.nodes[at].box.Overlaps(box) {
		t.nodes[at].box = box
		for up := t.parents[at]; up != none && t.nodes[up].item != loose; up = t.parents[up] {
			t.nodes[up].item = loose
		}
		t.wear += moveWear
		return
	}
	t.Remove(item)
	t.waiting = append(t.waiting, node{box: box, item: item})
	t.wear += insertWear
}

// Remove removes an item, if it is there.
func (t *Tree) Remove(item int32) {
	if int(item) >= len(t.leaves) || t.leaves[item] == none {
		return
	}
	t.tighten()
	at := t.leaves[item]
	t.leaves[item] = none
	t.count--
	if at == 0 {
		t.nodes, t.parents, t.vacant = t.nodes[:0], t.parents[:0], t.vacant[:0]
		return
	}
	parent := t.parents[at]
	first := t.nodes[parent].child
	t.put(parent, t.nodes[2*first+1-at]) // the sibling
	t.vacant = append(t.vacant, first)
	t.refit(t.parents[parent])
}

// Commit readies the tree for queries.
func (t *Tree) Commit() {
	t.tighten()
	for len(t.waiting) > 0 && !t.worn() {
		last := len(t.waiting) - 1
		t.insert(t.waiting[last])
		t.waiting = t.waiting[:last]
	}
	if t.worn() {
		t.rebuild()
	}
}

func (t *Tree) worn() bool { return t.wear > wearPerLeaf*(t.count+len(t.waiting)) }

// AppendOverlaps appends the items whose boxes touch box.
func (t *Tree) AppendOverlaps(dst []int32, box geom.Box) []int32 {
	nodes := t.nodes
	if len(nodes) == 0 || !nodes[0].box.Overlaps(box) {
		return dst
	}
	// The stack holds nodes that are known to overlap. Each child is pushed, and
	// kept only if it does, since no branch predictor could guess that.
	var stack [maxDepth + 8]int32
	for top := 1; top > 0; {
		top--
		n := &nodes[stack[top]]
		if n.child == 0 {
			dst = append(dst, n.item)
			continue
		}
		children := nodes[n.child:][:2]
		a, b := &children[0].box, &children[1].box
		stack[top] = n.child
		top += below(&a.Min, &box.Max) & below(&box.Min, &a.Max)
		stack[top] = n.child + 1
		top += below(&b.Min, &box.Max) & below(&box.Min, &b.Max)
	}
	return dst
}

// Box returns the box of an item that is in the tree.
func (t *Tree) Box(item int32) geom.Box { return t.nodes[t.leaves[item]].box }

// Overlap reports whether two boxes touch, with a single branch to mispredict.
func Overlap(a, b *geom.Box) bool { return below(&a.Min, &b.Max)&below(&b.Min, &a.Max) != 0 }

// Select sets dst to those of the items whose boxes, beside them, touch box. It has no branch to mispredict.
func Select(dst, items []int32, boxes []geom.Box, box *geom.Box) []int32 {
	dst = append(dst[:0], items...)
	boxes = boxes[:len(items)]
	n := 0
	for i, item := range items {
		dst[n] = item
		n += below(&boxes[i].Min, &box.Max) & below(&box.Min, &boxes[i].Max)
	}
	return dst[:n]
}

// below returns 1 if a is at most b on every axis, and otherwise 0. It is half of a test of
// overlap, and as much of one as the compiler will inline.
func below(a, b *geom.Vec3) int { return atMost(a.X, b.X) & atMost(a.Y, b.Y) & atMost(a.Z, b.Z) }

func atMost(x, y float32) int {
	if x <= y {
		return 1
	}
	return 0
}

// put moves a node to another place.
func (t *Tree) put(at int32, n node) {
	t.nodes[at] = n
	if n.child == 0 {
		t.leaves[n.item] = at
	} else {
		t.parents[n.child], t.parents[n.child+1] = at, at
	}
}

// tighten fits the loose nodes, each once however many leaves have moved below it.
func (t *Tree) tighten() {
	if len(t.nodes) > 0 && t.nodes[0].item == loose {
		t.tightenFrom(&t.nodes[0])
	}
}

func (t *Tree) tightenFrom(n *node) {
	children := t.nodes[n.child:][:2]
	for i := range children {
		if children[i].item == loose {
			t.tightenFrom(&children[i])
		}
	}
	n.box = children[0].box.Union(children[1].box)
	n.item = 0
}

// refit fits a node to its children, and so on up as far as that changes anything.
func (t *Tree) refit(at int32) {
	for ; at != none; at = t.parents[at] {
		n := &t.nodes[at]
		box := t.nodes[n.child].box.Union(t.nodes[n.child+1].box)
		if box == n.box {
			return
		}
		n.box = box
	}
}

// newPair returns the first of two unused nodes.
func (t *Tree) newPair() int32 {
	if last := len(t.vacant) - 1; last >= 0 {
		first := t.vacant[last]
		t.vacant = t.vacant[:last]
		return first
	}
	t.nodes = append(t.nodes, node{}, node{})
	t.parents = append(t.parents, none, none)
	return int32(len(t.nodes) - 2)
}

func (t *Tree) insert(leaf node) {
	t.count++
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
		t.parents = append(t.parents, none)
		t.put(0, leaf)
		return
	}
	var at, depth int32
	for ; t.nodes[at].child != 0; depth++ {
		at = t.nodes[at].child
		if t.nodes[at+1].cost(leaf.box) < t.nodes[at].cost(leaf.box) {
			at++
		}
	}
	first := t.newPair()
	t.put(first, t.nodes[at])
	t.put(first+1, leaf)
	t.put(at, node{box: geom.EmptyBox(), child: first})
	t.refit(at)
	if depth >= maxDepth {
		t.wear = wearPerLeaf*(t.count+len(t.waiting)) + 1
	}
}

// cost returns how much the tree's boxes grow if box goes below n.
func (n *node) cost(box geom.Box) float32 {
	if n.child == 0 {
		return girth(n.box.Union(box))
	}
	return girth(n.box.Union(box)) - girth(n.box)
}

func girth(b geom.Box) float32 {
	size := b.Size()
	return size.X + size.Y + size.Z
}
