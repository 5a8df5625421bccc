package physics_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func (w walker) jump()           { w.set(func(c *physics.Controller) { c.Velocity.Y = 5 }) }
func (w walker) push(by float32) { w.set(func(c *physics.Controller) { c.Push = by }) }

// cart adds a body without friction, whose floor is at y = 0.2 and whose walls are at x = ±1.8.
func (s *stage) cart() ecs.Entity {
	s.floor()
	cart := s.Spawn(at(0, 0.1, 0), brick(2, 0.1, 2), physics.Dynamic{Mass: 100}, physics.Material{})
	s.Spawn(at(1.9, 1.5, 0), below(cart), brick(0.1, 1.4, 2))
	s.Spawn(at(-1.9, 1.5, 0), below(cart), brick(0.1, 1.4, 2))
	return cart
}

func TestADynamicLiftDoesNotFeelItsRider(t *testing.T) {
	for _, shape := range figures {
		for _, speed := range []float32{0.1, 2, 10, -2} {
			for _, drop := range []float32{0, 2} {
				s := newStage(t)
				lift := s.Spawn(at(0, -0.1, 0), brick(2, 0.1, 2), physics.Dynamic{Mass: 1000, Lift: 1})
				w := s.walker(shape, geom.V3(1, drop, 0))
				s.Spawn(at(0, 0, 0), below(w.entity), physics.Collider{Shape: shape}) // a hit box
				w.run(5)
				edit(s, lift, func(d *physics.Dynamic) { d.Velocity.Y = speed })
				w.run(80)
				w.jump()
				w.run(80)
				s.nearPoint("the lift's velocity", s.dynamic(lift).Velocity, geom.Vec3{Y: speed}, 1e-4)
				s.nearPoint("the place on it", w.feet().Sub(s.position(lift)), geom.V3(1, 0.1, 0), 0.005)
			}
		}
	}
}

func TestAPassengerNeitherStopsNorDrivesItsCart(t *testing.T) {
	for _, speed := range []float32{0, 5} {
		for _, walk := range []float32{-3, 0, 3} {
			s := newStage(t)
			cart := s.cart()
			w := s.walker(person, geom.Vec3{Y: 0.2})
			w.push(400)
			w.run(5)
			edit(s, cart, func(d *physics.Dynamic) { d.Velocity.X = speed })
			w.walk(geom.Vec3{X: walk}, 60)
			w.jump()
			w.run(90)
			s.nearPoint("the cart's velocity", s.dynamic(cart).Velocity, geom.Vec3{X: speed}, 0.01)
			s.nearPoint("the place in it", w.feet().Sub(s.position(cart)), geom.V3(1.4*walk/3, 0.1, 0), 0.1)
		}
	}
}

func TestARaftOfJointedBodiesDoesNotFeelItsRider(t *testing.T) {
	for _, shape := range figures {
		s := newStage(t)
		rising := physics.Dynamic{Mass: 50, Lift: 1, Velocity: geom.Vec3{Y: 2}}
		left, right := s.Spawn(at(-1, -0.1, 0), brick(1, 0.1, 1), rising), s.Spawn(at(1, -0.1, 0), brick(1, 0.1, 1), rising)
		mast := s.Spawn(at(1.5, 1, 0), brick(0.1, 1, 1), rising)
		s.Spawn(physics.Joint{Kind: physics.Hinge, A: left, B: right, FrameA: frame(1, 0, 0), FrameB: frame(-1, 0, 0)})
		s.Spawn(physics.Joint{Kind: physics.Fixed, A: right, B: mast, FrameA: frame(0.5, 1.1, 0)})
		w := s.walker(shape, geom.V3(-1, 1, 0))
		w.push(400)
		w.run(30)
		w.walk(geom.Vec3{X: 2}, 90)
		s.nearPoint("the raft's velocity", s.dynamic(right).Velocity, rising.Velocity, 1e-3)
		s.nearPoint("the place on it", w.feet().Sub(s.position(right)), geom.V3(0, 0.1, 0), 0.01)
	}
}

func TestATriggerOnACartSensesItsPassenger(t *testing.T) {
	s := newStage(t)
	s.Spawn(at(0, 1, 0), below(s.cart()), cube, physics.Trigger{})
	w := s.walker(person, geom.V3(-1.3, 0.2, 0))
	log := s.listen()
	w.walk(xAxis, 60)
	if len(log.triggers) != 1 {
		t.Errorf("the events are %+v", log.triggers)
	}
}

