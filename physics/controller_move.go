package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/walk"
	"github.com/weft/weft/transform"
)

// moveControllers runs after the bodies have moved, so that a character is never
// a step behind its platform. All see the world as that left it, and so they move
// in parallel. Their own bodies follow in the next step.
type moveControllers struct {
	ecs.Query
	Controller ecs.Write[Controller]
	Local      ecs.Write[transform.Local] `ecs:"optional"`
	Collider   ecs.Read[Collider]         `ecs:"optional"`
	Kinematic  ecs.Read[Kinematic]        `ecs:"optional"`

	Loose struct {
		ecs.Query
		Dynamic ecs.Write[Dynamic]
	}
	Colliders ecs.Lookup[Collider]
	Parents   ecs.Lookup[transform.Parent]
	Parts     ecs.Lookup[Part]
	Names     ecs.Lookup[ecs.Name]
	World     ecs.ReadRes[World]
	Time      ecs.Time

	Characters ecs.Scratch[character]
	Outcomes   ecs.Reduce[outcome]
}

// An outcome is what a chunk of characters leaves to be done in order.
type outcome struct {
	shoves  []shove
	refused []refusal
}

type refusal struct {
	entity ecs.Entity
	reason error
}

// A shove brings a body up to a speed in a direction, with at most an impulse.
type shove struct {
	body           ecs.Entity
	direction      geom.Vec3
	speed, impulse float32
}

// A character is a Controller on the move.
type character struct {
	walk.Walker
	job    *moveControllers
	world  *World
	entity ecs.Entity
	layers collide.Layers
	dt     float32
}

func (m *moveControllers) UpdateParallel(c ecs.Chunk) {
	ch := m.Characters.For(c)
	ch.job, ch.world, ch.dt = m, m.World.Get(), float32(m.Time.Delta())
	if ch.dt == 0 || ch.world.validate() != nil { // the bodies have stood still too
		return
	}
	ch.Trees, ch.Bodies = ch.world.sim.Trees(), ch
	ch.Up = cmp.Or(ch.world.Gravity.Neg().Normalize(), geom.Vec3{Y: 1})
	out := m.Outcomes.For(c)
	for row, e := range c.Entities() {
		if err := m.check(c, row); err != nil {
			out.refused = append(out.refused, refusal{e, err})
			continue
		}
		controller, local := m.Controller.Read(c)[row], m.Local.Read(c)[row]
		ch.start(e, &controller, local.TRS, m.Collider.Read(c)[row])
		ch.move(&controller, &local.TRS)
		out.shoves = ch.appendShoves(out.shoves, &controller)
		m.Controller.Put(c, row, controller)
		m.Local.Put(c, row, local)
	}
}

func (m *moveControllers) check(c ecs.Chunk, row int) error {
	e := c.Entities()[row]
	parent, _ := m.Parents.Get(e)
	switch {
	case !m.Local.Has(c):
		return errNoLocal
	case !m.Kinematic.Has(c) || m.Loose.Contains(e):
		return errControllerMotion
	case parent.Entity != 0:
		return errControllerChild
	}
	at := m.Local.Read(c)[row].TRS
	collider, _ := m.Colliders.Get(e)
	return cmp.Or(validateTransform(at), m.Controller.Read(c)[row].validate(scaled(collider.Shape, at.Scale)))
}

func (m *moveControllers) EndParallel() error {
	var faults faults
	for out := range m.Outcomes.All() {
		for _, r := range out.refused {
			faults.add("controller", r.entity, m.Names, r.reason)
		}
		for _, s := range out.shoves {
			d, ok := m.Loose.Dynamic.Get(s.body)
			lacking := float32((s.speed-d.Velocity.Dot(s.direction))*cmp.Or(d.Mass, 1)) - d.Impulse.Dot(s.direction)
			if ok && lacking > 0 {
				m.Loose.Dynamic.Ref(s.body).Impulse = d.Impulse.AddScaled(s.direction, min(lacking, s.impulse))
			}
		}
	}
	return faults.take()
}

func (ch *character) start(e ecs.Entity, c *Controller, at geom.TRS, collider Collider) {
	ch.entity, ch.layers = e, collider.Layers
	ch.Probe = collide.Probe{Shape: scaled(collider.Shape, at.Scale), Position: at.Translation, Rotation: at.Rotation.Normalize(), Ignore: collider.Ignore}
	ch.StepHeight, ch.MaxSlope = c.StepHeight, cmp.Or(c.MaxSlope, math.Pi/4)
	ch.Start()
}

