package ecs_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/scene"
)

// entitiesByValue lists the entities that an index of Value should have.
func entitiesByValue(w *ecs.World) map[int][]ecs.Entity {
	all := map[int][]ecs.Entity{}
	q := ecs.NewQuery[struct {
		reading[Value]
		_ ecs.With[ecs.Inactive] `ecs:"optional"`
	}](w)
	for _, e := range q.AppendEntities(nil) {
		v, _ := q.R.Get(e)
		all[v.N] = append(all[v.N], e)
	}
	for _, entities := range all {
		slices.Sort(entities)
	}
	return all
}

func checkIndex(t *testing.T, w *ecs.World, index ecs.Index[Value, int]) {
	t.Helper()
	want, shared := entitiesByValue(w), false
	for key := range upheavalValues {
		first, ok := index.Get(key)
		if got := index.AppendEntities(nil, key); !slices.Equal(got, want[key]) || index.Count(key) != len(got) || ok != (len(got) > 0) || ok && first != got[0] {
			t.Fatalf("key %d: got %v, first %v; want %v", key, got, first, want[key])
		}
		shared = shared || len(want[key]) > 1
	}
	same(t, index.Duplicate() != nil, shared)
}

// kin is a parallel job that writes the keys which it looks up.
type kin struct {
	writing[Value]
	Index ecs.Index[Value, int]
}

func (k *kin) UpdateParallel(c ecs.Chunk) {
	if c.Entities()[0].Index()%3 == 0 {
		for i, v := range k.W.Read(c) {
			k.W.Put(c, i, Value{(v.N + k.Index.Count((v.N+1)%upheavalValues)) % upheavalValues})
		}
	}
}

func TestAnIndexAgreesWithBruteForceAfterAnyWrite(t *testing.T) {
	types := scene.Types{
		"value": Value{}, "tag": Tag{}, "shield": Shield{}, "team": Team{}, "score": Score{},
		"aim": Aim{}, "tether": Tether{}, "handle": Handle{}, "likes": Likes{}, "under": Under{},
	}
	run := func(seed, workers int, watched bool) uint64 {
		w := ecstest.NewWorld(t, ecs.Workers(workers))
		u := newUpheaval(w)
		u.seed(seed, 0)
		u.spawn(5)
		index := ecs.NewIndex[Value, int](w)
		w.AddSystem("kin", &kin{})
		var saved ecs.Snapshot
		var checkpoint *scene.Checkpoint
		for i := range 120 {
			u.change(t)
			switch i % 40 {
			case 10:
				saved, _ = w.Snapshot()
				checkpoint, _ = scene.CaptureCheckpoint(w, types)
			case 15, 30:
				w.Restore(saved)
			case 25:
				_, err := checkpoint.Load(w, types)
				must(t, err)
			case 38:
				w.Reset(1)
			case 5, 12, 20, 35:
				step(t, w)
			}
			if u.dice.IntN(3) > 0 && watched {
				checkIndex(t, w, index)
			}
		}
		return w.Hash()
	}
	for seed := range 10 {
		same(t, run(seed, 4, false), run(seed, 1, true))
	}
}

func TestAnIndexIsRightInsideObservers(t *testing.T) {
	w := ecstest.NewWorld(t)
	e := w.Spawn(Value{1}, Tag{})
	seer := &keySeer{}
	w.AddObserver("seer", ecs.OnRemove[Tag](), seer)
	w.AddObserver("greeter", ecs.OnAdd[Shield](), &keySeer{})
	ecs.NewIndex[Value, int](w).Get(1)
	cmd := ecs.NewCommands(w)
	ecs.Add(cmd, e, Shield{})
	ecs.Set(cmd, e, Value{2})
	ecs.Remove[Tag](cmd, e)
	must(t, cmd.Playback())
	same(t, seer.found, []ecs.Entity{e})
}

type keySeer struct {
	Index ecs.Index[Value, int]
	found []ecs.Entity
}

func (s *keySeer) Observe(ecs.Chunk) { s.found = s.Index.AppendEntities(s.found, 2) }

type rekeying struct {
	writing[Value]
	Index ecs.Index[Value, int]
}

