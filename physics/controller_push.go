package physics

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
)

// A shove brings a body up to a speed in a direction, with at most an impulse.
type shove struct {
	body           ecs.Entity
	direction      geom.Vec3
	speed, impulse float32
}

// canShove reports whether a collider is dynamic, and not of a piece with what the character stands on.
func (ch *character) canShove(id uint64) bool {
	w := ch.world
	body := w.bodyNumber(ecs.Entity(id))
	return w.isDynamic(body) && (ch.support == sim.NoBody || !w.sim.Welded(body, ch.support))
}

// shoveWalls shoves each dynamic body that the character has walked into.
func (ch *character) shoveWalls(c *Controller) {
	for _, wall := range ch.Walls {
		body := ch.world.BodyOf(ecs.Entity(wall.ID))
		known := slices.ContainsFunc(ch.shoves, func(s shove) bool { return s.body == body })
		if c.Push > 0 && !known && ch.canShove(wall.ID) {
			direction := ch.Up.Scale(wall.Normal.Dot(ch.Up)).Sub(wall.Normal).Normalize()
			ch.shoves = append(ch.shoves, shove{body, direction, c.Walk.Dot(direction), c.Push * ch.dt})
		}
	}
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
		impulse := float32(c.Push * ch.dt)
		ch.shoves = append(ch.shoves, shove{body, direction, wanted, impulse})
		if held := body == c.stance.bumped && speed < wanted/2; !held {
			speed += float32(impulse * b.InvMass)
		}
	}
	if lost := min(speed, wanted) - c.Velocity.Dot(direction); speed > 0 && lost > 0 {
		c.Velocity = c.Velocity.AddScaled(direction, lost)
	}
	return shoved
}
