package view_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

type loader struct {
	ecs.Query
	Cargo ecs.Write[Cargo]
}

func (*loader) Update() {}

func TestRetiredTablesDoNotShow(t *testing.T) {
	w, v := newWorld(t)
	for number := range 300 { // enough that one retired table stays listed
		w.Spawn(Team{Number: number})
	}
	w.Destroy(w.Spawn(Cargo{}))
	w.AddSystem("first", &loader{})
	w.AddSystem("second", &loader{})
	if len(v.Edges()) != 1 {
		t.Fatal("the jobs do not meet in the empty table")
	}
	s := world.Of(w).Core().Store
	s.Age()
	s.Age()
	if !slices.ContainsFunc(s.Tables, (*store.Table).Retired) {
		t.Fatal("no retired table is listed")
	}
	if tables, edges := slices.Collect(v.Tables), v.Edges(); len(tables) != 300 || len(edges) > 0 {
		t.Errorf("%d tables and %d edges show, want 300 and none", len(tables), len(edges))
	}
	for system := range v.Systems {
		if footprint := system.Footprint(); len(footprint) > 0 {
			t.Errorf("%s covers %v", system.Name(), footprint)
		}
	}
}
