package physics_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// deck adds a kinematic floor whose top is at y = 0.
func (s *stage) deck() ecs.Entity {
	return s.Spawn(at(0, -0.1, 0), brick(9, 0.1, 9), physics.Kinematic{})
}

// convey moves a deck for some steps, in which its velocity changes evenly.
func (s *stage) convey(deck ecs.Entity, from, to geom.Vec3, steps int) {
	s.t.Helper()
	for i := range steps {
		velocity := from.AddScaled(to.Sub(from), float32(i+1)/float32(steps))
		edit(s, deck, func(l *transform.Local) { l.Translation = l.Translation.AddScaled(velocity, 1.0/60) })
		s.run(1)
	}
}

func TestACrateIsPushedAlikeOnAMovingDeck(t *testing.T) {
	for _, speed := range []float32{0, 0.5, 5, -1, -5} {
		s, velocity := newStage(t), geom.Vec3{X: speed}
		deck, w := s.deck(), s.walker(person, geom.Vec3{})
		crate := s.Spawn(at(1.2, 0.5, 0), cube, physics.Dynamic{Mass: 10})
		w.push(400)
		s.convey(deck, geom.Vec3{}, velocity, 120)
		w.set(func(c *physics.Controller) { c.Walk.X = 1 })
		s.convey(deck, velocity, velocity, 120)
		s.near(fmt.Sprint("at ", speed, " m/s, the crate's place on the deck"), s.position(crate).X-s.position(deck).X, 2.9, 0.1)
	}
}

func TestACrateIsPushedOnARollingCartWithoutDrivingIt(t *testing.T) {
	s := newStage(t)
	cart, w := s.cart(), s.walker(person, geom.V3(-1, 0.2, 0))
	crate := s.Spawn(at(0, 0.7, 0), cube, physics.Dynamic{Mass: 10, Velocity: geom.Vec3{X: 3}})
	edit(s, cart, func(d *physics.Dynamic) { d.Velocity.X = 3 })
	w.push(400)
	w.run(5)
	w.walk(geom.Vec3{X: 1}, 600)
	s.near("the crate's place in the cart", s.position(crate).X-s.position(cart).X, 1.3, 0.05)
	s.near("the cart's speed", s.dynamic(cart).Velocity.X, 3, 0.1)
}

func TestALiftRaisesItsRidersLoad(t *testing.T) {
	for name, place := range map[string]geom.Vec3{"head": {Y: 1.902}, "tray": {X: 0.9, Y: 1.052}} {
		for _, c := range []struct{ push, mass, speed float32 }{{0, 1, 0.3}, {400, 1, 0.3}, {400, 10, 1}, {400, 200, 2}} {
			s, velocity := newStage(t), geom.Vec3{Y: c.speed}
			lift, w := s.deck(), s.walker(figures[1], geom.Vec3{})
			s.Spawn(at(0.9, 0, 0), below(w.entity), brick(0.4, 0.05, 0.4))
			load := s.Spawn(at(place.X, place.Y, 0), brick(0.1, 0.1, 0.1), physics.Dynamic{Mass: c.mass})
			w.push(c.push)
			w.run(10)
			s.convey(lift, geom.Vec3{}, velocity, 60)
			s.convey(lift, velocity, velocity, 120)
			what, floor := fmt.Sprintf("with %+v on its %s", c, name), s.position(lift).AddScaled(yAxis, 0.1)
			s.nearPoint(what+", the rider", w.feet(), floor, 0.005)
			s.nearPoint(what+", the load", s.position(load), floor.Add(place), 0.05)
		}
	}
}

func TestWhatOneCharacterHoldsDoesNotMoveAnother(t *testing.T) {
	s := newStage(t)
	s.floor()
	knight, other := s.walker(person, geom.Vec3{X: -2}), s.walker(person, geom.Vec3{X: 2})
	s.Spawn(at(0.7, 0, 0), below(knight.entity), brick(0.4, 0.05, 0.05))
	knight.push(400)
	knight.walk(geom.Vec3{X: 2}, 180)
	s.near("the other's place", other.feet().X, 2, 0.01)
	s.near("the knight's", knight.feet().X, 1.2, 0.04)
	other.walk(geom.Vec3{X: 2}, 60)
	s.near("the other's, once it has walked away", other.feet().X, 4, 0.01)
}

