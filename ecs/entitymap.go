package ecs

import (
	"iter"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/misuse"
)

// An EntityMap holds a value for each of some entities of one world, for what a
// system keeps outside components. Unlike a Go map it takes no hashing, and has
// an order. Its zero value is empty, and it must not be copied.
//
// It goes by [Entity.Index], so it has room for one of the entities that have had
// an index: a value that is left behind for a dead entity gives way to the next.
// Memory is held for runs of 256 indices that have any value.
type EntityMap[V any] struct{ m entity.Map[V] }

// Len returns the number of values.
func (m *EntityMap[V]) Len() int { return m.m.Len() }

// Get returns the value of e, or nil. The pointer is good until the value is deleted or replaced.
func (m *EntityMap[V]) Get(e Entity) *V { return m.m.Peek(e) }

// AtIndex returns the entity with the given index that has a value, and the value,
// or nil. Use it to release what a dead entity has left behind, before Put replaces that.
func (m *EntityMap[V]) AtIndex(index uint32) (Entity, *V) { return m.m.At(index) }

// Put returns the value of e, having first given it a zero value if it had none.
func (m *EntityMap[V]) Put(e Entity) *V {
	if e.Generation() == 0 || entity.IsPlaceholder(e) {
		refuseKey(e)
	}
	return m.m.Put(e)
}

func refuseKey(e Entity) {
	misuse.Panic("EntityMap.Put with "+e.String(), "it is no entity; use one that a world has given out")
}

// Delete drops the value of e, and reports whether it had one.
func (m *EntityMap[V]) Delete(e Entity) bool { return m.m.Delete(e) }

// All yields the entities in ascending order, with their values. The loop may put and delete.
func (m *EntityMap[V]) All() iter.Seq2[Entity, *V] { return m.m.All }
