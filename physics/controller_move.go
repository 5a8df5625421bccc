package physics

import (
	"cmp"
	"math"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/sim"
	"github.com/weft/weft/physics/internal/walk"
	"github.com/weft/weft/transform"
)

// moveControllers runs after the bodies have moved, so that a character is never a step behind
// its platform. Every character sees the world as the step left it, so they can move in
// parallel. Their own bodies follow in the next step.
type moveControllers struct {
	ecs.Query
	Controller ecs.Write[Controller]
	Local      ecs.Write[transform.Local] `ecs:"optional"`
	Collider   ecs.Read[Collider]         `ecs:"optional"`
	Kinematic  ecs.Read[Kinematic]        `ecs:"optional"`

	Dynamics  ecs.Lookup[Dynamic]
	Colliders ecs.Lookup[Collider]
	Parents   ecs.Lookup[transform.Parent]
	Parts     ecs.Lookup[Part]
	Names     ecs.Lookup[ecs.Name]
	World     ecs.WriteRes[World]
	Time      ecs.Time

	Characters ecs.Scratch[character]
	Outcomes   ecs.Reduce[outcome]

	world   *World  `ecs:"read"`
	presses []press `ecs:"read"`
}

const (
	// leastRide is the least move of its ground, in metres or radians, that a character follows. A
	// character that followed the jitter of a resting body would keep that body from sleeping.
	leastRide = 1e-4
	// leastLeap, in metres, is more than a character is lifted by to get its skin clear.
	leastLeap = 0.005
	// risingSpeed is that of the fastest ground that a character in the air sees coming.
	risingSpeed = 20
)

// An outcome is what a chunk of characters leaves to be done in order.
type outcome struct {
	shoves  []shove
	refused []refusal
}

type refusal struct {
	entity ecs.Entity
	reason error
}

// A character is a Controller on the move.
type character struct {
	walk.Walker
	job     *moveControllers
	world   *World
	entity  ecs.Entity
	layers  collide.Layers
	dt      float32
	support int32        // the body of [Controller.support], or sim.NoBody
	shoves  []shove      // of this step
	tangled []ecs.Entity // the characters that are in its place, and so do not block it
	pierced []ecs.Entity // likewise the colliders of other characters' descendants that are inside it
	near    []collide.Hit
}

func (m *moveControllers) UpdateParallel(c ecs.Chunk) {
	ch := m.Characters.For(c)
	ch.job = m
	ch.world = m.world
	ch.dt = float32(m.Time.Delta())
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
		ch.shoveWalls(&controller)
		ch.shovePressed(&controller)
		out.shoves = append(out.shoves, ch.shoves...)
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
	case !m.Kinematic.Has(c) || m.Dynamics.Has(e):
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
		m.world.shoves = append(m.world.shoves, out.shoves...)
	}
	return faults.take()
}

func (ch *character) start(e ecs.Entity, c *Controller, at geom.TRS, collider Collider) {
	ch.entity, ch.layers = e, collider.Layers
	ch.support = ch.world.bodyNumber(c.support())
	ch.shoves = ch.shoves[:0]
	ch.Probe = collide.Probe{Shape: scaled(collider.Shape, at.Scale), Position: at.Translation, Rotation: at.Rotation.Normalize(), Ignore: collider.Ignore}
	ch.StepHeight, ch.MaxSlope = c.StepHeight, cmp.Or(c.MaxSlope, math.Pi/4)
	ch.Start()
}

func (ch *character) move(c *Controller, at *geom.TRS) {
	placed := !c.stance.known || c.stance.isLeft(ch.Position)
	aside := ch.findTangles(c.Ground) // before the ride, since the others have yet to take theirs
	carried, rode := ch.ride(c, at)
	ch.Slide(aside)
	from := ch.Position
	ch.Emerge()
	emerged := ch.Position.Sub(from)
	next := stance{known: true, leapt: placed && emerged.Len() > leastLeap}

	var footing walk.Footing
	grounded := c.Ground != 0
	if !grounded && !placed && emerged.Dot(ch.Up) > leastLeap && ch.Below(leastLeap) != 0 {
		// Rising ground has caught up with it, and it lands even if it is rising too.
		c.Velocity = c.Velocity.AddScaled(ch.Up, -max(c.Velocity.Dot(ch.Up), 0))
	}
	if grounded && c.Velocity.Dot(ch.Up) <= 0 {
		next.drift = carried
		footing = ch.Walk(c.Walk.Add(c.Velocity).Scale(ch.dt))
	} else {
		next.drift = c.Velocity.Add(carried)
		ch.Steer(c.Walk.Scale(ch.dt))
		// Applying half of gravity's gain in velocity on each side of the move puts a jump on its true parabola.
		gain := ch.world.Gravity.Scale(ch.dt / 2)
		flight := c.Velocity.Add(gain)
		var left float32
		c.Velocity, footing, left = ch.Fall(flight, ch.dt)
		ch.keepUp(footing.ID, left)
		next.bumped = ch.bump(c, flight)
		c.Velocity = c.Velocity.Add(gain)
	}
	switch {
	case footing.ID != 0:
		c.Velocity = geom.Vec3{}
	case grounded:
		c.Velocity = c.Velocity.Add(carried)
	}

	ground := ecs.Entity(footing.ID)
	next.position, next.ground = ch.Position, ch.world.poseUnder(ground)
	switch {
	case ground == 0:
		closing := risingSpeed + max(-c.Velocity.Dot(ch.Up), 0)
		next.below = cmp.Or(ecs.Entity(ch.Below(min(float32(closing*ch.dt), maxSize))), c.support())
	case ground == c.Ground && !rode: // small moves add up
		next.ground = c.stance.ground
	}
	at.Translation = ch.Position
	c.Ground = ground
	c.Normal = footing.Normal
	c.stance = next
	ch.support = ch.world.bodyNumber(c.support())
}

