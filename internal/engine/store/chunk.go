package store

import (
	"math/bits"

	"github.com/weft/weft/internal/engine/mem"
)

// room returns the first chunk of t that can take a row, and makes one if need
// be. The caller has want rows to add, which decides the size of a small chunk.
func (s *Store) room(t *Table, want int) int {
	if t.hasRoom() {
		return t.fill
	}
	return s.makeRoom(t, want)
}

// hasRoom reports whether the chunk at fill can take a row as it is.
func (t *Table) hasRoom() bool {
	return uint(t.fill) < uint(len(t.Chunks)) && t.Chunks[t.fill].Len < t.Chunks[t.fill].Cap
}

func (s *Store) makeRoom(t *Table, want int) int {
	size := class(Rows)
	if t.Len == 0 {
		size = class(want)
	}
	if t.occupy(size) {
		return 0
	}
	for w := t.fill / 64; w < len(t.open) && !t.vacant; w++ {
		for ; t.open[w] != 0; t.open[w] &= t.open[w] - 1 {
			i := 64*w + bits.TrailingZeros64(t.open[w])
			if i < len(t.Chunks) && t.Chunks[i].Cap > 0 && t.Chunks[i].Len < Rows {
				s.grow(t, i, int(t.Chunks[i].Len)+want)
				t.fill = i
				return i
			}
		}
	}
	if want >= reserveFrom {
		s.reserve(t, want)
	}
	c := Chunk{ID: s.newChunkID(), Cap: capacities[size], class: size}
	c.entities = s.Types.entity.newBlock(&c, nil)
	t.fill = s.attach(t, c)
	for i := range t.Cols {
		t.Cols[i].pushNew(&c)
	}
	return t.fill
}

func (s *Store) newChunkID() uint32 {
	if n := len(s.freeChunks) - 1; n >= 0 {
		id := s.freeChunks[n]
		s.freeChunks = s.freeChunks[:n]
		return id
	}
	s.chunks = mem.Push(s.chunks, chunkEntry{})
	return uint32(len(s.chunks) - 1)
}

// attach appends a header to t and returns its index. The caller appends the blocks.
func (s *Store) attach(t *Table, c Chunk) int {
	if t.Serial == 0 {
		s.list(t)
	}
	if t.vacant {
		s.clearTable(t)
	}
	i := len(t.Chunks)
	t.Chunks = append(t.Chunks, c)
	t.Len += int(c.Len)
	entry := &s.chunks[c.ID]
	entry.table, entry.index = t, int32(i)
	if i/64 == len(t.open) {
		t.open = append(t.open, 0)
	}
	if c.Len < Rows {
		t.reopen(i)
	}
	return i
}

func (t *Table) reopen(chunk int) {
	t.open[chunk/64] |= 1 << (uint(chunk) % 64)
	t.fill = min(t.fill, chunk)
}

// grow gives a chunk the capacity for the given number of rows, or all it can have.
func (s *Store) grow(t *Table, chunk, rows int) {
	c := &t.Chunks[chunk]
	size := class(rows)
	c.Cap = max(c.Cap, capacities[size])
	if size <= c.class {
		return
	}
	old := *c
	c.class = size
	regrow := func(typ *Type, block *mem.Ptr) {
		grown := typ.newBlock(c, nil)
		typ.Cell.CopyN(grown, *block, typ.cells(c.Len))
		typ.freeBlock(*block, &old)
		typ.enter(c.ID, grown)
		*block = grown
	}
	regrow(s.Types.entity, &c.entities)
	for i := range t.Cols {
		regrow(t.Cols[i].Type, &t.Cols[i].Blocks[chunk].Data)
	}
}

// release frees a chunk with whatever its rows hold, and leaves a gap for Settle.
func (s *Store) release(t *Table, chunk int) {
	s.free(t, chunk)
	s.detach(t, chunk)
}

// free gives back the blocks and the id of a chunk.
func (s *Store) free(t *Table, chunk int) {
	c := &t.Chunks[chunk]
	t.note(c)
	for i := range t.Cols {
		t.Cols[i].Type.freeBlock(t.Cols[i].Blocks[chunk].Data, c)
	}
	s.Types.entity.freeBlock(c.entities, c)
	s.chunks[c.ID].table = nil
	s.freeChunks = append(s.freeChunks, c.ID)
}

// detach leaves a gap where a chunk was.
func (s *Store) detach(t *Table, chunk int) {
	t.Len -= int(t.Chunks[chunk].Len)
	t.Chunks[chunk] = Chunk{}
	s.markUntidy(t, chunk)
	s.noteIfEmpty(t)
}

// Relabel hands a whole chunk to another table, or destroys its entities if
// that is nil, and returns its index there. No row is copied, and the entity
// table stays as it is. The caller writes the cells of the columns gained.
func (s *Store) Relabel(from *Table, chunk int, to *Table) int {
	c := &from.Chunks[chunk]
	s.touch(from)
	from.note(c)
	if from.Has(Tracked) {
		s.logRemovals(from, to, c.Entities()...)
	}
	if to == nil {
		s.Entities.Free(c.Entities()...)
		if from.keepsChunk() {
			s.dropAllRows(from)
		} else {
			s.release(from, chunk)
		}
		return -1
	}
	if from.keepsChunk() && (to.vacant || len(to.Chunks) == 0) {
		s.exchange(from, to)
		return 0
	}
	return s.handOver(from, chunk, to)
}

func (s *Store) handOver(from *Table, chunk int, to *Table) int {
	c := from.Chunks[chunk]
	for i := range from.Cols {
		if src := &from.Cols[i]; to.Column(src.Type) == nil {
			src.Type.freeBlock(src.Blocks[chunk].Data, &c)
		}
	}
	index := s.adopt(to, c)
	for i := range to.Cols {
		dst := &to.Cols[i]
		src := from.Column(dst.Type)
		if src == nil {
			dst.pushNew(&c)
			dst.create(index, 0, int(c.Len), s.Now())
			continue
		}
		dst.pushFrom(src, chunk)
		if dst.Shared != src.Shared {
			dst.Blocks[index].Stamp(s.Now())
		}
	}
	s.detach(from, chunk)
	return index
}

// adopt attaches a chunk that already has rows.
func (s *Store) adopt(t *Table, c Chunk) int {
	t.stampArrival(&c, s.Now())
	t.cover(&c)
	t.note(&c)
	index := s.attach(t, c)
	s.touch(t)
	if index > 0 && t.Chunks[index-1].Len <= Rows/2 {
		s.markUntidy(t, index-1)
	}
	return index
}

// zeroChunkValues resets a chunk's own components, after it has been merged, split or emptied.
func (s *Store) zeroChunkValues(t *Table, chunk int) {
	for i := 0; t.Has(OutOfRow) && i < len(t.Cols); i++ {
		if col := &t.Cols[i]; col.Type.Kind == PerChunk {
			col.Type.Cell.Zero(col.Blocks[chunk].Data, 1)
			col.Blocks[chunk].Stamp(s.Now())
		}
	}
}
