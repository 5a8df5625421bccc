package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
)

// A building is bodies that should stay where they were put.
type building struct {
	*stage
	starts map[ecs.Entity]geom.Vec3
}

func newBuilding(t *testing.T, ground fabric) building {
	t.Helper()
	s := newStage(t)
	s.build(ground, slab(-30, -1, -30, 30, 0, 30))
	return building{s, map[ecs.Entity]geom.Vec3{}}
}

func (b building) put(p geom.Vec3, q geom.Quat, shape collide.Collider, mass float32) {
	b.starts[b.Spawn(turned(p, q), physics.Collider{Shape: shape}, physics.Dynamic{Mass: mass})] = p
}

// sleepsWithin runs until nothing is awake.
func (s *stage) sleepsWithin(what string, seconds int) {
	s.t.Helper()
	for range 60 * seconds {
		s.run(1)
		if s.physics.Stats().Awake == 0 {
			return
		}
	}
	s.t.Errorf("%s: after %d s, %d bodies are awake", what, seconds, s.physics.Stats().Awake)
}

func (b building) expectRest(what string, seconds int, drift float32) {
	b.t.Helper()
	b.sleepsWithin(what, seconds)
	var worst float32
	for e, start := range b.starts {
		worst = max(worst, b.position(e).Sub(start).Len())
	}
	b.near(what+": the greatest drift", worst, 0, drift)
}

func (b building) pyramid(layers int, side float32, deep bool) {
	for n := layers; n > 0; n-- {
		rows := 1
		if deep {
			rows = n
		}
		for i := range n * rows {
			p := geom.V3(float32(2*(i%n)-n+1)*0.55, float32(layers-n)+0.5, float32(2*(i/n)-rows+1)*0.55)
			b.put(p.Scale(side), geom.IdentityQuat(), collide.Box(cube.Shape.HalfSize.Scale(side)), 10)
		}
	}
}

func TestPyramidsComeToRest(t *testing.T) {
	for _, c := range []struct {
		layers int
		side   float32
		deep   bool
		drift  float32
	}{{14, 1, true, 0.007}, {8, 0.2, true, 0.007}, {30, 1, false, 0.035}, {15, 0.25, false, 0.015}} {
		b := newBuilding(t, ofBoxes)
		b.pyramid(c.layers, c.side, c.deep)
		b.expectRest(fmt.Sprintf("%+v", c), 3, c.drift)
	}
}

func TestAHeavyBoxRestsOnALightOne(t *testing.T) {
	for _, mass := range []float32{10, 30, 100, 1000} {
		for _, half := range []float32{0.1, 0.25, 0.5} {
			b := newBuilding(t, ofBoxes)
			b.put(geom.V3(0, half, 0), geom.IdentityQuat(), collide.Box(geom.V3(half, half, half)), 1)
			b.put(geom.V3(0, 2*half+0.5, 0), geom.IdentityQuat(), cube.Shape, mass)
			b.expectRest(fmt.Sprintf("%v kg on a box of half size %v", mass, half), 3, 0.005)
		}
	}
}

func TestRandomStacksComeToRest(t *testing.T) {
	for seed := range seeds(20) {
		c := chanceOf(seed)
		b, size := newBuilding(t, fabric(seed%3)), c.in(0.15, 0.8)
		spread := []float32{1, 10, 100}[seed/3%3] // of the masses
		var height float32
		for range 2 + c.IntN(9) {
			half := geom.V3(c.in(0.8, 1.2), c.in(0.3, 1), c.in(0.8, 1.2)).Scale(size)
			p := geom.V3(c.in(-0.1, 0.1)*size, height+half.Y, c.in(-0.1, 0.1)*size)
			b.put(p, c.heading(), fabric(c.IntN(2)).shape(t, half), []float32{1, c.in(1, spread), spread}[c.IntN(3)])
			height += 2 * half.Y
		}
		b.expectRest(fmt.Sprint("seed ", seed), 5, 0.02)
	}
}

