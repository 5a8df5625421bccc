package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// A Trigger is what an observer waits for.
type Trigger struct {
	occasion  world.Occasion
	component reflect.Type
}

// OnSpawn fires once new entities have their components, however they were made.
func OnSpawn() Trigger { return Trigger{occasion: world.OnSpawn} }

// OnDestroy fires just before entities are destroyed.
func OnDestroy() Trigger { return Trigger{occasion: world.OnDestroy} }

// OnAdd fires once entities have gained a T, or been spawned with one.
func OnAdd[T any]() Trigger { return Trigger{world.OnAdd, reflect.TypeFor[T]()} }

// OnRemove fires just before entities lose their T, or are destroyed with one.
func OnRemove[T any]() Trigger { return Trigger{world.OnRemove, reflect.TypeFor[T]()} }

// An Observer is a handle to what [World.AddObserver] added.
type Observer struct {
	core     *world.Core
	observer *world.Observer
}

// AddObserver has the Observe method of a struct called, with runs of entities,
// whenever the trigger fires. Observers are called in the order added, and see
// each entity's net change in a playback.
//
// The struct has fields as a job does. If it embeds [Query], only matching
// entities are reported. It changes nothing directly: its [Commands] are played
// as soon as the change that fired it is complete. If observers keep setting
// each other off, the cascade stops with an error that names them, which Update
// and Playback return and a direct call panics with.
func (w *World) AddObserver(name string, trigger Trigger, observerStruct interface{ Observe(Chunk) }) *Observer {
	b := newBinder(w, "AddObserver", reflect.ValueOf(observerStruct), observer)
	o := &world.Observer{Name: name, Occasion: trigger.occasion, Job: b.job}
	switch {
	case trigger.occasion == 0:
		b.fail("the trigger is the zero value; pass ecs.OnSpawn, ecs.OnDestroy, ecs.OnAdd or ecs.OnRemove")
	case trigger.component != nil:
		o.Type = b.typeOf(trigger.component, world.AsAny)
	}
	o.Observe = func(c query.Chunk) { observerStruct.Observe(Chunk{c}) }
	b.bindAll()
	if b.job.Query == nil {
		b.job.Query = query.New(b.core.Store, &b.job.Owner, b.job.Name)
	}
	b.core.AddObserver(o)
	return &Observer{b.core, o}
}

// Remove stops the calls.
func (o *Observer) Remove() { o.core.RemoveObserver(o.observer) }
