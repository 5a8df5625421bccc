package physics_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/effort"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// A walker is a character on a stage.
type walker struct {
	*stage
	entity ecs.Entity
	shape  collide.Collider
}

var (
	person   = collide.Capsule(0.4, 0.5)
	figures  = []collide.Collider{person, collide.Box(geom.V3(0.4, 0.9, 0.4)), collide.Sphere(0.4)}
	pavement = slab(-30, -1, -30, 30, 0, 30)
)

// walker adds a character whose feet are at a point.
func (s *stage) walker(shape collide.Collider, feet geom.Vec3) walker {
	start := at(feet.X, feet.Y+shape.Radius+shape.HalfSize.Y, feet.Z)
	return walker{s, s.Spawn(start, physics.Collider{Shape: shape}, physics.Kinematic{}, physics.Controller{StepHeight: 0.3}), shape}
}

func (w walker) controller() physics.Controller       { return get[physics.Controller](w.stage, w.entity) }
func (w walker) set(change func(*physics.Controller)) { edit(w.stage, w.entity, change) }

func (w walker) feet() geom.Vec3 {
	return w.position(w.entity).AddScaled(yAxis, -w.shape.Radius-w.shape.HalfSize.Y)
}

// walk returns the number of steps that ended in the air.
func (w walker) walk(velocity geom.Vec3, steps int) (airborne int) {
	w.t.Helper()
	w.set(func(c *physics.Controller) { c.Walk = velocity })
	for range steps {
		w.run(1)
		if w.controller().Ground == 0 {
			airborne++
		}
	}
	return airborne
}

// everyWalker runs a test for each shape of character in each fabric, from the origin. A quick run has one shape in each.
func everyWalker(t *testing.T, name string, level []block, test func(w walker)) {
	for f := range fabrics {
		for i, shape := range figures {
			if i != int(f)%len(figures) && !effort.Thorough() {
				continue
			}
			t.Run(fmt.Sprintf("%s/%v on %v", name, shape.Kind, f), func(t *testing.T) {
				s := newStage(t)
				s.build(f, level...)
				w := s.walker(shape, geom.Vec3{})
				w.run(2)
				test(w)
			})
		}
	}
}

func TestAControllerCrossesTilesAtItsSpeed(t *testing.T) {
	for seed := range seeds(3) {
		c := chanceOf(seed)
		velocity := c.heading().Rotate(xAxis).Scale(c.in(0.5, 8))
		everyWalker(t, "tiles", c.tiling(-9, -9, 9, 9, 2), func(w walker) {
			for range 60 {
				from := w.feet()
				w.near("the time in the air", float32(w.walk(velocity, 1)), 0, 0)
				w.nearPoint("a stride", w.feet().Sub(from), velocity.Scale(1.0/60), 1e-5)
			}
			w.near("the height", w.feet().Y, 0, 0.003)
		})
	}
}

func TestAControllerSlidesAlongWallsAndStopsInCorners(t *testing.T) {
	level := []block{pavement, slab(-9, 0, 1, 3, 3, 2), slab(3, 0, 1, 6, 3, 2), slab(6, 0, 1, 20, 3, 2),
		slab(-9, 0, 0, 20, 3, 1).about(geom.V3(14, 0, 1), geom.AxisAngle(yAxis, -0.4)).shifted(geom.Vec3{Z: -1.1})}
	everyWalker(t, "wedge", level, func(w walker) {
		w.walk(geom.V3(4, 0, 3), 120)
		w.nearPoint("the place at the wall", w.feet(), geom.V3(8, 0, 0.6), 0.005)
		w.walk(geom.V3(4, 0, 3), 200)
		stop := w.feet()
		for range 10 {
			w.walk(geom.V3(4, 0, 3), 1)
			w.nearPoint("the place in the corner", w.feet(), stop, 1e-4)
		}
		w.walk(geom.V3(-2, 0, 0), 30)
		w.near("the way back out", stop.X-w.feet().X, 1, 0.005)
	})
}

func (b block) shifted(by geom.Vec3) block { return block{b.centre.Add(by), b.half, b.rotation} }

