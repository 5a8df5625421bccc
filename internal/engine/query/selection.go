package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// selection is the rows that have a target, for each join of a query. It is kept
// from one loop to the next, and brought up to date when one begins.
type selection struct {
	joins []joined
	// news is the rows that pass the change filters because of a link or a target.
	// late is those that may have come to match for such a reason, also in the last run.
	news, late changedRows
	changes    store.Version // the store's count, when it was last found to hold
}

// FreezeJoins works out the selections that the workers of a parallel job may use, but for that of its own query.
func (o *Owner) FreezeJoins() {
	for i := 1; o.joins && i < len(o.Queries); i++ {
		if q := o.Queries[i]; len(q.Joins) > 0 {
			q.selectFor(q.history.since(o.Last))
		}
	}
}

// selectFor returns the selection for a loop over the changes after since.
func (q *Query) selectFor(since store.Version) *selection {
	if q.Owner.Phase == Parallel {
		return q.selection
	}
	sel := q.selectRows(q.watches)
	if q.watches {
		sel.gatherNews(q, since)
	}
	return sel
}

// selectRows brings the selection up to date. It leaves alone one that a loop is using, unless that is so already and is not to be altered.
func (q *Query) selectRows(toAlter bool) *selection {
	sel := q.selection
	if n := len(q.looping); n > 0 && q.looping[n-1].changes != q.Store.Changes() {
		q.looping = nil // panics have ended them
	}
	if sel == nil || slices.Contains(q.looping, sel) && (toAlter || !sel.holds(q)) {
		sel = q.spareSelection()
	}
	for i, j := range q.Joins {
		j.refresh(&sel.joins[i])
	}
	q.selection, sel.changes = sel, q.Store.Changes()
	return sel
}

func (sel *selection) holds(q *Query) bool {
	for i, j := range q.Joins {
		if !sel.joins[i].basis.holds(j.basis()) {
			return false
		}
	}
	return true
}

func (q *Query) spareSelection() *selection {
	n := len(q.spare) - 1
	if n < 0 {
		return &selection{joins: make([]joined, len(q.Joins))}
	}
	sel := q.spare[n]
	q.spare = q.spare[:n]
	return sel
}

// pin keeps the cursor's selection as it is until unpin. A loop inside that one may need another.
func (c *Cursor) pin() {
	if q := c.query; q.Owner.Phase != Parallel {
		q.looping, c.pinned = append(q.looping, c.joined), true
	}
}

func (c *Cursor) unpin() {
	q := c.query
	c.pinned = false
	for i, sel := range slices.Backward(q.looping) {
		if sel == c.joined {
			q.looping = q.looping[:i] // panics have ended any loops inside
			break
		}
	}
	if c.joined != q.selection && !slices.Contains(q.looping, c.joined) {
		q.spare = append(q.spare, c.joined)
	}
}

// narrow reduces some rows of a chunk to those that the enabled bits and the joins let match.
func (m *Match) narrow(chunk int, sel *selection, rows *store.Mask) {
	if m.filter != nil {
		m.filter.enabled(chunk, rows)
	}
	for i := 0; sel != nil && i < len(sel.joins); i++ {
		switch j, have := m.Query.Joins[i], sel.joins[i].rows(m.Table.Chunks[chunk].ID); {
		case j.Without:
			rows.AndNot(have)
		case !j.Optional:
			rows.And(have)
		}
	}
}

// skip passes over the chunks in which no row has a target that it needs.
func (sel *selection) skip(m *Match, from int) int {
	for i, j := range m.Query.Joins {
		if j.demands() {
			from = sel.joins[i].next(m.Query.Store, m.Table, from)
		}
	}
	return from
}
