package store

import (
	"slices"

	"github.com/weft/weft/internal/engine/entity"
)

// Batch gathers rows by chunk and destination, and then moves them together.
// However a list of entities was ordered, and whatever it repeats, the rows
// move in runs, and a chunk that goes whole is relabelled.
//
// The store's structure must not change between the first Add and Apply.
type Batch struct {
	Groups []Group

	store    *Store
	arrivals []Arrival
}

// NewBatch returns an empty batch. Chunks remember their groups in it, so a
// store has one batch at a time, and this voids the one before.
func (s *Store) NewBatch() *Batch {
	s.batch.reset()
	return &s.batch
}

// Group is a set of rows of one chunk that have one destination.
type Group struct {
	Table *Table
	Chunk int
	Rows  Mask
	// To is where the rows go. They are destroyed if it is nil, and stay if it is Table.
	To *Table

	id   uint32 // of the chunk
	next int32  // 1 + the index of an older group of the same chunk
}

// Entities yields the group's entities, a run at a time.
func (g *Group) Entities(yield func([]Entity) bool) {
	entities := g.Table.Chunks[g.Chunk].Entities()
	for lo, n := g.Rows.Run(0); n > 0 && yield(entities[lo:lo+n]); {
		lo, n = g.Rows.Run(lo + n)
	}
}

// Arrival is a run of rows that came from one table.
type Arrival struct {
	Run
	From *Table
}

// Group returns the group of a chunk's rows that go to the given table.
func (b *Batch) Group(t *Table, chunk int, to *Table) *Group {
	for i := b.store.chunks[t.Chunks[chunk].ID].group; i != 0; i = b.Groups[i-1].next {
		if g := &b.Groups[i-1]; g.To == to {
			return g
		}
	}
	return b.push(t, chunk, to)
}

// push starts a group. It writes the fields in place: building the group on the stack and
// copying it would stall store-to-load forwarding.
func (b *Batch) push(t *Table, chunk int, to *Table) *Group {
	b.Groups = append(b.Groups, Group{})
	g := &b.Groups[len(b.Groups)-1]
	g.Table = t
	g.Chunk = chunk
	g.To = to
	g.id = t.Chunks[chunk].ID
	entry := &b.store.chunks[g.id]
	g.next = entry.group
	entry.group = int32(len(b.Groups))
	return g
}

// Has reports whether any of the batch's rows is in a table with any of the traits.
func (b *Batch) Has(some Traits) bool {
	for i := range b.Groups {
		if b.Groups[i].Table.Has(some) {
			return true
		}
	}
	return false
}

// Add sends one row to a table, and reports whether it was not in that group yet.
func (b *Batch) Add(at Place, to *Table) bool {
	g := b.Group(at.Table, at.Chunk, to)
	fresh := !g.Rows.Has(at.Row)
	g.Rows.Add(at.Row)
	return fresh
}

// AddAt is Add by location, for a row that may be in that table already.
func (b *Batch) AddAt(at entity.Location, to *Table) {
	entry := &b.store.chunks[at/Rows]
	if i := entry.group; i != 0 && b.Groups[i-1].To == to {
		b.Groups[i-1].Rows.Add(int(at))
	} else if entry.table != to {
		b.Group(entry.table, int(entry.index), to).Rows.Add(int(at))
	}
}

// Select adds the rows of the entities, with no destination. It stops at the
// first that is not alive, and returns the rest of the list from there.
func (b *Batch) Select(entities []Entity) []Entity {
	for {
		entities = entities[b.joinGroups(entities):]
		if len(entities) == 0 {
			return nil
		}
		at := b.store.Find(entities[0])
		if at.Table == nil {
			return entities
		}
		g := b.push(at.Table, at.Chunk, nil)
		if n := at.Table.Chunks[at.Chunk].Covered(entities); n > 0 {
			g.Rows.SetFirst(n)
			entities = entities[n:]
		}
	}
}

// joinGroups adds entities for as long as their chunks have a group, and returns how many. The
// loop has no calls and no dependency from one entity's loads to the next, so the cache misses
// of a shuffled list overlap.
func (b *Batch) joinGroups(entities []Entity) int {
	table, chunks, groups := &b.store.Entities, b.store.chunks, b.Groups
	for i, e := range entities {
		at, alive := table.Locate(e)
		if !alive || chunks[at/Rows].group == 0 {
			return i
		}
		groups[chunks[at/Rows].group-1].Rows.Add(int(at))
	}
	return len(entities)
}

