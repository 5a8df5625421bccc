package sim

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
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
	ID     uint64
	Motion Motion
	Anchor bool // for the caller: whether it is only there for joints to hold

	Collider       collide.Collider // already scaled, unless it is a mesh; may be zero
	Scale          geom.Vec3        // applies only to a mesh
	Layers, Ignore collide.Layers
	Surface        solver.Surface

	Mass, MinGyration, GravityScale float32
	LinearDamping, AngularDamping   float32
}

// A Body is a rigid body.
type Body struct {
	bounds geom.Box
	reach  float32 // how far any part moves in this step, at its present velocity
	// awake is true of a dynamic body that is not asleep, and of a kinematic one
	// that is moving.
	awake bool
	// disturbed means that the body has been added, removed, reshaped or put
	// somewhere else since the last step, which makes its contacts void.
	disturbed bool
	jumped    bool // whether it is kinematic and its target is too far to move to
	roused    bool // whether something that it touched was disturbed
	stepped   bool // whether its island was solved in this step

	Def BodyDef
	solver.Body
	shape  contact.Shape
	lever  float32    // how far from the centre turning changes the outline
	target rigid.Pose // where a kinematic body will be after the step
	still  float32    // seconds for which it has been slow enough to sleep
	local  int32      // its index in the solver's island
}

// Asleep reports whether the body is at rest and not being simulated.
func (b *Body) Asleep() bool { return !b.awake }

// active reports whether the body's contacts must be found anew.
func (b *Body) active() bool { return b.awake || b.disturbed }

func (b *Body) dynamic() bool { return b.Def.Motion == Dynamic }

func (b *Body) transform() geom.TRS {
	t := geom.TRS{Translation: b.Pose.Position, Rotation: b.Pose.Rotation, Scale: geom.V3(1, 1, 1)}
	if b.shape.Kind == contact.Mesh {
		t.Scale = b.Def.Scale
	}
	return t
}

func (b *Body) bound() {
	switch b.shape.Kind {
	case contact.Plane:
		b.bounds = b.Def.Collider.Bounds()
	case contact.Mesh:
		b.bounds = b.Def.Collider.Bounds().Transform(b.transform().Mat4())
	default:
		b.bounds = b.shape.Bounds(b.Pose)
	}
}

// chase sets the velocity that takes a kinematic body to its target.
func (b *Body) chase(dt float32) {
	b.Linear, b.Angular = geom.Vec3{}, geom.Vec3{}
	if b.awake = b.Pose != b.target; b.awake {
		b.Linear = b.target.Position.Sub(b.Pose.Position).Scale(1 / dt)
		b.Angular = rigid.Turn(b.Pose.Rotation, b.target.Rotation).Scale(1 / dt)
	}
}

func shapeOf(c collide.Collider) contact.Shape {
	switch c.Kind {
	case collide.KindSphere:
		return contact.Shape{Radius: c.Radius}
	case collide.KindCapsule:
		return contact.Shape{Radius: c.Radius, Half: geom.Vec3{Y: c.HalfSize.Y}}
	case collide.KindBox:
		return contact.Shape{Kind: contact.Box, Half: c.HalfSize}
	case collide.KindPlane:
		return contact.Shape{Kind: contact.Plane}
	case collide.KindMesh:
		return contact.Shape{Kind: contact.Mesh}
	default:
		return contact.Shape{}
	}
}

// define works out the shape and the mass.
func (b *Body) define(def BodyDef) {
	b.Def = def
	c := def.Collider
	b.shape = shapeOf(c)
	b.lever = b.shape.Half.Len()
	if box := c.Bounds(); c.Kind == collide.KindMesh && !box.IsEmpty() {
		b.lever = box.Min.Abs().Max(box.Max.Abs()).Mul(def.Scale).Len()
	}

	b.InvMass, b.InvInertia = 0, geom.Vec3{}
	b.LinearDamping, b.AngularDamping = def.LinearDamping, def.AngularDamping
	if !b.dynamic() {
		b.Linear, b.Angular, b.awake = geom.Vec3{}, geom.Vec3{}, false
		return
	}
	least := def.MinGyration * def.MinGyration
	i := b.shape.Inertia().Max(geom.V3(least, least, least)).Scale(def.Mass)
	b.InvMass, b.InvInertia = 1/def.Mass, geom.V3(1/i.X, 1/i.Y, 1/i.Z)
}

// Body returns a body to look at, valid until one is added.
func (w *World) Body(i int32) *Body { return &w.bodies.items[i] }

// BodySlots returns the bound of the bodies' indices. A free slot has no Motion.
func (w *World) BodySlots() int32 { return int32(len(w.bodies.items)) }

// AddBody adds a body at rest and returns its index.
func (w *World) AddBody(def BodyDef, pose rigid.Pose) int32 {
	i := w.bodies.add()
	b := w.Body(i)
	b.define(def)
	w.restructure(b)
	w.Place(i, pose)
	return i
}

// RemoveBody removes a body. Its joints must be removed too before the next step.
func (w *World) RemoveBody(i int32) {
	w.restructure(w.Body(i))
	w.bodies.remove(i)
	w.Body(i).disturbed, w.calm = true, false
}

// Redefine changes what a body is.
func (w *World) Redefine(i int32, def BodyDef) {
	b := w.Body(i)
	old := b.Def
	if def == old {
		return
	}
	if def.Motion == old.Motion && def.Collider == old.Collider && def.Scale == old.Scale &&
		def.Layers == old.Layers && def.Ignore == old.Ignore && b.dynamic() {
		b.define(def)
		w.Wake(i)
		return
	}
	w.restructure(b)
	b.define(def)
	w.restructure(b)
	w.Place(i, b.Pose)
}

// Place puts a body somewhere without passing through the space between.
func (w *World) Place(i int32, pose rigid.Pose) {
	b := w.Body(i)
	b.Pose, b.target, b.jumped, b.disturbed = pose, pose, false, true
	b.bound()
	w.treeOf(b).move(i, b)
	w.Wake(i)
}

// Follow makes a kinematic body move to a pose in the next step, or jump there
// if it is more than maxDistance away.
func (w *World) Follow(i int32, pose rigid.Pose, maxDistance float32) {
	if b := w.Body(i); pose != b.target {
		b.target, w.calm = pose, false
		b.jumped = pose.Position.Sub(b.Pose.Position).Len() > maxDistance
		w.leaping = w.leaping || b.jumped
	}
}

// SetVelocity sets the velocity of a dynamic body.
func (w *World) SetVelocity(i int32, linear, angular geom.Vec3) {
	if b := w.Body(i); linear != b.Linear || angular != b.Angular {
		b.Linear, b.Angular = rigid.Limit(linear, solver.MaxSpeed), rigid.Limit(angular, maxSpin)
		w.Wake(i)
	}
}

// Strike gives a dynamic body an impulse through its centre, and an angular one.
func (w *World) Strike(i int32, linear, angular geom.Vec3) {
	b := w.Body(i)
	q := b.Pose.Rotation
	spin := q.Rotate(q.Conjugate().Rotate(angular).Mul(b.InvInertia))
	w.SetVelocity(i, b.Linear.AddScaled(linear, b.InvMass), b.Angular.Add(spin))
	w.Wake(i)
}

// maxSpin, in radians a second, is beyond what the solver allows, but keeps squares finite.
const maxSpin = 1e4

// Wake makes a dynamic body, and so its island, take part in the coming steps.
func (w *World) Wake(i int32) {
	if b := w.Body(i); b.dynamic() {
		b.awake, b.still = true, 0
	}
	w.calm = false
}