func TestWhatAControllerLandsOnFallsAsleep(t *testing.T) {
	for i := range 10 {
		s := newStage(t)
		s.floor()
		crate := s.Spawn(at(0, 0.25, 0), brick(0.5, 0.25, 0.5), physics.Dynamic{})
		w := s.walker(person, geom.V3(0.03, 1+float32(i)/4, 0))
		s.Spawn(at(0.7, 1, 0), brick(0.26, 0.5, 0.3), physics.Dynamic{Mass: 0.1, Lift: 1}) // nearly touches it
		w.run(150)
		if awake := s.physics.Stats().Awake; awake > 0 || w.controller().Ground != crate {
			t.Errorf("drop %d: %d bodies are awake, and it stands on %v", i, awake, w.controller().Ground)
		}
	}
}

func TestAControllerRidesTheSlowestPlatform(t *testing.T) {
	s := newStage(t)
	platform := s.Spawn(at(0, -0.5, 0), cube, physics.Kinematic{})
	w := s.walker(person, geom.Vec3{})
	w.run(2)
	for i := range 300 {
		ecs.Set(s.World, platform, at(float32(i+1)*1e-5, -0.5, 0))
		w.run(1)
	}
	s.near("the way that it has come", w.feet().X, 3e-3, 1.1e-4)
}

func TestAJumpLiftsWhatTheControllerIsStrongEnoughFor(t *testing.T) {
	for _, shape := range figures {
		for _, c := range []struct{ push, mass, least, most float32 }{{400, 0.1, 1, 1.3}, {400, 1, 1, 1.3}, {400, 200, 0, 0.01}, {0, 0.1, 0, 0.01}} {
			s := newStage(t)
			s.floor()
			w := s.walker(shape, geom.Vec3{})
			s.Spawn(at(0, 2*s.position(w.entity).Y+0.102, 0), brick(0.1, 0.1, 0.1), physics.Dynamic{Mass: c.mass})
			w.push(c.push)
			w.run(10)
			w.jump()
			w.run(30)
			if y := w.feet().Y; y < c.least || y > c.most {
				t.Errorf("with %v N under %v kg, a %v jumps %v m", c.push, c.mass, shape.Kind, y)
			}
		}
	}
}

func TestAJumpEndsAtALightBodyThatIsHeldFast(t *testing.T) {
	s := newStage(t)
	s.floor()
	lamp := s.Spawn(at(0, 2.1, 0), brick(0.1, 0.1, 0.1), physics.Dynamic{Mass: 0.1})
	s.Spawn(physics.Joint{Kind: physics.Fixed, B: lamp, FrameA: frame(0, 2.1, 0)})
	w := s.walker(person, geom.Vec3{})
	w.push(400)
	w.run(2)
	w.jump()
	s.near("the time in the air", float32(w.walk(geom.Vec3{}, 60)), 16, 4)
}

func TestATeleportedControllerFlingsNothing(t *testing.T) {
	for name, c := range map[string]struct{ to, crate geom.Vec3 }{
		"into a crate":          {geom.V3(0.7, 0.902, 0), geom.V3(1.3, 0.3, 0)},
		"with its shield":       {geom.V3(0, 0.902, 0.7), geom.V3(0, 0.3, 1.9)},
		"into the ground below": {geom.V3(5, 0.3, 0), geom.V3(5, 2, 0)},
	} {
		s := newStage(t)
		s.floor()
		w := s.walker(figures[1], geom.Vec3{})
		s.Spawn(at(0, -0.5, 0.8), below(w.entity), brick(0.2, 0.2, 0.2))
		crate := s.Spawn(at(c.crate.X, c.crate.Y, c.crate.Z), brick(0.3, 0.3, 0.3), physics.Dynamic{Mass: 500, Lift: 1})
		w.run(10)
		ecs.Set(s.World, w.entity, at(c.to.X, c.to.Y, c.to.Z))
		w.run(5)
		if speed := s.dynamic(crate).Velocity.Len(); speed > 1 {
			t.Errorf("%s: the crate flies off at %v m/s", name, speed)
		}
	}
}

