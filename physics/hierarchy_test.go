package physics_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func below(e ecs.Entity) transform.Parent { return transform.Parent{Entity: e} }

func brick(x, y, z float32) physics.Collider {
	return physics.Collider{Shape: collide.Box(geom.V3(x, y, z))}
}

func TestAChildColliderDoesNotDriveItsParent(t *testing.T) {
	for _, more := range [][]any{nil, {physics.Kinematic{}}} {
		s := newStage(t)
		s.floor()
		cart := s.Spawn(at(0, 0.5, 0), cube, physics.Dynamic{})
		bumper := s.Spawn(append(more, at(0.6, 0, 0), below(cart), brick(0.2, 0.2, 0.2))...)
		s.Spawn(physics.Joint{A: cart, B: bumper, Kind: physics.Free}) // once the way to keep them apart
		s.sleepsWithin("the cart", 1)
		s.nearPoint("the cart", s.position(cart), geom.V3(0, 0.5, 0), 0.001)
		if got := s.physics.BodyOf(bumper); got != cart {
			t.Errorf("the bumper is part of %v, want %v", got, cart)
		}
	}
}

func TestAMeshOrPlaneBelowADynamicBodyIsCarried(t *testing.T) {
	for _, deck := range []physics.Collider{terrain(t, 2, flat), {Shape: collide.Plane()}} {
		s := newStage(t)
		s.floor()
		cart := s.Spawn(at(0, 0.5, 0), brick(3, 0.5, 3), physics.Dynamic{Mass: 100})
		top := s.Spawn(at(0, 0.4, 0), below(cart), deck) // which cuts through the cart
		s.sleepsWithin("the cart", 1)
		s.nearPoint("the cart", s.position(cart), geom.V3(0, 0.5, 0), 0.001)

		ecs.Set(s.World, top, at(0, 1.5, 0))
		ecs.Set(s.World, cart, at(9, 0.7, 0))
		crate := s.Spawn(at(9.5, 3, 0), cube, physics.Dynamic{})
		s.sleepsWithin("the load", 3)
		s.nearPoint("the loaded cart", s.position(cart), geom.V3(9, 0.5, 0), 0.005)
		s.nearPoint("the crate on the deck", s.position(crate), geom.V3(9.5, 2.5, 0), 0.03)
	}
}

func TestACompoundHasTheMassOfItsParts(t *testing.T) {
	s := newStage(t)
	blow := physics.Dynamic{Mass: 6, Lift: 1, Impulse: zAxis, AngularImpulse: geom.V3(1, 2, 3)}
	whole := s.Spawn(at(0, 9, 0), brick(1.5, 0.5, 0.25), blow)
	// The same brick in two unequal pieces, one of them turned and scaled, and with its origin at one end.
	pieces := s.Spawn(at(-1.5, 0, 0), blow)
	s.Spawn(at(0.5, 0, 0), below(pieces), brick(0.5, 0.5, 0.25))
	long := turned(geom.V3(2, 0, 0), geom.AxisAngle(zAxis, 3.14159265/2))
	long.Scale = geom.V3(2, 2, 2)
	s.Spawn(at(0, 0, 0), below(s.Spawn(long, below(pieces))), brick(0.25, 0.5, 0.125))
	s.Spawn(at(9, 0, 0), below(pieces), cube, physics.Kinematic{})
	s.Spawn(at(-9, 0, 0), below(pieces), cube, physics.Trigger{})
	s.run(30)
	s.nearPoint("the spin", s.dynamic(pieces).Spin, s.dynamic(whole).Spin, 0.01)
	s.nearPoint("the centre", s.local(pieces).MulPoint(xAxis.Scale(1.5)), s.position(whole).Sub(yAxis.Scale(9)), 1e-4)
}

func TestATableStandsOnItsLegsUntilItLosesTwo(t *testing.T) {
	s := newStage(t)
	s.floor()
	table := s.Spawn(at(0, 1.1, 0), brick(1, 0.05, 1), physics.Dynamic{Mass: 20})
	var legs []ecs.Entity
	for i := range 4 {
		legs = append(legs, s.Spawn(at(float32(i/2*2-1)*0.9, -0.5, float32(i%2*2-1)*0.9), below(table), brick(0.05, 0.5, 0.05)))
	}
	s.sleepsWithin("the table", 2)
	s.nearPoint("the table", s.position(table), yAxis, 0.01)
	s.Destroy(legs[0])
	ecs.Remove[physics.Collider](s.World, legs[1])
	s.run(120)
	s.near("the height of its edge", s.local(table).MulPoint(geom.V3(-1, -0.05, 0)).Y, 0, 0.01)
}

