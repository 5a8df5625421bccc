package ecs_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

func snapshot(t failer, w *ecs.World) ecs.Snapshot {
	t.Helper()
	s, err := w.Snapshot()
	must(t, err)
	return s
}

func TestAfterARestoreJobsHaveTheirOldUnseenChanges(t *testing.T) {
	w := newWorld(t)
	e := w.SpawnN(1024, Value{})
	simulation, screen := &watcher[Value]{}, &watcher[Value]{}
	w.AddSystem("simulation", simulation)
	w.AddSystem("screen", screen).SetPresentation(true)
	step(t, w)
	ecs.Set(w, e[0], Value{1}) // unseen at the snapshot
	s := snapshot(t, w)
	ecs.Set(w, e[300], Value{2}) // would share its number with that write, but for the snapshot
	ecs.Set(w, e[600], Value{3})
	step(t, w)
	version := w.Version()
	w.Restore(s)
	same(t, []any{s.Tick(), w.Tick(), w.Version().After(version), get[Value](t, w, e[300]).N}, []any{uint64(1), uint64(1), true, 0})
	step(t, w)
	same(t, []int{simulation.chunks, screen.chunks}, []int{1, 2})
	step(t, w)
	same(t, []int{simulation.chunks, screen.chunks}, []int{0, 0})
}

type counting struct {
	tally
	Total ecs.WriteRes[tally]
}

func (c *counting) Update() { c.n++; c.Total.Get().n += 10 }

func TestSnapshotsCoverTimeSaversAndIds(t *testing.T) {
	w := newWorld(t)
	counter, fixed := &counting{}, w.AddGroup("fixed", ecs.FixedStep(time.Second, 4))
	fixed.AddSystem("count", counter)
	must(t, w.Update(1500*time.Millisecond))
	s := snapshot(t, w)
	future := w.Spawn(Value{})
	must(t, w.Update(2200*time.Millisecond))
	w.Restore(s)
	same(t, []any{counter.n, ecs.Resource[tally](w).n, fixed.Remainder(), w.Alive(future)}, []any{1, 10, time.Second / 2, false})
	same(t, w.Spawn(), future)
}

func TestSnapshotsCopyReferencesOrRefuseThem(t *testing.T) {
	type notes struct {
		Words map[string][]int
		Font  *int `ecs:"immutable"`
	}
	w := newWorld(t)
	e := w.Spawn(notes{map[string][]int{"a": {1}}, new(7)}, []Item{{}, {}, {}, {A: 1}})
	s, hash := snapshot(t, w), w.Hash()
	for range 2 {
		ecs.Modify(w, e, 0, func(n *notes, _ int) { n.Words["a"][0]++ })
		items, _ := ecs.NewQuery[itemWriter](w).Items.Ref(e)
		items.Slice()[3].A++
		same(t, w.Hash() != hash, true)
		w.Restore(s)
		same(t, []any{get[notes](t, w, e).Words["a"][0], ecs.Elements[Item](w, e)[3].A, w.Hash()}, []any{1, 1, hash})
	}
	w.Spawn(boxed{})
	_, err := w.Snapshot()
	says(t, err, "boxed.P", "immutable")
}

func TestUnchangedChunksAreShared(t *testing.T) {
	w := newWorld(t)
	e := w.SpawnN(200_000, Position{}, Velocity{})
	snapshot(t, w)
	ecs.Set(w, e[0], Position{X: 1})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	snapshot(t, w)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<10 {
		t.Errorf("a snapshot of one changed block allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

// The constant is the same on every platform, whatever its word size and the order in which types were first used.
func TestTheHashIsPortable(t *testing.T) {
	type padded struct {
		Small bool
		Word  int
		Real  float32
		Text  string
		Ref   *Value
	}
	for _, first := range []any{Tag{}, Shield{}} {
		w := newWorld(t)
		w.Spawn(first)
		w.Reset(0)
		e := w.SpawnN(300, padded{true, -5, 1.5, "text", &Value{3}}, Shield{N: 1}, Team{N: 2}, []Item{{A: 1}}, Tag{})
		ecs.SetEnabled[Shield](w, e[7], false)
		ecs.Relate(w, e[1], e[2], Likes{N: 4})
		w.Destroy(e[9])
		same(t, w.Hash(), 17607059340450791699)
	}
}

type opening struct{}

func (*opening) OnStart(w *ecs.World) { w.SpawnN(5); ecs.Resource[tally](w).n++ }
func (*opening) Update()              {}

func TestAReplayFromBeforeTheFirstUpdateStartsAgain(t *testing.T) {
	w := newWorld(t)
	w.AddSystem("opening", &opening{})
	s := snapshot(t, w)
	step(t, w)
	w.Restore(s)
	step(t, w)
	same(t, []int{w.Len(), ecs.Resource[tally](w).n}, []int{5, 1})
}

func TestTheHashDependsOnNoAddressOrMapOrder(t *testing.T) {
	type node struct {
		N    int
		Next *node
	}
	type graph struct {
		Nodes map[int]*node
		Boxed any
	}
	hash := func(last int) uint64 {
		w := ecs.NewWorld(ecs.Workers(1))
		defer w.Close()
		a, b := &node{N: 1}, &node{N: last}
		a.Next, b.Next = b, a
		w.Spawn(graph{map[int]*node{1: a, 2: b, 3: a}, map[*node]string{a: "a", b: "b"}})
		return w.Hash()
	}
	want := hash(2)
	for range 100 {
		same(t, hash(2), want)
	}
	same(t, hash(3) == want, false)
}
