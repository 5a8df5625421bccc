package transform

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A block is what the system remembers of one chunk.
type block struct {
	first    ecs.Entity
	locals   []Local
	worlds   []World
	entities []ecs.Entity // a copy, to tell later who has left

	seen        uint64 // the last survey that found the chunk
	parented    bool   // its archetype has Parent
	changed     bool   // all its rows are to be recomputed
	planned     bool   // the plan writes to some row
	hasChildren bool   // some row may be a parent
}

// A place is where an entity's components are.
type place struct {
	block *block // nil if the entity has no transform
	row   int32
	mark  mark // used while planning
}

// A tree mirrors the hierarchy, with the address of every entity in it. It is brought up
// to date one chunk at a time, so its upkeep follows the number of chunks that change.
type tree struct {
	forest
	places []place // by slot

	displaced []ecs.Entity // lost their rows in this survey: moved, or gone
	scanned   []*block     // of this survey, with parents
	orphans   []slot       // to be recomputed because their parent is gone
}

// scan records a chunk's rows, and reports whether anything differs from last time.
// parents is nil for a chunk of roots.
func (t *tree) scan(b *block, entities []ecs.Entity, parents []Parent) (differs bool) {
	was := b.entities
	differs = len(was) != len(entities) || b.parented != (parents != nil)
	if b.parented = parents != nil; b.parented {
		t.scanned = append(t.scanned, b)
	}
	for row, e := range entities {
		var parent ecs.Entity
		if b.parented {
			parent = parents[row].Entity
		}
		if t.link(e, parent) {
			differs = true
			t.places = append(t.places, make([]place, len(t.forest)-len(t.places))...)
			if above := t.places[slotOf(parent)].block; above != nil && parent != 0 {
				above.hasChildren = true
			}
		}
		if row < len(was) && was[row] != e {
			t.displaced = append(t.displaced, was[row])
		}
		if at := &t.places[slotOf(e)]; at.block != b || int(at.row) != row {
			at.block, at.row, differs = b, int32(row), true
			b.hasChildren = b.hasChildren || t.forest[slotOf(e)].first != 0
		}
	}
	t.displaced = append(t.displaced, was[min(len(was), len(entities)):]...)
	b.entities = append(b.entities[:0], entities...)
	return differs
}

// settle ends a survey: it forgets the entities that are gone, and finds the orphans.
func (t *tree) settle() {
	t.orphans = t.orphans[:0]
	for _, e := range t.displaced {
		s := slotOf(e)
		if p := t.places[s]; t.forest[s].entity == e && p.block != nil && !p.block.holds(e, p.row) {
			t.unlink(s)
			t.places[s] = place{}
		}
	}
	for _, e := range t.displaced {
		if t.find(e) == nil {
			for child := range t.children(e) {
				t.checkOrphan(child)
			}
		}
	}
	// A restored snapshot can bring back a child that had not yet been told.
	for _, b := range t.scanned {
		if b.changed {
			continue
		}
		for _, e := range b.entities {
			if s := slotOf(e); t.find(t.forest[s].parent) == nil {
				t.checkOrphan(s)
			}
		}
	}
	t.displaced, t.scanned = t.displaced[:0], t.scanned[:0]
}

// checkOrphan goes by the matrix and not by what the tree remembers, so that a replay
// stamps the same chunks as the run that it repeats.
func (t *tree) checkOrphan(s slot) {
	if p := t.places[s]; *p.world() != p.local().Mat4() {
		t.orphans = append(t.orphans, s)
	}
}

// find returns nil if e has no transform.
func (t *tree) find(e ecs.Entity) *place {
	if s := slotOf(e); t.forest[s].entity == e && e != 0 && t.places[s].block != nil {
		return &t.places[s]
	}
	return nil
}

func (b *block) holds(e ecs.Entity, row int32) bool {
	return int(row) < len(b.entities) && b.entities[row] == e
}

func (p place) world() *geom.Mat4 { return &p.block.worlds[p.row].Mat4 }
func (p place) local() *geom.TRS  { return &p.block.locals[p.row].TRS }
