package physics

import (
	"cmp"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/physics/internal/solver"
	"github.com/weft/weft/transform"
)

type bodyQuery struct {
	ecs.Query
	Collider   ecs.Read[Collider]         `ecs:"any"`
	Dynamic    ecs.Write[Dynamic]         `ecs:"any"`
	Kinematic  ecs.Read[Kinematic]        `ecs:"any"`
	Controller ecs.Read[Controller]       `ecs:"optional"`
	Material   ecs.Read[Material]         `ecs:"optional"`
	Lock       ecs.Read[Lock]             `ecs:"optional"`
	Monitor    ecs.Read[Monitor]          `ecs:"optional"`
	Trigger    ecs.Read[Trigger]          `ecs:"optional"`
	Local      ecs.Write[transform.Local] `ecs:"optional"` // so that its absence is reported
	Parent     ecs.Read[transform.Parent] `ecs:"optional"`
}

// changed reports whether any of a chunk's own components has changed.
func (q *bodyQuery) changed(c ecs.Chunk) bool {
	return c.OrderChanged() ||
		q.Local.Changed(c) ||
		q.Collider.Changed(c) ||
		q.Dynamic.Changed(c) ||
		q.Material.Changed(c) ||
		q.Lock.Changed(c) ||
		q.Monitor.Changed(c) ||
		q.Parent.Changed(c)
}

// readBodies passes what may have changed to the simulation, which acts only on the values
// that differ from its own. Dynamic bodies come first, since the other colliders may be parts
// of them. Their impulses are applied last, once their mass is known.
func (s *step) readBodies(w *World) {
	q := &s.Bodies
	for c := range q.Chunks() {
		if q.Controller.Has(c) { // what is underfoot may change at any time
			for _, e := range c.Entities() {
				w.lineage.markStale(w.lineage.get(e))
			}
		}
		if !q.Dynamic.Has(c) || !q.changed(c) {
			continue
		}
		for row, e := range c.Entities() {
			w.lineage.markStale(w.lineage.get(e))
			s.blame(w, e, s.readDynamic(w, c, row, e))
		}
	}
	if s.regrouped {
		for _, l := range s.limbs {
			w.lineage.markStale(w.lineage.get(l.bone))
		}
	}
	for c := range q.Chunks() {
		if q.Dynamic.Has(c) {
			continue
		}
		all := q.changed(c) || q.Controller.Has(c) || s.regrouped && s.holdsBone(c)
		if !all && !w.lineage.hasStale(c) {
			continue
		}
		for row, e := range c.Entities() {
			if all || w.lineage.isStale(e, q.Parent.Has(c)) {
				s.blame(w, e, s.readPassive(w, c, row, e))
			}
		}
	}
	s.strike(w)
}

// blame takes an entity out of the simulation and reports it, if err is not nil.
func (s *step) blame(w *World, e ecs.Entity, err error) {
	if err != nil {
		s.faults.add("body", e, s.Names, err)
		s.removeShape(w, e)
		s.removeBody(w, e)
	}
}

func (s *step) readDynamic(w *World, c ecs.Chunk, row int, e ecs.Entity) error {
	q := &s.Bodies
	switch {
	case !q.Local.Has(c):
		return errNoLocal
	case q.Kinematic.Has(c):
		return errTwoMotions
	case q.Parent.Has(c):
		return errDynamicChild
	}
	at, d := q.Local.Read(c)[row].TRS, &q.Dynamic.Read(c)[row]
	var lock Lock
	if q.Lock.Has(c) {
		lock = q.Lock.Read(c)[row]
	}
	def := sim.BodyDef{
		ID: uint64(e), Motion: sim.Dynamic, Scale: w.steadyScale(e, at.Scale), Monitor: q.monitor(c, row),
		NoMove: solver.Axes(lock.Move), NoTurn: solver.Axes(lock.Turn),
		Mass: cmp.Or(d.Mass, 1), Gyration: d.Gyration, GravityScale: 1 - d.Lift,
		LinearDamping: d.Damping, AngularDamping: d.SpinDamping,
	}
	shape, err := q.shape(c, row, def.Scale, defaultMaterial)
	if err := cmp.Or(validateTransform(at), err, d.validate(shape.Collider), lock.validate()); err != nil {
		return err
	}
	shape.Body = s.setBody(w, def, at, 0)
	s.setShape(w, shape)
	w.sim.SetVelocity(shape.Body, d.Velocity, d.Spin)
	if zero := (geom.Vec3{}); d.Impulse != zero || d.AngularImpulse != zero {
		s.struck = append(s.struck, shape.Body)
	}
	return nil
}

