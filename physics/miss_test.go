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

// A prop is a shape, and the points whose hull it is when its radius is added.
type prop struct {
	shape  collide.Collider
	points []geom.Vec3
}

// The first four kinds of prop can be dynamic.
const solidProps, allProps = 4, 6

func (c chance) prop(t *testing.T, kind int, size float32) prop {
	half := geom.V3(c.in(0.2, 1), c.in(0.2, 1), c.in(0.2, 1)).Scale(size)
	switch kind {
	case 0:
		return prop{collide.Sphere(half.X), []geom.Vec3{{}}}
	case 1:
		return prop{collide.Capsule(half.X/2, half.Y), []geom.Vec3{{Y: half.Y}, {Y: -half.Y}}}
	case 2:
		return prop{collide.Box(half), cornersOf(half)}
	case 4:
		return prop{ofMeshes.shape(t, half), cornersOf(half)}
	}
	points := make([]geom.Vec3, 12)
	for i := range points {
		points[i] = c.within(1).Normalize().Mul(half)
	}
	if kind == 3 {
		return prop{made(t)(collide.Hull(points)), points}
	}
	return prop{made(t)(collide.BakeMesh(points, []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})), points}
}

// tip returns the point of a turned prop that lies farthest along a unit direction.
func (p prop) tip(q geom.Quat, n geom.Vec3) geom.Vec3 {
	tip := q.Rotate(p.points[0])
	for _, v := range p.points {
		if v = q.Rotate(v); v.Dot(n) > tip.Dot(n) {
			tip = v
		}
	}
	return tip.AddScaled(n, p.shape.Radius)
}

// flyBy sends a body past another, along a plane that keeps them a clearance apart.
// They are nearest in the fifth step. It returns by how much the body is deflected.
func flyBy(t *testing.T, seed int, clearance float32) (deflection float32, what string) {
	c, s := chanceOf(seed), newStage(t)
	s.physics.Gravity = geom.Vec3{}
	shot, post := c.prop(t, seed%solidProps, c.in(0.1, 1)), c.prop(t, seed/solidProps%allProps, c.in(0.2, 3))
	q, postQ, n := c.attitude(), c.attitude(), c.within(1).Normalize()
	along := n.Cross(c.within(1)).Normalize()
	if c.IntN(3) == 0 { // face to face
		q, postQ, n, along = geom.IdentityQuat(), geom.IdentityQuat(), yAxis, c.heading().Rotate(xAxis)
	}
	velocity := along.Scale([...]float32{1, 10, 100, 350}[c.IntN(4)] * c.in(0.5, 1))
	when := c.in(4, 5) / 60
	place := post.tip(postQ, n).AddScaled(n, clearance).Sub(shot.tip(q, n.Neg()))
	if clearance < 0 { // the one's tip passes through the other, that share of the way to its middle
		var middle geom.Vec3
		for _, v := range shot.points {
			middle = middle.AddScaled(q.Rotate(v), 1/float32(len(shot.points)))
		}
		place = post.tip(postQ, n).Sub(shot.tip(q, n.Neg()).Lerp(middle, -clearance))
	}

	var drift, spin geom.Vec3
	if clearance > 0 && c.IntN(2) == 0 {
		spin = n.Scale(c.in(-30, 30))
	}
	parts := []any{physics.Collider{Shape: post.shape}}
	if post.shape.Kind != collide.KindMesh && c.IntN(2) == 0 {
		drift = n.Cross(c.within(5))
		parts = append(parts, physics.Dynamic{Mass: 100, Velocity: drift})
	}
	s.Spawn(append(parts, turned(drift.Scale(-when), postQ))...)
	// The inertia of a ball keeps a spin about one axis.
	velocity = velocity.Add(drift)
	body := physics.Dynamic{Velocity: velocity, Spin: spin, Gyration: 2}
	e := s.Spawn(turned(place.AddScaled(velocity, -when), q), physics.Collider{Shape: shot.shape}, body, physics.Material{Restitution: c.in(0, 1)})
	s.run(10)
	what = fmt.Sprintf("seed %d: a %v at %.0f m/s and %.0f rad/s, %v from a %v", seed, shot.shape.Kind, velocity.Len(), spin.Len(), clearance, post.shape.Kind)
	astray := geom.Abs(s.position(e).Sub(place).Dot(n))
	return s.dynamic(e).Velocity.Sub(velocity).Len() + s.dynamic(e).Spin.Sub(spin).Len() + astray, what
}

