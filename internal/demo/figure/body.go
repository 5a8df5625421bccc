package figure

import "github.com/weft/weft/geom"

// The cage is one trunk of rings from hips to crown. Its lowest ring divides into
// the legs, and each arm grows from a hole in its side. A ring's points run from the
// front round by the left.
const (
	trunkPoints = 12
	limbPoints  = 8
	armpitRing  = 5 // the hole spans this ring of the trunk and the next two
	jawRing     = 10
)

// Colours, in linear RGB.
var (
	skinTone = geom.V3(0.72, 0.43, 0.29)
	lips     = geom.V3(0.50, 0.19, 0.15)
	hair     = geom.V3(0.07, 0.035, 0.018)
	shirt    = geom.V3(0.72, 0.74, 0.76)
	shorts   = geom.V3(0.05, 0.11, 0.26)
)

// A ring is an elliptical cross-section of the left or middle of the body.
type ring struct {
	centre       geom.Vec3
	width, depth float32   // half of each
	turn         geom.Quat // from lying level
	bone, other  Bone
	share        float32   // of the weight that goes to other
	color        geom.Vec3 // of the band that leads to this ring
}

var level = geom.IdentityQuat()

var trunk = []ring{
	{geom.V3(0, 0.905, -0.012), 0.186, 0.122, level, Hips, Hips, 0, shorts},
	{geom.V3(0, 0.99, -0.005), 0.166, 0.112, level, Hips, Spine, 0.1, shorts},
	{geom.V3(0, 1.07, 0.008), 0.146, 0.100, level, Hips, Spine, 0.6, shirt},
	{geom.V3(0, 1.16, 0.008), 0.150, 0.105, level, Spine, Chest, 0.4, shirt},
	{geom.V3(0, 1.25, 0.008), 0.164, 0.122, level, Chest, UpperChest, 0.1, shirt},
	{geom.V3(0, 1.325, 0.004), 0.172, 0.130, level, Chest, UpperChest, 0.6, shirt},
	{geom.V3(0, 1.405, -0.008), 0.184, 0.118, level, UpperChest, UpperChest, 0, shirt},
	{geom.V3(0, 1.472, -0.018), 0.172, 0.084, aboutX(8), UpperChest, UpperChest, 0, shirt},
	{geom.V3(0, 1.502, -0.016), 0.066, 0.062, aboutX(16), UpperChest, Neck, 0.4, shirt},
	{geom.V3(0, 1.552, -0.006), 0.050, 0.052, aboutX(18), Neck, Head, 0.3, skinTone},
	{geom.V3(0, 1.574, 0.024), 0.062, 0.088, aboutX(24), Head, Head, 0, skinTone},
	{geom.V3(0, 1.618, 0.014), 0.073, 0.096, aboutX(10), Head, Head, 0, skinTone},
	{geom.V3(0, 1.672, 0.004), 0.080, 0.102, level, Head, Head, 0, skinTone},
	{geom.V3(0, 1.718, 0.004), 0.083, 0.106, aboutX(-6), Head, Head, 0, skinTone},
	{geom.V3(0, 1.768, 0.004), 0.066, 0.088, aboutX(-6), Head, Head, 0, hair},
}

var leg = []ring{
	{geom.V3(0.097, 0.80, 0.002), 0.088, 0.098, aboutZ(8), LeftThigh, Hips, 0.15, shorts},
	{geom.V3(0.098, 0.68, 0.008), 0.078, 0.085, level, LeftThigh, LeftThigh, 0, shorts},
	{geom.V3(0.096, 0.565, 0.010), 0.058, 0.063, level, LeftThigh, LeftShin, 0.08, skinTone},
	{geom.V3(0.095, 0.50, 0.010), 0.053, 0.058, level, LeftThigh, LeftShin, 0.5, skinTone},
	{geom.V3(0.096, 0.44, -0.002), 0.050, 0.054, level, LeftShin, LeftThigh, 0.08, skinTone},
	{geom.V3(0.098, 0.35, -0.016), 0.059, 0.066, level, LeftShin, LeftShin, 0, skinTone},
	{geom.V3(0.096, 0.20, -0.018), 0.036, 0.040, level, LeftShin, LeftShin, 0, skinTone},
	{geom.V3(0.095, 0.105, -0.020), 0.030, 0.036, level, LeftShin, LeftFoot, 0.4, skinTone},
	{geom.V3(0.095, 0.036, -0.032), 0.040, 0.086, aboutX(-40), LeftFoot, LeftFoot, 0, skinTone},
	{geom.V3(0.097, 0.036, 0.045), 0.044, 0.039, aboutX(-82), LeftFoot, LeftFoot, 0, skinTone},
	{geom.V3(0.100, 0.020, 0.115), 0.053, 0.024, aboutX(-90), LeftFoot, LeftToes, 0.5, skinTone},
	{geom.V3(0.098, 0.013, 0.180), 0.044, 0.014, aboutX(-90), LeftToes, LeftToes, 0, skinTone},
}

