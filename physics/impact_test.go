package physics_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// A cell is a closed room with thin walls, from which nothing can get out.
type cell struct {
	*stage
	turn geom.Quat
}

const cellHalf = 3

func newCell(t *testing.T, c chance) cell {
	t.Helper()
	room := cell{newStage(t), c.attitude()}
	f := fabric(c.IntN(int(fabrics)))
	if f == ofOneMesh { // of no thickness at all
		room.build(f, block{half: geom.V3(cellHalf, cellHalf, cellHalf), rotation: room.turn})
		return room
	}
	thickness := c.in(0.002, 0.05)
	for _, axis := range []geom.Vec3{xAxis, yAxis, zAxis, xAxis.Neg(), yAxis.Neg(), zAxis.Neg()} {
		half := geom.V3(1, 1, 1).Sub(axis.Abs()).Scale(cellHalf+1).AddScaled(axis.Abs(), thickness)
		room.build(f, block{room.turn.Rotate(axis.Scale(cellHalf + thickness)), half, room.turn})
	}
	return room
}

// holds runs the cell, and checks on every step that some points of a body are in it.
func (c cell) holds(what string, steps int, e ecs.Entity, points ...geom.Vec3) {
	c.t.Helper()
	for step := range steps {
		c.run(1)
		for _, point := range points {
			if p := c.turn.Conjugate().Rotate(c.local(e).MulPoint(point)).Abs(); !(max(p.X, p.Y, p.Z) < cellHalf+0.03) {
				c.t.Errorf("%s: in step %d its point %v is outside, at %v", what, step, point, p)
				return
			}
		}
	}
}

// missile returns a shape that may be small, long or flat, and points on its axis.
func (c chance) missile(t *testing.T) (physics.Collider, []geom.Vec3) {
	t.Helper()
	thin, long := c.in(0.01, 0.1), c.in(0.1, 1)
	ends := []geom.Vec3{{}, {Y: long}, {Y: -long}}
	switch c.IntN(5) {
	case 0:
		return physics.Collider{Shape: collide.Sphere(thin)}, ends[:1]
	case 1:
		return physics.Collider{Shape: collide.Capsule(thin, long)}, ends
	case 2:
		return physics.Collider{Shape: collide.Box(geom.V3(thin, long, c.in(0.1, 0.6)))}, ends
	default:
		return physics.Collider{Shape: fabric(c.IntN(2)).shape(t, geom.V3(thin, long, thin))}, ends
	}
}

func TestRandomShotsStayInACell(t *testing.T) {
	for seed := range seeds(50) {
		c := chanceOf(seed)
		room := newCell(t, c)
		room.physics.Substeps = 3 << c.IntN(4)
		shape, points := c.missile(t)
		shot := room.Spawn(turned(c.within(0.9), c.attitude()), shape, physics.Material{Friction: c.in(0, 1), Restitution: c.in(0, 1)},
			physics.Dynamic{Velocity: c.within(1).Normalize().Scale(c.in(5, 400)), Spin: c.within(c.in(0, 17) * float32(room.physics.Substeps))})
		room.holds(fmt.Sprint("seed ", seed), 40, shot, points...)
	}
}

func TestRandomBlowsDriveNothingThroughAWall(t *testing.T) {
	for seed := range seeds(50) {
		c := chanceOf(seed)
		room := newCell(t, c)
		room.physics.Gravity = geom.Vec3{}
		shape, points := c.missile(t)
		along := room.turn.Rotate(xAxis)
		p := along.Scale(cellHalf - shape.Shape.Bounds().Max.X - c.in(0, 0.3))
		target := room.Spawn(turned(p, room.turn), shape, physics.Dynamic{Mass: c.in(0.1, 2)})
		room.run(c.IntN(2) * 40) // it may be asleep
		hammer := room.Spawn(turned(p.AddScaled(along, -c.in(1.5, 3)).Add(c.within(0.1)), c.attitude()),
			physics.Collider{Shape: []collide.Collider{collide.Sphere(0.3), cube.Shape}[c.IntN(2)]},
			physics.Dynamic{Mass: c.in(5, 100), Velocity: along.Scale(c.in(5, 150))})
		room.holds(fmt.Sprint("seed ", seed), 40, target, points[0])
		room.holds(fmt.Sprint("the hammer of seed ", seed), 1, hammer, geom.Vec3{})
	}
}

