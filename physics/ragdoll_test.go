package physics_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

var model = figure.New()

// A street is a stage with a floor and the prefab of a walking figure with limbs.
type street struct {
	*stage
	prefab ecs.Entity
	limbs  []physics.Limb
}

func newStreet(t *testing.T, options ...ecs.Option) *street {
	t.Helper()
	s := &street{stage: bareStage(t, options...)}
	s.addCharacterSystems()
	s.floor()

	var err error
	if s.prefab, err = gltf.Bake(s.World, model); err != nil {
		t.Fatal(err)
	}
	if s.limbs, err = physics.FitLimbs(s.World, s.prefab); err != nil {
		t.Fatal(err)
	}
	ecs.SetBuffer(s.World, s.prefab, s.limbs...)
	ecs.Set(s.World, s.prefab, anim.Play(ecs.Elements[gltf.Clip](s.World, s.prefab)[0].Clip))
	return s
}

func (s *stage) addCharacterSystems() {
	anim.AddSystems(s.Root())
	s.addPhysics()
	physics.AddRagdollSystems(s.Root())
	transform.AddSystems(s.Root())
}

func (s *street) add(place transform.Local, doll ...physics.Ragdoll) ecs.Entity {
	e := s.Instantiate(s.prefab)
	ecs.Set(s.World, e, place)
	for _, d := range doll {
		ecs.Add(s.World, e, d)
	}
	return e
}

// walk moves characters forward at the pace of their feet.
func (s *street) walk(steps int, characters ...ecs.Entity) {
	for range steps {
		for _, e := range characters {
			edit(s.stage, e, func(l *transform.Local) { l.Translation = l.MulPoint(geom.Vec3{Z: figure.Speed / 60}) })
		}
		s.run(1)
	}
}

func (s *street) bone(character ecs.Entity, b figure.Bone) ecs.Entity {
	s.t.Helper()
	for _, member := range ecs.Elements[ecs.Linked](s.World, character) {
		if name, _ := ecs.Get[ecs.Name](s.World, member.Entity); string(name) == b.String() {
			return member.Entity
		}
	}
	s.t.Fatalf("no bone %v", b)
	return 0
}

func (s *street) where(character ecs.Entity, b figure.Bone) geom.Vec3 {
	return get[transform.World](s.stage, s.bone(character, b)).Translation()
}

func (s *street) body(character ecs.Entity, b figure.Bone) ecs.Entity {
	s.t.Helper()
	for _, e := range ecs.NewQuery[parts](s.World).AppendEntities(nil) {
		if get[physics.Part](s.stage, e) == (physics.Part{Character: character, Bone: s.bone(character, b)}) {
			return e
		}
	}
	s.t.Fatalf("no body for %v", b)
	return 0
}

type parts struct {
	ecs.Query
	_ ecs.With[physics.Part]
}

func TestFittedLimbsAreThoseOfAPerson(t *testing.T) {
	s := newStreet(t)
	var mass float32
	var hinges []string
	for _, l := range s.limbs {
		mass += l.Mass
		name := string(get[ecs.Name](s.stage, l.Bone))
		if l.Kind == physics.Hinge {
			hinges = append(hinges, name)
		}
	}
	s.near("the mass", mass, 80, 25)
	s.near("the number of limbs", float32(len(s.limbs)), 16, 3)
	slices.Sort(hinges)
	if got := strings.Join(hinges, " "); got != "LeftForearm LeftShin RightForearm RightShin" {
		t.Errorf("the hinges are %s", got)
	}
	if _, err := physics.FitLimbs(s.World, s.Spawn(at(0, 0, 0))); err == nil {
		t.Error("an entity with no mesh was given limbs")
	}
}

func TestDrivenRagdollTracksItsAnimation(t *testing.T) {
	for _, scale := range []float32{1, 0.5} {
		s := newStreet(t)
		place := turned(geom.V3(3, 0, 4), geom.AxisAngle(yAxis, 2))
		place.Scale = place.Scale.Scale(scale)
		doll, twin := s.add(place, physics.Ragdoll{Drive: 1}), s.add(place)
		s.walk(30, doll, twin)
		var worst, sum float32
		for range 150 {
			// The motors get each frame's pose after its step, and so follow a frame behind.
			var want [figure.Bones]geom.Vec3
			for b := range figure.Bones {
				want[b] = s.where(twin, b)
			}
			s.walk(1, doll, twin)
			for b := range figure.Bones {
				miss := s.where(doll, b).Sub(want[b]).Len() / scale
				worst, sum = max(worst, miss), sum+miss
			}
		}
		s.near("the mean distance of a bone from its place", sum/150/float32(figure.Bones), 0, 0.01)
		s.near("the greatest", worst, 0, 0.05)
	}
}

