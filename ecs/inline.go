package ecs

import (
	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// This file holds two nudges to the compiler. Neither changes behaviour, and a
// test fails if they stop working.

// inline lets a small function with a rare call in it be inlined. The compiler's inlining
// budget charges the full cost for each call in a function, but little for a function literal,
// and it then inlines a literal that is called in just one place. This matters in a loop of
// lookups: with no call in the loop, many cache misses can be in flight at once.
func inline[T any](f func() (T, bool)) (T, bool) { return f() }

func inlinePtr(f func() mem.Ptr) mem.Ptr { return f() }

// Generic code is compiled in the user's package, and can inline there only
// those functions of the engine that ordinary code in this package has inlined.
// So this function, which nothing calls, calls the small ones.
var _ = func(
	s *store.Store, t *store.Type, f *query.Field, r query.Row,
	l *relation.Links, b *store.BufferHeader, stream *command.Stream, lane *command.Lane,
) {
	s.Peek(t, 0)
	s.Settle()
	s.Guard.Unlock(s.Guard.Lock(nil))
	t.Scratch()
	t.HandOut(nil)
	f.Direct()
	f.Open(f.Quick(query.Chunk{}), query.Chunk{})
	r.Value()
	r.Col.Cell(0, 0)
	l.Data(l.Next(0, 0, 0))
	l.Entity(0, 0)
	b.Data()
	b.Len()
	stream.Len()
	lane.Usable(0)
	mem.Add(nil, 0)
}
