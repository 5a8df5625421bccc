package ecs_test

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

type commanding struct{ Cmd ecs.Commands }

func TestCommandsForTheDeadAreSkippedAndCounted(t *testing.T) {
	w := newWorld(t)
	e, g := w.Spawn(Value{}), w.Spawn(Value{})
	nobody := ecs.NewQuery[having[Lost]](w)
	first := w.AddSystem("first", job(func(f *commanding) {
		f.Cmd.Destroy(e)
		f.Cmd.DestroyAll(nobody) // a barrier, so that the slot is free again
		f.Cmd.Spawn(Position{})
	}))
	second := w.AddSystem("second", job(func(f *commanding) {
		ecs.Add(f.Cmd, e, Tag{})
		f.Cmd.Destroy(e)
		ecs.Set(f.Cmd, g, Value{5})
	}))
	step(t, w)
	f, _ := ecs.NewQuery[having[Position]](w).Single()
	same(t, f.Index(), e.Index())
	same(t, []bool{w.Alive(e), w.Alive(f), ecs.Has[Tag](w, f)}, []bool{false, true, false})
	same(t, []int{get[Value](t, w, g).N, first.Skipped(), second.Skipped()}, []int{5, 0, 2})
}

func TestAFailedCommandCostsOnlyItself(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Value{}, ecs.Name("rocket"))
	w.AddSystem("steer", job(func(f *commanding) {
		ecs.Set(f.Cmd, e, Velocity{})
		ecs.Modify(f.Cmd, e, 0, func(*Value, int) { panic("oops") })
		ecs.Set(f.Cmd, e, Value{1})
		for range 100 {
			ecs.SetEnabled[Shield](f.Cmd, e, true)
		}
	}))
	says(t, w.Update(0), `ecs: Set[Velocity] on entity 0:1 "rocket" in system "steer": it has no Velocity; use Add`, "oops", "86 more")
	same(t, get[Value](t, w, e).N, 1)
}

func TestPlaceholdersAreResolvedInsideValues(t *testing.T) {
	w := newWorld(t)
	holder, crowd := w.Spawn(), w.SpawnN(300, Tag{})
	cmd := ecs.NewCommands(w)
	p := cmd.Spawn(Value{})
	ecs.Add(cmd, holder, pointingAt(p))
	ecs.Add(cmd, holder, Squad{Leader: p})
	ecs.Add(cmd, holder, friends{map[string]ecs.Entity{"": p}})
	ecs.Append(cmd, holder, ecs.Export{Entity: p})
	ecs.AddMany(cmd, crowd, Aim{p})
	ecs.AddAll(cmd, ecs.NewQuery[having[Tag]](w), Squad{Leader: p})
	ecs.Add(cmd, holder, Aim{})
	ecs.Modify(cmd, holder, p, func(aim *Aim, at ecs.Entity) { aim.At = at })
	must(t, cmd.Playback())
	made, _ := ecs.NewQuery[having[Value]](w).Single()
	same(t, append(get[everywhere](t, w, holder).all(), get[Squad](t, w, holder).Leader, get[friends](t, w, holder).Of[""],
		ecs.Elements[ecs.Export](w, holder)[0].Entity, get[Aim](t, w, crowd[299]).At, get[Squad](t, w, crowd[0]).Leader, get[Aim](t, w, holder).At),
		slices.Repeat([]ecs.Entity{made}, 9))
}

