package ecs_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/world"
)

// sometimes writes when told to, and notes whether others have.
type sometimes struct {
	ecs.Query
	Z              ecs.Write[Value]
	write, changed bool
}

func (s *sometimes) Update() {
	for c := range s.Chunks() {
		if s.write {
			s.Z.Write(c)
		}
		s.changed = s.Z.Changed(c)
	}
}

func TestFiveSystemsTakeTheirNumbersInTurn(t *testing.T) {
	w := newWorld(t)
	same(t, w.Version(), 1)
	w.Spawn(Value{})
	var jobs [5]sometimes
	var systems []*ecs.System
	for i := range jobs {
		systems = append(systems, w.AddSystem(string(rune('A'+i)), &jobs[i]))
	}
	round := func(last []ecs.Version, changed ...bool) {
		t.Helper()
		step(t, w)
		for i, s := range systems {
			same(t, []any{s.LastVersion(), jobs[i].changed}, []any{last[i], changed[i]})
		}
	}
	round([]ecs.Version{2, 3, 4, 5, 6}, true, true, true, true, true)
	jobs[3].write = true
	round([]ecs.Version{7, 8, 9, 10, 11}, false, false, false, false, true)
	q := ecs.NewQuery[reading[Value]](w)
	for c := range q.Chunks() {
		same(t, q.R.Version(c), 10)
	}
	jobs[3].write = false
	round([]ecs.Version{12, 13, 14, 15, 16}, true, true, true, false, false)
	round([]ecs.Version{17, 18, 19, 20, 21}, false, false, false, false, false)
}

