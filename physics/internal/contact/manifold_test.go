package contact

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/geom"
)

func TestAManifoldKeepsItsDeepestPoint(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		width := float32(i % 2) // a capsule's points lie in a line
		points := make([]Point, 5+r.IntN(8))
		for k := range points {
			points[k] = Point{Offset: geom.V3(width*r.Float32(), 0, 2*r.Float32()), Gap: -0.005 * r.Float32()}
		}
		var m Manifold
		m.set(geom.Vec3{Y: 1}, points)
		if got, want := best(m.Points[:m.Count], depth).Gap, best(points, depth).Gap; got > want+sag {
			t.Fatalf("case %d: its least gap is %v, want %v", i, got, want)
		}
	}
}

func TestAManifoldPrefersThePointsThatBearWeight(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		points := make([]Point, 5+r.IntN(8))
		for k := range points {
			points[k] = Point{Offset: geom.V3(r.Float32(), 0, r.Float32()), Gap: 0.002 + 0.01*r.Float32()}
		}
		points[0], points[1] = Point{Offset: geom.V3(0.2, 0, 0.5), Gap: -sag}, Point{Offset: geom.V3(0.8, 0, 0.5), Gap: -sag}
		var m Manifold
		m.set(geom.Vec3{Y: 1}, points)
		if kept := m.Points[:m.Count]; !slices.Contains(kept, points[0]) || !slices.Contains(kept, points[1]) {
			t.Fatalf("case %d: it has %v", i, kept)
		}
	}
}
