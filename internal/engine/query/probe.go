package query

import "github.com/weft/weft/internal/engine/store"

// Passing yields the chunks that pass the query's change filters, if it has
// any. Unlike a loop it leaves no trace, so diagnostics may call it just before
// the owner runs. The query is up to date.
func (q *Query) Passing(yield func(*Cursor) bool) {
	if !q.filtersChanges() {
		return
	}
	var c Cursor
	for c.start(q, q.Owner.Last); c.Next() && yield(&c); {
	}
}

// Switched returns a column whose enabled bits the filter reads, and which have been switched in the cursor's chunk.
func (c *Cursor) Switched() *store.Column {
	for _, col := range c.Match.filter.bits {
		if col.Switched(c.Index) > c.since {
			return col
		}
	}
	return nil
}
