package physics_test

import (
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// Friction tips a body onto its leading edge, and so presses that into each join.
func TestARoughBoxSlidesOverTilesAsFarAsOverAPlane(t *testing.T) {
	for seed := range seeds(20) {
		c, f := chanceOf(seed), fabric(seed)%fabrics
		half, velocity := geom.V3(c.in(0.2, 0.6), c.in(0.02, 0.15), c.in(0.2, 0.6)), c.heading().Rotate(xAxis).Scale(c.in(2, 6))
		s := newStage(t)
		s.build(f, c.tiling(-4.5, -4.5, 4.5, 4.5, c.in(0.6, 2))...)
		e := s.Spawn(turned(geom.Vec3{Y: half.Y}, c.heading()), physics.Collider{Shape: ofBoxes.shape(t, half)}, physics.Dynamic{Mass: c.in(1, 100), Velocity: velocity})
		top, want := s.highest(e, 70), velocity.Scale(velocity.Len()/(2*0.6*gravity))
		if miss := s.position(e).Sub(want).Mul(geom.V3(1, 0, 1)).Len(); top > half.Y+0.002 || miss > 0.02+0.03*want.Len() {
			t.Errorf("seed %d: on %v it hops %v, and stops %v from %v", seed, f, top-half.Y, miss, want)
		}
	}
}

func TestJoinsOfWallsAndOfMovingFloorsAreNotFelt(t *testing.T) {
	for seed := range seeds(24) {
		c, f, s := chanceOf(seed), fabric(seed/3)%ofOneMesh, newStage(t)
		g := c.glide(t, seed%3)
		speed, upright := c.in(1, 8), geom.AxisAngle(xAxis, 1.5707964)
		// The body lies in the angle of a tiled floor and a tiled wall, and leans on both.
		s.physics.Gravity.Z = -3
		level := s.Spawn(at(0, 0, 0), physics.Kinematic{})
		blocks := c.tiling(-2, -0.5, 7, 2, 1)
		for _, b := range c.tiling(-2, -2, 7, 0, 1) {
			blocks = append(blocks, b.about(geom.Vec3{}, upright))
		}
		for _, b := range blocks {
			s.Spawn(turned(b.centre, b.rotation), physics.Collider{Shape: f.shape(t, b.half)}, transform.Parent{Entity: level})
		}
		g.start.Translation.Z = -g.tip(g.start.Rotation, zAxis.Neg()).Z
		var drift float32 // it is the level that moves, or the body
		if seed%2 == 0 {
			drift = -speed
		}
		e := s.Spawn(g.start, physics.Collider{Shape: g.shape}, physics.Material{}, physics.Dynamic{Velocity: geom.Vec3{X: speed + drift}})
		for step := range 30 {
			ecs.Set(s.World, level, at(drift*float32(step)/60, 0, 0))
			s.run(1)
		}
		if lost := speed + drift - s.dynamic(e).Velocity.X; geom.Abs(lost) > 0.02 {
			t.Errorf("seed %d: along %v a %v loses %v of %v m/s", seed, f, g.shape.Kind, lost, speed)
		}
	}
}

// Where a slope meets the floor, a body without friction turns the corner. It loses what that
// takes, and what sets it rocking.
func TestASlopeJoinsTheFloorSmoothly(t *testing.T) {
	for seed := range seeds(32) {
		c, f, s := chanceOf(seed), fabric(seed/4)%fabrics, newStage(t)
		angle, speed := c.in(0.05, 0.3), c.in(2, 6)
		blocks := c.tiling(-3, -2, 2, 2, 1)
		for _, b := range c.tiling(2, -2, 8, 2, 1) {
			blocks = append(blocks, b.about(geom.Vec3{X: 2}, geom.AxisAngle(zAxis, angle)))
		}
		s.build(f, blocks...)
		g := c.glide(t, seed%4)
		e := s.Spawn(g.start, physics.Collider{Shape: g.shape}, physics.Material{}, physics.Dynamic{Velocity: geom.Vec3{X: speed}})
		s.run(int(60 * 3.5 / speed))
		d, rise := s.dynamic(e), s.position(e).Y-g.start.Translation.Y
		kept := (d.Velocity.Dot(d.Velocity) + 2*gravity*rise) / (speed * speed)
		if cos := geom.Cos(angle); kept > 1.01 || kept < cos*cos*cos*cos-0.15 || geom.Abs(d.Velocity.Z) > 0.02 {
			t.Errorf("seed %d: on %v a %v keeps %v of its energy at a slope of %v, and has %v", seed, f, g.shape.Kind, kept, angle, d.Velocity)
		}
	}
}

func TestBodiesComeToRestOnBumpyGround(t *testing.T) {
	// In those that are named, a body lies on ridges with more points than a manifold holds.
	for seed := range seedsAnd(1, 26, 70, 98) {
		c, s := chanceOf(seed), newStage(t)
		ground, place := terrain(t, 24, func(_, _ float32) float32 { return c.in(0, 0.25) }), at(0, 0, 0)
		place.Scale = geom.V3(1, 1, 1).Scale([...]float32{0.5, 1}[seed%2])
		s.Spawn(place, ground)
		var bodies []ecs.Entity
		for i := range 36 {
			p := c.prop(t, i%solidProps, c.in(0.3, 0.9))
			start := turned(geom.V3(float32(i%6)*3-7.5, 1.8, float32(i/6)*3-7.5), c.attitude())
			bodies = append(bodies, s.Spawn(start, physics.Collider{Shape: p.shape, Layers: 1}, physics.Material{Friction: 0.6, Rolling: 0.1}, physics.Dynamic{}))
		}
		s.run(600)
		// A round body may still be rolling down a slope that barely overcomes its resistance.
		for i, e := range bodies {
			for was := s.position(e).Y + 1; i%solidProps < 2 && !s.dynamic(e).Asleep && s.position(e).Y < was; {
				was = s.position(e).Y
				s.run(60)
			}
		}
		for i, e := range bodies {
			at, shape := s.local(e), get[physics.Collider](s, e).Shape
			hits, err := s.physics.AppendTouching(nil, collide.Probe{Shape: shape, Position: at.Translation, Rotation: at.Rotation, Ignore: 1}, 1)
			if err != nil || len(hits) == 0 || geom.Abs(hits[0].Distance) > 0.004 || !s.dynamic(e).Asleep {
				t.Errorf("seed %d: %v %d has %+v, beside %+v (%v)", seed, shape.Kind, i, s.dynamic(e), hits[:min(len(hits), 1)], err)
			}
		}
	}
}
