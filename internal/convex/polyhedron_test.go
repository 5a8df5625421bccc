package convex_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

// Distances and casts are tested against brute force in package collide.

func TestAPrismHasAFaceForEachSideAndEnd(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for sides := 3; sides <= 60; sides++ {
		turn := geom.AxisAngle(geom.V3(r.Float32(), r.Float32(), r.Float32()), 6*r.Float32())
		var points []geom.Vec3
		for i := range 4 * sides { // its corners, and points on its edges and ends
			p := [...]geom.Vec3{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: 1}, {X: r.Float32(), Y: 1}}[i%4]
			points = append(points, turn.Mul(geom.AxisAngle(geom.Vec3{Y: 1}, 2*math.Pi*float32(i/4)/float32(sides))).Rotate(p))
		}
		indices, err := convex.Hull(points)
		if err != nil {
			t.Fatal(err)
		}
		var triangles [][3]geom.Vec3
		for i := 0; i < len(indices); i += 3 {
			triangles = append(triangles, [3]geom.Vec3{points[indices[i]], points[indices[i+1]], points[indices[i+2]]})
		}
		p := convex.NewPolyhedron(triangles)
		corners := 0
		for _, f := range p.Faces {
			corners += len(f.Corners)
			if top := p.Support(f.Normal).Dot(f.Normal); geom.Abs(top-f.Offset) > 1e-4 {
				t.Errorf("%d sides: a face is at %v, and the prism reaches to %v", sides, f.Offset, top)
			}
			if a, b, c := f.Corners[0], f.Corners[1], f.Corners[2]; b.Sub(a).Cross(c.Sub(a)).Dot(f.Normal) <= 0 {
				t.Errorf("%d sides: a face runs clockwise", sides)
			}
		}
		volume := float32(sides) * geom.Sin(2*math.Pi/float32(sides))
		if len(p.Faces) != sides+2 || corners != 6*sides || geom.Abs(p.Volume-volume) > 1e-4 || p.Centre.Len() > 1e-5 {
			t.Errorf("%d sides: %d faces with %d corners, and a volume of %v about %v", sides, len(p.Faces), corners, p.Volume, p.Centre)
		}
	}
}
