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
	// Arrivals lists where Apply has put the rows. It holds until the next
	// change, and only if no table both gained and lost rows.
	Arrivals []Arrival

	store *Store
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

// Arrival is a run of rows that came from one table.
type Arrival struct {
	Run
	From *Table
}

// Group returns the group of a chunk's rows that go to the given table.
func (b *Batch) Group(t *Table, chunk int, to *Table) *Group {
	id := t.Chunks[chunk].ID
	entry := &b.store.chunks[id]
	for i := entry.group; i != 0; i = b.Groups[i-1].next {
		if g := &b.Groups[i-1]; g.To == to {
			return g
		}
	}
	b.Groups = append(b.Groups, Group{Table: t, Chunk: chunk, To: to, id: id, next: entry.group})
	entry.group = int32(len(b.Groups))
	return &b.Groups[entry.group-1]
}

// Add sends one row to a table, and reports whether that is news.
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
	s := b.store
	for i := 0; i < len(entities); i++ {
		at, alive := s.Entities.Locate(entities[i])
		if !alive {
			return entities[i:]
		}
		// Nothing here waits for the loads of the entity before, so the misses of a shuffled list overlap.
		entry := &s.chunks[at/Rows]
		if entry.group != 0 {
			b.Groups[entry.group-1].Rows.Add(int(at))
			continue
		}
		g := b.Group(entry.table, int(entry.index), nil)
		if n := g.Table.Chunks[g.Chunk].Covered(entities[i:]); n > 0 {
			g.Rows.SetFirst(n)
			i += n - 1
		} else {
			g.Rows.Add(int(at))
		}
	}
	return nil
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

// Reset empties the batch without moving anything.
func (b *Batch) Reset() {
	for i := range b.Groups {
		b.store.chunks[b.Groups[i].id].group = 0
	}
	b.Groups = b.Groups[:0]
}

// Apply moves the rows and empties the batch. The caller writes the cells of the columns gained.
func (b *Batch) Apply() {
	s := b.store
	b.Arrivals = b.Arrivals[:0]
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
}

// applyChunk moves all the groups of one chunk, since closing the gaps that
// one leaves would renumber the rows of the others. Rows that other chunks
// have sent here in the meantime only lengthen it.
func (b *Batch) applyChunk(newest int32) {
	s, g := b.store, &b.Groups[newest-1]
	t, chunk := g.Table, g.Chunk
	if n := int(t.Chunks[chunk].Len); g.To != t && g.Rows.IsFirst(n) {
		if index := s.Relabel(t, chunk, g.To); g.To != nil {
			b.Arrivals = append(b.Arrivals, Arrival{Run{g.To, index, 0, n}, t})
		}
		return
	}
	var gone Mask
	for i := newest; i != 0; i = g.next {
		if g = &b.Groups[i-1]; g.To != t {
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
	if g.To == nil || g.Table.tracked {
		entities := g.Table.Chunks[g.Chunk].Entities()
		for lo, n := range g.Rows.Runs {
			if g.Table.tracked {
				s.logRemovals(g.Table, g.To, entities[lo:lo+n]...)
			}
			if g.To == nil {
				s.Entities.Free(entities[lo : lo+n]...)
			}
		}
	}
	if g.To == nil {
		return
	}
	s.zeroChunkValues(g.Table, g.Chunk)
	var buf [Rows]uint8
	for rows := g.Rows.List(&buf); len(rows) > 0; {
		run := s.extend(g.To, len(rows))
		s.copyRows(run, g.Table, g.Chunk, rows[:run.N])
		b.Arrivals = append(b.Arrivals, Arrival{run, g.Table})
		rows = rows[run.N:]
	}
}