func TestAControllerClimbsStepsUpToItsStepHeight(t *testing.T) {
	heights := []float32{0.3, 0.32, 0.02, 0.15, 0.6}
	for speed, heights := range map[float32][]float32{0.1: heights[:2], 1.5: heights, 9: heights} {
		for _, height := range heights {
			everyWalker(t, fmt.Sprint(height, " m at ", speed), []block{pavement, slab(0.6, 0, -9, 9, height, 9)}, func(w walker) {
				steps := int(1.5 / speed * 60)
				airborne := w.walk(geom.V3(speed, 0, speed/2), steps)
				if height > 0.3 {
					w.near("the height", w.feet().Y, 0, 0.005)
					w.near("the way along the step", w.feet().Z, 0.75, 0.02)
					return
				}
				w.near("the height", w.feet().Y, height, 0.005)
				w.near("the distance", w.feet().X, 1.5, 0.05)
				airborne += w.walk(geom.V3(-speed, 0, 0), steps)
				w.near("the height afterwards", w.feet().Y, 0, 0.005)
				w.near("the time in the air", float32(airborne), 0, 0)
			})
		}
	}
}

func TestAControllerTakesStairsWithoutLeavingThem(t *testing.T) {
	for _, rise := range []float32{0.17, 0.28} {
		for _, bevel := range []float32{0, 0.03} {
			level := []block{pavement}
			for i := range 10 {
				x, y := 1+0.28*float32(i), rise*float32(i+1)
				level = append(level, slab(x, 0, -3, 20, y-2*bevel, 3), slab(x+bevel, 0, -3, 20, y, 3))
			}
			for _, speed := range []float32{1, 6} {
				everyWalker(t, fmt.Sprint(rise, bevel, speed), level, func(w walker) {
					airborne := w.walk(geom.Vec3{X: speed}, int(300/speed))
					w.nearPoint("the top", w.feet(), geom.V3(5, 10*rise, 0), 0.15)
					airborne += w.walk(geom.Vec3{X: -speed}, int(300/speed))
					w.nearPoint("the bottom", w.feet(), geom.Vec3{}, 0.15)
					w.near("the time in the air", float32(airborne), 0, 0)
				})
			}
		}
	}
}

func TestAControllerStopsAtALowLintel(t *testing.T) {
	s := newStage(t)
	s.build(ofBoxes, pavement, slab(2, 0, -9, 9, 0.2, 9), slab(2, 1.9, -9, 9, 3, 9))
	w := s.walker(person, geom.Vec3{})
	w.walk(geom.Vec3{X: 3}, 120)
	if x := w.feet().X; x < 1.6 || x > 2 {
		t.Errorf("it is at x = %v, want it at the doorway", x)
	}
}

func TestAControllerKeepsToGentleSlopes(t *testing.T) {
	for _, angle := range []float32{0.2, math.Pi / 4} {
		everyWalker(t, fmt.Sprint(angle), []block{pavement, ramp(1, 20, angle)}, func(w walker) {
			airborne := w.walk(geom.V3(6, 0, 2), 60)
			stop := w.feet()
			w.nearPoint("the place on the map", stop.Mul(geom.V3(1, 0, 1)), geom.V3(6, 0, 2), 0.01)
			w.near("the slope under it", geom.Acos(w.controller().Normal.Y), angle, 1e-3)
			airborne += w.walk(geom.Vec3{}, 60)
			w.nearPoint("the place after standing", w.feet(), stop, 0)
			airborne += w.walk(geom.V3(-12, 0, -4), 30)
			w.nearPoint("the way back", w.feet(), geom.Vec3{}, 0.01)
			w.near("the time in the air", float32(airborne), 0, 0)
		})
	}
}

func TestAControllerCannotStayOnSteepSlopes(t *testing.T) {
	for _, angle := range []float32{0.85, 1.3} {
		everyWalker(t, fmt.Sprint(angle), []block{pavement, ramp(1, 20, angle)}, func(w walker) {
			for _, speed := range []float32{0.05, 8} {
				w.near("the time in the air", float32(w.walk(geom.V3(speed, 0, 1), 60)), 0, 0)
				w.near("the height", w.feet().Y, 0, 0.01)
			}
			w.near("the way along its foot", w.feet().Z, 2, 0.02)
			for range 200 { // it jumps as often as it can
				w.set(func(c *physics.Controller) {
					if c.Ground != 0 {
						c.Velocity.Y = 4
					}
				})
				if w.walk(geom.Vec3{X: 8}, 1); w.feet().Y > 0.83 {
					w.t.Fatalf("it has got to a height of %v by jumps of 0.82", w.feet().Y)
				}
			}
			ecs.Set(w.World, w.entity, at(2, 8, 0))
			w.walk(geom.Vec3{}, 150)
			w.near("the height after sliding down", w.feet().Y, 0, 0.01)
		})
	}
}

