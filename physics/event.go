package physics

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
)

// Trigger makes an entity's [Collider] send a [TriggerEvent] when a collider of a
// dynamic or kinematic body enters or leaves it. It blocks nothing, not even a
// cast, and weighs nothing. Its layers choose what it senses.
type Trigger struct{}

// Monitor makes the contacts of an entity's [Collider] send a [ContactEvent]. On
// a [Dynamic] entity it covers all the colliders of the body.
type Monitor struct {
	// Impulse, in newton seconds, is the least for which a step of a lasting contact
	// is reported as [Struck]. Zero means never. Merely resting takes the body's
	// weight times the step.
	Impulse float32
}

// A Phase says what has happened between two colliders.
type Phase uint8

// Each Began is followed in time by one Ended for the same two entities, also if
// one of them is destroyed. Falling asleep ends nothing.
const (
	Began  Phase = iota + 1
	Struck       // only of contacts; see [Monitor]
	Ended
)

// A ContactEvent tells of two colliders, of which at least one is of a dynamic
// body. Read them with an [ecs.Receive]. Those of one step are ordered by A and B.
type ContactEvent struct {
	Phase Phase
	// A and B have the colliders, and A is monitored. See also [World.BodyOf].
	A, B ecs.Entity
	// Point is where they touch, and Normal the way that A is pushed. Impulse is that
	// push in the whole step, in newton seconds. All are zero when a contact has ended.
	Point, Normal geom.Vec3
	Impulse       float32
}

// A TriggerEvent tells that the collider of Other has entered or left a [Trigger].
// One that passes right through within a step leaves in the next. Read them with
// an [ecs.Receive]. Those of one step are ordered by Trigger and Other.
type TriggerEvent struct {
	Phase          Phase
	Trigger, Other ecs.Entity
}

func (s *step) sendEvents(events []sim.Event) {
	for _, e := range events {
		if e.Sensing {
			s.Triggers.Send(TriggerEvent{Phase(e.Phase), ecs.Entity(e.A), ecs.Entity(e.B)})
		} else {
			s.Contacts.Send(ContactEvent{Phase(e.Phase), ecs.Entity(e.A), ecs.Entity(e.B), e.Point, e.Normal, e.Impulse})
		}
	}
}
