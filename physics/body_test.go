package physics_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func TestFreeFall(t *testing.T) {
	s := newStage(t)
	thrown := s.Spawn(at(0, 0, 0), ball, physics.Dynamic{Mass: 7, Velocity: xAxis, Spin: yAxis})
	floating := s.Spawn(at(0, 0, 9), physics.Dynamic{Lift: 1, Velocity: xAxis, Damping: 0.5})
	s.run(120)
	s.nearPoint("the position", s.position(thrown), geom.V3(2, -gravity*2*2/2, 0), 0.03)
	s.nearPoint("the velocity", s.dynamic(thrown).Velocity, geom.V3(1, -gravity*2, 0), 0.001)
	s.near("the angle", s.local(thrown).Rotation.Angle(), 2, 0.001)
	s.nearPoint("the damped velocity", s.dynamic(floating).Velocity, geom.V3(0.3679, 0, 0), 0.001)
}

func TestImpulseActsOnceThroughMassAndInertia(t *testing.T) {
	for _, c := range []struct {
		shape   collide.Collider
		inertia float32 // about x, for 2 kg
	}{
		{collide.Sphere(0.5), 0.2},
		{collide.Box(geom.V3(1, 2, 3)), 2 * 13.0 / 3},
		{collide.Capsule(0.5, 1), 1.33125},
	} {
		s := newStage(t)
		e := s.Spawn(at(0, 0, 0), physics.Collider{Shape: c.shape},
			physics.Dynamic{Mass: 2, Lift: 1, Impulse: zAxis, AngularImpulse: xAxis})
		s.run(3)
		s.nearPoint("the velocity", s.dynamic(e).Velocity, zAxis.Scale(0.5), 1e-6)
		s.nearPoint(fmt.Sprint("the spin of a ", c.shape.Kind), s.dynamic(e).Spin, xAxis.Scale(1/c.inertia), 1e-4)
	}
}

func TestStackOfTenStandsAndSleeps(t *testing.T) {
	for _, side := range []float32{1, 0.2} {
		s := newStage(t)
		s.floor()
		var boxes []ecs.Entity
		var start []geom.Vec3
		for i := range 10 {
			// No one stacks boxes perfectly.
			p := geom.V3(0.03*float32(i%3-1), float32(i)+0.5, 0).Scale(side)
			shape := physics.Collider{Shape: collide.Box(cube.Shape.HalfSize.Scale(side))}
			boxes = append(boxes, s.Spawn(turned(p, geom.AxisAngle(yAxis, 0.1*float32(i))), shape, physics.Dynamic{}))
			start = append(start, p)
		}
		sleepSpeed := s.physics.SleepSpeed
		s.physics.SleepSpeed = 0 // it must stand by itself
		s.run(600)
		s.physics.SleepSpeed = sleepSpeed
		s.run(40)
		for i, e := range boxes {
			s.nearPoint(fmt.Sprint("box ", i), s.position(e), start[i], 0.01)
			if !s.dynamic(e).Asleep {
				t.Errorf("box %d of side %v is awake", i, side)
			}
		}
	}
}

func TestBoxHoldsOrSlidesAsItsFrictionSays(t *testing.T) {
	const slope = 0.5 // whose tangent is 0.546
	sin, cos := geom.SinCos(slope)
	for name, ground := range map[string]physics.Collider{
		"plane": {Shape: collide.Plane()},
		"box":   {Shape: collide.Box(geom.V3(20, 0, 20))},
		"mesh":  terrain(t, 12, flat),
	} {
		for _, friction := range []float32{0, 0.3, 0.52, 0.57, 1} {
			s := newStage(t)
			tilt, material := geom.AxisAngle(zAxis, slope), physics.Material{Friction: friction}
			s.Spawn(turned(geom.Vec3{}, tilt), ground, material)
			box := s.Spawn(turned(tilt.Rotate(geom.Vec3{Y: 0.25}), tilt.Mul(geom.AxisAngle(yAxis, 0.4))),
				physics.Collider{Shape: collide.Box(geom.V3(0.5, 0.25, 0.5))}, material, physics.Dynamic{})
			s.run(120)
			slid := max(0, gravity*(sin-friction*cos)*2*2/2)
			s.nearPoint(fmt.Sprintf("on a %s with friction %v, the box", name, friction),
				tilt.Conjugate().Rotate(s.position(box)), geom.V3(-slid, 0.25, 0), 0.002+0.01*slid)
		}
	}
}

func TestSlidingBallEndsUpRollingAtFiveSevenths(t *testing.T) {
	for _, ground := range []physics.Collider{{Shape: collide.Plane()}, terrain(t, 12, flat)} {
		s := newStage(t)
		material := physics.Material{Friction: 0.5}
		s.Spawn(at(0, 0, 0), ground, material)
		e := s.Spawn(at(-5, 0.5, 0.3), ball, material, physics.Dynamic{Velocity: xAxis.Scale(7)})
		s.run(90)
		s.nearPoint("the velocity", s.dynamic(e).Velocity, xAxis.Scale(5), 0.01)
		s.nearPoint("the spin", s.dynamic(e).Spin, zAxis.Scale(-10), 0.02)
	}
}

