package jobs

import (
	"maps"
	"reflect"
	"slices"
	"weak"
)

// A shrinkingMap gives memory back as it empties, which a Go map does not.
type shrinkingMap[K comparable, V any] struct {
	items map[K]V
	peak  int
}

func (m *shrinkingMap[K, V]) set(key K, value V) {
	if m.items == nil {
		m.items = map[K]V{}
	}
	m.items[key] = value
	m.peak = max(m.peak, len(m.items))
}

func (m *shrinkingMap[K, V]) delete(key K) {
	const small = 256
	delete(m.items, key)
	if m.peak > small && len(m.items) < m.peak/4 {
		m.items, m.peak = maps.Collect(maps.All(m.items)), len(m.items)
	}
}

// A spare holds a large buffer that has fallen idle, until the garbage collector
// next runs. So a burst is given back, yet one in every frame reuses its memory.
type spare[T any] struct{ buffer weak.Pointer[[]T] }

// shrink moves items out of a large buffer that they hardly use.
func (s *spare[T]) shrink(items []T) []T {
	const smallBytes = 16 << 10
	if len(items) > cap(items)/16 || uintptr(cap(items))*reflect.TypeFor[T]().Size() <= smallBytes {
		return items
	}
	moved := append([]T(nil), items...)
	if old := s.buffer.Value(); old == nil || cap(*old) < cap(items) {
		clear(items)
		s.buffer = weak.Make(new(items[:0]))
	}
	return moved
}

// grow makes room for n more items.
func (s *spare[T]) grow(items []T, n int) []T {
	if len(items)+n <= cap(items) {
		return items
	}
	if old := s.buffer.Value(); old != nil {
		s.buffer = weak.Pointer[[]T]{}
		if len(items)+n <= cap(*old) {
			return append(*old, items...)
		}
	}
	return slices.Grow(items, n)
}
