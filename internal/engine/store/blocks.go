package store

import "github.com/weft/weft/internal/engine/mem"

// capacities are the sizes that a table's first chunk grows through.
var capacities = [...]int32{4, 16, 64, Rows}

// class returns the index of the least capacity that holds the rows.
func class(rows int) uint8 {
	i := uint8(0)
	for i < uint8(len(capacities)-1) && int(capacities[i]) < rows {
		i++
	}
	return i
}

// nothing is the block of every type of size zero.
var nothing = mem.Of(new(uint64))

// cells returns how many cells a block has for the given number of rows.
func (t *Type) cells(rows int32) int {
	if t.Kind == PerChunk {
		return 1
	}
	return int(rows)
}

// newBlock returns a block for a chunk. If prev is not nil, it is that of the chunk before.
func (t *Type) newBlock(c *Chunk, prev mem.Ptr) mem.Ptr {
	block := nothing
	switch pool := &t.pools[c.class]; {
	case t.Cell.Size == 0:
	case t.Kind == PerChunk:
		block = pool.Get()
		t.Cell.Zero(block, 1)
	case prev != nil:
		block = pool.GetAfter(prev)
	default:
		block = pool.Get()
	}
	t.enter(c.ID, block)
	return block
}

// freeBlock gives back a block of c's, with whatever its rows still hold.
func (t *Type) freeBlock(block mem.Ptr, c *Chunk) {
	if t.Cell.Size > 0 {
		t.Cell.Drop(block, t.cells(c.Len))
		t.pools[c.class].Put(block)
		t.loosen()
	}
	t.enter(c.ID, nil)
}

// streamFrom is the number of chunks from which a column's blocks are kept contiguous, for the prefetcher.
const streamFrom = 8

// pushNew appends a new block for a chunk, with every bit off.
func (c *Column) pushNew(chunk *Chunk) {
	var prev mem.Ptr
	if n := len(c.Blocks); n >= streamFrom {
		prev = c.Blocks[n-1].Data
	}
	c.Blocks = append(c.Blocks, Block{Data: c.Type.newBlock(chunk, prev)})
	if c.Has(Enableable) {
		c.flags = append(c.flags, flags{})
	}
}

// reserveFrom is the number of new rows from which their memory is obtained at once.
const reserveFrom = 64 * Rows

// Reserve obtains the memory for many rows that are about to be added to t.
func (s *Store) Reserve(t *Table, rows int) {
	if rows < reserveFrom {
		return
	}
	s.Entities.Reserve(rows)
	s.reserve(t, rows)
}

func (s *Store) reserve(t *Table, rows int) {
	s.Types.entity.pools[class(Rows)].Reserve(rows / Rows)
	for i := range t.Cols {
		if c := &t.Cols[i]; c.Stride > 0 {
			c.Type.pools[class(Rows)].Reserve(rows / Rows)
		}
	}
}

// pushFrom appends the block that another column of the same type has for a chunk.
func (c *Column) pushFrom(src *Column, chunk int) {
	c.Blocks = append(c.Blocks, src.Blocks[chunk])
	if c.Has(Enableable) {
		c.flags = append(c.flags, src.flags[chunk])
	}
}

// maxIndexed bounds the memory of directories, each of which has a word for every chunk.
const maxIndexed = 256

// Index keeps a Directory for a type from now on, if it is plain data. With it,
// an entity's component is two loads away from the entity table, and not five.
func (s *Store) Index(t *Type) {
	if !ShortCuts || t.indexed || t.Kind != Data || s.indexed == maxIndexed {
		return
	}
	t.indexed = true
	s.indexed++
	for _, table := range t.Tables {
		for i, b := range table.Column(t).Blocks {
			if c := &table.Chunks[i]; c.Cap > 0 {
				t.enter(c.ID, b.Data)
			}
		}
	}
}

func (t *Type) enter(chunkID uint32, block mem.Ptr) {
	if t.indexed {
		t.Directory = mem.Lengthen(t.Directory, int(chunkID)+1)
		t.Directory[chunkID] = block
	}
}

// reenter updates the Directory when the type's block passes from one chunk id to another.
func (t *Type) reenter(from, to uint32) {
	if t.indexed {
		t.enter(to, t.Directory[from])
		t.Directory[from] = nil
	}
}

// Peek returns the block and the row of an entity's component, if the directory has it.
func (s *Store) Peek(t *Type, e Entity) (block mem.Ptr, row int) {
	if at, alive := s.Entities.Locate(e); alive && uint(at/Rows) < uint(len(t.Directory)) {
		return t.Directory[at/Rows], int(at % Rows)
	}
	return nil, 0
}
