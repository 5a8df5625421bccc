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

	// Changed is the store's count of changes at the last structural change here.
	Changed Version
	// Arrived and Restored are no less than the like-named stamp of any chunk.
	Arrived, Restored Version

	// Serial rises with the position in Store.Tables, and is zero if not listed.
	Serial uint64
	// Index is the position in Store.Tables.
	Index int

	// Lingering is set for destroyed entities that wait for their cleanup.
	Lingering bool
	// Special is set if destroying a row takes more than dropping it: its
	// entity lingers, or takes a linked group with it.
	Special bool
	// Refs is set if some component can hold an entity.
	Refs bool

	index   []*Column // a perfect hash by type id; its length is a power of two
	plain   bool      // every column is
	tracked bool      // has a Ticks column
	idle    bool      // empty and untouched since the last sweep
	edges   edges
	key     string

	// open has a bit for each chunk that may have room; none before fill does.
	open []uint64
	fill int
	// untidy is the range of chunks that may be empty or sparse.
	untidy struct{ lo, hi int }
}

// Chunk is the header of one chunk. Its components are in the table's columns.
type Chunk struct {
	// Order is stamped when rows arrive, leave or move, Arrived only when they
	// arrive, and Restored when a snapshot alters the chunk.
	Order, Arrived, Restored Version

	entities mem.Ptr
	ID       uint32
	// Len is zero only in a table's sole chunk, or until Settle. Cap is zero if
	// the chunk is gone and its place is all that is left.
	Len, Cap int32
}

// Entities returns the entity in each row.
func (c *Chunk) Entities() []Entity { return mem.Slice[Entity](c.entities, int(c.Len)) }

func (c *Chunk) location(row int) uint32 { return c.ID*Rows + uint32(row) }

// Column holds one type for all chunks of a table.
type Column struct {
	Type   *Type
	Blocks []Block // by chunk
	// Stride is the distance between rows: zero unless each has a cell of its own.
	Stride uintptr
	// Plain is set if a row is nothing but bytes: no pointers, bit, ticks or shared value.
	Plain  bool
	Flags  []Flags // by chunk, if the type is enableable
	Ticks  *Column // if the type is tracked
	Shared *Value  // if the type is shared
	Index  int     // in Table.Cols
}

// Block is one chunk's part of a column.
type Block struct {
	Version Version
	_       [8 - mem.WordSize]byte // keeps Version aligned for atomic access
	Data    mem.Ptr
}

// Flags are one chunk's enabled bits. Those of unused rows mean nothing.
type Flags struct {
	On       Mask
	Switched Version
}

// absent fills the gaps in every table's index.
var absent Column

// Column returns the column of a type, or nil.
func (t *Table) Column(typ *Type) *Column {
	if c := t.index[int(typ.ID)&(len(t.index)-1)]; c.Type == typ {
		return c
	}
	return nil
}

// Cell returns the address of a row's cell.
func (c *Column) Cell(chunk, row int) mem.Ptr {
	return mem.Add(c.Blocks[chunk].Data, uintptr(row)*c.Stride)
}

// Value returns the address of a row's value, wherever its kind keeps it.
func (c *Column) Value(chunk, row int) mem.Ptr {
	if c.Shared != nil {
		return c.Shared.Data
	}
	return c.Cell(chunk, row)
}

// Enabled reports whether a row is switched on, as those of other types always are.
func (c *Column) Enabled(chunk, row int) bool {
	return !c.Type.Enableable || c.Flags[chunk].On.Has(row)
}

// Put copies a value to a row of a plain column, and stamps it.
func (c *Column) Put(chunk, row int, value mem.Ptr, now Version) {
	b := &c.Blocks[chunk]
	b.Version = now
	mem.Move(mem.Add(b.Data, uintptr(row)*c.Stride), value, c.Stride)
}

// Stamp marks n rows as written.
func (c *Column) Stamp(chunk, lo, n int, now Version) {
	c.Blocks[chunk].Version = now
	if c.Ticks != nil {
		c.StampRows(chunk, lo, n, now)
	}
}

// StampRows marks n rows of a tracked column as written, and leaves the chunk's stamp.
func (c *Column) StampRows(chunk, lo, n int, now Version) {
	ticks := mem.Slice[RowTicks](c.Ticks.Cell(chunk, lo), n)
	for i := range ticks {
		ticks[i].Changed = now
	}
}

// Switch turns rows of an enableable column on or off, and stamps if that changes any.
func (c *Column) Switch(chunk int, rows *Mask, on bool, now Version) {
	flags, already := &c.Flags[chunk], uint64(0)
	if on {
		already = ^already
	}
	was := &flags.On
	flips := Mask{rows[0] & (was[0] ^ already), rows[1] & (was[1] ^ already), rows[2] & (was[2] ^ already), rows[3] & (was[3] ^ already)}
	was[0], was[1], was[2], was[3] = was[0]^flips[0], was[1]^flips[1], was[2]^flips[2], was[3]^flips[3]
	if flips.Empty() {
		return
	}
	flags.Switched, c.Blocks[chunk].Version = now, now
	if c.Ticks != nil {
		for lo, n := range flips.Runs {
			c.StampRows(chunk, lo, n, now)
		}
	}
}

// SwitchRow is Switch for one row.
func (c *Column) SwitchRow(chunk, row int, on bool, now Version) {
	if flags := &c.Flags[chunk]; flags.On.Has(row) != on {
		flags.On.Put(row, on)
		flags.Switched = now
		c.Stamp(chunk, row, 1, now)
	}
}

// Components returns the table's columns without the hidden ones, in an order
// that is the same in every run.
func (t *Table) Components() []*Column {
	cols := make([]*Column, 0, len(t.Cols))
	for i := range t.Cols {
		if t.Cols[i].Type.Kind != Ticks {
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
	cols := make([]Column, 0, len(types))
	for _, typ := range types {
		if typ.Kind == Ticks {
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
	}
	slices.SortFunc(cols, func(a, b Column) int { return cmp.Compare(a.Type.ID, b.Type.ID) })
	s.key = s.key[:0]
	for i := range cols {
		s.key = binary.AppendVarint(s.key, int64(cols[i].edgeKey()))
	}
	t := s.tables[string(s.key)]
	if t == nil {
		t = s.newTable(cols)
		s.tables[t.key] = t
	}
	return t
}

func (c *Column) edgeKey() int32 {
	if c.Shared != nil {
		return c.Shared.id
	}
	return c.Type.ID
}

func (s *Store) newTable(cols []Column) *Table {
	t := &Table{Cols: cols, key: string(s.key), plain: true}
	t.buildIndex()
	for i := range cols {
		c := &cols[i]
		if c.Index = i; c.Type.Kind != PerChunk {
			c.Stride = c.Type.Cell.Size
		}
		if c.Type.Ticks != nil {
			c.Ticks, t.tracked = t.Column(c.Type.Ticks), true
		}
		c.Plain = c.Type.Kind == Data && !c.Type.Enableable && c.Ticks == nil && !c.Type.Cell.HasPointers()
		t.plain = t.plain && c.Plain
		t.Refs = t.Refs || c.Type.Value.Refs
		t.Lingering = t.Lingering || c.Type == s.Types.Destroyed
		t.Special = t.Special || c.Type.Cleanup || c.Type == s.Types.Linked
	}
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
