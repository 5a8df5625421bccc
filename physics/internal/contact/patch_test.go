package contact

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

func TestAPatchHasEveryVertexOfAHullThatIsNearAFloor(t *testing.T) {
	const margin = 0.2
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 200 {
		points := make([]geom.Vec3, 12)
		for k := range points {
			points[k] = geom.V3(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5)
		}
		collider, err := collide.Hull(points)
		if err != nil {
			t.Fatal(err)
		}
		shape := ShapeOf(collider, geom.V3(1, 1, 1))
		var hull, floor solid
		hull.place(&shape, geom.Vec3{}, rigid.Identity().Rotation)
		floor.place(&Shape{Kind: Plane}, geom.Vec3{Y: geom.BoxOf(points...).Min.Y}, rigid.Identity().Rotation)
		want := 0
		for _, v := range hull.hull.Vertices {
			if v.Y-floor.origin.Y <= margin {
				want++
			}
		}
		var p patch
		p.find(&hull, &floor, margin)
		if p.count != want {
			t.Errorf("case %d: it has %d spots, want %d", i, p.count, want)
		}
	}
}