func TestDrivenRagdollYieldsToABlowAndRecovers(t *testing.T) {
	s := newStreet(t)
	edit(s.stage, s.prefab, func(p *anim.Player) { p.Speed = 0 })
	doll, twin := s.add(at(0, 0, 0), physics.Ragdoll{Drive: 1}), s.add(at(0, 0, 0))
	s.run(30)
	head := s.body(doll, figure.Head)
	hit, _, _ := s.physics.Closest(collide.Ray{Origin: s.position(head).Add(zAxis), Direction: zAxis.Neg(), Length: 5})
	if hit.Entity != head {
		t.Fatalf("a ray at the head hits %+v", hit)
	}
	edit(s.stage, head, func(d *physics.Dynamic) { d.Impulse.Z = -60 })
	s.run(5)
	if d := s.where(doll, figure.Head).Sub(s.where(twin, figure.Head)); d.Z > -0.05 {
		t.Errorf("the blow moved the head by %v", d)
	}
	s.run(240)
	s.nearPoint("the head afterwards", s.where(doll, figure.Head), s.where(twin, figure.Head), 0.02)
}

func TestLimpRagdollsLieDownWholeAndSleep(t *testing.T) {
	s := newStreet(t, ecs.Workers(2))
	var dolls []ecs.Entity
	for i := range 6 {
		dolls = append(dolls, s.add(at(float32(4*i), 0, 0), physics.Ragdoll{Drive: 1}))
	}
	for _, e := range dolls { // each in another part of its stride
		s.walk(11, dolls...)
		ecs.Set(s.World, e, physics.Ragdoll{})
	}
	s.run(480)
	if awake := s.physics.Stats().Awake; awake > 0 {
		t.Errorf("%d limbs are still awake", awake)
	}
	for i, e := range dolls {
		for b := range figure.Bones {
			what := fmt.Sprintf("doll %d: the %v's ", i, b)
			if y := s.where(e, b).Y; y < -0.03 || y > 0.7 {
				t.Errorf("%sheight is %v", what, y)
			}
			if b != figure.Hips { // the collar bones have no limbs, and their animation goes on
				s.nearPoint(what+"place on its parent", s.position(s.bone(e, b)), s.position(s.bone(s.prefab, b)), 0.015)
			}
		}
		for _, shin := range []figure.Bone{figure.LeftShin, figure.RightShin} {
			if q := s.local(s.bone(e, shin)).Rotation; q.X*q.W < -0.08 {
				t.Errorf("doll %d: a knee is bent the wrong way, by %v", i, q)
			}
		}
	}
}

func TestUnsupportedRagdollFallsButKeepsItsPose(t *testing.T) {
	s := newStreet(t)
	edit(s.stage, s.prefab, func(p *anim.Player) { p.Speed = 0 })
	place := turned(yAxis, geom.AxisAngle(xAxis, -0.8))
	doll, twin := s.add(place, physics.Ragdoll{Drive: 1, Unsupported: true}), s.add(place)
	s.run(180)
	s.near("the hips' height", s.where(doll, figure.Hips).Y, 0.2, 0.15)
	for b := figure.Spine; b < figure.Bones; b++ {
		s.nearRotation(b.String(), s.bone(doll, b), s.local(s.bone(twin, b)).Rotation, 0.15)
	}
}

func TestDrivenRagdollTeleportsWithItsChain(t *testing.T) {
	s := newStreet(t)
	doll := s.add(at(0, 0, 0))
	chain := s.chain(s.bone(doll, figure.LeftHand), 3, 0.1, 0)
	s.walk(10, doll)
	ecs.Add(s.World, doll, physics.Ragdoll{Drive: 1})
	s.walk(30, doll)
	ecs.Set(s.World, doll, at(50, 0, 0))
	s.walk(2, doll)
	s.nearPoint("the hips", s.where(doll, figure.Hips), geom.V3(50, 0.95, 0), 0.1)
	ecs.Set(s.World, doll, physics.Ragdoll{})
	s.run(120)
	hand := s.where(doll, figure.LeftHand)
	s.near("the fallen hand's height", hand.Y, 0.2, 0.2)
	s.near("the chain's stretch", s.stretch(hand, chain, 0.1), 0, 0.02)
}

