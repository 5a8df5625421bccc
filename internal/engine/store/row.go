package store

import "github.com/weft/weft/internal/engine/mem"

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
	t.stampArrival(c, s.Now())
	t.note(c)
	t.Len++
	s.touch(t)
	return c, row
}

// CreateOne is Create for one entity.
func (s *Store) CreateOne(t *Table) (Entity, Place) {
	e := s.Entities.Issue()
	c, row := s.appendRow(t, e)
	s.Entities.Place(e, c.location(row))
	chunk, now := t.fill, s.Now()
	for i := range t.Cols {
		col := &t.Cols[i]
		col.Blocks[chunk].Stamp(now)
		if col.Has(NotBytes) {
			col.createExtras(chunk, row, 1, now)
		}
	}
	return e, Place{t, chunk, row}
}

// Part is where a struct holds the value for a column that is nothing but bytes.
type Part struct {
	Col    *Column
	Offset uintptr
}

// CreateFrom is CreateOne for a table of such columns, whose values it takes from the struct at p.
func (s *Store) CreateFrom(t *Table, parts []Part, p mem.Ptr) Entity {
	e := s.Entities.Issue()
	c, row := s.appendRow(t, e)
	s.Entities.Place(e, c.location(row))
	chunk, now := t.fill, s.Now()
	for _, part := range parts {
		block, size := &part.Col.Blocks[chunk], part.Col.Stride
		block.Stamp(now)
		mem.Move(mem.Add(block.Data, uintptr(row)*size), mem.Add(p, part.Offset), size)
	}
	return e
}

// Move takes the row of e to another table, which has at most one column more:
// gained, whose cell the caller writes. The chunk's last row fills the gap.
func (s *Store) Move(e Entity, from Place, to *Table, gained *Column) Place {
	into, row := s.appendRow(to, e)
	at := Place{to, to.fill, row}
	s.Entities.Relocate(e, into.location(row))
	to.inheritRestored(into, &from.Table.Chunks[from.Chunk])
	if gained != nil {
		gained.Blocks[at.Chunk].Stamp(s.Now())
		if gained.Has(NotBytes) {
			s.createCell(gained, at)
		}
	}
	cols := from.Table.Cols
	if from.Table.Has(NotBytes) {
		s.moveOtherCells(at, from)
	}
	last := s.takeRow(from)
	for i := range cols {
		src := &cols[i]
		if src.Has(NotBytes) {
			continue
		}
		block, size := &src.Blocks[from.Chunk], src.Stride
		cell, filler := mem.Add(block.Data, uintptr(from.Row)*size), mem.Add(block.Data, uintptr(last)*size)
		if dst := to.Column(src.Type); dst != nil {
			into := &dst.Blocks[at.Chunk]
			copied := mem.Add(into.Data, uintptr(row)*size)
			into.inherit(block)
			mem.Move(copied, cell, size)
		}
		mem.Move(cell, filler, size)
	}
	return at
}

func (s *Store) createCell(col *Column, at Place) {
	col.createExtras(at.Chunk, at.Row, 1, s.Now())
	if col.Ticks != nil {
		col.Ticks.create(at.Chunk, at.Row, 1, s.Now())
	}
	if sidecar := col.Type.Sidecar; sidecar != nil {
		at.Table.Column(sidecar).create(at.Chunk, at.Row, 1, s.Now())
	}
}

// Drop is Move to nowhere: it ends the life of e.
func (s *Store) Drop(e Entity, from Place) {
	s.Entities.FreeOne(e)
	cols := from.Table.Cols
	if from.Table.Has(NotBytes) {
		s.moveOtherCells(Place{}, from)
	}
	last := s.takeRow(from)
	for i := range cols {
		if col := &cols[i]; !col.Has(NotBytes) {
			data, size := col.Blocks[from.Chunk].Data, col.Stride
			mem.Move(mem.Add(data, uintptr(from.Row)*size), mem.Add(data, uintptr(last)*size), size)
		}
	}
}

// takeRow gives a row's place to the chunk's last entity, and returns the row that that had. The caller moves the cells.
func (s *Store) takeRow(at Place) (last int) {
	t := at.Table
	c := &t.Chunks[at.Chunk]
	last = int(c.Len) - 1
	moved, location := *mem.At[Entity](c.entities, last), c.location(at.Row)
	c.Len = int32(last)
	c.stampOrder(s.Now())
	t.note(c)
	t.Len--
	s.touch(t)
	if at.Row != last {
		*mem.At[Entity](c.entities, at.Row) = moved
		s.Entities.Relocate(moved, location)
	}
	if last == Rows-1 || last == 0 || last <= Rows/2 && at.Chunk < len(t.Chunks)-1 {
		s.shrunk(t, at.Chunk)
	}
	return last
}

// moveOtherCells moves the cells that are more than bytes: out, if there is a table to go to, and the last row's in.
func (s *Store) moveOtherCells(to, from Place) {
	entities := from.Table.Chunks[from.Chunk].Entities()
	if from.Table.Has(Tracked) {
		s.logRemovals(from.Table, to.Table, entities[from.Row])
	}
	last := len(entities) - 1
	row := ascending[from.Row:][:1]
	for i := range from.Table.Cols {
		src := &from.Table.Cols[i]
		if !src.Has(NotBytes) {
			continue
		}
		if to.Table != nil && to.Table.Column(src.Type) != nil {
			dst := to.Table.Column(src.Type)
			dst.copyRows(to.Chunk, src, from.Chunk, ascending[to.Row:][:1], row)
			dst.inherit(to.Chunk, src, from.Chunk, s.Now())
		}
		src.copyRows(from.Chunk, src, from.Chunk, row, ascending[last:][:1])
		src.dropRows(from.Chunk, last, 1)
	}
}
