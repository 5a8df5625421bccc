package figure

import (
	"github.com/weft/weft/anim"
)

// Idle returns the figure standing: it breathes, shifts its weight and looks around. The
// targets of its channels are bones.
func Idle() anim.ClipData {
	look := curve{0, 6, 28, 30, 8, 0, -5, -26, -28, -6}
	return cycle("idle", 7, func(key int) (p pose) {
		breath := wave(1.5, 2*key, 0)
		p.turns[Hips] = aboutZ(wave(1.5, key, 10))
		p.turns[Spine] = aboutZ(wave(-2, key, 10))
		p.turns[Chest], p.turns[UpperChest] = aboutX(-breath), aboutY(look.at(key)/6)
		p.turns[Neck], p.turns[Head] = aboutY(look.at(key)/2), aboutY(look.at(key)/2).Mul(aboutX(breath))
		for _, s := range sides {
			p.setLeg(s, 2, 5, 3, 0)
			p.set(s, LeftShoulder, aboutZ(breath-4))
			p.setArm(s, 12, 2, -14, 0)
		}
		p.shift.Y = -lowestSole(&p.turns)
		return p
	})
}

// Swing returns an overhead blow with what the right hand holds. It has only that arm and the
// trunk, to be played over a gait. The targets of its channels are bones.
func Swing() anim.ClipData {
	var (
		raise = curve{15, 60, 115, 150, 150, 85, 30, 15, 12, 10}
		elbow = curve{40, 65, 80, 85, 70, 20, 12, 20, 28, 32}
		wrist = curve{0, 0, -5, -10, 0, 35, 45, 30, 15, 5}
		twist = curve{0, -8, -18, -25, -20, 8, 22, 18, 10, 4}
		lean  = curve{2, 0, -3, -6, -4, 8, 14, 11, 7, 4}
	)
	return cycle("swing", 1.3, func(key int) (p pose) {
		turn := aboutY(twist.at(key) / 2).Mul(aboutX(lean.at(key) / 2))
		p.turns[Chest], p.turns[UpperChest], p.turns[Neck] = turn, turn, aboutY(-twist.at(key))
		p.set(rightSide, LeftShoulder, aboutZ(raise.at(key)/8-4))
		p.setArm(rightSide, 14, -raise.at(key), -elbow.at(key), wrist.at(key))
		return p
	})
}
