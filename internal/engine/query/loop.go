package query

import (
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Runs is a Cursor that cuts chunks into runs of matching rows.
type Runs struct {
	Cursor
	Chunk Chunk
	// Uncut asks for each chunk whole instead. Mask says which of its rows match.
	Uncut bool
	stray bool
}

// Begin starts a loop.
func (r *Runs) Begin(q *Query) {
	r.Start(q, "Chunks")
	r.Lock()
	if q.pins {
		r.pin()
		r.Chunk.At.Origin = r.depth
	}
	r.Whole, r.Chunk.seen.changes, r.stray = true, uint32(q.Store.Changes()), q.Owner.Phase == Parallel
}

// Next moves to the next run, and reports whether there is one.
func (r *Runs) Next() bool {
	if !store.ShortCuts || r.stray || r.changes != r.query.Store.Changes() {
		return r.nextSlowly()
	}
	if !r.Whole {
		return !r.Uncut && r.Chunk.NextRun(&r.Rows) || r.enterNext()
	}
	n := r.step()
	if n == 0 {
		n = r.hop()
	}
	if n == 0 {
		return !r.finish() && r.enterNext()
	}
	c, m := &r.Chunk, r.Match
	c.Match, c.N, c.At.Index, c.At.Lo, c.seen.changed = m, n, int32(r.Index), 0, m.changed(r.Index)
	return true
}

func (r *Runs) nextSlowly() bool {
	r.checkStill()
	return !r.Whole && !r.Uncut && r.Chunk.NextRun(&r.Rows) || r.enterNext()
}

// enterNext moves to the first run of the next storage chunk.
func (r *Runs) enterNext() bool {
	if !r.Cursor.Next() {
		return false
	}
	if r.stray {
		r.Chunk = r.Match.Stray(r.Index)
	} else {
		r.Chunk = r.Match.Enter(r.Index)
		r.Chunk.At.Origin = r.depth
	}
	if r.Whole || r.Uncut {
		r.Chunk.N = r.Len()
		return true
	}
	return r.Chunk.NextRun(&r.Rows)
}

// Walk is a Cursor for loops over the entities of one or two fields. A step is
// either N consecutive rows or the rows in Word, counted from A and B.
type Walk struct {
	Cursor
	A, B mem.Ptr
	N    int
	Word uint64

	a, b  *Field
	quick *store.Clock // if a stamp is all that opening a block takes
	word  int          // the next of Rows to hand out
}

// Begin starts a loop over the values of a and b, which may be the same.
func (w *Walk) Begin(op string, a, b *Field) {
	if !a.walksFreely() || !b.walksFreely() || a.Query != b.Query {
		checkWalks(op, a, b)
	}
	w.Start(a.Query, op)
	w.Lock()
	if w.query.pins {
		w.pin()
	}
	w.a, w.b, w.word = a, b, len(w.Rows)
	if a.quick != nil && b.quick != nil {
		w.quick = a.Query.Owner.Clock
	}
}

func checkWalks(op string, a, b *Field) {
	if a.Walkable(op).Query != b.Walkable(op).Query {
		b.fail(op, "it belongs to another query than %s; pass two fields of one query", a.Name)
	}
}

// Walkable panics unless a loop may visit the field in every matching entity.
func (f *Field) Walkable(op string) *Field {
	if !f.walksFreely() {
		f.checkWalk(op)
	}
	return f
}

func (f *Field) walksFreely() bool {
	return f != nil && !f.Optional && f.Group == "" && f.Query.Owner.Phase != Parallel
}

func (f *Field) checkWalk(op string) {
	f.ready(op)
	if f.Optional || f.Group != "" {
		f.fail(op, "not every matching entity has a %s; loop over Rows, and use ReadOptional or WriteOptional", f.Type.Name)
	}
	f.checkByEntity(op, f.Role == Write, nil)
	if f.Role != Write && f.Query.Owner.writes(f.Type) {
		for i := range f.Query.Matches {
			f.checkByEntity(op, false, f.Query.Matches[i].Table)
		}
	}
}

// Next moves to the next step, and reports whether there is one.
func (w *Walk) Next() bool {
	if w.quick == nil || w.changes != w.a.store.Changes() {
		return w.nextSlowly()
	}
	n := w.step()
	if n == 0 {
		n = w.hop()
	}
	if n == 0 {
		return !w.finish() && w.nextSlowly()
	}
	a, b := &w.Match.Cols[w.a.slot].Blocks[w.Index], &w.Match.Cols[w.b.slot].Blocks[w.Index]
	if w.a.Role == Write {
		a.Stamp(w.quick.Now())
	}
	if w.b.Role == Write {
		b.Stamp(w.quick.Now())
	}
	w.A, w.B, w.N, w.Word = a.Data, b.Data, n, 0
	return true
}

func (w *Walk) nextSlowly() bool {
	w.checkStill()
	for {
		for ; w.word < len(w.Rows); w.word++ {
			w.Word = w.Rows[w.word]
			if w.Word != 0 {
				w.A = w.Match.Cols[w.a.slot].Cell(w.Index, 64*w.word)
				w.B = w.Match.Cols[w.b.slot].Cell(w.Index, 64*w.word)
				w.word++
				return true
			}
		}
		if !w.Cursor.Next() {
			return false
		}
		w.A, w.B = w.open(w.a), w.open(w.b)
		if w.Whole {
			w.N, w.Word = w.Len(), 0
			return true
		}
		w.N, w.word = 0, 0
	}
}

// open returns the block of a field, stamped if the field writes.
func (w *Walk) open(f *Field) mem.Ptr {
	col := w.Match.Cols[f.slot]
	// Stamp before handing out the rows: the caller may break out of its loop.
	if f.Role == Write && f.quick != nil {
		col.Blocks[w.Index].Stamp(f.Query.Owner.Clock.Now())
	} else if f.Role == Write {
		rows := w.Mask()
		for lo, n := range rows.Runs {
			f.stamp(col, w.Index, lo, n, w.depth)
		}
		if !w.Whole && f.lends() { // one loan, since only the latest few are watched
			f.lend(col, w.Index, 0, w.Len(), w.depth)
		}
	}
	return col.Blocks[w.Index].Data
}
