package contact

import (
	"math"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
	"github.com/weft/weft/physics/internal/rigid"
)

// A Kind is a family of shapes.
type Kind uint8

// The kinds of shape. The first of a pair must be a Round, Box or Hull.
const (
	Round Kind = iota // a capsule along y; a sphere is one of no length
	Box
	Hull
	Plane // all that lies below y = 0
	Mesh

	triangle // one of a mesh's, solid from both sides
)

// A Shape is a collider at its final size. It is immutable.
type Shape struct {
	Kind   Kind
	Radius float32   // of a Round
	Half   geom.Vec3 // half the sides of a Box; Y is half the segment of a Round

	baked *baked // of a Hull or a Mesh
}

type baked struct {
	collider collide.Collider
	scale    geom.Vec3
	hull     *convex.Polyhedron // scaled

	bounds           geom.Box // scaled
	lever, thickness float32
}

// ShapeOf returns the shape of a valid collider. The scale applies only to a
// hull or a mesh: the others have theirs in their dimensions.
func ShapeOf(c collide.Collider, scale geom.Vec3) Shape {
	switch c.Kind {
	case collide.KindSphere:
		return Shape{Radius: c.Radius}
	case collide.KindCapsule:
		return Shape{Radius: c.Radius, Half: geom.Vec3{Y: c.HalfSize.Y}}
	case collide.KindBox:
		return Shape{Kind: Box, Half: c.HalfSize}
	case collide.KindPlane:
		return Shape{Kind: Plane}
	case collide.KindHull:
		return Shape{Kind: Hull, baked: bakeHull(c, scale)}
	case collide.KindMesh:
		return Shape{Kind: Mesh, baked: bakeMesh(c, scale)}
	default:
		return Shape{}
	}
}

func bakeMesh(c collide.Collider, scale geom.Vec3) *baked {
	b := &baked{collider: c, scale: scale}
	if box := c.Bounds(); !box.IsEmpty() {
		b.bounds = geom.BoxOf(box.Min.Mul(scale), box.Max.Mul(scale))
		b.lever = b.bounds.Min.Abs().Max(b.bounds.Max.Abs()).Len()
	}
	return b
}

func bakeHull(c collide.Collider, scale geom.Vec3) *baked {
	found, _ := c.AppendTriangles(nil, c.Bounds()) // its bounds are finite
	triangles := make([][3]geom.Vec3, len(found))
	for i, t := range found {
		triangles[i] = [3]geom.Vec3{t.A.Mul(scale), t.B.Mul(scale), t.C.Mul(scale)}
	}
	hull := convex.NewPolyhedron(triangles)
	b := &baked{hull: hull, bounds: geom.BoxOf(hull.Vertices...)}
	for _, v := range hull.Vertices {
		b.lever = max(b.lever, v.Len())
	}
	b.thickness = b.lever
	for _, f := range hull.Faces {
		b.thickness = min(b.thickness, f.Offset-f.Normal.Dot(hull.Centre))
	}
	return b
}

// Extent returns how far any shape but a Plane reaches from its origin.
func (s *Shape) Extent() float32 { return s.Lever() + s.Radius }

// Lever returns how far from its origin turning changes the outline of any shape
// but a Plane. For a sphere that is zero.
func (s *Shape) Lever() float32 {
	if s.baked != nil {
		return s.baked.lever
	}
	return s.Half.Len()
}

// Thickness returns the radius of the largest ball about the centre of mass that
// a Round, Box or Hull holds.
func (s *Shape) Thickness() float32 {
	if s.baked != nil {
		return s.baked.thickness
	}
	return s.Radius + min(s.Half.X, s.Half.Y, s.Half.Z)
}

// Bounds returns a box around the shape.
func (s *Shape) Bounds(p rigid.Pose) geom.Box {
	if s.Kind == Plane {
		return collide.Plane().Bounds()
	}
	x, y, z := rigid.Axes(p.Rotation)
	centre, half := p.Position, s.Half
	if s.baked != nil {
		r := rigid.Mat{X: x, Y: y, Z: z}
		centre, half = centre.Add(r.Mul(s.baked.bounds.Center())), s.baked.bounds.Size().Scale(0.5)
	}
	half = x.Abs().Scale(half.X).AddScaled(y.Abs(), half.Y).AddScaled(z.Abs(), half.Z)
	return geom.Box{Min: centre.Sub(half), Max: centre.Add(half)}.Grow(s.Radius)
}

// Mass returns the volume of a Round, Box or Hull, its centre of mass, and its
// inertia about that centre for a mass of 1.
func (s *Shape) Mass() (volume float32, centre geom.Vec3, inertia rigid.Mat) {
	if s.Kind == Hull {
		h := s.baked.hull
		return h.Volume, h.Centre, rigid.Mat{X: h.Inertia[0], Y: h.Inertia[1], Z: h.Inertia[2]}
	}
	if s.Kind == Box {
		volume = float32(8 * s.Half.X * s.Half.Y * s.Half.Z)
	} else {
		volume = float32(2 * math.Pi * s.Radius * s.Radius * (s.Half.Y + s.Radius/1.5))
	}
	i := s.Inertia()
	return volume, geom.Vec3{}, rigid.Mat{X: geom.Vec3{X: i.X}, Y: geom.Vec3{Y: i.Y}, Z: geom.Vec3{Z: i.Z}}
}

// Inertia returns the principal moments of a solid Round or Box of mass 1.
func (s *Shape) Inertia() geom.Vec3 {
	if s.Kind == Box {
		sq := s.Half.Mul(s.Half)
		return geom.V3(sq.Y+sq.Z, sq.X+sq.Z, sq.X+sq.Y).Scale(1.0 / 3)
	}
	r, h := s.Radius, s.Half.Y
	if r == 0 && h == 0 {
		return geom.Vec3{}
	}
	rr, hh, rh := float32(r*r), float32(h*h), float32(r*h)
	tube := h / (h + r/1.5) // the cylinder's share of the mass
	ofTube := geom.V3(float32(rr/4)+hh/3, float32(rr/2), 0)
	ofCaps := geom.V3(rr/2.5+hh+float32(0.75*rh), rr/2.5, 0)
	i := ofCaps.Lerp(ofTube, tube)
	return geom.V3(i.X, i.Y, i.X)
}
