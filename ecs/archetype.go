package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// An Archetype creates entities whose components are the fields of the struct
// B, without allocating. A field that is a slice of [Element] structs is a buffer.
// The tag `ecs:"off"` makes an [Enableable] component start switched off.
//
// As a field of a job it is bound by itself; elsewhere, use [NewArchetype].
type Archetype[B any] struct{ spawner *spawner }

type spawner struct {
	core   *world.Core
	bundle *edit.Bundle
}

// NewArchetype returns the archetype of B in a world.
func NewArchetype[B any](w *World) Archetype[B] {
	return Archetype[B]{&spawner{w.core(), w.core().Bundle(reflect.TypeFor[B]())}}
}

func (a *Archetype[B]) bind(b *binder) { *a = NewArchetype[B](b.world) }

// owns reports whether the target is the archetype's own world.
func (s *spawner) owns(to Target) bool {
	w, ok := to.(*World)
	return ok && s != nil && w.core() == s.core
}

// open returns the stream to record in, or nil if the target is a world that may be changed.
func (s *spawner) open(op string, to Target, n int) (*command.Lane, *command.Stream) {
	if s == nil {
		query.Unbound(op)
	}
	core, lane := to.target()
	if core != s.core {
		core.Fail(op, s.bundle.Type, 0, "the archetype is of another world; make one for this world with ecs.NewArchetype")
	}
	core.Count(op, n)
	if lane == nil {
		core.Allow(op, s.bundle.Type, 0, true)
		return nil, nil
	}
	stream := lane.Stream(s.bundle.Type)
	stream.Bundle = s.bundle
	return lane, stream
}

// Spawn creates one entity.
func (a Archetype[B]) Spawn(to Target, components B) Entity {
	s := a.spawner
	if s.owns(to) {
		if e := s.core.SpawnQuickly(s.bundle, mem.Of(&components)); e != 0 {
			return e
		}
	} else if c, ok := to.(Commands); ok && s != nil {
		if value, e := c.lane.SpawnQuickly(s.bundle); value != nil {
			*mem.As[B](value) = components
			return e
		}
	}
	if lane, stream := s.open("Spawn", to, 1); lane != nil {
		*mem.As[B](stream.Extend(1)) = components
		return lane.SpawnBundles(stream, 1, false)[0]
	}
	*mem.As[B](s.bundle.Type.Scratch()) = components
	return s.core.SpawnBundle(s.bundle)
}

// SpawnN creates n entities that start out alike. Each gets its own copy of slices and maps.
func (a Archetype[B]) SpawnN(to Target, n int, components B) {
	if s := a.spawner; s.owns(to) && s.core.SpawnCopiesQuickly(s.bundle, mem.Of(&components), n) {
		return
	}
	lane, stream := a.spawner.open("SpawnN", to, n)
	if lane != nil {
		*mem.As[B](stream.Extend(1)) = components
		lane.SpawnBundles(stream, n, true)
		return
	}
	*mem.As[B](a.spawner.bundle.Type.Scratch()) = components
	a.spawner.core.SpawnCopies(a.spawner.bundle, n)
}

// SpawnFunc creates n entities. It calls fill for each, at once and in order,
// with components that are zero. fill must not change the world, record in
// to, or keep its pointer.
func (a Archetype[B]) SpawnFunc(to Target, n int, fill func(i int, components *B)) {
	lane, stream := a.spawner.open("SpawnFunc", to, n)
	if n == 0 {
		return
	}
	if lane != nil {
		lane.Seal() // in case fill panics
		values, end := mem.Slice[B](stream.Extend(n), n), stream.Len()
		clear(values)
		for i := range values {
			fill(i, &values[i])
		}
		if stream.Len() != end {
			a.spawner.core.Fail("SpawnFunc", stream.Type, 0, "its function recorded more of them; spawn those afterwards")
		}
		lane.SpawnBundles(stream, n, false)
		return
	}
	filler := a.spawner.core.Fill(a.spawner.bundle, n)
	defer filler.Done()
	for done := 0; done < n; done += store.Rows {
		count := min(n-done, store.Rows)
		values := mem.Slice[B](filler.Values(count), count)
		for i := range values {
			fill(done+i, &values[i])
		}
		filler.Spawn()
	}
}
