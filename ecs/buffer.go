package ecs

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Append adds elements to an entity's buffer of T, which it is given if it has none.
func Append[T any](to Target, e Entity, elements ...T) {
	toBuffer(to, "Append", command.Append, e, elements)
}

// SetBuffer gives an entity a buffer with just these elements, and switches it on.
func SetBuffer[T any](to Target, e Entity, elements ...T) {
	toBuffer(to, "SetBuffer", command.Add, e, elements)
}

func toBuffer[T any](to Target, op string, kind command.Kind, e Entity, elements []T) {
	r := record(to)
	t := r.core.Type(op, reflect.TypeFor[T](), world.AsBuffer)
	if r.direct {
		r.core.Allow(op, t, e, r.core.Existing(op, t, e).Table.Column(t) == nil)
	}
	r.lane.PushSame(kind, stage(r.lane, t, elements), len(elements), e)
	r.end()
}

// Elements returns the elements of an entity's buffer, or nil if it is dead or
// has none. Do not write to the slice, or keep it past the next change.
func Elements[T any](w *World, e Entity) []T {
	core := w.core()
	t := core.Type("Elements", reflect.TypeFor[T](), world.AsBuffer)
	core.MayRead("Elements", t, e)
	col, at := core.Find("Elements", t, e)
	return rowElements[T](query.Row{Col: col, Chunk: at.Chunk, Row: at.Row})
}

func rowElements[T any](row query.Row) []T {
	if row.Col == nil {
		return nil
	}
	return elements[T](mem.As[store.BufferHeader](row.Value()))
}

func elements[T any](b *store.BufferHeader) []T { return mem.Slice[T](b.Data(), b.Len()) }

// A Buffer is a view through which one entity's elements can be changed. It is
// good until its job ends or the structure changes.
type Buffer[T any] struct {
	header *store.BufferHeader
	typ    *store.Type
}

// Len returns the number of elements.
func (b Buffer[T]) Len() int { return b.header.Len() }

// Slice returns the elements. It is good until the length changes.
func (b Buffer[T]) Slice() []T { return elements[T](b.header) }

// Append adds elements at the end.
func (b Buffer[T]) Append(elements ...T) { b.header.Append(b.typ, mem.Data(elements), len(elements)) }

// Resize sets the number of elements. New ones are zero.
func (b Buffer[T]) Resize(n int) {
	if n < 0 {
		misuse.Panic("Resize of a buffer of "+b.typ.Name, "%d is not a length", n)
	}
	b.header.Resize(b.typ, n)
}

// Insert puts an element at index i, and moves the later ones up.
func (b Buffer[T]) Insert(i int, element T) {
	_ = b.Slice()[i:]
	b.Resize(b.Len() + 1)
	s := b.Slice()
	copy(s[i+1:], s[i:])
	s[i] = element
}

// Remove takes out the element at index i, and moves the later ones down.
func (b Buffer[T]) Remove(i int) { b.Resize(len(slices.Delete(b.Slice(), i, i+1))) }

// SwapRemove replaces the element at index i with the last, in constant time.
func (b Buffer[T]) SwapRemove(i int) {
	s := b.Slice()
	s[i] = s[len(s)-1]
	b.Resize(len(s) - 1)
}

// Buffers is the buffers of a chunk's entities, for reading.
type Buffers[T any] struct {
	cells  mem.Ptr
	stride uintptr
	n      int
}

// At returns the elements of row i. Do not write to the slice.
func (b Buffers[T]) At(i int) []T {
	_ = mem.Slice[struct{}](b.cells, b.n)[i] // the usual panic, for a row outside the chunk
	return elements[T](mem.As[store.BufferHeader](mem.Add(b.cells, uintptr(i)*b.stride)))
}

// buffered has what ReadBuffer and WriteBuffer share.
type buffered[T any] struct{ term }

func (b buffered[T]) read(c Chunk) Buffers[T] {
	return Buffers[T]{b.field.Read(c.run), b.field.Type.Cell.Size, c.run.N}
}

func (b buffered[T]) get(e Entity) (elements []T, ok bool) {
	row := b.field.Find("Get", e, false)
	return rowElements[T](row), row.Col != nil
}

// ReadBuffer matches the entities that have a buffer of T, and lets a job read it.
type ReadBuffer[T any] struct{ buffered[T] }

func (r *ReadBuffer[T]) bind(b *binder) {
	r.field = b.term(reflect.TypeFor[T](), query.Read, world.AsBuffer)
}

// Read returns a chunk's buffers, and marks no change.
func (r ReadBuffer[T]) Read(c Chunk) Buffers[T] { return r.read(c) }

// Get returns an entity's elements, if the query would yield it, change filters
// aside. Do not write to the slice.
func (r ReadBuffer[T]) Get(e Entity) (elements []T, ok bool) { return r.get(e) }

// WriteBuffer is like [ReadBuffer], and lets a job change the buffers too.
type WriteBuffer[T any] struct{ buffered[T] }

func (w *WriteBuffer[T]) bind(b *binder) {
	w.field = b.term(reflect.TypeFor[T](), query.Write, world.AsBuffer)
}

// Read returns a chunk's buffers, and marks no change.
func (w WriteBuffer[T]) Read(c Chunk) Buffers[T] { return w.read(c) }

// Get returns an entity's elements, if the query would yield it, change filters
// aside. Do not write to the slice.
func (w WriteBuffer[T]) Get(e Entity) (elements []T, ok bool) { return w.get(e) }

// At marks a chunk as changed, and returns the buffer in its row i.
func (w WriteBuffer[T]) At(c Chunk, i int) Buffer[T] {
	return w.view(w.field.Row("At", c.run, i, true))
}

// Ref marks an entity's chunk as changed and returns its buffer, if the query
// would yield it, change filters aside.
func (w WriteBuffer[T]) Ref(e Entity) (buffer Buffer[T], ok bool) {
	if row := w.field.Find("Ref", e, true); row.Col != nil {
		return w.view(row), true
	}
	return buffer, false
}

// SetEnabled switches the buffer in row i of a chunk.
func (w WriteBuffer[T]) SetEnabled(c Chunk, i int, on bool) {
	w.field.Switch(w.field.Row("SetEnabled", c.run, i, true), on)
}

// SetEnabledRows is SetEnabled for many rows of a chunk at once.
func (w WriteBuffer[T]) SetEnabledRows(c Chunk, rows Rows, on bool) {
	w.field.SwitchRows(c.run, store.Mask(rows), on)
}

func (w WriteBuffer[T]) view(row query.Row) Buffer[T] {
	return Buffer[T]{mem.As[store.BufferHeader](w.field.Touch(row)), w.field.Type}
}
