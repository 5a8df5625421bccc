package collide_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// apart puts each of a world's bodies in a world of its own, which has no tree.
func apart(t *testing.T, w *collide.World) (worlds []*collide.World) {
	for i := range w.Len() {
		worlds = append(worlds, worldOf(t, w.Body(i)))
	}
	return worlds
}

func checkHitsBodyByBody(t *testing.T, w *collide.World, worlds []*collide.World, ray collide.Ray) int {
	t.Helper()
	var want []collide.Hit
	for i, alone := range worlds {
		if alone.Body(0).Layers&ray.Ignore != 0 {
			continue
		}
		hits, err := alone.AppendHits(nil, collide.Ray{Origin: ray.Origin, Direction: ray.Direction, Length: ray.Length})
		must(t, err)
		for _, h := range hits {
			h.Body = i
			want = append(want, h)
		}
	}
	slices.SortStableFunc(want, func(a, b collide.Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	if got := allHits(t, w, ray); !slices.Equal(got, want) {
		t.Fatalf("%+v:\n got %+v\nwant %+v", ray, got, want)
	}
	return len(want)
}

func checkOverlapsBodyByBody(t *testing.T, w *collide.World, box geom.Box, ignore collide.Layers) {
	t.Helper()
	var want []int
	for i := range w.Len() {
		b := w.Body(i)
		touches := w.Bounds(i).Overlaps(box)
		if b.Collider.Kind == collide.KindPlane {
			touches = false
			for c := range 8 {
				corner := box.Min.Add(box.Size().Mul(geom.V3(float32(c&1), float32(c>>1&1), float32(c>>2))))
				touches = touches || depth(b, corner) <= 0
			}
		}
		if touches && b.Layers&ignore == 0 {
			want = append(want, i)
		}
	}
	got, err := w.AppendOverlaps(nil, box, ignore)
	must(t, err)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("%v touches %v, want %v", box, got, want)
	}
}

func TestRandomWorldsAgreeWithBruteForceAsBodiesMove(t *testing.T) {
	w, hits := new(collide.World), 0
	for seed, n := range []int{100, 0, 1, 2, 3, 8, 9, 65, 400} {
		r := seeded(seed)
		fill(t, w, r.bodies(t, n)...)
		for range 3 {
			worlds := apart(t, w)
			for range 100 {
				ray := r.ray(10)
				ray.Ignore = collide.Layers(r.IntN(4))
				hits += checkHitsBodyByBody(t, w, worlds, ray)
				checkOverlapsBodyByBody(t, w, r.box(10), ray.Ignore)
			}
			for range n / 2 {
				must(t, w.Move(r.IntN(n), r.transform(10)))
			}
			w.Refit()
		}
	}
	if hits < 2000 {
		t.Errorf("only %d hits were checked", hits)
	}
}

func TestEmptyColliderHidesNothingAndRebuildForgetsOldBodies(t *testing.T) {
	w := new(collide.World)
	if hits := allHits(t, w, down(0, 10, 0)); len(hits) > 0 {
		t.Errorf("an empty world gave %+v", hits)
	}
	bodies := make([]collide.Body, 100)
	for i := range bodies {
		bodies[i] = at(collide.Box(geom.V3(0.5, 0.5, 0.5)), float32(3*i), 0, 0)
		bodies[i].ID = uint64(i)
	}
	bodies = append(bodies, at(triangles{}.bake(t), 0, 0, 0), at(collide.Collider{Kind: collide.KindMesh}, 3, 1, 0),
		collide.Body{Mesh: new(collide.Mesh), Transform: geom.IdentityTRS()})
	check := func() {
		t.Helper()
		fill(t, w, bodies...)
		for _, cube := range bodies[:100] {
			hits := allHits(t, w, down(cube.Transform.Translation.X, 10, 0))
			if len(hits) != 1 || hits[0].ID != cube.ID || hits[0].Distance != 9.5 {
				t.Fatalf("the ray at cube %d gave %+v", cube.ID, hits)
			}
		}
		if all, err := w.AppendOverlaps(nil, geom.Box{}.Grow(math.MaxFloat32), 0); err != nil || len(all) != 100 {
			t.Errorf("%d bodies overlap all of space (%v), want the 100 cubes", len(all), err)
		}
	}
	check()
	bodies[0].ID, bodies[0].Transform = 1000, geom.At(geom.Vec3{X: -3})
	check()
	if hits := allHits(t, w, down(0, 10, 0)); len(hits) > 0 {
		t.Errorf("the removed cube gave %+v", hits)
	}
}

func TestCoincidentBodiesAreAllHit(t *testing.T) {
	for _, n := range []int{256, 65_536} {
		w := worldOf(t, slices.Repeat([]collide.Body{at(collide.Sphere(1), 0, 0, 0)}, n)...)
		hits := allHits(t, w, rayFrom(geom.Vec3{X: -5}, geom.Vec3{X: 1}))
		if len(hits) != n {
			t.Fatalf("got %d hits, want %d", len(hits), n)
		}
		for i, h := range hits {
			if h.Body != i || h.Distance != 4 {
				t.Fatalf("hit %d of %d is %+v", i, n, h)
			}
		}
	}
}

func TestLopsidedWorldAgreesWithBruteForce(t *testing.T) {
	var bodies []collide.Body
	for k := range 101 {
		bodies = append(bodies, at(collide.Sphere(1), float32(math.Ldexp(1, k)), 0, 0))
	}
	w := worldOf(t, bodies...)
	worlds := apart(t, w)
	if n := checkHitsBodyByBody(t, w, worlds, rayFrom(geom.Vec3{X: -5}, geom.Vec3{X: 1})); n != len(bodies) {
		t.Errorf("a ray along the row hit %d spheres", n)
	}
	for i, b := range bodies {
		x := b.Transform.Translation.X
		checkHitsBodyByBody(t, w, worlds, down(x, 5, 0))
		checkHitsBodyByBody(t, w, worlds, rayFrom(geom.V3(x, 0.5, 0), geom.Vec3{X: -1}))
		if h := closest(t, w, down(x, 5, 0)); h.Body != i || h.Distance != 4 {
			t.Errorf("the ray at sphere %d gave %+v", i, h)
		}
	}
}

func TestFlatTilesAreHitOnTheirSeam(t *testing.T) {
	floor := func(cells int) collide.Collider {
		return grid(cells, func(i, j int) geom.Vec3 { return geom.V3(float32(2*i-cells), 0, float32(2*j-cells)) }).bake(t)
	}
	flatBox, quad, far := collide.Box(geom.V3(1, 0, 1)), floor(1), at(collide.Sphere(1), 0, 0, 50)
	minusZero := float32(math.Copysign(0, -1))
	for name, w := range map[string]*collide.World{
		"boxes":            worldOf(t, at(flatBox, -1, 0, 0), at(flatBox, 1, 0, 0)),
		"boxes in a tree":  worldOf(t, at(flatBox, -1, 0, 0), at(flatBox, 1, 0, 0), far),
		"meshes in a tree": worldOf(t, at(quad, -1, 0, 0), at(quad, 1, 0, 0), far),
		"one mesh":         worldOf(t, at(floor(8), 0, 0, 0)),
	} {
		for _, x := range []float32{1, 0, minusZero} {
			for _, d := range []geom.Vec3{{Y: -1}, {X: minusZero, Y: -1}, {Y: -1, Z: minusZero}, {X: minusZero, Y: -1, Z: minusZero}} {
				h := closest(t, w, rayFrom(geom.V3(x, 3, 0), d))
				if h.Distance != 3 || h.Normal != (geom.Vec3{Y: 1}) || h.Point != (geom.Vec3{X: x}) || !geom.IsFinite(h.U+h.V) {
					t.Errorf("%s, x = %v, direction %v: got %+v", name, x, d, h)
				}
			}
		}
	}
}

func TestMeshThatGainsTrianglesIsFoundAfterRefit(t *testing.T) {
	var mesh collide.Mesh
	far := at(collide.Sphere(1), 0, 0, 50)
	w := worldOf(t, far, far, collide.Body{Mesh: &mesh, Transform: geom.IdentityTRS()})
	must(t, mesh.Build([]geom.Vec3{{X: 4, Z: -1}, {X: 5, Z: 2}, {X: 6, Z: -1}}, []uint32{0, 1, 2}))
	w.Refit()
	if h := closest(t, w, down(5, 1, 0)); h.Body != 2 {
		t.Errorf("got %+v", h)
	}
}

func TestBadBodyIsRefusedAndTheWorldKept(t *testing.T) {
	ball := collide.Sphere(1)
	w := worldOf(t, at(ball, 0, 0, 0))
	for text, to := range map[string]geom.TRS{
		"is at":              geom.At(geom.Vec3{X: nan}),
		"within 1e+32":       geom.At(geom.Vec3{Z: 1e35}),
		"rotation":           {Rotation: geom.Quat{W: inf}, Scale: geom.V3(1, 1, 1)},
		"scale":              {Scale: geom.V3(1, nan, 1)},
		"start from geom.At": {},
	} {
		_, err := w.Add(collide.Body{Collider: ball, Transform: to})
		wantError(t, err, text)
		wantError(t, w.Move(0, to), text)
	}
	for text, b := range map[string]collide.Body{
		"sphere has radius NaN": at(collide.Sphere(nan), 0, 0, 0),
		"capsule has radius -1": at(collide.Capsule(-1, 1), 0, 0, 0),
		"box has half size":     at(collide.Box(geom.Vec3{Z: inf}), 0, 0, 0),
		"unknown Kind(9)":       at(collide.Collider{Kind: 9}, 0, 0, 0),
		"both a Mesh":           {Collider: ball, Mesh: new(collide.Mesh), Transform: geom.IdentityTRS()},
		"(ID 41)":               {Collider: ball, ID: 41},
	} {
		_, err := w.Add(b)
		wantError(t, err, text)
	}
	_, err := w.AppendOverlaps(nil, geom.Box{Max: geom.Vec3{X: nan}}, 0)
	wantError(t, err, "must be finite")
	if h := closest(t, w, down(0, 3, 0)); w.Len() != 1 || h.Distance != 2 {
		t.Errorf("the world has %d bodies and gives %+v", w.Len(), h)
	}
}

func TestMisusePanicsWithTheRemedy(t *testing.T) {
	ball := at(collide.Sphere(1), 0, 0, 0)
	for text, misuse := range map[string]func(*collide.World){
		"call Build or Refit": func(w *collide.World) { _, _ = w.Add(ball); _, _ = w.Any(down(0, 0, 0)) },
		"after Add and Move":  func(w *collide.World) { _ = w.Move(0, ball.Transform); _, _ = w.AppendOverlaps(nil, geom.Box{}, 0) },
		"Move of body 1":      func(w *collide.World) { _ = w.Move(1, ball.Transform) },
		"nil Collector":       func(w *collide.World) { _ = w.Cast(down(0, 0, 0), nil) },
	} {
		func() {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), text) }()
			misuse(worldOf(t, ball))
		}()
	}
}