func TestBounceHeightFollowsRestitution(t *testing.T) {
	for _, shape := range []physics.Collider{ball, cube} {
		for _, restitution := range []float32{0, 0.5, 0.9} {
			s := newStage(t)
			s.floor()
			e := s.Spawn(at(0, 5.5, 0), shape, physics.Material{Restitution: restitution}, physics.Dynamic{})
			s.run(62)
			var top float32
			for range 70 {
				s.run(1)
				top = max(top, s.position(e).Y-0.5)
			}
			s.near(fmt.Sprint("the rebound of a ", shape.Shape.Kind), top, 5*restitution*restitution, 0.01+0.15*restitution)
		}
	}
}

func TestElasticCollisionKeepsMomentumAndEnergy(t *testing.T) {
	s := newStage(t)
	s.physics.Gravity = geom.Vec3{}
	elastic := physics.Material{Restitution: 1}
	light := s.Spawn(at(0, 0, 0), ball, elastic, physics.Dynamic{Mass: 1, Velocity: xAxis.Scale(4)})
	heavy := s.Spawn(at(2.03, 0, 0), cube, elastic, physics.Dynamic{Mass: 3})
	s.run(30)
	s.nearPoint("the light one's velocity", s.dynamic(light).Velocity, xAxis.Scale(-2), 0.01)
	s.nearPoint("the heavy one's", s.dynamic(heavy).Velocity, xAxis.Scale(2), 0.01)
}

func TestFastBodiesDoNotTunnel(t *testing.T) {
	for _, wall := range []physics.Collider{terrain(t, 2, flat), {Shape: collide.Box(geom.V3(2, 0.01, 2))}} {
		for _, shape := range []collide.Collider{collide.Sphere(0.05), collide.Capsule(0.05, 0.1), collide.Box(geom.V3(0.05, 0.05, 0.05))} {
			s := newStage(t)
			s.Spawn(at(0, 0, 0), wall)
			e := s.Spawn(at(0.3, 12, 0.4), physics.Collider{Shape: shape}, physics.Dynamic{Velocity: yAxis.Scale(-300)})
			s.run(6)
			if y := s.position(e).Y; y < 0 || y > 1 {
				t.Errorf("a %v shot at a %v is at y = %v", shape.Kind, wall.Shape.Kind, y)
			}
		}
	}
}

func TestOverlappingBodiesPartWithoutFlyingOff(t *testing.T) {
	s := newStage(t)
	s.physics.Gravity = geom.Vec3{}
	a, b := s.Spawn(at(0, 0, 0), cube, physics.Dynamic{}), s.Spawn(at(0, 0, 0), cube, physics.Dynamic{})
	s.run(60)
	if d := s.position(a).Sub(s.position(b)).Len(); d < 0.99 {
		t.Errorf("they are only %v apart", d)
	}
	s.near("the speed of one", s.dynamic(a).Velocity.Len(), 0, 0.5)
}

func TestScaleAppliesToShapes(t *testing.T) {
	s := newStage(t)
	ground, body := at(0, 0, 0), at(5, 5, 0)
	ground.Scale, body.Scale = geom.V3(-10, 2, 10), geom.V3(1, 3, 1)
	s.Spawn(ground, terrain(t, 1, func(_, _ float32) float32 { return 1 }))
	e := s.Spawn(body, cube, physics.Dynamic{})
	s.run(120)
	s.nearPoint("the box", s.position(e), geom.V3(5, 3.5, 0), 0.02)
	s.nearPoint("its scale", s.local(e).Scale, body.Scale, 0)
}

func TestLayersSayWhatCollides(t *testing.T) {
	s := newStage(t)
	s.Spawn(at(0, 0, 0), physics.Collider{Shape: collide.Plane(), Layers: 1, Ignore: 4})
	solid := s.Spawn(at(0, 0.5, 0), physics.Collider{Shape: ball.Shape, Layers: 2, Ignore: 2}, physics.Dynamic{})
	ignoring := s.Spawn(at(2, 0.5, 0), physics.Collider{Shape: ball.Shape, Ignore: 1}, physics.Dynamic{})
	ignored := s.Spawn(at(4, 0.5, 0), physics.Collider{Shape: ball.Shape, Layers: 4}, physics.Dynamic{})
	s.run(60)
	s.near("the solid ball", s.position(solid).Y, 0.5, 0.001)
	s.near("the ball that ignores the floor", s.position(ignoring).Y, -4.4, 0.1)
	s.near("the ball that the floor ignores", s.position(ignored).Y, -4.4, 0.1)
}