func TestAPlaceholderWorksNowhereElse(t *testing.T) {
	w := newWorld(t)
	e, q := w.Spawn(Aim{}), ecs.NewQuery[writing[Aim]](w)
	first, second := ecs.NewCommands(w), ecs.NewCommands(w)
	spent := second.Spawn()
	must(t, second.Playback())
	own := second.Spawn()
	for _, p := range []ecs.Entity{first.Spawn(), spent} {
		for _, use := range []func(){
			func() { w.Alive(p) },
			func() { ecs.Get[Aim](w, p) },
			func() { ecs.Has[Aim](w, p) },
			func() { q.W.Ref(p) },
			func() { ecs.NewLookup[Aim](w).Get(p) },
			func() { w.Destroy(e, p) },
			func() { w.Instantiate(p) },
			func() { w.Spawn(Aim{p}) },
			func() { ecs.Add(w, p, Tag{}) },
			func() { ecs.Set(w, e, Aim{p}) },
			func() { ecs.Append(w, e, ecs.Export{Entity: p}) },
			func() { ecs.NewSend[Aim](w).Send(Aim{p}) },
			func() { ecs.Add(second, p, Tag{}) },
			func() { ecs.Set(second, e, Aim{p}) },
			func() { ecs.Add(second, e, pointingAt(p)) },
			func() { ecs.AddMany(second, []ecs.Entity{own, p}, Tag{}) },
			func() { second.Spawn(Aim{p}) },
			func() { second.Destroy(p) },
		} {
			ecs.Set(second, e, Aim{own}) // a refused value must not be taken for the next one's
			panics(t, use, "placeholder", "ecs.Set(cmd, ...)")
			ecs.Set(second, e, Aim{e})
		}
	}
	must(t, second.Playback())
	same(t, []any{w.Len(), count[Tag](w), get[Aim](t, w, e).At}, []any{3, 0, e})
}

type attack struct {
	ecs.Query
	Aim ecs.Read[Aim]
	Cmd ecs.Commands
}

func (a *attack) UpdateParallel(c ecs.Chunk) {
	for _, aim := range a.Aim.Read(c) {
		ecs.Modify(a.Cmd.For(c), aim.At, 10, func(health *Value, damage int) { health.N -= damage })
	}
}

func TestParallelHitsAddUp(t *testing.T) {
	w := newWorld(t, ecs.Workers(3))
	victim := w.Spawn(Value{100})
	for team := range 3 {
		w.Spawn(Aim{victim}, Team{N: team})
	}
	w.AddSystem("attack", &attack{})
	step(t, w)
	same(t, get[Value](t, w, victim).N, 70)
}

func TestQueriesAreEvaluatedAtPlaybackWithTheirRecordedFilters(t *testing.T) {
	w := newWorld(t)
	cmd, q := ecs.NewCommands(w), ecs.NewQuery[struct {
		teams
		_ ecs.Changed[Value]
	}](w)
	w.Spawn(Team{N: 1}, Value{}, Position{})
	q.Advance()
	w.Spawn(Team{N: 1}, Value{})
	w.Spawn(Team{N: 2}, Value{})
	q.Team.Only(Team{N: 1})
	cmd.Spawn(Team{N: 1}, Value{})
	ecs.AddAll(cmd, q, Tag{})
	cmd.Spawn(Team{N: 1}, Value{})
	q.Team.Only(Team{N: 2})
	q.Advance()
	w.Spawn(Team{N: 1}, Value{})
	must(t, cmd.Playback())
	same(t, count[Tag](w), 3)
}

func TestAnEntityMovesOnceInAPlayback(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Value{})
	cmd := ecs.NewCommands(w)
	ecs.Add(cmd, e, Tag{})
	ecs.Add(cmd, e, Position{})
	ecs.Remove[Tag](cmd, e)
	must(t, cmd.Playback())
	same(t, ecs.OrderVersion[Tag](w), 0)
	same(t, ecs.Has[Position](w, e), true)
}

func TestBulkArgumentsMayRepeat(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		a, b := w.Spawn(Value{1}), w.Spawn(Value{2})
		ecs.AddMany(to, []ecs.Entity{a, b, a}, Tag{})
		flush()
		same(t, []int{count[Tag](w), get[Value](t, w, a).N, get[Value](t, w, b).N}, []int{2, 1, 2})
		panics(t, func() { to.Spawn(Position{}, Position{}) }, "Position is listed twice")
		to.Destroy(a, a)
		flush()
		same(t, w.Len(), 1)
	})
}

func TestWholeChunksKeepTheirSharedValues(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		w.SpawnN(200, Team{N: 1}, Position{}, Velocity{})
		w.SpawnN(100, Team{N: 2}, Position{}, Velocity{})
		q := ecs.NewQuery[teams](w)
		ecs.AddAll(to, q, Frozen{})
		ecs.ApplyAll(to, ecs.Change{Remove: []any{Position{}, Velocity{}}}, q)
		flush()
		same(t, []int{count[Frozen](w), len(teamOf(w, 1)), len(teamOf(w, 2)), count[Position](w), count[Velocity](w)}, []int{300, 200, 100, 0, 0})
	})
}