// The crates have a friction of 5.9 N for each kilogram.
func TestCollidersBelowAControllerShareItsPush(t *testing.T) {
	for name, parts := range map[string][]geom.Vec3{
		"a shield":          {{X: 0.7}},
		"a hit box":         {{X: 0.12}},
		"three of them":     {{X: 0.7, Z: -0.6}, {X: 0.7}, {X: 0.7, Z: 0.6}},
		"one flush with it": {{X: 0.1}},
	} {
		for _, c := range []struct {
			push, mass float32
			moves      bool
		}{{0, 1, false}, {0, 5000, false}, {400, 5000, false}, {400, 120, false}, {400, 40, true}, {400, 1, true}} {
			s := newStage(t)
			s.floor()
			w := s.walker(person, geom.Vec3{})
			arm := s.Spawn(at(0, -0.4, 0), below(w.entity))
			for _, p := range parts {
				s.Spawn(at(p.X, p.Y, p.Z), below(arm), brick(0.3, 0.2, 0.2))
			}
			crate := s.Spawn(at(3, 0.5, 0), brick(1, 0.5, 1), physics.Dynamic{Mass: c.mass})
			w.push(c.push)
			w.walk(geom.Vec3{X: 2}, 150)
			what := fmt.Sprintf("with %s and %+v", name, c)
			if c.moves {
				s.near(what+", the crate's speed", s.dynamic(crate).Velocity.X, 2, 0.15)
				s.near(what+", its distance", s.position(crate).X-w.feet().X, 1.3+parts[0].X, 0.05)
				continue
			}
			s.nearPoint(what+", the crate", s.position(crate), geom.V3(3, 0.5, 0), 0.02)
			s.near(what+", the character's place", w.feet().X, 1.6, 0.02)
		}
	}
}

func TestNoMoveOfAControllersCollidersExceedsItsPush(t *testing.T) {
	for seed := range seeds(20) {
		c, s := chanceOf(seed), newStage(t)
		s.floor()
		w := s.walker(figures[seed%3], geom.Vec3{})
		hand := s.Spawn(at(0, 0, 0), below(w.entity))
		s.Spawn(turned(geom.V3(0.9, 0, 0), c.attitude()), below(hand), physics.Collider{Shape: c.prop(t, seed%allProps, 0.5).shape})
		const mass, push = 500, 400
		// With neither friction nor spin, it gains no speed by running into something.
		float := s.Spawn(turned(geom.V3(1.9, 1.2, 0.5), c.attitude()), physics.Collider{Shape: c.prop(t, seed/3%solidProps, 0.6).shape},
			physics.Dynamic{Mass: mass, Lift: 1}, physics.Material{}, physics.Lock{Turn: physics.AllAxes})
		crate := s.Spawn(turned(geom.V3(1.5, 0.7, -1.3), c.heading()), brick(0.5, 0.7, 0.5), physics.Dynamic{Mass: 5000})
		w.push(push)
		w.set(func(to *physics.Controller) { to.Walk.X = c.in(0.5, 3) })
		turn, swing := c.in(-0.2, 0.2), c.within(0.2)
		for step := range 90 {
			edit(s, w.entity, func(l *transform.Local) { l.Rotation = geom.AxisAngle(yAxis, turn*float32(step)) })
			ecs.Set(s.World, hand, turned(geom.Vec3{}, geom.AxisAngle(swing, swing.Len()*float32(step))))
			before := s.dynamic(float).Velocity.Len()
			s.run(1)
			if gain := s.dynamic(float).Velocity.Len() - before; gain*mass*60 > 1.01*push {
				t.Errorf("seed %d: in step %d the force is %v N", seed, step, gain*mass*60)
				break
			}
		}
		s.nearPoint(fmt.Sprint("seed ", seed, ": the crate"), s.position(crate), geom.V3(1.5, 0.7, -1.3), 0.005)
	}
}

func TestASwungColliderStrikesAsHardAsItsControllerPushes(t *testing.T) {
	for _, c := range []struct{ push, least, most float32 }{{0, 0, 0}, {400, 6, 12}} {
		s := newStage(t)
		s.floor()
		w := s.walker(person, geom.Vec3{})
		hand := s.Spawn(at(0, 0, 0), below(w.entity))
		s.Spawn(at(0.9, 0, 0), below(hand), brick(0.5, 0.03, 0.03), physics.Monitor{})
		target := s.Spawn(at(0, 0.9, -1), physics.Collider{Shape: collide.Sphere(0.1)}, physics.Dynamic{Mass: 0.4, Lift: 1})
		w.push(c.push)
		log := s.listen()
		for step := range 30 { // at 6 m/s where it strikes, and the ball is slung along it
			ecs.Set(s.World, hand, turned(geom.Vec3{}, geom.AxisAngle(yAxis, float32(step)/10)))
			s.run(1)
		}
		if speed := s.dynamic(target).Velocity.Len(); speed < c.least || speed > c.most || len(log.contacts) != 2 {
			t.Errorf("with %v N the ball has %v m/s, after the events %+v", c.push, speed, log.contacts)
		}
	}
}

