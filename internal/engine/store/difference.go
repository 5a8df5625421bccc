package store

import (
	"iter"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Difference is an entity whose row is not where a snapshot has it.
type Difference struct {
	Entity Entity
	// Now is its place and Then its table in the snapshot. Either table may be nil.
	Now  Place
	Then *Table

	saved *savedChunk
	row   int
}

// Differences yields the entities of the chunks whose rows differ from a
// snapshot's. Those in a table that keep refuses count as not being there.
func (s *Store) Differences(snap *Snapshot, keep func(*Table) bool) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		then := s.savedRows(snap, keep)
		for _, t := range s.Tables {
			for i := 0; i < len(t.Chunks) && keep(t); i++ {
				c := &t.Chunks[i]
				if s.savedAs(snap, c.ID).sameRows(t, c) {
					continue
				}
				for row, e := range c.Entities() {
					d, _ := then.Get(e)
					then.Delete(e)
					d.Entity, d.Now = e, Place{t, i, row}
					if !yield(d) {
						return
					}
				}
			}
		}
		then.All(func(_ Entity, d *Difference) bool { return yield(*d) })
	}
}

// savedRows returns the snapshot's side of the differences.
func (s *Store) savedRows(snap *Snapshot, keep func(*Table) bool) (rows entity.Map[Difference]) {
	for _, t := range snap.tables {
		for i := 0; i < len(t.chunks) && keep(t.table); i++ {
			saved := t.chunks[i]
			if snap.era == s.era && int(saved.ID) < len(s.chunks) {
				if now := s.chunks[saved.ID]; now.table != nil && saved.sameRows(now.table, &now.table.Chunks[now.index]) {
					continue
				}
			}
			for row, e := range saved.Entities() {
				*rows.Put(e) = Difference{Entity: e, Then: t.table, saved: saved, row: row}
			}
		}
	}
	return rows
}

// added returns when the entity gained a tracked type, on each side, or zero where it has none.
func (d *Difference) added(t *Type) (now, then Version) {
	if d.Now.Table != nil && d.Now.Table.Column(t) != nil {
		now = mem.As[RowTicks](d.Now.Table.Column(t.Ticks).Cell(d.Now.Chunk, d.Now.Row)).added
	}
	if d.Then != nil && d.Then.Column(t) != nil {
		then = mem.At[RowTicks](d.saved.blocks[d.Then.Column(t.Ticks).Index].Data, d.row).added
	}
	return now, then
}
