package physics

import "github.com/weft/weft/ecs"

// A roster finds the entities that have left a query. It keeps a copy of each
// chunk's entities, and so looks only at the chunks whose order has changed.
type roster struct {
	pages  []rosterPage // by chunk ID
	listed []int        // the chunks that the query had at the last call
	calls  uint64
	absent []ecs.Entity
}

type rosterPage struct {
	entities []ecs.Entity
	version  ecs.Version // the chunk's order version then
	seen     uint64      // the last call at which the query had the chunk
}

// departures returns the entities that q had at the last call and now lacks, in no fixed
// order. If afresh is true, the chunks may have changed without showing it.
func (r *roster) departures(q ecs.Query, afresh bool) []ecs.Entity {
	r.calls++
	r.absent = r.absent[:0]
	before := len(r.listed)
	for c := range q.Chunks() {
		for c.ID() >= len(r.pages) {
			r.pages = append(r.pages, rosterPage{})
		}
		page := &r.pages[c.ID()]
		if afresh || c.OrderVersion() != page.version || len(page.entities) == 0 {
			r.replace(q, page, c.Entities())
		}
		page.version, page.seen = c.OrderVersion(), r.calls
		r.listed = append(r.listed, c.ID())
	}
	for _, id := range r.listed[:before] {
		if page := &r.pages[id]; page.seen != r.calls {
			r.replace(q, page, nil)
		}
	}
	r.listed = append(r.listed[:0], r.listed[before:]...)
	return r.absent
}

// replace gives a page new entities, and notes which of the old ones the query no longer has.
func (r *roster) replace(q ecs.Query, page *rosterPage, now []ecs.Entity) {
	for row, e := range page.entities {
		if stays := row < len(now) && now[row] == e; !stays && !q.Contains(e) {
			r.absent = append(r.absent, e)
		}
	}
	page.entities = append(page.entities[:0], now...)
}
