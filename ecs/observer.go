package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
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

// OnRelate fires once a link of the [Relation] R has been made, in any way, but not when its
// data is set. The observer is called for each link, with its source as the chunk; an
// [ObservedLink] has the rest. The links of a prefab count only if the query mentions [Prefab].
func OnRelate[R any]() Trigger { return Trigger{world.OnRelate, reflect.TypeFor[R]()} }

// OnUnrelate is like [OnRelate], but fires just before a link goes: by [Unrelate], by
// replacement in an exclusive relation, or with either of its ends.
func OnUnrelate[R any]() Trigger { return Trigger{world.OnUnrelate, reflect.TypeFor[R]()} }

// An ObservedLink is a field of an observer of [OnRelate] or [OnUnrelate].
type ObservedLink[R any] struct{ link *relation.Cursor }

func (l *ObservedLink[R]) bind(b *binder) {
	t := b.typeOf(reflect.TypeFor[R](), world.AsRelation)
	if b.job.Link == nil || b.job.Link.Links.Type != t {
		b.fail("only an observer of ecs.OnRelate[%[1]s] or ecs.OnUnrelate[%[1]s] is called for such a link; read links with ecs.Related", t.Name)
	}
	l.link = b.job.Link
}

// Get returns the target and the data of the link that Observe has been called for.
func (l ObservedLink[R]) Get() (target Entity, data R) {
	if l.link == nil {
		query.Unbound("ObservedLink.Get")
	}
	links, at := l.link.Links, l.link.At
	if at == 0 {
		misuse.Panic("ObservedLink.Get outside Observe", "there is no link then; keep what it returned in Observe")
	}
	return links.Entity(at, relation.Target), *mem.As[R](links.Data(at))
}

// An Observer is a handle to what [World.AddObserver] added.
type Observer struct {
	core     *world.Core
	observer *world.Observer
}

// AddObserver has the Observe method of a struct called, with runs of entities,
// whenever the trigger fires. Observers are called in the order added. Each
// [OnAdd] is followed by one [OnRemove], as each [OnRelate] is by one [OnUnrelate],
// and what comes and goes again within a playback fires neither.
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
		b.fail("the trigger is the zero value; pass ecs.OnSpawn, ecs.OnDestroy, ecs.OnAdd, ecs.OnRemove, ecs.OnRelate or ecs.OnUnrelate")
	case trigger.occasion == world.OnRelate || trigger.occasion == world.OnUnrelate:
		o.Type = b.typeOf(trigger.component, world.AsRelation)
		b.job.Link = &relation.Cursor{Links: b.core.Links(o.Type)}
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
