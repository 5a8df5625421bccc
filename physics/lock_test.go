package physics_test

import (
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
)

func TestLockedAxesHoldUnderRandomBlows(t *testing.T) {
	for seed := range seeds(22) {
		c, s := chanceOf(seed), newStage(t)
		s.floor()
		lock := physics.Lock{Move: physics.Axes(seed % 8), Turn: physics.Axes(seed / 8 % 8)}
		start := turned(yAxis, c.attitude())
		e := s.Spawn(start, brick(0.2, 0.4, 0.6), lock, physics.Dynamic{Velocity: c.within(2), Spin: c.within(5), AngularImpulse: c.within(1)})
		s.Spawn(turned(c.within(0.3).Add(geom.V3(-3, 1, -3)), c.attitude()), ball, physics.Dynamic{Mass: 3, Velocity: geom.V3(9, 1, 9)})
		s.Spawn(physics.Joint{A: e, FrameA: frame(0, 0, 0.6), B: s.Spawn(at(0, 2, 0), physics.Dynamic{}), Snap: true})
		var moved, spun geom.Vec3
		for range 90 {
			s.run(1)
			moved, spun = moved.Max(s.position(e).Sub(yAxis).Abs()), spun.Max(s.dynamic(e).Spin.Abs())
		}
		for i, axis := range []geom.Vec3{xAxis, yAxis, zAxis} {
			if (lock.Move>>i&1 == 1) != (moved.Dot(axis) == 0) || (lock.Turn>>i&1 == 1) != (spun.Dot(axis) == 0) || !(moved.Len() < 30) {
				t.Fatalf("with %+v it has moved by %v and spun at %v", lock, moved, spun)
			}
		}
	}
}

func TestAnUprightCapsuleStaysUpUntilItIsUnlocked(t *testing.T) {
	s := newStage(t)
	s.floor()
	e := s.Spawn(at(0, 1, 0), physics.Collider{Shape: collide.Capsule(0.25, 0.75)}, physics.Lock{Turn: physics.AllAxes}, physics.Dynamic{Velocity: xAxis.Scale(3)})
	s.sleepsWithin("the capsule", 2)
	s.nearPoint("the capsule", s.position(e), geom.V3(9/(2*0.6*gravity), 1, 0), 0.02)
	ecs.Remove[physics.Lock](s.World, e)
	edit(s, e, func(d *physics.Dynamic) { d.Velocity.X = 3 })
	s.run(120)
	s.near("its height", s.position(e).Y, 0.25, 0.01)
}
