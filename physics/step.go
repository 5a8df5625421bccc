package physics

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/transform"
)

// step builds, simulates and exports. These are one job because a job does not
// see its own writes: whatever it finds changed, someone else has changed.
type step struct {
	Bodies  bodyQuery
	Places  placeQuery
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
	Locals   ecs.Lookup[transform.Local]
	Names    ecs.Lookup[ecs.Name]
	World    ecs.WriteRes[World]
	Contacts ecs.Send[ContactEvent]
	Triggers ecs.Send[TriggerEvent]
	Time     ecs.Time
	Cmd      ecs.Commands
	Pool     *jobs.Pool

	dt                      float32
	limbs                   []limb
	limbOf                  index       // by bone
	limbsListed             ecs.Version // the order version of the muscles then
	bodyRoster, jointRoster roster
	// regrouped means that dynamic bodies have come or gone in this step, so that
	// what is below a bone may have a new mount.
	regrouped bool
	// rewire means that a joint's end may have come, gone or changed scale in this
	// step, so that all must find their ends again.
	rewire bool
	// recount means that joints have come, gone or changed ends.
	recount  bool
	riders   []int32 // the joints with an end that is not a body itself
	struck   []int32 // scratch: the bodies that have an impulse
	held     []bool  // scratch, by body: whether a joint holds it
	steering steering
	exporter exporter
	faults   faults
}

func (s *step) Update() error {
	w := s.World.Get()
	s.dt = float32(s.Time.Delta())
	s.regrouped = false
	s.rewire = false
	s.recount = false
	if err := w.validate(); err != nil {
		// Go on reading, or this step's changes would be missed for good.
		s.faults.list = append(s.faults.list, err)
		s.dt = 0
	}

	w.lineage.update(&s.Places)
	version := 1 + s.Bodies.Collider.OrderVersion() + s.Bodies.Dynamic.OrderVersion() +
		s.Bodies.Kinematic.OrderVersion() + s.Joints.Joint.OrderVersion()
	if version != w.swept {
		s.sweep(w, w.swept == 0)
		w.swept = version
	}
	s.readBodies(w)
	s.readJoints(w)
	w.applyShoves(s.dt)

	w.sim.Step(s.Pool, s.dt, sim.Settings(w.Settings))
	s.exporter.export(s.Pool, &s.Bodies, &w.sim)
	s.exportSnaps(w)
	s.sendEvents(w.sim.Events())
	return s.faults.take()
}

// sweep removes the shapes, bodies and joints whose entities no longer describe
// one. Doing so when nothing has gone has no effect on the simulation.
func (s *step) sweep(w *World, restored bool) {
	bodies, joints := s.bodyRoster.departures(s.Bodies.Query, restored), s.jointRoster.departures(s.Joints.Query, restored)
	if restored {
		bodies, joints = s.listAbsent(w)
	}
	// The order decides which slots are used next, and so must not depend on the chunks.
	slices.Sort(bodies)
	slices.Sort(joints)
	for _, e := range bodies {
		if i, ok := w.bodies.get(e); ok && !w.sim.Body(i).Def.Anchor {
			s.removeBody(w, e)
		}
		s.removeShape(w, e)
	}
	for _, e := range joints {
		s.removeJoint(w, e)
	}
	if restored {
		s.listRiders(w)
	}
	if version := s.Muscles.Muscle.OrderVersion(); restored || version != s.limbsListed {
		s.limbsListed = version
		s.listLimbs()
	}
}

// listAbsent finds the bodies and joints that have gone by checking each of the simulation's
// entities. It replaces the rolls after a restore, since a snapshot does not have those.
func (s *step) listAbsent(w *World) (bodies, joints []ecs.Entity) {
	note := func(list *[]ecs.Entity, q ecs.Query, id uint64) {
		if e := ecs.Entity(id); e != 0 && !q.Contains(e) {
			*list = append(*list, e)
		}
	}
	for i := range w.sim.BodySlots() {
		if def := &w.sim.Body(i).Def; !def.Anchor {
			note(&bodies, s.Bodies.Query, def.ID)
		}
	}
	for i := range w.sim.ShapeSlots() {
		note(&bodies, s.Bodies.Query, w.sim.Shape(i).Def.ID)
	}
	for i := range w.sim.JointSlots() {
		note(&joints, s.Joints.Query, w.sim.Joint(i).Def.ID)
	}
	return bodies, joints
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
