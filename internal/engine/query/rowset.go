package query

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// rowSet is a set of rows anywhere in a store, good until they move. Emptying it costs what it holds.
type rowSet struct {
	places []int32 // by chunk id: 1 + its index in ids and masks, or zero
	ids    []uint32
	masks  []store.Mask
}

func (s *rowSet) clear() {
	for _, id := range s.ids {
		s.places[id] = 0
	}
	s.ids, s.masks = s.ids[:0], s.masks[:0]
}

// find returns the index of a chunk, or -1.
func (s *rowSet) find(id uint32) int {
	if int(id) < len(s.places) {
		return int(s.places[id]) - 1
	}
	return -1
}

// place returns the index of a chunk, which it adds if need be.
func (s *rowSet) place(id uint32) int {
	if i := s.find(id); i >= 0 {
		return i
	}
	return s.enter(id)
}

func (s *rowSet) enter(id uint32) int {
	s.places = mem.Lengthen(s.places, int(id)+1)
	s.ids = append(s.ids, id)
	s.masks = append(s.masks, store.Mask{})
	s.places[id] = int32(len(s.ids))
	return len(s.ids) - 1
}

// add puts a row in the set, and reports whether it is new there.
func (s *rowSet) add(at entity.Location) bool {
	i, row := s.place(at/store.Rows), int(at%store.Rows)
	fresh := !s.masks[i].Has(row)
	s.masks[i].Add(row)
	return fresh
}

// rows returns those of a chunk, to be read only.
func (s *rowSet) rows(id uint32) *store.Mask {
	if i := s.find(id); i >= 0 {
		return &s.masks[i]
	}
	return store.Prefix(0)
}

// next returns the first chunk of a table, at or after from, that has rows in the set. It returns the number of chunks if none has.
func (s *rowSet) next(st *store.Store, t *store.Table, from int) int {
	first := len(t.Chunks)
	if len(s.ids) < first/max(len(s.ids), 1) { // so few that looking at all for each is quicker
		for _, id := range s.ids {
			if table, chunk := st.ChunkByID(id); table == t && chunk >= from {
				first = min(first, chunk)
			}
		}
		return first
	}
	for from < first && s.find(t.Chunks[from].ID) < 0 {
		from++
	}
	return from
}

// entities yields those of the rows.
func (s *rowSet) entities(st *store.Store, yield func(store.Entity) bool) {
	for i, id := range s.ids {
		t, chunk := st.ChunkByID(id)
		eachEntity(&t.Chunks[chunk], &s.masks[i], yield)
	}
}

// eachEntity calls visit with the entities in some rows, for as long as it returns true, and reports whether it always did.
func eachEntity(c *store.Chunk, rows *store.Mask, visit func(store.Entity) bool) bool {
	entities := c.Entities()
	for lo, n := range rows.Runs {
		for _, e := range entities[lo : lo+n] {
			if !visit(e) {
				return false
			}
		}
	}
	return true
}
