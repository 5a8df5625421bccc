package physics

import (
	"cmp"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/physics/internal/solver"
)

// shape checks an entity's collider, if any, and returns it without its body. The
// material is the one to use if it has none.
func (q *bodyQuery) shape(c ecs.Chunk, row int, scale geom.Vec3, material Material) (sim.ShapeDef, error) {
	if q.Material.Has(c) {
		material = q.Material.Read(c)[row]
	}
	def := sim.ShapeDef{
		ID: uint64(c.Entities()[row]), Offset: rigid.Identity(), Spared: sim.NoBody, Scale: scale,
		Surface: solver.Surface(material), Monitor: q.monitor(c, row), Sensor: q.Trigger.Has(c),
	}
	err := cmp.Or(material.validate(), between("Monitor.Impulse", def.Monitor.Impulse, 0, unlimited))
	if err != nil || !q.Collider.Has(c) {
		return def, err
	}
	collider := &q.Collider.Read(c)[row]
	def.Collider = scaled(collider.Shape, scale)
	def.Layers = collider.Layers
	def.Ignore = collider.Ignore
	return def, cmp.Or(collider.Shape.Validate(), def.Collider.Validate(), validateScale(scale))
}

func (q *bodyQuery) monitor(c ecs.Chunk, row int) sim.Monitor {
	if !q.Monitor.Has(c) {
		return sim.Monitor{}
	}
	return sim.Monitor{On: true, Impulse: q.Monitor.Read(c)[row].Impulse}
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

// readPart reads a collider that is mounted on a dynamic body.
func (s *step) readPart(w *World, c ecs.Chunk, row int, m mount) error {
	material, ok := s.Bodies.Material.Get(ecs.Entity(w.sim.Body(m.body).Def.ID))
	if !ok {
		material = defaultMaterial
	}
	// An animated part would otherwise get a new shape on every step.
	if i, ok := w.shapes.get(c.Entities()[row]); ok && sameScale(m.at.Scale, w.sim.Shape(i).Def.Scale) {
		m.at.Scale = w.sim.Shape(i).Def.Scale
	}
	def, err := s.Bodies.shape(c, row, m.at.Scale, material)
	// A mesh or plane has no bulk to give the body, and so is carried as if it were Kinematic.
	def.Weightless = m.driven || def.Collider.Kind == collide.KindMesh || def.Collider.Kind == collide.KindPlane
	if err == nil && !def.Weightless && !def.Sensor {
		err = validateSolid(def.Collider)
	}
	if err != nil {
		return err
	}
	def.Body, def.Offset = m.body, poseOf(m.at)
	s.setShape(w, def)
	return nil
}

// setShape adds, updates or removes the shape of an entity.
func (s *step) setShape(w *World, def sim.ShapeDef) {
	e, none := ecs.Entity(def.ID), def.Collider.Kind == collide.KindNone
	if i, ok := w.shapes.get(e); ok {
		if old := &w.sim.Shape(i).Def; !none && old.Body == def.Body && old.Sensor == def.Sensor {
			w.sim.SetShape(i, def)
			return
		}
		s.removeShape(w, e)
	}
	if !none {
		w.shapes.set(e, w.sim.AddShape(def))
	}
}

func (s *step) removeShape(w *World, e ecs.Entity) {
	if i, ok := w.shapes.take(e); ok {
		w.sim.RemoveShape(i)
	}
}
