package ecs

import (
	"iter"
	"math/bits"
	"runtime"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
)

// Every loop that locks the world's structure is in this file. After a panic, the
// world looks for it on the stack to learn whether a loop is still in progress.
func loopFile() string {
	_, file, _, _ := runtime.Caller(0)
	return file
}

// Chunks yields the matching entities, a run at a time. Loops may nest, but the
// world's structure cannot change inside one.
func (q Query) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		var runs query.Runs
		for runs.Begin(q.q); runs.Next(); {
			if !yield(Chunk{runs.Chunk}) {
				runs.Stop()
				return
			}
		}
	}
}

// Rows yields each storage chunk that has matching entities, whole, with the rows
// that match. Unlike Chunks it is as quick however enabled bits are scattered.
//
//	for c, rows := range q.Rows() {
//		pos, vel := q.Pos.Write(c), q.Vel.Read(c)
//		for i, entity := range rows.In(c) {
//			pos[i].X += vel[i].X
//		}
//	}
//
// A parallel job gets the same by declaring UpdateParallel(c ecs.Chunk, rows ecs.Rows).
func (q Query) Rows() iter.Seq2[Chunk, Rows] {
	return func(yield func(Chunk, Rows) bool) {
		runs := query.Runs{Uncut: true}
		for runs.Begin(q.q); runs.Next(); {
			if !yield(Chunk{runs.Chunk}, Rows(runs.Mask())) {
				runs.Stop()
				return
			}
		}
	}
}

// A Field is a [Read] or a [Write] of T.
type Field[T any] interface{ column(*T) *query.Field }

// The loops below inline into their callers, body and all. The compiler does
// that for a large body only if it is called in one place, so whole chunks and
// single enabled rows go through the same inner loop. A defer would stop it too.

// Each yields the component of every entity that matches the field's query. A
// [Write] field marks each chunk as changed when the loop comes to it; through a
// [Read] field, do not write.
func Each[T any](field Field[T]) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		var w query.Walk
		f := field.column(nil)
		for w.Begin("Each", f, f); w.Next(); {
			for a, i, end, word := w.A, 0, w.N, w.Word; ; word &= word - 1 {
				for ; i < end; i++ {
					if !yield(mem.At[T](a, i)) {
						w.Stop()
						return
					}
				}
				if word == 0 {
					break
				}
				i = bits.TrailingZeros64(word)
				end = i + 1
			}
		}
	}
}

// Each2 is [Each] for two fields of one query.
func Each2[A, B any](first Field[A], second Field[B]) iter.Seq2[*A, *B] {
	return func(yield func(*A, *B) bool) {
		var w query.Walk
		for w.Begin("Each2", first.column(nil), second.column(nil)); w.Next(); {
			for a, b, i, end, word := w.A, w.B, 0, w.N, w.Word; ; word &= word - 1 {
				for ; i < end; i++ {
					if !yield(mem.At[A](a, i), mem.At[B](b, i)) {
						w.Stop()
						return
					}
				}
				if word == 0 {
					break
				}
				i = bits.TrailingZeros64(word)
				end = i + 1
			}
		}
	}
}

// ring yields the links that have e at the given end.
func (r Related[R]) ring(e Entity, end relation.End) iter.Seq2[Entity, *R] {
	return func(yield func(Entity, *R) bool) {
		first := r.related.first("a loop over links", e, end)
		links, locked := r.related.links, r.related.guard.Lock(&r.related.name)
		for at := first; at != 0 && yield(links.Entity(at, 1-end), mem.As[R](links.Data(at))); {
			at = links.Next(at, first, end)
		}
		r.related.guard.Unlock(locked)
	}
}

// listed calls loop with the rows of a field, and keeps the structure still meanwhile.
func listed(op string, f *query.Field, loop func([]query.Listed, query.Lender)) {
	list := f.List(op)
	defer list.Done()
	loop(list.Rows, list.Lender())
}
