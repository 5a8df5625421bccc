package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

var xAxis, yAxis, zAxis = geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}

// benchPile drops 100 limp dolls into a shaft, where they make one island.
func benchPile(b *bench) {
	timeYard(b, 200, "mean joint gap", 1.6, func(y *yard) {
		for _, side := range []float32{-2.7, 2.7} {
			y.box(geom.V3(0.5, 8, 3.5), geom.V3(side, 8, 0))
			y.box(geom.V3(3.5, 8, 0.5), geom.V3(0, 8, side))
		}
		for i := range 100 {
			at := geom.V3((float32(i%2)-0.5)*2.1+y.between(-0.1, 0.1), 0.3+0.35*float32(i/4), (float32(i/2%2)-0.5)*2.1+y.between(-0.1, 0.1))
			y.doll(at, geom.AxisAngle(yAxis, y.between(0, 2*math.Pi)).Mul(geom.AxisAngle(xAxis, math.Pi/2)))
		}
	})
}

// benchLimpRagdolls topples 1,000 dolls that are too far apart to meet.
func benchLimpRagdolls(b *bench) {
	timeYard(b, 60, "mean joint gap", 0.2, func(y *yard) {
		for i := range 1000 {
			tilt := geom.AxisAngle(xAxis, y.between(0.5, 1.3)*float32(2*y.random.IntN(2)-1)).Mul(geom.AxisAngle(zAxis, y.between(-0.3, 0.3)))
			y.doll(geom.V3((float32(i%32)-15.5)*3, 1, (float32(i/32)-15.5)*3), geom.AxisAngle(yAxis, y.between(0, 2*math.Pi)).Mul(tilt))
		}
	})
}

// benchPyramid stands 1,015 boxes in 14 layers.
func benchPyramid(b *bench) {
	timeYard(b, 120, "drift of the top", 7, func(y *yard) {
		for n := 14; n > 0; n-- {
			for i := range n * n {
				middle := float32(n-1) / 2
				y.start = geom.V3((float32(i/n)-middle)*1.1, 14.5-float32(n), (float32(i%n)-middle)*1.1)
				y.top = y.box(geom.V3(0.5, 0.5, 0.5), y.start, physics.Dynamic{Mass: 10})
			}
		}
	})
}

// timeYard reports the mean step of a scene from its start, with sleeping off, on
// one worker and on two. The flaw that it ends with may be so many millimetres.
func timeYard(b *bench, steps int, flaw string, allowed float64, fill func(*yard)) {
	var yards [2]*yard
	var timings []timing
	for i := range yards {
		y := &yard{}
		yards[i] = y
		defer y.close()
		timings = append(timings, timing{
			name: fmt.Sprint("workers=", i+1), per: steps, unit: "step", target: peer("level with Box3D and Jolt"),
			reset: func() {
				y.open(i + 1)
				fill(y)
			},
			run: func() {
				for range steps {
					b.must(y.world.Update(time.Second / 60))
				}
			},
		})
	}
	b.measure(timings...)
	b.check(yards[0].world.Hash() == yards[1].world.Hash(), "one worker and two give different results")
	b.figure(flaw, 1000*float64(yards[0].flaw()), "mm", upTo(allowed))
}

// A yard is bodies on level ground.
type yard struct {
	world  *ecs.World
	random *rand.Rand
	joints []physics.Joint
	top    ecs.Entity // of a stack
	start  geom.Vec3  // of that
}

func (y *yard) open(workers int) {
	y.close()
	*y = yard{world: ecs.NewWorld(ecs.Workers(workers)), random: rand.New(rand.NewPCG(1, 0))}
	physics.AddSystems(y.world.Root())
	ecs.Resource[physics.World](y.world).SleepSpeed = 0
	y.box(geom.V3(60, 1, 60), geom.V3(0, -1, 0))
}

func (y *yard) close() {
	if y.world != nil {
		y.world.Close()
	}
}

func (y *yard) between(lo, hi float32) float32 { return lo + (hi-lo)*y.random.Float32() }

