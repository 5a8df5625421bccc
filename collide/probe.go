package collide

import (
	"fmt"
	"slices"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

// A Probe is a shape with which to query a world.
//
// Its hits differ from a ray's. Point is on the body, and Normal is the way to
// push the probe off it, on whichever side of a triangle that is. U and V are
// zero. A sphere, capsule, box or hull is solid, and a mesh is only its triangles.
type Probe struct {
	// Shape is a sphere, capsule, box or hull.
	Shape    Collider
	Position geom.Vec3
	// Rotation need not be normalised. Zero is no rotation.
	Rotation geom.Quat
	// Ignore leaves out the bodies that are on any of these layers.
	Ignore Layers
}

// Sweep moves a probe without turning it, and returns the first hit, if there is
// one. Its Distance is a fraction of the move, and 0 for a body that the probe
// starts in. Ties go as in [World.Closest]. The only error, here and in the other
// queries with a probe, is an invalid argument.
func (w *World) Sweep(probe Probe, move geom.Vec3) (hit Hit, ok bool, err error) {
	hit = noHit
	err = w.SweepEach(probe, move, func(h Hit) Verdict {
		if !ok || compareHits(&h, &hit) < 0 {
			hit, ok = h, true
		}
		return Clip
	})
	return hit, ok, err
}

// SweepEach passes the hits of a moving probe to collect, as [World.Cast] does a
// ray's: one for each triangle, and one for each other shape.
func (w *World) SweepEach(probe Probe, move geom.Vec3, collect Collector) error {
	if collect == nil {
		panic("collide: SweepEach with a nil Collector: pass one, or use Sweep")
	}
	if !bvh.Within(move, maxSize) {
		return fmt.Errorf("collide: probe moves by %v; it must be finite, with no part above %g in size", move, maxSize)
	}
	s := sweep{move: move}
	return s.run(w, &probe, collect)
}

// AppendTouching appends a hit for each triangle, and each other shape, that is
// within margin of a probe, nearest first. Its Distance is the gap between them.
// If they overlap, that is negative: moving the probe by as much along Normal is
// the shortest way out.
func (w *World) AppendTouching(dst []Hit, probe Probe, margin float32) ([]Hit, error) {
	if !isSize(margin) {
		return dst, fmt.Errorf("collide: probe has margin %v; it must be from 0 to %g", margin, maxSize)
	}
	start := len(dst)
	s := sweep{still: true, margin: margin}
	err := s.run(w, &probe, func(h Hit) Verdict {
		dst = append(dst, h)
		return Continue
	})
	slices.SortFunc(dst[start:], func(a, b Hit) int { return compareHits(&a, &b) })
	return dst, err
}

// place checks a probe, and sets p to it as a body.
func (probe *Probe) place(p *placed) error {
	at := geom.At(probe.Position)
	at.Rotation = probe.Rotation
	if err := p.set(Body{Collider: probe.Shape, Transform: at}); err != nil {
		return fmt.Errorf("%w (the probe)", err)
	}
	if p.kind == KindNone || p.kind == KindPlane || p.kind == KindMesh {
		return fmt.Errorf("collide: probe's shape is of kind %v; it must be a sphere, capsule, box or hull", p.kind)
	}
	return nil
}

// convex returns the body as a convex shape. That of a mesh awaits a triangle.
func (p *placed) convex() convex.Shape {
	t, c := &p.Transform, &p.Collider
	m := t.Rotation.Normalize().Mat4()
	s := convex.Shape{
		Origin: t.Translation,
		Axes:   [3]geom.Vec3{m.X.Vec3().Scale(t.Scale.X), m.Y.Vec3().Scale(t.Scale.Y), m.Z.Vec3().Scale(t.Scale.Z)},
	}
	switch p.kind {
	case KindBox:
		s.Half = c.HalfSize
	case KindHull:
		s.Cloud = hullCloud{c.Mesh}
	case KindCapsule:
		s.Half.Y = c.HalfSize.Y
		fallthrough
	case KindSphere:
		if scale := t.Scale.Abs(); scale == geom.V3(scale.X, scale.X, scale.X) {
			s.Radius = c.Radius * scale.X
		} else {
			s.Swell = c.Radius
		}
	}
	return s
}
