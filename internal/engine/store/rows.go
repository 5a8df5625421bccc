package store

import "github.com/weft/weft/internal/engine/mem"

// Run is a range of rows in one chunk.
type Run struct {
	Table        *Table
	Chunk, Lo, N int
}

// Entities returns the entities of the run.
func (r Run) Entities() []Entity { return r.Table.Chunks[r.Chunk].Entities()[r.Lo : r.Lo+r.N] }

// RunOf returns the rows of as many of the entities, from the first, as lie one
// after another. Its table is nil if the first is not alive.
func (s *Store) RunOf(entities []Entity) Run {
	at := s.Find(entities[0])
	if at.Table == nil {
		return Run{}
	}
	rows, n := at.Table.Chunks[at.Chunk].Entities()[at.Row:], 1
	for n < min(len(rows), len(entities)) && rows[n] == entities[n] {
		n++
	}
	return Run{at.Table, at.Chunk, at.Row, n}
}

// extend adds up to want rows to the first chunk of t with room. Nothing in them is set.
func (s *Store) extend(t *Table, want int) Run {
	return s.extendChunk(t, s.room(t, want), want)
}

func (s *Store) extendChunk(t *Table, chunk, want int) Run {
	c := &t.Chunks[chunk]
	run := Run{t, chunk, int(c.Len), min(want, int(c.Cap-c.Len))}
	c.Len += int32(run.N)
	t.stampArrival(c, s.Now())
	t.note(c)
	t.Len += run.N
	s.touch(t)
	return run
}

// Insert gives rows in t to as many of the entities as one chunk can take.
// The caller writes their cells; those of types with pointers start out zero.
func (s *Store) Insert(t *Table, entities []Entity) Run {
	run := s.extend(t, len(entities))
	copy(run.Entities(), entities)
	s.enter(run)
	return run
}

// Create is Insert for up to want new entities.
func (s *Store) Create(t *Table, want int) Run {
	run := s.extend(t, want)
	s.Entities.IssueMany(run.Entities())
	s.enter(run)
	return run
}

// CreateCopies is CreateFrom for n entities.
func (s *Store) CreateCopies(t *Table, parts []Part, p mem.Ptr, n int) {
	s.Reserve(t, n)
	for n > 0 {
		run := s.extend(t, n)
		s.Entities.IssueMany(run.Entities())
		s.Entities.PlaceMany(run.Entities(), t.Chunks[run.Chunk].location(run.Lo))
		for _, part := range parts {
			col := part.Col
			col.Blocks[run.Chunk].Stamp(s.Now())
			mem.Repeat(col.Cell(run.Chunk, run.Lo), mem.Add(p, part.Offset), col.Stride, run.N)
		}
		n -= run.N
	}
}

func (s *Store) enter(run Run) {
	t := run.Table
	s.Entities.PlaceMany(run.Entities(), t.Chunks[run.Chunk].location(run.Lo))
	for i := range t.Cols {
		t.Cols[i].create(run.Chunk, run.Lo, run.N, s.Now())
	}
}

// inherit brings the stamp of arriving rows along. A shared value that differs is a write.
func (c *Column) inherit(chunk int, src *Column, srcChunk int, now Version) {
	if c.Shared == src.Shared {
		c.Blocks[chunk].inherit(&src.Blocks[srcChunk])
	} else {
		c.Blocks[chunk].Stamp(now)
	}
}

// shrink gives up the last n rows of a chunk, whose cells have been dropped.
func (s *Store) shrink(t *Table, chunk, n int) {
	c := &t.Chunks[chunk]
	c.Len -= int32(n)
	c.stampOrder(s.Now())
	t.note(c)
	t.Len -= n
	s.touch(t)
	s.shrunk(t, chunk)
}

// shrunk notes that a chunk has room, and may have become sparse.
func (s *Store) shrunk(t *Table, chunk int) {
	t.reopen(chunk)
	c := &t.Chunks[chunk]
	if c.Len == 0 {
		s.zeroChunkValues(t, chunk)
		s.noteIfEmpty(t)
	}
	if c.Len <= Rows/2 && (chunk < len(t.Chunks)-1 || c.Len == 0 && chunk > 0) {
		s.markUntidy(t, chunk)
	}
}

// copyRows fills a new run from rows of a chunk, which stay where they are.
func (s *Store) copyRows(run Run, from *Table, chunk int, rows []uint8) {
	to, into := run.Table, ascending[run.Lo:run.Lo+run.N]
	c := &to.Chunks[run.Chunk]
	s.moveEntities(c, &from.Chunks[chunk], into, rows)
	to.inheritRestored(c, &from.Chunks[chunk])
	for i := range to.Cols {
		dst := &to.Cols[i]
		if src := from.Column(dst.Type); src == nil {
			dst.create(run.Chunk, run.Lo, run.N, s.Now())
		} else {
			dst.copyRows(run.Chunk, src, chunk, into, rows)
			dst.inherit(run.Chunk, src, chunk, s.Now())
		}
	}
}

func (s *Store) moveEntities(dst, src *Chunk, to, from []uint8) {
	for i, row := range from {
		e := *mem.At[Entity](src.entities, int(row))
		*mem.At[Entity](dst.entities, int(to[i])) = e
		s.Entities.Relocate(e, dst.location(int(to[i])))
	}
}

func (c *Column) copyRows(chunk int, src *Column, srcChunk int, to, from []uint8) {
	if c.Stride > 0 {
		c.Type.Cell.CopyRows(c.Blocks[chunk].Data, src.Blocks[srcChunk].Data, to, from)
	}
	if c.Has(Enableable) {
		dst, src := &c.flags[chunk].on, &src.flags[srcChunk].on
		for i, row := range from {
			dst.Put(int(to[i]), src.Has(int(row)))
		}
	}
}

// removeRows closes the gaps that a set of rows leaves, with the chunk's last rows.
func (s *Store) removeRows(t *Table, chunk int, gone *Mask) {
	c := &t.Chunks[chunk]
	n := gone.Count()
	keep := int(c.Len) - n
	holes, fillers := First(keep), Span(keep, n)
	holes.And(gone)
	fillers.AndNot(gone)
	var toBuf, fromBuf [Rows]uint8
	to, from := holes.List(&toBuf), fillers.List(&fromBuf)
	s.moveEntities(c, c, to, from)
	for i := range t.Cols {
		col := &t.Cols[i]
		col.copyRows(chunk, col, chunk, to, from)
		col.dropRows(chunk, keep, n)
	}
	s.shrink(t, chunk, n)
}

func (c *Column) dropRows(chunk, lo, n int) {
	if c.Stride > 0 {
		c.Type.Cell.Drop(c.Cell(chunk, lo), n)
	}
}
