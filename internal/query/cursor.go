package query

import (
	"math/bits"

	"github.com/weft/weft/internal/mem"
	"github.com/weft/weft/internal/store"
)

// Cursor steps through the storage chunks that have matching rows. All its
// state is its own, so loops can nest, and can run on many goroutines.
type Cursor struct {
	Match *Match
	Index int // of the chunk
	// Whole is set if every row matches, and otherwise Rows says which do.
	Whole bool
	Rows  store.Mask

	query  *Query
	rest   []Match
	since  store.Version
	locked bool
}

// Start readies the cursor for a loop that runs no user code.
func (c *Cursor) Start(q *Query, op string) {
	q.Ready(op)
	c.query, c.rest, c.since = q, q.Matches, q.Owner.Last
	if len(q.shared) > 0 {
		c.since = q.since()
	}
}

// Lock keeps the structure still until the loop ends or Stop is called.
func (c *Cursor) Lock() { c.locked = c.query.Store.Guard.Lock(&c.query.Name) }

// Stop ends a loop early.
func (c *Cursor) Stop() {
	c.query.Store.Guard.Unlock(c.locked)
	c.locked = false
}

// Next moves to the next chunk, and reports whether there is one.
func (c *Cursor) Next() bool {
	c.Index++
	for m := c.Match; ; {
		if m != nil && c.Index < len(m.Table.Chunks) {
			if m.filter == nil {
				if m.Table.Chunks[c.Index].Len == 0 { // a gap, in the middle of a playback
					c.Index++
					continue
				}
				c.Whole = true
				return true
			}
			if c.Index = m.next(c.Index, c.since, &c.Rows); c.Index < len(m.Table.Chunks) {
				c.Whole = c.Rows == store.First(c.Len())
				return true
			}
		}
		for m = nil; m == nil; c.rest = c.rest[1:] {
			if len(c.rest) == 0 {
				c.Stop()
				return false
			}
			if next := &c.rest[0]; next.Table.Len > 0 && (len(c.query.shared) == 0 || next.valuesPass()) {
				m = next
			}
		}
		c.Match, c.Index = m, 0
	}
}

// Len returns the number of rows in the chunk, matching or not.
func (c *Cursor) Len() int { return int(c.Match.Table.Chunks[c.Index].Len) }

// Mask returns the matching rows.
func (c *Cursor) Mask() store.Mask {
	if c.Whole {
		return store.First(c.Len())
	}
	return c.Rows
}

// Runs is a Cursor that cuts chunks into runs of matching rows.
type Runs struct {
	Cursor
	Chunk Chunk
}

// Begin starts a loop.
func (r *Runs) Begin(q *Query) {
	r.Start(q, "Chunks")
	r.Lock()
	r.Whole = true
}

// Next moves to the next run, and reports whether there is one.
func (r *Runs) Next() bool {
	if !r.Whole && r.Chunk.NextRun(&r.Rows) {
		return true
	}
	if !r.Cursor.Next() {
		return false
	}
	r.Chunk = r.Match.Enter(r.Index)
	if r.Whole {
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

	a, b *Field
	word int // the next of Rows to hand out
}

// Begin starts a loop over the values of a and b, which may be the same.
func (w *Walk) Begin(op string, a, b *Field) {
	a.Walkable(op)
	if b != a {
		if b.Walkable(op); a.Query != b.Query {
			b.fail(op, "it belongs to another query than %s; pass two fields of one query", a.Name)
		}
	}
	w.Start(a.Query, op)
	w.Lock()
	w.a, w.b, w.word = a, b, len(w.Rows)
}

// Walkable panics unless a loop may visit the field in every matching entity.
func (f *Field) Walkable(op string) *Field {
	if f == nil || f.Optional || f.Group != "" || f.Query.Owner.Phase == Parallel {
		f.checkWalk(op)
	}
	return f
}

func (f *Field) checkWalk(op string) {
	f.ready(op)
	if f.Optional || f.Group != "" {
		f.fail(op, "not every matching entity has a %s; loop over Chunks and ask Has", f.Type.Name)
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
	for {
		for ; w.word < len(w.Rows); w.word++ {
			if w.Word = w.Rows[w.word]; w.Word != 0 {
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
	block := &col.Blocks[w.Index]
	// Stamp before handing out the rows: the caller may break out of its loop.
	if owner := f.Query.Owner; f.Role == Write {
		if col.Ticks == nil && !owner.Atomic {
			block.Version = *owner.Now
		} else {
			w.stampRuns(f, col)
		}
	}
	return block.Data
}

func (w *Walk) stampRuns(f *Field, col *store.Column) {
	rows := w.Mask()
	for lo, n := range rows.Runs {
		f.stamp(col, w.Index, lo, n)
	}
}

// Count returns the number of matching entities.
func (q *Query) Count() int {
	var c Cursor
	n := 0
	for c.Start(q, "Count"); c.Next(); {
		if c.Match.filter == nil {
			n += c.Match.Table.Len
			c.Index = len(c.Match.Table.Chunks)
		} else {
			n += c.Rows.Count()
		}
	}
	return n
}

// Nth returns the entity that a loop would reach after n others, or zero.
func (q *Query) Nth(op string, n int) store.Entity {
	var c Cursor
	for c.Start(q, op); n >= 0 && c.Next(); {
		for i, word := range c.Mask() {
			if count := bits.OnesCount64(word); n >= count {
				n -= count
				continue
			}
			for range n {
				word &= word - 1
			}
			return c.Match.Table.Chunks[c.Index].Entities()[64*i+bits.TrailingZeros64(word)]
		}
	}
	return 0
}

// selectSince adds the matching rows to the store's batch.
func (q *Query) selectSince(since store.Version) {
	for c := (Cursor{query: q, rest: q.Matches, since: since}); c.Next(); {
		q.Store.Batch.Group(c.Match.Table, c.Index, nil).Rows = c.Mask()
	}
}

// Switch turns a type on or off in the matching rows that have it.
func (q *Query) Switch(t *store.Type, on bool) {
	var c Cursor
	for c.Start(q, "SetEnabledAll"); c.Next(); {
		if col := c.Match.Table.Column(t); col != nil {
			rows := c.Mask()
			col.Switch(c.Index, &rows, on, q.Store.Now)
		}
	}
}