func TestRagdollLeavesNothingBehind(t *testing.T) {
	s := newStreet(t)
	doll, twin := s.add(at(0, 0, 0)), s.add(at(0, 0, 0))
	entities := s.Len()
	expectTidy := func(when string, want int) {
		t.Helper()
		s.run(3)
		if stats := s.physics.Stats(); s.Len() != want || stats.Bodies != 1 || stats.Joints != 0 {
			t.Errorf("%s: %d entities, want %d; %+v", when, s.Len(), want, stats)
		}
	}

	ecs.Add(s.World, doll, physics.Ragdoll{})
	s.run(60)
	ecs.Remove[physics.Ragdoll](s.World, doll)
	expectTidy("with the component removed", entities)
	for b := range figure.Bones {
		s.nearPoint(b.String(), s.where(doll, b), s.where(twin, b), 1e-5)
	}

	ecs.Add(s.World, doll, physics.Ragdoll{Drive: 1})
	s.run(5)
	each := 1 + len(ecs.Elements[ecs.Linked](s.World, doll))
	s.Destroy(doll)
	expectTidy("with the character destroyed", entities-each)
}

func TestSeveredLimbFallsWithItsBones(t *testing.T) {
	s := newStreet(t)
	doll := s.add(at(0, 0, 0), physics.Ragdoll{Drive: 1})
	s.walk(5, doll)
	ecs.Remove[physics.Joint](s.World, s.body(doll, figure.LeftForearm))
	s.Destroy(s.body(doll, figure.RightForearm))
	s.walk(120, doll)
	s.near("the left hand's height", s.where(doll, figure.LeftHand).Y, 0.05, 0.1)
	s.near("the right hand's", s.where(doll, figure.RightHand).Y, 0.05, 0.1)
	s.near("the head's", s.where(doll, figure.Head).Y, 1.55, 0.1)
}

func TestRagdollsReplayAlikeOnAnyWorkers(t *testing.T) {
	var want uint64
	for _, workers := range []int{1, 3} {
		s := newStreet(t, ecs.Workers(workers))
		var dolls []ecs.Entity
		for i := range 20 { // enough limbs for several chunks, and near enough to collide
			dolls = append(dolls, s.add(at(float32(i)/2, 0, 0), physics.Ragdoll{Drive: float32(i % 2)}))
		}
		s.walk(15, dolls...)
		ecs.Remove[physics.Ragdoll](s.World, dolls[0])
		snapshot, err := s.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			s.walk(10, dolls...)
			if want = cmp.Or(want, s.Hash()); s.Hash() != want {
				t.Errorf("%d workers: the hash is %#x, want %#x", workers, s.Hash(), want)
			}
			s.Restore(snapshot)
		}
	}
}

func TestFallingRagdollCarriesOnFromAScene(t *testing.T) {
	s := newStreet(t)
	doll := s.add(at(0, 0, 0), physics.Ragdoll{})
	ecs.Add(s.World, doll, ecs.Name("doll"))
	s.run(20)
	types := gltf.Types().With(physics.Types())
	saved, _, err := scene.Capture(s.World, types)
	if err != nil {
		t.Fatal(err)
	}
	loaded := &street{stage: bareStage(t)}
	loaded.addCharacterSystems()
	loaded.SpawnN(7) // so that every entity gets another id
	instance, err := saved.Load(loaded.World, types)
	if err != nil {
		t.Fatal(err)
	}
	s.run(10)
	loaded.run(10)
	if got, want := loaded.physics.Stats(), s.physics.Stats(); got.Bodies != want.Bodies || got.Joints != want.Joints {
		t.Errorf("%+v, want %+v", got, want)
	}
	twin, _ := instance.Find("doll")
	s.nearPoint("the head", loaded.where(twin, figure.Head), s.where(doll, figure.Head), 0.02)
}

