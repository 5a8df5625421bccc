package query_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/grid"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

type Site struct{ X, Y float64 }

type sites struct {
	ecs.Query
	_    ecs.Without[Burning]
	_    ecs.Without[Frozen]
	Near ecs.Neighbours[Site]
}

func (*sites) UpdateParallel(ecs.Chunk) {}

func TestOnlyAChangeToItsOwnRowsRebuildsANeighbourhood(t *testing.T) {
	w := ecstest.NewWorld(t)
	w.AddSystem("sites", &sites{})
	var near *query.Neighbourhood
	for job := range world.Of(w).Core().Scheduler.Everyone {
		near, _ = job.Openers[0].(*query.Neighbourhood)
	}
	member, stranger := w.Spawn(Site{}, Score{}, ecs.Off(Frozen{})), w.Spawn(Site{}, Burning{})
	w.Spawn(Site{})
	for _, step := range []struct {
		name     string
		change   func()
		rebuilds bool
	}{
		{"the start", func() {}, true},
		{"nothing", func() {}, false},
		{"the same position", func() { ecs.Set(w, member, Site{}) }, false},
		{"another component", func() { ecs.Set(w, member, Score{Value: 1}) }, false},
		{"a stranger's move", func() { ecs.Set(w, stranger, Site{X: 1}) }, false},
		{"a new stranger", func() { w.Spawn(Site{}, Burning{}) }, false},
		{"a member's move", func() { ecs.Set(w, member, Site{X: 1}) }, true},
		{"a member's bit", func() { ecs.SetEnabled[Frozen](w, member, true) }, true},
	} {
		near.Built().Reset(grid.Space{}, 0) // only a rebuild fills it again
		near.Built().Build()
		step.change()
		if err := w.Update(0); err != nil {
			t.Fatal(err)
		}
		if rebuilt := near.Built().Len() > 0; rebuilt != step.rebuilds {
			t.Errorf("after %s, rebuilt: %v", step.name, rebuilt)
		}
	}
}
