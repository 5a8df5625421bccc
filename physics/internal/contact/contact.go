// Package contact finds where two shapes touch or are about to.
//
// Every routine first finds the direction that best separates the pair, then
// clips one shape's nearest feature against the other's, so that a resting body
// gets all its supporting points at once and the same ones on every step. The
// work is done with the first shape's centre as the origin, which keeps
// precision far from the world's.
package contact

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A Kind is a family of shapes. In a pair, the first shape's must not be the greater.
type Kind uint8

// The kinds of shape.
const (
	Round Kind = iota // a capsule along y; a sphere is one of no length
	Box
	Plane // all that lies below y = 0
	Mesh  // its triangles are handed to [Mesher.Collide]
)

// A Shape is centred on its pose.
type Shape struct {
	Kind   Kind
	Radius float32   // of a Round
	Half   geom.Vec3 // half the sides of a Box; Y is half the segment of a Round
}

// Extent returns how far a Round or Box reaches from its centre.
func (s *Shape) Extent() float32 { return s.Half.Len() + s.Radius }

// Bounds returns the box around a Round or Box.
func (s *Shape) Bounds(p rigid.Pose) geom.Box {
	var r rigid.Mat
	r.SetRotation(p.Rotation)
	half := r.X.Abs().Scale(s.Half.X).AddScaled(r.Y.Abs(), s.Half.Y).AddScaled(r.Z.Abs(), s.Half.Z)
	return geom.Box{Min: p.Position.Sub(half), Max: p.Position.Add(half)}.Grow(s.Radius)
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

// Collide sets m to the points at which a, a Round or Box, is within margin of
// b, which is no Mesh.
func Collide(m *Manifold, a *Shape, pa rigid.Pose, b *Shape, pb rigid.Pose, margin float32) {
	p := patch{margin: margin}
	centre := pb.Position.Sub(pa.Position)
	if a.Kind == Round {
		r := newRod(a, geom.Vec3{}, pa.Rotation)
		switch b.Kind {
		case Round:
			p.rods(r, newRod(b, centre, pb.Rotation))
		case Box:
			p.rodBox(r, newBox(b, centre, pb.Rotation))
		default:
			p.rodPlane(r, centre, pb.Rotation.Rotate(geom.Vec3{Y: 1}))
		}
	} else {
		x := newBox(a, geom.Vec3{}, pa.Rotation)
		if b.Kind == Box {
			p.boxes(x, newBox(b, centre, pb.Rotation))
		} else {
			p.boxPlane(x, centre, pb.Rotation.Rotate(geom.Vec3{Y: 1}))
		}
	}
	m.set(p.normal, p.points[:p.count])
}
