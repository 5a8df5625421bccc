package query

import (
	"github.com/weft/weft/internal/engine/store"
)

// A filter by entity passes a row whose tick is newer than the last run. That is
// not enough: a row that did not match at the time was passed over, and its tick
// is old by now. So each filter also remembers the tick with which it last passed
// each entity, and compares with that in the chunks where rows may have come to
// match. The same comparison tells a presenter which rows a restore has altered.

// tick returns the one of a row's ticks that a filter by entity goes by.
func (f *Field) tick(ticks store.RowTicks) store.Version {
	if f.Role == AddedRows {
		return ticks.Added()
	}
	return ticks.Changed()
}

// mayHaveLatecomers reports whether a chunk may have unseen rows whose ticks are no newer than since.
// That includes those which the owner's own last run brought in.
func (m *Match) mayHaveLatecomers(chunk int, since store.Version) bool {
	c := &m.Table.Chunks[chunk]
	if c.Arrived() >= since || m.Query.Owner.Presents && c.Restored() > since {
		return true
	}
	for _, col := range m.filter.bits {
		if col.Switched(chunk) >= since {
			return true
		}
	}
	return false
}

// keepChangedRows narrows Rows to those that pass a filter by entity, or count as changed because of a join.
func (c *Cursor) keepChangedRows(chunk int) {
	var changed store.Mask
	m, since := c.Match, c.since
	entities := m.Table.Chunks[chunk].Entities()
	latecomers := len(m.Query.byEntity) > 0 && m.mayHaveLatecomers(chunk, since)
	if header := &m.Table.Chunks[chunk]; c.joined != nil {
		changed = *c.joined.news.in(header)
		latecomers = latecomers || !c.joined.late.in(header).Empty()
	}
	for _, f := range m.Query.byEntity {
		col := m.Cols[f.slot]
		if col == nil || !latecomers && col.Blocks[chunk].Version() <= since {
			continue
		}
		for row, ticks := range col.RowTicks(chunk, len(entities)) {
			if tick := f.tick(ticks); tick > since || latecomers && !f.hasSeen(entities[row], tick) {
				changed.Add(row)
			}
		}
	}
	c.Rows.And(&changed)
}

func (f *Field) hasSeen(e store.Entity, tick store.Version) bool {
	seen := f.tracker.Seen.Peek(e)
	return seen != nil && *seen == tick
}

// noteFirstUse records what passes when a run first uses the query with its
// present filters by shared value, before the run can make any row stop matching.
func (q *Query) noteFirstUse(since store.Version) {
	if len(q.byEntity) == 0 || q.noted[q.history.hash] {
		return
	}
	if q.noted == nil {
		q.noted = map[uint64]bool{}
	}
	q.noted[q.history.hash] = true
	q.notePassing(since, 0)
}

// notePassing records the rows that pass, or only those with a given tick if that is not zero.
func (q *Query) notePassing(since, only store.Version) {
	q.Refresh()
	var c Cursor
	var buf [store.Rows]uint8
	for c.start(q, since); c.Next(); {
		rows, entities := c.Mask(), c.Match.Table.Chunks[c.Index].Entities()
		for _, f := range q.byEntity {
			col := c.Match.Cols[f.slot]
			if col == nil {
				continue
			}
			ticks := col.RowTicks(c.Index, len(entities))
			for _, row := range rows.List(&buf) {
				// A tick that nobody has taken yet may be given to another write.
				tick := min(f.tick(ticks[row]), q.Store.Global())
				if only == 0 || f.tick(ticks[row]) == only {
					f.tracker.Passing = append(f.tracker.Passing, store.Sighting{Entity: entities[row], Tick: tick})
				}
			}
		}
	}
}

// advance is the query's part of Owner.Advance.
func (q *Query) advance(v store.Version) {
	owner := q.Owner
	if len(q.history.this.hashes) == 0 {
		q.since() // if it was not used, it skips what its present settings would have shown
	}
	switch {
	case len(q.byEntity) == 0:
	case owner.Holder == nil:
		q.notePassing(q.seenUntil(), 0)
	case owner.Phase == Outside || len(owner.Queries) > 1 || len(q.writers) > 0:
		q.notePassing(owner.Last, v) // its own writes
	}
	clear(q.noted)
	q.history.turn()
}
