package world_test

import (
	"errors"
	"testing"

	"github.com/weft/weft/ecs"
)

type reaction struct {
	Cmd ecs.Commands
	do  func(ecs.Commands, ecs.Entity)
}

func (r *reaction) Observe(c ecs.Chunk) {
	for _, e := range c.Entities() {
		r.do(r.Cmd, e)
	}
}

func TestAnEndlessCascadeIsCutOffAndLeavesNoCommandBehind(t *testing.T) {
	w, _ := newWorld(t)
	on := w.AddObserver("on", ecs.OnRemove[Health](), &reaction{do: func(cmd ecs.Commands, e ecs.Entity) { ecs.Add(cmd, e, Health{}) }})
	w.AddObserver("off", ecs.OnAdd[Health](), &reaction{do: func(cmd ecs.Commands, e ecs.Entity) { ecs.Remove[Health](cmd, e) }})
	err, _ := raised(func() { w.Spawn(Health{}) }).(error)
	if _, ok := errors.AsType[*ecs.CommandError](err); !ok {
		t.Fatalf("the cascade ended with %v", err)
	}
	on.Remove()
	if e := w.Spawn(Health{}); ecs.Has[Health](w, e) || w.Len() != 2 {
		t.Error("the observer that is left no longer works")
	}
}

func TestAnObserversPanicWaitsForTheChangeAndForTheOthers(t *testing.T) {
	w, c := newWorld(t)
	w.AddObserver("broken", ecs.OnAdd[Health](), &reaction{do: func(ecs.Commands, ecs.Entity) { panic("broken") }})
	w.AddObserver("freeze", ecs.OnAdd[Health](), &reaction{do: func(cmd ecs.Commands, e ecs.Entity) { ecs.Add(cmd, e, Frozen{}) }})
	entities := w.SpawnN(300)
	if raised(func() { ecs.AddMany(w, entities, Health{}) }) == nil {
		t.Error("the panic is lost")
	}
	for _, e := range entities {
		if !ecs.Has[Health](w, e) || !ecs.Has[Frozen](w, e) {
			t.Fatalf("the change to %v is incomplete", e)
		}
	}
	if !c.Store.Guard.Free() || raised(func() { w.Spawn() }) != nil {
		t.Error("the panic outlives its change")
	}
}
