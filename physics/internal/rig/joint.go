package rig

import (
	"slices"
	"strings"

	"github.com/weft/weft/geom"
)

var (
	left    = geom.Vec3{X: 1}
	up      = geom.Vec3{Y: 1}
	forward = geom.Vec3{Z: 1}
)

// A Joint is a limb's range of motion about its bone's origin.
type Joint struct {
	Hinge bool
	// Axis is the joint's frame as the limb carries it, and Neutral as the parent
	// does. Their x axes are the hinge, or the middle of the cone.
	Axis, Neutral  geom.Quat
	Cone, Min, Max float32
}

type family uint8

const (
	other family = iota
	leg
	arm
	spine
)

func familyOf(name string) family {
	name = strings.ReplaceAll(strings.ToLower(name), "armature", "")
	switch {
	case hasAny(name, "leg", "thigh", "shin", "calf", "knee"):
		return leg
	case hasAny(name, "arm", "elbow"):
		return arm
	case hasAny(name, "spine", "chest", "torso", "abdomen", "clavicle", "shoulder"):
		return spine
	}
	return other
}

// isDetail reports whether a bone only helps the skin of its parent to deform.
func isDetail(name string) bool {
	return hasAny(strings.ToLower(name), "twist", "finger", "thumb", "toe")
}

func hasAny(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}

// articulate gives limb i roughly a human range of motion. Conventions disagree
// on what "leg" and "arm" mean, but all have the hip or shoulder first and the
// knee or elbow second.
func articulate(bones []Bone, limbs []Limb, i int, along, centre geom.Vec3) Joint {
	bone := &bones[limbs[i].Bone]
	kind, place := familyOf(bone.Name), 0
	for p := limbs[i].Parent; p >= 0 && familyOf(bones[limbs[p].Bone].Name) == kind; p = limbs[p].Parent {
		place++
	}
	outward := left
	if bone.Pose.Position.X < centre.X {
		outward = left.Neg()
	}
	switch {
	case kind == leg && place == 0:
		return ball(along, along.AddScaled(forward, 0.5).AddScaled(outward, 0.25), 0.85, 0.5)
	case kind == leg && place == 1:
		return hinge(along, forward.Neg(), 2.2)
	case kind == arm && place == 0:
		return ball(along, along.Add(outward).AddScaled(forward, 0.5), 1.5, 0.9)
	case kind == arm && place == 1:
		return hinge(along, forward, 2.3)
	case kind == spine:
		return ball(along, along, 0.35, 0.3)
	}
	return ball(along, along, 0.55, 0.4)
}

func ball(along, middle geom.Vec3, cone, twist float32) Joint {
	axis := geom.Between(left, along)
	return Joint{Axis: axis, Neutral: geom.Between(along, middle).Mul(axis), Cone: cone, Min: -twist, Max: twist}
}

// hinge returns a joint that bends only toward one side.
func hinge(along, toward geom.Vec3, reach float32) Joint {
	axis := geom.Between(left, along.Cross(toward))
	return Joint{Hinge: true, Axis: axis, Neutral: axis, Min: -0.05, Max: reach}
}
