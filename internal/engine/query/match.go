package query

import (
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Match is a query's terms resolved against one table.
type Match struct {
	Query *Query
	Table *store.Table
	// Cols has the column of each field, or nil where the table lacks it.
	Cols []*store.Column
	// Serial is the table's when it was matched.
	Serial uint64
	// Base numbers the first chunk, among all that a running job's query matches.
	Base int

	filter *filter // nil if every row passes
	whole  bool    // has neither that nor a filter by shared value
}

// filter is what has to be asked of each chunk of a table.
type filter struct {
	on, off []*store.Column
	anyOn   [][]*store.Column
	bits    []*store.Column // all of the above

	changed []*store.Column
}

// admits reports whether some row of t could match.
func (q *Query) admits(t *store.Table) bool {
	types := &q.Store.Types
	prefabs, inactive := q.Prefabs, q.Inactive
	for _, f := range q.Fields {
		has := t.Column(f.Type) != nil
		switch {
		case f.Role == Without:
			if has && !f.readsBit() {
				return false
			}
			continue
		case f.Group != "":
			if !has && !q.hasAny(t, f.Group) {
				return false
			}
		case !has && !f.Optional:
			return false
		}
		prefabs = prefabs || f.Type == types.Prefab
		inactive = inactive || f.Type == types.Inactive
	}
	return (prefabs || t.Column(types.Prefab) == nil) && (inactive || t.Column(types.Inactive) == nil)
}

func (t *Term) readsBit() bool { return t.Type.Has(store.Enableable) && !t.IgnoreBit && !t.Optional }

// Cuts reports whether the term can pass some rows of a chunk and not others.
func (t *Term) Cuts() bool { return t.readsBit() || t.Role > Changed }

func (q *Query) hasAny(t *store.Table, group string) bool {
	for _, f := range q.Fields {
		if f.Group == group && t.Column(f.Type) != nil {
			return true
		}
	}
	return false
}

// match resolves the terms against a table. It keeps their columns at the start of room, if that is long enough.
func (q *Query) match(t *store.Table, room []*store.Column) Match {
	m := Match{Query: q, Table: t, Serial: t.Serial, Cols: mem.Lengthen(room, len(q.Fields))[:len(q.Fields)]}
	var f filter
	for i, field := range q.Fields {
		col := t.Column(field.Type)
		m.Cols[i] = col
		if col != nil {
			f.add(field, col)
		}
	}
	f.addGroups(q, m.Cols)
	if len(f.bits)+len(q.Joins) > 0 || q.FiltersChanges() {
		m.filter = new(f)
	}
	m.whole = m.filter == nil && len(q.shared) == 0
	return m
}

// FiltersChanges reports whether the query has a change filter.
func (q *Query) FiltersChanges() bool { return q.watches || q.OrderChanged }

func (f *filter) add(field *Field, col *store.Column) {
	if field.Role == Changed {
		f.changed = append(f.changed, col)
	}
	if !field.readsBit() || field.Group != "" {
		return
	}
	f.bits = append(f.bits, col)
	if field.Role == Without {
		f.off = append(f.off, col)
	} else {
		f.on = append(f.on, col)
	}
}

// addGroups adds the any-of groups whose outcome depends on enabled bits.
func (f *filter) addGroups(q *Query, cols []*store.Column) {
	done := map[string]bool{"": true}
	for _, first := range q.Fields {
		if done[first.Group] {
			continue
		}
		done[first.Group] = true
		var members []*store.Column
		always := false
		for i, field := range q.Fields {
			if field.Group == first.Group && cols[i] != nil {
				members = append(members, cols[i])
				always = always || !field.readsBit()
			}
		}
		if !always {
			f.anyOn = append(f.anyOn, members)
			f.bits = append(f.bits, members...)
		}
	}
}

// enabled narrows rows to those whose bits satisfy the terms.
func (f *filter) enabled(chunk int, rows *store.Mask) {
	for _, col := range f.on {
		rows.And(col.On(chunk))
	}
	for _, col := range f.off {
		rows.AndNot(col.On(chunk))
	}
	for _, group := range f.anyOn {
		var on store.Mask
		for _, col := range group {
			on.Or(col.On(chunk))
		}
		rows.And(&on)
	}
}

// rowEnabled is enabled for one row, whose neighbours other workers may be switching.
func (f *filter) rowEnabled(chunk, row int) bool {
	for _, col := range f.on {
		if !col.Enabled(chunk, row) {
			return false
		}
	}
	for _, col := range f.off {
		if col.Enabled(chunk, row) {
			return false
		}
	}
groups:
	for _, group := range f.anyOn {
		for _, col := range group {
			if col.Enabled(chunk, row) {
				continue groups
			}
		}
		return false
	}
	return true
}

// nextChunk returns the first chunk at or after from that has rows which pass the
// match's filter, and sets Rows to them. It returns the number of chunks if there is none.
func (c *Cursor) nextChunk(from int) int {
	m := c.Match
	chunks, watching := m.Table.Chunks, m.Query.FiltersChanges()
	for i := from; i < len(chunks); i++ {
		if c.joined != nil {
			i = c.joined.skip(m, i)
		} else if watching {
			i = m.skipUnchanged(i, c.since)
		}
		if i == len(chunks) {
			break
		}
		c.Rows.SetFirst(int(chunks[i].Len))
		if watching && !m.chunkChanged(i, c.since) {
			c.keepChangedRows(i)
		}
		if c.joined != nil {
			m.narrow(i, c.joined, &c.Rows)
		} else {
			m.filter.enabled(i, &c.Rows)
		}
		if !c.Rows.Empty() {
			return i
		}
	}
	return len(chunks)
}

// skipUnchanged passes over chunks quickly in the usual case: one Changed term
// and a table that no row has come to. It reads one array and visits no chunk.
func (m *Match) skipUnchanged(from int, since store.Version) int {
	f, t := m.filter, m.Table
	if !store.ShortCuts || len(f.changed) != 1 || len(f.bits)+len(m.Query.byEntity) > 0 ||
		m.Query.OrderChanged || max(t.Arrived(), t.Restored()) > since {
		return from
	}
	blocks := f.changed[0].Blocks[from:]
	for ; len(blocks) >= 4; blocks = blocks[4:] {
		if max(blocks[0].Version(), blocks[1].Version(), blocks[2].Version(), blocks[3].Version()) > since {
			break
		}
	}
	for len(blocks) > 0 && blocks[0].Version() <= since {
		blocks = blocks[1:]
	}
	return len(t.Chunks) - len(blocks)
}

// chunkChanged reports whether a chunk passes the change filters as a whole.
// It errs towards yes: rows that have only now come to match count as changed.
func (m *Match) chunkChanged(chunk int, since store.Version) bool {
	f, q, c := m.filter, m.Query, &m.Table.Chunks[chunk]
	restored := q.Owner.Presents && c.Restored() > since
	if q.OrderChanged && (c.Order() > since || restored) {
		return true
	}
	if len(f.changed) == 0 && !q.watchesLinks {
		return false
	}
	for _, col := range f.changed {
		if q.Owner.changedByOthers(&col.Blocks[chunk], since) {
			return true
		}
	}
	for _, col := range f.bits {
		if col.Switched(chunk) > since {
			return true
		}
	}
	return c.Arrived() > since || restored
}
