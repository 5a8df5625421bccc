package ecs_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft/weft/ecs"
)

// mirrors keep copies of the world from nothing but what change filters,
// observers and events tell them. If one is ever wrong, a change was missed.
type mirrors struct {
	byChunk  *chunkMirror
	byEntity *entityMirror
	observed map[ecs.Entity]bool // has a Tag
	living   map[ecs.Entity]bool
}

type chunkMirror struct {
	ecs.Query
	Value  ecs.Read[Value]
	_      ecs.Changed[Value]
	_      ecs.With[Shield]
	_      ecs.Without[Tag]
	values map[ecs.Entity]Value
	chunks int
}

func (m *chunkMirror) Update() {
	m.chunks = 0
	for c := range m.Chunks() {
		m.chunks++
		for i, e := range c.Entities() {
			m.values[e] = m.Value.Read(c)[i]
		}
	}
	maps.DeleteFunc(m.values, func(e ecs.Entity, _ Value) bool { return !m.Contains(e) })
}

type entityMirror struct {
	everything
	Score   ecs.Read[Score]
	_       ecs.ChangedEntity[Score]
	Removed ecs.Removed[Score]
	scores  map[ecs.Entity]int
	rows    int
}

func (m *entityMirror) Update() {
	m.rows = len(m.Removed.All())
	for _, e := range m.Removed.All() {
		delete(m.scores, e)
	}
	for c := range m.Chunks() {
		for i, e := range c.Entities() {
			m.scores[e] = m.Score.Read(c)[i].N
			m.rows++
		}
	}
}

// member keeps a set up to date, and announces each change as an event.
type member struct {
	everything
	Changes ecs.Send[ecs.Entity]
	set     map[ecs.Entity]bool
	in      bool
}

func (m *member) Observe(c ecs.Chunk) {
	for _, e := range c.Entities() {
		if m.set[e] == m.in {
			panic("told twice")
		}
		if m.set[e] = true; !m.in {
			delete(m.set, e)
		}
		m.Changes.Send(e)
	}
}

func newMirrors(w *ecs.World, observe bool) *mirrors {
	m := &mirrors{byChunk: &chunkMirror{values: map[ecs.Entity]Value{}}, byEntity: &entityMirror{scores: map[ecs.Entity]int{}}}
	w.AddSystem("mirrors", m.byChunk, m.byEntity)
	if observe {
		m.observed, m.living = map[ecs.Entity]bool{}, map[ecs.Entity]bool{}
		w.AddObserver("tagged", ecs.OnAdd[Tag](), &member{set: m.observed, in: true})
		w.AddObserver("untagged", ecs.OnRemove[Tag](), &member{set: m.observed})
		w.AddObserver("born", ecs.OnSpawn(), &member{set: m.living, in: true})
		w.AddObserver("died", ecs.OnDestroy(), &member{set: m.living})
	}
	return m
}

func (m *mirrors) verify(r *rig) {
	step(r.t, r.w)
	values, scores, tagged, living := map[ecs.Entity]Value{}, map[ecs.Entity]int{}, map[ecs.Entity]bool{}, map[ecs.Entity]bool{}
	for _, e := range r.all.AppendEntities(nil) {
		if v, ok := m.byChunk.Value.Get(e); ok {
			values[e] = v
		}
		if v, ok := ecs.Get[Score](r.w, e); ok {
			scores[e] = v.N
		}
		if ecs.Has[Tag](r.w, e) {
			tagged[e] = true
		}
		if !ecs.Has[ecs.Destroyed](r.w, e) {
			living[e] = true
		}
	}
	if !maps.Equal(m.byChunk.values, values) || !maps.Equal(m.byEntity.scores, scores) {
		r.t.Fatalf("a change filter missed a write")
	}
	if m.observed != nil && (!maps.Equal(m.observed, tagged) || !maps.Equal(m.living, living)) {
		r.t.Fatalf("an observer missed a change")
	}
	if step(r.t, r.w); m.byChunk.chunks+m.byEntity.rows > 0 {
		r.t.Fatalf("an idle frame visited %d chunks and %d entities", m.byChunk.chunks, m.byEntity.rows)
	}
}

func checkAgainstModel(t *testing.T, direct bool) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		w := ecs.NewWorld(ecs.Workers(1))
		defer w.Close()
		r := newRig(t, w, direct)
		m := newMirrors(w, rapid.Bool().Draw(t, "observers"))
		for range 5 {
			for range r.number(1, 25) {
				r.act()
			}
			r.verify()
			m.verify(r)
		}
	})
}

func TestDirectCallsMatchTheModel(t *testing.T) { checkAgainstModel(t, true) }

// The model takes the calls one by one, so this shows that batching changes nothing but ids.
func TestPlaybackMatchesTheModel(t *testing.T) { checkAgainstModel(t, false) }