func TestCoveredChunksAreNotCopied(t *testing.T) {
	spellings := map[string]func(to ecs.Target, q ecs.Querier, entities []ecs.Entity){
		"query":  func(to ecs.Target, q ecs.Querier, _ []ecs.Entity) { ecs.AddAll(to, q, Position{}) },
		"shared": func(to ecs.Target, q ecs.Querier, _ []ecs.Entity) { ecs.AddAll(to, q, Team{N: 1}) },
		"list":   func(to ecs.Target, _ ecs.Querier, entities []ecs.Entity) { ecs.AddMany(to, entities, Position{}) },
		"reversed list": func(to ecs.Target, _ ecs.Querier, entities []ecs.Entity) {
			slices.Reverse(entities)
			ecs.RemoveMany[Team](to, entities)
		},
	}
	for name, spelling := range spellings {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
				entities, q := w.SpawnN(1024, Value{}, Team{}), ecs.NewQuery[writing[Value]](w)
				e := entities[300]
				before, version := q.W.Ref(e), ecs.OrderVersion[Value](w)
				spelling(to, q, entities)
				flush()
				same(t, []bool{q.W.Ref(e) == before, ecs.OrderVersion[Value](w).After(version)}, []bool{true, true})
			})
		})
	}
}

// seldom records nothing in some frames.
type seldom struct {
	ecs.Query
	Cmd    ecs.Commands
	record bool
	target ecs.Entity
}

func (s *seldom) BeginParallel() {
	if s.record {
		ecs.Set(s.Cmd, s.target, Value{1})
	}
}

func (s *seldom) UpdateParallel(c ecs.Chunk) {
	if cmd := s.Cmd.For(c); s.record {
		ecs.Set(cmd, s.target, Value{2})
	}
}

func TestFramesWithoutCommandsLeaveNothingBehind(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	j := &seldom{target: w.SpawnN(5000, Value{})[0]}
	w.AddSystem("seldom", j)
	frames := func() {
		for range 500 {
			step(t, w)
		}
	}
	frames()
	before := heapInUse()
	for range 4 {
		frames()
	}
	if after := heapInUse(); after > before+200_000 {
		t.Errorf("2,000 frames left %d bytes behind", after-before)
	}
	j.record = true
	step(t, w)
	same(t, get[Value](t, w, j.target).N, 2)
}

func TestAnEmptyListRecordsNothing(t *testing.T) {
	w := newWorld(t)
	e, cmd := w.SpawnN(2), ecs.NewCommands(w)
	ecs.Add(cmd, e[0], Value{1})
	cmd.Destroy()
	ecs.Add(cmd, e[0], Tag{})
	ecs.AddEach[Value](cmd, nil, nil)
	ecs.Add(cmd, e[1], Value{2})
	must(t, cmd.Playback())
	same(t, get[Value](t, w, e[1]).N, 2)
}

func TestWhatADirectCallCopiesMayBeReusedAfterRecording(t *testing.T) {
	type Route struct {
		ecs.Shared
		Steps []int
	}
	type carrier struct{ Items []Item }
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e, steps, items := w.Spawn(), []int{1}, []Item{{A: 1}}
		ecs.AddMany(to, []ecs.Entity{e}, Path{steps})
		ecs.Add(to, e, Route{Steps: steps})
		ecs.Add(to, e, Aim{ecs.NewArchetype[carrier](w).Spawn(to, carrier{items})})
		steps[0], items[0].A = 9, 9
		flush()
		same(t, []int{get[Path](t, w, e).Steps[0], get[Route](t, w, e).Steps[0], ecs.Elements[Item](w, get[Aim](t, w, e).At)[0].A}, []int{1, 1, 1})
	})
}

func TestAnEmbeddedRemapperLeavesItsNeighboursToTheWorld(t *testing.T) {
	type circle struct {
		friends
		Best ecs.Entity
	}
	w := newWorld(t)
	e := w.Spawn()
	ecs.Add(w, e, circle{friends{map[string]ecs.Entity{"": e}}, e})
	twin := w.Instantiate(e)
	same(t, []ecs.Entity{get[circle](t, w, twin).Best, get[circle](t, w, twin).Of[""]}, []ecs.Entity{twin, twin})
}

