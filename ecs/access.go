package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// term has the methods of every field that gives access to a component.
type term struct{ field *query.Field }

// Has reports whether a chunk has the component. Only a field tagged
// "optional" or "any" can lack it, and using it then panics.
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
	return t.Has(c) && t.field.Row("IsEnabled", c.run, i, false).Enabled()
}

func (t term) bound(op string) *query.Field {
	if t.field == nil {
		query.Unbound(op)
	}
	return t.field
}

// reader has the methods that Read and Write share.
type reader[T any] struct{ term }

// Read returns a chunk's components, and marks no change. Do not write to the slice.
func (r reader[T]) Read(c Chunk) []T {
	return mem.Slice[T](inlinePtr(func() mem.Ptr {
		if col := r.field.Quick(c.run); col != nil {
			return col.Cell(int(c.run.At.Index), int(c.run.At.Lo))
		}
		return r.field.Read(c.run)
	}), c.run.N)
}

// Get returns an entity's component, if the query would yield it, change filters aside.
func (r reader[T]) Get(e Entity) (value T, ok bool) {
	return valueIn[T](r.field.Find("Get", e, false))
}

// Single returns the component of the matching entity, if there is exactly one.
func (r reader[T]) Single() (value T, ok bool) {
	e, _ := Query{r.bound("Single").Query}.Single()
	return r.Get(e)
}

// AppendTo appends the component of every matching entity to dst, and marks no change.
func (r reader[T]) AppendTo(dst []T) []T {
	for c := range (Query{r.bound("AppendTo").Query}).Chunks() {
		dst = append(dst, r.Read(c)...)
	}
	return dst
}

func (r reader[T]) column(*T) *query.Field { return r.field }

// Read matches the entities that have a T, and lets a job read it.
type Read[T any] struct{ reader[T] }

func (r *Read[T]) bind(b *binder) { r.field = b.term(reflect.TypeFor[T](), query.Read, world.AsRow) }

// Write matches the entities that have a T, and lets a job read and write it.
// A chunk is marked as changed when write access to it is taken, and only then.
type Write[T any] struct{ reader[T] }

func (w *Write[T]) bind(b *binder) { w.field = b.term(reflect.TypeFor[T](), query.Write, world.AsRow) }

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

// At marks row i of a chunk as changed, and returns its component.
func (w Write[T]) At(c Chunk, i int) *T {
	return mem.As[T](w.field.Touch(w.field.Row("At", c.run, i, true)))
}

// Put sets row i of a chunk, unless it has that value already, and reports
// whether it did. An equal value marks no change. Numbers are compared by their
// bits, strings and slices by content, and other references by identity.
func (w Write[T]) Put(c Chunk, i int, value T) bool {
	return w.put(w.field.Row("Put", c.run, i, true), value)
}

// SetIfDifferent is [Write.Put] by entity. It returns false too if the query would not yield e.
func (w Write[T]) SetIfDifferent(e Entity, value T) bool {
	return w.put(w.field.Find("SetIfDifferent", e, true), value)
}

func (w Write[T]) put(row query.Row, value T) bool {
	if row.Col == nil || w.field.Type.Value.Equal(row.Value(), mem.Of(&value)) {
		return false
	}
	*mem.As[T](w.field.Touch(row)) = value
	return true
}

// Ref marks an entity's chunk as changed and returns its component, if the
// query would yield it, change filters aside. Otherwise it returns nil. The
// pointer is good until the job ends, or outside jobs until the next update,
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

// A Lookup is a field that reads the T of any entity, whatever its other
// components and its enabled bit. A job that has one waits for every writer of T.
type Lookup[T any] struct{ field *query.Field }

// NewLookup returns a lookup for use outside systems, where it is quicker than [Get].
func NewLookup[T any](w *World) Lookup[T] {
	return NewQuery[struct {
		Query
		Any Lookup[T]
	}](w).Any
}

func (l *Lookup[T]) bind(b *binder) { l.field = b.lookup(reflect.TypeFor[T](), world.AsValue) }

// Get returns an entity's component, or false if it is dead or has none.
func (l Lookup[T]) Get(e Entity) (value T, ok bool) {
	return inline(func() (value T, ok bool) {
		if s := l.field.Direct(); s != nil {
			if block, row := s.Peek(l.field.Type, e); block != nil {
				return *mem.At[T](block, row), true
			}
		}
		if p := l.field.LookupValue(e); p != nil {
			return *mem.As[T](p), true
		}
		return value, false
	})
}

func valueIn[T any](row query.Row) (value T, ok bool) {
	if row.Col == nil {
		return value, false
	}
	return *mem.As[T](row.Value()), true
}

// Has reports whether an entity is alive and has the component.
func (l Lookup[T]) Has(e Entity) bool { return l.field.Lookup("Has", e).Col != nil }

// IsEnabled reports whether an entity has the component, and it is not switched off.
func (l Lookup[T]) IsEnabled(e Entity) bool {
	row := l.field.Lookup("IsEnabled", e)
	return row.Col != nil && row.Enabled()
}
