package bvh

import (
	"math"
	"strings"
	"testing"

	"github.com/weft/weft/geom"
)

func depthOf(nodes []Node, index int) (depth int) {
	for _, child := range nodes[index].Child {
		if child != 0 && !child.isLeaf() {
			depth = max(depth, depthOf(nodes, child.index()))
		}
	}
	return depth + 1
}

// Boxes that grow geometrically make the heuristic peel off a few at a time.
func TestDepthIsBoundedForAnyInput(t *testing.T) {
	const n = 20_000
	var b Builder
	items := b.Items(n)
	for i := range items {
		var p [3]float32
		p[i%3] = float32(math.Exp2(float64(i)*150/n - 90))
		items[i].Set(i, geom.BoxOf(geom.V3(p[0], p[1], p[2])).Grow(p[i%3]/4))
	}
	nodes := b.Build(nil, 1, func(leaf []Item) int { return int(leaf[0].ID) })
	if depth := depthOf(nodes, 0); depth != maxDepth {
		t.Errorf("the tree is %d deep; this input should take it to the limit of %d", depth, maxDepth)
	}
	var walk BoxWalk
	walk.Start(Bounds(nodes))
	seen := map[int]bool{}
	for leaf, ok := walk.NextLeaf(nodes); ok; leaf, ok = walk.NextLeaf(nodes) {
		seen[leaf] = true
	}
	if len(seen) != n {
		t.Errorf("the tree holds %d of %d items", len(seen), n)
	}
}

// comb returns the tree that fills a walk's stack most: full nodes, each with
// one child that goes on, and the deeper triangles above the others.
func comb(levels int) (nodes []Node, packets []Packet) {
	var grow func(levels int) Ref
	grow = func(levels int) Ref {
		if levels == 0 {
			y := float32(len(packets)) / 100
			p := Packet{ID: [Width]uint32{0, Unused, Unused, Unused, Unused, Unused, Unused, Unused}}
			p.Fill([]geom.Vec3{{X: -1, Y: y, Z: -1}, {Y: y, Z: 2}, {X: 1, Y: y, Z: -1}}, []uint32{0, 1, 2})
			p.ID[0] = uint32(len(packets))
			packets = append(packets, p)
			return leafRef(len(packets) - 1)
		}
		index := len(nodes)
		nodes = append(nodes, Node{})
		for slot := range Width {
			child := grow((levels - 1) * (slot / (Width - 1)))
			nodes[index].Child[slot] = child
		}
		return nodeRef(index)
	}
	grow(levels)
	Refit(nodes, func(leaf int) geom.Box { return packets[leaf].Bounds() })
	return nodes, packets
}

func TestValidateAcceptsOnlyTreesThatFitTheStack(t *testing.T) {
	nodes, packets := comb(maxDepth + 1)
	if err := Validate(nodes, packets, len(packets), 10); err == nil || !strings.Contains(err.Error(), "deep") {
		t.Errorf("a tree that is too deep gave %v", err)
	}
	nodes, packets = comb(maxDepth)
	if err := Validate(nodes, packets, len(packets), 10); err != nil {
		t.Fatal(err)
	}
	var ray RayWalk
	var box BoxWalk
	ray.Start(geom.Vec3{Y: 1}, geom.Vec3{Y: -1}, 2, 2)
	box.Start(Bounds(nodes))
	ray.NextLeaf(nodes)
	box.NextLeaf(nodes)
	if ray.depth != stackSize-1 || box.depth != stackSize-1 {
		t.Errorf("at the first leaf the stacks hold %d and %d, want %d", ray.depth, box.depth, stackSize-1)
	}
}
