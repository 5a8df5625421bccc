package query

import (
	"sync/atomic"

	"github.com/weft/weft/internal/engine/store"
)

// EnabledRows returns the rows of a run that have the field's component switched
// on, counted from the run's first.
func (f *Field) EnabledRows(op string, c Chunk) store.Mask {
	if f.Optionally(op, c) == nil {
		return store.Mask{}
	}
	first, rows := f.Row(op, c, 0, false), store.First(c.N)
	if !f.Type.Has(store.Enableable) {
		return rows
	}
	on := first.Col.On(first.Chunk)
	for i := range rows {
		// A word of the run may straddle two of the chunk.
		var bits uint64
		if word, shift := i+first.Row/64, first.Row%64; word < len(on) {
			bits = atomic.LoadUint64(&on[word]) >> shift // others may be switching rows
			if word+1 < len(on) {
				bits |= atomic.LoadUint64(&on[word+1]) << (64 - shift)
			}
		}
		rows[i] &= bits
	}
	return rows
}
