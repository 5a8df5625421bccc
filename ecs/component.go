package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Add gives an entity a component, or sets it if it has one, and switches it on.
func Add[T any](to Target, e Entity, value T) {
	switch to := to.(type) {
	case *World:
		if cell := to.core().AddQuickly(reflect.TypeFor[T](), e, mem.Of(&value)); cell != nil {
			*mem.As[T](cell) = value
			to.core().Store.Settle()
			return
		}
	case Commands:
		if cell, refs := to.lane.PushQuickly(command.Add, reflect.TypeFor[T](), e); cell != nil {
			*mem.As[T](cell) = value
			for _, offset := range refs {
				if !to.lane.Usable(*mem.As[Entity](mem.Add(cell, offset))) {
					to.lane.TakeBack()
				}
			}
			return
		}
	}
	add(to, e, value)
}

func add[T any](to Target, e Entity, value T) {
	core, lane := to.target()
	t := core.Type("Add", reflect.TypeFor[T](), world.AsAdded)
	if lane == nil {
		core.Allow("Add", t, e, true)
		*mem.As[T](t.Scratch()) = value
		core.Add(t, e)
		return
	}
	s := lane.Stream(t)
	p := s.Extend(1)
	*mem.As[T](p) = value
	if t.Kind == store.PerChunk {
		lane.Seal()
		core.VetFor(lane, "Add", edit.Arg{Type: t, Data: p, Len: 1})
	}
	lane.Push(command.Add, s, 1, e)
}

// Set replaces a component that the entity has, and leaves its enabled bit.
// Unless the component is shared, that is allowed inside a loop.
func Set[T any](to Target, e Entity, value T) {
	switch to := to.(type) {
	case *World:
		if cell := to.core().SetQuickly(reflect.TypeFor[T](), e, mem.Of(&value)); cell != nil {
			*mem.As[T](cell) = value
			return
		}
	case Commands:
		if cell, refs := to.lane.PushQuickly(command.Set, reflect.TypeFor[T](), e); cell != nil {
			*mem.As[T](cell) = value
			for _, offset := range refs {
				if !to.lane.Usable(*mem.As[Entity](mem.Add(cell, offset))) {
					to.lane.TakeBack()
				}
			}
			return
		}
	}
	set(to, e, value)
}

func set[T any](to Target, e Entity, value T) {
	core, lane := to.target()
	t := core.Type("Set", reflect.TypeFor[T](), world.AsSet)
	if lane != nil {
		s := lane.Stream(t)
		*mem.As[T](s.Extend(1)) = value
		lane.Push(command.Set, s, 1, e)
		return
	}
	core.Allow("Set", t, e, t.Kind == store.Shared)
	*mem.As[T](t.Scratch()) = value
	core.Set(t, e)
}

// modification is what a Modify command carries.
type modification[T, A any] struct {
	change func(*T, A)
	arg    A
}

// Modify calls change on a component that the entity has. Through [Commands]
// it does so at playback, on the value of that moment, so that three hits of 10
// from three workers take 30. change must touch nothing but its arguments, and a
// panic in it fails the command. If it captures nothing, recording allocates nothing.
func Modify[T, A any](to Target, e Entity, arg A, change func(component *T, arg A)) {
	r := record(to)
	t := r.core.Type("Modify", reflect.TypeFor[T](), world.AsRow)
	if r.direct {
		r.core.Allow("Modify", t, e, false)
		r.core.Holding("Modify", t, e)
	}
	types, rt := &r.core.Store.Types, reflect.TypeFor[modification[T, A]]()
	payload := types.Known(rt)
	if payload == nil {
		payload = types.Payload(rt, func(payload, component mem.Ptr) {
			m := mem.As[modification[T, A]](payload)
			m.change(mem.As[T](component), m.arg)
		})
	}
	s := r.lane.Stream(payload)
	s.Subject = t
	*mem.As[modification[T, A]](s.Extend(1)) = modification[T, A]{change, arg}
	r.lane.Push(command.Modify, s, 1, e)
	r.end()
}

// Remove takes a component from an entity, if it has one.
func Remove[T any](to Target, e Entity) {
	switch to := to.(type) {
	case *World:
		if to.core().RemoveQuickly(reflect.TypeFor[T](), e) {
			return
		}
	case Commands:
		if to.lane.RemoveQuickly(reflect.TypeFor[T](), e) {
			return
		}
	}
	removeType(to, reflect.TypeFor[T](), e)
}

func removeType(to Target, rt reflect.Type, e Entity) {
	core, lane := to.target()
	if t := core.Type("Remove", rt, world.AsRemoved); lane == nil {
		core.Remove(t, e)
	} else {
		lane.Push(command.Remove, lane.Stream(t), 0, e)
	}
}

// SetEnabled switches an [Enableable] component that the entity has on or off.
// That is no structural change.
func SetEnabled[T any](to Target, e Entity, on bool) { switchType(to, reflect.TypeFor[T](), e, on) }

func switchType(to Target, rt reflect.Type, e Entity, on bool) {
	core, lane := to.target()
	if t := core.Type("SetEnabled", rt, world.AsSwitch); lane == nil {
		core.SetEnabled("SetEnabled", t, on, e)
	} else {
		lane.Push(switchKind(on, command.Enable, command.Disable), lane.Stream(t), 0, e)
	}
}

func switchKind(on bool, enable, disable command.Kind) command.Kind {
	if on {
		return enable
	}
	return disable
}

// Get returns an entity's component, whatever its enabled bit. It returns false
// if the entity is dead or has none. Jobs use a [Lookup].
func Get[T any](w *World, e Entity) (value T, ok bool) {
	if p := w.core().Get(reflect.TypeFor[T](), e); p != nil {
		return *mem.As[T](p), true
	}
	return value, false
}

// Has reports whether an entity is alive and has a component, whatever its enabled bit.
func Has[T any](w *World, e Entity) bool {
	core := w.core()
	col, _ := core.Find("Has", core.Type("Has", reflect.TypeFor[T](), world.AsAny), e)
	return col != nil
}

// IsEnabled reports whether an entity has a component that is not switched off.
func IsEnabled[T any](w *World, e Entity) bool {
	core := w.core()
	t := core.Type("IsEnabled", reflect.TypeFor[T](), world.AsAny)
	core.MayRead("IsEnabled", t, e)
	col, at := core.Find("IsEnabled", t, e)
	return col != nil && col.Enabled(at.Chunk, at.Row)
}

// Singleton returns the T of the one entity that has one, prefabs and inactive
// entities aside. It returns false if there is none, and panics if there are
// more. Jobs use the Single method of a [Read] or [Write] field.
func Singleton[T any](w *World) (value T, ok bool) {
	core := w.core()
	return Get[T](w, core.Singleton("Singleton", core.Type("Singleton", reflect.TypeFor[T](), world.AsValue)))
}

// SetSingleton sets the T that [Singleton] finds, on a new entity if need be, and returns its entity.
func SetSingleton[T any](w *World, value T) Entity {
	core := w.core()
	e := core.Singleton("SetSingleton", core.Type("SetSingleton", reflect.TypeFor[T](), world.AsSet))
	if e == 0 {
		return w.Spawn(value)
	}
	Set(w, e, value)
	return e
}
