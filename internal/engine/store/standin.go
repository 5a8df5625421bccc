package store

import "github.com/weft/weft/internal/engine/mem"

// StandIn returns a table of one row that shows an entity as it would be in
// another table, for code that only reads and ends before the structure changes.
// It has the types of both. The cells of those that the entity has are the
// entity's own, and the others are zero, switched on, and the caller's to write.
//
// The table is not listed, and the entity table knows nothing of it.
func (s *Store) StandIn(at Place, as *Table) *Table {
	types, values := as.Signature(func(*Type) bool { return true })
	more, moreValues := at.Table.Signature(func(t *Type) bool { return as.Column(t) == nil })
	t := newTable(columnsOf(append(types, more...), append(values, moreValues...)))
	home := at.Table.Chunks[at.Chunk]
	home.entities = mem.Of(&home.Entities()[at.Row])
	home.Len = 1
	home.Cap = 1
	t.Chunks, t.Len = []Chunk{home}, 1
	for i := range t.Cols {
		col := &t.Cols[i]
		col.Blocks, col.flags = []Block{{Data: col.Type.Cell.New(1)}}, make([]flags, 1)
		col.create(0, 0, 1, s.Now())
		if own := at.Table.Column(col.Type); own != nil {
			col.Blocks[0].Data = own.Cell(at.Chunk, at.Row)
			col.Preset(0, 0, own.Enabled(at.Chunk, at.Row))
		}
	}
	return t
}