func TestNearMissesMiss(t *testing.T) {
	for seed := range seeds(400) {
		if deflection, what := flyBy(t, seed, [...]float32{0.002, 0.01, 0.03, 0.1, 0.4}[seed%5]); deflection > 1e-3 {
			t.Errorf("%s is deflected by %v", what, deflection)
		}
	}
}

func TestNearHitsHit(t *testing.T) {
	for seed := range seeds(240) {
		if deflection, what := flyBy(t, seed, -0.12); deflection < 1e-3 {
			t.Errorf("%s goes through", what)
		}
	}
}

func TestShotsPassThroughADoorway(t *testing.T) {
	for f := range fabrics {
		for i := range 20 {
			s := newStage(t)
			s.physics.Gravity = geom.Vec3{}
			s.build(f, slab(-0.1, -2, -4.5, 0.1, 2, -0.5), slab(-0.1, -2, 0.5, 0.1, 2, 4.5))
			velocity := geom.Vec3{X: 100}
			shot := s.Spawn(at(-5-float32(i)/12, 0, 0), physics.Collider{Shape: collide.Sphere(0.05)}, physics.Dynamic{Mass: 0.1, Velocity: velocity})
			s.run(10)
			s.nearPoint(fmt.Sprint("through ", f, " the velocity"), s.dynamic(shot).Velocity, velocity, 0)
		}
	}
}

func TestABallRollsOverTiles(t *testing.T) {
	for f := range fabrics {
		for _, speed := range []float32{3, 6, 10, 15} {
			s := newStage(t)
			var tiles []block
			for i := range 20 {
				tiles = append(tiles, slab(float32(2*i-1), -2, -1, float32(2*i+1), 0, 1))
			}
			s.build(f, tiles...)
			e := s.Spawn(at(0, 0.25, 0.1), physics.Collider{Shape: collide.Sphere(0.25)},
				physics.Dynamic{Mass: 5, Velocity: xAxis.Scale(speed), Spin: zAxis.Scale(-4 * speed)})
			s.near(fmt.Sprintf("on %v at %v m/s the hop", f, speed), s.highest(e, 120), 0.25, 0.001)
		}
	}
}

// highest runs some steps, and returns the greatest height of a body.
func (s *stage) highest(e ecs.Entity, steps int) (top float32) {
	for range steps {
		s.run(1)
		top = max(top, s.position(e).Y)
	}
	return top
}

// A glide is a body that is sent over level ground.
type glide struct {
	prop
	start    transform.Local
	body     physics.Dynamic
	material physics.Material
}

func (c chance) glide(t *testing.T, kind int) glide {
	size, q := c.in(0.1, 0.6), c.heading()
	velocity := c.heading().Rotate(xAxis).Scale([...]float32{0.5, 3, 10, 30}[c.IntN(4)] * c.in(0.5, 1))
	g := glide{prop: c.prop(t, kind%3, size), body: physics.Dynamic{Mass: c.in(1, 50), Velocity: velocity}}
	if c.IntN(2) == 0 {
		g.body.Spin.Y = c.in(-3, 3)
	} else if kind != 1 {
		g.material.Friction = 0.02
	}
	switch kind {
	case 0: // a rolling ball
		g.body.Spin, g.material.Friction = yAxis.Cross(velocity).Scale(1/g.shape.Radius), 0.6
	case 1: // a log
		q = q.Mul(geom.AxisAngle(xAxis, math.Pi/2))
	case 3: // a puck
		g.points = nil
		for i := range 14 {
			g.points = append(g.points, geom.AxisAngle(yAxis, float32(i)*2*math.Pi/7).Rotate(geom.V3(size, float32(i/7)*size/2-size/4, 0)))
		}
		g.shape = made(t)(collide.Hull(g.points))
	case 4: // a character that is a dynamic body
		g.body.Gyration = 100
	}
	g.start = turned(geom.Vec3{Y: -g.tip(q, yAxis.Neg()).Y}, q)
	return g
}

