package query

import (
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/store"
)

// Chunk is a run of matching rows. Its fields are grouped so that the compiler
// keeps it in registers, which it does for structs of up to four.
type Chunk struct {
	Match *Match
	N     int
	At    struct {
		Index int32 // of the storage chunk
		Lo    uint16
		// Origin says where the run comes from. In a parallel job it is the number of the worker.
		// Otherwise it is the depth of the loop, if that is pinned, or zero.
		Origin uint16
	}
	seen struct {
		changes uint32 // the store's count; a structural change voids the run
		changed uint32 // a bit for each Write field that had changed on entry
	}
}

// Enter returns an empty run at the start of a storage chunk. It notes what
// has changed now, before any write, so that all runs of the chunk answer alike.
func (m *Match) Enter(chunk int) Chunk {
	c := Chunk{Match: m}
	c.At.Index = int32(chunk)
	c.seen.changes = uint32(m.Query.Store.Changes())
	c.seen.changed = m.changed(chunk)
	return c
}

// changed returns the bits of the Write fields whose columns have changed in a chunk.
func (m *Match) changed(chunk int) (fields uint32) {
	for _, f := range m.Query.writers {
		if col := m.Cols[f.slot]; col != nil && col.Blocks[chunk].SharedVersion() > m.Query.Owner.Last {
			fields |= f.bit
		}
	}
	return fields
}

// A run that a loop inside UpdateParallel gives out may be another worker's. It
// has no worker, and a count that never matches, which keeps it off the short cuts.
const (
	noWorker  = 1<<16 - 1
	strayMark = 1 << 31
)

// Stray is Enter for such a run. It reads no stamps, which others may be writing.
func (m *Match) Stray(chunk int) Chunk {
	c := Chunk{Match: m}
	c.At.Index, c.At.Origin = int32(chunk), noWorker
	c.seen.changes = uint32(m.Query.Store.Changes()) ^ strayMark
	return c
}

func (c Chunk) isStray() bool { return c.At.Origin == noWorker }

// current reports whether the structure is as it was when the run was made.
func (c Chunk) current() bool {
	return c.Match != nil && (c.seen.changes^uint32(c.Match.Query.Store.Changes()))&^strayMark == 0
}

// Worker returns the number of the worker that the run was given to.
func (c Chunk) Worker(op string) int {
	if c.isStray() {
		c.failForeign(c.Match.Query, op)
	}
	if c.At.Origin != 0 && c.Match.Query.Owner.Phase != Parallel {
		return 0
	}
	return int(c.At.Origin)
}

// NextRun moves to the next run of rows, and reports whether there is one.
func (c *Chunk) NextRun(rows *store.Mask) bool {
	lo, n := rows.Run(int(c.At.Lo) + c.N)
	c.At.Lo, c.N = uint16(lo), n
	return n > 0
}

// Header returns the storage chunk, after checking that the run is still good.
func (c Chunk) Header(op string) *store.Chunk {
	if !c.current() {
		c.failStale(op)
	}
	return &c.Match.Table.Chunks[c.At.Index]
}

func (c Chunk) failStale(op string) {
	if c.Match == nil {
		misuse.Panic(op+" with the zero Chunk", "take chunks from Chunks or UpdateParallel")
	}
	q := c.Match.Query
	q.Store.Guard.Fail(op+" with a chunk of "+q.Name, "the world's structure has changed since the loop gave it out; keep entities, not chunks")
}

// FirstEntity returns the address of the run's first entity.
func (c Chunk) FirstEntity() mem.Ptr { return mem.Of(&c.Header("Entities").Entities()[c.At.Lo]) }

// Number returns the position of the storage chunk among those of a running job's query.
func (c Chunk) Number() int { return c.Match.Base + int(c.At.Index) }

// MustBeOf panics unless the run is one of q's.
func (c Chunk) MustBeOf(q *Query, op string) {
	if c.Match == nil || c.Match.Query != q || c.isStray() {
		c.failForeign(q, op)
	}
}

func (c Chunk) failForeign(q *Query, op string) {
	c.Header(op)
	q.Store.Guard.Fail(op+" with a chunk of another query or loop, over "+c.Match.Query.Name, "pass the chunk that UpdateParallel was called with")
}

// OrderChanged reports whether rows have arrived, left or moved since the owner's last run.
func (c Chunk) OrderChanged() bool {
	header := c.Header("OrderChanged")
	return header.Order() > c.Match.Query.Owner.Last || c.restored()
}

func (c Chunk) restored() bool {
	owner := c.Match.Query.Owner
	return owner.Presents && c.Match.Table.Chunks[c.At.Index].Restored() > owner.Last
}

// Number gives each match its Base, and returns the number of chunks in all.
func (q *Query) Number() int {
	n := 0
	for i := range q.Matches {
		q.Matches[i].Base = n
		n += len(q.Matches[i].Table.Chunks)
	}
	return n
}
