package ecs

import (
	"iter"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
)

// Sorted yields the matching entities and their components in the order that
// compare gives, and equal ones in storage order. Like [Shuffled] and [Pairs],
// it marks every chunk of a [Write] field as changed before it begins.
func Sorted[T any](field Field[T], compare func(a, b *T) int) iter.Seq2[Entity, *T] {
	return inOrder("Sorted", field, func(rows []query.Listed) {
		slices.SortStableFunc(rows, func(a, b query.Listed) int { return compare(mem.As[T](a.Value), mem.As[T](b.Value)) })
	})
}

// Shuffled yields the matching entities and their components in a random order.
func Shuffled[T any](field Field[T], random *Random) iter.Seq2[Entity, *T] {
	return inOrder("Shuffled", field, func(rows []query.Listed) {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	})
}

func inOrder[T any](op string, field Field[T], arrange func([]query.Listed)) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		listed(op, field.column(nil), func(rows []query.Listed, lender query.Lender) {
			arrange(rows)
			for _, row := range rows {
				lender.Row(row.Entity)
				if !yield(row.Entity, mem.As[T](row.Value)) {
					return
				}
			}
		})
	}
}

// A Member is one of the two entities that [Pairs] yields, with its component.
type Member[T any] struct {
	Entity Entity
	Value  *T
}

// Pairs yields each unordered pair of matching entities once.
func Pairs[T any](field Field[T]) iter.Seq2[Member[T], Member[T]] {
	return func(yield func(a, b Member[T]) bool) {
		listed("Pairs", field.column(nil), func(rows []query.Listed, lender query.Lender) {
			for i, a := range rows {
				lender.Row(a.Entity)
				for rest := rows[i+1:]; len(rest) > 0; {
					n := lender.Run(rest)
					for _, b := range rest[:n] {
						if !yield(Member[T]{a.Entity, mem.As[T](a.Value)}, Member[T]{b.Entity, mem.As[T](b.Value)}) {
							return
						}
					}
					rest = rest[n:]
				}
			}
		})
	}
}