func TestAControllerStandsInACrevice(t *testing.T) {
	bank := ramp(0, 9, 1.1).shifted(geom.Vec3{Y: -2})
	everyWalker(t, "crevice", []block{bank, bank.about(geom.Vec3{}, geom.AxisAngle(yAxis, math.Pi))}, func(w walker) {
		w.run(60)
		w.near("the time in the air", float32(w.walk(geom.Vec3{Z: 2}, 60)), 0, 0)
		w.near("the way along it", w.feet().Z, 2, 0.01)
	})
}

func TestAControllerJumpsAndFalls(t *testing.T) {
	everyWalker(t, "jump", []block{slab(-9, -0.01, -9, 9, 0, 9), slab(3, 2.3, -9, 9, 2.31, 9)}, func(w walker) {
		w.set(func(c *physics.Controller) { c.Velocity.Y = gravity / 2 })
		w.run(30)
		w.near("the top of a jump", w.feet().Y, gravity/8, 0.005)
		w.near("the time to come down", float32(w.walk(geom.Vec3{}, 60)), 30, 1)

		w.walk(geom.Vec3{X: 5}, 60)
		w.set(func(c *physics.Controller) { c.Velocity.Y = 300 })
		w.walk(geom.Vec3{}, 1)
		w.near("the head under a ceiling", 2*w.position(w.entity).Y-w.feet().Y, 2.3, 0.005)
		w.near("the speed there", w.controller().Velocity.Y, 0, 0.1)
		w.set(func(c *physics.Controller) { c.Velocity.Y = -3000 })
		w.run(1)
		w.near("the height after a plunge", w.feet().Y, 0, 0.005)

		w.walk(geom.Vec3{X: 5}, 90)
		if c := w.controller(); c.Ground != 0 || c.Velocity.Y > -5 {
			w.t.Errorf("past the edge it has %+v", c)
		}
	})
}

func TestAControllerComesOutOfTheGround(t *testing.T) {
	for _, depth := range []float32{0.1, 0.5, 1} { // of the way to its middle
		everyWalker(t, fmt.Sprint(depth), chanceOf(1).tiling(-2, -2, 2, 2, 0.5), func(w walker) {
			ecs.Set(w.World, w.entity, at(0, w.position(w.entity).Y*(1-depth), 0))
			w.run(3)
			w.near("the height", w.feet().Y, 0, 0.005)
		})
	}
}

func TestAControllerRidesPlatforms(t *testing.T) {
	for name, path := range map[string]func(time float32) transform.Local{
		"ferry":     func(t float32) transform.Local { return at(5*geom.Sin(2*t), 0, 3*t) },
		"lift":      func(t float32) transform.Local { return at(0, 4*geom.Sin(5*t), 0) }, // it outruns gravity
		"turntable": func(t float32) transform.Local { return turned(geom.Vec3{}, geom.AxisAngle(yAxis, 3*t)) },
		"deck": func(t float32) transform.Local {
			return turned(geom.Vec3{X: t}, geom.AxisAngle(zAxis, 0.2*geom.Sin(t)))
		},
	} {
		for f := range ofOneMesh {
			s := newStage(t)
			platform := s.Spawn(path(0), physics.Collider{Shape: f.shape(t, geom.V3(4, 0.1, 4))}, physics.Kinematic{})
			w := s.walker(person, geom.V3(2, 0.1, 1))
			w.run(2)
			for i := range 300 {
				to := path(float32(i) / 60)
				ecs.Set(s.World, platform, to)
				w.run(1)
				if want := to.MulPoint(geom.V3(2, 0.1, 1)); w.controller().Ground != platform || w.feet().Sub(want).Len() > 0.02 {
					t.Fatalf("%s of %v, step %d: it is at %v on %v, want %v", name, f, i, w.feet(), w.controller().Ground, want)
				}
			}
			want := xAxis
			if name == "turntable" {
				want = s.local(platform).Rotation.Rotate(xAxis)
			}
			s.nearPoint(name+": the way that it faces", s.local(w.entity).Rotation.Rotate(xAxis), want, 1e-3)
		}
	}
}

