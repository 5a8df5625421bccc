package contact

import (
	"cmp"
	"slices"

	"github.com/weft/weft/geom"
)

// MaxManifolds is the most directions from which one mesh pushes one shape.
const MaxManifolds = 4

// A Mesher collides shapes with triangles. It holds only scratch memory.
type Mesher struct {
	patches []patch
	order   []rank
	points  []Point
	found   [MaxManifolds]Manifold
}

type rank struct {
	gap   float32
	patch int
}

// Collide returns the manifolds, valid until the next call, at which a Round or
// Box is within margin of the triangles. Their corners are measured from the
// shape's centre.
func (m *Mesher) Collide(s *Shape, rotation geom.Quat, triangles []Triangle, margin float32) []Manifold {
	r, b := newRod(s, geom.Vec3{}, rotation), newBox(s, geom.Vec3{}, rotation)
	m.patches, m.order = m.patches[:0], m.order[:0]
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
		if p.count == 0 || geom.Abs(p.normal.Dot(normal)) < 1-1e-6 && onSeam(&p, triangles, i) {
			continue
		}
		m.order = append(m.order, rank{p.deepest().Gap, len(m.patches)})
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
	slices.SortStableFunc(m.order, func(a, b rank) int { return cmp.Compare(a.gap, b.gap) })
	count := 0
	for i, first := range m.order {
		lead := &m.patches[first.patch]
		if lead.count == 0 {
			continue
		}
		m.points = m.points[:0]
		for _, other := range m.order[i:] {
			if p := &m.patches[other.patch]; p.normal.Dot(lead.normal) > aligned {
				m.gather(p)
			}
		}
		m.found[count].set(lead.normal, m.points)
		if count++; count == MaxManifolds {
			break
		}
	}
	return m.found[:count]
}

// gather moves the points of p to m.points, but for those that a neighbour has given already.
func (m *Mesher) gather(p *patch) {
	for _, point := range p.points[:p.count] {
		same := func(q Point) bool { return squared(q.Offset.Sub(point.Offset)) < 9*slack*slack }
		if !slices.ContainsFunc(m.points, same) {
			m.points = append(m.points, point)
		}
	}
	p.count = 0
}
