package collide_test

import (
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// depth is zero on a body's surface and negative inside it.
func depth(b collide.Body, p geom.Vec3) float32 {
	t, c := b.Transform, b.Collider
	p = t.Rotation.Conjugate().Rotate(p.Sub(t.Translation)).Mul(geom.V3(1/t.Scale.X, 1/t.Scale.Y, 1/t.Scale.Z))
	switch c.Kind {
	case collide.KindPlane:
		return p.Y
	case collide.KindBox:
		d := p.Abs().Sub(c.HalfSize)
		return max(d.X, d.Y, d.Z)
	}
	p.Y = max(geom.Abs(p.Y)-c.HalfSize.Y, 0)
	return p.Len() - c.Radius
}

func TestConvexHitsAreWhereTheRayFirstChangesSides(t *testing.T) {
	const tolerance = 1e-3
	r, hits := seeded(5), 0
	for i := range 5000 {
		b := collide.Body{Collider: r.convex(), Transform: r.transform(0.5)}
		if i%10 == 0 {
			b.Collider = collide.Plane()
		}
		ray, w := r.ray(1), worldOf(t, b)
		hit, end := closest(t, w, ray), ray.Length
		if hit.Body == 0 {
			hits, end = hits+1, hit.Distance
			outside, inside := depth(b, hit.Point.AddScaled(hit.Normal, 0.01)), depth(b, hit.Point.AddScaled(hit.Normal, -0.01))
			onSurface := geom.Abs(depth(b, hit.Point)) < tolerance && w.Bounds(0).Grow(tolerance).Contains(hit.Point)
			if !onSurface || outside <= inside || geom.Abs(hit.Normal.Len()-1) > tolerance {
				t.Fatalf("%+v on %+v: %+v is off the surface or faces inward", ray, b, hit)
			}
			// A convex shape has all of itself behind a true normal.
			for range 20 {
				if p := hit.Point.Add(r.point(0.3)); depth(b, p) < 0 && p.Sub(hit.Point).Dot(hit.Normal) > tolerance {
					t.Fatalf("%+v on %+v: %+v has the wrong normal", ray, b, hit)
				}
			}
		}
		var low, high float32
		for step := range 50 {
			d := depth(b, ray.Origin.AddScaled(ray.Direction, end*float32(step)/49))
			low, high = min(low, d), max(high, d)
		}
		if low < -tolerance && high > tolerance {
			t.Fatalf("%+v on %+v: the ray crosses the surface before %+v", ray, b, hit)
		}
	}
	if hits < 1000 {
		t.Errorf("only %d hits were checked", hits)
	}
}

func TestKnownHits(t *testing.T) {
	up := geom.Vec3{Y: 1}
	for _, c := range []struct {
		name     string
		shape    collide.Collider
		ray      collide.Ray
		distance float32
		normal   geom.Vec3
	}{
		{"capsule along its axis", collide.Capsule(1, 2), down(0, 10, 0), 7, up},
		{"capsule from the side", collide.Capsule(1, 2), rayFrom(geom.V3(5, 1, 0), geom.V3(-2, 0, 0)), 2, geom.Vec3{X: 1}},
		{"capsule from inside", collide.Capsule(1, 2), down(0, 0, 0), 3, up.Neg()},
		{"sphere from afar", collide.Sphere(1), down(0, 1e6, 0), 1e6 - 1, up},
		{"sphere from its surface", collide.Sphere(1), down(0, 1, 0), 0, up},
		{"point", collide.Sphere(0), down(0, 1, 0), 1, up},
		{"box along a face", collide.Box(geom.V3(1, 1, 1)), down(1, 3, 0), 2, up},
		{"box at the very end of the ray", collide.Box(geom.V3(1, 1, 1)), collide.Ray{Origin: geom.V3(0, 3, 0), Direction: up.Neg(), Length: 2}, 2, up},
		{"plane from below", collide.Plane(), rayFrom(geom.V3(1e6, -3, 0), up), 3, up},
	} {
		if h := closest(t, worldOf(t, at(c.shape, 0, 0, 0)), c.ray); h.Body != 0 || h.Distance != c.distance || h.Normal != c.normal || h.Triangle != -1 {
			t.Errorf("%s: got %+v, want distance %v and normal %v", c.name, h, c.distance, c.normal)
		}
	}
	for _, y := range []float32{-1, 0, 1} {
		if h := closest(t, worldOf(t, at(collide.Plane(), 0, 0, 0)), rayFrom(geom.Vec3{Y: y}, geom.Vec3{X: 1})); h.Body >= 0 {
			t.Errorf("a ray parallel to a plane hit %+v", h)
		}
	}
}
