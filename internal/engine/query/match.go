package query

import (
	"sync/atomic"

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

	changed                []*store.Column
	changedRows, addedRows []*store.Column
}

// admits reports whether some row of t could match.
func (q *Query) admits(t *store.Table) bool {
	types := &q.Store.Types
	hidden := [...]*store.Type{types.Prefab, types.Inactive}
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
		for i, typ := range hidden {
			if typ == f.Type {
				hidden[i] = nil
			}
		}
	}
	for _, typ := range hidden {
		if typ != nil && !q.Everything && t.Column(typ) != nil {
			return false
		}
	}
	return true
}

func (t *Term) readsBit() bool { return t.Type.Enableable && !t.IgnoreBit && !t.Optional }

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

func (q *Query) match(t *store.Table) Match {
	m := Match{Query: q, Table: t, Serial: t.Serial, Cols: make([]*store.Column, len(q.Fields))}
	var f filter
	for i, field := range q.Fields {
		col := t.Column(field.Type)
		if m.Cols[i] = col; col != nil {
			f.add(field, col)
		}
	}
	f.addGroups(q, m.Cols)
	if len(f.bits) > 0 || q.filtersChanges() {
		m.filter = new(f)
	}
	m.whole = m.filter == nil && len(q.shared) == 0
	return m
}

func (q *Query) filtersChanges() bool { return q.watches || q.OrderChanged }

func (f *filter) add(field *Field, col *store.Column) {
	switch field.Role {
	case Changed:
		f.changed = append(f.changed, col)
	case ChangedRows:
		f.changedRows = append(f.changedRows, col)
	case AddedRows:
		f.addedRows = append(f.addedRows, col)
	default:
	}
	if !field.readsBit() || field.Group != "" {
		return
	}
	if f.bits = append(f.bits, col); field.Role == Without {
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
				members, always = append(members, cols[i]), always || !field.readsBit()
			}
		}
		if !always {
			f.anyOn, f.bits = append(f.anyOn, members), append(f.bits, members...)
		}
	}
}

// enabled narrows rows to those whose bits satisfy the terms.
func (f *filter) enabled(chunk int, rows *store.Mask) {
	for _, col := range f.on {
		rows.And(&col.Flags[chunk].On)
	}
	for _, col := range f.off {
		rows.AndNot(&col.Flags[chunk].On)
	}
	for _, group := range f.anyOn {
		var on store.Mask
		for _, col := range group {
			on.Or(&col.Flags[chunk].On)
		}
		rows.And(&on)
	}
}

// rowEnabled is enabled for one row, whose neighbours other workers may be switching.
func (f *filter) rowEnabled(chunk, row int) bool {
	for _, col := range f.on {
		if !isOn(col, chunk, row) {
			return false
		}
	}
	for _, col := range f.off {
		if isOn(col, chunk, row) {
			return false
		}
	}
groups:
	for _, group := range f.anyOn {
		for _, col := range group {
			if isOn(col, chunk, row) {
				continue groups
			}
		}
		return false
	}
	return true
}

func isOn(col *store.Column, chunk, row int) bool {
	return atomic.LoadUint64(&col.Flags[chunk].On[row/64])>>(uint(row)%64)&1 != 0
}

// next returns the first chunk at or after from that has rows which pass the
// match's filter, and sets rows to them. It returns the number of chunks if there is none.
func (m *Match) next(from int, since store.Version, rows *store.Mask) int {
	f, chunks, watching := m.filter, m.Table.Chunks, m.Query.filtersChanges()
	for i := from; i < len(chunks); i++ {
		if watching {
			if i = m.skipUnchanged(i, since); i == len(chunks) {
				break
			}
		}
		rows.SetFirst(int(chunks[i].Len))
		if watching && !m.chunkChanged(i, since) {
			f.keepChangedRows(i, int(chunks[i].Len), since, rows)
		}
		if f.enabled(i, rows); !rows.Empty() {
			return i
		}
	}
	return len(chunks)
}

// skipUnchanged passes over chunks quickly in the usual case: one Changed term
// and a table that no row has come to. It reads one array and visits no chunk.
func (m *Match) skipUnchanged(from int, since store.Version) int {
	f, t := m.filter, m.Table
	if len(f.changed) != 1 || len(f.bits)+len(f.changedRows)+len(f.addedRows) > 0 ||
		m.Query.OrderChanged || max(t.Arrived, t.Restored) > since {
		return from
	}
	blocks := f.changed[0].Blocks[from:]
	for ; len(blocks) >= 4; blocks = blocks[4:] {
		if max(blocks[0].Version, blocks[1].Version, blocks[2].Version, blocks[3].Version) > since {
			break
		}
	}
	for len(blocks) > 0 && blocks[0].Version <= since {
		blocks = blocks[1:]
	}
	return len(t.Chunks) - len(blocks)
}

// chunkChanged reports whether a chunk passes the change filters as a whole.
// It errs towards yes: rows that have only now come to match count as changed.
func (m *Match) chunkChanged(chunk int, since store.Version) bool {
	f, q, c := m.filter, m.Query, &m.Table.Chunks[chunk]
	if q.OrderChanged && c.Order > since || q.Owner.Presents && c.Restored > since {
		return true
	}
	if len(f.changed) == 0 {
		return false
	}
	for _, col := range f.changed {
		if q.Owner.changedByOthers(&col.Blocks[chunk], since) {
			return true
		}
	}
	for _, col := range f.bits {
		if col.Flags[chunk].Switched > since {
			return true
		}
	}
	return c.Arrived > since
}

// keepChangedRows narrows rows to those that pass a per-entity change filter.
func (f *filter) keepChangedRows(chunk, n int, since store.Version, rows *store.Mask) {
	var changed store.Mask
	for added, cols := range [...][]*store.Column{f.changedRows, f.addedRows} {
		for _, col := range cols {
			if col.Blocks[chunk].Version <= since {
				continue
			}
			for row, ticks := range mem.Slice[store.RowTicks](col.Ticks.Blocks[chunk].Data, n) {
				if ticks.Added > since || added == 0 && ticks.Changed > since {
					changed.Put(row, true)
				}
			}
		}
	}
	rows.And(&changed)
}
