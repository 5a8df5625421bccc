package entity_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
)

func TestASlotWhoseGenerationsAreUsedUpIsRetired(t *testing.T) {
	for name, free := range map[string]func(*entity.Table, entity.Entity){
		"one":  (*entity.Table).FreeOne,
		"many": func(table *entity.Table, e entity.Entity) { table.Free(e) },
	} {
		var table entity.Table
		table.Skip(1<<29 - 3)
		var issued []entity.Entity
		for range 3 {
			e := table.Issue()
			table.Place(e, 7)
			free(&table, e)
			issued = append(issued, e)
		}
		want := []entity.Entity{entity.New(0, 1<<29-2), entity.New(0, 1<<29-1), entity.New(1, 1<<29-2)}
		if !slices.Equal(issued, want) || table.Len() != 0 {
			t.Errorf("%s: issued %v with %d alive, want %v with none", name, issued, table.Len(), want)
		}
	}
}

func TestScrambledFreeHandlesAreIssuedInOrder(t *testing.T) {
	var table entity.Table
	entities := make([]entity.Entity, 5000)
	table.IssueMany(entities)
	table.PlaceMany(entities, 0)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(entities), func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
	table.Free(entities...)
	table.Unscramble(len(entities))
	for i := range entities {
		if e, want := table.Issue(), entity.New(uint32(i), 2); e != want {
			t.Fatalf("handle %d is %v, want %v", i, e, want)
		}
	}
}
