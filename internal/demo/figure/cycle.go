package figure

import (
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// cycleKeys is how many keys every animation has before it repeats.
const cycleKeys = 40

// A pose is each bone's rotation, and how far the hips are from their rest.
type pose struct {
	turns [Bones]geom.Quat
	shift geom.Vec3
}

// set turns a bone of the left, or its mirror image on the given side.
func (p *pose) set(s side, left Bone, q geom.Quat) { p.turns[s.bone(left)] = s.rotation(q) }

// setArm lowers an arm to the given degrees from the body, swings it back, and bends the elbow and wrist back.
func (p *pose) setArm(s side, out, back, elbow, wrist float32) {
	hinge := aboutZ(armSpread).Rotate(geom.V3(1, 0, 0))
	p.set(s, LeftUpperArm, aboutX(back).Mul(aboutZ(out-armSpread)))
	p.set(s, LeftForearm, geom.AxisAngle(hinge, radians(elbow)))
	p.set(s, LeftHand, geom.AxisAngle(hinge, radians(wrist)).Mul(aboutZ(-5)))
	p.set(s, LeftFingers, aboutZ(-32))
}

// setLeg bends a leg by the given degrees, whichever way the hips are turned.
func (p *pose) setLeg(s side, forward, knee, ankle, toes float32) {
	p.set(s, LeftThigh, aboutZ(-1.5).Mul(aboutX(-forward)))
	p.turns[s.bone(LeftThigh)] = p.turns[Hips].Conjugate().Mul(p.turns[s.bone(LeftThigh)])
	p.set(s, LeftShin, aboutX(knee))
	p.set(s, LeftFoot, aboutX(-ankle).Mul(aboutY(5)))
	p.set(s, LeftToes, aboutX(-toes))
}

// cycle returns an animation of the poses at the keys 0 to cycleKeys. It has the bones that its first pose turns.
func cycle(name string, seconds float32, at func(key int) pose) anim.ClipData {
	channels := make([]anim.Channel, Bones+1)
	for b := range Bones {
		channels[b] = anim.Channel{Target: int(b), Path: anim.Rotation}
	}
	channels[Bones] = anim.Channel{Target: int(Hips), Path: anim.Translation}
	for key := range cycleKeys + 1 {
		p := at(key)
		for i := range channels {
			channels[i].Times = append(channels[i].Times, float32(key)/cycleKeys*seconds)
		}
		for b, q := range p.turns {
			channels[b].Values = append(channels[b].Values, q.X, q.Y, q.Z, q.W)
		}
		hips := Hips.Rest().Add(p.shift)
		channels[Bones].Values = append(channels[Bones].Values, hips.X, hips.Y, hips.Z)
	}
	first := at(0)
	channels = slices.DeleteFunc(channels, func(c anim.Channel) bool { return first.turns[c.Target] == geom.Quat{} })
	return anim.ClipData{Name: name, Duration: seconds, Channels: channels}
}

// A curve is an angle in degrees at each tenth of a cycle.
type curve [10]float32

// at follows the closed Catmull-Rom spline through the curve's values.
func (c *curve) at(key int) float32 {
	const keysPerValue = cycleKeys / len(c)
	value := func(i int) float32 { return c[(key/keysPerValue+i+len(c))%len(c)] }
	a, b, d, e := value(-1), value(0), value(1), value(2)
	t := float32(key%keysPerValue) / float32(keysPerValue)
	lerp := func(from, to, t float32) float32 { return from + float32((to-from)*t) }
	return lerp(b, d, t) + float32(t*(1-t)/2*lerp((b-a)-(d-b), (d-b)-(e-d), t))
}

// wave returns a cosine with one period a cycle that peaks at the given key.
func wave(amplitude float32, key, peak int) float32 {
	return float32(amplitude * geom.Cos(radians(float32((key-peak)%cycleKeys*(360/cycleKeys)))))
}

// lowestSole returns the height of the lowest heel or ball of a foot in a pose.
func lowestSole(turns *[Bones]geom.Quat) float32 {
	var world [Bones]geom.Mat4
	world[Hips] = geom.Identity()
	for b := range Bones {
		local := geom.At(b.offset())
		local.Rotation = turns[b]
		world[b] = world[b.Parent()].Mul(local.Mat4())
	}
	lowest := Hips.Rest().Y
	for _, s := range sides {
		heel := world[s.bone(LeftFoot)].MulPoint(geom.V3(0, -LeftFoot.Rest().Y, -0.04))
		ball := world[s.bone(LeftToes)].MulPoint(geom.V3(0, -LeftToes.Rest().Y, 0))
		lowest = min(lowest, heel.Y, ball.Y)
	}
	return lowest
}
