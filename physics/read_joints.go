package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/physics/internal/solver"
)

// unlimited stands for a motor's strength when none is given.
const unlimited = 1e15

// errEndDestroyed is no fault: the joint is dropped.
var errEndDestroyed = errors.New("an end of the joint is destroyed")

type jointQuery struct {
	ecs.Query
	Joint ecs.Read[Joint]
}

func (s *step) readJoints(w *World) {
	q := &s.Joints
	for c := range q.Chunks() {
		if !s.rewire && !c.OrderChanged() && !q.Joint.Changed(c) {
			continue
		}
		joints := q.Joint.Read(c)
		for row, e := range c.Entities() {
			err := s.readJoint(w, e, &joints[row])
			switch {
			case err == nil:
				continue
			case !errors.Is(err, errEndDestroyed):
				s.faults.add("joint", e, s.Names, err)
			case s.Bodies.Contains(e):
				ecs.Remove[Joint](s.Cmd, e)
			default:
				s.Cmd.Destroy(e)
			}
			s.removeJoint(w, e)
			s.recount = true
		}
	}
}

func (s *step) readJoint(w *World, e ecs.Entity, j *Joint) error {
	// Motors are aimed anew on every step, and little else ever changes.
	if i, ok := w.joints.get(e); ok && !s.rewire && int(i) < len(w.lastRead) {
		last := &w.lastRead[i]
		if last.Motor = j.Motor; *last == *j && j.B != 0 && j.Motor.validate() == nil {
			w.sim.SetMotor(i, j.motor())
			return nil
		}
	}
	i, err := s.wireJoint(w, e, j)
	if err != nil {
		return err
	}
	for int(i) >= len(w.lastRead) {
		w.lastRead = append(w.lastRead, Joint{})
	}
	w.lastRead[i] = *j
	return nil
}

// wireJoint adds or updates a joint, and returns its number.
func (s *step) wireJoint(w *World, e ecs.Entity, j *Joint) (i int32, err error) {
	if err := j.validate(); err != nil {
		return 0, err
	}
	def := j.define()
	def.ID = uint64(e)
	if def.A, def.FrameA, err = s.end(w, j.A, j.FrameA); err != nil {
		return 0, err
	}
	if def.B, def.FrameB, err = s.end(w, j.B, j.FrameB); err != nil {
		return 0, err
	}
	if def.A == def.B {
		return 0, errors.New("its ends are one body; joint two different ones")
	}
	i, known := w.joints.get(e)
	if !known {
		i, s.recount = w.sim.AddJoint(def), true
		w.joints.set(e, i)
		return i, nil
	}
	old := &w.sim.Joint(i).Def
	s.recount = s.recount || def.A != old.A || def.B != old.B
	w.sim.SetJoint(i, def)
	return i, nil
}

// define returns the joint without its ends.
func (j *Joint) define() sim.JointDef {
	def := sim.JointDef{Collide: j.Collide, Snap: j.Snap}
	def.Kind = solver.JointKind(j.Kind)
	if j.Kind == Fixed {
		return def
	}
	if j.Cone > 0 && j.Kind != Hinge {
		def.Cone = solver.NewArc(-j.Cone, j.Cone)
	}
	if j.Twist != (Limit{}) {
		def.Twist = solver.NewArc(j.Twist.Min, j.Twist.Max)
	}
	def.Motor = j.motor()
	return def
}

func (j *Joint) motor() solver.Motor {
	m := &j.Motor
	switch {
	case j.Kind == Fixed:
		return solver.Motor{}
	case m.Hertz == 0:
		return solver.Motor{MaxTorque: j.Friction}
	}
	return solver.Motor{
		To: m.Target.Normalize(), Hertz: m.Hertz, DampingRatio: cmp.Or(m.DampingRatio, 1),
		MaxTorque: cmp.Or(m.MaxTorque, unlimited), MaxForce: cmp.Or(m.MaxForce, unlimited),
	}
}

// end returns the body that stands for one end of a joint, and the frame in its
// space. For an entity that is no body, it adds an anchor: a kinematic body with
// no shape, which lasts as long as a joint holds it.
func (s *step) end(w *World, e ecs.Entity, frame Frame) (int32, rigid.Pose, error) {
	at := frame.trs()
	if e == 0 {
		return sim.NoBody, poseOf(at), nil
	}
	if i, ok := s.limbOf.get(e); ok {
		e, at = s.limbs[i].body, compose(s.limbs[i].offset, at)
	}
	i, ok := w.bodies.get(e)
	if !ok {
		if !s.Locals.Has(e) && !s.Living.Contains(e) {
			return 0, rigid.Pose{}, errEndDestroyed
		}
		place, err := s.worldTransform(e)
		if !s.Locals.Has(e) {
			err = errNoLocal
		}
		if err != nil {
			return 0, rigid.Pose{}, fmt.Errorf("its end %v: %w", e, err)
		}
		i = w.sim.AddBody(sim.BodyDef{ID: uint64(e), Motion: sim.Kinematic, Anchor: true, Scale: place.Scale}, poseOf(place))
		w.bodies.set(e, i)
	}
	at.Translation = at.Translation.Mul(w.sim.Body(i).Def.Scale)
	return i, poseOf(at), nil
}

func (s *step) removeJoint(w *World, e ecs.Entity) {
	if i, ok := w.joints.take(e); ok {
		w.sim.RemoveJoint(i)
		s.recount = true
	}
}

// dropLostAnchors removes the anchors whose entities are gone. No order version
// tells of those, since they have no component of this package.
func (s *step) dropLostAnchors(w *World) {
	for _, i := range s.followers {
		if def := &w.sim.Body(i).Def; def.Anchor && !s.Locals.Has(ecs.Entity(def.ID)) {
			s.removeBody(w, ecs.Entity(def.ID))
		}
	}
}

// listFollowers removes the anchors that no joint holds, and lists the kinematic
// bodies that remain.
func (s *step) listFollowers(w *World) {
	n := int(w.sim.BodySlots())
	s.held = slices.Grow(s.held[:0], n)[:n]
	clear(s.held)
	for i := range w.sim.JointSlots() {
		if j := w.sim.Joint(i); j.Live {
			s.held[j.Def.B] = true
			if j.Def.A != sim.NoBody {
				s.held[j.Def.A] = true
			}
		}
	}
	for i, held := range s.held {
		if def := &w.sim.Body(int32(i)).Def; def.Anchor && !held {
			s.removeBody(w, ecs.Entity(def.ID))
		}
	}
	s.findKinematic(w)
}