func TestACharacterIsFreeOfWhatAnotherHoldsInsideIt(t *testing.T) {
	for _, height := range []float32{-0.5, 0, 0.4} {
		for _, shape := range figures[:2] {
			s, what := newStage(t), fmt.Sprint("a ", shape.Kind, " with a tray at ", height)
			s.floor()
			waiter, other := s.walker(person, geom.Vec3{X: -2}), s.walker(shape, geom.Vec3{Z: 1})
			s.Spawn(at(0, height, 1), below(waiter.entity), brick(0.4, 0.05, 0.3))
			waiter.walk(geom.Vec3{X: 2}, 65)
			waiter.walk(geom.Vec3{}, 1)
			s.nearPoint(what, other.feet(), geom.Vec3{Z: 1}, 0.01)
			other.walk(geom.Vec3{Z: 2}, 60)
			s.nearPoint(what+", after a step aside", other.feet(), geom.Vec3{Z: 3}, 0.01)
		}
	}
}

func TestAPushGoesOnWhileItsBargeChangesSpeed(t *testing.T) {
	for _, speed := range []float32{3, -3} {
		s := newStage(t)
		s.floor()
		barge := s.Spawn(at(0, 0.1, 0), brick(20, 0.1, 3), physics.Dynamic{Mass: 5000, Damping: 1}, physics.Material{})
		s.Spawn(at(0, 0.2, 0), below(barge), brick(20, 0.1, 3), physics.Material{Friction: 0.6})
		crate, w := s.Spawn(at(1, 0.8, 0), cube, physics.Dynamic{Mass: 10}), s.walker(person, geom.Vec3{Y: 0.3})
		w.push(400)
		w.walk(geom.Vec3{X: 1}, 30)
		for range 60 {
			edit(s, barge, func(d *physics.Dynamic) { d.Velocity.X += speed / 60 })
			s.run(1)
		}
		s.run(210)
		s.near(fmt.Sprint("with ", speed, " m/s, the crate's place"), s.position(crate).X-s.position(barge).X, 5.9, 0.3)
	}
}

func TestPushingDoesNotFlingALightFooting(t *testing.T) {
	s := newStage(t)
	s.floor()
	mat := s.Spawn(at(0, 0.025, 0), brick(0.45, 0.025, 0.45), physics.Dynamic{Mass: 0.1})
	s.Spawn(at(1, 0.5, 0), cube, physics.Dynamic{Mass: 500})
	w := s.walker(person, geom.Vec3{Y: 0.05})
	w.push(400)
	for range 120 {
		w.walk(geom.Vec3{X: 1}, 1)
		s.near("the mat's speed", s.dynamic(mat).Velocity.Len(), 0, 1.5)
	}
}

func TestGroundThatBarelyRisesLendsNoStrength(t *testing.T) {
	s, rise := newStage(t), geom.Vec3{Y: 0.02}
	lift, w := s.deck(), s.walker(person, geom.Vec3{})
	sword := s.Spawn(at(0.9, 0, 0), below(w.entity), brick(0.4, 0.05, 0.05))
	beam := s.Spawn(at(1, 1.2, 0), brick(0.2, 0.2, 2), physics.Dynamic{Mass: 5000, Lift: 1, Damping: 5})
	for range 60 {
		edit(s, sword, func(l *transform.Local) { l.Translation.Y += 1.0 / 60 })
		s.convey(lift, rise, rise, 1)
	}
	s.near("the beam's height", s.position(beam).Y, 1.2, 0.04)
}

func TestALiftRaisesACharacterOnAnothersHead(t *testing.T) {
	s, rise := newStage(t), geom.Vec3{Y: 0.5}
	lift, lower, upper := s.deck(), s.walker(figures[1], geom.Vec3{}), s.walker(figures[1], geom.Vec3{Y: 1.81})
	s.run(10)
	s.convey(lift, rise, rise, 240)
	s.nearPoint("the lower", lower.feet(), geom.Vec3{Y: 2}, 0.01)
	s.nearPoint("the upper", upper.feet(), geom.Vec3{Y: 3.8}, 0.03)
}

func TestNeitherADeckNorAJumpChangesWhatAPushMoves(t *testing.T) {
	for _, c := range []struct{ speed, mass, place float32 }{{0, 10, 5.4}, {4, 10, 5.4}, {-4, 10, 5.4}, {4, 100, 1.5}, {-4, 100, 1.5}} {
		s, velocity := newStage(t), geom.Vec3{X: c.speed}
		deck, w := s.deck(), s.walker(person, geom.Vec3{})
		crate := s.Spawn(at(1.5, 1.5, 0), brick(1, 1.5, 1), physics.Dynamic{Mass: c.mass}, physics.Lock{Turn: physics.Axes(7)})
		w.push(400)
		s.convey(deck, geom.Vec3{}, velocity, 120)
		w.set(func(c *physics.Controller) { c.Walk.X = 2 })
		s.convey(deck, velocity, velocity, 30)
		w.jump()
		s.convey(deck, velocity, velocity, 90)
		s.near(fmt.Sprintf("with %+v, the crate's place on the deck", c), s.position(crate).X-s.position(deck).X, c.place, 0.15)
	}
}
