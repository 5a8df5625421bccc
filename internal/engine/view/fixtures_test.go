package view_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/view"
)

type (
	Cargo struct {
		ecs.Tracked
		Count  int
		Slots  [2]struct{ Weight float32 }
		List   []int
		Index  map[string]int
		Next   *int
		Owner  ecs.Entity
		secret int
	}
	Team struct {
		ecs.Shared
		Number int
	}
)

func newWorld(t *testing.T) (*ecs.World, *view.World) {
	w := ecstest.NewWorld(t, ecs.Workers(2))
	return w, view.Of(w)
}

// components returns those of a living entity.
func components(v *view.World, e ecs.Entity) []view.Values {
	row, _ := v.Find(e)
	return row.Components()
}

func panics(f func()) (raised any) {
	defer func() { raised = recover() }()
	f()
	return nil
}
