package store

// Absorb moves every entity of another store here by handing over its chunks
// and slabs: no component is copied. It calls arrived for each run, and returns
// the function that translates old handles to new, or to zero if they named no
// entity. The other store is left empty.
//
// No type of the other store may hide entities from remapping.
func (s *Store) Absorb(other *Store, arrived func(Run)) (translate func(Entity) Entity) {
	ids := s.issueFor(other)
	translate = func(e Entity) Entity {
		if i := int(e.Index()); i >= 0 && i < len(ids) && ids[i].old == e {
			return ids[i].new
		}
		return 0
	}
	for _, from := range other.Tables {
		if from.Len == 0 {
			other.clearTable(from)
			continue
		}
		to := s.Counterpart(from, translate)
		for chunk, c := range from.Chunks {
			entities := c.Entities()
			for i, e := range entities {
				entities[i] = ids[e.Index()].new
			}
			c.ID, c.Restored = s.newChunkID(), 0
			s.Entities.PlaceMany(entities, c.location(0))
			run := Run{to, s.adopt(to, c), 0, len(entities)}
			s.takeBlocks(run, from, chunk, translate)
			arrived(run)
		}
		from.truncate(0)
		from.Len, from.fill = 0, 0
	}
	other.chunks, other.freeChunks = other.chunks[:0], other.freeChunks[:0]
	other.Reset()
	s.Types.entity.absorb(other.Types.entity)
	for _, typ := range other.Types.All() {
		if typ.key != 0 && typ.Kind != Payload {
			mine := s.Types.Of(typ.Value.Type)
			if mine.absorb(typ); typ.Ticks != nil {
				mine.Ticks.absorb(typ.Ticks)
			}
		}
	}
	return translate
}

type renaming struct{ old, new Entity }

// issueFor returns a new handle for each entity of other, by its old index.
func (s *Store) issueFor(other *Store) []renaming {
	ids := make([]renaming, other.Entities.View().Slots)
	s.Entities.Reserve(other.Entities.Len())
	var fresh [Rows]Entity
	for _, t := range other.Tables {
		for i := range t.Chunks {
			entities := t.Chunks[i].Entities()
			s.Entities.IssueMany(fresh[:len(entities)])
			for j, e := range entities {
				ids[e.Index()] = renaming{e, fresh[j]}
			}
		}
	}
	return ids
}

func (s *Store) takeBlocks(run Run, from *Table, chunk int, translate func(Entity) Entity) {
	for i := range from.Cols {
		src := &from.Cols[i]
		if src.Type.Kind == Ticks {
			continue
		}
		dst := run.Table.Column(s.Types.Of(src.Type.Value.Type))
		dst.pushFrom(src, chunk)
		dst.Blocks[run.Chunk].Version = s.Now
		dst.Type.enter(run.Table.Chunks[run.Chunk].ID, dst.Blocks[run.Chunk].Data)
		dst.Type.Remap(dst.Blocks[run.Chunk].Data, dst.Type.cells(int32(run.N)), translate)
		if dst.Type.Enableable {
			dst.Flags[run.Chunk].Switched = s.Now
		}
		if dst.Ticks != nil {
			dst.Ticks.pushFrom(src.Ticks, chunk)
			dst.Ticks.create(run.Chunk, 0, run.N, s.Now)
		}
	}
}

func (t *Type) absorb(other *Type) {
	clear(other.Directory)
	for i := range t.pools {
		t.pools[i].Absorb(&other.pools[i])
	}
}

// Counterpart returns this store's table for the entities of another store's,
// with the entities in its shared values translated.
func (s *Store) Counterpart(t *Table, translate func(Entity) Entity) *Table {
	types, values := t.Signature(func(typ *Type) bool { return typ.Kind != Ticks })
	for i, typ := range types {
		types[i] = s.Types.Of(typ.Value.Type)
	}
	for i, v := range values {
		values[i] = s.Remapped(s.Types.Of(v.Type.Value.Type), v, translate)
	}
	return s.Table(types, values)
}

// Remapped returns the value of type t that is v with its entities translated.
func (s *Store) Remapped(t *Type, v *Value, translate func(Entity) Entity) *Value {
	scratch := t.Scratch()
	t.Value.Copy(scratch, v.Data)
	t.Value.Unshare(scratch, 1)
	t.Value.Remap(scratch, 1, translate)
	defer t.Value.Drop(scratch, 1)
	return s.Intern(t, scratch)
}
