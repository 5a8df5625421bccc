package geom_test

import (
	"fmt"
	"math"

	"github.com/weft/weft/geom"
)

func ExampleTRS() {
	t := geom.At(geom.V3(50, 1, 1))
	t.Rotation = geom.AxisAngle(geom.V3(0, 0, 1), math.Pi/2)
	t.Scale = geom.V3(2, 2, 2)
	fmt.Printf("%.0f\n", t.Mat4().MulPoint(geom.V3(1, 0, 0)))
	// Output: {50 3 1}
}

func ExampleBox() {
	b := geom.BoxOf(geom.V3(1, 2, 3), geom.V3(-1, 0, 5))
	fmt.Println(b.Center(), b.Contains(geom.V3(0, 2, 4)))
	// Output: {0 1 4} true
}

func ExampleAddScaled64() {
	type Position struct{ X, Y float64 }
	type Velocity struct{ X, Y float64 }
	pos, vel := []Position{{0, 0}, {1, 1}}, []Velocity{{2, 0}, {0, 4}}

	geom.AddScaled64(pos, vel, 0.5)
	fmt.Println(pos)
	// Output: [{1 0} {1 3}]
}

func ExampleQuat() {
	up := geom.V3(0, 1, 0)
	turn := geom.AxisAngle(up, math.Pi/2)
	halfway := geom.IdentityQuat().Slerp(turn, 0.5)
	fmt.Printf("%.2f\n", halfway.Rotate(geom.V3(0, 1, 1)))
	// Output: {0.71 1.00 0.71}
}

func ExampleMat4() {
	toWorld := geom.Translate(geom.V3(10, 0, 0))
	toLocal, ok := toWorld.Inverse()
	fmt.Println(toLocal.MulPoint(geom.V3(12, 1, 1)), ok)
	// Output: {2 1 1} true
}

func ExampleInvert() {
	toWorld := []geom.Mat4{geom.Translate(geom.V3(1, 2, 3)), {}} // the second has no inverse
	toLocal := make([]geom.Mat4, len(toWorld))
	geom.Invert(toLocal, toWorld)
	fmt.Println(toLocal[0].Translation(), toLocal[1] == geom.Identity())
	// Output: {-1 -2 -3} true
}