func TestHandMadeLimbsFollowAHandSetPosePastTheirLimits(t *testing.T) {
	for _, scale := range []geom.Vec3{geom.V3(1, 1, 1), geom.V3(-2, 2, 2)} {
		s := newStage(t)
		physics.AddRagdollSystems(s.Root())
		place := at(0, 0, 0)
		place.Scale = scale
		character := s.Spawn(place, physics.Ragdoll{Drive: 1})
		upper := s.Spawn(at(0, 2, 0), transform.Parent{Entity: character})
		lower := s.Spawn(at(0, -0.5, 0), transform.Parent{Entity: upper})
		limb := physics.Limb{Bone: upper, Collider: physics.Collider{Shape: collide.Capsule(0.05, 0.2)}, Offset: frame(0, -0.25, 0)}
		elbow := limb
		elbow.Bone, elbow.Kind, elbow.Twist = lower, physics.Hinge, physics.Limit{Max: 0.2}
		ecs.SetBuffer(s.World, character, elbow, limb) // in any order
		s.run(2)
		for _, q := range []geom.Quat{geom.AxisAngle(xAxis, 1), geom.AxisAngle(geom.V3(1, 0, 1), -1.2)} {
			edit(s, lower, func(l *transform.Local) { l.Rotation = q })
			s.run(60)
			s.nearRotation(fmt.Sprint("at scale ", scale, " the elbow"), lower, q, 0.02)
			s.nearPoint("its place", s.position(lower), geom.V3(0, -0.5, 0), 0.002)
			s.nearPoint("the shoulder", s.position(upper), geom.V3(0, 2, 0), 0.005)
		}
	}
}

func TestLimbsFitAFigureOfRigidParts(t *testing.T) {
	s := newStage(t)
	brick, err := skin.NewMesh(skin.MeshData{Positions: []geom.Vec3{{}, {X: 0.1, Y: 1}, {Y: 1, Z: 0.4}, {X: 0.1, Z: 0.4}}})
	if err != nil {
		t.Fatal(err)
	}
	character := s.Spawn(at(0, 0, 0))
	node := character
	for range 2 {
		node = s.Spawn(at(0, 1, 0), transform.Parent{Entity: node})
		part := s.Spawn(at(0, 0, 0), transform.Parent{Entity: node}, skin.Model{Mesh: brick})
		ecs.Append(s.World, character, ecs.Linked{Entity: node}, ecs.Linked{Entity: part})
	}
	limbs, err := physics.FitLimbs(s.World, character)
	if err != nil || len(limbs) != 2 || limbs[1].Bone != node {
		t.Fatalf("%+v, %v; want a limb for each node", limbs, err)
	}
	s.nearPoint("the centre of a limb", limbs[1].Offset.Position, geom.V3(0.05, 0.5, 0.2), 1e-5)
	s.nearPoint("its size", limbs[1].Collider.Shape.HalfSize, geom.V3(0.05, 0.5, 0.2), 0.06)
}

func TestFallenRagdollGetsUpWithoutFlailing(t *testing.T) {
	s := newStreet(t)
	edit(s.stage, s.prefab, func(p *anim.Player) { p.Speed = 0 })
	doll, twin := s.add(at(0, 0, 0), physics.Ragdoll{}), s.add(at(0, 0, 0))
	s.run(120)
	ecs.Set(s.World, doll, physics.Ragdoll{Drive: 1})
	s.run(70)
	for range 5 { // friction may hold a foot where it landed
		s.run(10)
		for b := range figure.Bones {
			s.nearPoint(b.String(), s.where(doll, b), s.where(twin, b), 0.15)
		}
	}
}

func TestARagdollWeighsWhatItIsTold(t *testing.T) {
	for _, mass := range []float32{3, 70, 900} {
		s := newStreet(t)
		edit(s.stage, s.prefab, func(p *anim.Player) { p.Speed = 0 })
		doll, twin := s.add(at(0, 0, 0), physics.Ragdoll{Drive: 1}), s.add(at(9, 0, 0), physics.Ragdoll{Drive: 1})
		ecs.Add(s.World, doll, physics.RagdollMass{Total: mass})
		s.run(60)
		totals := map[ecs.Entity]float32{}
		for _, e := range ecs.NewQuery[parts](s.World).AppendEntities(nil) {
			totals[get[physics.Part](s.stage, e).Character] += s.dynamic(e).Mass
		}
		s.near("the mass", totals[doll], mass, mass*1e-5)
		share := func(e ecs.Entity) float32 { return s.dynamic(s.body(e, figure.Head)).Mass / totals[e] }
		s.near("the head's share", share(doll), share(twin), 1e-5)
		s.nearPoint("the hand that its muscles hold", s.where(doll, figure.LeftHand).AddScaled(xAxis, 9), s.where(twin, figure.LeftHand), 0.005)
	}
}

