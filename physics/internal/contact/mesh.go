package contact

import (
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// MaxManifolds is the most directions from which one mesh pushes one shape.
const MaxManifolds = 4

// similar is the cosine above which two normals can stand in for each other.
const similar = 0.9

// appendSolids appends a shape, or those triangles of a mesh whose bounds may
// touch a box. The box and the solids are measured from the Finder's origin.
func (f *Finder) appendSolids(dst []solid, m *Mover, box geom.Box) []solid {
	position := m.Pose.Position.Sub(f.origin)
	if m.Shape.Kind != Mesh {
		dst = slices.Grow(dst, 1)[:len(dst)+1] // place sets all that matters
		dst[len(dst)-1].place(m.Shape, position, m.Pose.Rotation)
		return dst
	}
	var turn rigid.Mat
	turn.SetRotation(m.Pose.Rotation)
	mesh, size := m.Shape.baked, box.Size().Scale(0.5)
	shrink := geom.V3(1/mesh.scale.X, 1/mesh.scale.Y, 1/mesh.scale.Z)
	centre := turn.TransposeMul(box.Center().Sub(position))
	half := geom.V3(turn.X.Abs().Dot(size), turn.Y.Abs().Dot(size), turn.Z.Abs().Dot(size))
	// A box that has left the range of coordinates is an error, and touches nothing.
	f.triangles, _ = mesh.collider.AppendTriangles(f.triangles[:0], geom.BoxOf(centre.Sub(half).Mul(shrink), centre.Add(half).Mul(shrink)))

	origin := turn.TransposeMul(position.Neg())
	place := func(v geom.Vec3) geom.Vec3 { return turn.Mul(v.Mul(mesh.scale).Sub(origin)) }
	for _, t := range f.triangles {
		a, b, c := place(t.A), place(t.B), place(t.C)
		if normal := b.Sub(a).Cross(c.Sub(a)).Normalize(); normal != (geom.Vec3{}) {
			dst = append(dst, solid{kind: triangle, origin: a, axes: [3]geom.Vec3{1: normal}, corners: [3]geom.Vec3{a, b, c}, index: uint32(t.Index)})
		}
	}
	return dst
}

// A group is the points that one triangle gave.
type group struct {
	normal geom.Vec3
	points []Point
	gap    float32 // the least
	misses bool
}

// collideMesh gives a group to each of the second shape's solids, and merges them.
func (f *Finder) collideMesh() []Manifold {
	f.groups, f.points = f.groups[:0], f.points[:0]
	for i := range f.solids {
		start := len(f.points)
		normal, misses := f.meet(&f.solids[i])
		if points := f.points[start:]; len(points) > 0 {
			f.groups = append(f.groups, group{normal, points, best(points, depth).Gap, misses})
		}
	}
	for count := range f.found {
		if !f.merge(&f.found[count]) {
			return f.found[:count]
		}
	}
	return f.found[:]
}

// merge makes a manifold of the deepest group and those that face its way, and
// empties them. It reports whether any was left.
func (f *Finder) merge(m *Manifold) bool {
	var lead *group
	for i := range f.groups {
		if g := &f.groups[i]; len(g.points) > 0 && (lead == nil || g.gap < lead.gap) {
			lead = g
		}
	}
	if lead == nil {
		return false
	}
	f.merged = append(f.merged[:0], lead.points...)
	lead.points = nil
	for i := range f.groups {
		if g := &f.groups[i]; g.normal.Dot(lead.normal) > aligned {
			g.forget(f.merged)
			if g.misses { // and must not come to act by taking another normal
				g.points = slices.DeleteFunc(g.points, func(p Point) bool {
					return wouldAct(p.Gap, p.Gap+f.opening(p.Offset, p.Other, lead.normal))
				})
			}
			f.merged = append(f.merged, g.points...)
			g.points = nil
		}
	}
	m.set(lead.normal, f.merged)
	// All the triangles around a vertex report it, and would use up the manifolds.
	for i := range f.groups {
		if g := &f.groups[i]; len(f.groups) > MaxManifolds && g.normal.Dot(lead.normal) > similar {
			g.forget(m.Points[:m.Count])
		}
	}
	return true
}

// forget drops the points of g that are known already.
func (g *group) forget(known []Point) {
	g.points = slices.DeleteFunc(g.points, func(a Point) bool {
		return slices.ContainsFunc(known, func(b Point) bool { return squared(a.Offset.Sub(b.Offset)) < 16*slack*slack })
	})
}
