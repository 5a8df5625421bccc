package figure

import (
	"math"

	"github.com/weft/weft/geom"
)

// A Bone is an index into the figure's nodes, and into its skin's joints.
type Bone int

// The bones, parents first.
const (
	Hips Bone = iota
	Spine
	Chest
	UpperChest
	Neck
	Head

	LeftShoulder
	LeftUpperArm
	LeftForearm
	LeftHand
	LeftFingers
	LeftThigh
	LeftShin
	LeftFoot
	LeftToes

	RightShoulder
	RightUpperArm
	RightForearm
	RightHand
	RightFingers
	RightThigh
	RightShin
	RightFoot
	RightToes

	Bones // how many there are
)

// armSpread is the angle in degrees between a resting arm and the vertical.
const armSpread = 40

// joints describes the middle and the left of the skeleton. The right mirrors it.
var joints = [RightShoulder]struct {
	name   string
	parent Bone
	rest   geom.Vec3
}{
	Hips:         {"Hips", Hips, geom.V3(0, 0.97, 0)},
	Spine:        {"Spine", Hips, geom.V3(0, 1.07, -0.01)},
	Chest:        {"Chest", Spine, geom.V3(0, 1.20, -0.01)},
	UpperChest:   {"UpperChest", Chest, geom.V3(0, 1.34, -0.015)},
	Neck:         {"Neck", UpperChest, geom.V3(0, 1.50, -0.02)},
	Head:         {"Head", Neck, geom.V3(0, 1.59, -0.005)},
	LeftShoulder: {"Shoulder", UpperChest, geom.V3(0.03, 1.45, -0.01)},
	LeftUpperArm: {"UpperArm", LeftShoulder, alongArm(0)},
	LeftForearm:  {"Forearm", LeftUpperArm, alongArm(0.29)},
	LeftHand:     {"Hand", LeftForearm, alongArm(0.54)},
	LeftFingers:  {"Fingers", LeftHand, alongArm(0.635)},
	LeftThigh:    {"Thigh", Hips, geom.V3(0.09, 0.93, 0)},
	LeftShin:     {"Shin", LeftThigh, geom.V3(0.095, 0.50, 0.005)},
	LeftFoot:     {"Foot", LeftShin, geom.V3(0.095, 0.085, -0.02)},
	LeftToes:     {"Toes", LeftFoot, geom.V3(0.10, 0.02, 0.115)},
}

// alongArm returns the point of the resting left arm that is d metres from the shoulder joint.
func alongArm(d float32) geom.Vec3 {
	sin, cos := geom.SinCos(radians(armSpread))
	return geom.V3(0.182, 1.425, -0.015).AddScaled(geom.V3(sin, -cos, 0), d)
}

// String returns the name of the bone's node, which is that of its constant.
func (b Bone) String() string {
	left, s := b.split()
	switch {
	case s == rightSide:
		return "Right" + joints[left].name
	case b >= LeftShoulder:
		return "Left" + joints[left].name
	}
	return joints[b].name
}

// Parent returns the bone that b hangs from. That of Hips is Hips.
func (b Bone) Parent() Bone {
	left, s := b.split()
	return s.bone(joints[left].parent)
}

// Rest returns where the bone starts in the resting figure.
func (b Bone) Rest() geom.Vec3 {
	left, s := b.split()
	return s.point(joints[left].rest)
}

// offset returns Rest relative to the parent.
func (b Bone) offset() geom.Vec3 {
	if b == Hips {
		return b.Rest()
	}
	return b.Rest().Sub(b.Parent().Rest())
}

func (b Bone) split() (Bone, side) {
	if b >= RightShoulder {
		return b - (RightShoulder - LeftShoulder), rightSide
	}
	return b, leftSide
}

// A side carries what is described for the left of the body over to itself.
type side float32

const leftSide, rightSide side = 1, -1

var sides = [...]side{leftSide, rightSide}

func (s side) bone(left Bone) Bone {
	if s == rightSide && left >= LeftShoulder {
		return left + RightShoulder - LeftShoulder
	}
	return left
}

func (s side) point(left geom.Vec3) geom.Vec3 { return left.Mul(geom.V3(float32(s), 1, 1)) }

func (s side) rotation(left geom.Quat) geom.Quat {
	return geom.Quat{X: left.X, Y: float32(left.Y * float32(s)), Z: float32(left.Z * float32(s)), W: left.W}
}

func radians(degrees float32) float32 { return float32(degrees * (math.Pi / 180)) }

func aboutX(degrees float32) geom.Quat { return geom.AxisAngle(geom.V3(1, 0, 0), radians(degrees)) }
func aboutY(degrees float32) geom.Quat { return geom.AxisAngle(geom.V3(0, 1, 0), radians(degrees)) }
func aboutZ(degrees float32) geom.Quat { return geom.AxisAngle(geom.V3(0, 0, 1), radians(degrees)) }