// readPassive reads a static or kinematic body, or a part of a dynamic one.
func (s *step) readPassive(w *World, c ecs.Chunk, row int, e ecs.Entity) error {
	q := &s.Bodies
	if q.Parent.Has(c) {
		w.lineage.watch(&s.Places, e)
	}
	m, err := s.mountOf(w, e)
	switch {
	case err != nil:
		return err
	case m.adrift:
		s.removeShape(w, e)
		s.removeBody(w, e)
		return nil
	case m.body != sim.NoBody:
		w.lineage.watch(&s.Places, e)
		s.removeBody(w, e)
		return s.readPart(w, c, row, m)
	}

	def := sim.BodyDef{ID: uint64(e), Motion: sim.Static, Scale: w.steadyScale(e, m.at.Scale)}
	if m.driven {
		def.Motion = sim.Kinematic
	}
	shape, err := q.shape(c, row, def.Scale, defaultMaterial)
	if err != nil {
		return err
	}
	shape.Body, shape.Spared, shape.Passive = s.setBody(w, def, m.at, s.longestMove(m)), s.supportOf(w, m), s.isPassive(e, m)
	s.setShape(w, shape)
	if shape.Passive {
		controller, _ := q.Controller.Get(m.root)
		w.sim.SetDrift(shape.Body, controller.stance.drift)
	}
	return nil
}

// longestMove returns how far a kinematic mount may go in this step without that being a teleport.
func (s *step) longestMove(m mount) float32 {
	if c, ok := s.Bodies.Controller.Get(m.root); ok && s.hasLeapt(m.root, &c) {
		return 0
	}
	return teleportSpeed * s.dt
}

// hasLeapt reports whether a character has got to where it is other than by walking.
func (s *step) hasLeapt(e ecs.Entity, c *Controller) bool {
	at, _ := s.Locals.Get(e)
	return c.stance.leapt || c.stance.isLeft(at.Translation)
}

// isPassive reports whether an entity's collider may push only as hard as its [Controller]
// allows: see sim/passive.go. The character's own collider pushes freely once, to ease out a body
// that the character has been put into.
func (s *step) isPassive(e ecs.Entity, m mount) bool {
	c, ok := s.Bodies.Controller.Get(m.root)
	return ok && m.driven && (e != m.root || c.stance.known && !s.hasLeapt(e, &c))
}

// supportOf returns the dynamic body that bears the character of a mount, or
// sim.NoBody. A character's colliders are a step behind it, so that body would
// run into them whenever it moved.
func (s *step) supportOf(w *World, m mount) int32 {
	if c, ok := s.Bodies.Controller.Get(m.root); ok {
		if under, err := s.mountOf(w, c.support()); err == nil {
			return under.body
		}
	}
	return sim.NoBody
}

// holdsBone reports whether a chunk of roots, which no lineage watches, has the bone of a limb.
func (s *step) holdsBone(c ecs.Chunk) bool {
	return len(s.limbs) > 0 && !s.Bodies.Parent.Has(c) && slices.ContainsFunc(c.Entities(), s.limbOf.has)
}

// steadyScale returns the scale that e's body has, if that is the given one but for rounding.
func (w *World) steadyScale(e ecs.Entity, scale geom.Vec3) geom.Vec3 {
	if i, ok := w.bodies.get(e); ok && sameScale(scale, w.sim.Body(i).Def.Scale) {
		return w.sim.Body(i).Def.Scale
	}
	return scale
}

// setBody adds or updates a body, and returns its number. A kinematic one
// teleports if it has to go farther than longestMove.
func (s *step) setBody(w *World, def sim.BodyDef, at geom.TRS, longestMove float32) int32 {
	i, known := w.bodies.get(ecs.Entity(def.ID))
	if !known {
		i = w.sim.AddBody(def, poseOf(at))
		w.bodies.set(ecs.Entity(def.ID), i)
		s.regrouped = s.regrouped || def.Motion == sim.Dynamic
		s.rewire = s.rewire || w.unwired
		return i
	}
	b := w.sim.Body(i)
	if def.Motion != b.Def.Motion || def.Scale != b.Def.Scale {
		s.regrouped = s.regrouped || def.Motion == sim.Dynamic || b.Def.Motion == sim.Dynamic
		s.rewire = s.rewire || w.unwired || w.sim.Jointed(i)
	}
	w.sim.Redefine(i, def)
	switch {
	case def.Motion == sim.Kinematic:
		w.sim.Follow(i, poseOf(at), longestMove)
	// What was exported comes back bit for bit, and normalising might change it.
	case at.Translation == b.Pose.Position && at.Rotation == b.Pose.Rotation:
	case poseOf(at) != b.Pose:
		w.sim.Place(i, poseOf(at))
	}
	return i
}

func (s *step) removeBody(w *World, e ecs.Entity) {
	i, ok := w.bodies.take(e)
	if !ok {
		return
	}
	for k := range w.sim.ShapesOf(i) {
		part := ecs.Entity(w.sim.Shape(k).Def.ID)
		w.shapes.take(part)
		w.lineage.markStale(w.lineage.get(part))
	}
	s.rewire = s.rewire || w.unwired || w.sim.Jointed(i)
	w.sim.RemoveBody(i)
}

// strike applies and clears the impulses.
func (s *step) strike(w *World) {
	w.sim.Weigh()
	for _, i := range s.struck {
		b := w.sim.Body(i)
		d := s.Bodies.Dynamic.Ref(ecs.Entity(b.Def.ID))
		w.sim.Strike(i, d.Impulse, d.AngularImpulse)
		d.Velocity = b.Linear
		d.Spin = b.Angular
		d.Impulse = geom.Vec3{}
		d.AngularImpulse = geom.Vec3{}
	}
	s.struck = s.struck[:0]
}
