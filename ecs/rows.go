package ecs

import (
	"iter"
	"math/bits"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Rows is a set of the rows of a [Chunk]: row i is bit i%64 of word i/64. Its zero
// value is empty. Rows that are past the end of a chunk are ignored there.
//
// A loop for cmd/weftvec can take one, and skip the rows that it does not have.
type Rows [4]uint64

// In yields each of the rows with its entity, in ascending order.
func (r Rows) In(c Chunk) iter.Seq2[int, Entity] {
	return func(yield func(int, Entity) bool) {
		// The compiler inlines a large body only if it is called in one place. So a word's
		// leading run, which is mostly all of it, and its single rows share the inner loop.
		entities := c.Entities()
		for w := 0; 64*w < len(entities); w++ {
			word := r[uint(w)%uint(len(r))]
			i, end := 64*w, 64*w+bits.TrailingZeros64(^word)
			for word &= word + 1; ; word &= word - 1 {
				for end = min(end, len(entities)); i < end; i++ {
					if !yield(i, entities[i]) {
						return
					}
				}
				if word == 0 {
					break
				}
				i = 64*w + bits.TrailingZeros64(word)
				end = i + 1
			}
		}
	}
}

// Has reports whether row i, which is from 0 to 255, is in the set.
func (r Rows) Has(i int) bool { return r[i/64]>>(i%64)&1 != 0 }

// Len returns the number of rows in the set.
func (r Rows) Len() int { return (*store.Mask)(&r).Count() }

// Add puts row i, which is from 0 to 255, in the set.
func (r *Rows) Add(i int) { r[i/64] |= 1 << (i % 64) }

// Optional is the components of a chunk, of which any may be missing: the chunk
// lacks the type, or the row had it switched off when this was made. The tag
// "present" makes one that is switched off count as there. Keep it in a variable, outside the loop over rows.
type Optional[T any] struct {
	values  []T
	present Rows
}

func optional[T any](f *query.Field, c Chunk, writing bool) Optional[T] {
	op := "ReadOptional"
	if writing {
		op = "WriteOptional"
	}
	present := f.PresentRows(op, c.run)
	switch {
	case present.Empty():
		return Optional[T]{}
	case writing:
		return Optional[T]{mem.Slice[T](f.Write(c.run), c.run.N), Rows(present)}
	default:
		return Optional[T]{read[T](f, c), Rows(present)}
	}
}

// At returns the component of row i, or nil if it is missing. Write to it only if it came from [Write.WriteOptional].
func (o *Optional[T]) At(i int) *T {
	if o.present[uint(i)/64]>>(uint(i)%64)&1 == 0 {
		return nil
	}
	return &o.values[i]
}
