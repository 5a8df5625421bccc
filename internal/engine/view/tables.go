package view

import (
	"github.com/weft/weft/internal/engine/store"
)

// ChunkRows is the most entities that a chunk holds.
const ChunkRows = store.Rows

// Table is the entities of one archetype that have the same shared values.
type Table struct{ table *store.Table }

// Tables yields the tables that have entities, in the order of storage. No retired one has.
func (w *World) Tables(yield func(Table) bool) {
	for _, t := range w.parts().Store.Tables {
		if t.Len > 0 && !yield(Table{t}) {
			return
		}
	}
}

// Len returns the number of entities.
func (t Table) Len() int { return t.table.Len }

// Names returns the names of the components, sorted.
func (t Table) Names() []string { return append([]string{}, t.table.Names()...) }

// Types returns the components, in the order of their names.
func (t Table) Types() (types []Type) {
	for _, col := range t.table.Components() {
		types = append(types, Type{col.Type})
	}
	return types
}

// String names the archetype, as in "{Position, Velocity}".
func (t Table) String() string { return t.table.String() }

// Has reports whether the entities have a component.
func (t Table) Has(typ Type) bool { return t.table.Column(typ.typ) != nil }

// Size returns the number of chunks, and of the rows that they have room for.
func (t Table) Size() (chunks, rows int) {
	for i := range t.table.Chunks {
		rows += int(t.table.Chunks[i].Cap)
	}
	return len(t.table.Chunks), rows
}

// Column is one type in one table.
type Column struct{ col *store.Column }

// Columns yields the table's columns, with the hidden ones.
func (t Table) Columns(yield func(Column) bool) {
	for i := range t.table.Cols {
		if !yield(Column{&t.table.Cols[i]}) {
			return
		}
	}
}

// Type returns the column's type.
func (c Column) Type() Type { return Type{c.col.Type} }

// RowBytes returns the memory that each row takes.
func (c Column) RowBytes() uintptr { return c.col.Stride }

// SharedValue identifies one value of a shared type.
type SharedValue struct{ value *store.Value }

// Shared returns the column's value, which is zero unless its type is shared.
func (c Column) Shared() SharedValue { return SharedValue{c.col.Shared} }

// Chunk is one chunk of a table.
type Chunk struct {
	table *store.Table
	index int
}

// Chunks yields the table's chunks.
func (t Table) Chunks(yield func(Chunk) bool) {
	for i := range t.table.Chunks {
		if !yield(Chunk{t.table, i}) {
			return
		}
	}
}

// Table returns the table that has the chunk.
func (c Chunk) Table() Table { return Table{c.table} }

// ID returns a number that follows the chunk between tables, and is reused once it is gone.
func (c Chunk) ID() uint32 { return c.table.Chunks[c.index].ID }

// Len returns the number of rows.
func (c Chunk) Len() int { return int(c.table.Chunks[c.index].Len) }

// Row returns one of the rows.
func (c Chunk) Row(i int) Row { return Row{c, i} }