func TestRestoreReachesAnySnapshot(t *testing.T) {
	type moment struct {
		snapshot ecs.Snapshot
		model    *model
		ids      []int
		hash     uint64
	}
	rapid.Check(t, func(t *rapid.T) {
		w := ecs.NewWorld(ecs.Workers(1))
		defer w.Close()
		r := newRig(t, w, rapid.Bool().Draw(t, "direct"))
		var moments []moment
		for range 6 {
			for range r.number(0, 10) {
				r.act()
			}
			r.verify()
			for range rapid.SampledFrom([]int{0, 0, 70}).Draw(t, "idle") { // long enough to sweep tables
				step(t, w)
			}
			snapshot, err := w.Snapshot()
			must(t, err)
			moments = append(moments, moment{snapshot, r.model.clone(), slices.Clone(r.ids), w.Hash()})
			if rapid.Bool().Draw(t, "restore") {
				r.act()
				r.verify()
				m := moments[r.number(0, len(moments)-1)]
				w.Restore(m.snapshot)
				r.model, r.ids = m.model.clone(), slices.Clone(m.ids)
				r.verify()
				same(t, w.Hash(), m.hash)
			}
		}
	})
}

// turmoil makes every kind of change at random, from all workers at once.
type turmoil struct {
	ecs.Query
	Value  ecs.Write[Value]
	Aim    ecs.Read[Aim]
	_      ecs.Without[Frozen]
	Rand   ecs.Rand
	Cmd    ecs.Commands
	Bodies ecs.Archetype[body]
	Noise  ecs.Send[int]
	Thaw   having[Frozen]
	Tidy   having[ecs.Destroyed]
}

func (j *turmoil) UpdateParallel(c ecs.Chunk) {
	cmd := j.Cmd.For(c)
	for i, e := range c.Entities() {
		random, other := j.Rand.For(e), j.Aim.Read(c)[i].At
		switch n := random.IntN(3); random.IntN(24) {
		case 0:
			cmd.Destroy(e)
		case 1:
			ecs.Set(cmd, e, Aim{cmd.Spawn(Value{n}, Aim{e}, Path{[]int{n}})})
		case 2:
			ecs.Add(cmd, j.Bodies.Spawn(cmd, body{Value: Value{n}}), Aim{other})
		case 3:
			ecs.Add(cmd, cmd.Instantiate(e), Score{N: n})
		case 4:
			ecs.Add(cmd, other, Team{N: n})
		case 5:
			ecs.Append(cmd, other, Item{A: n}, Item{B: n})
		case 6:
			ecs.Add(cmd, e, Frozen{})
		case 7:
			ecs.Add(cmd, e, Handle{N: n})
		case 8:
			ecs.Relate(cmd, e, other, Likes{N: n})
		case 9:
			ecs.Relate(cmd, e, other, ChildOf{})
		case 10:
			ecs.Remove[Team](cmd, e)
		case 11:
			j.Noise.For(c).Send(random.IntN(1000))
		case 12:
			j.Value.At(c, i).N += n
		default:
		}
	}
}

func (j *turmoil) EndParallel() {
	ecs.SetEnabledAll[Frozen](j.Cmd, j.Thaw, false)
	ecs.RemoveAll[Handle](j.Cmd, j.Tidy)
}

// echo folds the events, and what its change filter passes, into the world.
type echo struct {
	ecs.Query
	_     ecs.Changed[Team]
	Noise ecs.Receive[int]
	Sum   writing[Serial]
}

func (j *echo) Update() {
	sum := j.Count()
	for _, n := range j.Noise.All() {
		sum = (31*sum + n) % 1_000_003
	}
	for s := range ecs.Each(j.Sum.W) {
		s.N += sum
	}
}

type mourner struct {
	ecs.Query
	Aim ecs.Read[Aim]
	Cmd ecs.Commands
}

func (m *mourner) Observe(c ecs.Chunk) {
	for _, aim := range m.Aim.Read(c) {
		ecs.Add(m.Cmd, aim.At, Tag{})
	}
}

func turbulentWorld(seed uint64, workers int) *ecs.World {
	w := ecs.NewWorld(ecs.Workers(workers), ecs.Seed(seed))
	entities := w.SpawnN(1000, Value{}, Aim{})
	for i, e := range entities {
		ecs.Set(w, e, Aim{entities[i*7%len(entities)]})
	}
	w.AddSystem("echo", &echo{})
	w.AddSystem("turmoil", &turmoil{})
	if seed%2 == 0 {
		w.AddObserver("mourner", ecs.OnDestroy(), &mourner{})
	}
	return w
}

func hashes(t failer, w *ecs.World, frames int) []uint64 {
	t.Helper()
	var all []uint64
	for range frames {
		step(t, w)
		all = append(all, w.Hash())
	}
	must(t, w.Check())
	return all
}

func TestAnyNumberOfWorkersGivesTheSameWorld(t *testing.T) {
	for seed := range uint64(4) {
		var want []uint64
		for _, workers := range []int{1, 2, 8} {
			w := turbulentWorld(seed, workers)
			got := hashes(t, w, 10)
			if w.Close(); want == nil {
				want = got
			}
			same(t, got, want)
		}
		same(t, len(slices.Compact(want)), 10)
	}
}

func TestRewindThenReplayGivesTheSameWorld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := turbulentWorld(rapid.Uint64().Draw(t, "seed"), 2)
		defer w.Close()
		hashes(t, w, rapid.IntRange(0, 3).Draw(t, "before"))
		snapshot, err := w.Snapshot()
		must(t, err)
		want := hashes(t, w, rapid.IntRange(1, 4).Draw(t, "after"))
		w.Restore(snapshot)
		same(t, hashes(t, w, len(want)), want)
	})
}
