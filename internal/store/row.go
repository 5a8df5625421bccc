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
// The chunk's last row fills the gap.
func (s *Store) Move(e Entity, from Place, to *Table, gained *Type) Place {
	t, at := from.Table, Place{Table: &nowhere}
	c := &t.Chunks[from.Chunk]
	if t.tracked {
		s.logRemovals(t, to, e)
	}
	if to == nil {
		s.Entities.FreeOne(e)
	} else {
		var into *Chunk
		into, at.Row = s.appendRow(to, e)
		at.Table, at.Chunk = to, to.fill
		s.Entities.Relocate(e, into.location(at.Row))
		to.inheritRestored(into, c)
	}
	last := int(c.Len) - 1
	if from.Row != last {
		moved := *mem.At[Entity](c.entities, last)
		*mem.At[Entity](c.entities, from.Row) = moved
		s.Entities.Relocate(moved, c.location(from.Row))
	}
	movePlainCells(at, from, last)
	if !t.plain {
		s.moveOtherCells(at, from, last)
	}
	if gained != nil {
		col := to.Column(gained)
		if col.create(at.Chunk, at.Row, 1, s.Now); col.Ticks != nil {
			col.Ticks.create(at.Chunk, at.Row, 1, s.Now)
		}
	}
	s.shrink(t, from.Chunk, 1)
	return Place{to, at.Chunk, at.Row}
}

// nowhere is a table with no columns.
var nowhere = Table{index: []*Column{&absent}}

// movePlainCells copies a row's cells to the other table, where that has their
// types, and overwrites them with those of the last row.
func movePlainCells(to, from Place, last int) {
	cols := from.Table.Cols
	for i := range cols {
		src := &cols[i]
		if !src.Plain {
			continue
		}
		block, size := src.Blocks[from.Chunk], src.Stride
		cell := mem.Add(block.Data, uintptr(from.Row)*size)
		if dst := to.Table.Column(src.Type); dst != nil {
			into := &dst.Blocks[to.Chunk]
			into.Version = max(into.Version, block.Version)
			mem.Move(mem.Add(into.Data, uintptr(to.Row)*size), cell, size)
		}
		mem.Move(cell, mem.Add(block.Data, uintptr(last)*size), size)
	}
}

func (s *Store) moveOtherCells(to, from Place, last int) {
	row := ascending[from.Row:][:1]
	for i := range from.Table.Cols {
		src := &from.Table.Cols[i]
		if src.Plain {
			continue
		}
		if dst := to.Table.Column(src.Type); dst != nil {
			dst.copyRows(to.Chunk, src, from.Chunk, ascending[to.Row:][:1], row)
			dst.inherit(to.Chunk, src, from.Chunk, s.Now)
		}
		src.copyRows(from.Chunk, src, from.Chunk, row, ascending[last:][:1])
		src.dropRows(from.Chunk, last, 1)
	}
}
