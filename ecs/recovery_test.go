package ecs_test

import (
	"iter"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type seeValues struct {
	ecs.Query
	Value ecs.Read[Value]
	run   func([]Value, ecs.Chunk)
}

func (s *seeValues) Observe(c ecs.Chunk) { s.run(s.Value.Read(c), c) }

func valueSeer(run func([]Value, ecs.Chunk)) *seeValues { return &seeValues{run: run} }

func TestModifyRunsOnceWhoeverReadsItsResult(t *testing.T) {
	w := newWorld(t)
	take, cmd, e := logValues(w), ecs.NewCommands(w), w.Spawn()
	purse := 100
	ecs.Add(cmd, e, Value{1})
	ecs.Modify(cmd, e, &purse, func(v *Value, purse *int) { v.N, *purse = v.N+*purse, 0 })
	w.AddObserver("untagged", ecs.OnRemove[Tag](), valueSeer(func(values []Value, _ ecs.Chunk) {
		same(t, values, []Value{{101}})
		purse--
	}))
	ecs.Add(w, e, Tag{})
	ecs.Remove[Tag](cmd, e)
	must(t, cmd.Playback())
	same(t, take(), []string{"add 1x101"})
	same(t, purse, -1)
}

func TestAnObserverThatNeverFiresLeavesTheOrderOfModifyAlone(t *testing.T) {
	run := func(observed bool) uint64 {
		w := newWorld(t)
		if observed {
			w.AddObserver("idle", ecs.OnRemove[Lost](), observer(func(*idle, ecs.Chunk) {}))
		}
		entities, cmd, next := w.SpawnN(2, Value{}), ecs.NewCommands(w), 0
		ecs.Add(cmd, entities[0], Tag{})
		for _, e := range entities {
			ecs.Modify(cmd, e, &next, func(v *Value, next *int) { v.N, *next = *next, *next+1 })
		}
		must(t, cmd.Playback())
		return w.Hash()
	}
	same(t, run(true), run(false))
}

// disguised is a reference that only its method knows to be one.
type disguised uint64

func (n *disguised) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	*n = disguised(remap(ecs.Entity(*n)))
}

func TestARemapperIsCalledOrRefusedWhereverItIs(t *testing.T) {
	type (
		fixed struct {
			Of disguised `ecs:"immutable"`
		}
		mapped struct{ Of map[string]disguised }
		boxed  struct{ Of any }
	)
	src, dst := newWorld(t), newWorld(t)
	dst.Spawn()
	target := src.Spawn()
	inMap := map[string]disguised{"": disguised(target)}
	holder := src.Spawn(mapped{inMap})
	_, _, err := scene.Capture(src, scene.Types{"mapped": mapped{}})
	says(t, err, "mapped.Of", "RemapEntities")
	_, err = dst.Merge(src)
	says(t, err, "mapped.Of", "RemapEntities")

	ecs.Apply(src, ecs.Change{Remove: []any{mapped{}}, Add: []any{boxed{inMap}, fixed{disguised(target)}}}, holder)
	_, err = dst.Merge(src)
	says(t, err, "boxed.Of", "RemapEntities")

	ecs.Remove[boxed](src, holder)
	moved, err := dst.Merge(src)
	must(t, err)
	same(t, ecs.Entity(get[fixed](t, dst, moved(holder)).Of), moved(target))
}

func TestARunThatPanicsHasNotSeenTheValueThatItAskedFor(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Value{}, Team{N: 1})
	team, seen := 1, 0
	w.AddSystem("look", job(func(f *struct {
		ecs.Query
		Team ecs.ReadShared[Team]
		_    ecs.Changed[Value]
	}) {
		f.Team.Only(Team{N: team})
		n := f.Count()
		if w.Tick() == 0 {
			panic("slip")
		}
		seen += n
	}))
	panics(t, func() { step(t, w) }, "slip")
	for _, team = range []int{2, 1} {
		step(t, w)
	}
	same(t, seen, 1)
}

func TestAnUpdateCannotChangeTheStructureUnderAPulledLoop(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(2, Value{})
	w.AddSystem("spawn", func(w *ecs.World) { w.Spawn() })
	next, stop := iter.Pull(ecs.Each(ecs.NewQuery[reading[Value]](w).R))
	defer stop()
	next()
	panics(t, func() { step(t, w) }, "inside a loop")
	same(t, w.Len(), 2)
}

func TestTheHandlerOfAMisuseMayChangeTheWorldOnlyOutsideTheLoop(t *testing.T) {
	w := newWorld(t)
	e, q := w.Spawn(Value{}), ecs.NewQuery[reading[Value]](w)
	for range q.Chunks() {
		panics(t, func() {
			defer func() { _ = recover(); w.Destroy(e) }()
			w.Spawn()
		}, "Destroy", "inside a loop")
	}
	func() {
		defer func() { _ = recover(); w.Destroy(e) }()
		for range q.Chunks() {
			w.Spawn()
		}
	}()
	same(t, w.Len(), 0)
}

type brittle struct{ restored bool }

func (*brittle) Update()        {}
func (*brittle) SaveState() any { return nil }
func (b *brittle) RestoreState(any) {
	b.restored = true
	panic("slip")
}

func TestARestoreCompletesThoughAHookPanics(t *testing.T) {
	w, first, second := newWorld(t), &brittle{}, &brittle{}
	w.AddSystem("brittle", first, second)
	saved, err := w.Snapshot()
	must(t, err)
	step(t, w)
	panics(t, func() { w.Restore(saved) }, "slip")
	same(t, []bool{first.restored, second.restored, w.Tick() == 0}, []bool{true, true, true})
}

func TestAPresentingObserverTellsApartTwoEntitiesWithOneHandle(t *testing.T) {
	w, shown := newWorld(t), map[ecs.Entity]int{}
	w.AddObserver("show", ecs.OnAdd[Value](), valueSeer(func(values []Value, c ecs.Chunk) {
		shown[c.Entities()[0]] = values[0].N + int(w.Tick())
	})).SetPresentation(true)
	before, err := w.Snapshot()
	must(t, err)
	tank := w.Spawn(Value{10})
	withTank, err := w.Snapshot()
	must(t, err)
	w.Restore(before)
	same(t, w.Spawn(Value{20}), tank)
	step(t, w)
	w.Restore(withTank)
	same(t, shown, map[ecs.Entity]int{tank: 10})
}
