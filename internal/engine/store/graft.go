package store

import "github.com/weft/weft/internal/engine/mem"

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

// Graft takes over the chunks and slabs of a draft, which it uses up: no
// component is copied. It calls arrived for each run.
func (s *Store) Graft(draft *Store, r Renamer, arrived func(Run)) {
	var types []*Type // of the draft, whose blocks are now ours
	taken := make([]bool, len(draft.Types.All()))
	for _, from := range draft.Tables {
		if from.Len == 0 {
			draft.clearTable(from)
			continue
		}
		for i := range from.Cols {
			if typ := from.Cols[i].Type; typ.Kind != Ticks && !taken[typ.ID] {
				taken[typ.ID], types = true, append(types, typ)
			}
		}
		to := s.Counterpart(from, r.Rename)
		for chunk, c := range from.Chunks {
			r.RenameCells(s.Types.entity, c.entities, int(c.Len))
			c.ID, c.orderStamps = s.newChunkID(), orderStamps{}
			s.Entities.PlaceMany(c.Entities(), c.location(0))
			run := Run{to, s.adopt(to, c), 0, int(c.Len)}
			for i := range from.Cols {
				if src := &from.Cols[i]; src.Type.Kind != Ticks {
					s.graftBlock(run, src, chunk, r)
				}
			}
			arrived(run)
		}
	}
	s.Types.entity.absorb(draft.Types.entity)
	for _, typ := range types {
		mine := s.Types.Of(typ.Value.Type)
		mine.absorb(typ)
		if typ.Ticks != nil {
			mine.Ticks.absorb(typ.Ticks)
		}
	}
}

func (s *Store) graftBlock(run Run, src *Column, chunk int, r Renamer) {
	dst := run.Table.Column(s.Types.Of(src.Type.Value.Type))
	dst.pushFrom(src, chunk)
	dst.Blocks[run.Chunk].Stamp(s.Now())
	dst.Type.enter(run.Table.Chunks[run.Chunk].ID, dst.Blocks[run.Chunk].Data)
	if dst.Type.Cell.Size > 0 {
		r.RenameCells(dst.Type, dst.Blocks[run.Chunk].Data, dst.Type.cells(int32(run.N)))
	}
	if dst.Type.Has(Enableable) {
		dst.StampSwitch(run.Chunk, s.Now())
	}
	if dst.Ticks != nil {
		dst.Ticks.pushFrom(src.Ticks, chunk)
		dst.Ticks.create(run.Chunk, 0, run.N, s.Now())
	}
}
