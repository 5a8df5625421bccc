package physics_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func TestInvalidEntitiesAreNamedAndLeftOut(t *testing.T) {
	nan := float32(math.NaN())
	here := at(5, 5, 5)
	// Each case gets a sound body and an entity with no components.
	for want, components := range map[string]func(body, bare ecs.Entity) []any{
		"no transform.Local":     func(_, _ ecs.Entity) []any { return []any{cube} },
		"its position is {NaN":   func(_, _ ecs.Entity) []any { return []any{at(nan, 0, 0), cube} },
		"geom.At":                func(_, _ ecs.Entity) []any { return []any{transform.Local{}, cube} },
		"Dynamic.Mass is -1":     func(_, _ ecs.Entity) []any { return []any{here, physics.Dynamic{Mass: -1}} },
		"Dynamic.Velocity":       func(_, _ ecs.Entity) []any { return []any{here, physics.Dynamic{Velocity: geom.Vec3{X: nan}}} },
		"Restitution is 2":       func(_, _ ecs.Entity) []any { return []any{here, cube, physics.Material{Restitution: 2}} },
		"Dynamic and Kinematic":  func(_, _ ecs.Entity) []any { return []any{here, physics.Dynamic{}, physics.Kinematic{}} },
		"radius":                 func(_, _ ecs.Entity) []any { return []any{here, physics.Collider{Shape: collide.Sphere(-1)}} },
		"cannot be a mesh":       func(_, _ ecs.Entity) []any { return []any{here, terrain(t, 1, flat), physics.Dynamic{}} },
		"must be a root":         func(e, _ ecs.Entity) []any { return []any{here, physics.Dynamic{}, transform.Parent{Entity: e}} },
		"leave A zero":           func(e, _ ecs.Entity) []any { return []any{physics.Joint{A: e}} },
		"one body":               func(e, _ ecs.Entity) []any { return []any{physics.Joint{A: e, B: e}} },
		"Joint.Kind is 9":        func(e, _ ecs.Entity) []any { return []any{physics.Joint{B: e, Kind: 9}} },
		"Joint.Twist.Max is -1":  func(e, _ ecs.Entity) []any { return []any{physics.Joint{B: e, Twist: physics.Limit{Max: -1}}} },
		"its end":                func(e, bare ecs.Entity) []any { return []any{physics.Joint{A: bare, B: e}} },
		"give it a buffer":       func(_, _ ecs.Entity) []any { return []any{physics.Ragdoll{}} },
		"limb 0: bone":           func(_, bare ecs.Entity) []any { return []any{physics.Ragdoll{}, []physics.Limb{{Bone: bare}}} },
		"limb 0: Joint.Cone is ": func(e, _ ecs.Entity) []any { return []any{physics.Ragdoll{}, []physics.Limb{{Bone: e, Cone: nan}}} },
	} {
		t.Run(want, func(t *testing.T) {
			s := newStage(t)
			physics.AddRagdollSystems(s.Root())
			sound := s.Spawn(at(0, 0, 0), ball, physics.Dynamic{})
			bad := s.Spawn(append(components(sound, s.Spawn()), ecs.Name("culprit"))...)
			err := s.Update(tick)
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), bad.String()+` "culprit"`) {
				t.Errorf("the error is %v", err)
			}
			if stats := s.physics.Stats(); !s.Alive(bad) || stats.Bodies != 1 || stats.Joints != 0 || s.position(sound).Y >= 0 {
				t.Errorf("%+v; want the culprit alive, and the sound body falling alone", stats)
			}
		})
	}
}

func TestMendedBodyAndSettingsResume(t *testing.T) {
	s := newStage(t)
	s.physics.Substeps = 0
	e := s.Spawn(at(0, 0, 0), physics.Dynamic{Mass: -1})
	other := s.Spawn(at(0, 0, 0), physics.Dynamic{})
	if err := s.Update(tick); err == nil || !strings.Contains(err.Error(), "Substeps is 0") {
		t.Errorf("the error is %v", err)
	}
	s.physics.Substeps = 4
	ecs.Set(s.World, e, physics.Dynamic{})
	s.run(60)
	s.near("the mended body", s.position(e).Y, -gravity/2, 0.03)
	s.near("the other", s.position(other).Y, -gravity/2, 0.03)
}

func TestParentCycleIsAnError(t *testing.T) {
	s := newStage(t)
	e := s.Spawn(at(0, 0, 0), cube, physics.Kinematic{})
	ecs.Add(s.World, e, transform.Parent{Entity: e})
	if err := s.Update(tick); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("the error is %v", err)
	}
}

func TestAbsurdButValidWorldsStayFinite(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		power := func(lo, hi float64) float32 { return float32(math.Pow(10, lo+r.Float64()*(hi-lo))) }
		vector := func(lo, hi float64) geom.Vec3 {
			return geom.V3(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Scale(power(lo, hi))
		}
		s := newStage(t)
		s.floor()
		bodies := []ecs.Entity{0}
		for i := range 8 {
			shape := []collide.Collider{collide.Sphere(power(-2, 2)), collide.Capsule(power(-2, 2), power(-3, 2)), collide.Box(vector(0, 2).Abs())}[i%3]
			e := s.Spawn(turned(vector(-2, 2), geom.AxisAngle(vector(0, 0), 2)), physics.Collider{Shape: shape},
				physics.Dynamic{Mass: power(-3.9, 6.9), Velocity: vector(-1, 7), Spin: vector(-1, 7), AngularImpulse: vector(-3, 7)})
			s.Spawn(physics.Joint{
				A: bodies[r.IntN(len(bodies))], B: e, Kind: physics.JointKind(r.IntN(4)),
				FrameA: physics.Frame{Position: vector(-2, 5)}, FrameB: physics.Frame{Position: vector(-2, 5)},
				Cone: r.Float32(), Twist: physics.Limit{Max: r.Float32()}, Motor: physics.Motor{Hertz: power(-3, 4)},
			})
			bodies = append(bodies, e)
		}
		s.run(30)
		for _, e := range bodies[1:] {
			if d := s.dynamic(e); !s.local(e).IsFinite() || !d.Velocity.IsFinite() || !d.Spin.IsFinite() {
				t.Fatalf("seed %d: %v is at %v with %+v", seed, e, s.local(e), d)
			}
		}
	}
}
