package wardrobe

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
)

var (
	steel = geom.V3(0.62, 0.66, 0.72)
	iron  = geom.V3(0.06, 0.06, 0.07)
	brass = geom.V3(0.75, 0.48, 0.08)
	wood  = geom.V3(0.20, 0.09, 0.03)
)

// onHead returns a solid that is described in the figure's space, and lies in the head's.
func onHead(color geom.Vec3) *solid {
	s := newSolid(color)
	s.place = geom.Translate(figure.Head.Rest().Neg())
	return s
}

func glasses(dark bool) *solid {
	s := onHead(black)
	s.rod(geom.V3(-0.011, 1.669, 0.112), geom.V3(0.011, 1.669, 0.112), 0.003)
	for _, side := range [...]geom.Vec3{geom.V3(1, 1, 1), geom.V3(-1, 1, 1)} {
		lens, hinge := geom.V3(0.034, 1.663, 0.109).Mul(side), geom.V3(0.074, 1.669, 0.088).Mul(side)
		s.hoop(lens, geom.V3(0.024, 0, 0), geom.V3(0, 0.019, 0), 0.0035)
		s.rod(geom.V3(0.056, 1.669, 0.109).Mul(side), hinge, 0.003)
		s.rod(hinge, geom.V3(0.082, 1.672, 0).Mul(side), 0.003)
		if dark {
			s.ball(lens, geom.V3(0.024, 0.019, 0.003))
		}
	}
	return s
}

func hat(color, band geom.Vec3) *solid {
	s := onHead(color)
	const x, z = 0.088, 0.111
	s.lathe(16, x, z, [2]float32{0.9, 1.704}, [2]float32{1.65, 1.712})
	s.lathe(16, x, z, [2]float32{1.65, 1.712}, [2]float32{1, 1.714})
	s.lathe(16, x, z, [2]float32{0.98, 1.738}, [2]float32{0.9, 1.80}, [2]float32{0.72, 1.818}, [2]float32{0, 1.81})
	s.color = band
	s.lathe(16, x, z, [2]float32{1, 1.712}, [2]float32{0.98, 1.738})
	return s
}

// inHand returns a solid in the right hand's space, whose y axis runs through the fist and
// points forwards, and whose x axis points away from the arm.
func inHand(color geom.Vec3) *solid {
	up := figure.RightForearm.Rest().Sub(figure.RightHand.Rest()).Normalize()
	palm := geom.V3(0, 0, 1).Cross(up).Neg()
	along := geom.V3(0, 0, 1).AddScaled(up, 0.25).Normalize()
	s := newSolid(color)
	s.place = geom.Mat4{
		X: palm.Cross(along).Vec4(0), Y: along.Vec4(0), Z: palm.Neg().Vec4(0),
		W: up.Scale(-0.1).AddScaled(palm, 0.025).Vec4(1),
	}
	return s
}

func sword() *solid {
	s := inHand(wood)
	s.rod(geom.V3(0, -0.07, 0), geom.V3(0, 0.07, 0), 0.014)
	s.color = brass
	s.ball(geom.V3(0, -0.08, 0), geom.V3(0.022, 0.022, 0.022))
	s.rod(geom.V3(-0.085, 0.075, 0), geom.V3(0.085, 0.075, 0), 0.011)
	s.color = steel
	s.lathe(4, 0.028, 0.007, [2]float32{1, 0.075}, [2]float32{0.8, 0.62}, [2]float32{0, 0.72})
	return s
}

func axe() *solid {
	s := inHand(wood)
	s.rod(geom.V3(0, -0.14, 0), geom.V3(0, 0.56, 0), 0.015)
	s.color = steel
	// The head is a wedge along x.
	s.place = s.place.Mul(geom.Mat4{X: geom.Vec4{Y: -1}, Y: geom.Vec4{X: 1}, Z: geom.Vec4{Z: 1}, W: geom.Vec4{Y: 0.48, W: 1}})
	s.grid(5, 4, true, func(row, column int) geom.Vec3 {
		size := [...]geom.Vec3{{Y: -0.04}, {X: 0.04, Y: -0.04, Z: 0.026}, {X: 0.04, Y: 0.04, Z: 0.022}, {X: 0.1, Y: 0.14, Z: 0.006}, {Y: 0.175}}[row]
		return around(column, 4).Add(geom.V3(0, 1, 0)).Mul(size)
	})
	return s
}

func mace() *solid {
	s := inHand(wood)
	head := geom.V3(0, 0.46, 0)
	s.rod(geom.V3(0, -0.1, 0), head, 0.015)
	s.color = iron
	s.ball(head, geom.V3(0.055, 0.065, 0.055))
	s.color = steel
	for i := range 4 {
		s.rod(head.AddScaled(around(i, 8), -0.085), head.AddScaled(around(i, 8), 0.085), 0.009)
	}
	return s
}
