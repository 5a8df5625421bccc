package store

import (
	"sync/atomic"

	"github.com/weft/weft/internal/engine/mem"
)

// Column holds one type for all chunks of a table.
type Column struct {
	Type   *Type
	Blocks []Block // by chunk
	// Stride is the distance between rows: zero unless each has a cell of its own.
	Stride uintptr
	Traits
	flags  []flags // by chunk, if the type is enableable
	Ticks  *Column // if the type is tracked
	Shared *Value  // if the type is shared
	Index  int     // in Table.Cols
	table  *Table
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

// Values returns the values of a row: the elements of a buffer, and otherwise one.
func (c *Column) Values(chunk, row int) (first mem.Ptr, n int) {
	if c.Type.Kind != Buffer {
		return c.Value(chunk, row), 1
	}
	b := mem.As[BufferHeader](c.Cell(chunk, row))
	return b.Data(), b.Len()
}

// Put copies a value to a row that is nothing but bytes, and stamps it.
func (c *Column) Put(chunk, row int, value mem.Ptr, now Version) {
	b := &c.Blocks[chunk]
	b.Stamp(now)
	c.Note(chunk)
	mem.Move(mem.Add(b.Data, uintptr(row)*c.Stride), value, c.Stride)
}

// On returns the enabled bits of a chunk of an enableable column, to be read only.
func (c *Column) On(chunk int) *Mask { return &c.flags[chunk].on }

// Enabled reports whether a row is switched on, as those of other types always
// are. Other goroutines may be switching its neighbours.
func (c *Column) Enabled(chunk, row int) bool {
	return !c.Has(Enableable) || atomic.LoadUint64(&c.flags[chunk].on[row/64])>>(uint(row)%64)&1 != 0
}

// Preset sets the bit of a row without a stamp: the row is new, or is stamped later.
func (c *Column) Preset(chunk, row int, on bool) { c.flags[chunk].on.Put(row, on) }

// Switch turns rows of an enableable column on or off, and stamps if that changes any.
func (c *Column) Switch(chunk int, rows *Mask, on bool, now Version) {
	was, already := &c.flags[chunk].on, uint64(0)
	if on {
		already = ^already
	}
	flips := Mask{rows[0] & (was[0] ^ already), rows[1] & (was[1] ^ already), rows[2] & (was[2] ^ already), rows[3] & (was[3] ^ already)}
	was[0], was[1], was[2], was[3] = was[0]^flips[0], was[1]^flips[1], was[2]^flips[2], was[3]^flips[3]
	if flips.Empty() {
		return
	}
	c.StampSwitch(chunk, now)
	c.Blocks[chunk].Stamp(now)
	c.Note(chunk)
	if c.Ticks != nil {
		for lo, n := range flips.Runs {
			c.stampRows(chunk, lo, n, now)
		}
	}
}

// SwitchRow is Switch for one row.
func (c *Column) SwitchRow(chunk, row int, on bool, now Version) {
	if bits := &c.flags[chunk].on; bits.Has(row) != on {
		bits.Put(row, on)
		c.StampSwitch(chunk, now)
		c.Stamp(chunk, row, 1, now)
	}
}

// FlipShared flips the bit of a row whose neighbours other goroutines may be
// switching, to the given state. The caller stamps the row.
func (c *Column) FlipShared(chunk, row int, on bool, now Version) {
	word, bit := &c.flags[chunk].on[row/64], uint64(1)<<(row%64)
	if on {
		atomic.OrUint64(word, bit)
	} else {
		atomic.AndUint64(word, ^bit)
	}
	stampAtomically(&c.flags[chunk].switched, now)
}

// create readies n rows that have only now come to have the column's type.
func (c *Column) create(chunk, lo, n int, now Version) {
	c.Blocks[chunk].Stamp(now)
	if c.Traits&(Enableable|OutOfRow) != 0 {
		c.createExtras(chunk, lo, n, now)
	}
}

func (c *Column) createExtras(chunk, lo, n int, now Version) {
	if c.Has(Enableable) {
		rows := Span(lo, n)
		c.flags[chunk].on.Or(&rows)
	} else if c.Type.Kind == Ticks {
		c.stampNew(chunk, lo, n, now)
	}
}
