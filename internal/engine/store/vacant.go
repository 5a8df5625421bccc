package store

// A small table that loses all its rows at once would give its blocks back to the
// pools, only to take them again with its next row, and that is most of what
// such a change costs. So it keeps its chunk, vacant.
//
// This is a short cut. A vacant chunk counts as none, and is reset to look like a
// new one when it is used: its capacity too, which decides the order of ids.

// widestRow is the most bytes in a row of such a table.
const widestRow = 1024

// vacancies are the last few tables to have become vacant. Only these keep their chunks, which bounds the memory.
type vacancies struct {
	tables [8]*Table
	oldest uint
}

// keepsChunk reports whether the table's chunk is to stay when its rows go.
func (t *Table) keepsChunk() bool {
	const small = 1 // the class of 16 rows
	return ShortCuts && !t.wide && len(t.Chunks) == 1 && t.Chunks[0].class <= small
}

// dropAllRows is release for a table that keeps its chunk.
func (s *Store) dropAllRows(t *Table) {
	for i := 0; t.Has(Pointers) && i < len(t.Cols); i++ {
		col := &t.Cols[i]
		col.Type.Cell.Drop(col.Blocks[0].Data, col.Type.cells(t.Chunks[0].Len))
	}
	t.Chunks[0].Len = 0
	s.setVacant(t)
}

func (s *Store) setVacant(t *Table) {
	t.Len, t.fill, t.vacant = 0, 1, true
	t.Chunks[0].stampOrder(s.Now())
	s.noteIfEmpty(t)
	if !t.listedVacant {
		s.listVacant(t)
	}
}

func (s *Store) listVacant(t *Table) {
	v := &s.vacancies
	slot := &v.tables[v.oldest%uint(len(v.tables))]
	if old := *slot; old != nil {
		if old.vacant {
			s.release(old, 0)
		}
		old.vacant, old.listedVacant = false, false
	}
	*slot = t
	t.listedVacant = true
	v.oldest++
}

// occupy makes a vacant chunk as good as a new one of the given class, and reports whether it could.
func (t *Table) occupy(size uint8) bool {
	if !t.vacant || t.Chunks[0].class < size {
		return false
	}
	t.clearStamps(0)
	for i := 0; t.Has(OutOfRow|Enableable) && i < len(t.Cols); i++ {
		if col := &t.Cols[i]; col.Type.Kind == PerChunk {
			col.Type.Cell.Zero(col.Blocks[0].Data, 1)
		} else if col.Has(Enableable) {
			col.flags[0] = flags{}
		}
	}
	t.Chunks[0].Cap, t.vacant = capacities[size], false
	t.reopen(0)
	return true
}

// exchange is Relabel from a table that keeps its chunk to one that has none.
// The two swap chunks, but for the blocks of the types that only one of them has.
func (s *Store) exchange(from, to *Table) {
	size := from.Chunks[0].class
	if to.vacant && to.Chunks[0].class != size {
		s.clearTable(to)
	}
	s.makeRoom(to, int(capacities[size]))
	full, empty := &to.Chunks[0], &from.Chunks[0]
	*full, *empty = *empty, *full
	s.chunks[full.ID].table, s.chunks[empty.ID].table = to, from
	to.Len = int(full.Len)
	to.stampArrival(full, s.Now())
	to.cover(full)
	to.note(full)
	s.touch(to)
	common := 0
	for i := range from.Cols {
		src := &from.Cols[i]
		dst := to.Column(src.Type)
		if dst == nil {
			src.Type.Cell.Drop(src.Blocks[0].Data, src.Type.cells(full.Len))
			src.Type.reenter(full.ID, empty.ID)
			continue
		}
		common++
		dst.Blocks[0], src.Blocks[0] = src.Blocks[0], dst.Blocks[0]
		if dst.Has(Enableable) {
			dst.flags[0] = src.flags[0]
		}
		if dst.Shared != src.Shared {
			dst.Blocks[0].Stamp(s.Now())
		}
	}
	for i, gained := len(to.Cols)-1, len(to.Cols)-common; gained > 0; i-- {
		if dst := &to.Cols[i]; from.Column(dst.Type) == nil {
			dst.Type.reenter(empty.ID, full.ID)
			dst.create(0, 0, to.Len, s.Now())
			gained--
		}
	}
	s.setVacant(from)
}

// freeVacant gives back every vacant chunk, so that snapshots need not know of them.
func (s *Store) freeVacant() {
	for _, t := range s.vacancies.tables {
		if t != nil && t.vacant {
			s.clearTable(t)
		}
	}
}
