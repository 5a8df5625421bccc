package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// period returns the mean time between the upward zero crossings of a signal.
func (s *stage) period(seconds int, signal func() float32) float32 {
	var crossings []float32
	before := signal()
	for i := range 60 * seconds {
		s.run(1)
		now := signal()
		if before < 0 && now >= 0 {
			crossings = append(crossings, (float32(i)+before/(before-now))/60)
		}
		before = now
	}
	if len(crossings) < 2 {
		s.t.Fatalf("%d zero crossings in %d s", len(crossings), seconds)
	}
	return (crossings[len(crossings)-1] - crossings[0]) / float32(len(crossings)-1)
}

func TestPendulumPeriod(t *testing.T) {
	const radius, amplitude = 0.1, 0.2
	for _, kind := range []physics.JointKind{physics.Ball, physics.Hinge} {
		for _, length := range []float32{0.3, 1, 8} {
			s := newStage(t)
			q := geom.AxisAngle(xAxis, amplitude)
			bob := s.Spawn(turned(q.Rotate(geom.Vec3{Y: -length}), q), physics.Collider{Shape: collide.Sphere(radius)}, physics.Dynamic{})
			s.Spawn(physics.Joint{Kind: kind, B: bob, FrameB: frame(0, length, 0)})
			want := 2 * math.Pi * geom.Sqrt((length+0.4*radius*radius/length)/gravity) * (1 + amplitude*amplitude/16)
			got := s.period(15, func() float32 { return s.position(bob).Z })
			s.near(fmt.Sprint("the period at length ", length), got, want, 0.003*want)
		}
	}
}

// chain hangs links from the origin of top, at a tilt, and returns them.
func (s *stage) chain(top ecs.Entity, links int, length, tilt float32) (chain []ecs.Entity) {
	q := geom.AxisAngle(zAxis, tilt)
	joint := physics.Joint{A: top, FrameB: frame(0, length/2, 0), Snap: top != 0}
	for i := range links {
		joint.B = s.Spawn(turned(q.Rotate(geom.Vec3{Y: -length * (float32(i) + 0.5)}), q),
			physics.Collider{Shape: collide.Capsule(length/8, length*3/8)}, physics.Dynamic{})
		s.Spawn(joint)
		chain = append(chain, joint.B)
		joint.A, joint.FrameA, joint.Snap = joint.B, frame(0, -length/2, 0), false
	}
	return chain
}

// stretch returns the gaps in a chain as a share of its length.
func (s *stage) stretch(from geom.Vec3, chain []ecs.Entity, length float32) (share float32) {
	for _, link := range chain {
		share += s.local(link).MulPoint(geom.Vec3{Y: length / 2}).Sub(from).Len() / length / float32(len(chain))
		from = s.local(link).MulPoint(geom.Vec3{Y: -length / 2})
	}
	return share
}

func TestChainOfTwentyStretchesUnderOnePercent(t *testing.T) {
	for _, c := range []struct{ length, tilt float32 }{{0.1, 0}, {0.25, 0}, {0.25, 0.5}, {1, 0.5}} {
		s := newStage(t)
		s.physics.SleepSpeed = 0
		chain := s.chain(0, 20, c.length, c.tilt)
		var worst float32
		for range 300 {
			s.run(1)
			worst = max(worst, s.stretch(geom.Vec3{}, chain, c.length))
		}
		s.near(fmt.Sprintf("the greatest stretch of %+v", c), worst, 0, 0.01)
	}
}

// arm adds a rod from the origin along an axis, and a joint that holds its end to the world.
func (s *stage) arm(along geom.Vec3, j physics.Joint) (body, joint ecs.Entity) {
	half := along.Scale(0.5).Max(geom.V3(0.1, 0.1, 0.1))
	j.B = s.Spawn(at(along.X/2, along.Y/2, along.Z/2), physics.Collider{Shape: collide.Box(half)}, physics.Dynamic{SpinDamping: 3})
	j.FrameB.Position = along.Scale(-0.5)
	return j.B, s.Spawn(j)
}

