package ecs

import (
	"iter"
	"math/bits"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
)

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
