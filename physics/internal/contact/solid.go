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
	s.kind = shape.Kind
	s.origin = origin
	s.radius = shape.Radius
	s.index = 0
	s.half[0], s.half[1], s.half[2] = shape.Half.X, shape.Half.Y, shape.Half.Z
	s.axes[0], s.axes[1], s.axes[2] = rigid.Axes(q)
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

// tip returns the point of any solid but a Plane that lies farthest along a unit direction.
func (s *solid) tip(n geom.Vec3) geom.Vec3 {
	switch s.kind {
	case Round:
		return s.origin.AddScaled(toward(s.axes[1], n), s.half[1]).AddScaled(n, s.radius)
	case Box:
		return s.origin.AddScaled(toward(s.axes[0], n), s.half[0]).AddScaled(toward(s.axes[1], n), s.half[1]).AddScaled(toward(s.axes[2], n), s.half[2])
	case Hull:
		return s.origin.Add(s.worldDir(s.hull.Support(s.localDir(n))))
	default:
		tip := s.corners[0]
		for _, v := range s.corners[1:] {
			if v.Dot(n) > tip.Dot(n) {
				tip = v
			}
		}
		return tip
	}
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
