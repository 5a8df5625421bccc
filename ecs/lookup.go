package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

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

// Has reports whether an entity is alive and has the component.
func (l Lookup[T]) Has(e Entity) bool { return l.field.Lookup("Has", e).Col != nil }

// IsEnabled reports whether an entity has the component, and it is not switched off.
func (l Lookup[T]) IsEnabled(e Entity) bool { return l.field.LookupEnabled(e) }

// A LookupBuffer is a [Lookup] for buffers of T. Outside jobs, use [Elements].
type LookupBuffer[T any] struct{ field *query.Field }

func (l *LookupBuffer[T]) bind(b *binder) { l.field = b.lookup(reflect.TypeFor[T](), world.AsBuffer) }

// Get returns an entity's elements, or false if it is dead or has no such buffer. Do not write to the slice.
func (l LookupBuffer[T]) Get(e Entity) (elements []T, ok bool) {
	row := l.field.Lookup("Get", e)
	return rowElements[T](row), row.Col != nil
}

// IsEnabled reports whether an entity has the buffer, and it is not switched off.
func (l LookupBuffer[T]) IsEnabled(e Entity) bool { return l.field.LookupEnabled(e) }
