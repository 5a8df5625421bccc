package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// A change filter has to pass the rows that have only now come to match, and with
// a join that can happen to a row which nothing has touched. So each loop finds the
// links and the targets that have changed, by their stamps, and walks back to the
// rows. That keeps no state of its own, so snapshots need to know nothing of it.

// changedRows is the rows that count as changed because of a join.
type changedRows struct {
	rowSet
	all bool
}

func (c *changedRows) in(chunk *store.Chunk) *store.Mask {
	if c.all {
		return store.Prefix(int(chunk.Len))
	}
	return c.rows(chunk.ID)
}

// watch is what a join needs to find changes. None of it outlasts a search but dangling.
type watch struct {
	stack   []store.Entity
	highest []store.Entity // of those whose links have changed
	visited rowSet
	nested  changedRows

	dangling   []store.Entity // the dead that sources still name
	danglingAt basis
}

// passesNews reports whether the query has a change filter that may report too much.
func (q *Query) passesNews() bool {
	return q.watchesLinks || slices.ContainsFunc(q.Fields, func(f *Field) bool { return f.Role == Changed })
}

func (sel *selection) gatherNews(q *Query, since store.Version) {
	sel.news.gather(q, since, q.passesNews(), passing)
	sel.late.gather(q, max(since, 1)-1, len(q.byEntity) > 0, beginning)
}

// sought says which rows a search must not miss. Each includes those that may have begun to match.
type sought uint8

const (
	beginning sought = iota
	ceasing          // also those that may have ceased to
	passing          // also those whose targets pass a change filter
)

// gather makes c the rows of q whose joins may have changed after since, if wanted, and otherwise none.
func (c *changedRows) gather(q *Query, since store.Version, wanted bool, rows sought) {
	c.clear()
	c.all = wanted && since == 0
	for i := 0; wanted && !c.all && i < len(q.Joins); i++ {
		search := search{q.Joins[i], since, rows, c}
		search.watch.visited.clear()
		search.links()
		if search.Inner != nil {
			search.targets()
		}
	}
}

// search finds what one join adds to a set of changed rows.
type search struct {
	*Join
	since  store.Version
	sought sought
	found  *changedRows
}

// seeksLosses reports whether it matters that a source is left without a target.
func (s search) seeksLosses() bool { return !s.demands() || s.sought == ceasing }

// sole returns the entity whose sources are the only ones that matter, or zero. A job may
// loop once for each of many targets, so such a search must not visit all that has changed.
func (s search) sole() store.Entity {
	if s.seeksLosses() {
		return 0
	}
	return s.only.Target
}

func (s search) restored(at store.Version) bool { return s.outer.Owner.Presents && at > s.since }

// links finds the sources whose links have changed.
func (s search) links() {
	s.found.all = s.found.all || s.Links != nil && s.restored(s.Links.Restored())
	switch {
	case s.sole() != 0 && s.Up:
		s.linksBelow(s.sole())
	case s.sole() != 0:
		s.eachSource(s.sole(), func(e store.Entity) bool { return !s.relinked(e) || s.source(e) })
	case s.Links != nil:
		s.Links.Changed(s.since, func(index uint32, _ store.Version) { s.source(s.outer.Store.Entities.At(index)) })
	default:
		s.fields()
	}
}

// linksBelow is links for the tree under the only target.
func (s search) linksBelow(top store.Entity) {
	if !s.accepts(top) {
		return
	}
	highest := s.watch.highest[:0]
	s.walkDown(top, func(e store.Entity) bool {
		if !s.relinked(e) {
			return true
		}
		highest = append(highest, e)
		return false
	})
	for _, e := range highest {
		s.source(e)
	}
	s.watch.highest = highest
}

func (s search) relinked(source store.Entity) bool {
	if s.Links != nil {
		return s.Links.Stamp(source) > s.since
	}
	at := s.outer.Store.Find(source)
	return s.written(at.Table, at.Chunk)
}

// written reports whether the component with the link may have changed in a chunk.
func (s search) written(t *store.Table, chunk int) bool {
	return t.Column(s.Type).Blocks[chunk].Version() > s.since || s.restored(t.Chunks[chunk].Restored())
}

