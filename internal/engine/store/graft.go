package store

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// A store can be filled only to be grafted onto another. Its entity table then
// stays empty, and its handles mean whatever its filler wants them to.

// Draft is Create for such a store. The caller writes the run's entities too.
func (s *Store) Draft(t *Table, want int) Run {
	run := s.extend(t, want)
	for i := range t.Cols {
		t.Cols[i].create(run.Chunk, run.Lo, run.N, s.Now())
	}
	return run
}

// Renamer translates the handles of a draft. Those of its rows become handles
// that have been issued, and not yet placed.
type Renamer interface {
	Rename(Entity) Entity
	// RenameCells does what Type.Remap does with Rename.
	RenameCells(t *Type, cells mem.Ptr, n int)
}

// Graft takes over the chunks of a draft, which it uses up. It calls arrived for each run.
//
// Large pools change hands whole, so that no component in them is copied. The blocks
// of a small one are copied instead: thousands of small drafts would each leave
// a few slabs behind, and would never use those that the others have given back.
func (s *Store) Graft(draft *Store, r Renamer, arrived func(Run)) {
	for _, from := range draft.Tables {
		if from.Len == 0 {
			draft.clearTable(from)
			continue
		}
		to := s.Counterpart(from, r.Rename)
		for chunk := range from.Chunks {
			s.renameChunk(from, chunk, r)
			run := s.takeChunk(to, from, chunk, draft.Types.entity)
			run.stampAsNew(s.Now())
			arrived(run)
		}
	}
	s.takePools(draft)
}

// takePools ends a graft: it takes over the memory of the blocks that have changed hands.
func (s *Store) takePools(draft *Store) {
	s.Types.entity.absorb(draft.Types.entity)
	for _, typ := range draft.Types.All() {
		if typ.Kind == Ticks || !slices.ContainsFunc(typ.Tables, func(t *Table) bool { return len(t.Chunks) > 0 }) {
			continue
		}
		mine := s.Types.Of(typ.Value.Type)
		mine.absorb(typ)
		if typ.Ticks != nil {
			mine.Ticks.absorb(typ.Ticks)
		}
	}
}

// renameChunk comes before the chunk is attached, so that a RemapEntities method
// which reads the world finds no half-made chunk there.
func (s *Store) renameChunk(from *Table, chunk int, r Renamer) {
	c := &from.Chunks[chunk]
	for i := range from.Cols {
		if src := &from.Cols[i]; src.Has(Refs) && src.Type.Cell.Size > 0 {
			r.RenameCells(s.Types.Of(src.Type.Value.Type), src.Blocks[chunk].Data, src.Type.cells(c.Len))
		}
	}
	r.RenameCells(s.Types.entity, c.entities, int(c.Len))
}

// takeChunk appends a chunk of another store to a table. Its blocks keep their stamps.
func (s *Store) takeChunk(to, from *Table, chunk int, entities *Type) Run {
	old := &from.Chunks[chunk]
	c := Chunk{ID: s.newChunkID(), Len: old.Len, Cap: old.Cap, class: old.class}
	c.entities = s.Types.entity.takeBlock(&c, nil, entities, old, old.entities)
	s.Entities.PlaceMany(c.Entities(), c.location(0))
	run := Run{to, s.adopt(to, c), 0, int(c.Len)}
	for i := range from.Cols {
		src := &from.Cols[i]
		if src.Type.Kind == Ticks {
			continue
		}
		dst := to.Column(s.Types.Of(src.Type.Value.Type))
		dst.graft(&c, src, old, chunk)
		if dst.Ticks != nil {
			dst.Ticks.graft(&c, src.Ticks, old, chunk)
		}
	}
	return run
}

// stampAsNew marks all that a whole chunk holds as added just now.
func (r Run) stampAsNew(now Version) {
	for i := range r.Table.Cols {
		col := &r.Table.Cols[i]
		col.Blocks[r.Chunk].Stamp(now)
		if col.Has(Enableable) {
			col.StampSwitch(r.Chunk, now)
		}
		if col.Type.Kind == Ticks {
			col.stampNew(r.Chunk, 0, r.N, now)
		}
	}
}

// graft appends, for the chunk to, what a column of another store has for its chunk old.
func (c *Column) graft(to *Chunk, src *Column, old *Chunk, chunk int) {
	var prev mem.Ptr
	n := len(c.Blocks)
	if n >= streamFrom {
		prev = c.Blocks[n-1].Data
	}
	c.pushFrom(src, chunk)
	c.Blocks[n].Data = c.Type.takeBlock(to, prev, src.Type, old, src.Blocks[chunk].Data)
}

// takeBlock returns a block for c with the contents of one that another store's type has for the chunk old.
func (t *Type) takeBlock(c *Chunk, prev mem.Ptr, other *Type, old *Chunk, block mem.Ptr) mem.Ptr {
	if t.Cell.Size == 0 || other.handsOver(int(c.class)) {
		t.enter(c.ID, block)
		return block
	}
	own := t.newBlock(c, prev)
	t.Cell.CopyN(own, block, t.cells(c.Len))
	other.freeBlock(block, old)
	return own
}

// handsOver reports whether a graft takes one of the type's pools whole.
func (t *Type) handsOver(pool int) bool { return t.pools[pool].Bytes() > mem.Small }
