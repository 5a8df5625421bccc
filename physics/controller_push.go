package physics

import (
	"cmp"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/physics/internal/walk"
)

// A shove brings a body up to a speed in a direction, with at most a force.
type shove struct {
	body         ecs.Entity
	direction    geom.Vec3
	speed, force float32
	ground       ecs.Entity // the collider that takes the reaction, or zero
}

// applyShoves passes on those whose bodies are still dynamic.
func (w *World) applyShoves(dt float32) {
	for _, s := range w.shoves {
		if i, ok := w.bodies.get(s.body); ok && w.isDynamic(i) && dt > 0 {
			w.sim.Shove(i, w.bodyNumber(s.ground), s.direction, s.speed, s.force, dt)
		}
	}
	w.shoves = w.shoves[:0]
}

// A press is one of a character's colliders advancing into a dynamic body.
type press struct {
	character ecs.Entity
	sim.Press
}

// BeginParallel sorts the step's presses by character, the fastest first.
func (m *moveControllers) BeginParallel() {
	m.world = m.World.Get()
	m.presses = m.presses[:0]
	for _, p := range m.world.sim.Presses() {
		m.presses = append(m.presses, press{m.characterOf(ecs.Entity(p.By)), p})
	}
	slices.SortStableFunc(m.presses, func(p, q press) int {
		return cmp.Or(cmp.Compare(p.character, q.character), cmp.Compare(q.Speed, p.Speed))
	})
}

// canShove reports whether a collider is dynamic, and not rigidly attached to what the character stands on.
func (ch *character) canShove(id uint64) bool {
	w := ch.world
	body := w.bodyNumber(ecs.Entity(id))
	return w.isDynamic(body) && (ch.support == sim.NoBody || !w.sim.Welded(body, ch.support))
}

// shoveWalls shoves each dynamic body that the character has walked into.
func (ch *character) shoveWalls(c *Controller) {
	for _, wall := range ch.Walls {
		direction := ch.Up.Scale(wall.Normal.Dot(ch.Up)).Sub(wall.Normal).Normalize()
		ch.shove(c, wall.ID, direction, c.Walk.Add(c.stance.drift).Dot(direction))
	}
}

// shovePressed shoves each dynamic body that a collider of the character has
// advanced into, by walking, turning or being swung.
func (ch *character) shovePressed(c *Controller) {
	all := ch.job.presses
	first, _ := slices.BinarySearchFunc(all, ch.entity, func(p press, e ecs.Entity) int { return cmp.Compare(p.character, e) })
	for _, p := range all[first:] {
		if p.character != ch.entity {
			break
		}
		if !ch.owns(ecs.Entity(p.On)) {
			ch.shove(c, p.On, p.Direction, p.Speed)
			ch.hoist(c, p.Press)
		}
	}
}

// hoist raises what rests on a character whose ground is rising. That is the ground's work, so Push does not limit it.
func (ch *character) hoist(c *Controller, p sim.Press) {
	const catchUp = 1.5 // the load starts two steps late
	rise := c.stance.drift.Dot(ch.Up)
	if c.Ground != 0 && rise > 0 && p.Direction.Dot(ch.Up) > walk.Overhead && ch.canShove(p.On) {
		body := ch.world.BodyOf(ecs.Entity(p.On))
		ch.shoves = append(ch.shoves, shove{body: body, direction: p.Direction, speed: min(p.Speed, catchUp*rise), force: huge})
	}
}

// shove adds a shove for a collider's body, unless that has one.
func (ch *character) shove(c *Controller, id uint64, direction geom.Vec3, speed float32) {
	body := ch.world.BodyOf(ecs.Entity(id))
	known := slices.ContainsFunc(ch.shoves, func(s shove) bool { return s.body == body })
	if c.Push == 0 || known || !ch.canShove(id) {
		return
	}
	s := shove{body: body, direction: direction, speed: speed, force: c.Push}
	if direction.Dot(ch.Up) <= walk.Overhead { // a load weighs on the ground no more than the character does
		s.ground = c.Ground
	}
	ch.shoves = append(ch.shoves, s)
}

// bump gives the character back as much of its speed as the body that has cut its
// flight short will have. It returns that body if it has shoved it.
func (ch *character) bump(c *Controller, flight geom.Vec3) (shoved ecs.Entity) {
	body, direction := ch.world.BodyOf(ecs.Entity(ch.Bump.ID)), ch.Bump.Normal.Neg()
	i, ok := ch.world.bodies.get(body)
	if !ok {
		return 0
	}
	b := ch.world.sim.Body(i)
	wanted, speed := flight.Dot(direction), b.Linear.Dot(direction)
	if c.Push > 0 && ch.canShove(ch.Bump.ID) {
		shoved = body
		ch.shoves = append(ch.shoves, shove{body: body, direction: direction, speed: wanted + max(ch.Level(c.Walk).Dot(direction), 0), force: c.Push})
		if held := body == c.stance.bumped && speed < wanted/2; !held {
			speed += float32(c.Push * ch.dt * b.InvMass)
		}
	}
	if lost := min(speed, wanted) - c.Velocity.Dot(direction); speed > 0 && lost > 0 {
		c.Velocity = c.Velocity.AddScaled(direction, lost)
	}
	return shoved
}
