package store

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/mem"
)

// Table holds the entities of one archetype that have the same shared values.
//
// A table that has never had a row is only a waypoint in the graph of
// transitions: it is not listed, and nothing outside the store can see it.
type Table struct {
	Chunks []Chunk
	Cols   []Column // by type id
	Len    int      // entities

	Traits
	idle         bool // empty and untouched since the last Age
	emptied      bool // on the store's list of those
	vacant       bool // its sole chunk is kept only to be used again
	listedVacant bool // among the store's vacancies
	wide         bool // its rows are too wide for it to keep a vacant chunk
	retired      bool

	orderStamps
	changed Version // the store's count of changes at the last structural change here

	// Serial rises with the position in Store.Tables, and is zero if not listed.
	Serial uint64
	// Index is the position in Store.Tables.
	Index int

	index     []*Column   // a perfect hash by type id; its length is a power of two
	followers []*Follower // of its types
	edges     edges
	key       string

	// open has a bit for each chunk that may have room; none before fill does.
	open []uint64
	fill int
	// untidy is the range of chunks that may be empty or sparse.
	untidy struct{ lo, hi int32 }
}

// Chunk is the header of one chunk. Its components are in the table's columns.
type Chunk struct {
	orderStamps
	entities mem.Ptr
	ID       uint32
	// Len is zero only in a table's sole chunk, or until Settle. Cap is zero if
	// the chunk is gone and its place is all that is left.
	Len, Cap int32
	// class is that of its blocks. They hold Cap rows, or more if the chunk has been vacant.
	class uint8
}

// Entities returns the entity in each row.
func (c *Chunk) Entities() []Entity { return mem.Slice[Entity](c.entities, int(c.Len)) }

func (c *Chunk) location(row int) uint32 { return c.ID*Rows + uint32(row) }

// absent fills the gaps in every table's index.
var absent Column

// Column returns the column of a type, or nil.
func (t *Table) Column(typ *Type) *Column {
	if c := t.index[int(typ.ID)&(len(t.index)-1)]; c.Type == typ {
		return c
	}
	return nil
}

// Components returns the table's columns without the hidden ones, in an order
// that is the same in every run.
func (t *Table) Components() []*Column {
	cols := make([]*Column, 0, len(t.Cols))
	for i := range t.Cols {
		if !t.Cols[i].Has(Hidden) {
			cols = append(cols, &t.Cols[i])
		}
	}
	slices.SortStableFunc(cols, func(a, b *Column) int {
		return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Type.Path, b.Type.Path))
	})
	return cols
}

// Names returns the names of the table's types, sorted.
func (t *Table) Names() []string {
	var names []string
	for _, c := range t.Components() {
		names = append(names, c.Type.Name)
	}
	return names
}

// String names the archetype, as in "{Position, Velocity}".
func (t *Table) String() string { return "{" + strings.Join(t.Names(), ", ") + "}" }

// Table returns the table with the given distinct types, of which the shared
// ones have their values in values. It adds and drops hidden columns itself.
func (s *Store) Table(types []*Type, values []*Value) *Table {
	cols := columnsOf(types, values)
	s.key = s.key[:0]
	for i := range cols {
		s.key = binary.AppendVarint(s.key, int64(cols[i].edgeKey()))
	}
	t := s.tables[string(s.key)]
	if t == nil {
		t = newTable(cols)
		t.key = string(s.key)
		s.tables[t.key] = t
	}
	return t
}

func columnsOf(types []*Type, values []*Value) []Column {
	cols := make([]Column, 0, len(types))
	for _, typ := range types {
		if typ.Has(Hidden) {
			continue
		}
		col := Column{Type: typ}
		if typ.Kind == Shared {
			col.Shared = values[slices.IndexFunc(values, func(v *Value) bool { return v.Type == typ })]
		}
		cols = append(cols, col)
		if typ.Ticks != nil {
			cols = append(cols, Column{Type: typ.Ticks})
		}
		if typ.Sidecar != nil {
			cols = append(cols, Column{Type: typ.Sidecar})
		}
	}
	slices.SortFunc(cols, func(a, b Column) int { return cmp.Compare(a.Type.ID, b.Type.ID) })
	return cols
}

func (c *Column) edgeKey() int32 {
	if c.Shared != nil {
		return c.Shared.id
	}
	return c.Type.ID
}

func newTable(cols []Column) *Table {
	t := &Table{Cols: cols}
	t.buildIndex()
	width := uintptr(0)
	for i := range cols {
		c := &cols[i]
		c.Index, c.Traits, c.table = i, c.Type.Traits, t
		if c.Type.Kind != PerChunk {
			c.Stride = c.Type.Cell.Size
		}
		if c.Has(Tracked) {
			c.Ticks = t.Column(c.Type.Ticks)
		}
		t.Traits |= c.Traits
		t.followers = append(t.followers, c.Type.followers...)
		width += c.Type.Cell.Size
	}
	t.wide = width > widestRow
	return t
}

// buildIndex finds the least power of two modulo which the type ids all differ.
func (t *Table) buildIndex() {
sizes:
	for size := 1 << bits.Len(uint(len(t.Cols))); ; size *= 2 {
		t.index = slices.Repeat([]*Column{&absent}, size)
		for i := range t.Cols {
			slot := &t.index[int(t.Cols[i].Type.ID)&(size-1)]
			if *slot != &absent {
				continue sizes
			}
			*slot = &t.Cols[i]
		}
		return
	}
}
