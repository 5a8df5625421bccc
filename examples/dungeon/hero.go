package main

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

const (
	heroLayer, limbLayer collide.Layers = 1, 2

	halfHeight = 0.9
	pace       = 3  // m/s
	boltSpeed  = 90 // m/s
	weight     = 70 // kg
	lying      = 3  // seconds
	rising     = 1  // seconds
)

type state uint8

const (
	walking state = iota
	falling       // the limbs have yet to feel the blow
	down
	gettingUp
	gone
)

// Hero is all the state of the game that is not physics, so a snapshot takes everything back.
type Hero struct {
	State  state
	Since  float64 // when the state began
	Goal   int     // an index of the route
	Walked float32
	Bolts  int
	Blow   geom.Vec3
	Trunk  ecs.Entity // the root bone
	Deeds  []Deed
}

// A Deed is a line of the story.
type Deed struct {
	When float64
	What string
}

func (h *Hero) tell(t ecs.Time, what string) { h.Deeds = append(h.Deeds, Deed{t.Elapsed(), what}) }

func (h *Hero) become(s state, t ecs.Time) { h.State, h.Since = s, t.Elapsed() }

func spawnHero(w *ecs.World) ecs.Entity {
	hero := w.Spawn(ecs.Name("hero"), transform.At(0, halfHeight, 0), transform.World{}, transform.Interpolated{},
		physics.Collider{Shape: collide.Capsule(0.35, halfHeight-0.35), Layers: heroLayer},
		physics.Kinematic{}, physics.Controller{StepHeight: 0.3, Push: 400}, physics.Monitor{})
	limbs := spawnPuppet(w, hero)
	ecs.SetBuffer(w, hero, limbs...)
	ecs.Add(w, hero, Hero{Trunk: limbs[0].Bone})
	return hero
}

// react reads what physics has reported of the last step.
type react struct {
	ecs.Query
	Hero ecs.Write[Hero]

	Triggers  ecs.Receive[physics.TriggerEvent]
	Contacts  ecs.Receive[physics.ContactEvent]
	Crossbows ecs.Lookup[Crossbow]
	Tripwires ecs.Lookup[Tripwire]
	Exits     ecs.Lookup[Exit]
	Vases     ecs.Lookup[Vase]
	Bolts     ecs.Lookup[Bolt]
	Time      ecs.Time
	Cmd       ecs.Commands
}

// Bolt says who has shot it.
type Bolt struct{ Hero ecs.Entity }

func (j *react) Update() {
	for _, event := range j.Triggers.All() {
		if hero := j.Hero.Ref(event.Other); hero != nil && event.Phase == physics.Began {
			j.enter(hero, event.Trigger)
		}
	}
	for _, event := range j.Contacts.All() {
		if bolt, ok := j.Bolts.Get(event.B); ok && event.Phase == physics.Began && j.Vases.Has(event.A) {
			j.Hero.Ref(bolt.Hero).tell(j.Time, "the bolt hits the vase")
			j.Cmd.Destroy(event.B)
		}
		// A controller stands firm against any blow, so it is for the game to say what is too much.
		if hero := j.Hero.Ref(event.A); hero != nil && hero.State == walking && event.Impulse > 2*weight {
			hero.tell(j.Time, "is knocked down")
			hero.become(falling, j.Time)
			hero.Blow = event.Normal.Scale(event.Impulse)
			ecs.Add(j.Cmd, event.A, physics.Ragdoll{})
			ecs.Add(j.Cmd, event.A, physics.RagdollMass{Total: weight})
		}
	}
}

func (j *react) enter(hero *Hero, trigger ecs.Entity) {
	switch wire, isWire := j.Tripwires.Get(trigger); {
	case isWire:
		hero.tell(j.Time, "trips a wire")
		j.Cmd.Destroy(wire.Catch)
	case j.Crossbows.Has(trigger):
		hero.tell(j.Time, "picks up the crossbow")
		hero.Bolts++
	case j.Exits.Has(trigger):
		hero.tell(j.Time, "leaves")
		hero.become(gone, j.Time)
	}
	j.Cmd.Destroy(trigger)
}
