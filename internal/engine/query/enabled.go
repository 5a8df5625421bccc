package query

import (
	"sync/atomic"

	"github.com/weft/weft/internal/engine/store"
)

// RowEnabled reports whether row i of a run has the field's component, switched on.
func (f *Field) RowEnabled(c Chunk, i int) bool {
	if col := f.Quick(c); col != nil && uint(i) < uint(c.N) {
		return col.Enabled(int(c.At.Index), int(c.At.Lo)+i)
	}
	return f.Optionally("IsEnabled", c) != nil && f.Row("IsEnabled", c, i, false).Enabled()
}

// PresentRows returns the rows of a run in which the field's component counts as there.
func (f *Field) PresentRows(op string, c Chunk) store.Mask {
	if f.Optionally(op, c) != nil && f.IgnoreBit {
		return store.First(c.N)
	}
	return f.EnabledRows(op, c)
}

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

// Switch sets a row's enabled bit, and stamps if that changes it.
func (f *Field) Switch(r Row, on bool) {
	f.mustBeEnableable("SetEnabled")
	owner := f.Query.Owner
	if !owner.Atomic {
		r.Col.SwitchRow(r.Chunk, r.Row, on, owner.Clock.Now())
	} else if r.Enabled() != on {
		r.Col.FlipShared(r.Chunk, r.Row, on, owner.Clock.Now())
		f.Touch(r)
	}
}

// SwitchRows is Switch for some rows of a run, counted from its first.
func (f *Field) SwitchRows(c Chunk, rows store.Mask, on bool) {
	const op = "SetEnabledRows"
	f.ready(op)
	f.mustBeEnableable(op)
	all := store.First(c.N)
	rows.And(&all)
	if f.Optionally(op, c) == nil && rows.Empty() {
		return
	}
	first, owner := f.Row(op, c, 0, true), f.Query.Owner
	if first.Row == 0 && !owner.Atomic {
		first.Col.Switch(first.Chunk, &rows, on, owner.Clock.Now())
		return
	}
	var buf [store.Rows]uint8
	for _, i := range rows.List(&buf) {
		f.Switch(Row{first.Col, first.Chunk, first.Row + int(i)}, on)
	}
}

func (f *Field) mustBeEnableable(op string) {
	if !f.Type.Has(store.Enableable) {
		f.fail(op, "%s is not enableable; embed ecs.Enableable in it", f.Type.Name)
	}
}
