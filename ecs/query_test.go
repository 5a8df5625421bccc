package ecs_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

func matches[Q any](w *ecs.World) []ecs.Entity {
	q, _ := any(ecs.NewQuery[Q](w)).(interface {
		AppendEntities([]ecs.Entity) []ecs.Entity
	})
	return sorted(q.AppendEntities(nil)...)
}

func TestTermsAndEnabledBits(t *testing.T) {
	w := newWorld(t)
	offWithTag, off, on, tag := w.Spawn(Shield{}, Tag{}), w.Spawn(Shield{}), w.Spawn(Shield{}), w.Spawn(Tag{})
	prefab := w.Spawn(Tag{}, ecs.Prefab{})
	ecs.SetEnabledMany[Shield](w, []ecs.Entity{offWithTag, off}, false)
	type anyOf struct {
		ecs.Query
		_ ecs.With[Shield] `ecs:"any"`
		_ ecs.With[Tag]    `ecs:"any"`
	}
	same(t, matches[anyOf](w), []ecs.Entity{offWithTag, on, tag})
	q := ecs.NewQuery[anyOf](w)
	same(t, []any{q.Count(), q.Contains(off), q.Contains(on), q.Contains(prefab)}, []any{3, false, true, false})
	same(t, matches[having[Shield]](w), []ecs.Entity{on})
	same(t, matches[having[ecs.Prefab]](w), []ecs.Entity{prefab})
	same(t, matches[struct {
		ecs.Query
		_ ecs.With[Shield] `ecs:"present"`
	}](w), []ecs.Entity{offWithTag, off, on})
	same(t, matches[struct {
		ecs.Query
		_ ecs.Without[Shield]
	}](w), []ecs.Entity{offWithTag, off, tag})
	same(t, matches[struct {
		ecs.Query
		_ ecs.Without[Shield]  `ecs:"present"`
		_ ecs.With[ecs.Prefab] `ecs:"optional"`
	}](w), []ecs.Entity{tag, prefab})
	same(t, matches[struct {
		anyOf
		_ ecs.With[Tag]   `ecs:"any=second"`
		_ ecs.With[Value] `ecs:"any=second"`
	}](w), []ecs.Entity{offWithTag, tag})
}

func TestOptionalFields(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Value{}, Shield{N: 4})
	bare := w.Spawn(Value{})
	q := ecs.NewQuery[struct {
		having[Value]
		Shield ecs.Read[Shield] `ecs:"optional"`
	}](w)
	var seen []any
	for c := range q.Chunks() {
		if seen = append(seen, q.Shield.IsEnabled(c, 0)); q.Shield.Has(c) {
			seen = append(seen, q.Shield.Read(c)[0].N)
		} else {
			panics(t, func() { q.Shield.Read(c) }, "has no Shield", "Has")
		}
	}
	_, found := q.Shield.Get(bare)
	same(t, append(seen, found), []any{true, 4, false, false})
}

type shieldedValues struct {
	ecs.Query
	Value  ecs.Write[Value]
	Shield ecs.Read[Shield]
}

// patchy has entities with Value i, whose shields are off at random, and returns the numbers of the others.
func patchy(w *ecs.World, n int) (on []int) {
	random := ecs.NewRandom(7)
	for i := range n {
		e := w.Spawn(Value{i}, Shield{N: i})
		if i < 256 || i >= 512 && random.IntN(2) == 0 { // one chunk all on, and one all off
			on = append(on, i)
		} else {
			ecs.SetEnabled[Shield](w, e, false)
		}
	}
	return on
}

func TestEveryLoopVisitsJustTheEnabledRows(t *testing.T) {
	w := newWorld(t)
	want, q := patchy(w, 1100), ecs.NewQuery[shieldedValues](w)
	var byChunk, each, each2, nth []int
	for c := range q.Chunks() {
		for i, e := range c.Entities() {
			byChunk = append(byChunk, q.Value.Read(c)[i].N)
			same(t, int(e.Index()), q.Shield.Read(c)[i].N)
		}
	}
	for v := range ecs.Each(q.Value) {
		each = append(each, v.N)
	}
	for v, shield := range ecs.Each2(q.Value, q.Shield) {
		each2 = append(each2, (v.N+shield.N)/2)
	}
	for i := -1; i <= len(want); i++ {
		if e, ok := q.Nth(i); ok {
			nth = append(nth, int(e.Index()))
		}
	}
	same(t, [][]int{byChunk, each, each2, nth}, [][]int{want, want, want, want})
	_, single := q.Single()
	same(t, []any{q.Count(), q.IsEmpty(), single}, []any{len(want), false, false})
}