func TestAControllerWalksInTheCabinOfALift(t *testing.T) {
	for f := range ofOneMesh {
		s := newStage(t)
		lift := s.Spawn(at(0, 0, 0), physics.Kinematic{})
		for _, b := range []block{slab(-2, -0.1, -2, 0, 0, 2), slab(0, -0.1, -2, 2, 0, 2), slab(2, 0, -2, 2.1, 2, 2), slab(-2, 2, -2, 2, 2.1, 2)} {
			s.Spawn(turned(b.centre, b.rotation), physics.Collider{Shape: f.shape(t, b.half)}, transform.Parent{Entity: lift})
		}
		w := s.walker(person, geom.Vec3{X: -1})
		w.run(2)
		for i := range 180 {
			place := geom.V3(3, 5, 1).Scale(geom.Sin(float32(i) / 25))
			ecs.Set(s.World, lift, transform.Local{TRS: geom.At(place)})
			s.near("the time in the air", float32(w.walk(geom.Vec3{X: 1.5}, 1)), 0, 0)
			s.nearPoint("the place in the cabin", w.feet().Sub(place), geom.Vec3{X: min(-1+1.5*float32(i+1)/60, 1.6)}, 0.01)
		}
	}
}

func TestAControllerClimbsFarFromTheOrigin(t *testing.T) {
	far := geom.V3(4000, 300, -4000)
	for f := range fabrics {
		s := newStage(t)
		s.build(f, pavement.shifted(far), slab(1, 0, -9, 9, 0.25, 9).shifted(far), slab(5, 0, -9, 6, 3, 9).shifted(far))
		w := s.walker(person, far)
		w.run(2)
		s.near("the time in the air", float32(w.walk(geom.V3(3, 0, 1), 120)), 0, 0)
		s.nearPoint("the place", w.feet().Sub(far), geom.V3(4.6, 0.25, 2), 0.04)
	}
}

func TestCharactersThatMeetHeadOnStopOrPass(t *testing.T) {
	for _, aside := range []float32{0, 0.3} {
		s := newStage(t)
		s.floor()
		a, b := s.walker(person, geom.Vec3{X: -2}), s.walker(person, geom.V3(2, 0, aside))
		b.walk(geom.Vec3{X: -3}, 0)
		for range 150 {
			a.walk(geom.Vec3{X: 3}, 1)
			if d := a.feet().Sub(b.feet()); d.Len() < 0.8-0.06 || geom.Abs(d.Y) > 0.005 {
				t.Fatalf("one is %v from the other", d)
			}
		}
		if passed := a.feet().X > b.feet().X; passed != (aside > 0) {
			t.Errorf("from %v aside they are at %v and %v", aside, a.feet(), b.feet())
		}
	}
}

func TestAJumpKeepsThePlatformsVelocity(t *testing.T) {
	s := newStage(t)
	s.floor()
	sledge := s.Spawn(at(0, 0.1, 0), physics.Collider{Shape: collide.Box(geom.V3(1, 0.1, 1))}, physics.Material{}, physics.Dynamic{Mass: 100})
	w := s.walker(person, geom.V3(0, 0.2, 0))
	w.run(10)
	edit(s, sledge, func(d *physics.Dynamic) { d.Velocity.X = 6 })
	w.run(30)
	w.set(func(c *physics.Controller) { c.Velocity.Y = 5 })
	s.near("the time in the air", float32(w.walk(geom.Vec3{}, 90)), 61, 1)
	s.nearPoint("the place on the sledge", w.feet(), geom.V3(12, 0.2, 0), 0.12)
}

func TestAControllerIsPushedByKinematicBodiesButNotThroughWalls(t *testing.T) {
	s := newStage(t)
	s.build(ofOneMesh, pavement, slab(3, 0, -9, 3.01, 3, 9))
	ram := s.Spawn(at(-1, 1, 0), physics.Collider{Shape: collide.Box(geom.V3(0.5, 1, 2))}, physics.Kinematic{})
	w := s.walker(person, geom.Vec3{})
	for i := range 80 {
		x := -1 + float32(i)/20
		ecs.Set(s.World, ram, at(x, 1, 0))
		w.run(1)
		if x < 1.7 {
			s.nearPoint("the place before the ram", w.feet(), geom.Vec3{X: max(x+0.9, 0)}, 0.005)
		} else if w.feet().X > 2.6 || w.feet().Y < 0 {
			t.Fatalf("it is squeezed to %v", w.feet())
		}
	}
}