func TestAHeavyBoxDroppedOnLightOnesCrushesNoneIntoTheGround(t *testing.T) {
	for seed := range seeds(4) {
		c := chanceOf(seed)
		b := newBuilding(t, fabric(seed%3))
		layers := 1 + c.IntN(3)
		for i := range layers {
			b.put(geom.V3(0, 0.25+0.5*float32(i), 0), c.heading(), collide.Box(geom.V3(0.5, 0.25, 0.5)), 1)
		}
		b.run(40)
		load := b.Spawn(turned(geom.V3(0, 0.5*float32(layers)+c.in(0.5, 1.5), 0), c.heading()), cube, physics.Dynamic{Mass: 100})
		b.expectRest(fmt.Sprint("seed ", seed), 4, 0.05)
		b.near(fmt.Sprint("seed ", seed, ": the load's height"), b.position(load).Y, 0.5*float32(layers)+0.5, 0.01)
	}
}

func TestRandomHeapsFallAsleep(t *testing.T) {
	for seed := range seeds(3) {
		c, s := chanceOf(seed), newStage(t)
		s.build(fabric(seed%4), slab(-3, -1, -3, 3, 0, 3),
			slab(-3, 0, -3, -1.5, 20, 3), slab(1.5, 0, -3, 3, 20, 3), slab(-1.5, 0, -3, 1.5, 20, -1.5), slab(-1.5, 0, 1.5, 1.5, 20, 3))
		for i := range 60 {
			half := geom.V3(c.in(0.1, 0.35), c.in(0.1, 0.35), c.in(0.1, 0.35))
			shape := []collide.Collider{collide.Box(half), collide.Sphere(half.X), collide.Capsule(half.X/2, half.Y)}[i%3]
			p := geom.V3(float32(i%2)-0.5, 1+float32(i/4), float32(i/2%2)-0.5).Scale(1.2)
			s.Spawn(turned(p, c.attitude()), physics.Collider{Shape: shape}, physics.Dynamic{Mass: c.in(1, 20)})
		}
		s.sleepsWithin(fmt.Sprint("seed ", seed), 20)
	}
}

func TestAHeavyWeightHangsFromALightChain(t *testing.T) {
	for _, mass := range []float32{10, 20, 30, 100, 300} {
		for _, speed := range []float32{0, 3} {
			s, what := newStage(t), fmt.Sprintf("%v kg at %v m/s", mass, speed)
			chain := s.chain(0, 8, 0.25, 0)
			weight := s.Spawn(at(0, -2.5, 0), ball, physics.Dynamic{Mass: mass, Velocity: xAxis.Scale(speed), Damping: 2, SpinDamping: 2})
			s.Spawn(physics.Joint{A: chain[7], FrameA: frame(0, -0.125, 0), B: weight, FrameB: frame(0, 0.5, 0)})
			s.run(20)
			s.near(what+": the stretch", s.stretch(geom.Vec3{}, chain, 0.25), 0, 0.015)
			if speed == 0 { // else the links hum for long, as a string does
				s.sleepsWithin(what, 2)
			}
		}
	}
}

func TestAHundredTimesItsWeightRestsOnAnyShape(t *testing.T) {
	for f := range fabrics {
		for name, shape := range map[string]collide.Collider{
			"balls": collide.Sphere(0.25), "logs": collide.Capsule(0.25, 0.2), "hulls": ofHulls.shape(t, geom.V3(0.25, 0.25, 0.25)),
		} {
			b := newBuilding(t, f)
			for i := range 4 {
				b.put(geom.V3(float32(i%2*2-1), 0.25, float32(i/2*2-1)), geom.AxisAngle(xAxis, math.Pi/2), shape, 1)
			}
			b.put(geom.V3(0, 0.7, 0), geom.IdentityQuat(), collide.Box(geom.V3(1.5, 0.2, 1.5)), 400)
			b.expectRest(fmt.Sprint(name, " on ", f), 3, 0.005)
		}
	}
}
