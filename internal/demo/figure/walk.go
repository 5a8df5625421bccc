package figure

import (
	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// Speed is how fast the figure must move, in metres a second, for its feet to stay
// where it puts them. The animation itself walks on the spot.
const Speed = 1.25

const (
	cycleSeconds = 1.1
	cycleKeys    = 40
)

// A curve is an angle in degrees at each tenth of the cycle, from heel strike.
type curve [10]float32

// The joint angles of an ordinary gait.
var (
	thighForward = curve{22, 19, 10, 0, -9, -16, -11, 7, 21, 25}
	kneeBend     = curve{4, 17, 16, 8, 5, 11, 36, 62, 55, 22}
	ankleUp      = curve{0, -2, 6, 8, 11, 7, -12, -7, 3, 2}
	toesUp       = curve{4, 0, 0, 0, 3, 20, 48, 22, 6, 6}
)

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

func walk() anim.ClipData {
	channels := make([]anim.Channel, Bones+1)
	for b := range Bones {
		channels[b] = anim.Channel{Target: int(b), Path: anim.Rotation}
	}
	channels[Bones] = anim.Channel{Target: int(Hips), Path: anim.Translation}
	for key := range cycleKeys + 1 {
		turns := pose(key % cycleKeys)
		for i := range channels {
			channels[i].Times = append(channels[i].Times, float32(key)/cycleKeys*cycleSeconds)
		}
		for b, q := range turns {
			channels[b].Values = append(channels[b].Values, q.X, q.Y, q.Z, q.W)
		}
		// The hips ride as high as the lower foot holds them, sway over it, and
		// slow down while they climb.
		hips := Hips.Rest().Add(geom.V3(wave(0.018, key%cycleKeys, 12), -lowestSole(&turns), wave(0.03, 2*key, 11)))
		channels[Bones].Values = append(channels[Bones].Values, hips.X, hips.Y, hips.Z)
	}
	return anim.ClipData{Name: "walk", Duration: cycleSeconds, Channels: channels}
}

// pose returns each bone's rotation. The left heel strikes at key 0.
func pose(key int) (turns [Bones]geom.Quat) {
	// The hips turn with the leading leg and drop towards the swinging one. The
	// spine undoes both, and turns the shoulders the other way; the head stays level.
	twist, drop := wave(-5, key, 0), wave(3, key, 6)
	turns[Hips] = aboutY(twist).Mul(aboutZ(drop))
	turns[Spine] = aboutZ(-drop).Mul(aboutY(-twist * 0.6)).Mul(aboutX(2))
	turns[Chest] = aboutY(-twist * 0.7).Mul(aboutX(wave(0.7, 2*key, 8)))
	turns[UpperChest] = aboutY(-twist * 0.6)
	turns[Neck] = aboutY(twist * 0.4)
	turns[Head] = aboutY(twist * 0.4).Mul(aboutX(-2))

	for i, s := range sides {
		key := (key + i*cycleKeys/2) % cycleKeys
		set := func(left Bone, q geom.Quat) { turns[s.bone(left)] = s.rotation(q) }

		set(LeftThigh, aboutZ(-1.5).Mul(aboutX(-thighForward.at(key))))
		turns[s.bone(LeftThigh)] = turns[Hips].Conjugate().Mul(turns[s.bone(LeftThigh)])
		set(LeftShin, aboutX(kneeBend.at(key)))
		set(LeftFoot, aboutX(-ankleUp.at(key)).Mul(aboutY(5)))
		set(LeftToes, aboutX(-toesUp.at(key)))

		// An arm swings against its leg, and the forearm and hand trail behind it.
		elbow := aboutZ(armSpread).Rotate(geom.V3(1, 0, 0))
		set(LeftShoulder, aboutY(wave(3, key, 0)).Mul(aboutZ(-3)))
		set(LeftUpperArm, aboutX(3+wave(17, key, 0)).Mul(aboutZ(11-armSpread)))
		set(LeftForearm, geom.AxisAngle(elbow, radians(wave(12, key, 2)-23)))
		set(LeftHand, geom.AxisAngle(elbow, radians(wave(5, key, 5))).Mul(aboutZ(-5)))
		set(LeftFingers, aboutZ(-32))
	}
	return turns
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