var arm = []ring{
	{alongArm(0.04), 0.062, 0.062, aboutZ(66), LeftUpperArm, LeftShoulder, 0.2, shirt},
	{alongArm(0.135), 0.048, 0.054, aboutZ(44), LeftUpperArm, LeftUpperArm, 0, shirt},
	{alongArm(0.24), 0.038, 0.043, aboutZ(armSpread), LeftUpperArm, LeftForearm, 0.08, skinTone},
	{alongArm(0.29), 0.037, 0.037, aboutZ(armSpread), LeftUpperArm, LeftForearm, 0.5, skinTone},
	{alongArm(0.355), 0.040, 0.044, aboutZ(armSpread), LeftForearm, LeftForearm, 0, skinTone},
	{alongArm(0.49), 0.023, 0.029, aboutZ(armSpread), LeftForearm, LeftForearm, 0, skinTone},
	{alongArm(0.54), 0.018, 0.026, aboutZ(armSpread), LeftForearm, LeftHand, 0.6, skinTone},
	{alongArm(0.58), 0.020, 0.045, aboutZ(armSpread), LeftHand, LeftHand, 0, skinTone},
	{alongArm(0.635), 0.015, 0.047, aboutZ(armSpread), LeftHand, LeftFingers, 0.5, skinTone},
	{alongArm(0.715), 0.009, 0.034, aboutZ(armSpread), LeftFingers, LeftFingers, 0, skinTone},
}

// A feature is a small ellipsoid set into the body. One off the middle is mirrored.
type feature struct {
	centre, radii geom.Vec3
	turn          geom.Quat
	bone          Bone
	color         geom.Vec3
}

var features = []feature{
	{geom.V3(0, 1.638, 0.102), geom.V3(0.013, 0.026, 0.016), aboutX(-20), Head, skinTone},                                                           // nose
	{geom.V3(0, 1.592, 0.101), geom.V3(0.022, 0.005, 0.008), level, Head, lips},                                                                     // mouth
	{geom.V3(0.031, 1.664, 0.091), geom.V3(0.011, 0.007, 0.006), aboutY(24), Head, hair},                                                            // eye
	{geom.V3(0.033, 1.684, 0.092), geom.V3(0.019, 0.003, 0.006), aboutY(26), Head, hair},                                                            // brow
	{geom.V3(0.075, 1.648, 0.002), geom.V3(0.008, 0.027, 0.016), aboutY(-20), Head, skinTone},                                                       // ear
	{alongArm(0.60).Add(geom.V3(-0.008, -0.006, 0.046)), geom.V3(0.012, 0.044, 0.012), aboutZ(armSpread - 10).Mul(aboutX(-28)), LeftHand, skinTone}, // thumb
}

