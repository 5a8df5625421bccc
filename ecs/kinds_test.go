package ecs_test

import (
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

func teamOf(w *ecs.World, n int) []ecs.Entity {
	q := ecs.NewQuery[teams](w)
	q.Team.Only(Team{N: n})
	return sorted(q.AppendEntities(nil)...)
}

func TestASharedValueHasOneIdentity(t *testing.T) {
	type Layer struct {
		ecs.Shared
		N int
	}
	w := newWorld(t)
	e1, e2, e3, e4 := w.Spawn(Team{}), w.Spawn(Team{N: 3}), w.Spawn(Team{N: 5}), w.Spawn(Layer{N: 5})
	cmd := ecs.NewCommands(w)
	ecs.Set(cmd, e2, Team{N: 0})
	ecs.Add(cmd, e2, Tag{})
	must(t, cmd.Playback())
	same(t, teamOf(w, 0), []ecs.Entity{e1, e2})
	same(t, teamOf(w, 5), []ecs.Entity{e3})
	same(t, teamOf(w, 9), nil)
	same(t, ecs.SharedValues[Team](w), []Team{{N: 0}, {N: 5}})
	layers := ecs.NewQuery[struct {
		ecs.Query
		Layer ecs.ReadShared[Layer]
	}](w)
	layers.Layer.Only(Layer{N: 5})
	same(t, layers.AppendEntities(nil), []ecs.Entity{e4})
}

func TestSharedValuesAreComparedByContent(t *testing.T) {
	type Look struct {
		ecs.Shared
		Flag  bool
		Shine float64
		Name  string
		Ramp  []int16
		Knobs map[string]int
	}
	w := newWorld(t)
	ramp := []int16{1, 2}
	first := w.Spawn(Look{Name: "ab", Ramp: ramp})
	w.Spawn(Look{Name: string([]byte("ab")), Ramp: []int16{1, 2}, Shine: math.Copysign(0, -1)})
	w.SpawnN(2, Look{Shine: math.NaN(), Knobs: map[string]int{"a": 1, "b": 2}})
	w.Spawn(Look{Shine: math.NaN(), Knobs: map[string]int{"a": 1, "b": 2}})
	ramp[0] = 9 // the world has its own copy
	same(t, len(ecs.SharedValues[Look](w)), 2)
	same(t, get[Look](t, w, first).Ramp, []int16{1, 2})
}

func TestChunkComponentsStayWithTheirChunkUntilItMergesOrSplits(t *testing.T) {
	w := newWorld(t)
	entities := w.SpawnN(600, Value{}, Extent{})
	q := ecs.NewQuery[struct {
		ecs.Query
		Extent ecs.WriteChunk[Extent]
	}](w)
	extents := func() (all []int) {
		for c := range q.Chunks() {
			all = append(all, q.Extent.Read(c).Max)
		}
		return all
	}
	for c := range q.Chunks() {
		q.Extent.Write(c).Max = c.Len()
	}
	ecs.AddAll(w, q, Tag{})
	same(t, extents(), []int{256, 256, 88})
	same(t, get[Extent](t, w, entities[599]).Max, 88)
	w.Destroy(entities[:200]...)
	same(t, extents(), []int{0, 256})
	ecs.AddMany(w, entities[256:266], Lost{}) // a split
	same(t, extents(), []int{0, 0, 0})
}

func TestCleanupComponentsOutliveDestroy(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e := w.Spawn(Value{1}, Handle{N: 2})
		to.Instantiate(e)
		to.Destroy(e)
		flush()
		same(t, []bool{w.Alive(e), ecs.Has[Value](w, e), ecs.Has[ecs.Destroyed](w, e)}, []bool{true, false, true})
		same(t, []int{count[Handle](w), count[Value](w), get[Handle](t, w, e).N}, []int{1, 1, 2})
		panics(t, func() { ecs.Add(w, e, Tag{}) }, "lingers")
		ecs.Remove[Handle](to, e)
		flush()
		same(t, w.Alive(e), false)
	})
}

func TestSingletonsAndResources(t *testing.T) {
	w := newWorld(t)
	_, found := ecs.Singleton[Value](w)
	same(t, found, false)
	w.Spawn(Value{-1}, ecs.Prefab{})
	e := ecs.SetSingleton(w, Value{1})
	same(t, ecs.SetSingleton(w, Value{2}), e)
	*ecs.Resource[map[string]int](w) = map[string]int{}
	type fields struct {
		Rules  reading[Value]
		Totals ecs.WriteRes[map[string]int]
	}
	w.AddSystem("copy", job(func(f *fields) {
		v, _ := f.Rules.R.Single()
		(*f.Totals.Get())["value"] = v.N
	}))
	step(t, w)
	same(t, *ecs.Resource[map[string]int](w), map[string]int{"value": 2})
	w.Spawn(Value{3})
	panics(t, func() { ecs.Singleton[Value](w) }, "more than one")
}

