package collide_test

import (
	"fmt"
	"hash/fnv"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

func TestCollectorFiltersClipsAndStops(t *testing.T) {
	r := seeded(7)
	w := worldOf(t, append(r.bodies(t, 500), at(r.soup(2000).bake(t), 0, 0, 0))...)
	wanted := func(h collide.Hit) bool { return (h.Body+h.Triangle)%2 == 0 }
	spared := 0
	for i := range 500 {
		ray := r.ray([...]float32{1, 10}[i%2])
		all := allHits(t, w, ray)

		limit, calls := inf, 0
		must(t, w.Cast(ray, func(h collide.Hit) collide.Verdict {
			if calls++; h.Distance > limit {
				t.Fatalf("got a hit at %v after clipping to %v", h.Distance, limit)
			}
			if !wanted(h) {
				return collide.Continue
			}
			limit = h.Distance
			return collide.Clip
		}))
		want := inf
		if k := slices.IndexFunc(all, wanted); k >= 0 {
			want = all[k].Distance
		}
		if spared += len(all) - calls; limit != want {
			t.Fatalf("the nearest wanted hit is at %v, want %v", limit, want)
		}

		calls = 0
		must(t, w.Cast(ray, func(collide.Hit) collide.Verdict { calls++; return collide.Stop }))
		if calls != min(1, len(all)) {
			t.Fatalf("a collector that stops was called %d times for %d hits", calls, len(all))
		}
	}
	if spared == 0 {
		t.Error("clipping spared no call")
	}
}

func TestBadRayIsAnError(t *testing.T) {
	w, x := worldOf(t, at(collide.Sphere(1), 0, 0, 0)), geom.Vec3{X: 1}
	for _, c := range []struct {
		ray  collide.Ray
		text string
	}{
		{rayFrom(geom.Vec3{Y: nan}, x), "starts at"},
		{rayFrom(geom.Vec3{Z: -inf}, x), "starts at"},
		{rayFrom(x, geom.Vec3{}), "direction"},
		{rayFrom(x, geom.V3(1, nan, 0)), "direction"},
		{rayFrom(x, geom.V3(1, 0, inf)), "direction"},
		{collide.Ray{Direction: x}, "Length 0"},
		{collide.Ray{Direction: x, Length: nan}, "Length NaN"},
	} {
		_, err := w.Any(c.ray)
		wantError(t, err, c.text)
		_, _, err = w.Closest(c.ray)
		wantError(t, err, c.text)
		_, err = w.AppendHits(nil, c.ray)
		wantError(t, err, c.text)
	}
}

func TestExtremesOfEveryRangeGiveSaneHits(t *testing.T) {
	r, count := seeded(12), 0
	pick := func(sizes ...float32) geom.Vec3 {
		one := func() float32 { return sizes[r.IntN(len(sizes))] * float32(2*r.IntN(2)-1) }
		return geom.V3(one(), one(), one())
	}
	size := func() geom.Vec3 { return pick(0, 1e-44, 1e-20, 1, 1, 1e9) }
	position := func() geom.Vec3 { return pick(0, 0, 1e-44, 1, 1e9, 1e32) }
	for range 300 {
		m := r.soup(30)
		for i := range m.vertices {
			m.vertices[i] = size()
		}
		s := size().Abs()
		var bodies []collide.Body
		for _, c := range []collide.Collider{m.bake(t), collide.Sphere(s.X), collide.Capsule(s.Y, s.Z), collide.Box(s)} {
			pose := r.transform(1)
			pose.Translation, pose.Scale = position(), pick(1e-9, 1, 1, 1e9)
			bodies = append(bodies, collide.Body{Collider: c, Transform: pose})
		}
		w := worldOf(t, bodies...)
		for range 30 {
			ray := rayFrom(position(), size())
			hits, _ := w.AppendHits(nil, ray) // some directions are too short
			for _, h := range hits {
				if count++; !(h.Distance >= 0 && h.Point.IsFinite() && geom.Abs(h.Normal.Len()-1) < 1e-3 && h.U+h.V < 1.001) {
					t.Fatalf("%+v on %+v gave %+v", ray, bodies[h.Body], h)
				}
			}
		}
	}
	if count < 500 {
		t.Errorf("only %d hits were checked", count)
	}
}

// The sum covers a baked tree, and hits and overlaps in the order they are
// found. If a deliberate change alters it, check the new one with -tags purego
// and GOARCH=arm64.
func TestResultsHaveTheSameBitsEverywhere(t *testing.T) {
	r, sum := seeded(8), fnv.New64a()
	mesh := r.soup(3000).bake(t)
	w := worldOf(t, append(r.bodies(t, 300), at(mesh, 0, 0, 0))...)
	add := func(v any) { _, _ = fmt.Fprint(sum, v) }
	add(mesh.Mesh.Hash())
	for i := range 500 {
		must(t, w.Cast(r.ray([...]float32{1, 10}[i%2]), func(h collide.Hit) collide.Verdict {
			add(h)
			return [...]collide.Verdict{collide.Continue, collide.Clip}[r.IntN(2)]
		}))
		bodies, err := w.AppendOverlaps(nil, r.box(10), 0)
		must(t, err)
		add(bodies)
	}
	if got, want := sum.Sum64(), uint64(0xc922e237f333d2ba); got != want {
		t.Errorf("the sum is %#x, want %#x", got, want)
	}
}
