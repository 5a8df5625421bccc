package physics_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"runtime"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// A yard has every kind of shape and joint, in heaps that merge and part. It is
// made without arithmetic that a platform might round in its own way.
type yard struct {
	*stage
	paddle, hook ecs.Entity
	things       []ecs.Entity
}

func newYard(t *testing.T, workers int) *yard {
	t.Helper()
	y := &yard{stage: newStage(t, ecs.Workers(workers))}
	y.Spawn(at(0, -1, 0), physics.Collider{Shape: collide.Plane()})
	y.Spawn(at(0, 0, 0), terrain(t, 6, func(x, z float32) float32 { return geom.Sin(x) * geom.Cos(z) / 8 }))
	y.paddle = y.Spawn(at(0, 0.5, 0), physics.Collider{Shape: collide.Box(geom.V3(2, 0.5, 0.1))}, physics.Kinematic{})
	y.hook = y.Spawn(at(3, 3, 0), transform.Parent{Entity: y.paddle})
	y.chain(y.hook, 6, 0.5, 0)
	shapes := []collide.Collider{collide.Sphere(0.4), collide.Capsule(0.2, 0.3), collide.Box(geom.V3(0.3, 0.2, 0.4))}
	for i := range 98 {
		p := geom.V3(float32(i%7-3)*1.25, float32(1+i/49)*1.25, float32(i/7%7-3)*1.25)
		e := y.Spawn(turned(p, geom.AxisAngle(p, float32(i))), physics.Collider{Shape: shapes[i%3]},
			physics.Material{Friction: 0.5, Restitution: float32(i%2) / 2, Rolling: 0.2}, physics.Dynamic{Mass: float32(1 + i%4)})
		if i%7 == 1 {
			y.Spawn(physics.Joint{
				A: y.things[i-1], B: e, Kind: physics.JointKind(i % 4), FrameA: frame(0.6, 0, 0), FrameB: frame(-0.6, 0, 0),
				Cone: 0.5, Twist: physics.Limit{Min: -0.2, Max: 0.5}, Friction: 0.1, Motor: physics.Motor{Hertz: float32(i % 3)},
			})
		}
		y.things = append(y.things, e)
	}
	return y
}

// play runs the yard, and meddles with it in ways that depend only on the tick.
func (y *yard) play(steps int) {
	for range steps {
		n := int(y.Tick())
		ecs.Set(y.World, y.paddle, turned(geom.Vec3{Y: 0.5}, geom.AxisAngle(yAxis, float32(n)/64)))
		y.run(1)
		if n%10 == 9 { // after the step, so that a snapshot finds the changes unseen
			y.Destroy(y.things[n/10*7%len(y.things)])
			y.Spawn(at(float32(n%7), 4, 1), ball, physics.Dynamic{})
			y.Spawn(at(float32(n%5), 0, -4), cube)
		}
	}
}

func (y *yard) digest() uint64 {
	y.t.Helper()
	h := fnv.New64a()
	for _, e := range y.things {
		local, _ := ecs.Get[transform.Local](y.World, e)
		if err := binary.Write(h, binary.LittleEndian, local.TRS); err != nil {
			y.t.Fatal(err)
		}
	}
	return h.Sum64()
}

func TestOneResultForAnyWorkersAndPlatform(t *testing.T) {
	// What amd64 gives. It changes with any change to the solver's arithmetic.
	const want = 0xa32c7804e11f93ce
	var hash uint64
	for _, workers := range []int{1, 2, 3, 8} {
		y := newYard(t, workers)
		y.play(70)
		if workers == 1 {
			hash = y.Hash()
		}
		if got := y.digest(); got != want || y.Hash() != hash {
			t.Errorf("with %d workers the digest is %#x and the hash %#x, want %#x and %#x", workers, got, y.Hash(), uint64(want), hash)
		}
	}
}

func TestReplayAfterRestoreIsIdentical(t *testing.T) {
	for _, from := range []int{0, 40, 73} {
		y := newYard(t, 2)
		y.play(from)
		snapshot, err := y.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		before, _ := y.physics.AppendHits(nil, downFrom(0.1))
		y.play(25)
		want := y.Hash()
		for range 2 {
			y.physics.Gravity.X = 3
			y.play(3)
			y.Restore(snapshot)
			if after, _ := y.physics.AppendHits(nil, downFrom(0.1)); !slices.Equal(after, before) {
				t.Errorf("restored to step %d, a ray hits %v, want %v", from, after, before)
			}
			y.play(25)
			if y.Hash() != want {
				t.Errorf("the replay from step %d differs", from)
			}
		}
	}
}

func TestResetForgetsBodies(t *testing.T) {
	s := newStage(t)
	var hashes [2]uint64
	for i := range hashes {
		s.floor()
		s.Spawn(turned(yAxis, geom.AxisAngle(xAxis, 0.3)), cube, physics.Dynamic{})
		s.run(40)
		hashes[i] = s.Hash()
		s.Reset(0)
		s.expectBelow(0, 0)
	}
	if hashes[0] != hashes[1] {
		t.Error("the run after Reset differs")
	}
}

