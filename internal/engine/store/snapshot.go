package store

import (
	"fmt"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Snapshot is an immutable copy of a store.
//
// It is incremental, with stamps as dirty marks. Two writes can share a version, but not
// across a Save or a Restore, because each of those takes a version of its own. So if a
// block's stamp and its chunk's order stamp are the same as in a snapshot, its contents are
// too: Save can share the earlier copy, and Restore can skip it. Loading a checkpoint brings
// in the stamps of another run and begins a new era, so the argument holds only within one
// era.
//
// The entity table is not copied: the slots of living entities follow from the chunks.
type Snapshot struct {
	tables     []savedTable
	chunks     []*savedChunk // by id
	freeChunks []uint32
	entities   entity.Spare
	kept       int
	moment     moment
	era        uint64
}

type savedTable struct {
	table  *Table // may since have been forgotten; only its signature is used then
	chunks []*savedChunk
	idle   bool
}

type savedChunk struct {
	Chunk
	key    string // of its table
	blocks []Block
	flags  []flags // by column, if any is enableable
}

// Save copies the store, sharing what has not changed since prev, which may be nil.
func (s *Store) Save(prev *Snapshot) (*Snapshot, error) {
	for _, t := range s.Tables {
		for i := 0; t.Has(Aliased) && t.Len > 0 && i < len(t.Cols); i++ {
			if field := t.Cols[i].Type.Value.Aliased(); field != "" {
				return nil, AliasError(field)
			}
		}
	}
	if prev == nil {
		prev = &Snapshot{}
	}
	s.freeVacant()
	s.Take()
	snap := &Snapshot{
		tables: make([]savedTable, 0, s.listed()), chunks: make([]*savedChunk, len(s.chunks)),
		freeChunks: slices.Clone(s.freeChunks), entities: s.Entities.Save(prev.entities), kept: s.kept, moment: s.present, era: s.era,
	}
	order := make([]*savedChunk, len(s.chunks)-len(s.freeChunks))
	for _, t := range s.Tables {
		if !t.retired {
			snap.tables = append(snap.tables, savedTable{t, order[:len(t.Chunks)], t.idle})
		}
		for j := range t.Chunks {
			id := t.Chunks[j].ID
			order[j] = s.saveChunk(t, j, s.savedAs(prev, id))
			snap.chunks[id] = order[j]
		}
		order = order[len(t.Chunks):]
	}
	return snap, nil
}

// AliasError says why a snapshot refuses a field.
func AliasError(field string) error {
	return fmt.Errorf("ecs: Snapshot: %s is a pointer, interface, function or channel, which cannot be copied; "+
		"hold the data by value, or tag the field `ecs:\"immutable\"` if what it refers to never changes", field)
}

// savedAs returns what a snapshot has under a chunk id, if its stamps can be compared with the store's.
func (s *Store) savedAs(snap *Snapshot, id uint32) *savedChunk {
	if snap.era == s.era && int(id) < len(snap.chunks) {
		return snap.chunks[id]
	}
	return nil
}

// sameRows reports whether a chunk has the entities that it had when saved, in the same table.
func (saved *savedChunk) sameRows(t *Table, c *Chunk) bool {
	return saved != nil && saved.order == c.order && saved.key == t.key
}

// current reports whether no block of a chunk with the same rows has been written.
func (saved *savedChunk) current(t *Table, chunk int) bool {
	for i := range t.Cols {
		if t.Cols[i].Blocks[chunk].Version() != saved.blocks[i].Version() {
			return false
		}
	}
	return true
}

// stale reports whether a block of a chunk with the same rows differs from its copy.
func (saved *savedChunk) stale(t *Table, chunk, col int) bool {
	// Ticks change without a stamp of their own.
	c := &t.Cols[col]
	return c.Blocks[chunk].Version() != saved.blocks[col].Version() || c.Type.Kind == Ticks
}

func (s *Store) saveChunk(t *Table, chunk int, prev *savedChunk) *savedChunk {
	c := &t.Chunks[chunk]
	same := prev.sameRows(t, c)
	if same && prev.current(t, chunk) {
		return prev
	}
	saved := &savedChunk{Chunk: *c, key: t.key, blocks: make([]Block, len(t.Cols))}
	if same {
		saved.entities = prev.entities
	} else {
		saved.entities = mem.Data(slices.Clone(c.Entities()))
	}
	for i := range t.Cols {
		col := &t.Cols[i]
		if same && !prev.stale(t, chunk, i) {
			saved.blocks[i] = prev.blocks[i]
		} else {
			saved.blocks[i] = col.save(chunk, col.Type.cells(c.Len))
		}
		if col.Type.Has(Enableable) {
			if saved.flags == nil {
				saved.flags = make([]flags, len(t.Cols))
			}
			saved.flags[i] = col.flags[chunk]
		}
	}
	return saved
}

// save returns a copy of a block with n cells. That of a shared column has the value.
func (c *Column) save(chunk, n int) Block {
	saved := c.Blocks[chunk]
	if c.Shared != nil {
		saved.Data = c.Shared.Data
		return saved
	}
	saved.Data = c.Type.Cell.New(n)
	c.Type.clone(saved.Data, c.Blocks[chunk].Data, n)
	return saved
}

func (t *Type) clone(dst, src mem.Ptr, n int) {
	t.Cell.CopyN(dst, src, n)
	t.Unshare(dst, n)
}

// Restore makes the store what it was at the snapshot, stamps included. The
// clocks run on, and the chunks that it alters are stamped as restored.
func (s *Store) Restore(snap *Snapshot) {
	s.freeVacant()
	s.presentRestore(snap)
	clock := s.Take()
	now := clock.Now()
	// First let go of every chunk whose rows differ, so that ids and slots are free.
	rebuilt := map[*Table]bool{}
	for _, t := range s.Tables {
		for i := range t.Chunks {
			if c := &t.Chunks[i]; !s.savedAs(snap, c.ID).sameRows(t, c) {
				s.Entities.Evict(c.Entities())
				s.free(t, i)
				*c = Chunk{}
				rebuilt[t] = true
			}
		}
	}
	s.Entities.Restore(snap.entities)
	s.present, s.era = snap.moment, snap.era
	s.chunks = mem.Lengthen(s.chunks, len(snap.chunks))[:len(snap.chunks)]
	tables := make([]*Table, len(snap.tables))
	for i, saved := range snap.tables {
		t := s.revive(saved.table)
		if rebuilt[t] || !slices.EqualFunc(t.Chunks, saved.chunks, func(c Chunk, was *savedChunk) bool { return c.ID == was.ID }) {
			s.rebuild(t, saved.chunks, now)
			delete(rebuilt, t)
		}
		for j, was := range saved.chunks {
			if !was.current(t, j) {
				t.restoreBlocks(j, was, false, now)
			}
		}
		tables[i] = t
		t.idle = saved.idle
		s.noteIfEmpty(t)
	}
	for t := range rebuilt { // tables that the snapshot lacks, now all gaps
		t.truncate(0)
		t.Len = 0
		s.touch(t)
	}
	if !slices.Equal(tables, s.Tables) {
		s.relist(tables)
	}
	s.changes++
	s.freeChunks = append(s.freeChunks[:0], snap.freeChunks...)
	s.kept = snap.kept
	s.limitWaypoints()
	s.shed()
}

// revive returns the table with the signature of one that may have been forgotten.
func (s *Store) revive(t *Table) *Table {
	if s.tables[t.key] == t {
		return t
	}
	return s.tableLike(t)
}

// tableLike returns the table with the types and shared values of one that may be another store's.
func (s *Store) tableLike(t *Table) *Table {
	types, values := t.Signature(func(typ *Type) bool { return typ.Kind != Ticks })
	for i, typ := range types {
		types[i] = s.Types.Of(typ.Value.Type)
	}
	for i, v := range values {
		values[i] = s.Intern(s.Types.Of(v.Type.Value.Type), v.Data)
	}
	return s.Table(types, values)
}

// Tables returns the snapshot's tables. They are in no store, and are to be read only.
func (snap *Snapshot) Tables() []*Table {
	tables := make([]*Table, len(snap.tables))
	for i, saved := range snap.tables {
		tables[i] = saved.detached()
	}
	return tables
}

func (saved savedTable) detached() *Table {
	t := newTable(columnsOf(saved.table.Signature(func(*Type) bool { return true })))
	t.idle = saved.idle
	for _, c := range saved.chunks {
		t.Chunks = append(t.Chunks, c.Chunk)
		t.Len += int(c.Len)
		for i := range t.Cols {
			col := &t.Cols[i]
			col.Blocks = append(col.Blocks, c.blocks[i])
			if col.Has(Enableable) {
				col.flags = append(col.flags, c.flags[i])
			}
			if col.Shared != nil {
				col.Shared = &Value{Type: col.Type, Data: c.blocks[i].Data}
			}
		}
	}
	return t
}

// Entities returns what cannot be told from the tables.
func (snap *Snapshot) Entities() entity.Spare { return snap.entities }

// rebuild gives t the saved list of chunks, keeping those that it still has.
func (s *Store) rebuild(t *Table, chunks []*savedChunk, now Version) {
	old := Table{Chunks: slices.Clone(t.Chunks), Cols: slices.Clone(t.Cols)}
	for i := range old.Cols {
		old.Cols[i].Blocks, old.Cols[i].flags = slices.Clone(t.Cols[i].Blocks), slices.Clone(t.Cols[i].flags)
	}
	t.truncate(0)
	t.Len = 0
	s.touch(t)
	for _, was := range chunks {
		if entry := s.chunks[was.ID]; entry.table == t {
			s.attach(t, old.Chunks[entry.index])
			for i := range t.Cols {
				t.Cols[i].pushFrom(&old.Cols[i], int(entry.index))
			}
			continue
		}
		c := was.Chunk
		c.entities = s.Types.entity.newBlock(&c, nil)
		copy(c.Entities(), was.Entities())
		s.Entities.PlaceMany(c.Entities(), c.location(0))
		index := s.attach(t, c)
		for i := range t.Cols {
			t.Cols[i].pushNew(&c)
		}
		t.cover(&c)
		t.restoreBlocks(index, was, true, now)
	}
}

func (t *Table) restoreBlocks(chunk int, was *savedChunk, all bool, now Version) {
	t.stampRestored(&t.Chunks[chunk], now)
	for i := range t.Cols {
		if col := &t.Cols[i]; all || was.stale(t, chunk, i) {
			if col.Shared != nil && was.Len > 0 {
				col.Shared.Data = was.blocks[i].Data
			}
			col.Type.clone(col.Blocks[chunk].Data, was.blocks[i].Data, col.Type.cells(was.Len))
			col.Blocks[chunk].restore(&was.blocks[i])
			if col.Type.Has(Enableable) {
				col.flags[chunk] = was.flags[i]
			}
		}
	}
}