func TestKinematicBodyCarriesWhatRestsOnIt(t *testing.T) {
	for _, deck := range []physics.Collider{{Shape: collide.Box(geom.V3(2, 0, 2))}, terrain(t, 2, flat), {Shape: collide.Plane()}} {
		s := newStage(t)
		lift := s.Spawn(at(0, 0, 0))
		s.Spawn(at(0, 1, 0), transform.Parent{Entity: lift}, deck, physics.Kinematic{})
		box := s.Spawn(at(0, 1.5, 0), cube, physics.Dynamic{})
		s.run(60)
		if !s.dynamic(box).Asleep {
			t.Errorf("a box on a still %v is awake", deck.Shape.Kind)
		}
		for i := range 120 {
			ecs.Set(s.World, lift, at(float32(i+1)/120, float32(i+1)/120, 0))
			s.run(1)
		}
		s.nearPoint(fmt.Sprint("the box on a ", deck.Shape.Kind), s.position(box), geom.V3(1, 2.5, 0), 0.03)
	}
}

func TestSleepingBodiesTriggerNoChangeFilter(t *testing.T) {
	s := newStage(t)
	s.floor()
	s.Spawn(at(0, 0.5, 0), cube, physics.Dynamic{})
	s.Spawn(at(3, 0.5, 0), cube, physics.Kinematic{})
	q := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Changed[transform.Local] `ecs:"any"`
		_ ecs.Changed[physics.Dynamic] `ecs:"any"`
	}](s.World)
	q.Advance()
	s.run(1)
	if n := q.Count(); n != 1 {
		t.Errorf("%d entities changed while one was awake", n)
	}
	s.run(60)
	// Another body, in a chunk of its own, keeps the simulation going.
	s.Spawn(at(9, 1000, 0), ball, physics.Dynamic{}, ecs.Name("falling"))
	q.Advance()
	s.run(10)
	if n := q.Count(); n != 1 {
		t.Errorf("%d entities changed, want only the falling one", n)
	}
}

func TestSleepersWakeWhenTheyShould(t *testing.T) {
	type scene struct {
		*stage
		table, lower, upper ecs.Entity
	}
	for name, c := range map[string]struct {
		disturb func(scene)
		upperY  float32
	}{
		"its support is destroyed":  {func(s scene) { s.Destroy(s.lower) }, 1.5},
		"its support is moved":      {func(s scene) { ecs.Set(s.World, s.lower, at(9, 0.5, 0)) }, 1.5},
		"the table is destroyed":    {func(s scene) { s.Destroy(s.table) }, 1.5},
		"the table is moved":        {func(s scene) { ecs.Set(s.World, s.table, at(9, 0.5, 0)) }, 1.5},
		"the table is deactivated":  {func(s scene) { ecs.SetActive(s.World, false, s.table) }, 1.5},
		"the table loses its shape": {func(s scene) { ecs.Set(s.World, s.table, physics.Collider{}) }, 1.5},
		"the table's slot is reused": {func(s scene) {
			s.Destroy(s.table)
			s.Spawn(at(9, 0.5, 0), cube)
		}, 1.5},
		"the table grows": {func(s scene) {
			ecs.Set(s.World, s.table, physics.Collider{Shape: collide.Box(geom.V3(1, 0.7, 1))})
		}, 2.7},
		"it is pushed": {func(s scene) {
			edit(s.stage, s.upper, func(d *physics.Dynamic) { d.Velocity.X = 5 })
		}, 0.5},
		"it is hit": {func(s scene) {
			s.Spawn(at(-2, 2.7, 0), ball, physics.Dynamic{Mass: 5, Lift: 1, Velocity: xAxis.Scale(8)})
		}, 0.5},
		"gravity changes": {func(s scene) { s.physics.Gravity.X = 20 }, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			s := scene{stage: newStage(t)}
			s.Spawn(at(0, 0, 0), physics.Collider{Shape: collide.Plane()}, physics.Material{})
			s.table = s.Spawn(at(0, 0.5, 0), cube)
			s.lower, s.upper = s.Spawn(at(0, 1.5, 0), cube, physics.Dynamic{}), s.Spawn(at(0, 2.5, 0), cube, physics.Dynamic{})
			s.run(60)
			if !s.dynamic(s.upper).Asleep {
				t.Fatal("it never fell asleep")
			}
			c.disturb(s)
			s.run(240)
			s.near("the upper box's height", s.position(s.upper).Y, c.upperY, 0.01)
		})
	}
}

func TestStaticGeometryIsRebuiltOnlyWhenItChanges(t *testing.T) {
	s := newStage(t)
	s.floor()
	wall := s.Spawn(at(5, 0, 0), cube)
	s.run(1)
	before := s.physics.Stats().StaticBuilds
	for i := range 40 {
		s.Destroy(s.Spawn(at(0, 0, 0)))
		s.Spawn(at(0, float32(2*i+1), 0), ball, physics.Dynamic{})
		ecs.Set(s.World, wall, at(5, 0, 0))
		s.run(1)
	}
	if n := s.physics.Stats().StaticBuilds - before; n != 0 {
		t.Errorf("%d rebuilds, though no static body changed", n)
	}
	s.Destroy(wall)
	s.run(5)
	if n := s.physics.Stats().StaticBuilds - before; n != 1 {
		t.Errorf("%d rebuilds after one change", n)
	}
}
