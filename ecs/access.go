package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// term has the methods of every field that gives access to a component.
type term struct{ field *query.Field }

// Has reports whether a chunk has the component. Only a field tagged
// "optional" or "any" can lack it, and then Read and Write panic.
func (t term) Has(c Chunk) bool { return t.field.Optionally("Has", c.run) != nil }

// Changed reports whether the component may have changed in the storage chunk
// since the job's last run. What the job itself writes to c does not count.
func (t term) Changed(c Chunk) bool { return t.field.Changed(c.run) }

// Version returns the version at which the component last may have changed in the storage chunk.
func (t term) Version(c Chunk) Version { return Version(t.field.Version(c.run)) }

// OrderVersion returns the component's [OrderVersion].
func (t term) OrderVersion() Version { return Version(t.bound("OrderVersion").Type.OrderVersion()) }

// IsEnabled reports whether row i of a chunk has the component switched on.
func (t term) IsEnabled(c Chunk, i int) bool {
	return t.field.RowEnabled(c.run, i)
}

// Enabled returns the rows of a chunk that have the component switched on.
func (t term) Enabled(c Chunk) Rows { return Rows(t.field.EnabledRows("Enabled", c.run)) }

func (t term) bound(op string) *query.Field {
	if t.field == nil {
		query.Unbound(op)
	}
	return t.field
}

// What Read and Write share is in functions. Documentation tools lose the type parameter of
// a promoted method, and every package compiles each method four times for each T that it uses.

func read[T any](f *query.Field, c Chunk) []T {
	return mem.Slice[T](inlinePtr(func() mem.Ptr {
		if col := f.Quick(c.run); col != nil {
			return col.Cell(int(c.run.At.Index), int(c.run.At.Lo))
		}
		return f.Read(c.run)
	}), c.run.N)
}

func single[T any](t term) (value T, ok bool) {
	e, _ := Query{t.bound("Single").Query}.Single()
	return valueIn[T](t.field.Find("Single", e, false))
}

func appendTo[T any](t term, dst []T) []T {
	for c := range (Query{t.bound("AppendTo").Query}).Chunks() {
		dst = append(dst, read[T](t.field, c)...)
	}
	return dst
}

func valueIn[T any](row query.Row) (value T, ok bool) {
	if row.Col == nil {
		return value, false
	}
	return *mem.As[T](row.Value()), true
}

// Read matches the entities that have a T, and lets a job read it.
type Read[T any] struct {
	_ [0]*T // forbids conversion to another T
	term
}

func (r Read[T]) column(*T) *query.Field { return r.field }

func (r *Read[T]) bind(b *binder) { r.field = b.term(reflect.TypeFor[T](), query.Read, world.AsRow) }

// Read returns a chunk's components, and marks no change. Do not write to the slice.
func (r Read[T]) Read(c Chunk) []T { return read[T](r.field, c) }

// ReadOptional is Read for a component that some rows may lack or have switched off.
func (r Read[T]) ReadOptional(c Chunk) Optional[T] { return optional[T](r.field, c, false) }

// Get returns an entity's component, if the query would yield it, change filters aside.
func (r Read[T]) Get(e Entity) (value T, ok bool) { return valueIn[T](r.field.Find("Get", e, false)) }

// Single returns the component of the matching entity, if there is exactly one.
func (r Read[T]) Single() (value T, ok bool) { return single[T](r.term) }

// AppendTo appends the component of every matching entity to dst, and marks no change.
func (r Read[T]) AppendTo(dst []T) []T { return appendTo(r.term, dst) }

// Write matches the entities that have a T, and lets a job read and write it.
// A chunk is marked as changed when write access to it is taken, and only then.
type Write[T any] struct {
	_ [0]*T // forbids conversion to another T
	term
}

func (w Write[T]) column(*T) *query.Field { return w.field }

func (w *Write[T]) bind(b *binder) { w.field = b.term(reflect.TypeFor[T](), query.Write, world.AsRow) }

