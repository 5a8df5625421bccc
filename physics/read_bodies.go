package physics

import (
	"cmp"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/physics/internal/solver"
	"github.com/weft/weft/transform"
)

type bodyQuery struct {
	ecs.Query
	Collider  ecs.Read[Collider]         `ecs:"any"`
	Dynamic   ecs.Write[Dynamic]         `ecs:"any"`
	Kinematic ecs.Read[Kinematic]        `ecs:"any"`
	Material  ecs.Read[Material]         `ecs:"optional"`
	Local     ecs.Write[transform.Local] `ecs:"optional"` // so that its absence is reported
	Parent    ecs.Read[transform.Parent] `ecs:"optional"`
	World     ecs.Read[transform.World]  `ecs:"optional"` // only tells when an ancestor has moved
}

// changed reports whether anything that describes a chunk's bodies has changed.
func (q *bodyQuery) changed(c ecs.Chunk) bool {
	return c.OrderChanged() ||
		q.Local.Has(c) && q.Local.Changed(c) ||
		q.Collider.Has(c) && q.Collider.Changed(c) ||
		q.Dynamic.Has(c) && q.Dynamic.Changed(c) ||
		q.Material.Has(c) && q.Material.Changed(c) ||
		q.Parent.Has(c) && (q.Parent.Changed(c) || q.World.Has(c) && q.World.Changed(c))
}

// readBodies passes the changed chunks to the simulation, which acts only on the
// values that differ from its own.
func (s *step) readBodies(w *World) {
	for c := range s.Bodies.Chunks() {
		if !s.Bodies.changed(c) {
			continue
		}
		for row, e := range c.Entities() {
			if err := s.readBody(w, c, row, e); err != nil {
				s.faults.add("body", e, s.Names, err)
				s.removeBody(w, e)
			}
		}
	}
}

func (s *step) readBody(w *World, c ecs.Chunk, row int, e ecs.Entity) error {
	q := &s.Bodies
	if !q.Local.Has(c) {
		return errNoLocal
	}
	at, err := s.worldTransform(e)
	if err != nil {
		return err
	}
	i, known := w.bodies.get(e)
	if known && sameScale(at.Scale, w.sim.Body(i).Def.Scale) {
		at.Scale = w.sim.Body(i).Def.Scale
	}
	def, err := q.define(c, row, at.Scale)
	if err != nil {
		return err
	}

	if !known {
		i = w.sim.AddBody(def, poseOf(at))
		w.bodies.set(e, i)
		s.rewire = true
	}
	b := w.sim.Body(i)
	s.rewire = s.rewire || def.Motion != b.Def.Motion || def.Scale != b.Def.Scale
	w.sim.Redefine(i, def)
	// What was exported comes back bit for bit, and normalising might change it.
	exported := at.Translation == b.Pose.Position && at.Rotation == b.Pose.Rotation
	if def.Motion != sim.Kinematic && !exported && poseOf(at) != b.Pose {
		w.sim.Place(i, poseOf(at))
	}
	if def.Motion == sim.Dynamic {
		d := &q.Dynamic.Read(c)[row]
		w.sim.SetVelocity(i, d.Velocity, d.Spin)
		if zero := (geom.Vec3{}); d.Impulse != zero || d.AngularImpulse != zero {
			w.sim.Strike(i, d.Impulse, d.AngularImpulse)
			d = q.Dynamic.At(c, row)
			d.Velocity, d.Spin, d.Impulse, d.AngularImpulse = b.Linear, b.Angular, zero, zero
		}
	}
	return nil
}

// define checks a body's components and returns what they describe.
func (q *bodyQuery) define(c ecs.Chunk, row int, scale geom.Vec3) (sim.BodyDef, error) {
	def := sim.BodyDef{ID: uint64(c.Entities()[row]), Motion: sim.Static, Scale: scale}
	material := defaultMaterial
	if q.Material.Has(c) {
		material = q.Material.Read(c)[row]
		if err := material.validate(); err != nil {
			return def, err
		}
	}
	def.Surface = solver.Surface(material)
	if q.Collider.Has(c) {
		collider := &q.Collider.Read(c)[row]
		def.Collider, def.Layers, def.Ignore = scaled(collider.Shape, scale), collider.Layers, collider.Ignore
		if err := cmp.Or(collider.Shape.Validate(), def.Collider.Validate(), validateScale(scale)); err != nil {
			return def, err
		}
	}
	switch {
	case q.Dynamic.Has(c) && q.Kinematic.Has(c):
		return def, errTwoMotions
	case q.Dynamic.Has(c) && q.Parent.Has(c):
		return def, errDynamicChild
	case q.Kinematic.Has(c):
		def.Motion = sim.Kinematic
	case q.Dynamic.Has(c):
		d := &q.Dynamic.Read(c)[row]
		def.Motion, def.Mass, def.GravityScale = sim.Dynamic, cmp.Or(d.Mass, 1), 1-d.Lift
		def.LinearDamping, def.AngularDamping, def.MinGyration = d.Damping, d.SpinDamping, max(d.Gyration, 1e-3)
		if def.Collider.Kind == collide.KindNone && d.Gyration == 0 {
			def.MinGyration = 0.1
		}
		return def, d.validate(def.Collider)
	}
	return def, nil
}

// scaled applies a scale to a sphere, capsule or box.
func scaled(c collide.Collider, scale geom.Vec3) collide.Collider {
	s := scale.Abs()
	c.HalfSize = c.HalfSize.Mul(s)
	if c.Kind == collide.KindCapsule {
		s.Y = 0
	}
	c.Radius = float32(c.Radius * max(s.X, s.Y, s.Z))
	return c
}

func (s *step) removeBody(w *World, e ecs.Entity) {
	if i, ok := w.bodies.take(e); ok {
		w.sim.RemoveBody(i)
		s.rewire = true
	}
}

// worldTransform returns where an entity is. The bones of a ragdoll are where
// their limbs are, although at this point they may hold the animation's pose.
func (s *step) worldTransform(e ecs.Entity) (geom.TRS, error) {
	t, bone := geom.IdentityTRS(), e
	if !s.limbOf.has(e) {
		local, _ := s.Locals.Get(e)
		var err error
		if t, bone, err = (hierarchy{s.Locals, s.Parents}).climb(e, local.TRS, s.limbOf.has); err != nil {
			return t, err
		}
	}
	if i, ok := s.limbOf.get(bone); ok {
		body, _ := s.Locals.Get(s.limbs[i].body)
		t = compose(compose(body.TRS, s.limbs[i].offset), t)
	}
	return t, validateTransform(t)
}

func (s *step) findKinematic(w *World) {
	s.followers = s.followers[:0]
	for i := range w.sim.BodySlots() {
		if w.sim.Body(i).Def.Motion == sim.Kinematic {
			s.followers = append(s.followers, i)
		}
	}
}

// follow sends the kinematic bodies after their entities.
func (s *step) follow(w *World, dt float32) {
	for _, i := range s.followers {
		e := ecs.Entity(w.sim.Body(i).Def.ID)
		if at, err := s.worldTransform(e); err == nil {
			w.sim.Follow(i, poseOf(at), teleportSpeed*dt)
		} else {
			s.faults.add("the motion of", e, s.Names, err)
		}
	}
}
