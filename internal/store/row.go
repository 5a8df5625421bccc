package store

import "github.com/weft/weft/internal/mem"

// The functions here do for one row what rows.go does for many. They are apart
// because programs call them in loops, and a run of one would cost twice as much.

// appendRow adds a row for e to t. The caller sets its cells and the entity table.
func (s *Store) appendRow(t *Table, e Entity) (c *Chunk, row int) {
	if !t.hasRoom() {
		s.makeRoom(t, 1)
	}
	c = &t.Chunks[t.fill]
	row = int(c.Len)
	*mem.At[Entity](c.entities, row) = e
	c.Len++
	c.Order, c.Arrived, t.Arrived = s.Now, s.Now, s.Now
	t.Len++
	s.touch(t)
	return c, row
}

// CreateOne is Create for one entity.
func (s *Store) CreateOne(t *Table) (Entity, Place) {
	e := s.Entities.Issue()
	c, row := s.appendRow(t, e)
	s.Entities.Place(e, c.location(row))
	chunk, now := t.fill, s.Now
	for i := range t.Cols {
		col := &t.Cols[i]
		if col.Blocks[chunk].Version = now; !col.Plain {
			col.create(chunk, row, 1, now)
		}
	}
	return e, Place{t, chunk, row}
}

// Move takes the row of e to another table, or destroys it if that is nil. The
// other table has at most one type more, gained, whose cell the caller writes.
func (s *Store) Move(e Entity, from Place, to *Table, gained *Type) Place {
	t := from.Table
	if t.tracked {
		s.logRemovals(t, to, e)
	}
	at := Place{Table: to}
	if to == nil {
		s.Entities.FreeOne(e)
	} else {
		var c *Chunk
		c, at.Row = s.appendRow(to, e)
		at.Chunk = to.fill
		s.Entities.Relocate(e, c.location(at.Row))
		to.inheritRestored(c, &t.Chunks[from.Chunk])
		s.copyRow(at, from)
		if gained != nil {
			col := to.Column(gained)
			if col.create(at.Chunk, at.Row, 1, s.Now); col.Ticks != nil {
				col.Ticks.create(at.Chunk, at.Row, 1, s.Now)
			}
		}
	}
	s.removeRow(from)
	return at
}

// copyRow copies the components that two rows have in common.
func (s *Store) copyRow(to, from Place) {
	for i := range from.Table.Cols {
		src := &from.Table.Cols[i]
		dst := to.Table.Column(src.Type)
		if dst == nil {
			continue
		}
		if !src.Plain {
			dst.copyRows(to.Chunk, src, from.Chunk, ascending[to.Row:][:1], ascending[from.Row:][:1])
			dst.inherit(to.Chunk, src, from.Chunk, s.Now)
			continue
		}
		a, b := &dst.Blocks[to.Chunk], &src.Blocks[from.Chunk]
		a.Version = max(a.Version, b.Version)
		if size := src.Stride; size > 0 {
			mem.Move(mem.Add(a.Data, uintptr(to.Row)*size), mem.Add(b.Data, uintptr(from.Row)*size), size)
		}
	}
}

// removeRow fills a row with its chunk's last.
func (s *Store) removeRow(at Place) {
	t, c := at.Table, &at.Table.Chunks[at.Chunk]
	last := int(c.Len) - 1
	if at.Row != last {
		moved := *mem.At[Entity](c.entities, last)
		*mem.At[Entity](c.entities, at.Row) = moved
		s.Entities.Relocate(moved, c.location(at.Row))
	}
	for i := range t.Cols {
		col := &t.Cols[i]
		if size := col.Stride; !col.Plain {
			col.copyRows(at.Chunk, col, at.Chunk, ascending[at.Row:][:1], ascending[last:][:1])
			col.dropRows(at.Chunk, last, 1)
		} else if size > 0 {
			data := col.Blocks[at.Chunk].Data
			mem.Move(mem.Add(data, uintptr(at.Row)*size), mem.Add(data, uintptr(last)*size), size)
		}
	}
	s.shrink(t, at.Chunk, 1)
}
