package wardrobe

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
)

// Lengths of a sleeve from the shoulder, in metres.
const shortSleeve, longSleeve = 0.17, 0.51

func (s *stitch) onArm() bool {
	var weight float32
	for _, upper := range [...]figure.Bone{figure.LeftUpperArm, figure.RightUpperArm} {
		for _, w := range s.weights[upper:][:4] {
			weight += w
		}
	}
	return weight > 0.5
}

// downArm returns how far a stitch is from the shoulder, along the arm on its side.
func (s *stitch) downArm() float32 {
	shoulder := figure.LeftUpperArm.Rest()
	return geom.V3(geom.Abs(s.at.X), s.at.Y, s.at.Z).Sub(shoulder).Dot(figure.LeftHand.Rest().Sub(shoulder).Normalize())
}

// above keeps the arms, and the rest of the body above a height.
func above(y float32) field {
	return func(s *stitch) float32 {
		if s.onArm() {
			return 1
		}
		return s.at.Y - y
	}
}

func below(y float32) field { return above(y).not() }

// sleeve keeps the arms up to a length, and all of the rest.
func sleeve(length float32) field {
	return func(s *stitch) float32 {
		if s.onArm() {
			return length - s.downArm()
		}
		return 1
	}
}

// collar keeps what is below a neckline, which dips at the front.
func collar(y float32) field {
	return func(s *stitch) float32 { return y - s.at.Y - float32(0.3*s.at.Z) }
}

func front(s *stitch) float32 { return s.at.Z }

// vee returns the fields of a wedge on the chest, which opens upwards from a height.
func vee(y, slope float32) []field {
	side := func(sign float32) field {
		return func(s *stitch) float32 { return float32((s.at.Y-y)*slope) + float32(sign*s.at.X) }
	}
	return []field{front, side(1), side(-1)}
}

func by(height float32) field { return func(*stitch) float32 { return height } }

// top returns a shirt down to a height, which is still on the skin.
func (c cloth) top(color geom.Vec3, waist, sleeves float32) cloth {
	return c.dyed(color).hem(collar(1.512), above(waist), sleeve(sleeves))
}

// legs returns trousers, which are still on the skin.
func (c cloth) legs(color geom.Vec3, cuff float32) cloth {
	return c.dyed(color).hem(below(1.04), above(cuff))
}

// straight lifts trousers more where the leg is thin, so that they hang straight.
func straight(s *stitch) float32 { return 0.009 + min(max(float32((0.55-s.at.Y)*0.05), 0), 0.018) }

func (c cloth) shoes(color, sole geom.Vec3, height float32) cloth {
	return c.dyed(color).hem(below(height)).patched(sole, below(0.014)).lifted(by(0.008))
}

// striped returns c with hoops round the body, the legs and the arms.
func (c cloth) striped(colors ...geom.Vec3) (out cloth) {
	const width = 0.065
	// The bands are cut off one by one: up the body, and then down the arms.
	for i := 0; len(c) > 0; i++ {
		rest := above(float32(float32(i+1) * width))
		if i >= 24 {
			rest = sleeve(float32(float32(i-23) * width)).not()
		}
		out = append(out, c.cut(rest.not()).dyed(colors[i%len(colors)])...)
		c = c.cut(rest)
	}
	return out
}

// jacket returns a coat that is open at the chest, with lapels.
func (c cloth) jacket(color geom.Vec3) (out cloth) {
	c = c.dyed(color).hem(collar(1.505), above(0.9), sleeve(longSleeve-0.02)).patched(color.Scale(0.55), vee(1.07, 0.26)...)
	for _, f := range vee(1.16, 0.19) {
		out = append(out, c.cut(f.not())...)
		c = c.cut(f)
	}
	return out.lifted(by(0.019))
}

// tied returns a shirt with a necktie.
func (c cloth) tied(color geom.Vec3) cloth {
	side := func(sign float32) field {
		return func(s *stitch) float32 { return 0.011 + float32((1.5-s.at.Y)*0.05) + float32(sign*s.at.X) }
	}
	return c.patched(color, front, side(1), side(-1), above(1.1), below(1.478))
}