func body() *cage {
	c := new(cage)
	loops := c.trunk()
	hips := loops[0]
	crotch := c.add(bound(geom.V3(0, 0.815, -0.005), Hips, Hips, 0))
	for _, s := range sides {
		at := func(loop []int, k int) int { return loop[(trunkPoints+int(s)*k)%trunkPoints] }
		var top []int
		for k := range limbPoints - 1 {
			top = append(top, at(hips, k))
			c.follow(at(hips, k), s.bone(LeftThigh), [...]float32{0.1, 0.4, 0.45, 0.4, 0.3, 0.25, 0.05}[k])
		}
		c.limb(s, append(top, crotch), leg)

		low, mid, high := loops[armpitRing], loops[armpitRing+1], loops[armpitRing+2]
		hole := []int{at(low, 2), at(mid, 2), at(high, 2), at(high, 3), at(high, 4), at(mid, 4), at(low, 4), at(low, 3)}
		for _, v := range hole {
			c.follow(v, s.bone(LeftShoulder), 0.5)
			c.follow(v, s.bone(LeftUpperArm), 0.15)
		}
		c.limb(s, hole, arm)

		for _, f := range features {
			if s == leftSide || f.centre.X != 0 {
				c.feature(s, f)
			}
		}
	}
	return c
}

// trunk adds the trunk, with holes for the arms, and returns its loops of points.
func (c *cage) trunk() (loops [][]int) {
	for i, r := range trunk {
		loops = append(loops, c.loop(leftSide, r, trunkPoints, 0))
		for k := 0; i > 0 && k < trunkPoints; k++ {
			fromFront := min(k, trunkPoints-1-k) // 0 to 5
			if (i == armpitRing+1 || i == armpitRing+2) && (fromFront == 2 || fromFront == 3) {
				continue
			}
			color := r.color
			if i > jawRing && fromFront+i-jawRing >= 5 { // the hairline falls towards the nape
				color = hair
			}
			next := (k + 1) % trunkPoints
			c.face(leftSide, color, loops[i-1][k], loops[i-1][next], loops[i][next], loops[i][k])
		}
	}
	// The crown closes the loop from above, as the mirror image of a limb's end would.
	c.cap(rightSide, loops[len(loops)-1], bound(geom.V3(0, 1.79, 0), Head, Head, 0), hair)
	return loops
}

// limb grows rings from a loop whose second point is at the front, and closes the end.
func (c *cage) limb(s side, from []int, rings []ring) {
	for _, r := range rings {
		to := c.loop(s, r, limbPoints, -1)
		for k := range limbPoints {
			next := (k + 1) % limbPoints
			c.face(s, r.color, to[k], to[next], from[next], from[k])
		}
		from = to
	}
	last := rings[len(rings)-1]
	tip := last.centre.Add(last.turn.Rotate(geom.V3(0, -0.015, 0)))
	c.cap(s, from, bound(s.point(tip), s.bone(last.bone), Hips, 0), last.color)
}

// loop adds n points round r, the first of them first steps from the front.
func (c *cage) loop(s side, r ring, n, first int) []int {
	loop := make([]int, n)
	for k := range loop {
		sin, cos := geom.SinCos(radians(float32(360 / n * (k + first))))
		at := r.centre.Add(r.turn.Rotate(geom.V3(sin, 0, cos).Mul(geom.V3(r.width, 0, r.depth))))
		loop[k] = c.add(bound(s.point(at), s.bone(r.bone), s.bone(r.other), r.share))
	}
	return loop
}

func (c *cage) cap(s side, loop []int, tip point, color geom.Vec3) {
	centre := c.add(tip)
	for k := 0; k < len(loop); k += 2 {
		c.face(s, color, centre, loop[(k+2)%len(loop)], loop[k+1], loop[k])
	}
}

// feature adds a box, which subdivision rounds off.
func (c *cage) feature(s side, f feature) {
	first := len(c.points)
	for i := range 8 {
		corner := geom.V3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1))
		c.add(bound(s.point(f.centre.Add(f.turn.Rotate(corner.Mul(f.radii)))), s.bone(f.bone), Hips, 0))
	}
	for _, q := range [6][4]int{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}} {
		c.face(s, f.color, first+q[0], first+q[1], first+q[2], first+q[3])
	}
}

// follow gives a share of a point's weight to b.
func (c *cage) follow(v int, b Bone, share float32) {
	p := &c.points[v]
	p.weights = point{}.plus(*p, 1-share).weights
	p.weights[b] += share
}

// bound returns a point that moves with bone, and by share with other.
func bound(at geom.Vec3, bone, other Bone, share float32) point {
	p := point{at: at}
	p.weights[bone] = 1 - share
	p.weights[other] += share
	return p
}
