package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func downFrom(x float32) collide.Ray {
	return collide.Ray{Origin: geom.V3(x, 10, 0), Direction: yAxis.Neg(), Length: 100}
}

// expectBelow checks that a ray from y = 10 hits the top of a unit cube at y = 0, or nothing.
func (s *stage) expectBelow(x float32, want ecs.Entity) {
	s.t.Helper()
	hit, ok, err := s.physics.Closest(downFrom(x))
	if err != nil || ok != (want != 0) || hit.Entity != want || ok && hit.Distance != 9.5 {
		s.t.Errorf("at x = %v: %+v, %v, %v; want %v at 9.5", x, hit, ok, err, want)
	}
	if found, err := s.physics.Any(downFrom(x)); err != nil || found != ok {
		s.t.Errorf("at x = %v: Any gives %v, %v", x, found, err)
	}
}

func TestStaticBodiesStayFindableWhenOneReplacesAnother(t *testing.T) {
	s := newStage(t)
	s.expectBelow(0, 0)
	s.run(1)
	s.expectBelow(0, 0)

	empty, err := collide.BakeMesh(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	s.Spawn(at(0, 5, 0), physics.Collider{Shape: empty})
	var cubes []ecs.Entity
	for i := range 100 {
		cubes = append(cubes, s.Spawn(at(float32(3*i), 0, 0), cube))
	}
	s.run(1)
	for i, e := range cubes {
		s.expectBelow(float32(3*i), e)
	}

	s.Destroy(cubes[0])
	cubes[0] = 0
	replacement := s.Spawn(at(-3, 0, 0), cube)
	s.run(1)
	s.expectBelow(-3, replacement)
	for i, e := range cubes {
		s.expectBelow(float32(3*i), e)
	}
}

func TestStaticChildFollowsItsParent(t *testing.T) {
	s := newStage(t)
	transform.AddSystems(s.Root())
	parent := s.Spawn(at(5, 0, 0), transform.World{})
	child := s.Spawn(at(2, 0, 0), transform.World{}, transform.Parent{Entity: parent}, cube)
	s.run(1)
	s.expectBelow(7, child)
	s.run(2)
	ecs.Set(s.World, parent, at(20, 0, 0))
	s.run(2)
	s.expectBelow(7, 0)
	s.expectBelow(22, child)
}

func TestQueriesSeeBodiesWhereTheStepLeftThem(t *testing.T) {
	s := newStage(t)
	floor := s.floor()
	deck := s.Spawn(at(0, 1, 0), physics.Collider{Shape: cube.Shape, Layers: 1}, physics.Kinematic{})
	falling := s.Spawn(at(0, 8, 0), ball, physics.Dynamic{})
	s.run(45)

	hits, err := s.physics.AppendHits(nil, downFrom(0))
	if err != nil || len(hits) != 3 || hits[0].Entity != falling || hits[1].Entity != deck || hits[2].Entity != floor {
		t.Fatalf("%+v, %v; want the ball, the deck and the floor", hits, err)
	}
	s.nearPoint("the first hit", hits[0].Point, s.position(falling).Add(geom.Vec3{Y: 0.5}), 1e-4)
	if hit, _, _ := s.physics.Closest(downFrom(0)); hit != hits[0] {
		t.Errorf("the closest hit is %+v, want %+v", hit, hits[0])
	}

	box := geom.Box{Min: geom.V3(-1, -1, -1), Max: geom.V3(1, 9, 1)}
	if found, err := s.physics.AppendOverlaps(nil, box, 1); err != nil || !slices.Equal(found, []ecs.Entity{floor, falling}) {
		t.Errorf("the box overlaps %v, %v; want the floor and the ball", found, err)
	}
	if _, _, err := s.physics.Closest(downFrom(float32(math.NaN()))); err == nil {
		t.Error("a ray from NaN gave no error")
	}
}

func TestProbesMeetBodiesOfEveryMotion(t *testing.T) {
	s := newStage(t)
	s.physics.Gravity = geom.Vec3{}
	large := at(9, 0, 0)
	large.Scale = geom.V3(2, 2, 2)
	row := []ecs.Entity{
		s.Spawn(at(3, 0, 0), ball, physics.Dynamic{}),
		s.Spawn(at(6, 0, 0), physics.Collider{Shape: ofMeshes.shape(t, geom.V3(0.5, 0.5, 0.5)), Layers: 1}),
		s.Spawn(large, physics.Collider{Shape: ofHulls.shape(t, geom.V3(0.25, 0.25, 0.25)), Layers: 2}, physics.Kinematic{}),
	}
	s.Spawn(at(1.5, 0, 0), cube, physics.Trigger{})
	s.run(1)
	for _, shape := range []collide.Collider{ball.Shape, cube.Shape, collide.Capsule(0.5, 2)} {
		for i, want := range row {
			probe := collide.Probe{Shape: shape, Position: geom.Vec3{X: float32(3*i) + 1.5}}
			hit, ok, err := s.physics.Sweep(probe, geom.Vec3{X: 10})
			if err != nil || !ok || hit.Entity != want {
				t.Fatalf("a %v hits %+v (%v), want %v", shape.Kind, hit, err, want)
			}
			s.near("the share of the move", hit.Distance, 0.05, 1e-6)
			s.nearPoint("the normal", hit.Normal, xAxis.Neg(), 1e-4)
		}
	}
	if hit, ok, _ := s.physics.Sweep(collide.Probe{Shape: ball.Shape, Position: geom.Vec3{X: 4.5}, Ignore: 3}, geom.Vec3{X: 10}); ok {
		t.Errorf("a probe that ignores them hits %+v", hit)
	}

	// The first is within the ball's bounds, but does not touch it.
	for place, want := range map[geom.Vec3][]ecs.Entity{geom.V3(3.8, 0.8, 0): nil, {X: 3.9}: row[:1], {X: 9.9}: row[2:]} {
		hits, err := s.physics.AppendTouching(nil, collide.Probe{Shape: ball.Shape, Position: place}, 0)
		if err != nil || len(hits) != len(want) || len(want) > 0 && (hits[0].Entity != want[0] || geom.Abs(hits[0].Distance+0.1) > 1e-5) {
			t.Errorf("at %v it touches %+v (%v), want %v", place, hits, err, want)
		}
	}
	if _, _, err := s.physics.Sweep(collide.Probe{}, xAxis); err == nil {
		t.Error("a probe with no shape is no error")
	}
}

// The colliders are static, parts of compound bodies or kinematic children, all scaled and turned by their parents.
func TestProbesOnTheWorldMatchEachColliderByItself(t *testing.T) {
	for seed := range seeds(4) {
		c, s := chanceOf(seed), newStage(t)
		var colliders []ecs.Entity
		for i := range 18 {
			place := turned(c.within(3), c.attitude())
			place.Scale = place.Scale.Scale(c.in(0.5, 2))
			parts := [][]any{{place}, {place, physics.Kinematic{}}, {place, physics.Dynamic{Spin: c.within(3)}}}[i%3]
			shape := physics.Collider{Shape: c.prop(t, i/3, 0.6).shape}
			colliders = append(colliders, s.Spawn(turned(c.within(1), c.attitude()), below(s.Spawn(parts...)), shape))
		}
		s.run(5)
		alone := make([]collide.World, len(colliders))
		for i, e := range colliders {
			world := s.local(get[transform.Parent](s, e).Entity).Mat4().Mul(s.local(e).Mat4()).Decompose()
			if _, err := alone[i].Add(collide.Body{Collider: get[physics.Collider](s, e).Shape, Transform: world}); err != nil {
				t.Fatal(err)
			}
			alone[i].Build()
		}
		for i := range 20 {
			probe := collide.Probe{Shape: c.prop(t, i%solidProps, 0.5).shape, Position: c.within(6), Rotation: c.attitude()}
			move, first, touched := c.within(2).Sub(probe.Position), float32(2), 0
			for k := range alone {
				if hit, ok, _ := alone[k].Sweep(probe, move); ok {
					first = min(first, hit.Distance)
				}
				hits, _ := alone[k].AppendTouching(nil, probe, 1)
				touched += min(len(hits), 1)
			}
			hit, ok, err := s.physics.Sweep(probe, move)
			if err != nil || ok != (first < 2) || ok && geom.Abs(hit.Distance-first) > 1e-3 {
				t.Errorf("seed %d, probe %d: the sweep gives %+v, %v, %v; want %v", seed, i, hit, ok, err, first)
			}
			hits, err := s.physics.AppendTouching(nil, probe, 1)
			found := map[ecs.Entity]bool{}
			for _, hit := range hits {
				found[hit.Entity] = true
			}
			if err != nil || len(found) != touched {
				t.Errorf("seed %d, probe %d: it is near %d colliders (%v), want %d", seed, i, len(found), err, touched)
			}
		}
	}
}
