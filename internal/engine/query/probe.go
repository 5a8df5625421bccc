package query

import "github.com/weft/weft/internal/engine/store"

// Passing yields the chunks that pass the query's change filters, if it has
// any. Unlike a loop it leaves no trace, so diagnostics may call it just before
// the owner runs. The query is up to date.
func (q *Query) Passing(yield func(*Cursor) bool) {
	if !q.FiltersChanges() {
		return
	}
	var c Cursor
	for c.start(q, q.Owner.Last); c.Next() && yield(&c); {
	}
}

// Cause is a kind of reason why a chunk passes a change filter.
type Cause uint8

// The causes.
const (
	FirstRun Cause = iota
	Written
	Switched
	Arrived
	Moved
	Restored
	Linked // a link or its target has changed
)

// Reason is why a chunk passes a change filter.
type Reason struct {
	Cause Cause
	// Type is what was written or switched.
	Type *store.Type
	// The changes that count have stamps from First to Last.
	First, Last store.Version
	// Own is set if the owner's own last run let rows in. Nothing else with that stamp is news to it.
	Own bool
}

// Explain gives the reasons, at least one, why a chunk that Passing has yielded passes.
func (c *Cursor) Explain(give func(Reason)) {
	if c.since == 0 {
		give(Reason{Cause: FirstRun})
		return
	}
	m, header := c.Match, &c.Match.Table.Chunks[c.Index]
	given := 0
	offer := func(cause Cause, t *store.Type, first, stamp store.Version) {
		if stamp >= first {
			give(Reason{cause, t, first, stamp, first == c.since})
			given++
		}
	}
	// These are the ways in which rows come to match.
	offerEntries := func(first store.Version) {
		for _, col := range m.filter.bits {
			offer(Switched, col.Type, first, col.Switched(c.Index))
		}
		offer(Arrived, nil, first, header.Arrived())
	}
	for slot, f := range m.Query.Fields {
		if col := m.Cols[slot]; col != nil && (f.Role == Changed || f.Role > Changed && c.hasNewTick(f)) {
			offer(Written, f.Type, c.since+1, col.Blocks[c.Index].Version())
		}
	}
	written := given
	offerEntries(c.since + 1)
	switch late := c.hasLatecomers(); {
	case late && m.Query.Owner.Presents && header.Restored() > c.since:
		offer(Restored, nil, c.since+1, header.Restored())
	case late && given == written:
		offerEntries(c.since)
	}
	if m.Query.OrderChanged && header.Arrived() <= c.since {
		offer(Moved, nil, c.since+1, header.Order())
	}
	if c.joined != nil && (!c.joined.news.in(header).Empty() || given == 0 && !c.joined.late.in(header).Empty()) {
		give(Reason{Cause: Linked})
	} else if given == 0 {
		give(Reason{Cause: Restored})
	}
}

// hasNewTick reports whether a row passes a filter by entity because its tick is newer than the last run.
func (c *Cursor) hasNewTick(f *Field) bool {
	for row, ticks := range c.Match.Cols[f.slot].RowTicks(c.Index, c.Len()) {
		if f.tick(ticks) > c.since && c.Rows.Has(row) {
			return true
		}
	}
	return false
}

// hasLatecomers reports whether a row passes a filter by entity although its tick is old.
func (c *Cursor) hasLatecomers() bool {
	m := c.Match
	if len(m.Query.byEntity) == 0 || !m.mayHaveLatecomers(c.Index, c.since) {
		return false
	}
	entities := m.Table.Chunks[c.Index].Entities()
	for _, f := range m.Query.byEntity {
		if m.Cols[f.slot] == nil {
			continue
		}
		for row, ticks := range m.Cols[f.slot].RowTicks(c.Index, len(entities)) {
			if tick := f.tick(ticks); tick <= c.since && c.Rows.Has(row) && !f.hasSeen(entities[row], tick) {
				return true
			}
		}
	}
	return false
}