func TestRebuildingAndQueryingAllocateNothing(t *testing.T) {
	r := seeded(6)
	m, bodies := r.soup(1000), r.bodies(t, 200)
	var (
		mesh     collide.Mesh
		w        collide.World
		hits     []collide.Hit
		overlaps []int
		touched  []collide.Triangle
	)
	bodies[0] = collide.Body{Mesh: &mesh, Transform: geom.IdentityTRS()}
	ray, box := down(0, 20, 0), geom.Box{}.Grow(1)
	allocs := testing.AllocsPerRun(5, func() {
		must(t, mesh.Build(m.vertices, m.indices))
		fill(t, &w, bodies...)
		must(t, mesh.Refit(m.vertices, m.indices))
		must(t, w.Move(1, bodies[2].Transform))
		w.Refit()
		seen := 0
		must(t, w.Cast(ray, func(collide.Hit) collide.Verdict { seen++; return collide.Continue }))
		_, _ = w.Any(ray)
		_, _, _ = w.Closest(ray)
		hits, _ = w.AppendHits(hits[:0], ray)
		overlaps, _ = w.AppendOverlaps(overlaps[:0], box, 0)
		touched, _ = mesh.AppendTriangles(touched[:0], box)
	})
	if allocs != 0 || min(len(hits), len(overlaps), len(touched)) == 0 {
		t.Errorf("%v allocations for %d hits, %d overlaps and %d triangles", allocs, len(hits), len(overlaps), len(touched))
	}
}
