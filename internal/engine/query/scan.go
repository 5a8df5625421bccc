package query

import (
	"math/bits"

	"github.com/weft/weft/internal/engine/store"
)

// These go over the matching rows without handing any to user code.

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

// SoleChunk returns the table of the matching rows if they are all of one chunk, and that is all of the table.
func (q *Query) SoleChunk() (sole *store.Table) {
	q.Refresh()
	for i := range q.Matches {
		m := &q.Matches[i]
		if m.Table.Len == 0 {
			continue
		}
		if sole != nil || !m.whole || len(m.Table.Chunks) > 1 {
			return nil
		}
		sole = m.Table
	}
	return sole
}

// Select selects the matching rows.
func (q *Query) Select() *store.Batch {
	q.Refresh()
	return q.selectSince(q.since())
}

// selectSince selects the matching rows.
func (q *Query) selectSince(since store.Version) *store.Batch {
	batch := q.Store.NewBatch()
	var c Cursor
	for c.start(q, since); c.nextMatch(); {
		m := c.Match
		if m.filter == nil {
			batch.SelectTable(m.Table)
			continue
		}
		for i := c.nextChunk(0); i < len(m.Table.Chunks); i = c.nextChunk(i + 1) {
			batch.Group(m.Table, i, nil).Rows = c.Rows
		}
	}
	return batch
}

// Switch turns a type on or off in the matching rows that have it.
func (q *Query) Switch(t *store.Type, on bool) {
	var c Cursor
	for c.Start(q, "SetEnabledAll"); c.Next(); {
		m := c.Match
		if col := m.Table.Column(t); col != nil && (q.FiltersChanges() || c.joined != nil) {
			col.Switch(c.Index, &c.Rows, on, q.Store.Now())
			continue
		} else if col != nil {
			m.switchFrom(c.Index, col, on)
		}
		c.Index = len(m.Table.Chunks)
	}
}

// switchFrom does the rest of a table in one loop, when only bits decide which rows match.
func (m *Match) switchFrom(first int, col *store.Column, on bool) {
	var rows store.Mask
	for i, chunks, now := first, m.Table.Chunks, m.Query.Store.Now(); i < len(chunks); i++ {
		rows.SetFirst(int(chunks[i].Len))
		if m.filter != nil {
			m.filter.enabled(i, &rows)
		}
		col.Switch(i, &rows, on, now)
	}
}
