package collide_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/effort"
)

func hullOf(t testing.TB, points []geom.Vec3) collide.Collider {
	t.Helper()
	hull, err := collide.Hull(points)
	must(t, err)
	must(t, hull.Validate())
	return hull
}

// cloud returns points of the kinds that trouble hull builders.
func (r random) cloud(kind, n int) []geom.Vec3 {
	points, turn := make([]geom.Vec3, n), r.transform(0).Rotation
	for i := range points {
		p := r.point(1)
		switch kind % 6 {
		case 0: // all are vertices
			p = p.Normalize()
		case 1: // repeated, collinear and coplanar
			p = geom.V3(float32(r.IntN(4)), float32(r.IntN(4)), float32(r.IntN(4))).Scale(0.5)
		case 2: // a cylinder
			p = geom.V3(p.X, 0, p.Z).Normalize().Add(geom.Vec3{Y: float32(i % 2)})
		case 3: // a plate
			p.Y *= 0.002
		case 4: // a needle
			p = p.Mul(geom.V3(0.003, 1, 0.003))
		}
		points[i] = turn.Rotate(p)
	}
	return points
}

func TestAHullIsClosedAndHoldsItsPoints(t *testing.T) {
	for seed := range effort.Cases(75) {
		r := seeded(seed)
		points := r.cloud(seed, 12+r.IntN(120))
		c := hullOf(t, points)
		hull, w := pieces(c, geom.IdentityTRS())[-1], worldOf(t, at(c, 0, 0, 0))
		if v, e, f := len(hull.vertices), len(hull.edges), len(hull.faces); v-e+f != 2 || 2*e != 3*f {
			t.Fatalf("seed %d: %d vertices, %d edges and %d faces", seed, v, e, f)
		}
		for _, v := range hull.vertices {
			if !slices.Contains(points, v) {
				t.Fatalf("seed %d: vertex %v is none of the points", seed, v)
			}
		}
		for _, p := range points {
			if len(touching(t, w, collide.Probe{Shape: collide.Sphere(1e-4), Position: p}, 0)) != 1 {
				t.Fatalf("seed %d: %v is outside", seed, p)
			}
		}
	}
}

func TestAHullOfManyPointsKeepsThoseThatStandOut(t *testing.T) {
	hull := pieces(hullOf(t, seeded(1).cloud(0, 50000)), geom.IdentityTRS())[-1]
	if len(hull.vertices) != 256 {
		t.Errorf("%d vertices, want 256", len(hull.vertices))
	}
	for _, f := range hull.faces {
		if height := normalOf(f).Dot(f[0]); height < 0.97 {
			t.Fatalf("a face of the unit sphere is at %v", height)
		}
	}
}

func TestRaysHitTheHullOfABoxAsTheyDoTheBox(t *testing.T) {
	r, half := seeded(1), geom.V3(0.5, 1, 0.8)
	loaded, err := blob.Load[collide.BakedMesh](hullOf(t, append(boxCorners(half), r.point(0.4), r.point(0.4))).Mesh.Bytes())
	must(t, err)
	for range 2000 {
		place, ray := r.transform(0.5), r.ray(1.5)
		got := allHits(t, worldOf(t, collide.Body{Collider: collide.Collider{Kind: collide.KindHull, Mesh: loaded}, Transform: place}), ray)
		want := allHits(t, worldOf(t, collide.Body{Collider: collide.Box(half), Transform: place}), ray)
		if !slices.EqualFunc(got, want, func(a, b collide.Hit) bool {
			return a.Point.Sub(b.Point).Len() < 1e-3 && a.Normal.Dot(b.Normal) > 0.9999 && a.Triangle == -1
		}) {
			t.Fatalf("the hull gives %+v, and the box %+v", got, want)
		}
	}
}

func TestPointsWithoutAVolumeAreAnError(t *testing.T) {
	r := seeded(1)
	points := func(each func() geom.Vec3) []geom.Vec3 {
		return []geom.Vec3{each(), each(), each(), each(), each(), each()}
	}
	u, v := r.point(1), r.point(1)
	for text, cloud := range map[string][]geom.Vec3{
		"only 0 points": nil,
		"only 3 points": {u, v, {}},
		"coincide":      points(func() geom.Vec3 { return u }),
		"on a line":     points(func() geom.Vec3 { return v.AddScaled(u, r.Float32()) }),
		"in a plane":    points(func() geom.Vec3 { return u.Scale(r.Float32()).AddScaled(v, r.Float32()) }),
		"vertex 8":      append(boxCorners(u), geom.V3(0, nan, 0)),
	} {
		_, err := collide.Hull(cloud)
		wantError(t, err, text)
	}
	wantError(t, collide.Collider{Kind: collide.KindHull}.Validate(), "make it with Hull")
}
