package transform_test

import (
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

type stride struct{ X float32 }

type march struct {
	ecs.Query
	Local  ecs.Write[transform.Local]
	Stride ecs.Read[stride]
}

func (m *march) UpdateParallel(c ecs.Chunk) {
	for row, s := range m.Stride.Read(c) {
		m.Local.At(c, row).Translation.X += s.X
	}
}

// newParade returns a stage with four frames to a step, in which an entity moves by 4.
// One step has been taken.
func newParade(t *testing.T) (s stage, marcher ecs.Entity) {
	s = stage{ecstest.NewWorld(t), t, &watcher{}}
	fixed := s.AddGroup("fixed", ecs.FixedStep(4*time.Millisecond, 4))
	fixed.AddSystem("march", &march{})
	transform.AddInterpolatedSystems(s.Root(), fixed)
	s.AddSystem("watch", s.stamped)
	marcher = s.node(-4, 0, stride{4}, transform.Interpolated{})
	s.frames(4)
	return s, marcher
}

func (s stage) frames(n int) {
	for range n {
		s.step()
	}
}

func TestInterpolatedEntitiesMoveEvenlyOneStepBehind(t *testing.T) {
	s, marcher := newParade(t)
	hat, plain := s.node(100, marcher), s.node(0, 0, stride{4})
	s.wantX(marcher, 0) // it has no past yet
	s.frames(3)
	for frame := range 20 {
		s.step()
		s.wantX(marcher, float32(frame))
		s.wantX(hat, float32(100+frame))
		exact := float32(4 + frame/4*4)
		s.wantX(plain, exact)
		if local, _ := ecs.Get[transform.Local](s.World, marcher); local != transform.At(exact, 0, 0) {
			t.Fatalf("frame %d: Local is %v, want it at %v", frame, local, exact)
		}
	}

	ecs.Remove[stride](s.World, marcher)
	ecs.Remove[stride](s.World, plain)
	s.frames(2)
	s.wantX(hat, 120)
	for range 8 {
		s.wantStamped(0)
	}
}

func TestATeleportIsNotInterpolated(t *testing.T) {
	s, marcher := newParade(t)
	s.frames(7)
	ecs.Set(s.World, marcher, transform.At(1000, 0, 0))
	ecs.Set(s.World, marcher, transform.Interpolated{})
	s.frames(2)
	s.wantX(marcher, 1004)
}

func TestWhatIsSetBetweenStepsIsShownAtOnce(t *testing.T) {
	s, marcher := newParade(t)
	s.frames(5)
	local, _ := ecs.Get[transform.Local](s.World, marcher)
	local.Rotation = geom.AxisAngle(geom.Vec3{Y: 1}, 1)
	ecs.Set(s.World, marcher, local)
	s.step()
	local.Translation.X = 2
	if world, _ := ecs.Get[transform.World](s.World, marcher); world.Mat4 != local.Mat4() {
		t.Errorf("World is %v, want %v", world, local.Mat4())
	}
}

func TestInterpolationRollsBack(t *testing.T) {
	s, marcher := newParade(t)
	s.frames(5)
	snapshot, err := s.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		for frame := range 9 {
			s.step()
			s.wantX(marcher, float32(2+frame))
		}
		s.Restore(snapshot)
	}
}
