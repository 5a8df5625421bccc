package view

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Cells is one component in one chunk.
type Cells struct {
	col   *store.Column
	chunk int
}

// Cells returns a component of the chunk, if it has it.
func (c Chunk) Cells(t Type) (Cells, bool) {
	col := c.table.Column(t.typ)
	return Cells{col, c.index}, col != nil
}

// Type returns the component.
func (c Cells) Type() Type { return Type{c.col.Type} }

// Finder finds the chunks of cells, whose columns do not know their tables.
// Its zero value is ready for use, by one goroutine at a time.
type Finder struct {
	tables  map[*store.Column]*store.Table
	listing uint64 // the store's, when tables was filled
}

// Chunk returns the chunk that has the cells.
func (f *Finder) Chunk(w *World, c Cells) Chunk {
	if s := w.parts().Store; f.listing != s.Listing {
		f.listing, f.tables = s.Listing, make(map[*store.Column]*store.Table, len(f.tables))
		for _, table := range s.Tables {
			for i := range table.Cols {
				f.tables[&table.Cols[i]] = table
			}
		}
	}
	return Chunk{f.tables[c.col], c.chunk}
}

// Checksum digests the cells of a chunk, with what their slices and maps hold.
func (c Cells) Checksum(in Chunk) uint64 {
	value := c.col.Type.Value
	if !value.Deep() || c.col.Has(store.Aliased) {
		return query.Checksum(in.table, c.col, c.chunk)
	}
	var h layout.Hasher
	for row := range in.Len() {
		first, n := c.col.Values(c.chunk, row)
		h.Uint(uint64(n))
		h.Values(value, first, n)
	}
	return h.Sum()
}

// StampedInVain reports whether the cells have been stamped since a version although their
// checksum is unchanged. It is false where that proves nothing: for a tag, which has no bytes,
// and for a value that can be changed through a pointer.
func (c Cells) StampedInVain(in Chunk, from Version, checksum uint64) bool {
	switched := c.col.Has(store.Enableable) && c.col.Switched(c.chunk) >= from
	return c.col.Blocks[c.chunk].Version() >= from && !switched &&
		!c.Type().Empty() && !c.col.Has(store.Aliased) && c.Checksum(in) == checksum
}