// A pointer or a slice is handed out before it is written through, and look-ups may come between.
func TestAnIndexSeesWritesThroughWhatWasHandedOutEarlier(t *testing.T) {
	rekey := func(q *rekeying) {
		entities := q.AppendEntities(nil)
		for v := range ecs.Each(q.W) {
			e, was := entities[0], v.N
			entities = entities[1:]
			q.Index.Get(was)
			v.N += 10_000
			if got, _ := q.Index.Get(v.N); got != e || q.Index.Count(was) != 0 {
				t.Fatalf("in a loop: %v for %v", got, e)
			}
		}
		a, _ := q.Nth(0)
		b, _ := q.Nth(500)
		x, y := q.W.Ref(a), q.W.Ref(b)
		q.Index.Get(0)
		*x, *y = *y, *x
		if got, _ := q.Index.Get(x.N); got != a {
			t.Fatalf("after a swap: %v for %v", got, a)
		}
		var kept []*Value
		for _, e := range q.AppendEntities(nil) {
			kept = append(kept, q.W.Ref(e))
		}
		q.Index.Get(0)
		for _, v := range kept {
			v.N++
		}
	}
	for _, inJob := range []bool{false, true} {
		w := ecstest.NewWorld(t)
		for i := range 700 {
			w.Spawn(Value{2 * i})
		}
		q := ecs.NewQuery[rekeying](w)
		if inJob {
			w.AddSystem("rekey", job(rekey))
			step(t, w)
		} else {
			rekey(q)
			q.Advance()
		}
		for _, e := range q.AppendEntities(nil) {
			if got, _ := q.Index.Get(get[Value](t, w, e).N); got != e {
				t.Fatalf("afterwards: %v for %v", got, e)
			}
		}
	}
}

func TestADuplicateIsReportedWithBothEntities(t *testing.T) {
	w := ecstest.NewWorld(t)
	runs := 0
	w.AddSystem("users", job(func(*struct {
		Index ecs.Index[Value, int] `ecs:"unique"`
	}) {
		runs++
	}))
	first := w.Spawn(Value{7}, ecs.Name("first"))
	w.Spawn(Value{7}, ecs.Prefab{})
	step(t, w)
	second := w.Spawn(Value{7}, ecs.Name("second"))
	err := w.Update(time.Second)
	var duplicate *ecs.DuplicateError
	if !errors.As(err, &duplicate) || duplicate.First != first || duplicate.Second != second || duplicate.Key != 7 {
		t.Fatalf("got %v", err)
	}
	says(t, err, `"users"`, `"first"`, `"second"`, "Value.N 7")
	ecs.Set(w, second, Value{8})
	step(t, w)
	same(t, runs, 3)
}

type Seat struct {
	ecs.Enableable
	Row, Column int
	Price       struct{ Euros float64 }
}

func TestWhatCanBeAKey(t *testing.T) {
	w := ecstest.NewWorld(t)
	a := w.Spawn(ecs.Name("a"), Team{N: 3}, ecs.Off(Seat{Row: 1, Column: 2}))
	b := w.Spawn(Team{N: 3}, Seat{Row: 2, Column: 1, Price: struct{ Euros float64 }{math.NaN()}})
	q := ecs.NewQuery[struct {
		ecs.Query
		Name   ecs.Index[ecs.Name, ecs.Name]
		Team   ecs.Index[Team, int]
		Column ecs.Index[Seat, int] `ecs:"key=Column"`
		Seat   ecs.Index[Seat, Seat]
		Price  ecs.Index[Seat, float64]
	}](w)
	same(t, q.Name.AppendEntities(nil, "a"), []ecs.Entity{a})
	same(t, q.Team.AppendEntities(nil, 3), []ecs.Entity{a, b})
	same(t, q.Column.AppendEntities(nil, 1), []ecs.Entity{b})
	same(t, q.Seat.AppendEntities(nil, Seat{Row: 1, Column: 2}), []ecs.Entity{a})
	same(t, q.Price.Count(math.NaN()), 0)
	ecs.Set(w, b, Seat{})
	ecs.Set(w, a, Team{N: 4})
	same(t, q.Price.AppendEntities(nil, 0), []ecs.Entity{a, b})
	same(t, q.Team.AppendEntities(nil, 3), []ecs.Entity{b})

	panics(t, func() { ecs.NewIndex[Seat, int](w) }, "several fields", "Row, Column", `ecs:"key=Row"`, `add ",key=Row" inside`)
	panics(t, func() { ecs.NewIndex[Seat, string](w) }, "no field of type string")
	panics(t, func() { ecs.NewIndex[Seat, any](w) }, "interfaces")
	panics(t, func() { ecs.NewIndex[Item, int](w) }, "buffer")
	panics(t, func() { ecs.NewIndex[Extent, int](w) }, "chunk")
	panics(t, func() { ecs.Index[Value, int]{}.Get(1) }, "not bound")
}

