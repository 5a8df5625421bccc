package physics_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
)

// A listener keeps the events that it hears.
type listener struct {
	Contacts ecs.Receive[physics.ContactEvent]
	Triggers ecs.Receive[physics.TriggerEvent]

	contacts []physics.ContactEvent
	triggers []physics.TriggerEvent
}

func (l *listener) Update() {
	l.contacts, l.triggers = append(l.contacts, l.Contacts.All()...), append(l.triggers, l.Triggers.All()...)
}

func (l *listener) forget() { l.contacts, l.triggers = nil, nil }

func (s *stage) listen() *listener {
	l := &listener{}
	s.AddSystem("listener", l)
	return l
}

func TestAContactBeginsIsStruckAndEnds(t *testing.T) {
	s := newStage(t)
	heard, floor := s.listen(), s.floor()
	s.Spawn(at(9, 1, 0), ball, physics.Dynamic{}) // which nothing monitors
	e := s.Spawn(at(1, 0.6, 2), ball, physics.Dynamic{Mass: 2, Velocity: yAxis.Scale(-10)}, physics.Monitor{Impulse: 3})
	expect := func(phase physics.Phase, impulse float32) physics.ContactEvent {
		t.Helper()
		if len(heard.contacts) != 1 || heard.contacts[0].Phase != phase || heard.contacts[0].A != e || heard.contacts[0].B != floor {
			t.Fatalf("heard %+v, want phase %d of %v and %v", heard.contacts, phase, e, floor)
		}
		defer heard.forget()
		s.near("the impulse", heard.contacts[0].Impulse, impulse, 0.4)
		return heard.contacts[0]
	}
	s.run(90) // in which it falls asleep
	landing := expect(physics.Began, 20)
	s.nearPoint("the point", landing.Point, geom.V3(1, 0, 2), 0.01)
	s.nearPoint("the normal", landing.Normal, yAxis, 1e-5)

	edit(s, e, func(d *physics.Dynamic) { d.Impulse.Y = -5 })
	s.run(90)
	expect(physics.Struck, 5)

	edit(s, e, func(d *physics.Dynamic) { d.Velocity.Y = 5 })
	s.run(5)
	expect(physics.Ended, 0)
}

func TestANearMissIsNoContact(t *testing.T) {
	s := newStage(t)
	heard := s.listen()
	s.Spawn(at(0, 0, 0), cube, physics.Monitor{})
	s.Spawn(at(-5, 1.01, 0), ball, physics.Dynamic{Lift: 1, Velocity: xAxis.Scale(30)})
	s.run(30)
	if len(heard.contacts) > 0 {
		t.Errorf("heard %+v", heard.contacts)
	}
}

func TestATriggerSensesAndDoesNotBlock(t *testing.T) {
	for _, speed := range []float32{3, 300} {
		s := newStage(t)
		heard := s.listen()
		gate := s.Spawn(at(0, 0, 0), physics.Collider{Shape: collide.Box(geom.V3(0.01, 2, 2)), Ignore: 1}, physics.Trigger{})
		s.Spawn(at(0, 2, 0), cube) // static
		flight := physics.Dynamic{Lift: 1, Velocity: xAxis.Scale(speed)}
		s.Spawn(at(-2, 0, 1.5), physics.Collider{Shape: ball.Shape, Layers: 1}, flight)
		e := s.Spawn(at(-2, 0, 0), ball, flight)
		s.run(70)
		want := []physics.TriggerEvent{{Phase: physics.Began, Trigger: gate, Other: e}, {Phase: physics.Ended, Trigger: gate, Other: e}}
		if !slices.Equal(heard.triggers, want) || s.dynamic(e).Velocity != flight.Velocity {
			t.Errorf("at %v m/s: heard %+v, and the velocity is %v", speed, heard.triggers, s.dynamic(e).Velocity)
		}
		if hit, _ := s.physics.Any(collide.Ray{Origin: geom.V3(-0.2, -1.5, 0), Direction: xAxis, Length: 1}); hit {
			t.Error("a ray hits the trigger")
		}
	}
}

// A fair is random things that fall through triggers, and are meddled with.
type fair struct {
	*stage
	heard  *listener
	things []ecs.Entity
	open   map[[2]ecs.Entity]bool // the pairs that have begun and not ended
}

func newFair(t *testing.T, workers int) *fair {
	t.Helper()
	s := newStage(t, ecs.Workers(workers))
	s.floor()
	return &fair{stage: s, heard: s.listen(), open: map[[2]ecs.Entity]bool{}}
}

