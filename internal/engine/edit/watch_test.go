package edit_test

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

type (
	Health struct{ Points int }
	Corpse struct{ ecs.Cleanup }
)

// A census follows the entities that have a Health, through a pair of listeners.
type census struct {
	*testing.T
	*edit.Editor
	health  *store.Type
	members map[ecs.Entity]bool
}

func newCensus(t *testing.T) *census {
	s := world.Of(ecstest.NewWorld(t, ecs.Workers(1))).Core().Store
	c := &census{t, &edit.Editor{Store: s}, s.Types.Of(reflect.TypeFor[Health]()), map[ecs.Entity]bool{}}
	for _, leaving := range []bool{false, true} {
		c.Watch = c.Watch.With(s, &edit.Listener{
			Holds: func(t *store.Table) bool { return t.Column(c.health) != nil }, Leaving: leaving,
			Reads: func(t *store.Type) bool { return t == c.health },
			Call:  func(t *store.Table, chunk int, rows store.Mask) { c.hear(t, chunk, rows, leaving) },
		})
	}
	return c
}

func (c *census) hear(t *store.Table, chunk int, rows store.Mask, leaving bool) {
	for _, row := range rows.List(new([store.Rows]uint8)) {
		e := t.Chunks[chunk].Entities()[row]
		if points := mem.As[Health](t.Column(c.health).Cell(chunk, int(row))).Points; c.members[e] != leaving || points != 1 {
			c.Fatalf("%v, with %d points, is a member: %v, and leaves: %v", e, points, c.members[e], leaving)
		}
		c.members[e] = true
		if leaving {
			delete(c.members, e)
		}
	}
}

func entitiesOf(tables []*store.Table) (entities []ecs.Entity) {
	for _, t := range tables {
		for i := range t.Chunks {
			entities = append(entities, t.Chunks[i].Entities()...)
		}
	}
	return entities
}

func (c *census) change(r *rand.Rand) {
	s, all := c.Store, entitiesOf(c.Store.Tables)
	args := []edit.Arg{
		{Type: c.health, Data: mem.Of(&Health{1}), Len: 1},
		{Type: s.Types.Of(reflect.TypeFor[Corpse]()), Data: mem.Of(&Corpse{}), Len: 1},
	}
	if len(all) == 0 || r.IntN(5) == 0 {
		args = args[:r.IntN(3)]
		c.SpawnN(c.TableFor(args), args, 1<<r.IntN(10), nil)
		return
	}
	some := all[r.IntN(len(all)):]
	some = some[:min(len(some), 1<<r.IntN(10))]
	e, at, arg, batch := some[0], s.Find(some[0]), args[r.IntN(2)], s.NewBatch()
	batch.Select(some)
	switch op := r.IntN(7); {
	case op == 0 && at.Table.Column(arg.Type) != nil:
		c.Remove(e, at, arg.Type)
	case op == 0 && !at.Table.Has(store.Lingering):
		c.Add(e, at, arg, true)
	case op == 1 && !at.Table.Has(store.Lingering):
		if _, err := c.Instantiate(e, 3); err != nil {
			c.Fatal(err)
		}
	case op == 2:
		c.Destroy(batch)
	case op == 3:
		c.SetActive(batch, r.IntN(2) == 0)
	case op == 4:
		c.Change(batch, edit.Change{Add: []edit.Arg{arg}})
	default:
		c.Change(batch, edit.Change{Remove: []*store.Type{arg.Type}})
	}
}

func TestEnteringAndLeavingPairUpAcrossAnySeriesOfChanges(t *testing.T) {
	for seed := range uint64(6) {
		c, r := newCensus(t), rand.New(rand.NewPCG(seed, 1))
		for series := range 40 {
			for range 1 + r.IntN(5) {
				c.change(r)
			}
			c.Notify()
			c.Settle()
			c.Store.Age()
			if got, want := slices.Sorted(maps.Keys(c.members)), slices.Sorted(slices.Values(entitiesOf(c.health.Tables))); !slices.Equal(got, want) {
				t.Fatalf("seed %d, series %d: the listeners count %d, want %d", seed, series, len(got), len(want))
			}
		}
	}
}
