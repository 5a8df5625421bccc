package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

// see is an observer that has the fields of F and calls a function.
type see[F any] struct {
	f   F
	run func(*F, ecs.Chunk)
}

func (s *see[F]) Observe(c ecs.Chunk) { s.run(&s.f, c) }

func observer[F any](run func(*F, ecs.Chunk)) *see[F] { return &see[F]{run: run} }

type valueLogger struct {
	ecs.Query
	Value ecs.Read[Value]
	_     ecs.Without[Lost]
	name  string
	log   *[]string
}

func (l *valueLogger) Observe(c ecs.Chunk) {
	*l.log = append(*l.log, fmt.Sprint(l.name, " ", c.Len(), "x", l.Value.Read(c)[0].N))
}

func logValues(w *ecs.World) (take func() []string) {
	var log []string
	for i, trigger := range []ecs.Trigger{ecs.OnSpawn(), ecs.OnAdd[Value](), ecs.OnRemove[Value](), ecs.OnDestroy()} {
		name := []string{"spawn", "add", "remove", "destroy"}[i]
		w.AddObserver(name, trigger, &valueLogger{name: name, log: &log})
	}
	return func() []string {
		defer func() { log = nil }()
		return log
	}
}

func TestObserversGetRunsWithTheirValues(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		take, tagged := logValues(w), ecs.NewQuery[having[Tag]](w)
		entities := w.SpawnN(300, Tag{})
		w.Spawn(Value{}, Lost{})
		ecs.AddAll(to, tagged, Value{1})
		flush()
		same(t, take(), []string{"add 256x1", "add 44x1"})
		ecs.RemoveMany[Value](to, entities[:200])
		flush()
		same(t, take(), []string{"remove 200x1"})
		to.Instantiate(entities[299])
		flush()
		same(t, take(), []string{"spawn 1x1", "add 1x1"})
		to.DestroyAll(tagged)
		flush()
		same(t, take(), []string{"remove 101x1", "destroy 101x1"})
	})
}

func TestObserversSeeTheNetChangeOfAPlayback(t *testing.T) {
	w := newWorld(t)
	had, lacked := w.Spawn(Value{1}), w.SpawnN(300)
	take, cmd := logValues(w), ecs.NewCommands(w)
	ecs.Remove[Value](cmd, had)
	ecs.Add(cmd, had, Value{2})
	ecs.AddMany(cmd, lacked, Value{3})
	ecs.RemoveMany[Value](cmd, lacked)
	cmd.Destroy(cmd.Spawn(Value{4}))
	ecs.Set(cmd, cmd.Spawn(Value{5}), Value{6})
	must(t, cmd.Playback())
	same(t, take(), []string{"remove 1x1", "spawn 1x6", "add 2x2"})
}

func TestObserversActThroughCommands(t *testing.T) {
	w := newWorld(t)
	debris := w.AddObserver("debris", ecs.OnDestroy(), observer(func(f *struct {
		commanding
		Values ecs.Lookup[Value]
	}, c ecs.Chunk) {
		for _, e := range c.Entities() {
			if v, _ := f.Values.Get(e); v.N > 0 {
				piece := f.Cmd.Spawn(Value{v.N - 1}, Handle{})
				f.Cmd.Destroy(piece)
			}
		}
	}))
	w.Destroy(w.Spawn(Value{50}))
	same(t, count[Handle](w), 50)
	debris.Remove()
	w.Destroy(w.Spawn(Value{50}))
	same(t, count[Handle](w), 50)

	w.AddObserver("rash", ecs.OnSpawn(), observer(func(*idle, ecs.Chunk) { w.Spawn() }))
	panics(t, func() { w.Spawn(Tag{}) }, `Spawn inside an observer or callback in observer "rash"`)
	same(t, count[Tag](w), 1)
}

func TestEndlessCascadesStopWithTheirNames(t *testing.T) {
	w := newWorld(t)
	w.AddObserver("ping", ecs.OnAdd[Tag](), observer(func(f *commanding, c ecs.Chunk) { ecs.RemoveMany[Tag](f.Cmd, c.Entities()) }))
	w.AddObserver("pong", ecs.OnRemove[Tag](), observer(func(f *commanding, c ecs.Chunk) { ecs.AddMany(f.Cmd, c.Entities(), Tag{}) }))
	w.AddObserver("breed", ecs.OnAdd[Lost](), observer(func(f *commanding, c ecs.Chunk) {
		for _, e := range c.Entities() {
			ecs.InstantiateN(f.Cmd, e, 3)
		}
	}))
	cmd := ecs.NewCommands(w)
	cmd.Spawn(Tag{})
	says(t, cmd.Playback(), `observers "ping", "pong" are still setting each other off`)
	panics(t, func() { w.Spawn(Lost{}) }, `observers "breed" are`)
}

func TestARemovalsObserverReadsTheLastValue(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e := w.Spawn(Value{1})
		take := logValues(w)
		ecs.Add(to, e, Tag{})
		ecs.Set(to, e, Value{2})
		to.Destroy(e)
		flush()
		same(t, take(), []string{"remove 1x2", "destroy 1x2"})
	})
}

