package query

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Only is the setting of one filter, by shared value or by target. Its zero value lets any do.
type Only struct {
	Value  mem.Ptr // never written
	Key    string
	Target store.Entity
}

// knob is a filter that has a setting.
type knob struct {
	only *Only
	typ  *store.Type // nil if it is a join's
}

// OnlyOf returns the setting for the value at p, or for any value if p is nil.
func OnlyOf(t *store.Type, p mem.Ptr) Only {
	if p == nil {
		return Only{}
	}
	return Only{Value: p, Key: string(t.Value.AppendKey(nil, p))}
}

// SetOnly makes the query match only the value at p, or any value if p is nil.
func (f *Field) SetOnly(p mem.Ptr) {
	f.ready("Only")
	q := f.Query
	q.checkSetting(f.Name)
	f.only = Only{}
	if p != nil {
		f.key = f.Type.Value.AppendKey(f.key[:0], p)
		f.only.Value, f.only.Key = f.Type.Lasting(p, f.key)
	}
	q.rehash()
}

// checkSetting panics unless the named filter may be set now.
func (q *Query) checkSetting(name string) {
	if q.Owner.Phase == Parallel {
		q.Store.Guard.Fail("Only on "+name, "all workers share the filter; set it in BeginParallel")
	}
}

// rehash follows a change of setting.
func (q *Query) rehash() {
	for ; q != nil; q = q.outer {
		q.history.hash = q.hashFilters()
	}
}

func (q *Query) hashFilters() (hash uint64) {
	for i, k := range q.knobs {
		hash = k.only.hash(hash, i)
	}
	return hash
}

// hash adds the setting of a query's filter to the hash of those before it.
func (o Only) hash(before uint64, filter int) uint64 {
	switch {
	case o.Target != 0:
		return mix(before+uint64(filter), uint64(o.Target))
	case o.Value != nil:
		return xxh3.HashStringSeed(o.Key, before+uint64(filter))
	}
	return before
}

func mix(seed, n uint64) uint64 {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], n)
	return xxh3.HashSeed(bytes[:], seed)
}

// valuesPass reports whether the table has the shared values that the query asks for.
func (m *Match) valuesPass() bool {
	for _, f := range m.Query.shared {
		if col := m.Cols[f.slot]; f.only.Value != nil && (col == nil || col.Shared.Key != f.only.Key) {
			return false
		}
	}
	return true
}

// history remembers the filter settings that a query was used with in its last
// run. Under any other it has not seen the chunks, so all count as changed.
type history struct {
	hash       uint64 // of the present settings; zero if no filter is set
	this, last uses
}

// uses is the settings of one run, each once.
type uses struct {
	hashes   map[uint64]bool
	settings []Only // those of all the query's filters, for one use after another
}

func (u *uses) clear() {
	clear(u.hashes)
	clear(u.settings)
	u.settings = u.settings[:0]
}

// since returns the version after which stamps count as changes, and notes the use.
func (q *Query) since() store.Version {
	since := q.Owner.Last
	if len(q.knobs) > 0 && q.FiltersChanges() {
		if q.Owner.Phase != Parallel {
			q.noteUse()
		}
		since = q.seenUntil()
	}
	// Without a job or settings, what passes at Advance is all that needs noting.
	if q.Owner.Phase != Parallel && (q.Owner.Holder != nil || len(q.knobs) > 0) {
		q.noteFirstUse(since)
	}
	return since
}

func (q *Query) noteUse() {
	h := &q.history
	if h.this.hashes == nil {
		h.this.hashes, h.last.hashes = map[uint64]bool{}, map[uint64]bool{}
	}
	if !h.this.hashes[h.hash] {
		h.this.hashes[h.hash] = true
		h.this.settings = q.settings(h.this.settings)
	}
}

// seenUntil returns the owner's last version if that run saw the rows under the present settings, and otherwise zero.
// A run without settings has seen them under every shared value, but not with every target.
func (q *Query) seenUntil() store.Version {
	h := &q.history
	if h.this.hashes == nil || h.last.hashes[h.hash] || h.last.hashes[0] && len(q.knobs) == len(q.shared) {
		return q.Owner.Last
	}
	return 0
}

func (h *history) turn() {
	h.last.clear()
	h.this, h.last = h.last, h.this
}

// Freeze appends the settings of the filters, for SelectFrozen, and returns the version to go with them.
func (q *Query) Freeze(settings []Only) ([]Only, store.Version) {
	return q.settings(settings), q.since()
}

func (q *Query) settings(settings []Only) []Only {
	for _, k := range q.knobs {
		settings = append(settings, *k.only)
	}
	return settings
}

// SelectFrozen selects the matching rows, with the filters as they were at Freeze.
func (q *Query) SelectFrozen(settings []Only, since store.Version) *store.Batch {
	swap := func() {
		for i, k := range q.knobs {
			*k.only, settings[i] = settings[i], *k.only
		}
	}
	swap()
	q.Refresh()
	batch := q.selectSince(since)
	swap()
	return batch
}

// Filters is the state of a query's settings.
type Filters struct {
	// Types has nil for a filter by target.
	Types []*store.Type
	// Settings has one for each type, and then as many again for each use in the last run.
	Settings []Only
}

func (q *Query) saveFilters() (saved Filters) {
	for _, k := range q.knobs {
		saved.Types = append(saved.Types, k.typ)
	}
	saved.Settings = append(q.settings(nil), q.history.last.settings...)
	return saved
}

func (q *Query) restoreFilters(saved Filters) {
	for i, k := range q.knobs {
		*k.only = saved.Settings[i]
	}
	last := uses{map[uint64]bool{}, slices.Clone(saved.Settings[len(q.knobs):])}
	for use := range slices.Chunk(last.settings, len(q.knobs)) {
		hash := uint64(0)
		for i, only := range use {
			hash = only.hash(hash, i)
		}
		last.hashes[hash] = true
	}
	q.history = history{q.hashFilters(), uses{hashes: map[uint64]bool{}}, last}
}
