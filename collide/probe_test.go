package collide_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// solid returns a sphere, capsule, box or hull.
func (r random) solid(t testing.TB) collide.Collider {
	if r.IntN(4) > 0 {
		return r.convex()
	}
	points := make([]geom.Vec3, 4+r.IntN(6))
	for i := range points {
		points[i] = r.point(1)
	}
	hull, err := collide.Hull(points)
	must(t, err)
	return hull
}

// encounter returns a probe and a body near each other. Some are square to the
// axes and on a lattice, where faces are parallel and features tie.
func (r random) encounter(t testing.TB, spread float32) (collide.Probe, collide.Body) {
	body, at := collide.Body{Collider: r.solid(t), Transform: r.transform(0.5)}, r.transform(spread)
	switch {
	case r.IntN(5) == 0:
		body.Collider = r.soup(4).bake(t)
	case body.Collider.Radius > 0:
		body.Transform.Scale = geom.V3(1, -1, 1).Scale(body.Transform.Scale.X)
	}
	if r.IntN(5) == 0 {
		lattice := geom.V3(float32(r.IntN(3)), float32(r.IntN(3)), float32(r.IntN(3))).Scale(spread / 2)
		at, body.Transform = geom.At(lattice), geom.IdentityTRS()
	}
	return collide.Probe{Shape: r.solid(t), Position: at.Translation, Rotation: at.Rotation}, body
}

func touching(t testing.TB, w *collide.World, probe collide.Probe, margin float32) []collide.Hit {
	hits, err := w.AppendTouching(nil, probe, margin)
	must(t, err)
	return hits
}

func sweptHits(t testing.TB, w *collide.World, probe collide.Probe, move geom.Vec3) (hits []collide.Hit) {
	must(t, w.SweepEach(probe, move, func(h collide.Hit) collide.Verdict {
		hits = append(hits, h)
		return collide.Continue
	}))
	return hits
}

func hitOn(hits []collide.Hit, triangle int) (collide.Hit, bool) {
	if i := slices.IndexFunc(hits, func(h collide.Hit) bool { return h.Triangle == triangle }); i >= 0 {
		return hits[i], true
	}
	return collide.Hit{}, false
}

// checkContact checks that a hit's point is on the body, and that its normal
// separates the pair by the given distance.
func checkContact(t *testing.T, seed int, h collide.Hit, a, b polytope, distance float32) {
	t.Helper()
	along := -a.top(h.Normal.Neg()) - b.top(h.Normal) - a.radius - b.radius
	if geom.Abs(along-distance) > 2e-4 || geom.Abs(h.Normal.Len()-1) > 1e-5 {
		t.Errorf("seed %d: the gap along %v is %v, want %v", seed, h.Normal, along, distance)
	}
	opposite := h.Point.AddScaled(h.Normal, distance)
	onA, onB := gap(polytopeOf(0, [3]geom.Vec3{opposite, opposite, opposite}), a), gap(polytopeOf(0, [3]geom.Vec3{h.Point, h.Point, h.Point}), b)
	if geom.Abs(onA) > 1e-3 || geom.Abs(onB) > 1e-3 {
		t.Errorf("seed %d: the point is %v off the probe and %v off the body", seed, onA, onB)
	}
}

func TestOverlapsMatchBruteForce(t *testing.T) {
	const margin = 0.25
	var apart, near, overlapping int
	for seed := range 4000 {
		probe, body := seeded(seed).encounter(t, 1.5)
		hits, a := touching(t, worldOf(t, body), probe, margin), probed(probe, geom.Vec3{})
		for triangle, b := range pieces(body.Collider, body.Transform) {
			want := gap(a, b)
			h, ok := hitOn(hits, triangle)
			switch {
			case !ok && want < margin-1e-4, ok && geom.Abs(h.Distance-want) > 1e-4:
				t.Fatalf("seed %d: %v and %v are %v apart, but the hit is %v %+v", seed, probe.Shape.Kind, body.Collider.Kind, want, ok, h)
			case !ok:
				apart++
				continue
			case want > 0:
				near++
			default:
				overlapping++
			}
			checkContact(t, seed, h, a, b, want)
		}
	}
	if min(apart, near, overlapping) < 300 {
		t.Errorf("only %d cases apart, %d near and %d overlapping", apart, near, overlapping)
	}
}

func TestSweepsMatchBruteForce(t *testing.T) {
	var missed, met, inside int
	for seed := range 1000 {
		r := seeded(seed)
		probe, body := r.encounter(t, 3)
		move := r.point(1.5).Sub(probe.Position).Scale(r.between(0.3, 1.5))
		if seed%8 == 0 {
			move.X, move.Z = 0, 0
		}
		hits := sweptHits(t, worldOf(t, body), probe, move)
		for triangle, b := range pieces(body.Collider, body.Transform) {
			h, ok := hitOn(hits, triangle)
			if !ok {
				missed++
				if least := leastGap(probe, move, b); least < -1e-4 {
					t.Fatalf("seed %d: no hit, but the probe goes %v deep", seed, -least)
				}
				continue
			}
			a := probed(probe, move.Scale(h.Distance))
			there := gap(a, b)
			checkContact(t, seed, h, a, b, there)
			if h.Distance == 0 && there < 1e-4 {
				inside++
				continue
			}
			// The gap is convex in time, so a probe that touches while it closes in touches first.
			met++
			if geom.Abs(there) > 1e-4 || h.Normal.Dot(move) > 0 || h.Distance > 1 {
				t.Fatalf("seed %d: at %+v the gap is %v", seed, h, there)
			}
		}
	}
	if min(missed, met, inside) < 50 {
		t.Errorf("only %d misses, %d hits and %d starts inside", missed, met, inside)
	}
}