// SelectAll returns a new batch with every row, and no destination.
func (s *Store) SelectAll() *Batch {
	b := s.NewBatch()
	for _, t := range s.Tables {
		b.SelectTable(t)
	}
	return b
}

// SelectTable adds every row of a table of which the batch has none, with no destination.
func (b *Batch) SelectTable(t *Table) {
	for i := range t.Chunks {
		if c := &t.Chunks[i]; c.Len > 0 {
			b.push(t, i, nil).Rows.SetFirst(int(c.Len))
		}
	}
}

// Covered returns the chunk's length if the list begins with all its entities
// in order, and otherwise zero.
func (c *Chunk) Covered(list []Entity) int {
	own := c.Entities()
	if len(list) < len(own) || list[0] != own[0] {
		return 0
	}
	if len(own) == Rows {
		// Arrays are compared with wide loads; slices.Equal goes word by word.
		if *(*[Rows]Entity)(own) == *(*[Rows]Entity)(list) {
			return Rows
		}
	} else if slices.Equal(own, list[:len(own)]) {
		return len(own)
	}
	return 0
}

// reset empties a batch that was only looked at, or that a panic has left.
func (b *Batch) reset() {
	for i := range b.Groups {
		if id := b.Groups[i].id; int(id) < len(b.store.chunks) {
			b.store.chunks[id].group = 0
		}
	}
	b.Groups = b.Groups[:0]
}

// forget lets go of a large batch's memory, which still points to the tables that it has moved.
func (b *Batch) forget() {
	const small = 256
	if cap(b.Groups) > small || cap(b.arrivals) > small {
		b.reset()
		b.Groups, b.arrivals = nil, nil
	}
}

// Apply moves the rows, and returns where it has put them. That holds until the
// next change, and only if no table both gained and lost rows. The caller writes
// the cells of the columns gained.
func (b *Batch) Apply() []Arrival {
	s := b.store
	b.arrivals = b.arrivals[:0]
	freed := s.Entities.Freed()
	for i := range b.Groups {
		entry := &s.chunks[b.Groups[i].id]
		if newest := entry.group; newest != 0 {
			entry.group = 0
			b.applyChunk(newest)
		}
	}
	b.Groups = b.Groups[:0]
	s.Entities.Unscramble(s.Entities.Freed() - freed)
	return b.arrivals
}

// applyChunk moves all the groups of one chunk, since closing the gaps that
// one leaves would renumber the rows of the others. Rows that other chunks
// have sent here in the meantime only lengthen it.
func (b *Batch) applyChunk(newest int32) {
	s, g := b.store, &b.Groups[newest-1]
	t, chunk := g.Table, g.Chunk
	if n := int(t.Chunks[chunk].Len); g.To != t && g.Rows.IsFirst(n) {
		index := s.Relabel(t, chunk, g.To)
		if g.To != nil {
			b.arrivals = append(b.arrivals, Arrival{Run{g.To, index, 0, n}, t})
		}
		return
	}
	var gone Mask
	for i := newest; i != 0; i = g.next {
		g = &b.Groups[i-1]
		if g.To != t {
			gone.Or(&g.Rows)
			b.copyOut(g)
		}
	}
	if !gone.Empty() {
		s.removeRows(t, chunk, &gone)
	}
}

func (b *Batch) copyOut(g *Group) {
	s := b.store
	if g.Table.Has(Tracked) {
		for entities := range g.Entities {
			s.logRemovals(g.Table, g.To, entities...)
		}
	}
	var buf [Rows]uint8
	rows := g.Rows.List(&buf)
	if g.To == nil {
		entities := g.Table.Chunks[g.Chunk].Entities()
		for _, row := range rows {
			s.Entities.FreeOne(entities[row])
		}
		return
	}
	s.zeroChunkValues(g.Table, g.Chunk)
	for len(rows) > 0 {
		run := s.extend(g.To, len(rows))
		s.copyRows(run, g.Table, g.Chunk, rows[:run.N])
		b.arrivals = append(b.arrivals, Arrival{run, g.Table})
		rows = rows[run.N:]
	}
}