func TestPartsTakeTheirBodysMaterial(t *testing.T) {
	s := newStage(t)
	s.floor()
	sledge := s.Spawn(at(0, 1, 0), physics.Material{}, physics.Dynamic{Velocity: xAxis})
	runner := s.Spawn(at(0, -0.5, 0), below(sledge), cube)
	s.run(30)
	s.nearPoint("the velocity on ice", s.dynamic(sledge).Velocity, xAxis, 1e-3)
	ecs.Add(s.World, runner, physics.Material{Friction: 1})
	s.sleepsWithin("the sledge", 1)
}

func TestAJointOnAChildHoldsItsBody(t *testing.T) {
	s := newStage(t)
	lamp := s.Spawn(at(0, -1, 0), ball, physics.Dynamic{Damping: 2})
	ring := s.Spawn(at(0, 1, 0), below(lamp))
	s.Spawn(physics.Joint{B: ring})
	s.run(60)
	s.nearPoint("the lamp", s.position(lamp), geom.V3(0, -1, 0), 0.001)
	ecs.Set(s.World, ring, at(0, 2, 0))
	s.run(60)
	s.nearPoint("the lamp, on a longer arm,", s.position(lamp), geom.V3(0, -2, 0), 0.001)
	s.Destroy(ring)
	s.run(2)
	if stats := s.physics.Stats(); stats.Joints != 0 || stats.Bodies != 1 || s.dynamic(lamp).Velocity.Y > -0.2 {
		t.Errorf("without its ring the lamp has %+v, among %+v", s.dynamic(lamp), stats)
	}
}

func TestTheChildrenOfAKinematicBodyCarry(t *testing.T) {
	s := newStage(t)
	raft := s.Spawn(at(0, 0, 0), physics.Kinematic{})
	s.Spawn(at(0, -0.5, 0), below(raft), brick(2, 0.5, 2))
	crate := s.Spawn(at(0, 0.5, 0), cube, physics.Dynamic{})
	for i := range 120 {
		ecs.Set(s.World, raft, at(float32(i)/240, 0, 0))
		s.run(1)
	}
	s.nearPoint("the crate", s.position(crate), geom.V3(0.5, 0.5, 0), 0.02)
}

func TestAHitBoxOnALimbGoesWithItAndDoesNotPushIt(t *testing.T) {
	s := newStage(t)
	physics.AddRagdollSystems(s.Root())
	s.floor()
	bone := s.Spawn(at(0, 2, 0))
	hitBox := s.Spawn(at(0.3, 0, 0), below(bone), ball, physics.Kinematic{})
	doll := s.Spawn(physics.Ragdoll{}, []physics.Limb{{Bone: bone, Collider: cube}})
	s.run(120)
	s.nearPoint("the bone", s.position(bone), geom.V3(0, 0.5, 0), 0.02)
	if hit, _, _ := s.physics.Closest(downFrom(0.7)); hit.Entity != hitBox || geom.Abs(hit.Point.Y-0.8) > 0.03 {
		t.Errorf("on the fallen limb, a ray finds %+v", hit)
	}
	ecs.Remove[physics.Ragdoll](s.World, doll)
	s.run(2)
	if hit, _, _ := s.physics.Closest(downFrom(0.3)); hit.Entity != hitBox || s.physics.BodyOf(hitBox) != hitBox || geom.Abs(hit.Point.Y-2.5) > 1e-3 {
		t.Errorf("after the ragdoll has gone, a ray finds %+v", hit)
	}
}

// A family is a random forest of marbles and bare transforms, under random changes.
type family struct {
	*stage
	all []ecs.Entity
}

var marble = physics.Collider{Shape: collide.Sphere(0.05), Layers: 1, Ignore: 1}

func (c chance) placement() transform.Local {
	l := turned(c.within(3), c.attitude())
	l.Scale = l.Scale.Scale(c.in(0.7, 1.4))
	return l
}

func (f *family) change(c chance) {
	if len(f.all) < 12 {
		e := f.Spawn(c.placement())
		if c.IntN(3) > 0 {
			ecs.Add(f.World, e, marble)
		}
		f.all = append(f.all, e)
	}
	i := c.IntN(len(f.all))
	switch e := f.all[i]; c.IntN(12) {
	case 0:
		f.Destroy(e)
		f.all = slices.Delete(f.all, i, i+1)
	case 1:
		ecs.Remove[transform.Parent](f.World, e)
	case 2:
		ecs.Remove[physics.Dynamic](f.World, e)
		ecs.Add(f.World, e, physics.Kinematic{})
	case 3:
		ecs.Remove[physics.Kinematic](f.World, e)
		ecs.Remove[transform.Parent](f.World, e)
		ecs.Add(f.World, e, physics.Dynamic{Lift: 1, Velocity: c.within(30), Spin: c.within(5)})
	case 4:
		ecs.Remove[physics.Dynamic](f.World, e)
		ecs.Remove[physics.Kinematic](f.World, e)
	case 5:
		ecs.SetActive(f.World, ecs.Has[ecs.Inactive](f.World, e), e)
	case 6, 7, 8:
		if i > 0 { // only below an older one, so that there is no cycle
			ecs.Remove[physics.Dynamic](f.World, e)
			ecs.Add(f.World, e, below(f.all[c.IntN(i)]))
		}
	default:
		ecs.Set(f.World, e, c.placement())
	}
}