// ear is an observer that notes the T of each entity that it is called for.
type ear[T any] struct {
	ecs.Query
	Value ecs.Read[T]
	heard []T
}

func (e *ear[T]) Observe(c ecs.Chunk) { e.heard = append(e.heard, e.Value.Read(c)...) }

func ears[T any](w *ecs.World, presents bool) (added, removed *ear[T]) {
	added, removed = &ear[T]{}, &ear[T]{}
	w.AddObserver("added", ecs.OnAdd[T](), added).SetPresentation(presents)
	w.AddObserver("removed", ecs.OnRemove[T](), removed).SetPresentation(presents)
	return added, removed
}

func TestEachOnAddIsFollowedByOneOnRemove(t *testing.T) {
	one, two := Shield{N: 1}, Shield{N: 2}
	for name, test := range map[string]struct {
		change func(ecs.Target, ecs.Entity)
		want   []Shield
	}{
		"inactive":     {func(to ecs.Target, e ecs.Entity) { ecs.SetActive(to, false, e) }, []Shield{one}},
		"switched off": {func(to ecs.Target, e ecs.Entity) { ecs.SetEnabled[Shield](to, e, false) }, []Shield{one}},
		"a prefab":     {func(to ecs.Target, e ecs.Entity) { ecs.Add(to, e, ecs.Prefab{}) }, []Shield{one}},
		"lingering":    {func(to ecs.Target, e ecs.Entity) { ecs.Add(to, e, Handle{}) }, []Shield{one}},
		"a prefab and back": {func(to ecs.Target, e ecs.Entity) {
			ecs.Add(to, e, ecs.Prefab{})
			ecs.Remove[ecs.Prefab](to, e)
		}, []Shield{one, one}},
		"removed and added": {func(to ecs.Target, e ecs.Entity) {
			ecs.Remove[Shield](to, e)
			ecs.Add(to, e, two)
		}, []Shield{one, two}},
		"removed and added while inactive": {func(to ecs.Target, e ecs.Entity) {
			ecs.SetActive(to, false, e)
			ecs.RemoveMany[Shield](to, []ecs.Entity{e})
			ecs.AddMany(to, []ecs.Entity{e}, two)
		}, []Shield{one, two}},
		"replaced in one change": {func(to ecs.Target, e ecs.Entity) {
			ecs.Apply(to, ecs.Change{Remove: []any{Shield{}}, Add: []any{two}}, e)
		}, []Shield{one, two}},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
				added, removed := ears[Shield](w, false)
				e := w.Spawn(one)
				test.change(to, e)
				flush()
				to.Destroy(e)
				flush()
				same(t, added.heard, test.want)
				same(t, removed.heard, test.want)
			})
		})
	}
}

func TestALeavingObserverReadsTheValuesAsOfItsCommand(t *testing.T) {
	for name, give := range map[string]func(*ecs.World, ecs.Target, ecs.Entity){
		"set":    func(w *ecs.World, to ecs.Target, e ecs.Entity) { ecs.Add(w, e, Value{1}); ecs.Set(to, e, Value{2}) },
		"gained": func(_ *ecs.World, to ecs.Target, e ecs.Entity) { ecs.Add(to, e, Value{2}) },
		"set while it is due to move": func(w *ecs.World, to ecs.Target, e ecs.Entity) {
			ecs.Add(w, e, Value{1})
			ecs.Add(to, e, Tag{})
			ecs.Set(to, e, Value{2})
		},
		"gained and modified": func(_ *ecs.World, to ecs.Target, e ecs.Entity) {
			ecs.Add(to, e, Value{1})
			ecs.Modify(to, e, 2, func(v *Value, by int) { v.N *= by })
		},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
				o, e := &ear[Value]{}, w.Spawn(Shield{})
				w.AddObserver("drop", ecs.OnRemove[Shield](), o)
				give(w, to, e)
				ecs.Remove[Shield](to, e)
				ecs.Modify(to, e, 10, func(v *Value, n int) { v.N += n })
				flush()
				same(t, o.heard, []Value{{2}})
				same(t, get[Value](t, w, e), Value{12})
			})
		})
	}
}

func TestAnObserverThatNeverFiresLeavesIdsAlone(t *testing.T) {
	run := func(observed bool) []uint64 {
		w := newWorld(t)
		if observed {
			ears[Lost](w, false)
		}
		prefab, crowd, cmd := w.Spawn(ecs.Prefab{}, Tag{}), w.SpawnN(200, Value{}), ecs.NewCommands(w)
		cmd.Destroy(crowd...)
		cmd.Instantiate(prefab)
		must(t, cmd.Playback())
		e, _ := ecs.NewQuery[having[Tag]](w).Single()
		return []uint64{w.Hash(), uint64(e)}
	}
	same(t, run(true), run(false))
}

