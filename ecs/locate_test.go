package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

func TestLocateGivesOnlyMatchingRows(t *testing.T) {
	type number int
	type hidden struct{ ecs.Enableable }
	w := ecstest.NewWorld(t)
	entities := append(w.SpawnN(300, number(0)), w.SpawnN(300, number(0), hidden{})...)
	for i, e := range entities {
		ecs.Set(w, e, number(i))
		if i >= 300 && i%2 == 0 {
			ecs.SetEnabled[hidden](w, e, false)
		}
	}
	w.Destroy(entities[7])
	q := ecs.NewQuery[struct {
		ecs.Query
		Number ecs.Read[number]
		_      ecs.Without[hidden]
	}](w)
	for i, e := range entities {
		c, row, ok := q.Locate(e)
		if ok != (i != 7 && (i < 300 || i%2 == 0)) {
			t.Fatalf("entity %d: found is %v", i, ok)
		}
		if ok && (c.Entities()[row] != e || q.Number.Read(c)[row] != number(i) || !q.Contains(c.Entities()[c.Len()-1])) {
			t.Fatalf("entity %d is not at row %d of a run of matching rows: %v", i, row, c.Entities())
		}
	}
}