// check compares each marble's collider with where its ancestors put it.
func (f *family) check(what string) {
	f.t.Helper()
	for _, e := range f.all {
		if !ecs.Has[physics.Collider](f.World, e) || ecs.Has[ecs.Inactive](f.World, e) {
			continue
		}
		matrix, body := geom.IdentityTRS().Mat4(), e
		for up := e; f.Alive(up); {
			matrix = f.local(up).Mat4().Mul(matrix)
			if ecs.Has[physics.Dynamic](f.World, up) && !ecs.Has[ecs.Inactive](f.World, up) {
				body = up
			}
			parent, _ := ecs.Get[transform.Parent](f.World, up)
			up = parent.Entity
		}
		want := matrix.Decompose()
		hits, _ := f.physics.AppendHits(nil, collide.Ray{Origin: want.Translation.Add(yAxis), Direction: yAxis.Neg(), Length: 1})
		i := slices.IndexFunc(hits, func(h physics.Hit) bool { return h.Entity == e })
		if i < 0 || geom.Abs(1-hits[i].Distance-0.05*want.Scale.X) > 1e-3 || f.physics.BodyOf(e) != body {
			f.t.Fatalf("%s: %v should be part of %v at %+v, but is part of %v, and a ray finds %+v", what, e, body, want, f.physics.BodyOf(e), hits)
		}
	}
}

func (f *family) play(seed, steps int) {
	f.t.Helper()
	c := chanceOf(seed)
	for step := range steps {
		f.run(1)
		f.check(fmt.Sprint("seed ", seed, ", step ", step))
		for range c.IntN(4) { // after the step, so that a snapshot finds the changes unseen
			f.change(c)
		}
	}
}

func TestCollidersAreWhereTheirAncestorsPutThemInEveryStep(t *testing.T) {
	for seed := range seeds(14) {
		f := family{stage: newStage(t)}
		for round := range 5 {
			f.play(100*seed+round, 20)
			all := slices.Clone(f.all)
			snapshot, err := f.Snapshot()
			if err != nil {
				t.Fatal(err)
			}
			var hashes [3]uint64
			for i, script := range []int{10, 20, 10} {
				if i > 0 {
					f.Restore(snapshot)
					f.all = slices.Clone(all)
				}
				f.play(100*seed+script+round, 12)
				hashes[i] = f.Hash()
			}
			if hashes[0] != hashes[2] {
				t.Fatalf("seed %d: the replay differs", seed)
			}
		}
	}
}

func TestCollidersFollowAParentThatGainsAndLosesItsTransform(t *testing.T) {
	s := newStage(t)
	top := s.Spawn(at(0, 0, 5))
	group := s.Spawn(below(top))
	child := s.Spawn(at(1, 0, 0), below(group), marble)
	expect := func(what string, x, z float32) {
		t.Helper()
		s.run(1)
		if hit, _, _ := s.physics.Closest(collide.Ray{Origin: geom.V3(x, 1, z), Direction: yAxis.Neg(), Length: 2}); hit.Entity != child {
			t.Errorf("%s, the collider is not at x = %v, z = %v", what, x, z)
		}
	}
	for range 2 {
		expect("with no transform above it", 1, 0)
		ecs.Add(s.World, group, at(2, 0, 0))
		saved, err := s.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		expect("once there is one", 3, 5)
		ecs.Set(s.World, top, at(0, 0, 7))
		expect("when the next has moved", 3, 7)
		ecs.Remove[transform.Local](s.World, group)
		expect("when it has gone", 1, 0)
		s.Restore(saved)
		expect("after a restore", 3, 5)
		ecs.Remove[transform.Local](s.World, group)
	}
}

// BenchmarkChurnBesideChildColliders steps a level of 50,000 while one body comes and another goes.
func BenchmarkChurnBesideChildColliders(b *testing.B) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	physics.AddSystems(w.Root())
	for i := range 500 {
		room := w.Spawn(at(float32(3*i), 0, 0))
		for k := range 100 {
			w.Spawn(at(0, 0, float32(3*k)), below(room), cube)
		}
	}
	shot := w.Spawn()
	step := func() {
		w.Destroy(shot)
		shot = w.Spawn(at(0, 50, 0), ball, physics.Dynamic{})
		if err := w.Update(time.Second / 60); err != nil {
			b.Fatal(err)
		}
	}
	step()
	for b.Loop() {
		step()
	}
}