// ride moves and turns the character as its ground has moved, and returns the ground's
// velocity there. done is false if the ground has yet to move by enough to follow.
func (ch *character) ride(c *Controller, at *geom.TRS) (velocity geom.Vec3, done bool) {
	was, is := c.stance.ground, ch.world.poseUnder(c.Ground)
	if was == is || was == (rigid.Pose{}) || is == (rigid.Pose{}) {
		return geom.Vec3{}, true
	}
	if ch.Position.Sub(c.stance.position).Len() > ch.Shape.Radius+ch.Shape.HalfSize.Len() { // it has been teleported
		return geom.Vec3{}, true
	}
	// It is the feet that ride: the character stays upright as the ground tilts.
	turn, arm := is.Rotation.Mul(was.Rotation.Conjugate()).Normalize(), ch.Feet().Sub(was.Position)
	move := is.Position.Sub(was.Position)
	if is.Rotation != was.Rotation {
		move = move.Add(turn.Rotate(arm).Sub(arm))
	}
	twist := turn.Vec3().Dot(ch.Up)
	if move.Len() < leastRide && geom.Abs(twist) < leastRide {
		return geom.Vec3{}, false
	}
	if is.Rotation != was.Rotation {
		yaw := geom.Quat(ch.Up.Scale(twist).Vec4(turn.W))
		ch.Rotation = yaw.Normalize().Mul(ch.Rotation).Normalize()
		at.Rotation = ch.Rotation
	}
	ch.Ride(uint64(c.Ground), move)
	if move.Len() > teleportSpeed*ch.dt {
		return geom.Vec3{}, true
	}
	return move.Scale(1 / ch.dt), true
}

// keepUp moves the character along with the ground that it has landed on, for the rest of the
// step. If it stood still for that time, cargo would run into it.
func (ch *character) keepUp(ground uint64, dt float32) {
	i := ch.world.bodyNumber(ecs.Entity(ground))
	if i == sim.NoBody {
		return
	}
	velocity := ch.world.sim.Body(i).VelocityAt(ch.Feet())
	ch.Ride(ground, ch.Level(velocity).Scale(dt))
}

// Blocks implements [walk.Bodies].
func (ch *character) Blocks(id uint64) bool {
	other, _ := ch.job.Colliders.Get(ecs.Entity(id))
	return other.Ignore&ch.layers == 0 && !ch.owns(ecs.Entity(id)) && !ch.isTangledWith(ecs.Entity(id))
}

// owns reports whether a collider is below the character, or a limb of a ragdoll that is.
func (ch *character) owns(e ecs.Entity) bool {
	if part, ok := ch.job.Parts.Get(e); ok {
		e = part.Character
	}
	return isUnder(ch.job.Parents, e, ch.entity)
}

// Yields implements [walk.Bodies]. What another character holds cannot move this one, and so passes through it.
func (ch *character) Yields(id uint64) bool {
	e := ecs.Entity(id)
	if body := ch.world.bodyNumber(e); ch.world.isDynamic(body) {
		return !ch.world.sim.Spares(ch.support, body)
	}
	return ch.job.isHeld(e)
}

// Rides implements [walk.Bodies].
func (ch *character) Rides(id uint64) bool { return ch.Yields(id) || ch.job.Contains(ecs.Entity(id)) }

// characterOf returns the character that e is or is below, or zero.
func (m *moveControllers) characterOf(e ecs.Entity) ecs.Entity {
	for depth := 0; e != 0 && !m.Contains(e) && depth < maxDepth; depth++ {
		parent, _ := m.Parents.Get(e)
		e = parent.Entity
	}
	return e
}

// isHeld reports whether e is a descendant of a character.
func (m *moveControllers) isHeld(e ecs.Entity) bool {
	holder := m.characterOf(e)
	return holder != 0 && holder != e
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
	if i := w.bodyNumber(collider); i != sim.NoBody {
		return w.sim.Body(i).Pose
	}
	return rigid.Pose{}
}