func (f *fair) meddle(c chance) {
	if len(f.things) < 20 {
		shape := physics.Collider{Shape: collide.Sphere(c.in(0.2, 0.8))}
		motion := []any{physics.Dynamic{}, physics.Dynamic{}, physics.Kinematic{}, ecs.Name("static")}[c.IntN(4)]
		role := []any{physics.Monitor{Impulse: 1}, physics.Trigger{}, physics.Material{Friction: 1, Rolling: 1}}[c.IntN(3)]
		f.things = append(f.things, f.Spawn(turned(c.within(2).Add(yAxis.Scale(2)), c.attitude()), shape, motion, role))
		return
	}
	i := c.IntN(len(f.things))
	switch e := f.things[i]; c.IntN(40) {
	case 0:
		f.Destroy(e)
		f.things = slices.Delete(f.things, i, i+1)
	case 1:
		ecs.Set(f.World, e, turned(c.within(2).Add(yAxis.Scale(2)), c.attitude()))
	case 2:
		ecs.Remove[physics.Monitor](f.World, e)
	case 3:
		ecs.Add(f.World, e, physics.Monitor{})
	case 4:
		ecs.Remove[physics.Trigger](f.World, e)
	case 5:
		ecs.Remove[physics.Dynamic](f.World, e)
	case 6:
		ecs.Set(f.World, e, physics.Collider{Shape: collide.Sphere(c.in(0.2, 0.8))})
	}
}

// play checks the events of each step against the distances between the balls, and returns them.
func (f *fair) play(seed, steps int) (log string) {
	f.t.Helper()
	c := chanceOf(seed)
	for range steps {
		f.meddle(c)
		f.run(1)
		log += fmt.Sprint(f.heard.contacts, f.heard.triggers)
		if !slices.IsSortedFunc(f.heard.contacts, func(e, g physics.ContactEvent) int { return cmp.Or(cmp.Compare(e.A, g.A), cmp.Compare(e.B, g.B)) }) {
			f.t.Fatalf("seed %d: %v are out of order", seed, f.heard.contacts)
		}
		for _, e := range f.heard.triggers {
			f.note(seed, e.Phase, e.Trigger, e.Other)
		}
		for _, e := range f.heard.contacts {
			f.note(seed, e.Phase, e.A, e.B)
		}
		f.heard.forget()
		f.checkPairs(seed)
	}
	return log
}

func (f *fair) note(seed int, phase physics.Phase, a, b ecs.Entity) {
	f.t.Helper()
	if f.open[[2]ecs.Entity{a, b}] == (phase == physics.Began) {
		f.t.Fatalf("seed %d: phase %d of %v and %v is out of turn", seed, phase, a, b)
	}
	f.open[[2]ecs.Entity{a, b}] = phase != physics.Ended
}

func (f *fair) checkPairs(seed int) {
	f.t.Helper()
	for pair, open := range f.open {
		if open && (!f.Alive(pair[0]) || !f.Alive(pair[1])) {
			f.t.Fatalf("seed %d: %v has not ended", seed, pair)
		}
	}
	for _, a := range f.things {
		for _, b := range f.things {
			gap := f.position(a).Sub(f.position(b)).Len() - get[physics.Collider](f.stage, a).Shape.Radius - get[physics.Collider](f.stage, b).Shape.Radius
			open := f.open[[2]ecs.Entity{a, b}] || f.open[[2]ecs.Entity{b, a}]
			if due := a != b && f.reports(a, b); open && gap > 0.5 || due && !open && gap < -0.1 {
				f.t.Fatalf("seed %d: %v and %v have a gap of %v, and the events say that they touch: %v", seed, a, b, gap, open)
			}
		}
	}
}

// reports tells whether a should be the first entity of an event, if it overlaps b.
func (f *fair) reports(a, b ecs.Entity) bool {
	dynamic := func(e ecs.Entity) bool { return ecs.Has[physics.Dynamic](f.World, e) }
	switch {
	case ecs.Has[physics.Trigger](f.World, b):
		return false
	case ecs.Has[physics.Trigger](f.World, a):
		return dynamic(b) || ecs.Has[physics.Kinematic](f.World, b)
	}
	return ecs.Has[physics.Monitor](f.World, a) && (dynamic(a) || dynamic(b))
}

func TestRandomEventsPairUpAndAreTrue(t *testing.T) {
	for seed := range seeds(4) {
		newFair(t, 1).play(seed, 300)
	}
}

func TestEventsRollBackAndDoNotDependOnWorkers(t *testing.T) {
	var logs []string
	for _, workers := range []int{1, 3} {
		f := newFair(t, workers)
		f.play(0, 60)
		snapshot, err := f.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		things, open := f.things, f.open
		for _, seed := range []int{1, 2, 1} {
			f.things, f.open = slices.Clone(things), maps.Clone(open)
			if log := f.play(seed, 80); seed == 1 {
				logs = append(logs, log)
			}
			f.Restore(snapshot)
		}
	}
	if len(slices.Compact(logs)) != 1 || len(logs[0]) < 1000 {
		t.Errorf("the events differ, or are too few:\n%q", logs)
	}
}
