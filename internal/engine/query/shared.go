package query

import (
	"maps"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Only is the setting of one filter by shared value.
type Only struct {
	Set bool
	Key string
}

// SetOnly makes the query match only the value at p, or any value if p is nil.
func (f *Field) SetOnly(p mem.Ptr) {
	f.ready("Only")
	q := f.Query
	if q.Owner.Phase == Parallel {
		f.fail("Only", "all workers share the filter; set it in BeginParallel")
	}
	f.only.Set = p != nil
	if p != nil {
		f.key = f.Type.Value.AppendKey(f.key[:0], p)
		f.only.Key = f.Type.Key(f.key)
	}
	q.history.hash = q.hashFilters()
}

func (q *Query) hashFilters() (hash uint64) {
	for i, f := range q.shared {
		if f.only.Set {
			hash = xxh3.HashStringSeed(f.only.Key, hash+uint64(i))
		}
	}
	return hash
}

// valuesPass reports whether the table has the shared values that the query asks for.
func (m *Match) valuesPass() bool {
	for _, f := range m.Query.shared {
		if col := m.Cols[f.slot]; f.only.Set && (col == nil || col.Shared.Key != f.only.Key) {
			return false
		}
	}
	return true
}

// history remembers the filter settings that a query was used with in its last
// run. Under any other it has not seen the chunks, so all count as changed.
type history struct {
	hash       uint64 // of the present settings; zero if no filter is set
	this, last map[uint64]bool
}

// since returns the version after which stamps count as changes, and notes the use.
func (q *Query) since() store.Version {
	h := &q.history
	if len(q.shared) == 0 || !q.filtersChanges() {
		return q.Owner.Last
	}
	if q.Owner.Phase != Parallel {
		if h.this == nil {
			h.this, h.last = map[uint64]bool{}, map[uint64]bool{}
		}
		h.this[h.hash] = true
	}
	if h.last[0] || h.last[h.hash] {
		return q.Owner.Last
	}
	return 0
}

func (h *history) advance(q *Query) {
	if len(q.shared) > 0 && q.filtersChanges() {
		if len(h.this) == 0 {
			q.since() // it was not used, and skips what its present settings would have shown
		}
		clear(h.last)
		h.this, h.last = h.last, h.this
	}
}

// Freeze appends the settings of the filters, for SelectFrozen, and returns the version to go with them.
func (q *Query) Freeze(settings []Only) ([]Only, store.Version) {
	return q.settings(settings), q.since()
}

func (q *Query) settings(settings []Only) []Only {
	for _, f := range q.shared {
		settings = append(settings, f.only)
	}
	return settings
}

// SelectFrozen adds the matching rows to the store's batch, with the filters as they were at Freeze.
func (q *Query) SelectFrozen(settings []Only, since store.Version) {
	swap := func() {
		for i, f := range q.shared {
			f.only, settings[i] = settings[i], f.only
		}
	}
	swap()
	q.Refresh()
	q.selectSince(since)
	swap()
}

// Filters is a copy of the state of a query's filters by shared value.
type Filters struct {
	settings []Only
	last     map[uint64]bool
}

// SaveFilters returns the state of the owner's queries that have such filters.
func (o *Owner) SaveFilters() (saved []Filters) {
	for _, q := range o.Queries {
		if len(q.shared) > 0 {
			saved = append(saved, Filters{q.settings(nil), maps.Clone(q.history.last)})
		}
	}
	return saved
}

// RestoreFilters puts back what SaveFilters returned.
func (o *Owner) RestoreFilters(saved []Filters) {
	for _, q := range o.Queries {
		if len(q.shared) > 0 && len(saved) > 0 {
			for i, f := range q.shared {
				f.only = saved[0].settings[i]
			}
			q.history = history{q.hashFilters(), map[uint64]bool{}, map[uint64]bool{}}
			maps.Copy(q.history.last, saved[0].last)
			saved = saved[1:]
		}
	}
}