// An observer that acts gets its entities in the same order, and rolls the same numbers.
func TestAnIdleObserverLeavesTheCallsOfAnotherAlone(t *testing.T) {
	for name, between := range map[string]func(ecs.Commands, ecs.Entity){
		"it reads what was gained": func(cmd ecs.Commands, e ecs.Entity) { ecs.Add(cmd, e, Score{}); ecs.Remove[Value](cmd, e) },
		"it waits for a value":     func(cmd ecs.Commands, e ecs.Entity) { ecs.Set(cmd, e, Value{1}); ecs.Remove[Value](cmd, e) },
	} {
		run := func(observed bool) uint64 {
			w := newWorld(t)
			w.AddObserver("heir", ecs.OnRemove[Shield](), &heir{})
			if observed {
				w.AddObserver("idle", ecs.OnRemove[Value](), &ear[Score]{})
			}
			cmd := ecs.NewCommands(w)
			for _, e := range slices.Backward(w.SpawnN(3, Value{}, Shield{})) {
				ecs.Remove[Shield](cmd, e)
				between(cmd, e)
			}
			must(t, cmd.Playback())
			return w.Hash()
		}
		if run(true) != run(false) {
			t.Errorf("%s: the hashes differ", name)
		}
	}
}

func TestAnObserversStateAndStreamFollowRestoreAndReset(t *testing.T) {
	w := newWorld(t, ecs.Seed(3))
	w.AddObserver("brand", ecs.OnAdd[Tag](), &brander{})
	start := snapshot(t, w)
	first := get[Brand](t, w, w.Spawn(Tag{}))
	w.Restore(start)
	same(t, get[Brand](t, w, w.Spawn(Tag{})), first)
	w.Reset(3)
	same(t, get[Brand](t, w, w.Spawn(Tag{})), first)
	w.Reset(4)
	other := get[Brand](t, w, w.Spawn(Tag{}))
	same(t, other.N, 1)
	same(t, other.Luck == first.Luck, false)
}

func TestEachObserverAndEachCallRollsAnew(t *testing.T) {
	w, rolls := newWorld(t), map[uint64]bool{}
	for _, name := range []string{"a", "b", "b"} {
		w.AddObserver(name, ecs.OnAdd[Tag](), observer(func(f *ecs.Rand, c ecs.Chunk) { rolls[f.For(c.Entities()[0]).Uint64()] = true }))
	}
	e := w.Spawn(Tag{})
	ecs.Remove[Tag](w, e)
	ecs.Add(w, e, Tag{})
	same(t, len(rolls), 6)
}

func TestOnlyPresentingObserversHearOfRestoreAndReset(t *testing.T) {
	w := newWorld(t)
	_, doomed := w.Spawn(Value{1}), w.Spawn(Value{2})
	saved := snapshot(t, w)
	w.Destroy(doomed)
	w.Spawn(Value{3})
	shown, hidden := ears[Value](w, true)
	added, removed := ears[Value](w, false)
	w.Restore(saved)
	same(t, shown.heard, []Value{{2}})
	same(t, hidden.heard, []Value{{3}})
	w.Reset(0)
	same(t, hidden.heard, []Value{{3}, {1}, {2}})
	same(t, len(added.heard)+len(removed.heard), 0)
}

func TestAnObserverIsRefusedWhatItCannotHave(t *testing.T) {
	w := newWorld(t)
	add := func(o interface{ Observe(ecs.Chunk) }) func() {
		return func() { w.AddObserver("o", ecs.OnSpawn(), o).SetPresentation(true) }
	}
	panics(t, add(&teller[ecs.Removed[Score]]{}), "an observer has no runs")
	panics(t, add(&teller[ecs.Receive[int]]{}), "an observer has no runs")
	panics(t, add(&teller[ecs.OrderChanged]{}), "an observer has no runs")
	panics(t, add(&teller[ecs.Changed[Value]]{}), "nor has a last run")
	panics(t, add(&teller[ecs.Added[Score]]{}), "nor has a last run")
	panics(t, add(&teller[ecs.Write[Value]]{}), "neither writes directly")
	panics(t, add(&teller[ecs.Reduce[int]]{}), "only a job has runs")
	panics(t, add(&teller[ecs.Commands]{}), "it would change the world during a restore")
	panics(t, add(&teller[ecs.Send[int]]{}), "it would change the world during a restore")
}

func TestAnObserversPanicWaitsForTheChangeAndTheOtherObservers(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		entities := w.SpawnN(300, Value{})
		w.AddObserver("fragile", ecs.OnRemove[Value](), observer(func(*idle, ecs.Chunk) { panic("oops") }))
		_, removed := ears[Value](w, false)
		panics(t, func() { to.Destroy(entities...); flush() }, "oops", `observer "fragile"`)
		same(t, []int{w.Len(), len(removed.heard)}, []int{0, 300})
		to.Spawn()
		flush()
		same(t, w.Len(), 1)
	})
}

func TestAChangeOfStateForEachEntityIsObservedInRuns(t *testing.T) {
	w := newWorld(t)
	entities := w.SpawnN(100, Value{1})
	take, cmd := logValues(w), ecs.NewCommands(w)
	for _, e := range entities {
		ecs.Add(cmd, e, Tag{})
		ecs.Remove[Value](cmd, e)
	}
	must(t, cmd.Playback())
	same(t, take(), []string{"remove 100x1"})
}
