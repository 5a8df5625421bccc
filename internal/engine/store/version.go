package store

import (
	"sync/atomic"

	"github.com/weft/weft/internal/engine/mem"
)

// This file implements change detection, and owns every stamp.
//
// The store has a global version counter, from which each run of a job takes the next number.
// A "stamp" is the version at which something was last written: each block has one, and so has
// each row of a tracked type. A job finds what has changed by comparing stamps with the
// version of its previous run. Writes outside jobs use the number after the global one, so
// they are newer than every run so far.
//
// Two rules hold. A write sets the stamp to the writer's version, and a row that moves raises
// the stamp of its new block to that of its old one. Only a snapshot or a checkpoint lowers a
// stamp.

// Version is a reading of one of the store's clocks.
type Version = uint64

// A Clock tells a writer which number to stamp with.
type Clock struct{ now Version }

// Now returns that number.
func (c *Clock) Now() Version { return c.now }

// clocks are a store's counters.
type clocks struct {
	global  Version // the last number that a job, or anything else, has taken
	clock   Clock   // of writes outside concurrent jobs
	changes Version // counts structural changes
}

// Global returns the last number that has been taken.
func (c *clocks) Global() Version { return c.global }

// Now returns the number that writes outside concurrent jobs are stamped with.
func (c *clocks) Now() Version { return c.clock.now }

// Clock returns the clock that Now reads.
func (c *clocks) Clock() *Clock { return &c.clock }

// Changes returns the number of structural changes. It is the scale of order versions.
func (c *clocks) Changes() Version { return c.changes }

// Take returns a clock that stands at the next number, which becomes the global one.
func (c *clocks) Take() Clock { return c.Skip(1) }

// Skip is Take, n times over.
func (c *clocks) Skip(n uint64) Clock {
	c.global += n
	c.Reclaim()
	return Clock{c.global}
}

// Lend makes direct writes carry the version of an exclusive job.
func (c *clocks) Lend(job *Clock) { c.clock = *job }

// Reclaim undoes Lend: direct writes are again newer than every job's last run.
func (c *clocks) Reclaim() { c.clock.now = c.global + 1 }

// Fence returns a version that separates writes: later ones are stamped with it or higher, and
// earlier ones lower. The exception is an exclusive job in progress, whose earlier writes have
// that version too.
func (c *clocks) Fence() Version {
	if c.clock.now > c.global {
		c.Take()
	}
	return c.clock.now
}

// catchUp raises the global number to that of another run, if it is behind.
func (c *clocks) catchUp(global Version) { c.Skip(max(global, c.global) - c.global) }

// touch records a structural change to t. The caller notes the chunks that it concerns.
func (c *clocks) touch(t *Table) {
	c.changes++
	t.changed, t.idle = c.changes, false
}

// Block is one chunk's part of a column.
type Block struct {
	version Version
	_       [8 - mem.WordSize]byte // keeps version aligned for atomic access
	Data    mem.Ptr
}

// Version returns the block's stamp.
func (b *Block) Version() Version { return b.version }

// SharedVersion is Version for a block that other goroutines may be stamping.
func (b *Block) SharedVersion() Version { return atomic.LoadUint64(&b.version) }

// Stamp marks the block as written. For a tracked or followed type, use Column.Stamp instead.
func (b *Block) Stamp(now Version) { b.version = now }

func (b *Block) inherit(src *Block) { b.version = max(b.version, src.version) }

func (b *Block) restore(saved *Block) { b.version = saved.version }

// RowTicks is the cell of a Ticks column.
type RowTicks struct{ changed, added Version }

// Changed returns when the row was last written, switched or added.
func (t RowTicks) Changed() Version { return t.changed }

// Added returns when the row's entity gained the type.
func (t RowTicks) Added() Version { return t.added }

// RowTicks returns the ticks of the first n rows of a tracked column.
func (c *Column) RowTicks(chunk, n int) []RowTicks {
	return mem.Slice[RowTicks](c.Ticks.Blocks[chunk].Data, n)
}

