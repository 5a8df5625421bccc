package query

import (
	"github.com/weft/weft/internal/engine/store"
)

// Cursor steps through the storage chunks that have matching rows. All its
// state is its own, so loops can nest, and can run on many goroutines.
type Cursor struct {
	Match *Match
	Index int // of the chunk
	// Whole is set if every row matches, and otherwise Rows says which do.
	Whole bool
	Rows  store.Mask

	query   *Query
	rest    []Match
	picked  []*store.Table // in place of rest, if the query asks for one shared value
	chunks  []store.Chunk  // those of the match, if it has no filter
	since   store.Version
	changes store.Version // the store's count, at Lock
	locked  bool
	depth   uint16     // among the query's pinned loops, from 1, or zero
	joined  *selection // if the query has joins
	sink    uintptr    // keeps the loads in warm from being optimised away
}

// Start readies the cursor for a loop that runs no user code.
func (c *Cursor) Start(q *Query, op string) {
	if !q.steady() {
		q.Ready(op)
	}
	c.query, c.rest, c.since, c.Index = q, q.Matches, q.Owner.Last, -1
	if q.remembers || q.Owner.Phase == Parallel {
		c.startWithCare(op)
	}
}

func (c *Cursor) startWithCare(op string) {
	q := c.query
	if q.remembers {
		c.start(q, q.since())
	}
	for ahead := *c; q.Owner.Phase == Parallel && ahead.nextMatch(); {
		ahead.Match.checkFilter(op, true)
	}
}

// start readies the cursor for the changes after since, and leaves no trace in the query.
func (c *Cursor) start(q *Query, since store.Version) {
	c.query, c.rest, c.since = q, q.Matches, since
	if len(q.Joins) > 0 {
		c.joined = q.selectFor(since)
	}
	for _, f := range q.shared {
		if f.only.Value == nil {
			continue
		}
		if tables := f.Type.TablesWith(f.only.Key); len(tables) < len(c.rest)+len(c.picked) {
			c.rest, c.picked = nil, tables
		}
	}
}

// nextMatch moves to the next table that has rows and the shared values asked for.
func (c *Cursor) nextMatch() bool {
	for {
		var m *Match
		switch {
		case len(c.rest) > 0:
			m, c.rest = &c.rest[0], c.rest[1:]
		case len(c.picked) > 0:
			m, c.picked = c.query.MatchOf(c.picked[0]), c.picked[1:]
		default:
			return false
		}
		if m != nil && m.Table.Len > 0 && (len(c.query.shared) == 0 || m.valuesPass()) {
			c.Match = m
			return true
		}
	}
}

// Lock keeps the structure still until the loop ends or Stop is called.
func (c *Cursor) Lock() {
	s := c.query.Store
	c.locked, c.changes = s.Guard.Lock(&c.query.Name), s.Changes()
}

// checkStill panics if the structure has changed all the same, as it can while a loop waits in iter.Pull.
func (c *Cursor) checkStill() {
	if c.changes != c.query.Store.Changes() {
		c.failChanged()
	}
}

func (c *Cursor) failChanged() {
	c.query.Store.Guard.Fail("a structural change inside a loop over "+c.query.Name, "record it in an ecs.Commands instead, and call Update outside loops")
}

// Stop ends a loop early.
func (c *Cursor) Stop() {
	c.unlock()
	if c.depth != 0 {
		c.unpin()
	}
}

func (c *Cursor) unlock() {
	c.query.Store.Guard.Unlock(c.locked)
	c.locked = false
}

// Next moves to the next chunk, and reports whether there is one.
func (c *Cursor) Next() bool {
	c.Index++
	for m := c.Match; ; {
		if m != nil && c.Index < len(m.Table.Chunks) {
			if m.filter == nil {
				if m.Table.Chunks[c.Index].Len == 0 { // a gap, in the middle of a playback
					c.Index++
					continue
				}
				c.Whole = true
				if c.Index%lookAhead == 0 {
					c.warm()
				}
				return true
			}
			c.Index = c.nextChunk(c.Index)
			if c.Index < len(m.Table.Chunks) {
				c.Whole = c.Rows.IsFirst(c.Len())
				return true
			}
		}
		switch {
		case len(c.rest) > 0 && c.rest[0].whole:
			c.Match, c.rest = &c.rest[0], c.rest[1:]
		case len(c.rest)+len(c.picked) == 0 || !c.nextMatch():
			c.Stop()
			return false
		}
		m, c.Index, c.chunks = c.Match, 0, nil
		if m.filter == nil {
			c.chunks = m.Table.Chunks
		}
	}
}

// Len returns the number of rows in the chunk, matching or not.
func (c *Cursor) Len() int { return int(c.Match.Table.Chunks[c.Index].Len) }

// Mask returns the matching rows.
func (c *Cursor) Mask() store.Mask {
	if c.Whole {
		return store.First(c.Len())
	}
	return c.Rows
}

// lookAhead is how many chunks' headers are fetched at a time.
const lookAhead = 64

// warm reads the coming headers, so that their cache misses overlap. A loop
// takes one for each 256 rows, which is too slow a stream to count on the prefetcher.
func (c *Cursor) warm() {
	end := min(c.Index+lookAhead, len(c.chunks))
	for i := c.Index + 1; i < end; i++ {
		c.sink += uintptr(c.chunks[i].Len)
	}
	for _, col := range c.Match.Cols {
		for i := c.Index + 3; col != nil && i < end; i += 4 {
			c.sink += uintptr(col.Blocks[i].Data)
		}
	}
}

// step is Next for the usual case, in few enough instructions to inline: the
// next chunk of a table in which every row matches. It returns that chunk's
// length, or zero, in which case the cursor has not moved.
func (c *Cursor) step() int {
	if i := c.Index + 1; uint(i) < uint(len(c.chunks)) && c.chunks[i].Len > 0 && i%lookAhead != 0 {
		c.Index = i
		return int(c.chunks[i].Len)
	}
	return 0
}

// hop is like step, from the end of such a table to the next that has rows, if that is short.
func (c *Cursor) hop() int {
	const short = 8 // chunks, for which warming is not worth while
	for c.Index+1 == len(c.chunks) && len(c.rest) > 0 {
		m := &c.rest[0]
		chunks := m.Table.Chunks
		if m.whole && len(chunks) > 0 && len(chunks) <= short && chunks[0].Len > 0 {
			c.Match, c.chunks, c.Index, c.rest = m, chunks, 0, c.rest[1:]
			return int(chunks[0].Len)
		}
		if m.Table.Len > 0 {
			break
		}
		c.rest = c.rest[1:]
	}
	return 0
}

// finish is like hop, from the end of the last table. It reports whether the loop has ended.
func (c *Cursor) finish() bool {
	if c.Index+1 != len(c.chunks) || len(c.rest)+len(c.picked) > 0 || c.depth != 0 {
		return false
	}
	c.unlock()
	return true
}