func (ch *character) move(c *Controller, at *geom.TRS) {
	carried := ch.ride(c, at)
	ch.Emerge()

	var footing walk.Footing
	grounded := c.Ground != 0
	if grounded && c.Velocity.Dot(ch.Up) <= 0 {
		footing = ch.Walk(c.Walk.Add(c.Velocity).Scale(ch.dt))
	} else {
		ch.Steer(c.Walk.Scale(ch.dt))
		// Half the gain on each side of the move puts a jump on its true parabola.
		gain := ch.world.Gravity.Scale(ch.dt / 2)
		c.Velocity, footing = ch.Fall(c.Velocity.Add(gain), ch.dt)
		c.Velocity = c.Velocity.Add(gain)
	}
	switch {
	case footing.ID != 0:
		c.Velocity = geom.Vec3{}
	case grounded:
		c.Velocity = c.Velocity.Add(carried)
	}

	at.Translation, c.Ground, c.Normal = ch.Position, ecs.Entity(footing.ID), footing.Normal
	c.stance = stance{ch.Position, ch.world.poseUnder(c.Ground)}
}

// ride moves and turns the character as its ground has, and returns the velocity of that.
func (ch *character) ride(c *Controller, at *geom.TRS) geom.Vec3 {
	was, is := c.stance.ground, ch.world.poseUnder(c.Ground)
	if was == is || was == (rigid.Pose{}) || is == (rigid.Pose{}) {
		return geom.Vec3{}
	}
	if ch.Position.Sub(c.stance.position).Len() > ch.Shape.Radius+ch.Shape.HalfSize.Len() { // it has been teleported
		return geom.Vec3{}
	}
	// It is the feet that ride: the character stays upright as the ground tilts.
	turn, arm := is.Rotation.Mul(was.Rotation.Conjugate()).Normalize(), ch.Feet().Sub(was.Position)
	move := is.Position.Sub(was.Position)
	if is.Rotation != was.Rotation {
		move = move.Add(turn.Rotate(arm).Sub(arm))
		yaw := geom.Quat(ch.Up.Scale(turn.Vec3().Dot(ch.Up)).Vec4(turn.W))
		ch.Rotation = yaw.Normalize().Mul(ch.Rotation).Normalize()
		at.Rotation = ch.Rotation
	}
	ch.Ride(uint64(c.Ground), move)
	if move.Len() > teleportSpeed*ch.dt {
		return geom.Vec3{}
	}
	return move.Scale(1 / ch.dt)
}

// appendShoves appends a shove for each dynamic body that the character has walked into.
func (ch *character) appendShoves(dst []shove, c *Controller) []shove {
	first := len(dst)
	for _, wall := range ch.Walls {
		body := ch.world.BodyOf(ecs.Entity(wall.ID))
		known := slices.ContainsFunc(dst[first:], func(s shove) bool { return s.body == body })
		if c.Push > 0 && !known && ch.Yields(wall.ID) {
			direction := ch.Up.Scale(wall.Normal.Dot(ch.Up)).Sub(wall.Normal).Normalize()
			dst = append(dst, shove{body, direction, c.Walk.Dot(direction), c.Push * ch.dt})
		}
	}
	return dst
}

// Blocks implements [walk.Bodies].
func (ch *character) Blocks(id uint64) bool {
	e := ecs.Entity(id)
	if other, _ := ch.job.Colliders.Get(e); other.Ignore&ch.layers != 0 {
		return false
	}
	if part, ok := ch.job.Parts.Get(e); ok {
		e = part.Character
	}
	return !isUnder(ch.job.Parents, e, ch.entity)
}

// Yields implements [walk.Bodies].
func (ch *character) Yields(id uint64) bool {
	return ch.job.Loose.Contains(ch.world.BodyOf(ecs.Entity(id)))
}

// isUnder reports whether e is top, or one of its descendants.
func isUnder(parents ecs.Lookup[transform.Parent], e, top ecs.Entity) bool {
	for depth := 0; e != top && e != 0 && depth < maxDepth; depth++ {
		parent, _ := parents.Get(e)
		e = parent.Entity
	}
	return e == top
}

// poseUnder returns the pose of a collider's body, or zero if it has none.
func (w *World) poseUnder(collider ecs.Entity) rigid.Pose {
	if i, ok := w.bodies.get(w.BodyOf(collider)); ok {
		return w.sim.Body(i).Pose
	}
	return rigid.Pose{}
}
