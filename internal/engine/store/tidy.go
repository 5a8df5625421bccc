package store

// Tidying never reorders chunks. Gaps are closed in place, and a sparse chunk
// is topped up from the table's last, so chunks are freed from the end and the
// blocks of a table stay in the address order in which they were handed out.

func (s *Store) markUntidy(t *Table, chunk int) {
	if t.untidy.hi == 0 {
		t.untidy.lo = int32(chunk)
		s.untidy = append(s.untidy, t)
	}
	t.untidy.lo, t.untidy.hi = min(t.untidy.lo, int32(chunk)), max(t.untidy.hi, int32(chunk+1))
}

// Settle ends a series of changes. Places and runs found before it are void.
func (s *Store) Settle() {
	if len(s.untidy) > 0 || len(s.tables) > 2*s.kept+spareTables {
		s.settle()
	}
}

func (s *Store) settle() {
	for _, t := range s.untidy {
		s.tidy(t)
	}
	clear(s.untidy)
	s.untidy = s.untidy[:0]
	if s.listed() > 2*s.kept+spareTables {
		s.sweep(func(*Table) bool { return true })
	}
	s.limitWaypoints()
	s.shed()
}

func (s *Store) tidy(t *Table) {
	lo, hi := int(t.untidy.lo), int(t.untidy.hi)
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
			if col.Type.Has(Enableable) {
				col.flags[n] = col.flags[i]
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
	t.Chunks, t.vacant = t.Chunks[:n], false
	for i := range t.Cols {
		col := &t.Cols[i]
		clear(col.Blocks[n:])
		col.Blocks = col.Blocks[:n]
		if col.Type.Has(Enableable) {
			col.flags = col.flags[:n]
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

// loosen notes that the type has been given a block back.
func (t *Type) loosen() {
	if !t.loose {
		t.loose = true
		t.store.loose = append(t.store.loose, t)
	}
}

// shed gives back the memory that the changes have left unused. Nothing that a
// user can see depends on that, so it need not wait for a tick.
func (s *Store) shed() {
	for _, t := range s.loose {
		for i := range t.pools {
			pool := &t.pools[i]
			if pool.Sparse() {
				t.evacuate(i)
			} else if pool.Loose() {
				pool.Shed()
			}
		}
		t.loose = false
	}
	s.loose = s.loose[:0]
}

// evacuate moves the blocks of one capacity to memory that just fits them.
func (t *Type) evacuate(capacity int) {
	old, tables := &t.pools[capacity], t.Tables
	if t == t.store.Types.entity {
		tables = t.store.Tables
	}
	fresh := old.Like()
	fresh.Reserve(old.Used())
	for _, table := range tables {
		for i := range table.Chunks {
			c := &table.Chunks[i]
			if int(c.class) != capacity {
				continue
			}
			block := &c.entities
			if col := table.Column(t); col != nil {
				block = &col.Blocks[i].Data
			}
			moved, n := fresh.Get(), t.cells(c.Len)
			t.Cell.CopyN(moved, *block, n)
			t.Cell.Drop(*block, n)
			old.Put(*block)
			t.enter(c.ID, moved)
			*block = moved
		}
	}
	old.Shed()
	old.Absorb(&fresh)
}