func TestRecordingInABufferThatIsBeingPlayedIsRefused(t *testing.T) {
	w := newWorld(t)
	victim, bystander, cmd := w.Spawn(Value{}, Shield{}), w.Spawn(), ecs.NewCommands(w)

	ecs.Add(cmd, bystander, Tag{})
	ecs.Modify(cmd, victim, 0, func(*Value, int) { cmd.Destroy(bystander) })
	ecs.Add(cmd, bystander, Value{7})
	says(t, cmd.Playback(), "Modify[Value]", "being played")
	must(t, cmd.Playback())
	same(t, ecs.Has[Tag](w, bystander), true)
	same(t, get[Value](t, w, bystander), Value{7})

	w.AddObserver("bury", ecs.OnRemove[Shield](), observer(func(*idle, ecs.Chunk) { cmd.Destroy(bystander) }))
	cmd.Destroy(victim)
	panics(t, func() { must(t, cmd.Playback()) }, `observer "bury"`, "being played")
	must(t, cmd.Playback())
	same(t, []bool{w.Alive(victim), w.Alive(bystander)}, []bool{false, true})
}

func TestModifyCannotChangeTheWorld(t *testing.T) {
	w := newWorld(t)
	e, cmd, other, saved := w.Spawn(Value{}), ecs.NewCommands(w), ecs.NewCommands(w), snapshot(t, w)
	before := w.Hash()
	for want, meddle := range map[string]func(){
		"Spawn":    func() { w.Spawn() },
		"Destroy":  func() { w.Destroy(e) },
		"Add":      func() { ecs.Add(w, e, Tag{}) },
		"AddMany":  func() { ecs.AddMany(w, []ecs.Entity{e}, Value{5}) },
		"Append":   func() { ecs.Append(w, e, Item{}) },
		"Modify":   func() { ecs.Modify(w, e, 0, func(v *Value, _ int) { v.N++ }) },
		"Playback": func() { _ = other.Playback() },
		"Update":   func() { _ = w.Update(0) },
		"Restore":  func() { w.Restore(saved) },
		"Reset":    func() { w.Reset(0) },
		"Close":    w.Close,
	} {
		t.Run(want, func(t *testing.T) {
			change := func(*Value, int) { meddle() }
			panics(t, func() { ecs.Modify(w, e, 0, change) }, "Modify[Value]", "panicked")
			ecs.Modify(cmd, e, 0, change)
			says(t, cmd.Playback(), want, "inside an observer or callback")
			must(t, w.Check())
			same(t, w.Hash(), before)
		})
	}
}

func TestAFailedCommandIsACommandError(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Value{})
	expect := func(err error, op string, component reflect.Type, system string) {
		t.Helper()
		failed, ok := errors.AsType[*ecs.CommandError](err)
		if !ok || failed.Op != op || failed.Component != component || failed.Entity != e || failed.System != system {
			t.Fatalf("got %#v from %v", failed, err)
		}
	}
	cmd := ecs.NewCommands(w)
	ecs.SetEnabled[Shield](cmd, e, false)
	expect(cmd.Playback(), "SetEnabled", reflect.TypeFor[Shield](), "")

	ecs.Modify(cmd, e, 0, func(*Value, int) { panic(io.EOF) })
	err := cmd.Playback()
	expect(err, "Modify", reflect.TypeFor[Value](), "")
	same(t, errors.Is(err, io.EOF), true)

	steer := w.AddSystem("steer", job(func(f *commanding) { ecs.Set(f.Cmd, e, Velocity{}) }))
	expect(w.Update(0), "Set", reflect.TypeFor[Velocity](), "steer")
	expect(steer.Update(0), "Set", reflect.TypeFor[Velocity](), "steer")
	expect(ecs.UpdateAll(w.Pool(), 0, w), "Set", reflect.TypeFor[Velocity](), "steer")

	w.AddObserver("greet", ecs.OnSpawn(), observer(func(f *commanding, _ ecs.Chunk) { ecs.Set(f.Cmd, e, Team{}) }))
	cmd.Spawn()
	expect(cmd.Playback(), "Set", reflect.TypeFor[Team](), "greet")
	defer func() {
		raised, _ := recover().(error)
		expect(raised, "Set", reflect.TypeFor[Team](), "greet")
	}()
	w.Spawn()
}
