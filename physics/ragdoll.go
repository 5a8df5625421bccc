package physics

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// Ragdoll hands the bones of a character, which also needs a buffer of [Limb],
// over to physics. Bodies for the limbs appear at the pose that the bones then
// have. They go, and the bones return to their animation, when the component or
// the character does.
//
// Whatever else writes the bones' transforms, such as package anim, now sets the
// pose that the ragdoll strives for.
type Ragdoll struct {
	// Drive is the strength of the muscles, from 0, limp, to 1. It may change at any time.
	Drive float32
	// Unsupported leaves a driven ragdoll to fall over. Otherwise an outside force
	// holds its root to the animation, since it has no sense of balance.
	Unsupported bool
}

// RagdollMass is what a character's whole [Ragdoll] weighs. The limbs share it
// in proportion to their own masses. Like those, it is read when the bodies appear.
type RagdollMass struct{ Total float32 }

// RagdollBlend takes a character's bones from the pose of the ragdoll's bodies,
// at 0, to that of their animation, at 1. The bodies do not feel it. Raise it to 1 and
// then remove it with the [Ragdoll], and the character gets up without a jump.
type RagdollBlend struct{ Amount float32 }

// A Limb describes the body that a [Ragdoll] gives one bone, and its joint, at
// the bone's origin, with the nearest limb above. Bones without a limb keep their
// animation. [FitLimbs] proposes limbs, which can be edited until the bodies appear.
//
// The limbs take the character's [Material], if it has one. Those that are
// jointed, or overlap when they appear, do not collide with each other, and none
// does with a [Controller] that the character has or is below.
type Limb struct {
	ecs.Element
	Bone ecs.Entity
	// Collider is a sphere, capsule or box, at Offset in the bone's space.
	Collider Collider
	Offset   Frame
	Mass     float32

	// Kind is Ball, Hinge or Fixed.
	Kind JointKind
	// Axis is the joint's frame in the bone's space. Neutral is the same frame in
	// the space of the bone of the limb above, when the joint is at its zero; if
	// left zero, that is the pose in which the ragdoll appears.
	Axis, Neutral geom.Quat
	// Cone and Twist are as in a [Joint]. They widen to admit the pose in which the
	// ragdoll appears, and any that it is driven to.
	Cone  float32
	Twist Limit
}

// Part is on each body of a ragdoll, and tells whose it is, as after a ray hit.
// All but the root also have their [Joint]; removing it severs the limb.
type Part struct{ Character, Bone ecs.Entity }

// A muscle is the working state of a limb, on its body.
type muscle struct {
	Bone       geom.TRS   // in the body's space
	Above      ecs.Entity // the bone of the limb above, or zero
	AboveBone  geom.TRS   // in the space of that limb's body
	Torque     float32    // at full drive
	Animated   geom.TRS   // the bone's transform as others last set it
	Overridden geom.TRS   // and as the ragdoll did
}

// A guide is on the kinematic entity that goes where the animation would put a
// root limb, and has the joint that pulls the limb after it.
type guide struct {
	Character     ecs.Entity
	Force, Torque float32 // at full drive
}

// AddRagdollSystems adds the system that makes ragdolls, aims their muscles and
// poses their bones. It belongs in the same group as animation, after that and
// the system of [AddSystems], and before the systems of package transform.
func AddRagdollSystems(g *ecs.Group) *ecs.System {
	return g.AddSystem("ragdolls", &buildRagdolls{}, &poseRagdolls{})
}