func (s *stage) nearRotation(what string, e ecs.Entity, want geom.Quat, tolerance float32) {
	s.t.Helper()
	if got := s.local(e).Rotation; !(got.Mul(want.Conjugate()).Angle() <= tolerance) {
		s.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestJointsHoldAWeightAtTheirLimits(t *testing.T) {
	for name, c := range map[string]struct {
		along geom.Vec3
		joint physics.Joint
		want  geom.Quat
	}{
		"fixed":              {xAxis, physics.Joint{Kind: physics.Fixed}, geom.IdentityQuat()},
		"hinge, across it":   {xAxis, physics.Joint{Kind: physics.Hinge}, geom.IdentityQuat()},
		"hinge, upper limit": {zAxis, physics.Joint{Kind: physics.Hinge, Twist: physics.Limit{Min: -1, Max: 0.4}}, geom.AxisAngle(xAxis, 0.4)},
		"hinge, lower limit": {zAxis, physics.Joint{Kind: physics.Hinge, Twist: physics.Limit{Min: 2, Max: 3}}, geom.AxisAngle(xAxis, 2)},
		"hinge, friction":    {zAxis, physics.Joint{Kind: physics.Hinge, Friction: 6}, geom.IdentityQuat()},
		"cone":               {xAxis, physics.Joint{Cone: 0.6}, geom.AxisAngle(zAxis, -0.6)},
		"twist":              {zAxis, physics.Joint{Cone: 0.6, Twist: physics.Limit{Min: -0.3, Max: 0.3}}, geom.AxisAngle(xAxis, 0.3)},
	} {
		s := newStage(t)
		body, _ := s.arm(c.along, c.joint)
		s.run(240)
		s.nearRotation(name+": the rotation", body, c.want, 0.01)
		s.nearPoint(name+": the end", s.local(body).MulPoint(c.along.Scale(-0.5)), geom.Vec3{}, 0.001)
	}
}

func TestMotorReachesAndFollowsItsTarget(t *testing.T) {
	for kind, axis := range map[physics.JointKind]geom.Vec3{physics.Ball: geom.V3(1, 2, 3), physics.Hinge: xAxis, physics.Free: yAxis} {
		s := newStage(t)
		body, joint := s.arm(zAxis, physics.Joint{Kind: kind, Motor: physics.Motor{Target: geom.AxisAngle(axis, -1), Hertz: 20}})
		s.run(90)
		s.nearRotation("the rotation at rest", body, geom.AxisAngle(axis, -1), 0.01)
		// More than a full turn, at 4 radians a second, and with no lag.
		var target geom.Quat
		for i := range 120 {
			target = geom.AxisAngle(axis, float32(i)/15-1)
			edit(s, joint, func(j *physics.Joint) { j.Motor.Target = target })
			s.run(1)
		}
		s.nearRotation("the rotation under way", body, target, 0.02)
		s.nearPoint("the end", s.local(body).MulPoint(zAxis.Scale(-0.5)), geom.Vec3{}, 0.01)
	}
}

func TestMotorIsASpringOfItsFrequency(t *testing.T) {
	s := newStage(t)
	s.physics.Gravity = geom.Vec3{}
	body, _ := s.arm(zAxis, physics.Joint{Kind: physics.Hinge, Motor: physics.Motor{Hertz: 1, DampingRatio: 0.01}})
	edit(s, body, func(d *physics.Dynamic) { d.SpinDamping, d.Velocity.Y = 0, 0.5 })
	s.near("the period", s.period(4, func() float32 { return s.position(body).Y }), 1, 0.02)
}

func TestWeakMotorSagsToWhereItsTorqueBalances(t *testing.T) {
	s := newStage(t)
	s.physics.SleepSpeed = 0
	body, _ := s.arm(zAxis, physics.Joint{Kind: physics.Hinge, Motor: physics.Motor{Hertz: 20, MaxTorque: gravity * 0.5 * geom.Cos(0.3)}})
	edit(s, body, func(d *physics.Dynamic) { d.SpinDamping = 40 })
	s.run(1800)
	s.nearRotation("the rotation", body, geom.AxisAngle(xAxis, 0.3), 0.01)
}

func TestJointedBodiesCollideOnlyIfAsked(t *testing.T) {
	for collides, want := range map[bool]float32{false: 0.5, true: 1.5} {
		s := newStage(t)
		s.floor()
		a, b := s.Spawn(at(0, 0.5, 0), cube, physics.Dynamic{}), s.Spawn(at(0, 1.5, 0), cube, physics.Dynamic{})
		s.run(60) // asleep, so that the joint has to undo a contact
		s.Spawn(physics.Joint{A: a, B: b, Kind: physics.Free, Collide: collides})
		s.run(60)
		s.near("the upper box", s.position(b).Y, want, 0.01)
	}
}

func TestJointGoesWithItsBody(t *testing.T) {
	s := newStage(t)
	hook := s.Spawn(at(0, 0, 0))
	chain := s.chain(hook, 3, 1, 0)
	riding := s.Spawn(at(5, 0, 0), ball, physics.Dynamic{})
	ecs.Add(s.World, riding, physics.Joint{A: chain[1], B: riding, Kind: physics.Free})
	s.run(120)
	entities := s.Len()

	s.Destroy(chain[1])
	s.Spawn(at(9, 0, 0), cube) // which may take its slot
	s.run(60)
	if s.Len() != entities-2 || s.physics.Stats().Joints != 1 || !s.Alive(riding) || ecs.Has[physics.Joint](s.World, riding) {
		t.Errorf("%d of %d entities and %+v are left; want two joint entities and one Joint gone", s.Len(), entities, s.physics.Stats())
	}
	s.near("the top link", s.position(chain[0]).Y, -0.5, 0.01)
	s.near("the freed link", s.position(chain[2]).Y, -2.5-gravity/2, 0.05)

	s.Destroy(hook)
	s.run(60)
	s.near("the top link with no hook", s.position(chain[0]).Y, -0.5-gravity/2, 0.05)
	if stats := s.physics.Stats(); stats.Joints != 0 || stats.Bodies != 4 {
		t.Errorf("%+v, want no joints and 4 bodies", stats)
	}
}

func TestChainFollowsAnAnimatedBone(t *testing.T) {
	const length = 0.1
	s := newStage(t)
	place := at(100, 2, 0)
	place.Scale = geom.V3(2, 2, 2)
	character := s.Spawn(place)
	bone := s.Spawn(at(0, 0, 0), transform.Parent{Entity: character})
	chain := s.chain(bone, 5, length, 0) // at the origin, far from the bone

	for i := range 240 {
		swing := geom.V3(0.2*geom.Sin(float32(i)/8), 0, 0)
		ecs.Set(s.World, bone, turned(swing, geom.AxisAngle(zAxis, swing.X)))
		if i == 100 {
			place.Translation.Z = -40
			ecs.Set(s.World, character, place)
		}
		s.run(1)
		s.near(fmt.Sprint("the stretch in step ", i), s.stretch(place.MulPoint(swing), chain, length), 0, 0.1)
		s.near("the speed of the tip", s.dynamic(chain[4]).Velocity.Len(), 0, 15)
	}

	q := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[physics.Joint]
	}](s.World)
	s.DestroyAll(q)
	s.run(1)
	if n := s.physics.Stats().Bodies; n != len(chain) {
		t.Errorf("%d bodies are left, want only the links", n)
	}
}

func TestBodyWithNoShapeSwingsOnAJoint(t *testing.T) {
	s := newStage(t)
	bob := s.Spawn(at(1, 0, 0), physics.Dynamic{Damping: 3})
	s.Spawn(physics.Joint{B: bob, FrameB: frame(-1, 0, 0)})
	s.run(300)
	s.nearPoint("the bob", s.position(bob), geom.V3(0, -1, 0), 0.03)
}
