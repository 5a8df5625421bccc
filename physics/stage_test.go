package physics_test

import (
	"testing"
	"time"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

const (
	tick    = time.Second / 60
	gravity = 9.81
)

var (
	xAxis, yAxis, zAxis = geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}

	cube = physics.Collider{Shape: collide.Box(geom.V3(0.5, 0.5, 0.5))}
	ball = physics.Collider{Shape: collide.Sphere(0.5)}
)

// A stage is a world with physics, and shorthands for looking at it.
type stage struct {
	*ecs.World
	t       *testing.T
	physics *physics.World
}

func newStage(t *testing.T, options ...ecs.Option) *stage {
	t.Helper()
	s := bareStage(t, options...)
	s.addPhysics()
	return s
}

func bareStage(t *testing.T, options ...ecs.Option) *stage {
	t.Helper()
	w := ecs.NewWorld(append([]ecs.Option{ecs.Workers(1)}, options...)...)
	t.Cleanup(func() {
		if err := w.Check(); err != nil {
			t.Error(err)
		}
		w.Close()
	})
	return &stage{World: w, t: t}
}

func (s *stage) addPhysics() {
	physics.AddSystems(s.AddGroup("fixed", ecs.FixedStep(tick, 4)))
	s.physics = ecs.Resource[physics.World](s.World)
}

func (s *stage) run(steps int) {
	s.t.Helper()
	for range steps {
		if err := s.Update(tick); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *stage) floor() ecs.Entity {
	return s.Spawn(at(0, 0, 0), physics.Collider{Shape: collide.Plane()})
}

func (s *stage) local(e ecs.Entity) transform.Local { return get[transform.Local](s, e) }
func (s *stage) position(e ecs.Entity) geom.Vec3    { return s.local(e).Translation }
func (s *stage) dynamic(e ecs.Entity) physics.Dynamic {
	return get[physics.Dynamic](s, e)
}

func get[T any](s *stage, e ecs.Entity) T {
	s.t.Helper()
	v, ok := ecs.Get[T](s.World, e)
	if !ok {
		s.t.Fatalf("%v has no %T", e, v)
	}
	return v
}

func edit[T any](s *stage, e ecs.Entity, change func(*T)) {
	s.t.Helper()
	v := get[T](s, e)
	change(&v)
	ecs.Set(s.World, e, v)
}

func (s *stage) near(what string, got, want, tolerance float32) {
	s.t.Helper()
	if !(geom.Abs(got-want) <= tolerance) {
		s.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func (s *stage) nearPoint(what string, got, want geom.Vec3, tolerance float32) {
	s.t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		s.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

var at = transform.At

func turned(p geom.Vec3, q geom.Quat) transform.Local {
	l := at(p.X, p.Y, p.Z)
	l.Rotation = q
	return l
}

func frame(x, y, z float32) physics.Frame { return physics.Frame{Position: geom.V3(x, y, z)} }

// terrain returns a mesh of unit squares that reaches half units from the origin.
func terrain(t *testing.T, half int, height func(x, z float32) float32) physics.Collider {
	t.Helper()
	var vertices []geom.Vec3
	var indices []uint32
	side := uint32(2*half + 1)
	for i := range side * side {
		x, z := float32(int(i/side)-half), float32(int(i%side)-half)
		vertices = append(vertices, geom.V3(x, height(x, z), z))
		if i/side < side-1 && i%side < side-1 {
			indices = append(indices, i, i+1, i+side, i+1, i+side+1, i+side)
		}
	}
	mesh, err := collide.BakeMesh(vertices, indices)
	if err != nil {
		t.Fatal(err)
	}
	return physics.Collider{Shape: mesh}
}

func flat(_, _ float32) float32 { return 0 }