func TestAnIndexIsEmptyOnceItsWorldHasBeenMerged(t *testing.T) {
	w, other := ecstest.NewWorld(t), ecstest.NewWorld(t)
	other.SpawnN(300, Value{1})
	here, there := ecs.NewIndex[Value, int](w), ecs.NewIndex[Value, int](other)
	same(t, []int{here.Count(1), there.Count(1)}, []int{0, 300})
	_, err := w.Merge(other)
	must(t, err)
	same(t, []int{here.Count(1), there.Count(1)}, []int{300, 0})
}

func TestAJobCannotUseAnotherIndexThanItsOwn(t *testing.T) {
	w := ecstest.NewWorld(t)
	index := ecs.NewIndex[Value, int](w)
	w.AddSystem("sly", job(func(*struct{}) { index.Get(1) }))
	panics(t, func() { step(t, w) }, "make it a field of the job")
}

type renumbering struct {
	rekeying
	_ ecs.Without[Shield]
}

func TestAnIndexSeesWritesInEveryKindOfLoop(t *testing.T) {
	var advance func()
	loops := map[string]func(q *renumbering, body func(*Value)){
		"scattered rows": func(q *renumbering, body func(*Value)) {
			for v := range ecs.Each(q.W) {
				body(v)
			}
		},
		"pointers besides": func(q *renumbering, body func(*Value)) {
			first, _ := q.Nth(0)
			for c, rows := range q.Rows() {
				values := q.W.Write(c)
				for i := range rows.In(c) {
					q.W.Ref(first)
					body(&values[i])
				}
			}
		},
		"sorted": func(q *renumbering, body func(*Value)) {
			for _, v := range ecs.Sorted(q.W, func(a, b *Value) int { return b.N - a.N }) {
				body(v)
			}
		},
		"pairs": func(q *renumbering, body func(*Value)) {
			n := 0
			for a, b := range ecs.Pairs(q.W) {
				n++
				if n%97 < 2 { // two in a row, so that a look-up has come since the chunk was entered
					body(a.Value)
					body(b.Value)
				}
			}
		},
		"values around an inner loop": func(q *renumbering, body func(*Value)) {
			for outer := range ecs.Each(q.W) {
				for range ecs.Each(q.W) {
					continue
				}
				body(outer)
			}
		},
		"slices around an inner loop": func(q *renumbering, body func(*Value)) {
			for c, rows := range q.Rows() {
				outer := q.W.Write(c)
				for inner := range q.Chunks() {
					body(&q.W.Write(inner)[0])
				}
				for i := range rows.In(c) {
					body(&outer[i])
				}
			}
		},
		"sorted, with many pointers besides": func(q *renumbering, body func(*Value)) {
			others := q.AppendEntities(nil)[:8]
			for _, v := range ecs.Sorted(q.W, func(a, b *Value) int { return b.N - a.N }) {
				for _, e := range others {
					q.W.Ref(e)
				}
				body(v)
			}
		},
		"a pointer around a shuffle": func(q *renumbering, body func(*Value)) {
			first, _ := q.Nth(0)
			kept := q.W.Ref(first)
			for range ecs.Shuffled(q.W, ecs.NewRandom(1)) {
				body(kept)
			}
		},
		"values, while another query advances": func(q *renumbering, body func(*Value)) {
			for v := range ecs.Each(q.W) {
				advance()
				body(v)
			}
		},
		"sorted, while another query advances": func(q *renumbering, body func(*Value)) {
			for _, v := range ecs.Sorted(q.W, func(a, b *Value) int { return b.N - a.N }) {
				advance()
				body(v)
			}
		},
		"shuffled": func(q *renumbering, body func(*Value)) {
			for _, v := range ecs.Shuffled(q.W, ecs.NewRandom(1)) {
				body(v)
			}
		},
	}
	for name, loop := range loops {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for i := range 700 {
				ecs.SetEnabled[Shield](w, w.Spawn(Value{i}, Shield{}), i%3 == 0)
			}
			missed := 0
			renumber := func(q *renumbering) {
				loop(q, func(v *Value) {
					before := q.Index.Count(v.N + 1000)
					v.N += 1000
					missed += before + 1 - q.Index.Count(v.N)
				})
			}
			advance = ecs.NewQuery[having[Tag]](w).Advance
			renumber(ecs.NewQuery[renumbering](w))
			advance = func() {} // a job may not
			w.AddSystem("renumber", job(renumber))
			step(t, w)
			same(t, missed, 0)
		})
	}
}

