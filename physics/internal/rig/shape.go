package rig

import (
	"math"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

const (
	// round is the ratio of width to depth up to which a limb is a capsule. A
	// flatter one, such as a chest, is a box, so that a body lies on its back
	// and does not roll like a log.
	round = 1.3
	// minThickness is the least radius of a limb, as a share of the figure's size.
	minThickness = 0.012
	// boxFill shrinks boxes, whose corners stick out of the flesh.
	boxFill = 0.9
)

// enclose returns a shape around a bone's skin.
func enclose(bone *Bone, along geom.Vec3, size float32) (collide.Collider, rigid.Pose) {
	if len(bone.Skin) == 0 {
		return collide.Sphere(4 * minThickness * size), bone.Pose
	}
	least := geom.V3(1, 1, 1).Scale(minThickness * size)
	var pose rigid.Pose
	var half geom.Vec3
	for i, q := range [...]geom.Quat{geom.IdentityQuat(), bone.Pose.Rotation, geom.Between(up, along)} {
		box := geom.EmptyBox()
		for _, v := range bone.Skin {
			box = box.Extend(q.Conjugate().Rotate(v))
		}
		if h := box.Size().Scale(0.5).Max(least); i == 0 || h.X*h.Y*h.Z < half.X*half.Y*half.Z {
			pose, half = rigid.Pose{Position: q.Rotate(box.Center()), Rotation: q}, h
		}
	}

	// Capsules lie along y, so turn the longest side that way.
	switch {
	case half.X > half.Y && half.X >= half.Z:
		pose.Rotation = pose.Rotation.Mul(geom.Between(up, left))
		half = geom.V3(half.Y, half.X, half.Z)
	case half.Z > half.Y:
		pose.Rotation = pose.Rotation.Mul(geom.Between(up, forward))
		half = geom.V3(half.X, half.Z, half.Y)
	}
	if max(half.X, half.Z) > round*min(half.X, half.Z) {
		return collide.Box(half.Scale(boxFill)), pose
	}
	radius := float32((half.X + half.Z) / 2)
	return collide.Capsule(radius, half.Y-radius), pose
}

func volume(c collide.Collider) float32 {
	if c.Kind == collide.KindBox {
		return 8 * c.HalfSize.X * c.HalfSize.Y * c.HalfSize.Z
	}
	return 2 * math.Pi * c.Radius * c.Radius * (c.HalfSize.Y + c.Radius/1.5)
}
