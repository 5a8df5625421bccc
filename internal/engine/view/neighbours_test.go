package view_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

type Berth struct{ X, Y float32 }

type Harbour struct {
	ecs.Query
	Near ecs.Neighbours[Berth]
}

func (*Harbour) UpdateParallel(ecs.Chunk) {}

func TestNeighboursAreListedAsLastBuilt(t *testing.T) {
	w, v := newWorld(t)
	w.AddSystem("harbour", &Harbour{})
	w.Spawn(Berth{})
	w.Spawn(Berth{X: 4})
	if err := w.Update(0); err != nil {
		t.Fatal(err)
	}
	w.Spawn(Berth{})
	all := slices.Collect(v.Neighbours)
	if len(all) != 1 || all[0].Field != "view_test.Harbour.Near" || all[0].Position.Name() != "Berth" || all[0].Entities != 2 || all[0].Cell != 4 {
		t.Errorf("got %+v", all)
	}
}
