package physics

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// A Collider gives an entity a shape, centred on its transform and scaled by it.
// Spheres and capsules stay round, and take the largest scale that applies.
//
// By itself it makes a static body. Moving one is allowed, but pushes nothing
// along and costs a refit of all static geometry; see [Kinematic]. Below a
// [Dynamic] entity, at any depth, it is a part of that body.
type Collider struct {
	Shape collide.Collider
	// Two bodies collide unless one is on a layer that the other ignores.
	Layers, Ignore collide.Layers
}

// A Material says how a body's surface behaves. A body without one has a
// friction of 0.6, no restitution and a rolling resistance of 0.02. A part of
// a dynamic body that has none takes the body's.
type Material struct {
	// Friction is Coulomb's coefficient. A pair has the geometric mean of the two.
	Friction float32
	// Restitution is the share of its speed that a body keeps in a bounce, from 0
	// to 1. A pair has the larger.
	Restitution float32
	// Rolling slows a rolling sphere or capsule, with a torque of Rolling times the
	// radius times the normal force. A pair has the larger.
	Rolling float32
}

var defaultMaterial = Material{Friction: 0.6, Rolling: 0.02}

// Dynamic makes an entity a body that forces move. Each step writes its
// [transform.Local] and this component, and either may be changed in between.
//
// The entity must have no [transform.Parent]. Its shapes are its own [Collider],
// which must be a sphere, capsule, box or hull, and those of its descendants.
type Dynamic struct {
	// Mass is spread evenly through the shapes. Zero means 1 kg.
	Mass float32
	// Velocity, of the centre of mass, and Spin, in radians a second, have the world's axes.
	Velocity, Spin geom.Vec3
	// Impulse, through the centre, and AngularImpulse are applied and cleared by
	// the next step. An impulse J at an offset r is J and r × J.
	Impulse, AngularImpulse geom.Vec3
	// Damping and SpinDamping are the shares of Velocity and Spin lost each second.
	Damping, SpinDamping float32
	// Lift is the share of gravity that the body does not feel: at 1 it floats.
	Lift float32
	// Gyration is the least radius of gyration. Raising it to about half their
	// length steadies small, thin links. With no shape, zero means 0.1.
	Gyration float32
	// Asleep reports that the body is at rest and not being simulated. Setting it
	// does nothing: a body wakes when it is touched, moved or changed.
	Asleep bool
}

// Kinematic makes an entity a body that follows its transform, and those of its
// parents, whatever stands in its way. It pushes dynamic bodies and carries those
// that rest on it. So do the colliders below it.
//
// Below a [Dynamic] entity it is a part of that body that weighs nothing and meets
// only other dynamic bodies, as a hit box does. A mesh or plane there is always such a part.
//
// A move at more than 50 m/s is a teleport: it pushes nothing, and what is
// jointed to the body goes with it.
type Kinematic struct{}

const teleportSpeed = 50

// Axes is a set of the world's axes.
type Axes uint8

// The axes, which combine with |. Scenes store their numbers.
const (
	AxisX Axes = 1 << iota
	AxisY
	AxisZ
	AllAxes = AxisX | AxisY | AxisZ
)

// A Lock keeps a [Dynamic] body from moving along some axes, and from turning about
// some. A game in the xy plane has Lock{Move: AxisZ, Turn: AxisX | AxisY}.
type Lock struct{ Move, Turn Axes }
