package store

import "github.com/weft/weft/internal/engine/mem"

// Absorb is Graft for a whole store, which it leaves empty. It returns the
// function that translates old handles to new, or to zero if they named no
// entity. No type of the other store may hide entities from remapping.
func (s *Store) Absorb(other *Store, arrived func(Run)) (translate func(Entity) Entity) {
	ids := s.issueFor(other)
	for _, t := range other.Tables {
		for i := 0; i < len(t.Chunks) && t.Has(Tracked|Followed); i++ {
			t.note(&t.Chunks[i])
			other.logRemovals(t, nil, t.Chunks[i].Entities()...)
		}
	}
	s.Graft(other, ids, arrived)
	for _, t := range other.Tables {
		t.truncate(0)
		t.Len, t.fill = 0, 0
	}
	other.chunks, other.freeChunks = other.chunks[:0], other.freeChunks[:0]
	newest := other.Entities.Newest()
	other.empty()
	other.Entities.Skip(newest) // so that the old handles stay dead there
	return ids.Rename
}

// renamings is a Renamer that has each entity's handles at its old index.
type renamings []struct{ old, new Entity }

func (ids renamings) Rename(e Entity) Entity {
	if i := uint(e.Index()); i < uint(len(ids)) && ids[i].old == e {
		return ids[i].new
	}
	return 0
}

func (ids renamings) RenameCells(t *Type, cells mem.Ptr, n int) { t.Remap(cells, n, ids.Rename) }

// issueFor returns a new handle for each entity of other, by its old index.
func (s *Store) issueFor(other *Store) renamings {
	ids := make(renamings, other.Entities.View().Slots)
	s.Entities.Reserve(other.Entities.Len())
	var fresh [Rows]Entity
	for _, t := range other.Tables {
		for i := range t.Chunks {
			entities := t.Chunks[i].Entities()
			s.Entities.IssueMany(fresh[:len(entities)])
			for j, e := range entities {
				ids[e.Index()].old, ids[e.Index()].new = e, fresh[j]
			}
		}
	}
	return ids
}

func (t *Type) absorb(other *Type) {
	clear(other.Directory)
	for i := range t.pools {
		if other.handsOver(i) {
			t.pools[i].Forget()
			t.pools[i].Absorb(&other.pools[i])
		}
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
	t.RemapValues(scratch, 1, translate)
	defer t.Value.Drop(scratch, 1)
	return s.Intern(t, scratch)
}
