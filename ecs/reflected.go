package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// These are the calls by entity for a Component. They take the full paths of the generic
// functions, so they give the same results, and panic at the same mistakes.

// in returns the component's type in a world. A buffer suits every use that a whole value does.
func (c Component) in(core *world.Core, op string, use world.Use) *store.Type {
	if c.buffer && use >= world.AsAdded && use <= world.AsValue {
		use = world.AsBuffer
	}
	return core.Type(op, c.given(op), use)
}

// arg returns a copy of a value, or an error if it is of another type.
func (c Component) arg(op string, t *store.Type, value reflect.Value) (edit.Arg, error) {
	refuse := func(remedy string, args ...any) (edit.Arg, error) {
		return edit.Arg{}, misuse.New(op+"["+t.Name+"]", remedy, args...)
	}
	switch want := c.valueType(op); {
	case !value.IsValid():
		return refuse("there is no value; pass a %s, such as New or Get returns", layout.Spell(want))
	case value.Type() != want:
		return refuse("the value is a %s; pass a %s, such as New or Get returns", layout.Spell(value.Type()), layout.Spell(want))
	case !value.CanInterface():
		return refuse("the value has come through an unexported field; pass a copy")
	}
	own := c.New()
	own.Set(value)
	layout.Of(own.Type()).Unshare(own.Addr().UnsafePointer(), 1)
	if c.buffer {
		return edit.Arg{Type: t, Data: own.UnsafePointer(), Len: own.Len()}, nil
	}
	return edit.Arg{Type: t, Data: own.Addr().UnsafePointer(), Len: 1}, nil
}

// copyOf returns a row's value, sharing with it only pointers and immutable data.
func copyOf(row query.Row) reflect.Value {
	l := row.Col.Type.Value
	first, n := row.Col.Values(row.Chunk, row.Row)
	if row.Col.Type.Kind == store.Buffer {
		l, first = layout.Of(reflect.SliceOf(l.Type)), mem.Of(&mem.SliceHeader{Data: first, Len: n, Cap: n})
	}
	return mem.Value(l.Type, l.Clone(first))
}

// Get returns a copy of an entity's component, or false if the entity is dead or has none, as
// [Get] and [Elements] do. The copy is allocated, and can be changed and passed to Set.
func (c Component) Get(w *World, e Entity) (value reflect.Value, ok bool) {
	row := c.read(w, "Get", e)
	if row.Col == nil {
		return value, false
	}
	return copyOf(row), true
}

// Has reports whether an entity is alive and has the component, whatever its enabled bit.
func (c Component) Has(w *World, e Entity) bool {
	col, _ := w.core().Find("Has", c.in(w.core(), "Has", world.AsAny), e)
	return col != nil
}

// IsEnabled reports whether an entity has the component, and it is not switched off.
func (c Component) IsEnabled(w *World, e Entity) bool {
	row := c.read(w, "IsEnabled", e)
	return row.Col != nil && row.Enabled()
}

func (c Component) read(w *World, op string, e Entity) query.Row {
	core := w.core()
	t := c.in(core, op, world.AsValue)
	core.MayRead(op, t, e)
	col, at := core.Find(op, t, e)
	return query.Row{Col: col, Chunk: at.Chunk, Row: at.Row}
}

// Add gives an entity the component, or sets it if it has one, as [Add] and [SetBuffer] do.
// If the value is of another type, it returns an error and does nothing.
func (c Component) Add(to Target, e Entity, value reflect.Value) error {
	return c.assign(record(to), command.Add, world.AsAdded, e, value)
}

// Set replaces a component that the entity has, as [Set] does; of a buffer, all the elements.
// If the value is of another type, it returns an error and does nothing.
func (c Component) Set(to Target, e Entity, value reflect.Value) error {
	return c.assign(record(to), command.Set, world.AsSet, e, value)
}

func (c Component) assign(r recording, kind command.Kind, use world.Use, e Entity, value reflect.Value) error {
	op := kind.String()
	arg, err := c.arg(op, c.in(r.core, op, use), value)
	switch {
	case err != nil:
		return err
	case c.buffer:
		assignBuffer(r, kind, e, arg)
	case r.direct:
		assignNow(r.core, kind, e, arg)
	default:
		r.core.VetFor(r.lane, op, arg)
		r.lane.Push(kind, r.lane.Stage(arg), 1, e)
	}
	return nil
}

func assignNow(core *world.Core, kind command.Kind, e Entity, arg edit.Arg) {
	t := arg.Type
	core.Allow(kind.String(), t, e, kind == command.Add || t.Kind == store.Shared)
	t.Value.Copy(t.Scratch(), arg.Data)
	if kind == command.Add {
		core.Add(t, e)
	} else {
		core.Set(t, e)
	}
}

func assignBuffer(r recording, kind command.Kind, e Entity, arg edit.Arg) {
	op, t := kind.String(), arg.Type
	if r.direct && kind == command.Set {
		r.core.Holding(op, t, e)
	}
	if r.direct {
		r.core.Allow(op, t, e, r.core.Existing(op, t, e).Table.Column(t) == nil)
	}
	r.lane.PushSame(kind, r.lane.Stage(arg), arg.Len, e)
	r.end()
}

// Remove takes the component from an entity, if it has one.
func (c Component) Remove(to Target, e Entity) { removeType(to, c.given("Remove"), e) }

// SetEnabled switches an [Enableable] component that the entity has on or off.
func (c Component) SetEnabled(to Target, e Entity, on bool) {
	switchType(to, c.given("SetEnabled"), e, on)
}
