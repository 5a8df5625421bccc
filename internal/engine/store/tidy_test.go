package store_test

import (
	"testing"

	"github.com/weft/weft/internal/engine/mem"
)

func TestBlocksThatPinMuchMemoryMoveWithTheirValues(t *testing.T) {
	s := newStore()
	wide := typeOf[Wide](s)
	s.Index(wide)
	table := s.Toggle(s.Root, wide)
	s.Reserve(table, 150_000)
	entities := create(s, table, 150_000)
	kept, blocks := entities[:600], map[Entity]mem.Ptr{}
	for _, e := range kept {
		*valueAt(s.Find(e), wide) = uint64(e)
		blocks[e], _ = s.Peek(wide, e)
	}
	stamp := table.Column(wide).Blocks[0].Version()
	s.Take()
	destroy(s, entities[600:]...)
	check(t, s)
	for _, e := range kept {
		if block, row := s.Peek(wide, e); block == blocks[e] || mem.At[Wide](block, row).V != uint64(e) {
			t.Fatalf("the block of %v has stayed, or has lost its value", e)
		}
	}
	if table.Column(wide).Blocks[0].Version() != stamp {
		t.Error("the move counts as a write")
	}
}
