package collide

import (
	"fmt"
	"slices"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// A tree is triangles under a BVH, whether of a Mesh or in a blob.
type tree struct {
	nodes   []bvh.Node
	packets []bvh.Packet
	bounds  geom.Box
	reach   float32 // the size of the largest coordinate
}

func (t *tree) setBounds(b geom.Box) {
	t.bounds, t.reach = b, max(bvh.Reach(b.Min), bvh.Reach(b.Max))
}

func (t *tree) appendTriangles(dst []Triangle, box geom.Box) []Triangle {
	if box.IsEmpty() {
		return dst
	}
	var walk bvh.BoxWalk
	walk.Start(box)
	for {
		leaf, ok := walk.NextLeaf(t.nodes)
		if !ok {
			return dst
		}
		p := &t.packets[leaf]
		for lane, id := range &p.ID {
			a, b, c := p.Corner(lane, 0), p.Corner(lane, 1), p.Corner(lane, 2)
			if id != bvh.Unused && box.Overlaps(boxOf(a, b, c)) {
				dst = append(dst, Triangle{int(id), a, b, c})
			}
		}
	}
}

func boxOf(a, b, c geom.Vec3) geom.Box { return geom.Box{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)} }

// A Mesh is a triangle mesh that can be posed, or rebuilt in the memory that it
// already has. A [Body] refers to one through its Mesh field. For a mesh that
// never changes, or that goes in a component or a scene, use [BakeMesh].
//
// The zero Mesh has no triangles. A Mesh must not be copied, nor changed while
// a world that holds it is being queried.
type Mesh struct {
	tree
	triangles int
	builder   bvh.Builder
}

// Build replaces the mesh with the triangles that each three indices name, and
// keeps neither slice. It fails, and leaves the mesh as it was, if an index is
// out of range or any vertex is not finite or beyond 1e9.
//
// A world that holds the mesh needs a [World.Refit] afterwards.
func (m *Mesh) Build(vertices []geom.Vec3, indices []uint32) error {
	if err := checkMesh(vertices, indices); err != nil {
		return err
	}
	m.triangles = len(indices) / 3
	items := m.builder.Items(m.triangles)
	for i := range items {
		t := indices[3*i:][:3]
		items[i].Set(i, boxOf(vertices[t[0]], vertices[t[1]], vertices[t[2]]))
	}
	// Room for a typical tree up front: growing would cost more than building.
	m.packets = slices.Grow(m.packets[:0], m.triangles/6)
	m.nodes = slices.Grow(m.nodes[:0], m.triangles/20)
	m.nodes = m.builder.Build(m.nodes, bvh.Width, func(leaf []bvh.Item) int {
		m.packets = append(m.packets, bvh.Packet{})
		p := &m.packets[len(m.packets)-1]
		for lane := range p.ID {
			p.ID[lane] = bvh.Unused
		}
		for lane := range leaf {
			p.ID[lane] = leaf[lane].ID
		}
		p.Fill(vertices, indices)
		return len(m.packets) - 1
	})
	m.setBounds(bvh.Bounds(m.nodes))
	return nil
}

// Refit is Build for a new pose of the same triangles. It keeps the shape of
// the BVH, which is quicker, but queries slow down as the pose departs from the
// one that was built. It also fails if the number of indices has changed.
func (m *Mesh) Refit(vertices []geom.Vec3, indices []uint32) error {
	if len(indices) != 3*m.triangles {
		return fmt.Errorf("collide: Refit with %d indices, but the mesh was built with %d; use Build", len(indices), 3*m.triangles)
	}
	if err := checkMesh(vertices, indices); err != nil {
		return err
	}
	bvh.Refit(m.nodes, func(leaf int) geom.Box {
		p := &m.packets[leaf]
		p.Fill(vertices, indices)
		return p.Bounds()
	})
	m.setBounds(bvh.Bounds(m.nodes))
	return nil
}

// Len returns the number of triangles.
func (m *Mesh) Len() int { return m.triangles }

// Bounds returns the box around the triangles.
func (m *Mesh) Bounds() geom.Box {
	if m.triangles == 0 {
		return geom.EmptyBox()
	}
	return m.bounds
}

// AppendTriangles is [Collider.AppendTriangles] for a Mesh.
func (m *Mesh) AppendTriangles(dst []Triangle, box geom.Box) ([]Triangle, error) {
	if err := checkBox(box); err != nil {
		return dst, err
	}
	return m.appendTriangles(dst, box), nil
}

func checkMesh(vertices []geom.Vec3, indices []uint32) error {
	if len(indices)%3 != 0 {
		return fmt.Errorf("collide: mesh has %d indices; it needs three for each triangle", len(indices))
	}
	if len(indices)/3 > bvh.MaxItems {
		return fmt.Errorf("collide: mesh has %d triangles; split it into meshes of at most %d", len(indices)/3, bvh.MaxItems)
	}
	for i, v := range vertices {
		if !bvh.Within(v, maxSize) {
			return fmt.Errorf("collide: vertex %d is %v; it must be finite and within %g of the origin", i, v, maxSize)
		}
	}
	for i, index := range indices {
		if uint(index) >= uint(len(vertices)) {
			return fmt.Errorf("collide: triangle %d uses vertex %d, but there are only %d", i/3, index, len(vertices))
		}
	}
	return nil
}
