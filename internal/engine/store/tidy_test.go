package store_test

import "testing"

func TestBlocksThatPinMuchMemoryMoveWithTheirValues(t *testing.T) {
	s := newStore()
	wide := typeOf[Wide](s)
	s.Index(wide)
	table := s.Toggle(s.Root, wide)
	s.Reserve(table, 150_000)
	entities := create(s, table, 150_000)
	kept, cells := entities[:600], map[Entity]*uint64{}
	for _, e := range kept {
		*valueAt(s.Find(e), wide) = uint64(e)
		cells[e] = valueAt(s.Find(e), wide)
	}
	stamp := table.Column(wide).Blocks[0].Version()
	s.Take()
	destroy(s, entities[600:]...)
	check(t, s)
	for _, e := range kept {
		if cell := valueAt(s.Find(e), wide); cell == cells[e] || *cell != uint64(e) {
			t.Fatalf("the block of %v has stayed, or has lost its value", e)
		}
	}
	if table.Column(wide).Blocks[0].Version() != stamp {
		t.Error("the move counts as a write")
	}
}