type itemWriter struct {
	ecs.Query
	Items ecs.WriteBuffer[Item]
}

func TestBuffersMoveWholeElements(t *testing.T) {
	for _, spilled := range []bool{false, true} {
		w := newWorld(t)
		a, b, c := Item{A: 1000, B: 2000}, Item{A: 3000, B: 4000}, Item{A: 5000, B: 6000}
		e := w.Spawn([]Item{a, b, c})
		items, _ := ecs.NewQuery[itemWriter](w).Items.Ref(e)
		if spilled {
			items.Append(items.Slice()...)
			same(t, items.Slice(), []Item{a, b, c, a, b, c})
			items.Resize(3)
		}
		items.SwapRemove(0)
		same(t, items.Slice(), []Item{c, b})
		items.Insert(1, a)
		items.Remove(0)
		items.Resize(5)
		ecs.Add(w, e, Tag{})
		same(t, ecs.Elements[Item](w, e), []Item{a, b, {}, {}, {}})
	}
}

func TestBuffersInChunks(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(300, Item{A: 1})
	q := ecs.NewQuery[itemWriter](w)
	var lengths []int
	for c := range q.Chunks() {
		for i := range c.Len() {
			q.Items.At(c, i).Resize(1 + i%6)
			lengths = append(lengths, len(q.Items.Read(c).At(i)))
		}
	}
	same(t, lengths[:8], []int{1, 2, 3, 4, 5, 6, 1, 2})
	for c := range q.Chunks() {
		panics(t, func() { q.Items.Read(c).At(c.Len()) }, "out of range")
	}
}

func TestCopiesOwnTheirSlices(t *testing.T) {
	type walker struct{ Path Path }
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		path := Path{[]int{0}}
		prefab := w.Spawn(Path{[]int{0}}, ecs.Prefab{})
		w.SpawnN(3, path)
		ecs.AddMany(to, w.SpawnN(300, Tag{}), path)
		w.SpawnN(3, Value{})
		ecs.AddAll(to, ecs.NewQuery[having[Value]](w), path)
		ecs.InstantiateN(to, prefab, 2)
		ecs.InstantiateN(to, prefab, 100)
		ecs.NewArchetype[walker](w).SpawnN(to, 2, walker{path})
		ecs.NewArchetype[walker](w).SpawnN(to, 100, walker{path})
		flush()
		q := ecs.NewQuery[writing[Path]](w)
		for p := range ecs.Each(q.W) {
			p.Steps[0]++
		}
		same(t, q.W.AppendTo(nil), slices.Repeat([]Path{{[]int{1}}}, 510))
		same(t, []int{path.Steps[0], get[Path](t, w, prefab).Steps[0]}, []int{0, 0})
	})
}

type digits[A, B, C, D any] struct{ N int8 }

func ofFour[A, B, C any]() []any {
	return []any{digits[A, B, C, int8]{}, digits[A, B, C, int16]{}, digits[A, B, C, int32]{}, digits[A, B, C, int64]{}}
}

func ofSixteen[A, B any]() []any {
	return slices.Concat(ofFour[A, B, int8](), ofFour[A, B, int16](), ofFour[A, B, int32](), ofFour[A, B, int64]())
}

func ofSixtyFour[A any]() []any {
	return slices.Concat(ofSixteen[A, int8](), ofSixteen[A, int16](), ofSixteen[A, int32](), ofSixteen[A, int64]())
}

func TestHundredsOfComponentTypes(t *testing.T) {
	w := newWorld(t)
	values := slices.Concat(ofSixtyFour[int8](), ofSixtyFour[int16](), ofSixtyFour[int32](), ofSixtyFour[int64](), ofSixtyFour[int]())
	all := w.Spawn(values...)
	for i, v := range values {
		w.Spawn(v, Value{i})
	}
	ecs.Set(w, all, digits[int, int64, int64, int64]{N: 7})
	ecs.Remove[digits[int8, int8, int8, int8]](w, all)
	same(t, []int{count[Value](w), count[digits[int, int8, int8, int8]](w), int(get[digits[int, int64, int64, int64]](t, w, all).N)}, []int{320, 2, 7})
}

func TestComponentsThatAreOnePointerWide(t *testing.T) {
	type (
		marked struct {
			ecs.Enableable
			P *int
		}
		array [1]*int
		index map[int]int
	)
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		to.Spawn(marked{P: new(1)}, array{new(2)}, index{0: 3}, boxed{})
		flush()
		e, _ := ecs.NewQuery[having[index]](w).Single()
		same(t, []any{*get[marked](t, w, e).P, *get[array](t, w, e)[0], get[index](t, w, e)[0], get[boxed](t, w, e).P == nil}, []any{1, 2, 3, true})
	})
}
