package physics_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// expectStill loads a scene that was saved at rest, and checks that it stays so.
func expectStill(t *testing.T, what string, saved *scene.Scene) (*stage, *scene.Instance) {
	t.Helper()
	s := newStage(t)
	physics.AddRagdollSystems(s.Root())
	level, err := saved.Load(s.World, physics.Types())
	if err != nil {
		t.Fatal(err)
	}
	all := ecs.NewQuery[struct {
		ecs.Query
		Local ecs.Read[transform.Local]
	}](s.World)
	entities, before := all.AppendEntities(nil), all.Local.AppendTo(nil)
	s.sleepsWithin(what, 1)
	for i, e := range entities {
		s.nearPoint(fmt.Sprint(what, ": the position of ", e), s.position(e), before[i].Translation, 0.003)
		s.nearRotation(fmt.Sprint(what, ": the rotation of ", e), e, before[i].Rotation, 0.01)
	}
	return s, level
}

// The file was written by the first release. It has a mesh, a stack, a kinematic
// child with a load, an open door whose joint snaps, and a fallen ragdoll.
func TestASceneOfTheFirstReleaseLoadsAtRest(t *testing.T) {
	saved, err := scene.Open("testdata/format1.weft")
	if err != nil {
		t.Fatal(err)
	}
	s, level := expectStill(t, "the old scene", saved)
	door, _ := level.Find("door")
	if stats, angle := s.physics.Stats(), s.local(door).Rotation.Angle(); stats.Bodies != 9 || stats.Joints != 3 || angle < 0.5 {
		t.Errorf("it has %+v, and its door is open by %v", stats, angle)
	}
}

func TestLoadingMovesNothing(t *testing.T) {
	for seed := range seeds(4) {
		c, s := chanceOf(seed), newStage(t)
		s.floor()
		hook := s.Spawn(turned(geom.V3(0, 3, 0), c.attitude()))
		hung := s.Spawn(turned(c.within(9), c.attitude()), brick(0.5, 0.3, 0.05), physics.Dynamic{Damping: 3, SpinDamping: 3})
		s.Spawn(physics.Joint{
			Kind: physics.JointKind(seed % 3), A: hook, B: hung, Snap: true, Friction: 0.3,
			FrameB: physics.Frame{Position: c.within(0.5), Rotation: c.attitude()}, Cone: c.in(0.5, 3), Twist: physics.Limit{Min: -1, Max: c.in(0, 2)},
		})
		cart := s.Spawn(at(5, 1, 0), physics.Dynamic{}, physics.Lock{Turn: physics.AxisY}, physics.Monitor{})
		s.Spawn(turned(c.within(0.4), c.heading()), below(cart), brick(0.5, 0.2, 0.5))
		s.Spawn(at(0, 0, 0), below(cart), ball, physics.Trigger{})
		s.sleepsWithin(fmt.Sprint("seed ", seed), 20)
		saved, _, err := scene.Capture(s.World, physics.Types())
		if err != nil {
			t.Fatal(err)
		}
		expectStill(t, fmt.Sprint("seed ", seed), saved)
	}
}

// reopened returns a stage with the scene of another, and the entity of a name in it.
func (s *stage) reopened(name string) (*stage, ecs.Entity) {
	s.t.Helper()
	saved, _, err := scene.Capture(s.World, physics.Types())
	if err != nil {
		s.t.Fatal(err)
	}
	next := newStage(s.t)
	level, err := saved.Load(next.World, physics.Types())
	if err != nil {
		s.t.Fatal(err)
	}
	e, _ := level.Find(name)
	return next, e
}

func TestLoadingDoesNotSnapAJointThatIsPulledApart(t *testing.T) {
	for name, joint := range map[string]physics.Joint{
		"free":   {Kind: physics.Free},
		"spring": {Kind: physics.Free, Motor: physics.Motor{Hertz: 1}},
		"ball":   {Kind: physics.Ball},
		"hinge":  {Kind: physics.Hinge},
		"fixed":  {Kind: physics.Fixed},
	} {
		s := newStage(t)
		s.floor()
		hook := s.Spawn(at(0, 3, 0))
		joint.A, joint.B, joint.Snap = hook, s.Spawn(at(9, 9, 9), ball, physics.Dynamic{Damping: 2}), true
		s.Spawn(joint)
		// A snap takes along all that is jointed, however weakly.
		witness := s.Spawn(at(9, 9, 9), physics.Dynamic{Lift: 1}, ecs.Name("witness"))
		s.Spawn(physics.Joint{Kind: physics.Free, A: joint.B, B: witness, Friction: 1e-3})
		fresh, e := s.reopened("witness")
		fresh.run(1)
		s.nearPoint(name+": from a scene that has never run, the witness", fresh.position(e), geom.V3(0, 3, 0), 1e-3)

		s.run(1)
		if joint.Kind != physics.Free { // a second joint holds it back as the hook is raised
			s.Spawn(physics.Joint{FrameA: frame(0, 3, 0), B: joint.B})
			ecs.Set(s.World, hook, at(0, 3.3, 0))
		}
		s.run(300)
		loaded, e := s.reopened("witness")
		loaded.run(1)
		s.nearPoint(name+": the witness", loaded.position(e), geom.V3(0, 3, 0), 1e-3)
	}
}

