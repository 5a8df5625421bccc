package walk

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/geom"
)

// The point of a cone that is nearest to v is at right angles to the way from there
// to v, and that way leads out of the cone for every direction in it.
func TestClipGivesTheNearestFreeMove(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	direction := func() geom.Vec3 { return geom.V3(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Normalize() }
	for i := range 5000 {
		var c corner
		for range 1 + i%maxSlides {
			c.add(direction())
		}
		v := direction()
		got := c.clip(v)
		lost := v.Sub(got)
		if !c.admits(got) || geom.Abs(lost.Dot(got)) > 1e-4 {
			t.Fatalf("case %d: %v is clipped to %v by %v", i, v, got, c)
		}
		for range 50 {
			if free := direction(); c.admits(free) && lost.Dot(free) > 1e-3 {
				t.Fatalf("case %d: %v is clipped to %v, but could go on along %v", i, v, got, free)
			}
		}
	}
}
