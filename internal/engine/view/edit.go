package view

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
)

// EditCall is the name under which a [Tracer] hears of an edit.
const EditCall = "Edit"

// Edit sets one number, string, boolean or entity in a component, and stamps the row.
// The path has the index of the value, and then one for each struct or array on the way.
//
// Like any direct call, it panics on a misuse before it has changed anything.
func (w *World) Edit(e Entity, t Type, path []int, value reflect.Value) {
	core := w.parts()
	col, at := core.Holding(EditCall, t.typ, e)
	if !t.Editable() {
		core.Fail(EditCall, t.typ, e, "the entity has no value of its own; edit a plain component or a buffer")
	}
	var field reflect.Value
	if first, n := col.Values(at.Chunk, at.Row); len(path) > 0 && uint(path[0]) < uint(n) {
		field = follow(mem.Value(t.typ.Value.Type, t.typ.Value.At(first, path[0])), path[1:])
	}
	if !field.CanSet() || !isScalar(field) || field.Type() != value.Type() {
		core.Fail(EditCall, t.typ, e, "it has no exported %v at %v; edit a number, a string, a boolean or an entity", value.Type(), path)
	}
	if IsEntity(field.Type()) {
		core.Store.Guard.RefusePlaceholder(EditCall, Entity(value.Uint()))
	}
	core.Allow(EditCall, t.typ, e, false)
	field.Set(value)
	col.Stamp(at.Chunk, at.Row, 1, core.Store.Now())
}

// follow returns the zero Value if the path leads nowhere. It enters no slice, since others may share that.
func follow(v reflect.Value, path []int) reflect.Value {
	for _, i := range path {
		switch {
		case v.Kind() == reflect.Struct && uint(i) < uint(v.NumField()):
			v = v.Field(i)
		case v.Kind() == reflect.Array && uint(i) < uint(v.Len()):
			v = v.Index(i)
		default:
			return reflect.Value{}
		}
	}
	return v
}

func isScalar(v reflect.Value) bool {
	return v.Kind() == reflect.String || v.Kind() == reflect.Bool || v.CanInt() || v.CanUint() || v.CanFloat()
}
