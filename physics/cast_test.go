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