func TestRandomCompoundsAndChainsStayInACell(t *testing.T) {
	for seed := range seeds(14) {
		c := chanceOf(seed)
		room := newCell(t, c)
		flung := physics.Dynamic{Velocity: c.within(100), Spin: c.within(40)}
		root := room.Spawn(at(0, 0, 0), flung, physics.Collider{Shape: collide.Sphere(0.05)})
		tips := []geom.Vec3{{}}
		for range 3 {
			tips = append(tips, c.within(0.8))
			room.Spawn(turned(tips[len(tips)-1], c.attitude()), transform.Parent{Entity: root}, physics.Collider{Shape: collide.Box(geom.V3(0.05, 0.03, 0.1))})
		}
		if seed%2 == 0 {
			room.holds(fmt.Sprint("seed ", seed), 40, root, tips...)
			continue
		}
		room.holds(fmt.Sprint("the chain of seed ", seed), 40, room.chain(root, 4, 0.3, 0)[3], geom.Vec3{})
	}
}

func TestAStruckBallStaysOnItsSideOfAWall(t *testing.T) {
	for _, wall := range []physics.Collider{terrain(t, 2, flat), {Shape: collide.Box(geom.V3(2, 0.05, 2))}} {
		for _, speed := range []float32{10, 20, 40} {
			for i := range 20 {
				s := newStage(t)
				s.physics.Gravity = geom.Vec3{}
				s.Spawn(at(0, 0, 0), wall)
				struck := s.Spawn(at(0.3, 0.2, 0.1), physics.Collider{Shape: collide.Sphere(0.1)}, physics.Dynamic{Mass: 0.5})
				s.Spawn(at(0.3, 3+speed*float32(i)/1200, 0.1), physics.Collider{Shape: collide.Sphere(0.3)}, physics.Dynamic{Mass: 20, Velocity: yAxis.Scale(-speed)})
				s.run(40)
				if p := s.position(struck); p.Y < 0 {
					t.Errorf("struck at %v m/s, it is behind a %v, at %v", speed, wall.Shape.Kind, p)
				}
			}
		}
	}
}

func TestASpinningBladeHitsAThinPost(t *testing.T) {
	for seed := range seeds(14) {
		c, s := chanceOf(seed), newStage(t)
		s.physics.Gravity = geom.Vec3{}
		s.build(fabric(seed%4), slab(-0.01, -5, 0.8, 0.01, 5, 0.82))
		s.physics.Substeps = 6 << c.IntN(3) // more of which allow several turns in a step
		spin := c.in(2, 28) * float32(s.physics.Substeps)
		blade := s.Spawn(turned(geom.Vec3{}, geom.AxisAngle(yAxis, c.in(-1, 1))), physics.Collider{Shape: collide.Box(geom.V3(1, 0.01, 0.01))},
			physics.Dynamic{Spin: yAxis.Scale(spin)}, physics.Lock{Move: physics.AllAxes, Turn: physics.AxisX | physics.AxisZ})
		for range 30 {
			s.run(1)
			if s.local(blade).Rotation.Rotate(xAxis).X < 0 {
				t.Fatalf("seed %d: at %v rad/s the blade has passed the post", seed, spin)
			}
		}
	}
}

func TestAKinematicPressDrivesNothingThroughTheFloor(t *testing.T) {
	for seed := range seeds(7) {
		c, s := chanceOf(seed), newStage(t)
		s.build(fabric(seed%4), slab(-50, -0.01, -50, 50, 0, 50))
		shape, _ := c.missile(t)
		e := s.Spawn(turned(yAxis.Scale(1.2), c.attitude()), shape, physics.Dynamic{})
		press, speed := s.Spawn(at(0, 3, 0), physics.Collider{Shape: collide.Box(geom.V3(2, 0.5, 2))}, physics.Kinematic{}), c.in(0.05, 0.5)
		for i := range 300 {
			ecs.Set(s.World, press, at(0, max(3-speed*float32(i), 0.5), 0))
			s.run(1)
			if p := s.position(e); p.Y < 0 && p.Len() < 40 {
				t.Fatalf("seed %d: it is at %v", seed, p)
			}
		}
	}
}