// The same body is sent over tiles and over an endless plane, and must not tell them apart.
func TestJoinsOfLevelGroundAreNotFelt(t *testing.T) {
	const steps = 30
	// Of those that are named, two land so fast that they meet the tiles' rims with
	// their middles, and one is a needle that crosses a gap.
	for seed := range seedsAnd(100, 1191, 3373, 5399) {
		c, f := chanceOf(seed), fabric(seed/5)%fabrics
		g := c.glide(t, seed%5)
		way := geom.BoxOf(geom.Vec3{}, g.body.Velocity.Scale(steps/60.0)).Grow(1.5 + g.body.Velocity.Len()/30)
		tiles := c.tiling(way.Min.X, way.Min.Z, way.Max.X, way.Max.Z, c.in(0.5, 1)*(1+g.body.Velocity.Len()/10))
		if c.IntN(3) == 0 { // it lands first
			g.start.Translation.Y += c.in(0, 0.5)
			g.body.Velocity.Y, g.material.Friction = -c.in(0, 20), 0
		}
		// Up is any way, the origin may be far off, and the tiles may not quite meet.
		frame, gap := geom.At(c.within(float32(100*c.IntN(2)))), 0.001*float32(c.IntN(2))
		if c.IntN(2) == 0 {
			frame.Rotation = c.attitude()
		}
		for i, b := range tiles {
			b.half = b.half.Sub(geom.V3(gap, 0, gap))
			tiles[i] = b.about(geom.Vec3{}, frame.Rotation).shifted(frame.Translation)
		}

		tiled, plain := newStage(t), newStage(t)
		tiled.build(f, tiles...)
		plain.Spawn(transform.Local{TRS: frame}, physics.Collider{Shape: collide.Plane()})
		up, body := frame.Rotation.Rotate(yAxis), g.body
		body.Velocity, body.Spin = frame.Rotation.Rotate(body.Velocity), frame.Rotation.Rotate(body.Spin)
		var heights [2]float32
		var velocities [2]geom.Vec3
		for i, s := range []*stage{tiled, plain} {
			s.physics.Gravity = up.Scale(-gravity)
			start := turned(frame.MulPoint(g.start.Translation), frame.Rotation.Mul(g.start.Rotation))
			e := s.Spawn(start, physics.Collider{Shape: g.shape}, body, g.material)
			for range steps {
				s.run(1)
				if g.body.Velocity.Y == 0 { // how it rattles after landing is chance
					heights[i] = max(heights[i], s.position(e).Sub(frame.Translation).Dot(up))
				}
			}
			velocities[i] = s.dynamic(e).Velocity.Cross(up)
		}
		hop, lost := heights[0]-heights[1], velocities[0].Sub(velocities[1]).Len()
		if hop > 0.002 || lost > 0.02+0.002*body.Velocity.Len() {
			t.Errorf("seed %d: on %v a %v at %.1f hops %v, and its velocity is off by %v", seed, f, g.shape.Kind, g.body.Velocity, hop, lost)
		}
	}
}

func TestKerbsAndGapsAreFelt(t *testing.T) {
	for seed := range seeds(27) {
		c, f, s := chanceOf(seed), fabric(seed/2)%fabrics, newStage(t)
		shape, next := cube, slab(2, -1, -9, 9, c.in(0.01, 0.1), 9)
		if seed%2 == 0 {
			shape, next = ball, slab(c.in(2.2, 2.5), -1, -9, 9, 0, 9)
		}
		s.build(f, slab(-9, -1, -9, 2, 0, 9), next)
		speed := c.in(1, 3)
		e := s.Spawn(at(1.2, 0.5, 0), shape, physics.Material{}, physics.Dynamic{Velocity: xAxis.Scale(speed)})
		s.run(int(90 / speed))
		if v := s.dynamic(e).Velocity.X; v > speed-0.01 {
			t.Errorf("seed %d: on %v a %v goes on at %v of %v m/s", seed, f, shape.Shape.Kind, v, speed)
		}
	}
}