// Stamp marks n rows as written.
func (c *Column) Stamp(chunk, lo, n int, now Version) {
	c.Blocks[chunk].Stamp(now)
	if c.Has(Tracked | Followed) {
		c.stampMore(chunk, lo, n, now)
	}
}

// StampShared is Stamp for a chunk whose other rows other goroutines may be writing.
func (c *Column) StampShared(chunk, lo, n int, now Version) {
	stampAtomically(&c.Blocks[chunk].version, now)
	if c.Has(Tracked | Followed) {
		c.stampMore(chunk, lo, n, now)
	}
}

// stampAtomically loads before it stores, so that workers share the cache line instead of contending for it.
func stampAtomically(stamp *Version, now Version) {
	if atomic.LoadUint64(stamp) != now {
		atomic.StoreUint64(stamp, now)
	}
}

func (c *Column) stampMore(chunk, lo, n int, now Version) {
	c.Note(chunk)
	if c.Ticks != nil {
		c.stampRows(chunk, lo, n, now)
	}
}

func (c *Column) stampRows(chunk, lo, n int, now Version) {
	ticks := mem.Slice[RowTicks](c.Ticks.Cell(chunk, lo), n)
	for i := range ticks {
		ticks[i].changed = now
	}
}

// stampNew gives ticks to n new rows of a Ticks column.
func (c *Column) stampNew(chunk, lo, n int, now Version) {
	ticks := mem.Slice[RowTicks](c.Cell(chunk, lo), n)
	for i := range ticks {
		ticks[i] = RowTicks{now, now}
	}
}

// flags are one chunk's enabled bits. Those of unused rows mean nothing.
type flags struct {
	on       Mask
	switched Version
}

// Switched returns when a bit of an enableable column last flipped in a chunk.
func (c *Column) Switched(chunk int) Version { return c.flags[chunk].switched }

// StampSwitch marks the bits of a chunk as having flipped.
func (c *Column) StampSwitch(chunk int, now Version) { c.flags[chunk].switched = now }

// orderStamps say when the rows of a chunk changed. A table has the newest of
// its chunks' arrived and restored, or more.
type orderStamps struct{ order, arrived, restored Version }

// Order returns when rows last arrived in a chunk, left it or moved.
func (o *orderStamps) Order() Version { return o.order }

// Arrived returns when rows last arrived.
func (o *orderStamps) Arrived() Version { return o.arrived }

// Restored returns when a snapshot last altered something.
func (o *orderStamps) Restored() Version { return o.restored }

func (c *Chunk) stampOrder(now Version) { c.order = now }

func (t *Table) stampArrival(c *Chunk, now Version) {
	c.order = now
	c.arrived = now
	t.arrived = now
}

// clearStamps makes an empty chunk look as if it had never been used.
func (t *Table) clearStamps(chunk int) {
	t.Chunks[chunk].orderStamps = orderStamps{}
	for i := range t.Cols {
		t.Cols[i].Blocks[chunk].version = 0
	}
}

func (t *Table) stampRestored(c *Chunk, now Version) {
	c.restored = now
	t.restored = now
	t.note(c)
}

// inheritRestored keeps rows that move from src to c marked as restored, for presentation to see.
func (t *Table) inheritRestored(c, src *Chunk) {
	if src.restored > c.restored {
		c.restored = src.restored
		t.restored = max(t.restored, src.restored)
	}
}

// cover raises the table's stamps to those of a chunk that it has been given whole.
func (t *Table) cover(c *Chunk) {
	t.arrived, t.restored = max(t.arrived, c.arrived), max(t.restored, c.restored)
}

// Now is that of the type's store.
func (t *Type) Now() Version { return t.store.Now() }

// Changed returns the store's count of changes at the last structural change to the table.
func (t *Table) Changed() Version { return t.changed }

// OrderVersion rises with every structural change to a table that has the type.
func (t *Type) OrderVersion() Version { return newest(t.Tables, t.retired) }

// newest is computed on demand, so that a structural change pays for one
// table's stamp and not for one per type and value.
func newest(tables []*Table, v Version) Version {
	for _, t := range tables {
		v = max(v, t.changed)
	}
	return v
}
