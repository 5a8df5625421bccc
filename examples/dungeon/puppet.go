package main

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// The hero's model is a puppet of capsules, so that the example needs no file. With a model from
// package gltf, physics.FitLimbs gives the limbs, and package anim takes the place of Swing.

// Swing turns a bone to and fro as its hero walks.
type Swing struct {
	Hero  ecs.Entity
	Angle float32
}

// spawnPuppet adds bones below a hero, whose origin is at the hips, and returns their limbs.
func spawnPuppet(w *ecs.World, hero ecs.Entity) (limbs []physics.Limb) {
	// A bone's capsule runs up from it, or down if its length is negative.
	bone := func(parent ecs.Entity, x, y, length, radius, mass, swing float32) ecs.Entity {
		e := w.Spawn(transform.At(x, y, 0), transform.World{}, transform.Interpolated{}, transform.Parent{Entity: parent}, Swing{hero, swing})
		limbs = append(limbs, physics.Limb{
			Bone: e, Mass: mass, Offset: physics.Frame{Position: geom.Vec3{Y: length / 2}},
			Collider: physics.Collider{Shape: collide.Capsule(radius, geom.Abs(length)/2-radius), Layers: limbLayer},
			Axis:     geom.Between(geom.Vec3{X: 1}, geom.Vec3{Y: 1}), Cone: 1, Twist: physics.Limit{Min: -0.4, Max: 0.4},
		})
		return e
	}
	trunk := bone(hero, 0, 0, 0.6, 0.15, 6, 0)
	bone(trunk, 0, 0.62, 0.26, 0.11, 1, 0)
	for _, side := range []float32{1, -1} {
		bone(trunk, 0.23*side, 0.52, -0.6, 0.05, 1, 0.4*side)
		thigh := bone(trunk, 0.1*side, 0, -0.45, 0.08, 2, -0.5*side)
		bone(thigh, 0, -0.45, -0.44, 0.06, 1, 0)
	}
	return limbs
}

type animate struct {
	ecs.Query
	Swing  ecs.Read[Swing]
	Local  ecs.Write[transform.Local]
	Heroes ecs.Lookup[Hero]
}

func (j *animate) UpdateParallel(c ecs.Chunk) {
	locals := j.Local.Write(c)
	for i, swing := range j.Swing.Read(c) {
		hero, _ := j.Heroes.Get(swing.Hero)
		locals[i].Rotation = geom.AxisAngle(geom.Vec3{X: 1}, swing.Angle*geom.Sin(3*hero.Walked))
	}
}
