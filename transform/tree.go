package transform

import "github.com/weft/weft/ecs"

// A block is what the system remembers of one chunk.
type block struct {
	first    ecs.Entity   // by which the chunk is found again
	entities []ecs.Entity // a copy, to tell later who has left

	seen        uint64 // the last survey that found the chunk
	parented    bool   // its archetype has Parent
	changed     bool   // all its rows are to be recomputed
	hasChildren bool   // some row may be a parent

	access
}

// A place is where an entity's components are.
type place struct {
	block *block // nil if the entity has no transform
	row   int32
	mark  mark // used while planning
}

// A tree mirrors the hierarchy, with the place of every entity in it. It is brought up
// to date one chunk at a time, so its upkeep follows the number of chunks that change.
type tree struct {
	forest

	displaced []ecs.Entity // lost their rows in this survey: moved, or gone
	scanned   []*block     // of this survey, with parents
	orphans   []*node      // to be recomputed because their parent is gone
}

// scan records a chunk's rows, and reports whether anything differs from last time.
// parents is nil for a chunk of roots.
func (t *tree) scan(b *block, entities []ecs.Entity, parents []Parent) (differs bool) {
	was := b.entities
	differs = len(was) != len(entities) || b.parented != (parents != nil)
	b.parented = parents != nil
	if b.parented {
		t.scanned = append(t.scanned, b)
	}
	for row, e := range entities {
		if row < len(was) && was[row] != e {
			t.displaced = append(t.displaced, was[row])
		}
		n := t.nodes.Get(e)
		if n == nil {
			n = t.node(e)
		}
		if n.block != b || int(n.row) != row {
			n.block, n.row, differs = b, int32(row), true
			b.hasChildren = b.hasChildren || n.first != nil
		}
		var parent ecs.Entity
		if b.parented {
			parent = parents[row].Entity
		}
		if (n.parent != parent || parent != 0 && n.next == nil) && t.link(n, parent) {
			differs = true
			if above := t.find(parent); above != nil {
				above.block.hasChildren = true
			}
		}
	}
	t.displaced = append(t.displaced, was[min(len(was), len(entities)):]...)
	b.entities = append(b.entities[:0], entities...)
	return differs
}

// settle ends a survey: it forgets the entities that are gone, and finds the
// orphans among which isStale picks those whose matrix does not say so yet.
func (t *tree) settle(isStale func(ecs.Entity) bool) {
	for _, e := range t.displaced {
		if n := t.find(e); n != nil && !n.block.holds(e, n.row) {
			t.unlink(n)
			n.place = place{}
			t.loose = t.appendChildren(t.loose, e)
			t.prune(n)
		}
	}
	// A restored snapshot can bring back a child that had not yet been told.
	for _, b := range t.scanned {
		if !b.changed {
			t.loose = append(t.loose, b.entities...)
		}
	}
	t.orphans = t.orphans[:0]
	for _, e := range t.loose {
		if n := t.find(e); n != nil && n.block.parented && t.find(n.parent) == nil && isStale(e) {
			t.orphans = append(t.orphans, n)
		}
	}
	t.displaced, t.scanned, t.loose = t.displaced[:0], t.scanned[:0], t.loose[:0]
}

// find returns nil if e has no transform.
func (t *tree) find(e ecs.Entity) *node {
	if n := t.nodes.Get(e); n != nil && n.block != nil {
		return n
	}
	return nil
}

func (b *block) holds(e ecs.Entity, row int32) bool {
	return int(row) < len(b.entities) && b.entities[row] == e
}