// Read returns a chunk's components, and marks no change. Do not write to the slice.
func (w Write[T]) Read(c Chunk) []T { return read[T](w.field, c) }

// ReadOptional is Read for a component that some rows may lack or have switched off.
func (w Write[T]) ReadOptional(c Chunk) Optional[T] { return optional[T](w.field, c, false) }

// Get returns an entity's component, if the query would yield it, change filters aside.
func (w Write[T]) Get(e Entity) (value T, ok bool) { return valueIn[T](w.field.Find("Get", e, false)) }

// Single returns the component of the matching entity, if there is exactly one.
func (w Write[T]) Single() (value T, ok bool) { return single[T](w.term) }

// AppendTo appends the component of every matching entity to dst, and marks no change.
func (w Write[T]) AppendTo(dst []T) []T { return appendTo(w.term, dst) }

// Write marks a chunk as changed, and returns its components.
func (w Write[T]) Write(c Chunk) []T {
	return mem.Slice[T](inlinePtr(func() mem.Ptr {
		if col := w.field.Quick(c.run); col != nil {
			w.field.Open(col, c.run)
			return col.Cell(int(c.run.At.Index), int(c.run.At.Lo))
		}
		return w.field.Write(c.run)
	}), c.run.N)
}

// WriteOptional is Write for a component that some rows may lack or have switched
// off. It marks no change if all of them do.
func (w Write[T]) WriteOptional(c Chunk) Optional[T] { return optional[T](w.field, c, true) }

// At marks row i of a chunk as changed, and returns its component.
func (w Write[T]) At(c Chunk, i int) *T {
	return mem.As[T](w.field.Touch(w.field.Row("At", c.run, i, true)))
}

// Put sets row i of a chunk, unless it has that value already, and reports
// whether it did. An equal value marks no change. Numbers are compared by their
// bits, strings and slices by content, and other references by identity.
func (w Write[T]) Put(c Chunk, i int, value T) bool {
	return put(w.field, w.field.Row("Put", c.run, i, true), value)
}

// SetIfDifferent is [Write.Put] by entity. It returns false too if the query would not yield e.
func (w Write[T]) SetIfDifferent(e Entity, value T) bool {
	return put(w.field, w.field.Find("SetIfDifferent", e, true), value)
}

func put[T any](f *query.Field, row query.Row, value T) bool {
	if row.Col == nil || f.Type.Value.Equal(row.Value(), mem.Of(&value)) {
		return false
	}
	*mem.As[T](f.Touch(row)) = value
	return true
}

// Ref marks an entity's chunk as changed and returns its component, if the
// query would yield it, change filters aside. Otherwise it returns nil. The
// pointer is good until the job ends, and no longer than until the next update,
// Advance, snapshot or structural change.
func (w Write[T]) Ref(e Entity) *T {
	if row := w.field.Find("Ref", e, true); row.Col != nil {
		return mem.As[T](w.field.Touch(row))
	}
	return nil
}

// SetEnabled switches the component in row i of a chunk. A loop in progress
// still visits the rows that matched when it came to the chunk.
func (w Write[T]) SetEnabled(c Chunk, i int, on bool) {
	w.field.Switch(w.field.Row("SetEnabled", c.run, i, true), on)
}

// SetEnabledRows is SetEnabled for many rows of a chunk at once. Unless there are none, the chunk must have the component.
func (w Write[T]) SetEnabledRows(c Chunk, rows Rows, on bool) {
	w.field.SwitchRows(c.run, store.Mask(rows), on)
}

// CopyFrom sets the component of every matching entity from src, in the order of AppendTo.
func (w Write[T]) CopyFrom(src []T) {
	f := w.field.Walkable("CopyFrom")
	if n := f.Query.Count(); n != len(src) {
		f.Query.Store.Guard.Fail("CopyFrom on "+f.Name, "%d entities match, but there are %d values; pass one for each", n, len(src))
	}
	for c := range (Query{f.Query}).Chunks() {
		src = src[copy(w.Write(c), src):]
	}
}
