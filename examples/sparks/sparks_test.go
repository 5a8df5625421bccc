package main

import (
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

// checkedBurn holds the twin against a loop that asks the world about each row.
type checkedBurn struct {
	Burn
	T *testing.T `ecs:"unchecked"`
}

func (j *checkedBurn) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	want := slices.Clone(j.Sparks.Read(c))
	for i, e := range c.Entities() {
		if j.Sparks.IsEnabled(c, i) {
			want[i].Fuel -= j.Rand.For(e).Float32()
		}
	}
	j.Burn.UpdateParallel(c, rows)
	if !slices.Equal(j.Sparks.Read(c), want) {
		j.T.Error("the twin burnt other amounts than Rand.For gives")
	}
}

func TestOnlyBurningSparksGoOut(t *testing.T) {
	w := newWorld(3000)
	defer w.Close()
	burning := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Read[Burning]
	}](w)
	cold := w.Len() - burning.Count()
	w.AddSystem("sparks", &Fall{}, &checkedBurn{T: t})
	for range 100 {
		if err := w.Update(time.Second / 60); err != nil {
			t.Fatal(err)
		}
	}
	if w.Len() != cold || burning.Count() != 0 || cold < 1000 || cold > 2000 {
		t.Errorf("%d sparks are left, and %d burn; want the %d cold ones", w.Len(), burning.Count(), cold)
	}
}
