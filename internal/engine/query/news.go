package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// A change filter has to pass the rows that have only now come to match, and with
// a join that can happen to a row which nothing has touched. So each loop finds the
// links and the targets that have changed, by their stamps, and walks back to the
// rows. That keeps no state of its own, so snapshots need to know nothing of it.

// changedRows is the rows that a join makes news.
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
	sel.news.gather(q, since, q.passesNews(), true)
	sel.late.gather(q, max(since, 1)-1, len(q.byEntity) > 0, false)
}

// gather makes c the rows of q whose joins may have changed after since, if wanted, and
// otherwise none. If filters is set, those whose targets pass a change filter count too.
func (c *changedRows) gather(q *Query, since store.Version, wanted, filters bool) {
	c.clear()
	c.all = wanted && since == 0
	for i := 0; wanted && !c.all && i < len(q.Joins); i++ {
		search := search{q.Joins[i], since, c}
		search.watch.visited.clear()
		search.links()
		if search.Inner != nil {
			search.targets(filters)
		}
	}
}

// search finds what one join adds to a set of changed rows.
type search struct {
	*Join
	since store.Version
	found *changedRows
}

func (s search) restored(at store.Version) bool { return s.outer.Owner.Presents && at > s.since }

// links finds the sources whose links have changed.
func (s search) links() {
	if s.Links != nil {
		s.found.all = s.found.all || s.restored(s.Links.Restored())
		s.Links.Changed(s.since, func(index uint32, _ store.Version) { s.source(s.outer.Store.Entities.At(index)) })
		return
	}
	for _, t := range s.Type.Tables {
		for chunk, blocks := 0, t.Column(s.Type).Blocks; chunk < len(t.Chunks); chunk++ {
			if c := &t.Chunks[chunk]; blocks[chunk].Version() > s.since || s.restored(c.Restored()) {
				eachEntity(c, store.Prefix(int(c.Len)), s.source)
			}
		}
	}
	if !s.demands() { // no stamp says when a target died
		for _, dead := range s.dangling() {
			s.target(dead)
		}
	}
}

func (j *Join) dangling() []store.Entity {
	w, s := &j.watch, j.outer.Store
	if now := (basis{listing: 1, outer: s.Changes(), links: j.linkVersion()}); now != w.danglingAt {
		w.dangling, w.danglingAt = w.dangling[:0], now
		for target := range j.Sources.Keys {
			if s.Find(target).Table == nil {
				w.dangling = append(w.dangling, target)
			}
		}
	}
	return w.dangling
}

// targets finds the sources whose targets may have begun or ceased to match, or if filters is set, pass a change filter.
func (s search) targets(filters bool) {
	q := s.Inner
	q.Refresh()
	if s.demands() && s.single() && !s.Up {
		for i := range q.Matches {
			s.arrivals(q.Matches[i].Table)
		}
	} else { // it matters too which have ceased to match, and those may be anywhere
		for _, t := range q.Store.Tables {
			s.arrivals(t)
		}
	}
	for i := range q.Matches {
		s.switches(&q.Matches[i])
	}
	nested := &s.watch.nested
	nested.gather(q, s.since, true, false)
	s.found.all = s.found.all || nested.all
	nested.entities(q.Store, s.target)
	if filters && q.FiltersChanges() {
		var c Cursor
		for c.start(q, s.since); c.Next(); {
			rows := c.Mask()
			eachEntity(&c.Match.Table.Chunks[c.Index], &rows, s.target)
		}
	}
}

func (s search) arrivals(t *store.Table) {
	for i := 0; i < len(t.Chunks) && (t.Arrived() > s.since || s.restored(t.Restored())); i++ {
		if c := &t.Chunks[i]; c.Arrived() > s.since || s.restored(c.Restored()) {
			eachEntity(c, store.Prefix(int(c.Len)), s.target)
		}
	}
}

func (s search) switches(m *Match) {
	for i := 0; m.filter != nil && len(m.filter.bits) > 0 && i < len(m.Table.Chunks); i++ {
		if slices.ContainsFunc(m.filter.bits, func(col *store.Column) bool { return col.Switched(i) > s.since }) {
			c := &m.Table.Chunks[i]
			eachEntity(c, store.Prefix(int(c.Len)), s.target)
		}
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
	if s.Up {
		s.below(e)
	} else if only := s.only.Target; only == 0 || e == only {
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