// fields is links for a component.
func (s search) fields() {
	for _, t := range s.Type.Tables {
		for chunk := range t.Chunks {
			if c := &t.Chunks[chunk]; s.written(t, chunk) {
				eachEntity(c, store.Prefix(int(c.Len)), s.source)
			}
		}
	}
	// No stamp says when a target died, so its sources pass every time. A filter may report too much, but never too little.
	if s.seeksLosses() {
		for _, dead := range s.dangling() {
			s.target(dead)
		}
	}
}

func (j *Join) dangling() []store.Entity {
	w, s := &j.watch, j.outer.Store
	if now := (basis{listing: 1, outer: s.Changes(), links: j.linkVersion()}); now != w.danglingAt {
		w.dangling, w.danglingAt = w.dangling[:0], now
		for target := range sourcesOf(j).Keys {
			if s.Find(target).Table == nil {
				w.dangling = append(w.dangling, target)
			}
		}
	}
	return w.dangling
}

// targets finds the sources whose targets may have begun or ceased to match, or pass a change filter.
func (s search) targets() {
	q, nestedRows := s.Inner, beginning
	q.Refresh()
	if s.sole() != 0 || !s.seeksLosses() && s.single() && !s.Up {
		for i := range q.Matches {
			s.arrivals(q.Matches[i].Table)
		}
	} else { // it matters too which have ceased to match, and those may be anywhere
		nestedRows = ceasing
		for _, t := range q.Store.Tables {
			s.arrivals(t)
		}
	}
	for i := range q.Matches {
		s.switches(&q.Matches[i])
	}
	nested := &s.watch.nested
	nested.gather(q, s.since, true, nestedRows)
	s.found.all = s.found.all || nested.all
	nested.entities(q.Store, s.target)
	if s.sought == passing && q.FiltersChanges() {
		var c Cursor
		for c.start(q, s.since); c.Next(); {
			rows := c.Mask()
			s.targetsIn(&c.Match.Table.Chunks[c.Index], &rows)
		}
	}
}

func (s search) arrivals(t *store.Table) {
	for i := 0; i < len(t.Chunks) && (t.Arrived() > s.since || s.restored(t.Restored())); i++ {
		if c := &t.Chunks[i]; c.Arrived() > s.since || s.restored(c.Restored()) {
			s.targetsIn(c, store.Prefix(int(c.Len)))
		}
	}
}

func (s search) switches(m *Match) {
	for i := 0; m.filter != nil && len(m.filter.bits) > 0 && i < len(m.Table.Chunks); i++ {
		if slices.ContainsFunc(m.filter.bits, func(col *store.Column) bool { return col.Switched(i) > s.since }) {
			c := &m.Table.Chunks[i]
			s.targetsIn(c, store.Prefix(int(c.Len)))
		}
	}
}

// targetsIn is target for some rows of a chunk.
func (s search) targetsIn(c *store.Chunk, rows *store.Mask) {
	sole := s.sole()
	if sole == 0 {
		eachEntity(c, rows, s.target)
		return
	}
	at, alive := s.outer.Store.Entities.Locate(sole)
	if alive && at/store.Rows == c.ID && rows.Has(int(at%store.Rows)) {
		s.target(sole)
	}
}

// source marks an entity whose link has changed. Like target, it returns true so that a walk goes on.
func (s search) source(e store.Entity) bool {
	if s.mark(e) && s.Up && !s.accepts(e) {
		s.below(e)
	}
	return true
}

// target marks the sources of an entity that has changed.
func (s search) target(e store.Entity) bool {
	switch only := s.only.Target; {
	case only != 0 && e != only && (!s.Up || !s.seeksLosses()):
	case s.Up:
		s.below(e)
	default:
		s.eachSource(e, s.source)
	}
	return true
}

func (s search) below(top store.Entity) {
	s.walkDown(top, func(e store.Entity) bool {
		at, alive := s.outer.Store.Entities.Locate(e)
		return alive && s.mark(e) && s.watch.visited.add(at)
	})
}

// mark adds an entity's row, and reports whether it has one.
func (s search) mark(e store.Entity) bool {
	at, alive := s.outer.Store.Entities.Locate(e)
	if alive {
		s.found.add(at)
	}
	return alive
}