func TestVersionsDoNotWrap(t *testing.T) {
	w := newWorld(t)
	world.Of(w).Core().Store.Skip(1<<32 - 4)
	p := w.Spawn(Value{})
	w.Spawn(Value{}, Tag{})
	old, seen := &watcher[Value]{}, []int{}
	w.AddSystem("old", old)
	for frame := range 12 {
		if frame == 5 {
			ecs.Set(w, p, Value{1})
		} else if frame > 6 {
			world.Of(w).Core().Store.Skip(1 << 30)
		}
		step(t, w)
		seen = append(seen, old.chunks)
	}
	same(t, seen, []int{2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	late := &watcher[Value]{}
	w.AddSystem("late", late)
	step(t, w)
	same(t, []any{late.chunks, w.Version().After(1<<32 + 1<<31)}, []any{2, true})
}

// toucher reaches the one entity with a Tag, which has a chunk to itself.
type toucher struct {
	ecs.Query
	_      ecs.With[Tag]
	Shield ecs.Write[Shield] `ecs:"present"`
	Items  ecs.WriteBuffer[Item]
	Any    ecs.Lookup[Shield]
	Cmd    ecs.Commands
}

func (q *toucher) chunk() ecs.Chunk { return slices.Collect(q.Chunks())[0] }

func TestEveryWriteIsSeenOnceAndNoReadIs(t *testing.T) {
	type access func(w *ecs.World, q *toucher, e ecs.Entity)
	drain := func(seq func(func(ecs.Entity, *Shield) bool)) { seq(func(ecs.Entity, *Shield) bool { return true }) }
	byFields := map[string]access{
		"write Write":          func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.Write(q.chunk()) },
		"write At":             func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.At(q.chunk(), 0) },
		"write Put":            func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.Put(q.chunk(), 0, Shield{N: 1}) },
		"write Ref":            func(_ *ecs.World, q *toucher, e ecs.Entity) { q.Shield.Ref(e) },
		"write SetIfDifferent": func(_ *ecs.World, q *toucher, e ecs.Entity) { q.Shield.SetIfDifferent(e, Shield{N: 1}) },
		"write CopyFrom":       func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.CopyFrom([]Shield{{}}) },
		"write bit":            func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.SetEnabled(q.chunk(), 0, false) },
		"write Each": func(_ *ecs.World, q *toucher, _ ecs.Entity) {
			ecs.Each(q.Shield)(func(*Shield) bool { return false })
		},
		"write Each2": func(_ *ecs.World, q *toucher, _ ecs.Entity) {
			ecs.Each2(q.Shield, q.Shield)(func(_, _ *Shield) bool { return false })
		},
		"write Sorted": func(_ *ecs.World, q *toucher, _ ecs.Entity) {
			drain(ecs.Sorted(q.Shield, func(a, b *Shield) int { return cmp.Compare(a.N, b.N) }))
		},
		"write Shuffled":   func(_ *ecs.World, q *toucher, _ ecs.Entity) { drain(ecs.Shuffled(q.Shield, ecs.NewRandom(0))) },
		"write buffer At":  func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Items.At(q.chunk(), 0) },
		"write buffer Ref": func(_ *ecs.World, q *toucher, e ecs.Entity) { q.Items.Ref(e) },
		"read Read":        func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.Read(q.chunk()); q.Items.Read(q.chunk()) },
		"read Get":         func(_ *ecs.World, q *toucher, e ecs.Entity) { q.Shield.Get(e); q.Items.Get(e); q.Any.Get(e) },
		"read AppendTo":    func(_ *ecs.World, q *toucher, _ ecs.Entity) { q.Shield.AppendTo(nil); q.Count() },
		"read equal value": func(_ *ecs.World, q *toucher, e ecs.Entity) {
			q.Shield.SetIfDifferent(e, Shield{})
			q.Shield.Put(q.chunk(), 0, Shield{})
			q.Shield.SetEnabled(q.chunk(), 0, true)
		},
	}
	byTarget := map[string]func(to ecs.Target, q *toucher, e ecs.Entity){
		"Set":           func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.Set(to, e, Shield{}) },
		"Add":           func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.Add(to, e, Shield{}) },
		"AddMany":       func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.AddMany(to, []ecs.Entity{e}, Shield{}) },
		"AddEach":       func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.AddEach(to, []ecs.Entity{e}, []Shield{{}}) },
		"AddAll":        func(to ecs.Target, q *toucher, _ ecs.Entity) { ecs.AddAll(to, q, Shield{}) },
		"Modify":        func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.Modify(to, e, 0, func(*Shield, int) {}) },
		"SetEnabled":    func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.SetEnabled[Shield](to, e, false) },
		"SetEnabledAll": func(to ecs.Target, q *toucher, _ ecs.Entity) { ecs.SetEnabledAll[Shield](to, q, false) },
		"Append":        func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.Append(to, e, Item{}) },
		"SetBuffer":     func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.SetBuffer(to, e, Item{}) },
		"Instantiate":   func(to ecs.Target, _ *toucher, e ecs.Entity) { to.Instantiate(e) },
		"move":          func(to ecs.Target, _ *toucher, e ecs.Entity) { ecs.Add(to, e, Team{}) },
	}
	check := func(name string, inJob bool, touch access) {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, ecs.Workers(1))
			e := w.Spawn(Shield{}, []Item{}, Tag{})
			w.Spawn(Shield{}, []Item{})
			var seen []int
			w.AddSystem("watch", job(func(f *struct {
				ecs.Query
				_ ecs.Changed[Shield] `ecs:"present"`
				_ ecs.Changed[Item]
			}) {
				seen = append(seen, len(slices.Collect(f.Chunks())))
			}))
			step(t, w)
			if inJob {
				s := w.AddSystem("touch", job(func(q *toucher) { touch(w, q, e) }))
				must(t, s.Update(0))
				s.Remove()
			} else {
				touch(w, ecs.NewQuery[toucher](w), e)
			}
			step(t, w)
			if step(t, w); name[0] == 'r' {
				same(t, seen, []int{2, 0, 0})
			} else {
				same(t, seen, []int{2, 1, 0})
			}
		})
	}
	for name, touch := range byFields {
		check(name, false, touch)
		check(name+" in a job", true, touch)
	}
	for name, touch := range byTarget {
		check("write "+name, false, func(w *ecs.World, q *toucher, e ecs.Entity) { touch(w, q, e) })
		check("write "+name+" by command", true, func(_ *ecs.World, q *toucher, e ecs.Entity) { touch(q.Cmd, q, e) })
	}
	check("read from the world", false, func(w *ecs.World, _ *toucher, e ecs.Entity) {
		ecs.Get[Shield](w, e)
		ecs.Elements[Item](w, e)
		ecs.IsEnabled[Shield](w, e)
		w.Hash()
		_, _ = w.Snapshot()
	})
}

