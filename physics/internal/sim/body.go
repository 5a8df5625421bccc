package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

// A Motion says what moves a body.
type Motion uint8

// The kinds of motion. A free slot has none.
const (
	Static    Motion = iota + 1
	Kinematic        // by [World.Follow]
	Dynamic          // by forces
)

// A BodyDef is the lasting part of a body.
type BodyDef struct {
	ID             uint64
	Motion         Motion
	Anchor         bool // for the caller: whether it is only there for joints to hold
	NoMove, NoTurn solver.Axes
	Scale          geom.Vec3 // for the caller
	Monitor        Monitor   // for all its shapes

	Mass, Gyration, GravityScale  float32
	LinearDamping, AngularDamping float32
}

// A Body is a rigid body.
type Body struct {
	solver.Body
	// awake is true of a dynamic body that is not asleep, and of a kinematic one
	// that is moving.
	awake bool
	// disturbed means that it has been added, reshaped or put somewhere else since
	// the last step.
	disturbed bool
	unweighed bool // whether its mass is out of date
	jumped    bool // whether it is kinematic and its target is too far to move to
	split     split
	shapes    link // to the first
	extent    float32
	still     float32 // seconds for which it has been slow enough to sleep
	// odometer adds up the farthest that any of its points has moved, which tells when a cached contact is stale.
	odometer float64

	Def      BodyDef
	target   rigid.Pose      // where a kinematic body will be after the step
	head     int32           // while it is asleep, the first body of its island
	sleepers *sleepingIsland // the sleeping island, which only its head has
}

// Asleep reports whether the body is at rest and not being simulated.
func (b *Body) Asleep() bool { return !b.awake }

func (b *Body) dynamic() bool { return b.Def.Motion == Dynamic }

// Body returns a body to look at, valid until one is added.
func (w *World) Body(i int32) *Body { return &w.bodies.items[i] }

// BodySlots returns the bound of the bodies' indices. A free slot has no Motion.
func (w *World) BodySlots() int32 { return w.bodies.count }

// AddBody adds a body at rest, with no shapes, and returns its index.
func (w *World) AddBody(def BodyDef, pose rigid.Pose) int32 {
	i := w.bodies.add()
	b := w.bodies.edit(i)
	b.Def = def
	b.unweighed = true
	b.head = i
	w.noteMotion(i, def.Motion)
	w.Place(i, pose)
	return i
}

func (w *World) noteMotion(i int32, m Motion) {
	for int(i) >= len(w.motions) {
		w.motions = append(w.motions, 0)
		w.drifts = append(w.drifts, geom.Vec3{})
	}
	w.islands.jointing.current = w.islands.jointing.current && w.motions[i] == m
	w.motions[i] = m
}

func (w *World) isDynamic(i int32) bool { return i != NoBody && w.motions[i] == Dynamic }

// RemoveBody removes a body and its shapes. Its joints must be removed too before the next step.
func (w *World) RemoveBody(i int32) {
	w.Wake(i)
	for w.Body(i).shapes != noLink {
		w.RemoveShape(w.Body(i).shapes.index())
	}
	listed := w.Body(i).disturbed
	w.noteMotion(i, 0)
	w.untidy = true
	w.bodies.remove(i)
	w.bodies.edit(i).disturbed = listed
}

// Redefine changes what a body is.
func (w *World) Redefine(i int32, def BodyDef) {
	old := w.Body(i).Def
	if def == old {
		return
	}
	w.Wake(i)
	b := w.bodies.edit(i)
	b.Def, b.unweighed = def, true
	if def.Motion != old.Motion {
		b.Linear = geom.Vec3{}
		b.Angular = geom.Vec3{}
		b.target = b.Pose
		b.awake = false
		b.head = i
		w.untidy = true
		w.noteMotion(i, def.Motion)
		for k := range w.ShapesOf(i) {
			w.reshape(k, w.Shape(k).Def)
		}
	}
	w.disturb(i)
}

// Place puts a body somewhere without passing through the space between.
func (w *World) Place(i int32, pose rigid.Pose) {
	b := w.bodies.edit(i)
	b.Pose = pose
	b.target = pose
	b.jumped = false
	w.disturb(i)
}

// disturb has the next step look afresh at a body and what is around it.
func (w *World) disturb(i int32) {
	w.Wake(i)
	if b := w.bodies.edit(i); !b.disturbed {
		b.disturbed = true
		w.disturbed = append(w.disturbed, i)
	}
}

// Follow makes a kinematic body move to a pose in the next step, or jump there
// if it is more than maxDistance away.
func (w *World) Follow(i int32, pose rigid.Pose, maxDistance float32) {
	if pose == w.Body(i).target {
		return
	}
	b := w.bodies.edit(i)
	b.target = pose
	b.jumped = pose.Position.Sub(b.Pose.Position).Len() > maxDistance
	w.leaping = w.leaping || b.jumped
	if !b.awake {
		b.awake = true
		w.untidy = true
		w.awake = append(w.awake, i)
		w.disturb(i)
	}
}

// chase sets the velocity that takes a kinematic body to its target in dt.
func (b *Body) chase(dt float32) {
	b.Linear, b.Angular = geom.Vec3{}, geom.Vec3{}
	if b.Pose != b.target && dt > 0 {
		b.Linear = b.target.Position.Sub(b.Pose.Position).Scale(1 / dt)
		b.Angular = rigid.Turn(b.Pose.Rotation, b.target.Rotation).Scale(1 / dt)
	}
}

// VelocityAt returns that of the body's point at a place in the world.
func (b *Body) VelocityAt(p geom.Vec3) geom.Vec3 {
	return b.Linear.Add(b.Angular.Cross(p.Sub(b.Pose.Position).Sub(b.Arm())))
}

// SetVelocity sets the velocity of a dynamic body.
func (w *World) SetVelocity(i int32, linear, angular geom.Vec3) {
	if b := w.Body(i); linear != b.Linear || angular != b.Angular {
		w.Wake(i)
		b = w.bodies.edit(i)
		b.Linear = rigid.Limit(linear.Mul(b.Def.NoMove.Free()), solver.MaxSpeed)
		b.Angular = rigid.Limit(angular.Mul(b.Def.NoTurn.Free()), maxSpin)
	}
}

// Strike gives a dynamic body an impulse through its centre of mass, and an
// angular one. Any changes to its shapes must have been followed by [World.Weigh].
func (w *World) Strike(i int32, linear, angular geom.Vec3) {
	b := w.Body(i)
	w.SetVelocity(i, b.Linear.AddScaled(linear, b.InvMass), b.Angular.Add(b.Tensor().Mul(angular)))
	w.Wake(i)
}

// maxSpin, in radians a second, is beyond what the solver allows, but keeps squares finite.
const maxSpin = 1e4
