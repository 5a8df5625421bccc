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
	h, since := &q.history, q.Owner.Last
	if len(q.shared) > 0 && q.filtersChanges() {
		if q.Owner.Phase != Parallel {
			h.use()
		}
		since = h.since(since)
	}
	// Without a job or settings, what passes at Advance is all that needs noting.
	if q.Owner.Phase != Parallel && (q.Owner.Holder != nil || len(q.shared) > 0) {
		q.noteFirstUse(since)
	}
	return since
}

func (h *history) use() {
	if h.this == nil {
		h.this, h.last = map[uint64]bool{}, map[uint64]bool{}
	}
	h.this[h.hash] = true
}

// since returns last if the last run saw the chunks under the present settings, and otherwise zero.
func (h *history) since(last store.Version) store.Version {
	if h.this == nil || h.last[0] || h.last[h.hash] {
		return last
	}
	return 0
}

func (h *history) turn() {
	clear(h.last)
	h.this, h.last = h.last, h.this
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

// SelectFrozen selects the matching rows, with the filters as they were at Freeze.
func (q *Query) SelectFrozen(settings []Only, since store.Version) *store.Batch {
	swap := func() {
		for i, f := range q.shared {
			f.only, settings[i] = settings[i], f.only
		}
	}
	swap()
	q.Refresh()
	batch := q.selectSince(since)
	swap()
	return batch
}

func (q *Query) restoreFilters(saved savedFilters) {
	for i, f := range q.shared {
		f.only = saved.settings[i]
	}
	q.history = history{q.hashFilters(), map[uint64]bool{}, map[uint64]bool{}}
	maps.Copy(q.history.last, saved.last)
}
