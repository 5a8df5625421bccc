package contact

import (
	"slices"

	"github.com/weft/weft/geom"
)

// MaxManifolds is the most directions from which one mesh pushes one shape.
const MaxManifolds = 4

// similar is the cosine above which two normals can stand in for each other.
const similar = 0.9

// A Mesher collides shapes with triangles. It holds only scratch memory.
type Mesher struct {
	patches []patch
	points  []Point
	found   [MaxManifolds]Manifold
}

// Collide returns the manifolds, valid until the next call, at which a Round or
// Box is within margin of the triangles. Their corners are measured from the
// shape's centre.
func (m *Mesher) Collide(s *Shape, rotation geom.Quat, triangles []Triangle, margin float32) []Manifold {
	r, b := newRod(s, geom.Vec3{}, rotation), newBox(s, geom.Vec3{}, rotation)
	m.patches = m.patches[:0]
	for i := range triangles {
		t := &triangles[i]
		normal := t.normal()
		if normal == (geom.Vec3{}) {
			continue
		}
		p := patch{margin: margin}
		if s.Kind == Round {
			p.rodTriangle(r, t, normal)
		} else {
			p.boxTriangle(&b, t, normal)
		}
		up := toward(normal, p.normal)
		if p.count > 0 && p.normal.Dot(up) < 1-1e-6 && onSeam(&p, triangles, i) {
			p.count = 0
			if s.Kind == Box && p.normal.Dot(up) > similar { // other parts of it may rest here
				p.boxOnFace(&b, t, up)
			}
		}
		if p.count == 0 {
			continue
		}
		m.patches = append(m.patches, p)
	}
	return m.merge()
}

// onSeam reports whether a contact with the rim of one triangle is only an
// artefact of the mesh being cut into triangles: the surface goes on from the
// same point, and rises along the normal. Such contacts would trip a sliding
// body. Looking at geometry needs no adjacency, and so copes with split
// vertices and T-junctions.
func onSeam(p *patch, triangles []Triangle, own int) bool {
	deepest := p.deepest()
	at := deepest.Offset.AddScaled(p.normal, -deepest.Gap)
	level := at.Dot(p.normal)
	for i := range triangles {
		// An overlap is only dropped where a neighbour will report a better one.
		if t := &triangles[i]; (i != own || deepest.Gap > 0) && t.top(p.normal) > level+slack && t.holds(at, 2*slack) {
			return true
		}
	}
	return false
}

// merge joins patches that face the same way, deepest first.
func (m *Mesher) merge() []Manifold {
	for count := range m.found {
		var lead *patch
		for i := range m.patches {
			if p := &m.patches[i]; p.count > 0 && (lead == nil || p.deepest().Gap < lead.deepest().Gap) {
				lead = p
			}
		}
		if lead == nil {
			return m.found[:count]
		}
		m.points = m.points[:0]
		for i := range m.patches {
			if p := &m.patches[i]; p.normal.Dot(lead.normal) > aligned {
				p.forget(m.points)
				m.points, p.count = append(m.points, p.points[:p.count]...), 0
			}
		}
		found := &m.found[count]
		found.set(lead.normal, m.points)
		// All the triangles around a vertex report it, and would use up the manifolds.
		for i := range m.patches {
			if p := &m.patches[i]; len(m.patches) > MaxManifolds && p.normal.Dot(lead.normal) > similar {
				p.forget(found.Points[:found.Count])
			}
		}
	}
	return m.found[:]
}

// forget drops the points of p that are known already.
func (p *patch) forget(known []Point) {
	p.count = len(slices.DeleteFunc(p.points[:p.count], func(a Point) bool {
		return slices.ContainsFunc(known, func(b Point) bool { return squared(a.Offset.Sub(b.Offset)) < 16*slack*slack })
	}))
}
