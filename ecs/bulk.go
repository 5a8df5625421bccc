package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// A Change is a set of components to remove and to add, in one move.
type Change struct {
	// Remove has a value of each type to remove. That is done first, so one
	// that is in Add too counts as lost and gained again.
	Remove []any
	// Add has the components to add or set, as for [World.Spawn].
	Add []any
}

// Apply makes a change to each of the entities.
func Apply(to Target, change Change, entities ...Entity) {
	r := record(to)
	byList(r, "Apply", resolve(r, "Apply", change), entities)
}

// ApplyAll makes a change to each entity that matches a query. Like every
// command by query, it looks for them at playback, with the shared-value
// filters and the last version that the query had when it was recorded.
func ApplyAll(to Target, change Change, q Querier) {
	r := record(to)
	changeAll(r, "ApplyAll", resolve(r, "ApplyAll", change), q)
}

func resolve(r recording, op string, change Change) edit.Change {
	return edit.Change{Remove: r.core.Removals(op, nil, change.Remove), Add: r.core.Args(r.lane, op, nil, change.Add)}
}

// AddMany is [Add] for a list of entities, in any order. Each gets its own copy
// of the value's slices and maps. A chunk that the list covers is not copied.
func AddMany[T any](to Target, entities []Entity, value T) {
	r := record(to)
	arg := hold(r, "AddMany", value)
	byList(r, "AddMany", edit.Change{Add: []edit.Arg{arg}}, entities)
	r.release(arg)
}

// AddAll is [Add] for every entity that matches a query. Chunks that match as a
// whole are not copied, which also makes it the quick way to set a shared value.
func AddAll[T any](to Target, q Querier, value T) {
	if w, ok := to.(*World); ok && w.core().AddAllQuickly(reflect.TypeFor[T](), q.query(), mem.Of(&value)) {
		return
	}
	r := record(to)
	arg := hold(r, "AddAll", value)
	changeAll(r, "AddAll", edit.Change{Add: []edit.Arg{arg}}, q)
	r.release(arg)
}

// hold copies a value to scratch memory until release, which gives it an address without
// making it escape to the heap.
func hold[T any](r recording, op string, value T) edit.Arg {
	t := r.core.Type(op, reflect.TypeFor[T](), world.AsAdded)
	arg := edit.Arg{Type: t, Len: 1}
	if r.direct {
		r.core.Allow(op, t, 0, true)
		arg.Data = t.Scratch()
	} else {
		arg.Data = r.lane.Stream(t).Extend(1)
		r.lane.Seal()
	}
	*mem.As[T](arg.Data) = value
	if t.Has(store.Checked) {
		r.core.VetFor(r.lane, op, arg)
	}
	return arg
}

func (r recording) release(arg edit.Arg) {
	if r.direct {
		arg.Type.Value.Drop(arg.Data, 1)
	}
}

// AddEach gives values[i] to entities[i], as [Add] does.
func AddEach[T any](to Target, entities []Entity, values []T) {
	r := record(to)
	t := r.core.Type("AddEach", reflect.TypeFor[T](), world.AsSet)
	if len(values) != len(entities) {
		r.core.Fail("AddEach", t, 0, "%d entities and %d values; pass one value for each", len(entities), len(values))
	}
	if r.direct {
		r.core.Allow("AddEach", t, 0, true)
		if r.core.AddEachQuickly(r.core.Select("AddEach", t, entities), t, entities, mem.Data(values)) {
			return
		}
	}
	r.lane.PushEach(command.Add, stage(r.lane, t, values), len(values), entities)
	r.end()
}

// stage copies values to the end of their stream.
func stage[T any](lane *command.Lane, t *store.Type, values []T) *command.Stream {
	s := lane.Stream(t)
	if len(values) > 0 {
		copy(mem.Slice[T](s.Extend(len(values)), len(values)), values)
	}
	return s
}

// RemoveMany is [Remove] for a list of entities.
func RemoveMany[T any](to Target, entities []Entity) {
	r := record(to)
	byList(r, "RemoveMany", edit.Change{Remove: []*store.Type{r.core.Type("RemoveMany", reflect.TypeFor[T](), world.AsRemoved)}}, entities)
}

// RemoveAll is [Remove] for every entity that matches a query.
func RemoveAll[T any](to Target, q Querier) {
	if w, ok := to.(*World); ok && w.core().RemoveAllQuickly(reflect.TypeFor[T](), q.query()) {
		return
	}
	r := record(to)
	changeAll(r, "RemoveAll", edit.Change{Remove: []*store.Type{r.core.Type("RemoveAll", reflect.TypeFor[T](), world.AsRemoved)}}, q)
}

// SetEnabledMany is [SetEnabled] for a list of entities.
func SetEnabledMany[T any](to Target, entities []Entity, on bool) {
	core, lane := to.target()
	if t := core.Type("SetEnabledMany", reflect.TypeFor[T](), world.AsSwitch); lane == nil {
		core.SetEnabled("SetEnabledMany", t, on, entities...)
	} else {
		lane.PushEach(switchKind(on, command.Enable, command.Disable), lane.Stream(t), 0, entities)
	}
}

// SetEnabledAll is [SetEnabled] for every entity that matches a query and has the component.
func SetEnabledAll[T any](to Target, q Querier, on bool) {
	r := record(to)
	t := r.core.Type("SetEnabledAll", reflect.TypeFor[T](), world.AsSwitch)
	if r.direct {
		r.core.Allow("SetEnabledAll", t, 0, false)
		r.core.Own("SetEnabledAll", q.query()).Switch(t, on)
		return
	}
	byQuery(r, switchKind(on, command.EnableAll, command.DisableAll), r.lane.Stream(t), q)
}

func byList(r recording, op string, change edit.Change, entities []Entity) {
	if r.direct {
		r.core.Change(op, change, entities)
		return
	}
	for _, t := range change.Remove {
		r.lane.PushEach(command.Remove, r.lane.Stream(t), 0, entities)
	}
	for _, arg := range change.Add {
		r.lane.PushArg(arg, entities...)
	}
}

func changeAll(r recording, op string, change edit.Change, q Querier) {
	if r.direct {
		r.core.ChangeAll(op, change, q.query())
		return
	}
	r.core.Own(op, q.query())
	for _, t := range change.Remove {
		r.lane.PushRemoval(t)
	}
	for _, arg := range change.Add {
		r.lane.PushAddition(arg)
	}
	byQuery(r, command.ChangeAll, nil, q)
}

// byQuery records a command for the entities that will match a query.
func byQuery(r recording, kind command.Kind, s *command.Stream, q Querier) {
	r.lane.PushAll(kind, s, r.core.Own(kind.String(), q.query()))
}