func TestAControllerPushesWhatItIsStrongEnoughFor(t *testing.T) {
	for _, c := range []struct{ push, mass, least, most float32 }{{500, 10, 2.5, 3.1}, {500, 200, 0, 0.03}, {0, 1, 0, 0.01}} {
		s := newStage(t)
		s.floor()
		crate := s.Spawn(at(1, 0.5, 0), cube, physics.Dynamic{Mass: c.mass}, physics.Material{Friction: 0.3})
		w := s.walker(person, geom.Vec3{})
		w.set(func(to *physics.Controller) { to.Push = c.push })
		w.walk(geom.Vec3{X: 1.5}, 120)
		if moved := s.position(crate).X - 1; moved < c.least-1e-3 || moved > c.most {
			t.Errorf("%v N moves %v kg by %v m", c.push, c.mass, moved)
		}
		s.near("the distance to the crate", s.position(crate).X-w.feet().X, 0.9, 0.05)
	}
}

func TestWhatBlocksAController(t *testing.T) {
	s := newStage(t)
	s.floor()
	w := s.walker(person, geom.Vec3{})
	edit(s, w.entity, func(c *physics.Collider) { c.Layers, c.Ignore = 1, 2 })
	s.Spawn(at(0.6, 0, 0), cube, physics.Kinematic{}, transform.Parent{Entity: w.entity}) // a shield
	s.Spawn(at(2, 0.5, 0), physics.Collider{Shape: cube.Shape, Layers: 2})
	s.Spawn(at(4, 0.5, 0), physics.Collider{Shape: cube.Shape, Ignore: 1})
	other := s.walker(person, geom.Vec3{X: 8})
	edit(s, other.entity, func(c *physics.Collider) { c.Ignore = 0 })
	w.walk(geom.Vec3{X: 6}, 60)
	s.nearPoint("the place past what it ignores", w.feet(), geom.Vec3{X: 6}, 0.005)

	third := s.walker(person, geom.V3(8, 0, 3))
	third.walk(geom.Vec3{Z: -3}, 1)
	w.walk(geom.Vec3{}, 90)
	s.nearPoint("the place before another character", third.feet(), geom.V3(8, 0, 0.8), 0.005)
	s.nearPoint("the place of that one", other.feet(), geom.Vec3{X: 8}, 0.005)
}

func TestUpIsAgainstGravity(t *testing.T) {
	s, tilt := newStage(t), geom.AxisAngle(geom.V3(1, 0, 2), 2)
	s.physics.Gravity = tilt.Rotate(s.physics.Gravity)
	s.build(ofBoxes, pavement.about(geom.Vec3{}, tilt), slab(1, 0, -9, 9, 0.25, 9).about(geom.Vec3{}, tilt))
	w := s.walker(person, geom.Vec3{})
	ecs.Set(s.World, w.entity, turned(tilt.Rotate(geom.Vec3{Y: 1}), tilt))
	w.walk(tilt.Rotate(geom.Vec3{X: 2}), 120)
	s.nearPoint("the place", s.position(w.entity), tilt.Rotate(geom.V3(4, 1.15, 0)), 0.02)
}

// rubble returns a closed room of blocks at all angles.
func (c chance) rubble() []block {
	level := []block{pavement, slab(-7, 0, -7, -6, 20, 7), slab(6, 0, -7, 7, 20, 7), slab(-7, 0, -7, 7, 20, -6), slab(-7, 0, 6, 7, 20, 7)}
	for range 40 {
		level = append(level, block{c.within(6).Mul(geom.V3(1, 0.2, 1)), c.within(1.2).Abs().Add(geom.V3(0.01, 0.01, 0.01)), c.attitude()})
	}
	return level
}

// roam gives a character new orders now and then.
func (c chance) roam(w walker) {
	w.set(func(to *physics.Controller) {
		if c.IntN(20) == 0 {
			to.Walk = c.within([...]float32{1, 5, 30}[c.IntN(3)])
		}
		if to.Ground != 0 && c.IntN(40) == 0 {
			to.Velocity.Y = 5
		}
	})
}

func TestAControllerInRubbleNeverOverlapsNorHangs(t *testing.T) {
	for seed := range seeds(8) {
		c, s := chanceOf(seed), newStage(t)
		s.build(fabric(seed)%fabrics, c.rubble()...)
		w := s.walker(figures[seed%3], geom.Vec3{Y: 4})
		edit(s, w.entity, func(c *physics.Collider) { c.Layers = 1 })
		for step := range 600 {
			c.roam(w)
			w.run(1)
			hits, err := s.physics.AppendTouching(nil, collide.Probe{Shape: w.shape, Position: s.position(w.entity), Ignore: 1}, 0)
			if feet := w.feet(); err != nil || len(hits) > 0 && hits[0].Distance < -1e-3 || feet.Y < 0 || max(feet.Abs().X, feet.Abs().Z) > 6 {
				t.Fatalf("seed %d, step %d: at %v it overlaps %+v (%v)", seed, step, feet, hits, err)
			}
		}
		if w.walk(geom.Vec3{}, 150); w.walk(geom.Vec3{}, 10) > 0 {
			t.Errorf("seed %d: left alone, it finds no ground: %+v", seed, w.controller())
		}
	}
}