// A point is the one probe that rays can check, and so ellipsoids and planes too.
func TestASweptPointIsARay(t *testing.T) {
	met := 0
	for seed := range 3000 {
		r := seeded(seed)
		body := collide.Body{Collider: r.solid(t), Transform: r.transform(0.5)}
		if seed%10 == 0 {
			body.Collider = collide.Plane()
		}
		w, ray := worldOf(t, body), r.ray(2)
		probe := collide.Probe{Shape: collide.Sphere(0), Position: ray.Origin}
		got, ok, err := w.Sweep(probe, ray.Direction.Scale(ray.Length))
		must(t, err)
		if len(touching(t, w, probe, 0)) > 0 {
			if !ok || got.Distance != 0 {
				t.Fatalf("seed %d: from inside, the hit is %v %+v", seed, ok, got)
			}
			continue
		}
		want := closest(t, w, ray)
		if got.Body != want.Body || got.Point.Sub(want.Point).Len() > 1e-3 || got.Normal.Sub(want.Normal).Len() > 0.02 {
			t.Fatalf("seed %d, %v: the point hits %+v, and the ray %+v", seed, body.Collider.Kind, got, want)
		}
		met += 1 + got.Body
	}
	if met < 300 {
		t.Errorf("only %d hits", met)
	}
}

// Worlds of one body have no tree, and a triangle by itself hardly any.
func TestTreesHideNothingFromAProbe(t *testing.T) {
	r := seeded(1)
	bodies := r.bodies(t, 150)
	w := worldOf(t, bodies...)
	type part struct{ body, triangle int }
	alone := map[part]*collide.World{}
	for i, b := range bodies {
		if b.Collider.Kind != collide.KindMesh {
			alone[part{i, -1}] = worldOf(t, b)
			continue
		}
		found, err := b.Collider.AppendTriangles(nil, b.Collider.Bounds())
		must(t, err)
		for _, tri := range found {
			b.Collider = triangles{[]geom.Vec3{tri.A, tri.B, tri.C}, []uint32{0, 1, 2}}.bake(t)
			alone[part{i, tri.Index}] = worldOf(t, b)
		}
	}
	for range 100 {
		at := r.transform(10)
		probe, move := collide.Probe{Shape: r.solid(t), Position: at.Translation, Rotation: at.Rotation, Ignore: collide.Layers(r.IntN(4))}, r.point(10)
		swept, near := sweptHits(t, w, probe, move), touching(t, w, probe, 1)
		var wantSwept, wantNear int
		for _, one := range alone {
			wantSwept += len(sweptHits(t, one, probe, move))
			wantNear += len(touching(t, one, probe, 1))
		}
		if len(swept) != wantSwept || len(near) != wantNear {
			t.Fatalf("%d hits on the way and %d near, want %d and %d", len(swept), len(near), wantSwept, wantNear)
		}
		first, ok, err := w.Sweep(probe, move)
		must(t, err)
		if ok != (len(swept) > 0) || slices.ContainsFunc(swept, func(h collide.Hit) bool { return h.Distance < first.Distance }) {
			t.Fatalf("Sweep gives %+v, but the hits are %+v", first, swept)
		}
	}
}

func TestProbesAllocateNothing(t *testing.T) {
	r := seeded(2)
	w := worldOf(t, append(r.bodies(t, 100), at(hullOf(t, boxCorners(geom.V3(3, 3, 3))), 0, 0, 0))...)
	probe, hits := collide.Probe{Shape: collide.Capsule(1, 2)}, make([]collide.Hit, 0, 1000)
	if n := testing.AllocsPerRun(10, func() {
		_, _, err := w.Sweep(probe, geom.V3(9, 9, 9))
		must(t, err)
		_, err = w.AppendTouching(hits, probe, 3)
		must(t, err)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestInvalidProbesAreErrors(t *testing.T) {
	w, ball := worldOf(t, at(collide.Sphere(1), 0, 0, 0)), collide.Sphere(1)
	for text, probe := range map[string]collide.Probe{
		"kind none":  {},
		"kind plane": {Shape: collide.Plane()},
		"kind mesh":  {Shape: seeded(1).soup(1).bake(t)},
		"radius -1":  {Shape: collide.Sphere(-1)},
		"is at":      {Shape: ball, Position: geom.V3(nan, 0, 0)},
		"rotation":   {Shape: ball, Rotation: geom.Quat{W: inf}},
	} {
		_, _, err := w.Sweep(probe, geom.Vec3{})
		wantError(t, err, text)
		_, err = w.AppendTouching(nil, probe, 0)
		wantError(t, err, text)
	}
	_, _, err := w.Sweep(collide.Probe{Shape: ball}, geom.V3(0, inf, 0))
	wantError(t, err, "moves by")
	_, err = w.AppendTouching(nil, collide.Probe{Shape: ball}, -1)
	wantError(t, err, "margin")
}
