package physics_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/physics"
)

func TestTheSimulationHoldsJustWhatTheWorldDoes(t *testing.T) {
	c, s := chanceOf(1), newStage(t)
	type tag struct{}
	bodies := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[physics.Collider]
	}](s.World)
	joints := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[physics.Joint]
	}](s.World)
	hook := s.Spawn(at(0, 0, 0), physics.Kinematic{})
	var all []ecs.Entity
	var saved ecs.Snapshot
	for round := range 120 {
		for range c.IntN(60) {
			all = append(all, s.Spawn(at(float32(2*len(all)), 0, 0), ball), s.Spawn(physics.Joint{Kind: physics.Free, B: hook}))
		}
		for range c.IntN(80) {
			switch e := all[c.IntN(len(all))]; {
			case !s.Alive(e):
			case c.IntN(3) == 0:
				s.Destroy(e)
			case c.IntN(2) == 0:
				ecs.Add(s.World, e, tag{})
			case ecs.Has[ecs.Inactive](s.World, e):
				ecs.Remove[ecs.Inactive](s.World, e)
			default:
				ecs.Add(s.World, e, ecs.Inactive{})
			}
		}
		switch round % 20 { // with changes that no step has seen
		case 7:
			var err error
			if saved, err = s.Snapshot(); err != nil {
				t.Fatal(err)
			}
		case 12:
			s.Restore(saved)
		}
		s.run(1)
		if got, b, j := s.physics.Stats(), len(bodies.AppendEntities(nil))+1, len(joints.AppendEntities(nil)); got.Bodies != b || got.Joints != j {
			t.Fatalf("round %d: it has %+v, want %d bodies and %d joints", round, got, b, j)
		}
	}
}
