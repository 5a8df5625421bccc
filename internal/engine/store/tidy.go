package store

import (
	"maps"
	"slices"
)

// Tidying never reorders chunks. Gaps are closed in place, and a sparse chunk
// is topped up from the table's last, so chunks are freed from the end and the
// blocks of a table stay in the address order in which they were handed out.

func (s *Store) markUntidy(t *Table, chunk int) {
	if t.untidy.hi == 0 {
		t.untidy.lo = chunk
		s.untidy = append(s.untidy, t)
	}
	t.untidy.lo, t.untidy.hi = min(t.untidy.lo, chunk), max(t.untidy.hi, chunk+1)
}

// Settle ends a series of changes. Places and runs found before it are void.
func (s *Store) Settle() {
	if len(s.untidy) > 0 || len(s.tables) > 2*s.kept+spareTables {
		s.settle()
	}
}

// spareTables is how many tables may be made, beyond twice those in use,
// before the empty ones are swept without waiting for Trim.
const spareTables = 1024

func (s *Store) settle() {
	for _, t := range s.untidy {
		s.tidy(t)
	}
	clear(s.untidy)
	s.untidy = s.untidy[:0]
	// Which tables are listed decides row order, so it may depend only on what
	// a snapshot holds. Waypoints are invisible, and can go at any time.
	if len(s.Tables) > 2*s.kept+spareTables {
		s.sweep(func(t *Table) bool { return t.Len == 0 })
	} else if len(s.tables) > 16*len(s.Tables)+4*spareTables {
		s.forgetWaypoints()
	}
}

func (s *Store) tidy(t *Table) {
	lo, hi := t.untidy.lo, t.untidy.hi
	for i := lo; i < hi; i++ {
		if t.Chunks[i].Len == 0 {
			s.closeGaps(t, i)
			break
		}
	}
	for i := lo; i < min(hi, len(t.Chunks)-1); {
		if t.Chunks[i].Len > Rows/2 {
			i++
		} else {
			s.topUp(t, i)
		}
	}
	t.untidy.hi = 0
}

// closeGaps removes the chunks that have no rows, of which first is the first.
func (s *Store) closeGaps(t *Table, first int) {
	n := first
	for i := first; i < len(t.Chunks); i++ {
		c := &t.Chunks[i]
		if c.Len == 0 {
			if c.Cap > 0 {
				s.release(t, i)
			}
			continue
		}
		t.Chunks[n] = *c
		s.chunks[c.ID].index = int32(n)
		for j := range t.Cols {
			col := &t.Cols[j]
			col.Blocks[n] = col.Blocks[i]
			if col.Type.Enableable {
				col.Flags[n] = col.Flags[i]
			}
		}
		if c.Len < Rows {
			t.reopen(n)
		}
		n++
	}
	t.truncate(n)
}

func (t *Table) truncate(n int) {
	clear(t.Chunks[n:])
	t.Chunks = t.Chunks[:n]
	for i := range t.Cols {
		col := &t.Cols[i]
		clear(col.Blocks[n:])
		col.Blocks = col.Blocks[:n]
		if col.Type.Enableable {
			col.Flags = col.Flags[:n]
		}
	}
}

// topUp moves rows from the table's last chunk to a sparse one.
func (s *Store) topUp(t *Table, chunk int) {
	last := len(t.Chunks) - 1
	have := int(t.Chunks[last].Len)
	s.grow(t, chunk, int(t.Chunks[chunk].Len)+have)
	run := s.extendChunk(t, chunk, have)
	keep := have - run.N
	s.copyRows(run, t, last, ascending[keep:have])
	s.zeroChunkValues(t, chunk)
	s.zeroChunkValues(t, last)
	if keep == 0 {
		s.release(t, last)
		t.truncate(last)
		return
	}
	gone := Span(keep, run.N)
	s.removeRows(t, last, &gone)
}

// Trim gives back the tables and slabs that have been empty since the last Trim.
func (s *Store) Trim() {
	s.sweep(func(t *Table) bool { return t.idle })
	for _, t := range s.Tables {
		t.idle = t.Len == 0
	}
	for _, typ := range s.Types.All() {
		for i := range typ.pools {
			typ.pools[i].Trim()
		}
	}
}

// sweep drops the listed tables that doomed picks, which are empty.
func (s *Store) sweep(doomed func(*Table) bool) {
	if slices.ContainsFunc(s.Tables, doomed) {
		s.relist(slices.DeleteFunc(slices.Clone(s.Tables), doomed))
		s.forgetWaypoints()
	}
	s.kept = len(s.Tables)
}

// relist replaces the list of tables. Those that leave it have no rows.
func (s *Store) relist(tables []*Table) {
	old := s.Tables
	for _, t := range old {
		t.Index = -1
		for i := range t.Cols {
			c := &t.Cols[i]
			c.Type.Tables, c.Type.retired = nil, max(c.Type.retired, t.Changed)
			if v := c.Shared; v != nil {
				v.tables, v.retired = nil, max(v.retired, t.Changed)
			}
		}
	}
	// A table keeps its serial while the order allows, so that queries keep their matches.
	s.Tables = make([]*Table, 0, len(tables))
	previous := uint64(0)
	for _, t := range tables {
		serial := t.Serial
		if s.list(t); serial > previous {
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
	s.Epoch++
}

// clearTable frees every chunk of t, and leaves the entity table alone.
func (s *Store) clearTable(t *Table) {
	t.untidy.hi = len(t.Chunks) + 1 // keeps t off the list of tables to tidy
	for i := range t.Chunks {
		s.release(t, i)
	}
	t.truncate(0)
	t.untidy.hi, t.fill = 0, 0
}

// forgetWaypoints drops the tables that are not listed and the shared values that none has.
func (s *Store) forgetWaypoints() {
	maps.DeleteFunc(s.tables, func(_ string, t *Table) bool {
		t.edges = edges{}
		return t.Serial == 0 && t != s.Root
	})
	for _, typ := range s.Types.All() {
		typ.Gain, typ.Loss = Step{}, Step{}
		maps.DeleteFunc(typ.values, func(_ string, v *Value) bool { return len(v.tables) == 0 })
	}
	s.Listing++
	s.Epoch++
}

// Reset removes every entity and keeps the memory. Ids start again from the first.
func (s *Store) Reset() {
	for _, t := range s.Tables {
		s.touch(t)
	}
	s.relist(nil)
	s.kept = 0
	s.Entities.Reset()
	for _, log := range s.watched {
		log.Entities, log.Versions = log.Entities[:0], log.Versions[:0]
	}
}
