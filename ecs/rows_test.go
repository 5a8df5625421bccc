package ecs_test

import (
	"maps"
	"testing"

	"github.com/weft/weft/ecs"
)

type (
	lit struct {
		ecs.Enableable
		N int
	}
	awake struct{ ecs.Enableable }
)

// scatter fills a world with archetypes of many sizes, whose bits are on at various rates.
func scatter(w *ecs.World, seed uint64) (entities []ecs.Entity) {
	random := ecs.NewRandom(seed)
	for i, n := range []int{1, 63, 64, 65, 256, 700, 2000} {
		for _, e := range w.SpawnN(n, Value{}, awake{}, Team{N: i}) {
			ecs.Set(w, e, Value{int(e.Index())})
			ecs.SetEnabled[awake](w, e, random.IntN(100) < []int{50, 99, 100, 2}[i%4])
			if i%3 > 0 {
				ecs.Add(w, e, lit{N: int(e.Index())})
				ecs.SetEnabled[lit](w, e, random.IntN(2) == 0)
			}
			entities = append(entities, e)
		}
	}
	return entities
}

// sleepers notes what it finds in each entity that is awake: its light, or -1.
type sleepers struct {
	ecs.Query
	Value ecs.Write[Value]
	Lit   ecs.Write[lit] `ecs:"optional"`
	_     ecs.With[awake]
}

func (j *sleepers) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	values, lights := j.Value.Write(c), j.Lit.WriteOptional(c)
	for i, e := range rows.In(c) {
		if values[i].N != int(e.Index()) {
			panic("the row is another entity's")
		}
		values[i].N = -1
		if light := lights.At(i); light != nil {
			values[i].N, light.N = light.N, -2
		}
	}
}

func TestRowsVisitJustWhatMatches(t *testing.T) {
	for name, pass := range map[string]func(*testing.T, *ecs.World){
		"loop": func(_ *testing.T, w *ecs.World) {
			q := ecs.NewQuery[sleepers](w)
			for c, rows := range q.Rows() {
				q.UpdateParallel(c, rows)
			}
		},
		"job": func(t *testing.T, w *ecs.World) { w.AddSystem("wake", &sleepers{}); step(t, w) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, ecs.Workers(3))
			entities := scatter(w, 1)
			pass(t, w)
			for _, e := range entities {
				value, light := int(e.Index()), int(e.Index())
				switch on := ecs.IsEnabled[awake](w, e); {
				case on && ecs.IsEnabled[lit](w, e):
					light = -2
				case on:
					value = -1
				}
				same(t, get[Value](t, w, e).N, value)
				if got, ok := ecs.Get[lit](w, e); ok {
					same(t, got.N, light)
				}
			}
		})
	}
}

func TestRowsAgreeWithChunksUnderFilters(t *testing.T) {
	w := newWorld(t)
	entities := scatter(w, 2)
	ecs.AddMany(w, entities, Score{})
	q := ecs.NewQuery[struct {
		ecs.Query
		Team ecs.ReadShared[Team]
		_    ecs.Without[lit]
		_    ecs.ChangedEntity[Score]
	}](w)
	q.Advance()
	for i := 0; i < len(entities); i += 3 {
		ecs.Set(w, entities[i], Score{N: 1})
	}
	for team := range 7 {
		q.Team.Only(Team{N: team})
		var got []ecs.Entity
		total := 0
		for c, rows := range q.Rows() {
			total += rows.Len()
			for _, e := range rows.In(c) {
				got = append(got, e)
			}
		}
		same(t, got, q.AppendEntities(nil))
		same(t, total, q.Count())
	}
}

func TestLeavingRowsEarlyUnlocksTheWorld(t *testing.T) {
	w := newWorld(t)
	scatter(w, 3)
	q := ecs.NewQuery[having[awake]](w)
	for c, rows := range q.Rows() {
		for _, e := range rows.In(c) {
			panics(t, func() { w.Destroy(e) }, "inside a loop")
			break
		}
		break
	}
	w.DestroyAll(q)
	same(t, q.Count(), 0)
}

