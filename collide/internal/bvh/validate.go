package bvh

import (
	"fmt"

	"github.com/weft/weft/geom"
)

// Validate checks a mesh's tree from an untrusted source. The assembly checks
// no bounds, and relies on this: every reference is in range, the nodes form a
// tree that is shallow enough for a walk's stack, and unused slots cannot be
// entered. It also checks that each box is exactly that of its contents, that
// corners are within limit and that there are that many triangles, numbered
// from zero, so a tree that passes gives right answers.
func Validate(nodes []Node, packets []Packet, triangles int, limit float32) error {
	if triangles < 0 || triangles > min(MaxItems, Width*len(packets)) {
		return fmt.Errorf("%d triangles do not fit in %d leaves", triangles, len(packets))
	}
	v := validator{nodes: nodes, packets: packets, limit: limit, seen: make([]bool, triangles)}
	if len(nodes) > 0 {
		if _, err := v.node(0, maxDepth); err != nil {
			return err
		}
	}
	if v.nextNode != len(nodes) || v.nextPacket != len(packets) || v.triangles != triangles {
		return fmt.Errorf("the tree reaches %d of %d nodes, %d of %d leaves and %d of %d triangles",
			v.nextNode, len(nodes), v.nextPacket, len(packets), v.triangles, triangles)
	}
	return nil
}

// A validator expects nodes and packets in depth-first order, as the builder
// writes them. That rules out cycles and shared subtrees at no cost.
type validator struct {
	nodes   []Node
	packets []Packet
	limit   float32

	nextNode, nextPacket, triangles int
	seen                            []bool
}

func (v *validator) node(index, levels int) (box geom.Box, err error) {
	if index != v.nextNode || index >= len(v.nodes) {
		return box, fmt.Errorf("node %d is out of place", index)
	}
	if levels == 0 {
		return box, fmt.Errorf("the tree is more than %d levels deep", maxDepth)
	}
	v.nextNode++
	n := &v.nodes[index]
	for slot, child := range &n.Child {
		switch {
		case child.isLeaf():
			box, err = v.packet(child.index())
		case child != 0:
			box, err = v.node(child.index(), levels-1)
		case slot == 0:
			err = fmt.Errorf("node %d is empty", index)
		default:
			box = geom.EmptyBox()
		}
		if err != nil {
			return box, err
		}
		if box != n.box(slot) {
			return box, fmt.Errorf("box %d of node %d does not fit its contents", slot, index)
		}
	}
	return n.bounds(), nil
}

func (v *validator) packet(index int) (box geom.Box, err error) {
	if index != v.nextPacket || index >= len(v.packets) {
		return box, fmt.Errorf("leaf %d is out of place", index)
	}
	v.nextPacket++
	p := &v.packets[index]
	for lane, id := range &p.ID {
		a, b, c := p.Corner(lane, 0), p.Corner(lane, 1), p.Corner(lane, 2)
		switch {
		case !Within(a, v.limit) || !Within(b, v.limit) || !Within(c, v.limit):
			return box, fmt.Errorf("leaf %d has a corner that is not finite or is beyond %g", index, v.limit)
		case id == Unused && a == b && b == c:
		case id >= uint32(len(v.seen)) || v.seen[id]:
			return box, fmt.Errorf("leaf %d has triangle %d, which is out of range or repeated", index, id)
		default:
			v.seen[id] = true
			v.triangles++
		}
	}
	return p.Bounds(), nil
}