func TestChangedPassesRowsThatHaveJustComeToMatch(t *testing.T) {
	w := newWorld(t)
	thawed, untagged := w.Spawn(Value{}, Frozen{}), w.Spawn(Value{}, Tag{})
	w.Spawn(Value{}, Position{})
	q := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Changed[Value]
		_ ecs.Without[Frozen]
		_ ecs.Without[Tag]
	}](w)
	same(t, []int{q.Count(), q.Count()}, []int{1, 1}) // counting consumes nothing
	q.Advance()
	same(t, q.IsEmpty(), true)
	ecs.SetEnabled[Frozen](w, thawed, false)
	ecs.Remove[Tag](w, untagged)
	same(t, sorted(q.AppendEntities(nil)...), []ecs.Entity{thawed, untagged})
}

func TestANewSharedFilterSeesEverything(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(1, Value{}, Team{N: 1})
	w.SpawnN(2, Value{}, Team{N: 2})
	q := ecs.NewQuery[struct {
		teams
		_ ecs.Changed[Value]
	}](w)
	var seen []int
	for _, frame := range [][]int{{1}, {1}, {2}, {1, 2}, {1, 2}} {
		for _, team := range frame {
			q.Team.Only(Team{N: team})
			seen = append(seen, q.Count())
		}
		q.Advance()
	}
	same(t, seen, []int{1, 0, 2, 1, 0, 0, 0})
}

func TestAllRunsOfAChunkAnswerAlike(t *testing.T) {
	w := newWorld(t)
	ecs.SetEnabled[Shield](w, w.SpawnN(3, Value{}, Shield{})[1], false)
	var answers []bool
	w.AddSystem("write", job(func(q *shieldedValues) {
		for c := range q.Chunks() {
			q.Value.Write(c)
			answers = append(answers, q.Value.Changed(c))
		}
	}))
	step(t, w)
	step(t, w)
	same(t, answers, []bool{true, true, false, false})
}

func TestAJobThatDidNotRunSeesWhatItMissed(t *testing.T) {
	w := newWorld(t)
	e, watch := w.Spawn(Value{}), &watcher[Value]{}
	s := w.AddSystem("watch", watch)
	step(t, w)
	s.SetEnabled(false)
	ecs.Set(w, e, Value{1})
	step(t, w)
	step(t, w)
	same(t, s.LastVersion(), 2)
	s.SetEnabled(true)
	step(t, w)
	same(t, watch.chunks, 1)
}

func TestAMovedRowBringsItsStamp(t *testing.T) {
	w := newWorld(t)
	entities, q := w.SpawnN(2, Value{}), ecs.NewQuery[reading[Value]](w)
	w.Spawn(Value{}, Tag{})
	stamps := func() (changed []bool) {
		for c := range q.Chunks() {
			changed = append(changed, q.R.Changed(c), c.OrderChanged(), c.OrderVersion().After(q.LastVersion()))
		}
		q.Advance()
		return changed
	}
	q.Advance()
	ecs.Add(w, entities[0], Tag{})
	same(t, stamps(), []bool{false, true, true, false, true, true})
	same(t, stamps(), make([]bool, 6))
	ecs.Set(w, entities[1], Value{1})
	ecs.Add(w, entities[1], Tag{})
	same(t, stamps(), []bool{true, true, true})
}

