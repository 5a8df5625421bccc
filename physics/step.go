package physics

import (
	"errors"
	"fmt"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/transform"
)

// step builds, simulates and exports. These are one job because a job does not
// see its own writes: whatever it finds changed, someone else has changed.
type step struct {
	Bodies  bodyQuery
	Joints  jointQuery
	Muscles struct {
		ecs.Query
		Part   ecs.Read[Part]
		Muscle ecs.Read[muscle]
	}
	Living struct {
		ecs.Query
		_ ecs.Without[ecs.Destroyed]
	}
	Locals  ecs.Lookup[transform.Local]
	Parents ecs.Lookup[transform.Parent]
	Names   ecs.Lookup[ecs.Name]
	World   ecs.WriteRes[World]
	Time    ecs.Time
	Cmd     ecs.Commands
	Pool    *jobs.Pool

	limbs  []limb
	limbOf index // by bone
	// rewire means that bodies have come, gone or changed scale in this step, so
	// that joints must find their ends again.
	rewire bool
	// recount means that joints or kinematic bodies have come, gone or changed ends.
	recount   bool
	followers []int32 // the kinematic bodies
	held      []bool  // scratch, by body: whether a joint holds it
	faults    faults
}

// A limb is the body that moves a bone of a ragdoll.
type limb struct {
	body, bone ecs.Entity
	offset     geom.TRS // of the bone, in the body's space
}

func (s *step) Update() error {
	w, dt := s.World.Get(), float32(s.Time.Delta())
	s.rewire, s.recount = false, false
	if err := w.validate(); err != nil {
		// Go on reading, or this step's changes would be missed for good.
		s.faults.list, dt = append(s.faults.list, err), 0
	}

	version := 1 + s.Bodies.Collider.OrderVersion() + s.Bodies.Dynamic.OrderVersion() +
		s.Bodies.Kinematic.OrderVersion() + s.Joints.Joint.OrderVersion()
	if version != w.swept {
		w.swept = version
		s.sweep(w)
	}
	s.dropLostAnchors(w)
	s.readBodies(w)
	s.readJoints(w)
	if s.recount || s.rewire {
		s.listFollowers(w)
	}
	s.follow(w, dt)

	w.sim.Step(s.Pool, dt, sim.Settings(w.Settings))
	s.export(w)
	return s.faults.take()
}

// sweep removes the bodies and joints whose entities no longer describe one.
// Doing so when nothing has gone has no effect on the simulation.
func (s *step) sweep(w *World) {
	for i := range w.sim.BodySlots() {
		if def := &w.sim.Body(i).Def; def.ID != 0 && !def.Anchor && !s.Bodies.Contains(ecs.Entity(def.ID)) {
			s.removeBody(w, ecs.Entity(def.ID))
		}
	}
	for i := range w.sim.JointSlots() {
		if e := ecs.Entity(w.sim.Joint(i).Def.ID); e != 0 && !s.Joints.Contains(e) {
			s.removeJoint(w, e)
		}
	}
	s.findKinematic(w)

	for _, l := range s.limbs {
		s.limbOf.take(l.bone)
	}
	s.limbs = s.limbs[:0]
	for c := range s.Muscles.Chunks() {
		parts, muscles := s.Muscles.Part.Read(c), s.Muscles.Muscle.Read(c)
		for i, e := range c.Entities() {
			if bone := parts[i].Bone; s.Locals.Has(bone) {
				s.limbOf.set(bone, int32(len(s.limbs)))
				s.limbs = append(s.limbs, limb{e, bone, muscles[i].Bone})
			}
		}
	}
}

func (s *step) export(w *World) {
	for _, i := range w.sim.Moved() {
		b := w.sim.Body(i)
		e := ecs.Entity(b.Def.ID)
		local, d := s.Bodies.Local.Ref(e), s.Bodies.Dynamic.Ref(e)
		local.Translation, local.Rotation = b.Pose.Position, b.Pose.Rotation
		d.Velocity, d.Spin, d.Asleep = b.Linear, b.Angular, b.Asleep()
	}
}

// maxFaults is how many faults of one run are spelled out.
const maxFaults = 5

// faults gathers what is wrong with the entities that a job has read.
type faults struct {
	list []error
	more int
}

func (f *faults) add(what string, e ecs.Entity, names ecs.Lookup[ecs.Name], err error) {
	if len(f.list) >= maxFaults {
		f.more++
		return
	}
	label := e.String()
	if name, ok := names.Get(e); ok {
		label += fmt.Sprintf(" %q", name)
	}
	f.list = append(f.list, fmt.Errorf("physics: %s %s is left out: %w", what, label, err))
}

func (f *faults) take() error {
	if f.more > 0 {
		f.list = append(f.list, fmt.Errorf("physics: so are %d more", f.more))
	}
	err := errors.Join(f.list...)
	*f = faults{}
	return err
}
