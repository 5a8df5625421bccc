package store_test

import "testing"

func TestOnlyAFewEmptiedTablesKeepTheirChunk(t *testing.T) {
	s := newStore()
	var entities []Entity
	for team := range uint64(100) {
		entities = append(entities, create(s, teamTable(s, s.Root, team), 3)...)
	}
	destroy(s, entities...)
	check(t, s)
	kept := 0
	for _, table := range s.Tables {
		kept += len(table.Chunks)
	}
	if kept > 8 {
		t.Errorf("%d chunks are left without a row", kept)
	}
}