func TestOrderVersionsRiseOnlyWithTheirOwnStructure(t *testing.T) {
	w := newWorld(t)
	red, blue := w.Spawn(Value{}, Team{N: 1}), w.Spawn(Position{}, Team{N: 2})
	read := func() []ecs.Version {
		return []ecs.Version{ecs.OrderVersion[Value](w), ecs.SharedVersion(w, Team{N: 1}), ecs.SharedVersion(w, Team{N: 2}), w.ScheduleVersion()}
	}
	rises := func(change func(), want ...bool) {
		t.Helper()
		before := read()
		change()
		for i, v := range read() {
			same(t, []bool{v.After(before[i]), v < before[i]}, []bool{want[i], false})
		}
	}
	rises(func() { ecs.Set(w, red, Value{1}); step(t, w) }, false, false, false, false)
	rises(func() { ecs.Add(w, blue, Tag{}) }, false, false, true, false)
	rises(func() { ecs.Set(w, red, Team{N: 2}) }, true, true, true, false)
	rises(func() { w.Destroy(red) }, true, false, true, false)
	var s *ecs.System
	rises(func() { s = w.AddSystem("none") }, false, false, false, true)
	rises(s.Remove, false, false, false, true)
	same(t, w.Spawn().Generation(), red.Generation()+1)
}

func TestTrackedTypesReportSingleEntities(t *testing.T) {
	w := newWorld(t)
	entities, writer := w.SpawnN(600, Score{}), ecs.NewQuery[writing[Score]](w)
	var changed, added, removed []ecs.Entity
	w.AddSystem("watch", job(func(f *struct {
		Changed struct {
			ecs.Query
			_ ecs.ChangedEntity[Score]
		}
		Added struct {
			ecs.Query
			_ ecs.Added[Score]
		}
		Removed ecs.Removed[Score]
	}) {
		changed, added, removed = sorted(f.Changed.AppendEntities(nil)...), f.Added.AppendEntities(nil), slices.Clone(f.Removed.All())
	}))
	step(t, w)
	same(t, [][]ecs.Entity{changed, added, removed}, [][]ecs.Entity{entities, entities, nil})

	fresh := w.Spawn(Score{})
	ecs.Set(w, entities[5], Score{N: 1})
	ecs.Add(w, entities[5], Tag{})
	ecs.Add(w, entities[6], Tag{})
	writer.W.Ref(entities[300]).N++
	ecs.Remove[Score](w, entities[7])
	w.Destroy(entities[8])
	step(t, w)
	same(t, [][]ecs.Entity{changed, added, removed}, [][]ecs.Entity{{entities[5], entities[300], fresh}, {fresh}, entities[7:9]})
	step(t, w)
	same(t, len(changed)+len(added)+len(removed), 0)
}

func TestAJobDoesNotSeeItsOwnWritesLaterInTheRun(t *testing.T) {
	w := newWorld(t)
	e := w.SpawnN(600, Value{})
	var seen []int
	w.AddSystem("both", job(func(f *struct {
		All     writing[Value]
		Changed watcher[Value]
	}) {
		for v := range ecs.Each(f.All.W) {
			v.N++
		}
		seen = append(seen, f.Changed.Count())
	}))
	step(t, w)
	step(t, w)
	ecs.Set(w, e[0], Value{})
	step(t, w)
	same(t, seen, []int{600, 0, 256})
}

type byTurns struct {
	teams
	_    ecs.Changed[Value]
	Time ecs.Time
	seen []int
}

func (j *byTurns) Update() {
	j.Team.Only(Team{N: int(j.Time.Tick() / 2)})
	j.seen = append(j.seen, j.Count())
	j.Team.Any()
}

func TestWhichSharedValuesAJobHasSeenIsPartOfASnapshot(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Value{}, Team{N: 0})
	w.Spawn(Value{}, Team{N: 1})
	j := &byTurns{}
	w.AddSystem("turns", j)
	step(t, w)
	step(t, w)
	s := snapshot(t, w)
	step(t, w)
	w.Restore(s)
	step(t, w)
	same(t, j.seen, []int{1, 0, 1, 1})
}
