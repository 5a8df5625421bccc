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
	Joint ecs.Write[Joint]
}

func (s *step) readJoints(w *World) {
	q := &s.Joints
	s.followRiders(w)
	if s.rewire {
		w.unwired = false
	}
	st := &s.steering
	for c := range q.Chunks() {
		if s.rewire || c.OrderChanged() || q.Joint.Changed(c) {
			st.chunks = append(st.chunks, jointChunk{entities: c.Entities(), joints: q.Joint.Read(c)})
		}
	}
	if !s.rewire {
		st.run(s.Pool, w)
	}
	for i := range st.chunks {
		c := &st.chunks[i]
		for row, e := range c.entities {
			if !c.isDone(row) {
				s.readJoint(w, e, &c.joints[row])
			}
		}
	}
	clear(st.chunks)
	st.chunks = st.chunks[:0]
	if s.recount {
		s.dropAnchors(w)
		s.listRiders(w)
	}
}

// exportSnaps writes out the Snap of the joints that have been pulled apart, or hold again.
func (s *step) exportSnaps(w *World) {
	for _, i := range w.sim.Resnapped() {
		def := &w.sim.Joint(i).Def
		s.Joints.Joint.Ref(ecs.Entity(def.ID)).Snap = def.Snap
		if int(i) < len(w.lastRead) {
			w.lastRead[i] = Joint{}
		}
	}
}

// followRiders finds the ends that are not bodies anew, since nothing tells when they move.
func (s *step) followRiders(w *World) {
	for _, i := range s.riders {
		e := ecs.Entity(w.sim.Joint(i).Def.ID)
		j, _ := s.Joints.Joint.Get(e)
		if def := &w.sim.Joint(i).Def; s.staysOn(w, j.A, def.A) && s.staysOn(w, j.B, def.B) {
			continue
		}
		if _, err := s.wireJoint(w, e, &j); err != nil {
			s.rewire = true // which will meet the error again
		}
	}
}

// staysOn reports whether an end cannot have moved on its body: it is that, or its bone.
func (s *step) staysOn(w *World, end ecs.Entity, body int32) bool {
	if body == sim.NoBody {
		return true
	}
	if i, ok := s.limbOf.get(end); ok {
		return uint64(s.limbs[i].body) == w.sim.Body(body).Def.ID && s.Locals.Has(end)
	}
	return !w.rides(end, body)
}

// leaveOut takes a joint that cannot be wired out of the simulation.
func (s *step) leaveOut(w *World, e ecs.Entity, err error) {
	s.removeJoint(w, e)
	s.recount = true // it may have made an anchor
	switch {
	case !errors.Is(err, errEndDestroyed):
		s.faults.add("joint", e, s.Names, err)
		w.unwired = true
	case s.Bodies.Contains(e):
		ecs.Remove[Joint](s.Cmd, e)
	default:
		s.Cmd.Destroy(e)
	}
}

func (s *step) readJoint(w *World, e ecs.Entity, j *Joint) {
	i, err := s.wireJoint(w, e, j)
	if err != nil {
		s.leaveOut(w, e, err)
		return
	}
	for int(i) >= len(w.lastRead) {
		w.lastRead = append(w.lastRead, Joint{})
	}
	w.lastRead[i] = *j
}

// wireJoint adds or updates a joint, and returns its number.
func (s *step) wireJoint(w *World, e ecs.Entity, j *Joint) (i int32, err error) {
	if err := j.validate(); err != nil {
		return 0, err
	}
	def := j.define()
	def.ID = uint64(e)
	def.A, def.FrameA, err = s.end(w, j.A, j.FrameA)
	if err != nil {
		return 0, err
	}
	def.B, def.FrameB, err = s.end(w, j.B, j.FrameB)
	if err != nil {
		return 0, err
	}
	if j.A == j.B {
		return 0, errors.New("its ends are one body; joint two different ones")
	}
	if def.A == def.B { // it has nothing to do while they are parts of one
		def.Joint, def.Snap = solver.Joint{Kind: solver.Free}, false
	}
	def.Riding = w.rides(j.A, def.A) || w.rides(j.B, def.B)
	i, known := w.joints.get(e)
	if !known {
		i = w.sim.AddJoint(def)
		s.recount = true
		w.joints.set(e, i)
		return i, nil
	}
	old := &w.sim.Joint(i).Def
	s.recount = s.recount || def.A != old.A || def.B != old.B || def.Riding != old.Riding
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
// space. For an entity that is neither a body nor mounted on one, that is an
// anchor: a kinematic body with no shape, which lasts as long as a joint holds it.
func (s *step) end(w *World, e ecs.Entity, frame Frame) (int32, rigid.Pose, error) {
	at := frame.trs()
	if e == 0 {
		return sim.NoBody, poseOf(at), nil
	}
	i, ok := w.bodies.get(e)
	if !ok || w.sim.Body(i).Def.Anchor {
		m, err := s.mountOf(w, e)
		switch {
		case errors.Is(err, errNoLocal) && !s.Living.Contains(e):
			return 0, rigid.Pose{}, errEndDestroyed
		case err != nil:
			return 0, rigid.Pose{}, fmt.Errorf("its end %v: %w", e, err)
		case m.body != sim.NoBody:
			return m.body, poseOf(compose(m.at, at)), nil
		}
		i = s.setAnchor(w, e, m)
	}
	at.Translation = at.Translation.Mul(w.sim.Body(i).Def.Scale)
	return i, poseOf(at), nil
}

func (s *step) setAnchor(w *World, e ecs.Entity, m mount) int32 {
	at := m.at
	def := sim.BodyDef{ID: uint64(e), Motion: sim.Kinematic, Anchor: true, Scale: w.steadyScale(e, at.Scale)}
	i, ok := w.bodies.get(e)
	if !ok {
		i = w.sim.AddBody(def, poseOf(at))
		w.bodies.set(e, i)
	}
	w.sim.Redefine(i, def)
	w.sim.Follow(i, poseOf(at), s.longestMove(m))
	return i
}

// rides reports whether an end is something other than the body that stands for it.
func (w *World) rides(end ecs.Entity, body int32) bool {
	return body != sim.NoBody && (w.sim.Body(body).Def.Anchor || w.sim.Body(body).Def.ID != uint64(end))
}

func (s *step) removeJoint(w *World, e ecs.Entity) {
	if i, ok := w.joints.take(e); ok {
		w.sim.RemoveJoint(i)
		s.recount = true
	}
}

func (s *step) listRiders(w *World) {
	s.riders = s.riders[:0]
	for i := range w.sim.JointSlots() {
		if w.sim.Joint(i).Def.Riding {
			s.riders = append(s.riders, i)
		}
	}
}

// dropAnchors removes the anchors that no joint holds.
func (s *step) dropAnchors(w *World) {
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
			w.bodies.take(ecs.Entity(def.ID)) // unless a new entity has its slot
			w.sim.RemoveBody(int32(i))
		}
	}
}
