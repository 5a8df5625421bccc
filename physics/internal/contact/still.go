package contact

import (
	"sync"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

var finders = sync.Pool{New: func() any { return new(Finder) }}

// Collide sets m to the points at which two shapes that stand still are within
// margin of each other. Neither is a Mesh.
func Collide(m *Manifold, a *Shape, pa rigid.Pose, b *Shape, pb rigid.Pose, margin float32) {
	f := finders.Get().(*Finder)
	defer finders.Put(f)
	m.Count = 0
	for _, found := range f.Collide(&Mover{Shape: a, Pose: pa}, &Mover{Shape: b, Pose: pb}, margin, nil) {
		*m = found
	}
}

// A Triangle is solid from both sides.
type Triangle [3]geom.Vec3

// A Mesher collides shapes that stand still with triangles.
type Mesher struct{ finder Finder }

// Collide returns the manifolds, valid until the next call, at which a shape is
// within margin of the triangles. Their corners are measured from its centre.
func (m *Mesher) Collide(s *Shape, rotation geom.Quat, triangles []Triangle, margin float32) []Manifold {
	f := &m.finder
	f.start(&Mover{Shape: s, Pose: rigid.Pose{Rotation: rotation}}, &Mover{})
	f.margin, f.solids = margin, f.solids[:0]
	for _, t := range triangles {
		if normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Normalize(); normal != (geom.Vec3{}) {
			f.solids = append(f.solids, solid{kind: triangle, origin: t[0], axes: [3]geom.Vec3{1: normal}, corners: t})
		}
	}
	return f.collideMesh()
}