// plain has no rolling resistance, as is the default of other engines.
var plain = physics.Material{Friction: 0.6}

func (y *yard) box(half, at geom.Vec3, more ...any) ecs.Entity {
	return y.world.Spawn(append(more, transform.At(at.X, at.Y, at.Z), physics.Collider{Shape: collide.Box(half)}, plain)...)
}

// doll adds a figure of 11 capsules in a T pose.
func (y *yard) doll(at geom.Vec3, turn geom.Quat) {
	type part struct {
		entity ecs.Entity
		centre geom.Vec3
		back   geom.Quat
	}
	limb := func(radius, half, mass float32, centre geom.Vec3, q geom.Quat) part {
		p := at.Add(turn.Rotate(centre.Sub(geom.Vec3{Y: 0.9})))
		local := transform.At(p.X, p.Y, p.Z)
		local.Rotation = turn.Mul(q)
		e := y.world.Spawn(local, physics.Collider{Shape: collide.Capsule(radius, half)}, plain, physics.Dynamic{Mass: mass})
		return part{e, centre, q.Conjugate()}
	}
	join := func(a, b part, pivot geom.Vec3, axes geom.Quat, cone, twist float32) {
		frame := func(p part) physics.Frame {
			return physics.Frame{Position: p.back.Rotate(pivot.Sub(p.centre)), Rotation: p.back.Mul(axes)}
		}
		j := physics.Joint{A: a.entity, B: b.entity, FrameA: frame(a), FrameB: frame(b), Cone: cone, Twist: physics.Limit{Min: -twist, Max: twist}}
		if cone == 0 {
			j.Kind, j.Twist.Min = physics.Hinge, -0.05
		}
		y.world.Spawn(j)
		y.joints = append(y.joints, j)
	}
	level, up, down := geom.IdentityQuat(), geom.AxisAngle(zAxis, math.Pi/2), geom.AxisAngle(zAxis, -math.Pi/2)
	hips, chest := limb(0.12, 0.06, 12, geom.V3(0, 1, 0), up), limb(0.13, 0.08, 20, geom.V3(0, 1.32, 0), level)
	join(hips, chest, geom.V3(0, 1.12, 0), up, 0.5, 0.4)
	join(chest, limb(0.1, 0.02, 5, geom.V3(0, 1.68, 0), level), geom.V3(0, 1.55, 0), up, 0.6, 0.7)
	for _, side := range []struct {
		x               float32
		shoulder, elbow geom.Quat
	}{{1, level, down}, {-1, geom.AxisAngle(yAxis, math.Pi), up}} {
		place := func(out, height float32) geom.Vec3 { return geom.V3(side.x*out, height, 0) }
		arm, forearm := limb(0.05, 0.1, 2.5, place(0.33, 1.45), up), limb(0.045, 0.11, 2, place(0.635, 1.45), up)
		thigh, shin := limb(0.075, 0.14, 8, place(0.1, 0.69), level), limb(0.06, 0.16, 4.5, place(0.1, 0.25), level)
		join(chest, arm, place(0.18, 1.45), side.shoulder, 1.3, 0.7)
		join(arm, forearm, place(0.48, 1.45), side.elbow, 0, 2.3)
		join(hips, thigh, place(0.1, 0.9), down, 1, 0.4)
		join(thigh, shin, place(0.1, 0.47), level, 0, 2.3)
	}
}

// flaw returns the mean gap in the joints or, if there are none, how far the top has moved.
func (y *yard) flaw() (metres float32) {
	point := func(e ecs.Entity, p geom.Vec3) geom.Vec3 {
		local, _ := ecs.Get[transform.Local](y.world, e)
		return local.MulPoint(p)
	}
	if len(y.joints) == 0 {
		return point(y.top, geom.Vec3{}).Sub(y.start).Len()
	}
	for _, j := range y.joints {
		metres += point(j.A, j.FrameA.Position).Sub(point(j.B, j.FrameB.Position)).Len()
	}
	return metres / float32(len(y.joints))
}