// With several workers, how far each one's scratch memory has grown would depend on timing.
func TestSteadyStepsAllocateNothing(t *testing.T) {
	y := newYard(t, 1)
	y.play(90)
	y.run(1)
	if n := testing.AllocsPerRun(40, func() { y.run(1) }); n > 0 || y.physics.Stats().Awake == 0 {
		t.Errorf("%v allocations a step, with %+v", n, y.physics.Stats())
	}
}

func TestASnapshotFromBeforeAddSystemsCanBeRestored(t *testing.T) {
	s := bareStage(t)
	start, err := s.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	s.addPhysics()
	s.Restore(start)
	s.floor()
	crate := s.Spawn(at(0, 3, 0), cube, physics.Dynamic{Mass: 1})
	s.run(120)
	if y := s.position(crate).Y; y < 0.49 || y > 0.51 {
		t.Errorf("the crate is at a height of %v, and should rest at 0.5", y)
	}
}

// A heap has joints and contacts in one island that is large enough for all workers to share.
func TestALargeIslandHasOneResultForAnyWorkersAndPlatform(t *testing.T) {
	const recorded = 0x6392995b02e433f5 // as in the test above
	for _, workers := range []int{1, 2, 5} {
		c, y := chanceOf(0), &yard{stage: newStage(t, ecs.Workers(workers))}
		y.floor()
		for i := range 800 {
			p := geom.V3(float32(i%20), float32(i/400)+0.5, float32(i/20%20)).Add(c.within(0.02))
			y.things = append(y.things, y.Spawn(turned(p, geom.IdentityQuat()), []physics.Collider{cube, ball}[i%2], physics.Dynamic{Mass: c.in(1, 15)}))
			if i%20 > 0 {
				y.Spawn(physics.Joint{A: y.things[i-1], B: y.things[i], Kind: physics.JointKind(i % 3), FrameA: frame(0.5, 0, 0), FrameB: frame(-0.5, 0, 0), Cone: 2})
			}
		}
		y.run(12)
		if got, stats := y.digest(), y.physics.Stats(); got != recorded || stats.Islands != 1 || stats.Contacts < 800 {
			t.Errorf("with %d workers the heap's sum is %#x, want %#x; it has %+v", workers, got, uint64(recorded), stats)
		}
	}
}

func TestASnapshotCostsWhatIsAwake(t *testing.T) {
	bytes := func(sleepers int) uint64 {
		s := newStage(t)
		s.floor()
		for i := range sleepers {
			s.Spawn(at(float32(i%64*2), 0.5, float32(i/64*2)), cube, physics.Dynamic{})
			s.Spawn(at(float32(i%64*2), 9, float32(i/64*2)), cube)
		}
		s.run(40)
		s.Spawn(at(-9, 99, 0), ball, physics.Dynamic{})
		s.run(1)
		s.physics.SaveState()
		s.run(1)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.physics.SaveState()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	// A body and its shape have some 500 bytes.
	if few, many := bytes(0), bytes(2000); many > few+4*4000 {
		t.Errorf("it takes %d bytes, and %d with 4,000 bodies that are asleep or static", few, many)
	}
}

// What sleeps is set aside, and what follows from the state is rebuilt only in part.
func TestRandomRollbacksAcrossSleepingAndWakingReplayAlike(t *testing.T) {
	for seed := range seeds(3) {
		s := newStage(t, ecs.Workers(1+seed%2))
		s.floor()
		var things []ecs.Entity
		for i := range 24 {
			things = append(things, s.Spawn(at(float32(i/3*2), float32(i%3)+0.5, 0), cube, []any{physics.Dynamic{}, physics.Kinematic{}}[i%8/7]))
		}
		play := func(script, steps int) string {
			c := chanceOf(1000*seed + script)
			for range steps {
				s.run(1)
				switch e := things[c.IntN(len(things))]; {
				case c.IntN(12) > 0 || !s.Alive(e):
				case c.IntN(8) == 0:
					s.Destroy(e)
				case c.IntN(4) == 0:
					s.Spawn(physics.Joint{A: s.Spawn(s.local(e)), B: e, Kind: physics.Free, Motor: physics.Motor{Hertz: 2}})
				case ecs.Has[physics.Dynamic](s.World, e):
					edit(s, e, func(d *physics.Dynamic) { d.Impulse = c.within(3) })
				default:
					edit(s, e, func(l *transform.Local) { l.Translation.X += 0.1 })
				}
			}
			hits, _ := s.physics.AppendHits(nil, collide.Ray{Origin: geom.V3(-9, 0.5, 0), Direction: xAxis, Length: 99})
			return fmt.Sprint(s.Hash(), hits)
		}
		for round := range 8 {
			snapshot, err := s.Snapshot()
			if err != nil {
				t.Fatal(err)
			}
			want := play(round, 50)
			s.Restore(snapshot)
			play(100+round, 7*round)
			s.Restore(snapshot)
			if got := play(round, 50); got != want {
				t.Fatalf("seed %d, round %d: the replay gives\n%s, want\n%s", seed, round, got, want)
			}
		}
	}
}
