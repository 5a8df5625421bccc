package collide

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// A BakedMesh is the root of a blob of triangles and their BVH, which is used
// as it is loaded. [BakeMesh] makes one.
type BakedMesh struct {
	nodes     blob.Array[bvh.Node]
	packets   blob.Array[bvh.Packet]
	bounds    geom.Box
	triangles uint32
}

// BakeMesh returns a collider for the triangles that each three indices name.
// It keeps neither slice. The errors are those of [Mesh.Build].
func BakeMesh(vertices []geom.Vec3, indices []uint32) (Collider, error) {
	var m Mesh
	if err := m.Build(vertices, indices); err != nil {
		return Collider{}, err
	}
	var b blob.Builder
	ref, err := blob.Build(&b, BakedMesh{
		nodes:     blob.NewArray(&b, m.nodes),
		packets:   blob.NewArray(&b, m.packets),
		bounds:    bvh.Bounds(m.nodes),
		triangles: uint32(m.triangles),
	})
	if err != nil {
		return Collider{}, fmt.Errorf("collide: baking %d triangles: %w", m.triangles, err)
	}
	return Collider{Kind: KindMesh, Mesh: ref}, nil
}

// Len returns the number of triangles.
func (m *BakedMesh) Len() int { return int(m.triangles) }

// Validate is called by [blob.Load]. It checks the whole tree, so that a mesh
// from an untrusted file cannot make a query crash, hang or miss a triangle.
func (m *BakedMesh) Validate(r blob.Ref[BakedMesh]) error {
	nodes := blob.Slice(r, m.nodes)
	if err := bvh.Validate(nodes, blob.Slice(r, m.packets), m.Len(), maxSize); err != nil {
		return fmt.Errorf("%w; bake the mesh again", err)
	}
	if want := bvh.Bounds(nodes); m.bounds != want {
		return fmt.Errorf("its bounds are %v, not %v; bake the mesh again", m.bounds, want)
	}
	return nil
}

// treeOf views a blob as a tree. The zero Ref has no triangles.
func treeOf(r blob.Ref[BakedMesh]) tree {
	m := r.Get()
	if m == nil {
		return tree{bounds: geom.EmptyBox()}
	}
	t := tree{nodes: blob.Slice(r, m.nodes), packets: blob.Slice(r, m.packets)}
	t.setBounds(m.bounds)
	return t
}