func TestLoadingDoesNotSnapAJointWhoseHookMovesOn(t *testing.T) {
	s := newStage(t)
	hook := s.Spawn(at(0, 3, 0), ecs.Name("hook"))
	s.Spawn(physics.Joint{A: hook, B: s.Spawn(at(9, 9, 9), ball, physics.Dynamic{Damping: 3}), FrameB: frame(0, 1, 0), Snap: true})
	for step := range 200 {
		ecs.Set(s.World, hook, at(float32(step)/12, 3, 0))
		s.run(1)
	}
	loaded, hook := s.reopened("hook")
	ecs.Set(loaded.World, hook, at(200.0/12, 3, 0))
	loaded.run(1)
	hit, ok, err := loaded.physics.Closest(collide.Ray{Origin: geom.V3(200.0/12, 0, 0), Direction: yAxis, Length: 9})
	if ok || err != nil {
		t.Errorf("the weight no longer trails: below the hook is %+v (%v)", hit, err)
	}
}

func TestLoadingLeavesAFlapOpenThoughItsHingeStartsToMove(t *testing.T) {
	s := newStage(t)
	post := s.Spawn(at(0, 2, 0), physics.Kinematic{}, ecs.Name("post"))
	flap := s.Spawn(at(9, 9, 9), brick(0.5, 0.05, 0.5), physics.Dynamic{})
	s.Spawn(physics.Joint{Kind: physics.Hinge, A: post, B: flap, FrameB: frame(0, 0, -0.5), Twist: physics.Limit{Max: 0.8}, Snap: true})
	s.run(200)
	loaded, post := s.reopened("post")
	ecs.Set(loaded.World, post, at(0.1, 2, 0))
	loaded.run(1)
	s.near("the flap's angle", loaded.local(loaded.onlyBody()).Rotation.Angle(), 0.8, 0.01)
}

func TestALanternOnAWagonHangsStillAfterLoading(t *testing.T) {
	s := newStage(t)
	hook := s.Spawn(at(0, 3, 0), ecs.Name("hook"))
	lantern := s.Spawn(at(0, 2.5, 0), physics.Dynamic{Velocity: geom.Vec3{X: 10}})
	s.Spawn(physics.Joint{A: hook, B: lantern, FrameB: frame(0, 0.5, 0), Snap: true})
	for step := range 10 {
		ecs.Set(s.World, hook, at(float32(step+1)/6, 3, 0))
		s.run(1)
	}
	loaded, copied := s.reopened("hook")
	for step := 10; step < 40; step++ {
		ecs.Set(s.World, hook, at(float32(step+1)/6, 3, 0))
		ecs.Set(loaded.World, copied, at(float32(step+1)/6, 3, 0))
		s.run(1)
		loaded.run(1)
		s.nearPoint("the lantern", loaded.position(loaded.onlyBody()), s.position(lantern), 0.1)
	}
}

func (s *stage) onlyBody() ecs.Entity {
	e, _ := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[physics.Dynamic]
	}](s.World).Single()
	return e
}

func TestAFastBodySnapsIntoPlace(t *testing.T) {
	s := newStage(t)
	hand := s.Spawn(at(0, 5, 0), physics.Dynamic{Lift: 1})
	thrown := s.Spawn(at(0, 4, 0), physics.Dynamic{Lift: 1, Velocity: geom.Vec3{Z: 20}})
	s.Spawn(physics.Joint{A: hand, B: thrown, Snap: true})
	s.run(1)
	s.near("the hand's height", s.position(hand).Y, 5, 1e-3)
	s.near("the ball's", s.position(thrown).Y, 5, 1e-3)
}

// A joint that holds keeps Snap, so that it does its work again wherever it is next used.
func TestSnapLapsesOnlyWhileAJointIsPulledApart(t *testing.T) {
	s := newStage(t)
	weight := s.Spawn(at(9, 9, 9), ball, physics.Dynamic{})
	spring := s.Spawn(physics.Joint{Kind: physics.Free, B: weight, Motor: physics.Motor{Hertz: 1}, Snap: true})
	s.run(60)
	stretched, err := s.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if get[physics.Joint](s, spring).Snap {
			t.Errorf("it has Snap with the weight at %v", s.position(weight))
		}
		s.physics.Gravity = geom.Vec3{}
		s.run(120)
		if !get[physics.Joint](s, spring).Snap {
			t.Errorf("it lacks Snap with the weight at %v", s.position(weight))
		}
		s.Restore(stretched)
	}
}
