package physics

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A JointKind says which motion a [Joint] allows.
type JointKind uint8

// The kinds of joint. Scenes store their numbers.
const (
	Ball  JointKind = iota // any turn about the frames' common origin
	Hinge                  // a turn about the frames' common x axis
	Fixed                  // none
	Free                   // all: it only has a motor, or keeps two bodies from colliding
)

// A Frame is a place and a set of axes in an entity's own space. A zero Rotation
// means none.
type Frame struct {
	Position geom.Vec3
	Rotation geom.Quat
}

// A Limit is a range of angles within ±π. The zero value sets no limit.
type Limit struct{ Min, Max float32 }

// A Joint ties a frame of one entity to a frame of another.
//
// It can be on any entity. When A or B is destroyed, that entity is too, unless
// it is a body itself; then it only loses the Joint.
type Joint struct {
	// A and B are bodies, or any entities with a transform, such as animated
	// bones, which then act as [Kinematic] ones. An entity below a dynamic body stands
	// for that, and a bone of a [Ragdoll] for its limb. A may also be zero, for the world.
	A, B           ecs.Entity
	FrameA, FrameB Frame
	Kind           JointKind

	// Cone is the largest angle between the frames' x axes. Zero sets no limit.
	Cone float32
	// Twist limits the turn of frame B about the x axis: the angle of a hinge.
	Twist Limit
	// Friction is the torque with which the joint resists turning while its motor is off.
	Friction float32
	Motor    Motor

	// Collide lets A and B collide with each other.
	Collide bool
	// Snap makes a new joint first move B, and all that is jointed to it, so that
	// the frames coincide. If the joint holds already, nothing moves, and if it
	// nearly does, nothing turns. From then on the step keeps Snap clear while the joint
	// is pulled apart, so that a scene or a copy that is made of it moves nothing either.
	Snap bool
}

// A Motor is a damped spring that turns a joint toward a pose. On a [Free] joint
// it also pulls the frames' origins together. The zero value is off.
type Motor struct {
	// Target is the rotation of frame B within frame A; zero means none. When it
	// changes from step to step, the motor also follows its speed.
	Target geom.Quat
	// Hertz is the spring's frequency, for the two bodies by themselves. Whatever
	// else hangs from them lowers it. It is held to a quarter of the rate of substeps.
	Hertz float32
	// DampingRatio is 1 for the quickest approach with no overshoot. Zero means 1.
	DampingRatio float32
	// MaxTorque and MaxForce limit the motor's strength. Zero sets no limit.
	MaxTorque, MaxForce float32
}