func TestOptionalAndEnabledCountFromTheRun(t *testing.T) {
	w := newWorld(t)
	scatter(w, 4)
	q := ecs.NewQuery[struct {
		ecs.Query
		Lit     ecs.Read[lit] `ecs:"optional"`
		Present ecs.Read[lit] `ecs:"optional,present"`
		Value   ecs.Read[Value]
		_       ecs.With[awake] // which cuts chunks into runs that start anywhere
	}](w)
	for c := range q.Chunks() {
		lights, present := q.Lit.ReadOptional(c), q.Present.ReadOptional(c)
		var on, all ecs.Rows
		for i, e := range c.Entities() {
			all.Add(i)
			if ecs.IsEnabled[lit](w, e) {
				on.Add(i)
			}
			same(t, lights.At(i) != nil, on.Has(i))
			same(t, q.Lit.IsEnabled(c, i), on.Has(i))
			same(t, present.At(i) != nil, ecs.Has[lit](w, e))
			if light := present.At(i); light != nil {
				same(t, light.N, int(e.Index()))
			}
		}
		same(t, q.Lit.Enabled(c), on)
		same(t, q.Value.Enabled(c), all)
	}
}

func TestWriteOptionalMarksNoChangeWhereAllAreMissing(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(10, Value{})
	w.SpawnN(10, Value{}, ecs.Off(lit{}))
	w.SpawnN(10, Value{}, lit{}, Tag{})
	q := ecs.NewQuery[struct {
		ecs.Query
		Lit ecs.Write[lit] `ecs:"optional"`
	}](w)
	q.Advance()
	var marked []bool
	for c := range q.Rows() {
		before := q.Lit.Version(c)
		q.Lit.WriteOptional(c)
		marked = append(marked, q.Lit.Version(c) > before)
	}
	same(t, marked, []bool{false, false, true})
}

func TestSetEnabledRowsIsSetEnabledForEach(t *testing.T) {
	type switches struct {
		ecs.Query
		Lit ecs.Write[lit] `ecs:"optional"`
		_   ecs.With[awake]
	}
	outcome := func(set func(*switches, ecs.Chunk, ecs.Rows, bool)) (hash uint64, changed map[ecs.Entity]bool) {
		w, random := newWorld(t), ecs.NewRandom(5)
		scatter(w, 5)
		q := ecs.NewQuery[switches](w)
		q.Advance()
		apply := func(c ecs.Chunk) {
			rows := ecs.Rows{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
			if on := random.IntN(2) == 0; q.Lit.Has(c) {
				set(q, c, rows, on)
			}
		}
		for c := range q.Chunks() {
			apply(c)
		}
		for c := range q.Rows() {
			apply(c)
		}
		changed = map[ecs.Entity]bool{}
		for c := range q.Chunks() {
			changed[c.Entities()[0]] = q.Lit.Changed(c)
		}
		return w.Hash(), changed
	}
	hash, changed := outcome(func(q *switches, c ecs.Chunk, rows ecs.Rows, on bool) { q.Lit.SetEnabledRows(c, rows, on) })
	wantHash, wantChanged := outcome(func(q *switches, c ecs.Chunk, rows ecs.Rows, on bool) {
		for i := range rows.In(c) {
			q.Lit.SetEnabled(c, i, on)
		}
	})
	same(t, hash, wantHash)
	same(t, maps.Equal(changed, wantChanged), true)

	w := newWorld(t)
	w.Spawn(Value{})
	q := ecs.NewQuery[writing[Value]](w)
	for c, rows := range q.Rows() {
		panics(t, func() { q.W.SetEnabledRows(c, rows, false) }, "SetEnabledRows", "embed ecs.Enableable")
	}
}

// brightest keeps the greatest light that is on in each chunk.
type brightest struct {
	ecs.Query
	Lit    ecs.Read[lit]
	Extent ecs.WriteChunk[Extent]
}

func (j *brightest) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	lights, extent := j.Lit.Read(c), j.Extent.Write(c)
	for i := range rows.In(c) {
		extent.Max = max(extent.Max, lights[i].N)
	}
}

func TestAJobThatTakesRowsMayWriteAChunkComponent(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(lit{N: 3}, Extent{})
	w.Spawn(ecs.Off(lit{N: 9}), Extent{})
	w.Spawn(lit{N: 5}, Extent{})
	w.AddSystem("brightest", &brightest{})
	step(t, w)
	same(t, get[Extent](t, w, e).Max, 5)
}