func TestControllersReplayAlikeOnAnyWorkers(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 4} {
		s := newStage(t, ecs.Workers(workers))
		s.floor()
		disc := s.Spawn(at(0, 0, 0), physics.Collider{Shape: collide.Box(geom.V3(9, 0.2, 9))}, physics.Kinematic{})
		var crowd []walker
		for i := range 300 { // more than a chunk
			place := geom.V3(float32(i%20)*2-20, 0.2, float32(i/20)*2-15)
			crowd = append(crowd, s.walker(figures[i%3], place))
			crowd[i].set(func(c *physics.Controller) { c.Push = 300 })
			if i%5 == 0 {
				s.Spawn(at(place.X+1, 0.7, place.Z+1), ball, physics.Dynamic{Mass: 5})
			}
		}
		play := func(seed int) uint64 {
			c := chanceOf(seed)
			for range 30 {
				for _, w := range crowd {
					c.roam(w)
				}
				edit(s, disc, func(l *transform.Local) { l.Rotation = geom.AxisAngle(yAxis, 0.01).Mul(l.Rotation) })
				s.run(1)
			}
			return s.Hash()
		}
		play(1)
		snapshot, err := s.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		hashes = append(hashes, play(2))
		s.Restore(snapshot)
		hashes = append(hashes, play(2))
	}
	if hashes[0] != hashes[1] || hashes[0] != hashes[2] || hashes[0] != hashes[3] {
		t.Errorf("the hashes are %x", hashes)
	}
}

func TestAControllerGoesOnFromAScene(t *testing.T) {
	from := newStage(t)
	from.build(ofHulls, pavement.shifted(geom.Vec3{X: 3}))
	w := from.walker(person, geom.Vec3{})
	ecs.Add(from.World, w.entity, transform.Interpolated{})
	w.walk(xAxis, 60)
	file := filepath.Join(t.TempDir(), "level.weft")
	if _, err := scene.Save(file, from.World, physics.Types()); err != nil {
		t.Fatal(err)
	}
	s := newStage(t)
	if _, err := scene.Load(file, s.World, physics.Types()); err != nil {
		t.Fatal(err)
	}
	s.run(60)
	controllers := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[physics.Controller]
	}](s.World)
	s.nearPoint("the place", s.position(controllers.AppendEntities(nil)[0]), geom.V3(2, 0.9, 0), 0.005)
}

func TestAStandingControllerChangesAndAllocatesNothing(t *testing.T) {
	s := newStage(t)
	s.build(ofOneMesh, chanceOf(1).rubble()...)
	w := s.walker(person, geom.Vec3{Y: 4})
	w.run(200)
	place, state := s.local(w.entity), w.controller()
	if n := testing.AllocsPerRun(20, func() { s.run(1) }); n > 0 || s.local(w.entity) != place || w.controller() != state {
		t.Errorf("%v allocations, and it has gone from %v to %v", n, place, s.local(w.entity))
	}
}

func TestAnInvalidControllerIsLeftOut(t *testing.T) {
	for text, spoil := range map[string]func(w walker){
		"must be Kinematic":     func(w walker) { ecs.Remove[physics.Kinematic](w.World, w.entity) },
		"give it a Collider":    func(w walker) { ecs.Remove[physics.Collider](w.World, w.entity) },
		"must be a root":        func(w walker) { ecs.Add(w.World, w.entity, transform.Parent{Entity: w.Spawn(at(0, 0, 0))}) },
		"Controller.Walk":       func(w walker) { w.set(func(c *physics.Controller) { c.Walk.X = float32(math.NaN()) }) },
		"Controller.MaxSlope":   func(w walker) { w.set(func(c *physics.Controller) { c.MaxSlope = 45 }) },
		"Controller.StepHeight": func(w walker) { w.set(func(c *physics.Controller) { c.StepHeight = -1 }) },
	} {
		s := newStage(t)
		w := s.walker(person, geom.Vec3{})
		spoil(w)
		if err := s.Update(tick); err == nil || !strings.Contains(err.Error(), text) || w.feet().Y != 0 {
			t.Errorf("the error is %v, want %q, and the character is at %v", err, text, w.feet())
		}
	}
}