func TestAnIndexIsRightAfterALoopThatItCouldNotFollow(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(600, Value{})
	q := ecs.NewQuery[writing[Value]](w)
	var index ecs.Index[Value, int]
	for c := range q.Chunks() {
		values := q.W.Write(c)
		index = ecs.NewIndex[Value, int](w)
		index.Get(1)
		ecs.NewQuery[having[Tag]](w).Advance()
		for i := range values {
			values[i].N = 1
		}
	}
	same(t, index.Count(1), 600)
	for a, b := range ecs.Pairs(q.W) {
		if a.Value.N == 1 {
			index.Get(2)
		}
		a.Value.N, b.Value.N = 2, 2
	}
	same(t, index.Count(2), 600)
}

func TestAnIndexThatWasMadeInOneLoopIsRightInTheNext(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(600, Value{})
	q := ecs.NewQuery[writing[Value]](w)
	var index ecs.Index[Value, int]
	for c := range q.Chunks() {
		values := q.W.Write(c)
		index = ecs.NewIndex[Value, int](w)
		index.Get(1)
		values[0].N = 1
	}
	for range q.Chunks() {
		same(t, index.Count(1), 3)
	}
}

// keepPointers takes more pointers than an index watches, and then has it catch up.
func keepPointers(q *rekeying) (kept []*Value) {
	for _, e := range q.AppendEntities(nil) {
		kept = append(kept, q.W.Ref(e))
	}
	q.Index.Get(0)
	return kept
}

func TestAnUpdateWithoutJobsShowsAnIndexEveryWrite(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(700, Value{})
	q := ecs.NewQuery[rekeying](w)
	keepPointers(q)[0].N = 1
	step(t, w)
	same(t, q.Index.Count(1), 1)
}

type rekeyingAround struct {
	having[Tag]
	Keys  rekeying
	first *Value `ecs:"unchecked"`
	Seen  ecs.Reduce[int]
	Total ecs.WriteRes[Value]
}

func (j *rekeyingAround) BeginParallel() {
	j.first = keepPointers(&j.Keys)[0]
	j.first.N = 1
}

func (j *rekeyingAround) UpdateParallel(c ecs.Chunk) { *j.Seen.For(c) = j.Keys.Index.Count(1) }

func (j *rekeyingAround) EndParallel() {
	j.first.N = 2
	for n := range j.Seen.All() {
		j.Total.Get().N += n
	}
}

func TestWorkersSeeEveryWriteOfBeginParallel(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(700, Value{})
	w.Spawn(Tag{})
	total, index := ecs.Resource[Value](w), ecs.NewIndex[Value, int](w)
	w.AddSystem("rekey", &rekeyingAround{})
	step(t, w)
	same(t, []int{total.N, index.Count(2)}, []int{1, 1})
}

func TestALookUpInTheMiddleOfAPlaybackLeavesAnIndexRight(t *testing.T) {
	w := newWorld(t)
	e, index, cmd := w.Spawn(), ecs.NewIndex[Value, int](w), ecs.NewCommands(w)
	ecs.Add(cmd, e, Score{})
	ecs.Modify(cmd, e, 0, func(*Score, int) { index.Get(7) })
	ecs.NewArchetype[struct{ Value }](w).Spawn(cmd, struct{ Value }{Value{7}})
	must(t, cmd.Playback())
	same(t, index.Count(7), 1)
}

func TestTheLowestEntityWithAKeyCanBeTakenUntilNoneIsLeft(t *testing.T) {
	w := newWorld(t)
	free, index := w.SpawnN(1000, Value{}), ecs.NewIndex[Value, int](w)
	for i, want := range free {
		e, _ := index.Get(0)
		same(t, []any{e, index.Count(0)}, []any{want, len(free) - i})
		ecs.Set(w, e, Value{1})
	}
	same(t, index.AppendEntities(nil, 1), free)
}

// The readers run at once, and whichever comes first brings the index up to date.
func TestJobsShareAnIndex(t *testing.T) {
	type reader struct {
		having[Value]
		via[Aim, toChangedTagged]
		ByAim ecs.Index[Aim, ecs.Entity] `ecs:"prefabs"`
	}
	w := newWorld(t, ecs.Workers(4))
	hubs := w.SpawnN(2, Value{}, Tag{})
	w.SpawnN(2000, Value{}, Aim{})
	w.AddSystem("turn", job(func(q *writing[Aim]) {
		for aim := range ecs.Each(q.W) {
			aim.At = hubs[1-max(slices.Index(hubs, aim.At), 0)]
		}
	}))
	for range 4 {
		w.AddSystem("read", job(func(q *reader) {
			first, _ := q.Nth(0)
			c, row, _ := q.Locate(first)
			if n := q.ByAim.Count(q.J.Target(c, row)); n != 2000 || q.Count() != n {
				t.Errorf("the index has %d and the join %d", n, q.Count())
			}
		}))
	}
	for range 10 {
		step(t, w)
	}
}
