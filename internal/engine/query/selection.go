package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// selection is the rows that have a target, for each join of a query. It is kept
// from one loop to the next, and worked out again if anything that it depends on has changed.
type selection struct {
	joins []joined
	// news is the rows that pass the change filters because of a link or a target.
	// late is those that may have come to match for such a reason, also in the last run.
	news, late changedRows
	changes    store.Version // the store's count, when it was last found to hold
}

// joined is one join's part of a selection.
type joined struct {
	rowSet
	targets [][store.Rows]store.Entity // beside the masks; only those of rows in the set mean anything
	basis   basis
}

// basis is all that the outcome of a join depends on, but for enabled bits. Its zero value matches none.
type basis struct{ listing, tables, links, settings uint64 }

func (j *Join) basis() (b basis, volatile bool) {
	b.listing, b.links, b.settings = j.outer.Store.Listing+1, j.linkVersion(), j.settings()
	b.tables, volatile = j.outer.newest(), j.Type.Has(store.Enableable)
	if j.Up {
		b.tables = j.outer.Store.Changes() // a chain may lead anywhere
	}
	if j.Inner == nil {
		return b, volatile
	}
	b.tables = max(b.tables, j.Inner.newest())
	volatile = volatile || slices.ContainsFunc(j.Inner.Fields, (*Field).readsBit)
	for _, nested := range j.Inner.Joins {
		inner, changeable := nested.basis()
		b.tables, b.links = max(b.tables, inner.tables), mix(b.links, inner.links)
		volatile = volatile || changeable
	}
	return b, volatile
}

func (j *Join) linkVersion() uint64 {
	if j.Links != nil {
		return j.Links.Version()
	}
	if owner := j.outer.Owner; owner.Phase != Parallel {
		j.Sources.Refresh(owner.Clock)
	}
	return j.Sources.Version()
}

func (j *Join) settings() uint64 {
	if j.Inner == nil {
		return 0
	}
	return j.only.hash(j.Inner.hashFilters(), 0)
}

// newest returns the store's count at the last structural change to a matching table.
func (q *Query) newest() (v store.Version) {
	q.Refresh()
	for i := range q.Matches {
		v = max(v, q.Matches[i].Table.Changed())
	}
	return v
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
		part := &sel.joins[i]
		if b, volatile := j.basis(); volatile || b != part.basis {
			part.basis = basis{}
			j.evaluate(part)
			part.basis = b
		}
	}
	q.selection, sel.changes = sel, q.Store.Changes()
	return sel
}

func (sel *selection) holds(q *Query) bool {
	for i, j := range q.Joins {
		if b, volatile := j.basis(); volatile || b != sel.joins[i].basis {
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

func (part *joined) target(at store.Place) store.Entity {
	if i := part.find(at.Table.Chunks[at.Chunk].ID); i >= 0 && part.masks[i].Has(at.Row) {
		return part.targets[i][at.Row]
	}
	return 0
}

// put gives a source its target, and reports whether it had none.
func (part *joined) put(s *store.Store, source, target store.Entity) bool {
	at, alive := s.Entities.Locate(source)
	if !alive {
		return true
	}
	i, row := part.place(at/store.Rows), int(at%store.Rows)
	if i >= len(part.targets) {
		part.targets = mem.Lengthen(part.targets, i+1)
	}
	fresh := !part.masks[i].Has(row)
	part.masks[i].Add(row)
	part.targets[i][row] = target
	return fresh
}

// evaluate finds the rows that have a target: back from the targets, unless that takes more steps than there are rows.
func (j *Join) evaluate(part *joined) {
	part.clear()
	switch rows := j.outer.rows(); {
	case rows == 0:
	case j.Up:
		j.eachTarget(func(t store.Entity) bool { return j.descend(part, t) })
	case j.Inner == nil || j.only.Target == 0 && j.Inner.rows() > rows || !j.walkBack(part, rows):
		part.clear()
		j.walkForth(part)
	}
}

// rows returns the number of entities in the matching tables.
func (q *Query) rows() (n int) {
	for i := range q.Matches {
		n += q.Matches[i].Table.Len
	}
	return n
}

// eachTarget calls visit with the entities that the join accepts, for as long as it returns true, and reports whether it always did.
func (j *Join) eachTarget(visit func(store.Entity) bool) bool {
	if only := j.only.Target; only != 0 {
		return !j.accepts(only) || visit(only)
	}
	q := j.Inner
	var sel *selection
	if len(q.Joins) > 0 {
		sel = q.selectRows(false)
	}
	for i := range q.Matches {
		m := &q.Matches[i]
		for chunk := 0; chunk < len(m.Table.Chunks) && !m.Table.Has(store.Lingering) && m.valuesPass(); chunk++ {
			c := &m.Table.Chunks[chunk]
			rows := store.First(int(c.Len))
			m.narrow(chunk, sel, &rows)
			if !eachEntity(c, &rows, visit) {
				return false
			}
		}
	}
	return true
}

// walkBack goes from each target to its sources. It gives up after so many links.
func (j *Join) walkBack(part *joined, links int) bool {
	s := j.outer.Store
	return j.eachTarget(func(target store.Entity) bool {
		return j.eachSource(target, func(source store.Entity) bool {
			if !part.put(s, source, target) {
				part.put(s, source, j.firstAccepted(source))
			}
			links--
			return links >= 0
		})
	})
}

func (j *Join) walkForth(part *joined) {
	q := j.outer
	for i := range q.Matches {
		t := q.Matches[i].Table
		for chunk := range t.Chunks {
			for row, source := range t.Chunks[chunk].Entities() {
				if target := j.target(store.Place{Table: t, Chunk: chunk, Row: row}); target != 0 {
					part.put(q.Store, source, target)
				}
			}
		}
	}
}

// descend gives a target all that lies below it, down to the next entities that are targets themselves.
func (j *Join) descend(part *joined, target store.Entity) bool {
	j.walkDown(target, func(e store.Entity) bool { return part.put(j.outer.Store, e, target) })
	return true
}

// walkDown visits the sources of top, and theirs in turn unless visit returns false or the join accepts them.
func (j *Join) walkDown(top store.Entity, visit func(store.Entity) bool) {
	stack := append(j.watch.stack[:0], top)
	for len(stack) > 0 {
		parent := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		j.eachSource(parent, func(e store.Entity) bool {
			if visit(e) && !j.accepts(e) {
				stack = append(stack, e)
			}
			return true
		})
	}
	j.watch.stack = stack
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
