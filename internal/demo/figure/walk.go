package figure

import (
	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
)

// How fast the figure must move, in metres a second, for its feet to stay where it puts
// them. The animations themselves go on the spot.
const (
	Speed    = 1.25
	RunSpeed = 3.05
)

// A gait is a way of going. The left heel strikes at key 0, so any two can be blended in step.
type gait struct {
	thighForward, kneeBend, ankleUp, toesUp curve

	twist, lean            float32 // of the hips and of the spine, in degrees
	armSwing, elbow, wrist float32
}

var (
	walking = gait{
		thighForward: curve{22, 19, 10, 0, -9, -16, -11, 7, 21, 25},
		kneeBend:     curve{4, 17, 16, 8, 5, 11, 36, 62, 55, 22},
		ankleUp:      curve{0, -2, 6, 8, 11, 7, -12, -7, 3, 2},
		toesUp:       curve{4, 0, 0, 0, 3, 20, 48, 22, 6, 6},
		twist:        5, lean: 2, armSwing: 17, elbow: 23,
	}
	running = gait{
		thighForward: curve{29, 25, 9, -12, -19, -10, 9, 31, 42, 37},
		kneeBend:     curve{19, 40, 38, 21, 28, 62, 92, 95, 64, 27},
		ankleUp:      curve{-4, 15, 24, 6, -20, -14, -6, 0, 3, 0},
		toesUp:       curve{4, 0, 5, 28, 25, 10, 6, 6, 6, 6},
		twist:        8, lean: 10, armSwing: 32, elbow: 80, wrist: 35,
	}
)

func walk() anim.ClipData {
	return cycle("walk", 1.1, func(key int) pose {
		// The hips ride as high as the lower foot holds them, sway over it, and
		// slow down while they climb.
		p := walking.at(key % cycleKeys)
		p.shift = geom.V3(wave(0.018, key%cycleKeys, 12), -lowestSole(&p.turns), wave(0.03, 2*key, 11))
		return p
	})
}

// Run returns a jog. The targets of its channels are bones.
func Run() anim.ClipData {
	return cycle("run", 0.72, func(key int) pose {
		// The hips bounce, and between two steps neither foot is down.
		p := running.at(key)
		p.shift = geom.V3(wave(0.008, key, 6), max(wave(0.035, 2*key, 32)-0.03, -lowestSole(&p.turns)), 0)
		return p
	})
}

func (g *gait) at(key int) (p pose) {
	// The hips turn with the leading leg and drop towards the swinging one. The
	// spine undoes both, and turns the shoulders the other way; the head stays level.
	twist, drop := wave(-g.twist, key, 0), wave(3, key, 6)
	p.turns[Hips] = aboutY(twist).Mul(aboutZ(drop))
	p.turns[Spine] = aboutZ(-drop).Mul(aboutY(-twist * 0.6)).Mul(aboutX(g.lean))
	p.turns[Chest] = aboutY(-twist * 0.7).Mul(aboutX(wave(0.7, 2*key, 8)))
	p.turns[UpperChest] = aboutY(-twist * 0.6)
	p.turns[Neck] = aboutY(twist * 0.4)
	p.turns[Head] = aboutY(twist * 0.4).Mul(aboutX(-g.lean))

	for i, s := range sides {
		key := (key + i*cycleKeys/2) % cycleKeys
		p.setLeg(s, g.thighForward.at(key), g.kneeBend.at(key), g.ankleUp.at(key), g.toesUp.at(key))
		// An arm swings against its leg, and the forearm and hand trail behind it.
		p.set(s, LeftShoulder, aboutY(wave(3, key, 0)).Mul(aboutZ(-3)))
		p.setArm(s, 11, 3+wave(g.armSwing, key, 0), wave(12, key, 2)-g.elbow, wave(5, key, 5)+g.wrist)
	}
	return p
}
