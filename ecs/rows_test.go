package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

func TestEnabledHasABitForEachRow(t *testing.T) {
	type (
		lit   struct{ ecs.Enableable }
		awake struct{ ecs.Enableable }
		plain struct{ n int }
	)
	w, random := ecs.NewWorld(), ecs.NewRandom(1)
	defer w.Close()
	w.SpawnN(10, awake{}, plain{})
	for _, e := range w.SpawnN(2000, lit{}, awake{}, plain{1}) {
		ecs.SetEnabled[lit](w, e, random.IntN(2) == 0)
		ecs.SetEnabled[awake](w, e, random.IntN(100) > 0) // which cuts chunks into runs that start anywhere
	}
	q := ecs.NewQuery[struct {
		ecs.Query
		Lit   ecs.Read[lit] `ecs:"optional"`
		Plain ecs.Read[plain]
		_     ecs.With[awake]
	}](w)
	for c := range q.Chunks() {
		lit, plain := q.Lit.Enabled(c), q.Plain.Enabled(c)
		for i := range 256 {
			inRun := i < c.Len()
			if lit[i/64]>>(i%64)&1 == 1 != (inRun && q.Lit.IsEnabled(c, i)) || plain[i/64]>>(i%64)&1 == 1 != inRun {
				t.Fatalf("row %d of %d is wrong in %x or %x", i, c.Len(), lit, plain)
			}
		}
	}
}
