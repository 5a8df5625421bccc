// Package bvh builds and walks eight-wide bounding volume hierarchies.
//
// A tree is a slice of nodes with the root first and every child after its
// parent. It holds no pointers, so it can be used straight from a file once
// [Validate] has accepted it. A leaf is only a number: a [Packet] of triangles
// for a mesh, a body for a world.
//
// The hot loops exist twice, in portable Go and in AVX2 written by ./gen. Both
// do the same arithmetic in the same order, so they build the same trees, visit
// leaves in the same order and return the same bits.
package bvh

import (
	"math"

	"github.com/weft/weft/geom"
)

const (
	// Width is the number of children of a node and of triangles in a packet.
	Width = 8

	// MaxItems is the most triangles or boxes that a tree can hold.
	MaxItems = 1 << 28

	// MaxCoordinate bounds every number in a box or ray. It leaves room to add,
	// pad and invert them without overflow, so that no box test meets a NaN.
	MaxCoordinate = 1e36

	// maxDepth bounds the levels of nodes, and with them a walk's stack: each
	// level leaves at most Width-1 siblings waiting.
	maxDepth  = 12
	stackSize = maxDepth*(Width-1) + 1
)

var inf = float32(math.Inf(1))

// A Ref is the index of a node or a leaf, times two, plus one for a leaf. Zero
// marks an unused slot, as the root is nobody's child.
type Ref uint32

func nodeRef(i int) Ref { return Ref(i << 1) }
func leafRef(i int) Ref { return Ref(i<<1 | 1) }

func (r Ref) isLeaf() bool { return r&1 != 0 }
func (r Ref) index() int   { return int(r >> 1) }

// A Node holds the boxes of its children, a vector's worth for each plane.
// An unused slot has the empty box, which no walk enters.
type Node struct {
	Planes [3][2][Width]float32 // axis, low or high, slot
	Child  [Width]Ref
}

func (n *Node) setBox(slot int, b geom.Box) {
	p := &n.Planes
	p[0][0][slot], p[1][0][slot], p[2][0][slot] = b.Min.X, b.Min.Y, b.Min.Z
	p[0][1][slot], p[1][1][slot], p[2][1][slot] = b.Max.X, b.Max.Y, b.Max.Z
}

func (n *Node) box(slot int) geom.Box {
	p := &n.Planes
	return geom.Box{
		Min: geom.V3(p[0][0][slot], p[1][0][slot], p[2][0][slot]),
		Max: geom.V3(p[0][1][slot], p[1][1][slot], p[2][1][slot]),
	}
}

func (n *Node) bounds() geom.Box {
	p := &n.Planes
	return geom.Box{
		Min: geom.V3(lowest(&p[0][0]), lowest(&p[1][0]), lowest(&p[2][0])),
		Max: geom.V3(highest(&p[0][1]), highest(&p[1][1]), highest(&p[2][1])),
	}
}

func lowest(v *[Width]float32) float32 {
	return min(min(v[0], v[1]), min(v[2], v[3]), min(v[4], v[5]), min(v[6], v[7]))
}

func highest(v *[Width]float32) float32 {
	return max(max(v[0], v[1]), max(v[2], v[3]), max(v[4], v[5]), max(v[6], v[7]))
}

// Bounds returns the box around a whole tree.
func Bounds(nodes []Node) geom.Box {
	if len(nodes) == 0 {
		return geom.EmptyBox()
	}
	return nodes[0].bounds()
}

// Refit recomputes every box of a tree from the boxes of its leaves.
func Refit(nodes []Node, leafBox func(leaf int) geom.Box) {
	for i := len(nodes) - 1; i >= 0; i-- {
		n := &nodes[i]
		for slot, child := range &n.Child {
			if child.isLeaf() {
				n.setBox(slot, leafBox(child.index()))
			} else if child != 0 {
				n.setBox(slot, nodes[child.index()].bounds())
			}
		}
	}
}

// Within reports whether no component of v is NaN or larger in size than limit.
func Within(v geom.Vec3, limit float32) bool {
	return max(magnitude(v.X), magnitude(v.Y), magnitude(v.Z)) <= math.Float32bits(limit)
}

// Reach returns the size of the largest component of v.
func Reach(v geom.Vec3) float32 {
	return math.Float32frombits(max(magnitude(v.X), magnitude(v.Y), magnitude(v.Z)))
}

// magnitude returns bits that order like |x|, with NaN above infinity.
func magnitude(x float32) uint32 { return math.Float32bits(x) &^ signBit }

const signBit = 1 << 31
