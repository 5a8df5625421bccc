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
			q.selectFor(q.seenUntil())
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

// selectRows returns a selection that is up to date. One that a loop is using
// is never changed: it is shared if it is current and the caller will not alter it.
func (q *Query) selectRows(toAlter bool) *selection {
	sel := q.selection
	if n := len(q.looping); n > 0 && q.looping[n-1].changes != q.Store.Changes() {
		q.looping = nil // panics have ended them
	}
	q.bases = q.bases[:0]
	for _, j := range q.Joins {
		q.bases = append(q.bases, j.basis())
	}
	if sel == nil || slices.Contains(q.looping, sel) && (toAlter || !sel.holds(q.bases)) {
		sel = q.spareSelection()
	}
	for i, j := range q.Joins {
		j.refresh(&sel.joins[i], q.bases[i])
	}
	q.selection, sel.changes = sel, q.Store.Changes()
	return sel
}

func (sel *selection) holds(bases []basis) bool {
	for i, now := range bases {
		if !sel.joins[i].basis.holds(now) {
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

// deepest is the depth of the loops that are too deep to tell apart. It stands for the innermost.
const deepest = noWorker - 1

// selectionOf returns that of the loop which gave out a run, if it is still going on.
func (q *Query) selectionOf(c Chunk) *selection {
	depth := int(c.At.Origin)
	if depth == deepest {
		depth = len(q.looping)
	}
	if q.Owner.Phase == Parallel || depth == 0 || depth > len(q.looping) || q.looping[depth-1].changes != q.Store.Changes() {
		return nil
	}
	return q.looping[depth-1]
}

// pin gives the loop its depth, and keeps its selection as it is until unpin. A loop inside that one may need another.
func (c *Cursor) pin() {
	if q := c.query; q.Owner.Phase != Parallel {
		q.Owner.pinned = true
		q.looping = append(q.looping, c.joined)
		c.depth = uint16(min(len(q.looping), deepest))
	}
}

func (c *Cursor) unpin() {
	q := c.query
	c.depth = 0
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

// eachStanding calls visit with the matching rows of each chunk, change filters
// aside, for as long as it returns true, and reports whether it always did.
func (q *Query) eachStanding(visit func(t *store.Table, chunk int, rows store.Mask) bool) bool {
	var sel *selection
	if len(q.Joins) > 0 {
		sel = q.selectRows(false)
	}
	for i := range q.Matches {
		m := &q.Matches[i]
		for chunk := 0; chunk < len(m.Table.Chunks) && m.valuesPass(); chunk++ {
			rows := store.First(int(m.Table.Chunks[chunk].Len))
			m.narrow(chunk, sel, &rows)
			if !visit(m.Table, chunk, rows) {
				return false
			}
		}
	}
	return true
}

// Standing returns the number of matching entities, change filters aside. It leaves no trace.
func (q *Query) Standing() (n int) {
	q.Refresh()
	q.eachStanding(func(_ *store.Table, _ int, rows store.Mask) bool {
		n += rows.Count()
		return true
	})
	return n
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
