package contact

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
	"github.com/weft/weft/physics/internal/rigid"
)

// A solid is a convex shape, or one triangle of a mesh, at a place.
type solid struct {
	kind   Kind
	origin geom.Vec3
	// axes[1] is the direction of a Round, and the normal of a Plane or triangle.
	// Those have no other axes.
	axes    [3]geom.Vec3
	half    [3]float32
	radius  float32
	hull    *convex.Polyhedron
	corners [3]geom.Vec3 // of a triangle, counter-clockwise about its normal
	index   uint32       // of a triangle in its mesh
}

// place makes s any shape but a Mesh.
func (s *solid) place(shape *Shape, origin geom.Vec3, q geom.Quat) {
	s.kind, s.origin, s.radius, s.index = shape.Kind, origin, shape.Radius, 0
	s.half = [3]float32{shape.Half.X, shape.Half.Y, shape.Half.Z}
	var r rigid.Mat
	r.SetRotation(q)
	s.axes = [3]geom.Vec3{r.X, r.Y, r.Z}
	if shape.Kind == Hull {
		s.hull = shape.baked.hull
	}
}

// displace moves s rigidly.
func (s *solid) displace(by rigid.Pose) {
	s.origin = by.Apply(s.origin)
	s.axes[1] = by.Rotation.Rotate(s.axes[1])
	switch s.kind {
	case Box, Hull:
		s.axes[0], s.axes[2] = by.Rotation.Rotate(s.axes[0]), by.Rotation.Rotate(s.axes[2])
	case triangle:
		for i, v := range s.corners {
			s.corners[i] = by.Apply(v)
		}
	default:
	}
}

// localDir and worldDir take a direction to and from the axes of a Box or Hull.
func (s *solid) localDir(d geom.Vec3) geom.Vec3 {
	return geom.V3(s.axes[0].Dot(d), s.axes[1].Dot(d), s.axes[2].Dot(d))
}

func (s *solid) worldDir(d geom.Vec3) geom.Vec3 {
	return s.axes[0].Scale(d.X).AddScaled(s.axes[1], d.Y).AddScaled(s.axes[2], d.Z)
}

// centre returns a point well inside a Round, Box or Hull.
func (s *solid) centre() geom.Vec3 {
	if s.kind == Hull {
		return s.origin.Add(s.worldDir(s.hull.Centre))
	}
	return s.origin
}

// top returns how far any solid but a Plane extends along a unit direction.
func (s *solid) top(n geom.Vec3) float32 {
	switch s.kind {
	case triangle:
		return max(s.corners[0].Dot(n), s.corners[1].Dot(n), s.corners[2].Dot(n))
	case Hull:
		local := s.localDir(n)
		return s.origin.Dot(n) + s.hull.Support(local).Dot(local)
	default:
		return s.origin.Dot(n) + s.reach(n) + s.radius
	}
}

// reach returns how far a Box, or the segment of a Round, extends from its centre along n.
func (s *solid) reach(n geom.Vec3) float32 {
	return s.localDir(n).Abs().Dot(geom.V3(s.half[0], s.half[1], s.half[2]))
}

// rod returns a Round as a segment with a radius.
func (s *solid) rod() rod {
	half := s.axes[1].Scale(s.half[1])
	return rod{s.origin.Sub(half), half.Add(half), s.radius}
}

// convex returns any solid but a Plane as its support function.
func (s *solid) convex() convex.Shape {
	c := convex.Shape{Origin: s.origin, Axes: s.axes, Radius: s.radius, Half: geom.V3(s.half[0], s.half[1], s.half[2])}
	switch s.kind {
	case Hull:
		c.Cloud = s.hull
	case triangle:
		c = convex.Shape{Axes: [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}}
		c.SetTriangle(s.corners[0], s.corners[1], s.corners[2])
	default:
	}
	return c
}

// separate returns the exact distance between two solids, or depth of their overlap.
func separate(a, b *solid) convex.Separation {
	if a.kind == Round && b.kind == Round {
		ra, rb := a.rod(), b.rod()
		onB, normal, distance := between(&ra, &rb)
		return convex.Separation{Distance: distance - a.radius - b.radius, Normal: normal, Point: onB.AddScaled(normal, b.radius)}
	}
	first := a.convex()
	if b.kind == Plane {
		return convex.OverPlane(&first, b.origin, b.axes[1])
	}
	second := b.convex()
	return convex.Separate(&first, &second)
}