func TestAnInvalidRagdollIsReportedOnceAndBuiltWhenItIsCorrected(t *testing.T) {
	s := newStreet(t)
	doll := s.add(at(0, 0, 0), physics.Ragdoll{})
	for _, mass := range []float32{-70, -80} {
		ecs.Add(s.World, doll, physics.RagdollMass{Total: mass})
		if err := s.Update(tick); err == nil || !strings.Contains(err.Error(), fmt.Sprint("RagdollMass.Total is ", mass)) {
			t.Errorf("the error is %v", err)
		}
		s.run(2)
	}
	ecs.Set(s.World, doll, physics.RagdollMass{Total: 70})
	s.run(1)
	if n := ecs.NewQuery[parts](s.World).Count(); n != len(s.limbs) {
		t.Errorf("it has %d bodies, want %d", n, len(s.limbs))
	}
}

func TestAFallenRagdollBlendsBackToItsAnimation(t *testing.T) {
	for _, speed := range []float64{0, 1} {
		s := newStreet(t)
		doll, twin := s.add(at(0, 0, 0), physics.Ragdoll{}), s.add(at(0, 0, 0))
		s.run(150)
		for _, e := range []ecs.Entity{doll, twin} {
			edit(s.stage, e, func(p *anim.Player) { p.Speed = float32(speed) })
		}
		const steps = 60
		for step := range steps + 3 {
			var was [figure.Bones]geom.Vec3
			for b := range figure.Bones {
				was[b] = s.where(doll, b)
			}
			if step <= steps {
				ecs.Add(s.World, doll, physics.RagdollBlend{Amount: float32(step) / steps})
			} else {
				ecs.Remove[physics.Ragdoll](s.World, doll)
			}
			s.run(1)
			for b := range figure.Bones {
				what := fmt.Sprintf("at speed %v, step %d, the %v", speed, step, b)
				s.nearPoint(what, s.where(doll, b), was[b], 0.1)
				if b != figure.Hips {
					s.nearPoint(what+"'s place on its parent", s.position(s.bone(doll, b)), s.position(s.bone(twin, b)), 0.015)
				}
				if step >= steps {
					s.nearPoint(what+" beside the animation's", s.where(doll, b), s.where(twin, b), 1e-5)
				}
			}
		}
	}
}

func TestARagdollAndItsControllerPassThroughEachOther(t *testing.T) {
	s := newStreet(t)
	w := s.walker(person, geom.Vec3{})
	doll, twin := s.add(at(0, -0.9, 0), physics.Ragdoll{Drive: 1}), s.add(at(0, -0.9, 0))
	ecs.AddMany(s.World, []ecs.Entity{doll, twin}, transform.Parent{Entity: w.entity})
	ecs.Add(s.World, w.entity, transform.World{})
	w.walk(geom.Vec3{Z: figure.Speed}, 120)
	s.nearPoint("the character", w.feet(), geom.Vec3{Z: 2 * figure.Speed}, 0.005)
	s.nearPoint("its head", s.where(doll, figure.Head), s.where(twin, figure.Head), 0.06)

	ecs.Remove[physics.Ragdoll](s.World, doll)
	if s.run(3); s.physics.Stats().Joints != 0 {
		t.Errorf("afterwards there are %+v", s.physics.Stats())
	}
}

func TestNoLimbOfAHurledRagdollGoesThroughAMesh(t *testing.T) {
	for seed := range seeds(3) {
		c, s := chanceOf(seed), newStreet(t)
		s.Spawn(at(0, 10, 0), terrain(t, 30, flat))
		s.add(turned(geom.V3(0, 13, 0), c.attitude()), physics.Ragdoll{Drive: float32(seed % 2), Unsupported: true})
		s.run(2)
		limbs := ecs.NewQuery[struct {
			ecs.Query
			_ ecs.With[physics.Part]
		}](s.World).AppendEntities(nil)
		velocity := c.within(5).AddScaled(yAxis, -c.in(20, 200))
		for _, e := range limbs {
			edit(s.stage, e, func(d *physics.Dynamic) { d.Velocity, d.Spin = velocity, c.within(20) })
		}
		s.run(40)
		for _, e := range limbs {
			if y := s.position(e).Y; y < 10 {
				t.Errorf("seed %d: at %.0f m/s a limb ends %v m under the ground", seed, velocity.Len(), 10-y)
			}
		}
	}
}
