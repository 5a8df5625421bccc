package bvh

import (
	"math/bits"
	"slices"

	"github.com/weft/weft/geom"
)

// An Item is a box to be placed in a tree, laid out as one vector. The upper
// corner is negated so that a single lane-wise minimum unites two boxes.
type Item struct {
	low     geom.Vec3
	ID      uint32
	negHigh geom.Vec3
	_       uint32
}

// Set makes the item the given box. It stores no negative zero, on which
// processors disagree about the minimum.
func (it *Item) Set(id int, b geom.Box) {
	it.low = geom.Vec3{}.Add(b.Min)
	it.ID = uint32(id)
	it.negHigh = geom.Vec3{}.Sub(b.Max)
}

func (it *Item) box() geom.Box { return geom.Box{Min: it.low, Max: geom.Vec3{}.Sub(it.negHigh)} }

// A Builder holds the working memory of a build. The zero value is ready to use.
type Builder struct {
	// A split copies a span from one of these to the same place in the other.
	items [2][]Item
	bins  bins

	nodes     []Node
	leafShift int // a leaf holds up to 1<<leafShift items
}

// A span is a run of items that will become a node or a leaf.
type span struct {
	extent
	start, end int
	side       int // which of Builder.items holds it
}

func (s *span) len() int { return s.end - s.start }

// Items returns n items for the caller to set before it calls Build.
func (b *Builder) Items(n int) []Item {
	for side, items := range b.items {
		b.items[side] = slices.Grow(items[:0], n)[:n]
	}
	return b.items[0]
}

// Build arranges the items in a tree, reusing the memory of nodes. It passes
// each leaf's items, at most leafSize (a power of two), to leaf, which returns
// the number to store for them.
func (b *Builder) Build(nodes []Node, leafSize int, leaf func([]Item) int) []Node {
	b.nodes, b.leafShift = nodes[:0], bits.TrailingZeros(uint(leafSize))
	if all := (span{end: len(b.items[0])}); all.len() > 0 {
		measure(b.items[0], &all.extent)
		b.node(&all, maxDepth, leaf)
	}
	nodes = b.nodes
	b.nodes = nil
	return nodes
}

func (b *Builder) itemsOf(s *span) []Item { return b.items[s.side][s.start:s.end] }

func (b *Builder) fitsLeaf(s *span) bool { return s.len() <= 1<<b.leafShift }

// node builds a subtree of at most the given levels. It gets a wide node from
// binary splits, by splitting the child with the largest surface until the
// node is full.
func (b *Builder) node(all *span, levels int, leaf func([]Item) int) Ref {
	// If one lopsided split could leave more than the levels below can hold,
	// give up on quality and halve by count. That bounds the depth for any input.
	balance := uint64(all.len()) > 1<<(3*(levels-1)+b.leafShift)

	var children [Width]span
	var weights [Width]float32
	children[0] = *all
	weights[0] = b.weight(all, balance)
	n := 1
	for ; n < Width; n++ {
		heaviest := 0
		for i, w := range weights[:n] {
			if w > weights[heaviest] {
				heaviest = i
			}
		}
		if weights[heaviest] < 0 {
			break
		}
		left, right := &children[heaviest], &children[n]
		b.split(left, right, balance)
		weights[heaviest], weights[n] = b.weight(left, balance), b.weight(right, balance)
	}

	index := len(b.nodes)
	b.nodes = append(b.nodes, emptyNode)
	for slot := range n {
		child := &children[slot]
		var ref Ref
		if b.fitsLeaf(child) {
			ref = leafRef(leaf(b.itemsOf(child)))
		} else {
			ref = b.node(child, levels-1, leaf)
		}
		b.nodes[index].Child[slot] = ref
		b.nodes[index].setBox(slot, child.bounds.box())
	}
	return nodeRef(index)
}

var emptyNode = func() (n Node) {
	for slot := range Width {
		n.setBox(slot, geom.EmptyBox())
	}
	return n
}()

// weight says how much a span deserves to be split; it is negative for a leaf.
func (b *Builder) weight(s *span, balance bool) float32 {
	switch {
	case b.fitsLeaf(s):
		return -1
	case balance:
		return float32(s.len())
	}
	return s.bounds.halfArea()
}

// split moves part of left's items to right, and leaves neither empty.
func (b *Builder) split(left, right *span, balance bool) {
	items := b.itemsOf(left)
	count := (len(items) + 1) / 2 // also the answer when all centres coincide
	if !balance && len(items) > 2 {
		if p, ok := b.bins.bestPlane(items, &left.centres, b.leafShift); ok {
			left.side ^= 1
			count = partition(b.itemsOf(left), items, &p)
		}
	}
	right.start, right.end, right.side = left.start+count, left.end, left.side
	left.end = right.start
	measure(b.itemsOf(left), &left.extent)
	measure(b.itemsOf(right), &right.extent)
}
