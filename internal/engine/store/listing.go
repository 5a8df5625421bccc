package store

import (
	"maps"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// A table is "listed" while it is in Store.Tables, where queries can see it. Loops visit rows
// in the order of that list, so the list may depend only on state that a snapshot holds. A
// table that stays empty is retired: if its archetype is needed again, a new table is made and
// listed last.
//
// A retired table stays in every list, empty for good, until there are enough of them to pay
// for rebuilding the lists. So retiring one takes amortised constant time.

// spareTables is how many tables may be made, beyond twice those in use,
// before the empty ones are retired without waiting for Age.
const spareTables = 1024

// list makes t visible to queries, as the newest table.
func (s *Store) list(t *Table) {
	s.Listing++
	t.Serial, t.Index = s.Listing, len(s.Tables)
	s.Tables = mem.Push(s.Tables, t)
	for i := range t.Cols {
		c := &t.Cols[i]
		c.Type.Tables = mem.Push(c.Type.Tables, t)
		if c.Shared != nil {
			c.Shared.tables = append(c.Shared.tables, t)
		}
	}
}

// listed returns the number of listed tables that are not retired.
func (s *Store) listed() int { return len(s.Tables) - s.retired }

// noteIfEmpty keeps the list of the tables that may be empty.
func (s *Store) noteIfEmpty(t *Table) {
	if t.Len == 0 && !t.emptied {
		t.emptied = true
		s.emptied = append(s.emptied, t)
	}
}

// Age retires the tables that have been empty since the last Age, and hastens the return of spare memory.
func (s *Store) Age() {
	s.sweep(func(t *Table) bool { return t.idle })
	for _, t := range s.emptied {
		t.idle = true
	}
	s.shed()
	for _, typ := range s.Types.All() {
		for i := range typ.pools {
			typ.pools[i].Expire()
		}
	}
}

// sweep retires the empty tables that doomed picks.
func (s *Store) sweep(doomed func(*Table) bool) {
	retired := s.retired
	s.emptied = slices.DeleteFunc(s.emptied, func(t *Table) bool {
		if t.Len == 0 && t.Serial != 0 && doomed(t) {
			s.retire(t)
		}
		t.emptied = t.Len == 0 && t.Serial != 0 && !t.retired
		return !t.emptied
	})
	s.kept = s.listed()
	if s.retired == retired {
		return
	}
	s.voidEdges()
	const few = 256
	if 4*s.retired >= len(s.Tables) || len(s.Tables) <= few {
		s.relist(slices.DeleteFunc(slices.Clone(s.Tables), (*Table).Retired))
		s.forgetWaypoints()
	}
}

func (s *Store) retire(t *Table) {
	s.clearTable(t)
	delete(s.tables, t.key)
	t.retired, t.edges = true, edges{}
	s.retired++
	if t == s.Root {
		s.Root = s.Table(nil, nil)
	}
}

// Retired reports whether t is listed only until it is worth taking out.
func (t *Table) Retired() bool { return t.retired }

// voidEdges forgets the tables that have been remembered outside the graph of edges.
func (s *Store) voidEdges() {
	s.Epoch++
	for _, typ := range s.Types.All() {
		typ.Gain, typ.Loss = Step{}, Step{}
	}
}

// relist replaces the list of tables. Those that leave it have no rows.
func (s *Store) relist(tables []*Table) {
	old := s.Tables
	s.referring = referring{}
	for _, t := range old {
		t.Index = -1
		for i := range t.Cols {
			c := &t.Cols[i]
			c.Type.Tables, c.Type.retired = nil, max(c.Type.retired, t.changed)
			if v := c.Shared; v != nil {
				v.tables, v.retired = nil, max(v.retired, t.changed)
			}
		}
	}
	// A table keeps its serial while the order allows, so that queries keep their matches.
	s.Tables, s.retired = make([]*Table, 0, len(tables)), 0
	previous := uint64(0)
	for _, t := range tables {
		serial := t.Serial
		s.list(t)
		if serial > previous {
			t.Serial = serial
		}
		previous = t.Serial
	}
	for _, t := range old {
		if t.Index < 0 {
			s.clearTable(t)
			t.Serial, t.idle = 0, false
		}
	}
	s.Listing++
	s.Relisted++
}

// clearTable frees every chunk of t, and leaves the entity table alone.
func (s *Store) clearTable(t *Table) {
	for i := range t.Chunks {
		s.free(t, i)
	}
	t.truncate(0)
	t.Len, t.fill = 0, 0
}

// limitWaypoints forgets the tables that are not listed, if there are many. Nothing can see
// them, so they can go at any time.
func (s *Store) limitWaypoints() {
	if len(s.tables) > 16*s.listed()+4*spareTables {
		s.forgetWaypoints()
	}
}

// forgetWaypoints drops the tables that are not listed and the shared values that none has.
func (s *Store) forgetWaypoints() {
	s.tables = filtered(s.tables, func(t *Table) bool {
		t.edges = edges{}
		return t.Serial != 0 || t == s.Root
	})
	for _, typ := range s.Types.All() {
		if typ.Kind == Shared {
			typ.values = filtered(typ.values, func(v *Value) bool { return len(v.tables) > 0 })
		}
	}
	s.batch.forget()
	s.emptied = slices.Clone(slices.DeleteFunc(s.emptied, func(t *Table) bool {
		t.emptied = t.Serial != 0
		return !t.emptied
	}))
	s.voidEdges()
}

// filtered returns m with only the values that keep accepts. If most go it is a new map, since none ever shrinks.
func filtered[V any](m map[string]V, keep func(V) bool) map[string]V {
	before := len(m)
	maps.DeleteFunc(m, func(_ string, v V) bool { return !keep(v) })
	if 4*len(m) < before {
		return maps.Collect(maps.All(m))
	}
	return m
}

// Reset removes every entity. Ids start again from the first.
func (s *Store) Reset() {
	s.presentReset()
	s.empty()
}

func (s *Store) empty() {
	for _, t := range s.Tables {
		s.touch(t)
	}
	s.relist(nil)
	s.kept = 0
	s.Entities.Reset()
	s.limitWaypoints()
	s.present = moment{}
	s.shed()
}
