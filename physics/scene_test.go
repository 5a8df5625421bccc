package physics_test

import (
	"fmt"
	"testing"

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
	for seed := range seeds(12) {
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
