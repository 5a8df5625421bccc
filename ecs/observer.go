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
// whenever the trigger fires. Observers are called in the order added. Each
// [OnAdd] is followed by one [OnRemove], and what comes and goes again within a
// playback fires neither.
//
// The struct has fields as a job does, but none that goes by a last run, and it
// may be a [Saver]. If it embeds [Query], only matching entities are reported;
// inactive ones match too. It changes nothing directly: its [Commands] are played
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
	isJob := is[updater](observerStruct) || is[failingUpdater](observerStruct) || is[parallelUpdater](observerStruct) || is[rowsUpdater](observerStruct)
	if !isJob && (is[starter](observerStruct) || is[stopper](observerStruct)) {
		b.fail("an observer neither starts nor stops, so OnStart and OnStop would never be called; do that work around AddObserver and Remove")
	}
	if err := checkHooks(observerStruct); err != nil {
		b.fail("%v", err)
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

// SetPresentation marks it as showing the world rather than simulating it.
// [World.Restore] then leaves its state alone, and both Restore and [World.Reset]
// call it for what they take away or bring back. It can have no [Commands] or [Send].
func (o *Observer) SetPresentation(on bool) { o.core.SetPresents(o.observer, on) }