func TestLoopsNestAndBreak(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(3, Value{1})
	q, sum := ecs.NewQuery[reading[Value]](w), 0
	for a := range ecs.Each(q.R) {
		for b := range ecs.Each(q.R) {
			sum += a.N * b.N
		}
		for range q.Chunks() {
			break
		}
	}
	for range ecs.Each2(q.R, q.R) {
		break
	}
	w.Spawn() // no loop is left open
	same(t, sum, 9)
}

func TestColumnsAreCopiedOutAndBackIn(t *testing.T) {
	w := newWorld(t)
	on, q := patchy(w, 700), ecs.NewQuery[shieldedValues](w)
	values := q.Value.AppendTo(nil)
	slices.Reverse(values)
	q.Value.CopyFrom(values)
	first, _ := q.Nth(0)
	same(t, get[Value](t, w, first).N, on[len(on)-1])
	panics(t, func() { q.Value.CopyFrom(values[1:]) }, "one for each")
}

func TestSortedShuffledAndPairs(t *testing.T) {
	w := newWorld(t)
	on, q := patchy(w, 600), ecs.NewQuery[shieldedValues](w)
	var descending []int
	for e, v := range ecs.Sorted(q.Value, func(a, b *Value) int { return cmp.Compare(b.N, a.N) }) {
		same(t, int(e.Index()), v.N)
		descending = append(descending, v.N)
	}
	slices.Reverse(descending)
	same(t, descending, on)

	shuffled := func(seed uint64) (order []int) {
		for _, v := range ecs.Shuffled(q.Shield, ecs.NewRandom(seed)) {
			order = append(order, v.N)
		}
		return order
	}
	same(t, shuffled(1), shuffled(1))
	same(t, slices.Equal(shuffled(1), shuffled(2)), false)
	same(t, slices.Sorted(slices.Values(shuffled(3))), on)

	pairs := map[[2]ecs.Entity]bool{}
	visits := 0
	for a, b := range ecs.Pairs(q.Value) {
		pairs[[2]ecs.Entity{min(a.Entity, b.Entity), max(a.Entity, b.Entity)}] = a.Value != b.Value
		visits++
	}
	same(t, []int{len(pairs), visits}, slices.Repeat([]int{len(on) * (len(on) - 1) / 2}, 2))
}

func TestLookupsFollowEntitiesAcrossFrames(t *testing.T) {
	w := newWorld(t)
	q, lookup := ecs.NewQuery[shieldedValues](w), ecs.NewLookup[Value](w)
	e := w.Spawn(Value{1}, Shield{})
	ecs.Add(w, e, Tag{})
	for range 100 { // until the first table has been given back
		step(t, w)
	}
	q.Value.Ref(e).N++
	ecs.SetEnabled[Shield](w, e, false)
	_, yielded := q.Value.Get(e)
	v, _ := lookup.Get(e)
	same(t, []any{v.N, yielded, q.Value.Ref(e) == nil, lookup.Has(e), lookup.IsEnabled(e)}, []any{2, false, true, true, true})
	w.Destroy(e)
	same(t, lookup.Has(e), false)
}

type breakShields struct {
	ecs.Query
	Shield ecs.Write[Shield]
}

func (j *breakShields) UpdateParallel(c ecs.Chunk) {
	for i, shield := range j.Shield.Read(c) {
		j.Shield.SetEnabled(c, i, shield.N%3 != 0)
	}
}

func TestBitsAreSwitchedFromAParallelJob(t *testing.T) {
	w := newWorld(t, ecs.Workers(4))
	on := patchy(w, 3000)
	before := ecs.OrderVersion[Shield](w)
	w.AddSystem("break", &breakShields{})
	step(t, w)
	same(t, count[Shield](w), len(slices.DeleteFunc(on, func(n int) bool { return n%3 == 0 })))
	same(t, ecs.OrderVersion[Shield](w), before)
}

func TestAChunkKeepsItsIDUntilItGoes(t *testing.T) {
	w := newWorld(t)
	entities, q := w.SpawnN(512, Value{}), ecs.NewQuery[having[Value]](w)
	locate := func(e ecs.Entity) ecs.Chunk { c, _, _ := q.Locate(e); return c }
	first, second := locate(entities[0]).ID(), locate(entities[511]).ID()
	same(t, first == second, false)
	ecs.AddAll(w, q, Tag{})
	same(t, []int{locate(entities[0]).ID(), locate(entities[511]).ID()}, []int{first, second})

	q.Advance()
	w.Destroy(entities[256:]...)
	heir := locate(w.Spawn(Value{}))
	same(t, heir.ID(), second)
	same(t, heir.OrderChanged(), true)
}
