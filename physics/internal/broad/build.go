package broad

import "github.com/weft/weft/geom"

// rebuild makes a new tree of all the leaves, and of those that are waiting.
func (t *Tree) rebuild() {
	if len(t.nodes) > 0 {
		t.gather(0)
	}
	t.nodes, t.parents, t.vacant = t.nodes[:0], t.parents[:0], t.vacant[:0]
	t.count, t.wear = len(t.waiting), 0
	if t.count > 0 {
		t.nodes = append(t.nodes, node{})
		t.parents = append(t.parents, none)
		t.build(0, t.waiting, 0)
	}
	t.waiting = t.waiting[:0]
}

func (t *Tree) gather(at int32) {
	n := &t.nodes[at]
	if n.child == 0 {
		t.waiting = append(t.waiting, *n)
		return
	}
	t.gather(n.child)
	t.gather(n.child + 1)
}

func (t *Tree) build(at int32, leaves []node, depth int) {
	if len(leaves) == 1 {
		t.put(at, leaves[0])
		return
	}
	// Halving the rest of the way keeps any 2³⁰ leaves within maxDepth.
	cut := len(leaves) / 2
	if len(leaves) > 2 && depth < maxDepth-30 {
		if n := partition(leaves); n > 0 && n < len(leaves) {
			cut = n
		}
	}
	first := t.newPair()
	t.build(first, leaves[:cut], depth+1)
	t.build(first+1, leaves[cut:], depth+1)
	t.put(at, node{box: t.nodes[first].box.Union(t.nodes[first+1].box), child: first})
}

// partition cuts the leaves at the mean of their centres, across the axis along
// which those are most spread out. It returns how many it has put first.
func partition(leaves []node) (n int) {
	origin := leaves[0].box.Center()
	var sum, squares geom.Vec3
	for i := range leaves {
		d := leaves[i].box.Center().Sub(origin)
		sum, squares = sum.Add(d), squares.Add(d.Mul(d))
	}
	mean := sum.Scale(1 / float32(len(leaves)))
	spread, axis := squares.Sub(sum.Mul(mean)), geom.Vec3{Z: 1}
	switch {
	case spread.X >= spread.Y && spread.X >= spread.Z:
		axis = geom.Vec3{X: 1}
	case spread.Y >= spread.Z:
		axis = geom.Vec3{Y: 1}
	}
	cut := origin.Add(mean).Dot(axis)
	for i := range leaves {
		below := atMost(leaves[i].box.Center().Dot(axis), cut)
		leaves[i], leaves[n] = leaves[n], leaves[i]
		n += below
	}
	return n
}
