package world_test

import (
	"reflect"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

type (
	Health struct{ Points int }
	Frozen struct{ ecs.Enableable }
	Corpse struct{ ecs.Cleanup }
	Likes  struct{ ecs.Relation }
)

func newWorld(t *testing.T) (*ecs.World, *world.Core) {
	w := ecstest.NewWorld(t, ecs.Workers(1))
	return w, world.Of(w).Core()
}

func raised(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

// calls returns the checked calls, each for a list that ends with the given entity.
func calls(c *world.Core, first, e ecs.Entity) map[string]func() {
	of := func(zero any) *store.Type { return c.Store.Types.Of(reflect.TypeOf(zero)) }
	both, health := []ecs.Entity{first, e}, of(Health{})
	add := edit.Change{Add: []edit.Arg{{Type: health, Data: health.Scratch(), Len: 1}}}
	return map[string]func(){
		"Instantiate": func() { c.Instantiate(e, 2, nil) },
		"SetActive":   func() { c.SetActive(false, both) },
		"SetEnabled":  func() { c.SetEnabled("SetEnabled", of(Frozen{}), false, both...) },
		"Unrelate":    func() { c.Unrelate(of(Likes{}), e, first) },
		"Change": func() {
			c.Begin("Apply")
			c.Change("Apply", add, both)
		},
	}
}

func expectRefusals(t *testing.T, c *world.Core, why string, calls map[string]func()) {
	t.Helper()
	hash, changes, busy := c.Hash(), c.Store.Changes(), c.Store.Guard.Busy()
	for name, call := range calls {
		if _, refused := raised(call).(*misuse.Error); !refused {
			t.Errorf("%s %s is not refused", name, why)
		}
		if err := c.Check(); err != nil || c.Hash() != hash || c.Store.Changes() != changes || c.Store.Guard.Busy() != busy {
			t.Fatalf("%s %s has left a trace: %v", name, why, err)
		}
	}
}

func TestOneBadEntityInAListIsRefusedBeforeAnyIsChanged(t *testing.T) {
	w, c := newWorld(t)
	first, dead, lingering := w.Spawn(Frozen{}), w.Spawn(), w.Spawn(Corpse{})
	w.Destroy(dead, lingering)
	for why, e := range map[string]ecs.Entity{"dead": dead, "lingering": lingering, "zero": 0, "placeholder": ecs.NewCommands(w).Spawn()} {
		expectRefusals(t, c, "with a "+why+" entity", calls(c, first, e))
	}
}

func TestNoCallChangesAWorldThatIsBusy(t *testing.T) {
	w, c := newWorld(t)
	_, other := newWorld(t)
	entities := w.SpawnN(2, Frozen{})
	snap, _ := c.Snapshot() // no type holds a pointer
	all := calls(c, entities[0], entities[1])
	all["Spawn"] = func() { c.Spawn(nil) }
	all["Destroy"] = func() { c.Destroy(entities) }
	all["Restore"] = func() { c.Restore(snap) }
	all["Reset"] = func() { c.Reset(1) }
	all["Update"] = func() { _ = c.Update(0) }
	all["Merge into it"] = func() { _, _ = c.Merge(other) }
	all["Import from it"] = func() { _, _ = other.Import(c, entities) }
	for why, activity := range map[string]store.Activity{"in a callback": store.Callback, "when closed": store.Closed} {
		was := c.Store.Guard.Enter(activity)
		expectRefusals(t, c, why, all)
		c.Store.Guard.Leave(was)
	}
}
