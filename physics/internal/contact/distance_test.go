package contact

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

func TestFormulasForDistanceAgreeWithTheSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	point := func(size float32) geom.Vec3 {
		return geom.V3(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Scale(2 * size)
	}
	draw := func(kind Kind, size float32) (s solid) {
		shape := Shape{Kind: kind, Half: point(size).Abs()}
		switch kind {
		case Round:
			shape.Radius, shape.Half = shape.Half.X, geom.Vec3{Y: shape.Half.Y * float32(r.IntN(2))}
		case triangle:
			a, b, c := point(size), point(size), point(size)
			return solid{kind: kind, origin: a, axes: [3]geom.Vec3{1: b.Sub(a).Cross(c.Sub(a)).Normalize()}, corners: [3]geom.Vec3{a, b, c}}
		default:
		}
		s.place(&shape, point(1), geom.Quat(point(1).Vec4(r.Float32())).Normalize())
		return s
	}
	for i := range 30000 {
		a, b := draw([...]Kind{Round, Box}[i%2], 0.5), draw([...]Kind{Round, Box, triangle}[i%3], 2)
		first, second := a.convex(), b.convex()
		got, want := separate(&a, &b), convex.Separate(&first, &second)
		along := -a.top(got.Normal.Neg()) - b.top(got.Normal)
		if geom.Abs(got.Distance-want.Distance) > 1e-4 || geom.Abs(along-want.Distance) > 1e-3 || geom.Abs(got.Point.Dot(got.Normal)-b.top(got.Normal)) > 1e-3 {
			t.Fatalf("case %d: %+v, with a gap of %v along its normal; want %+v", i, got, along, want)
		}
	}
}
