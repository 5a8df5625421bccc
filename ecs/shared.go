package ecs

import (
	"iter"
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// ReadShared matches the entities that have a [Shared] T, reads it, and can
// narrow its query to one value.
type ReadShared[T any] struct{ term }

func (r *ReadShared[T]) bind(b *binder) {
	r.field = b.term(reflect.TypeFor[T](), query.Read, world.AsShared)
}

// Read returns the value that a chunk's entities share.
func (r ReadShared[T]) Read(c Chunk) T {
	value := r.field.Read(c.run)
	return *mem.As[T](r.field.Type.HandOut(value))
}

// Only makes the query match only the entities with this value, until the next
// call of Only or Any. For a value that its last run did not ask for, a change
// filter passes every chunk.
func (r ReadShared[T]) Only(value T) { r.field.SetOnly(mem.Of(&value)) }

// Any undoes Only.
func (r ReadShared[T]) Any() { r.field.SetOnly(nil) }

// Values yields each value that some entity in the world has, once.
func (r ReadShared[T]) Values() iter.Seq[T] { return values[T](r.bound("Values").Type) }

// ValueVersion returns the [SharedVersion] of a value.
func (r ReadShared[T]) ValueVersion(value T) Version {
	return valueVersion(r.bound("ValueVersion").Type, mem.Of(&value))
}

// SharedValues returns each value of a [Shared] component that some entity has, once.
func SharedValues[T any](w *World) []T {
	var all []T
	for v := range values[T](w.core().Type("SharedValues", reflect.TypeFor[T](), world.AsShared)) {
		all = append(all, v)
	}
	return all
}

func values[T any](t *store.Type) iter.Seq[T] {
	return func(yield func(T) bool) {
		t.Values(func(v *store.Value) bool { return yield(*mem.As[T](t.HandOut(v.Data))) })
	}
}

// chunkwide ties ReadChunk and WriteChunk to their T.
type chunkwide[T any] struct{ term }

// ReadChunk matches the entities that have a [PerChunk] T, and lets a job read it.
type ReadChunk[T any] struct{ chunkwide[T] }

func (r *ReadChunk[T]) bind(b *binder) {
	r.field = b.term(reflect.TypeFor[T](), query.Read, world.AsChunk)
}

// Read returns the storage chunk's value, and marks no change.
func (r ReadChunk[T]) Read(c Chunk) T { return *mem.As[T](r.field.Read(c.run)) }

// WriteChunk is like [ReadChunk], and lets a job write the value too. Its query
// sees chunks whole, so its terms on enableable components must be tagged "present",
// unless it is that of a parallel job that takes [Rows].
type WriteChunk[T any] struct{ chunkwide[T] }

func (w *WriteChunk[T]) bind(b *binder) {
	w.field = b.term(reflect.TypeFor[T](), query.Write, world.AsChunk)
}

// Read returns the storage chunk's value, and marks no change.
func (w WriteChunk[T]) Read(c Chunk) T { return *mem.As[T](w.field.Read(c.run)) }

// Write marks the chunk's value as changed, and returns it.
func (w WriteChunk[T]) Write(c Chunk) *T { return mem.As[T](w.field.Write(c.run)) }