func TestCollidersBelowAWeakControllerStillStopAndBearBodies(t *testing.T) {
	s := newStage(t)
	s.floor()
	w := s.walker(person, geom.Vec3{})
	s.Spawn(at(0, 0, 1), below(w.entity), brick(0.5, 0.05, 0.5))
	s.Spawn(at(1, 0, 0), below(w.entity), brick(0.05, 0.5, 0.5))
	load := s.Spawn(at(0, 1.3, 1), brick(0.2, 0.2, 0.2), physics.Dynamic{Mass: 50})
	shot := s.Spawn(at(9, 0.9, 0), physics.Collider{Shape: collide.Sphere(0.05)}, physics.Dynamic{Velocity: geom.Vec3{X: -40}, Lift: 1}, physics.Material{Restitution: 0.5})
	w.run(30)
	s.near("the shot's velocity", s.dynamic(shot).Velocity.X, 20, 0.1)
	w.walk(geom.Vec3{X: -0.5}, 600)
	s.nearPoint("the load's place on the tray", s.position(load).Sub(w.feet()), geom.V3(0, 1.15, 1), 0.03)
}

func TestSwungCollidersReplayAlikeOnAnyWorkers(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 3} {
		c, s := chanceOf(1), newStage(t, ecs.Workers(workers))
		s.floor()
		var hands []ecs.Entity
		for range 12 {
			w := s.walker(figures[c.IntN(3)], geom.V3(c.in(-4, 4), 0, c.in(-4, 4)))
			w.set(func(to *physics.Controller) { to.Push, to.Walk = 400, c.within(2) })
			hands = append(hands, s.Spawn(at(0, 0, 0), below(w.entity)))
			s.Spawn(at(0.9, -0.2, 0), below(hands[len(hands)-1]), brick(0.5, 0.1, 0.1))
		}
		for range 80 {
			s.Spawn(at(c.in(-5, 5), c.in(0.5, 3), c.in(-5, 5)), brick(0.2, 0.5, 0.2), physics.Dynamic{Mass: c.in(1, 100)})
		}
		play := func() {
			for range 30 {
				for _, hand := range hands {
					ecs.Set(s.World, hand, turned(geom.Vec3{}, geom.AxisAngle(yAxis, float32(s.Tick())/8)))
				}
				s.run(1)
			}
		}
		play()
		saved, err := s.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			play()
			hashes = append(hashes, s.Hash())
			s.Restore(saved)
		}
	}
	if len(slices.Compact(hashes)) != 1 {
		t.Errorf("the hashes differ: %x", hashes)
	}
}

// With a friction of 0.6, 400 N move up to 68 kg.
func TestAPushMovesACrateOnlyIfItOvercomesFriction(t *testing.T) {
	for _, speed := range []float32{0.03, 0.08, 0.5, 3} {
		for _, mass := range []float32{0.1, 5, 40, 70, 75, 100} {
			s := newStage(t)
			s.floor()
			crate := s.Spawn(at(0.903, 0.5, 0), cube, physics.Dynamic{Mass: mass})
			w := s.walker(person, geom.Vec3{})
			w.push(400)
			w.walk(geom.Vec3{X: speed}, 60)
			from := s.position(crate).X
			w.run(60)
			got, what := s.position(crate).X-from, fmt.Sprintf("at %v m/s, the way that %v kg go in a second", speed, mass)
			if mass < 68 {
				s.near(what, got, speed, 0.05*speed)
			} else {
				s.near(what, got, 0, 1e-3)
			}
		}
	}
}

func TestCharactersInOnePlacePartAndStayNearIt(t *testing.T) {
	for _, shape := range figures {
		for where, counts := range map[string][]int{"in the open": {2, 5}, "with hit boxes": {2, 5}, "in a corner": {2}} {
			for _, n := range counts {
				s := newStage(t)
				s.floor()
				if where == "in a corner" {
					s.build(ofBoxes, slab(0.5, 0, -9, 1, 3, 1), slab(-9, 0, 0.5, 1, 3, 1))
				}
				var all []walker
				for i := range n {
					all = append(all, s.walker(shape, geom.Vec3{Y: 0.1 * float32(i/3)}))
					if where == "with hit boxes" {
						s.Spawn(at(0.05, 0, 0), below(all[i].entity), brick(0.45, 0.3, 0.45))
					}
				}
				s.run(60)
				for i, w := range all {
					what := fmt.Sprintf("%v %d of %d, %s", shape.Kind, i, n, where)
					s.nearPoint(what, w.feet(), geom.Vec3{}, 1.5*float32(n))
					for _, other := range all[:i] {
						if gap := w.feet().Sub(other.feet()).Len(); gap < 0.79 {
							t.Errorf("%s, is %v m from another", what, gap)
						}
					}
				}
			}
		}
	}
}
