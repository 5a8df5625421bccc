package ecs_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

type (
	idle     struct{}
	twoFaced struct{ ecs.Query }
	byValue  struct{}
	chunky   struct{}
)

func (*twoFaced) Update()                  {}
func (*twoFaced) UpdateParallel(ecs.Chunk) {}
func (byValue) Update()                    {}
func (*chunky) UpdateParallel(ecs.Chunk)   {}

func TestEachMisuseSaysWhatToDo(t *testing.T) {
	w, other := newWorld(t), newWorld(t)
	rocket, dead := w.Spawn(Value{}, Team{}, ecs.Name("rocket")), w.Spawn()
	w.Destroy(dead)
	q, second := ecs.NewQuery[writing[Value]](w), ecs.NewQuery[reading[Value]](w)
	inLoop := func(f func(c ecs.Chunk)) func() {
		return func() {
			for c := range q.Chunks() {
				f(c)
			}
		}
	}
	inJob := func(f func()) func() {
		return func() {
			s := w.AddSystem("steer", job(func(*writing[Value]) { f() }))
			defer s.Remove()
			step(t, w)
		}
	}
	added := &watcher[Value]{}
	w.AddSystem("added", added)
	stale := slices.Collect(q.Chunks())[0]
	w.Destroy(w.Spawn())
	before := w.Hash()

	for want, misuse := range map[string]func(){
		`ecs: Set[Velocity] on entity 0:1 "rocket": it has no Velocity; use Add`: func() { ecs.Set(w, rocket, Velocity{}) },
		`ecs: Set[Velocity] on entity 0:1 "rocket" in system "alone": it has no Velocity; use Add`: func() {
			s := w.AddSystem("alone", func(w *ecs.World) { ecs.Set(w, rocket, Velocity{}) })
			defer s.Remove()
			step(t, w)
		},
		`SetEnabled[Shield] on entity 0:1 "rocket": it has no Shield`:       func() { ecs.SetEnabled[Shield](w, rocket, true) },
		`SetEnabled[Value]: Value does not embed ecs.Enableable`:            func() { ecs.SetEnabled[Value](w, rocket, true) },
		`Add[Tag] on entity 1:1: it is dead; ask Alive first`:               func() { ecs.Add(w, dead, Tag{}) },
		`on entity 1:1: it is dead`:                                         func() { ecs.AddMany(w, []ecs.Entity{rocket, dead}, Tag{}) },
		`Set on the zero entity`:                                            func() { ecs.Set(w, 0, Value{}) },
		`Instantiate on entity 1:1: it is dead`:                             func() { w.Instantiate(dead) },
		`Relate[Likes] on entity 1:1: it is dead`:                           func() { ecs.Relate(w, rocket, dead, Likes{}) },
		`"rocket" inside a loop over ecs_test.writing[`:                     inLoop(func(ecs.Chunk) { w.Destroy(rocket) }),
		`Spawn inside a loop over`:                                          inLoop(func(ecs.Chunk) { w.Spawn() }),
		`Set[Team] on entity 0:1 "rocket" inside a loop`:                    inLoop(func(ecs.Chunk) { ecs.Set(w, rocket, Team{N: 1}) }),
		`: record it in an ecs.Commands instead`:                            inLoop(func(ecs.Chunk) { ecs.RemoveAll[Value](w, q) }),
		`Playback inside a loop`:                                            inLoop(func(ecs.Chunk) { _ = ecs.NewCommands(w).Playback() }),
		`Spawn inside a running job in system "steer": record it in an`:     inJob(func() { w.Spawn() }),
		`a running job may be writing Value; read it through an ecs.Lookup`: inJob(func() { ecs.Get[Value](w, rocket) }),
		`the scheduler cannot see that query; make it a field of the job`:   inJob(func() { second.Count() }),
		`give the job an ecs.ReadRes or ecs.WriteRes field`:                 inJob(func() { ecs.Resource[int](w) }),
		`World.Update inside an update`:                                     inJob(func() { step(t, w) }),
		`the chunk belongs to another query`:                                inLoop(func(c ecs.Chunk) { second.R.Read(c) }),
		`row 1 is outside the chunk`:                                        inLoop(func(c ecs.Chunk) { q.W.At(c, 1) }),
		`pass two fields of one query`:                                      func() { ecs.Each2(q.W, second.R)(nil) },
		`structure has changed since the loop gave it out`:                  func() { q.W.Read(stale) },
		`with the zero Chunk`:                                               func() { q.W.Write(ecs.Chunk{}) },
		`on a field that is not bound: pass its struct to AddSystem`:        func() { new(Drag).Update() },
		`it is a query of another world`:                                    func() { other.DestroyAll(q) },
		`*ecs_test.Value as a component: it is a pointer; use the value`:    func() { w.Spawn(&Value{}) },
		`int as a component: it is predeclared or unnamed; declare a named`: func() { ecs.Add(w, rocket, 3) },
		`ecs.Entity as a component: it is a handle; to refer to an entity`:  func() { w.Spawn(Value{}, rocket) },
		`to get a row's own, use Rows.In`:                                   func() { ecs.NewQuery[writing[ecs.Entity]](w) },
		`struct{ Value []ecs.Entity }`:                                      func() { w.Spawn([]ecs.Entity{rocket}) },
		`Value has no field of type ecs.Entity`:                             func() { ecs.NewIndex[Value, ecs.Entity](w) },
		`[]int as a component`:                                              func() { w.Spawn([]int{}) },
		`struct { X int } as a component`:                                   func() { ecs.NewQuery[having[struct{ X int }]](w) },
		`nil as a component`:                                                func() { w.Spawn(nil) },
		`Item is an element of a buffer; use Append`:                        func() { ecs.Add(w, rocket, Item{}) },
		`Team is shared, so no row has its own`:                             func() { ecs.NewQuery[writing[Team]](w) },
		`a chunk component starts at zero`:                                  func() { ecs.Add(w, rocket, Extent{Max: 1}) },
		`Likes is a relation, not a component`:                              func() { w.Spawn(Likes{}) },
		`only the world adds and removes it`:                                func() { ecs.Add(w, rocket, ecs.Destroyed{}) },
		`-1 is not a number of entities`:                                    func() { w.SpawnN(-1) },
		`ecs_test.idle: it has neither an Update() nor an UpdateParallel`:   func() { w.AddSystem("s", &idle{}) },
		`ecs_test.twoFaced: it has both Update and UpdateParallel`:          func() { w.AddSystem("s", &twoFaced{}) },
		`AddSystem "s" with ecs_test.byValue: it is not a pointer to a`:     func() { w.AddSystem("s", byValue{}) },
		`UpdateParallel needs chunks to run on; embed ecs.Query`:            func() { w.AddSystem("s", &chunky{}) },
		`it has been added already; pass`:                                   func() { w.AddSystem("s", added) },
		`it has been added already`:                                         func() { other.AddSystem("s", added) },
		`no query; embed ecs.Query in its struct, or use an ecs.Lookup`:     func() { w.AddSystem("s", &do[struct{ V ecs.Read[Value] }]{}) },
		`it belongs to a job, which advances each time that it runs`:        added.Advance,
		`.Q: a nil pointer cannot be bound; drop the *`:                     func() { w.AddSystem("s", &do[struct{ Q *having[Tag] }]{}) },
		`a function must be a func(*ecs.World)`:                             func() { w.AddSystem("s", func() {}) },
		`its field X is a float64, which is no component`:                   func() { ecs.NewArchetype[Position](w) },
		`world 1 is listed twice`:                                           func() { _ = ecs.UpdateAll(w.Pool(), 0, w, w) },
		`it is not a query`:                                                 func() { ecs.NewQuery[idle](w) },
		`the snapshot is not one of this world`:                             func() { s, _ := other.Snapshot(); w.Restore(s) },
		`time cannot run backwards`:                                         func() { _ = w.Update(-1) },
		`Spawn: the world is closed`:                                        func() { w := ecs.NewWorld(); w.Close(); w.Spawn() },
		`.V: unknown tag ecs:"optinal"`: func() {
			ecs.NewQuery[struct {
				ecs.Query
				V ecs.Read[Value] `ecs:"optinal"`
			}](w)
		},
		`.N: unknown tag ecs:"write"`: func() {
			w.AddSystem("s", &do[struct {
				N *int `ecs:"write"`
			}]{})
		},
		`a query with an ecs.WriteChunk sees them whole`: func() {
			ecs.NewQuery[struct {
				having[Shield]
				Extent ecs.WriteChunk[Extent]
			}](w)
		},
	} {
		t.Run(want, func(t *testing.T) {
			panics(t, misuse, want)
			must(t, w.Check())
			same(t, w.Hash(), before)
			w.Destroy(dead) // no lock is left held
		})
	}
}

func TestAWriteThroughAReadFieldIsCaught(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Value{})
	w.AddSystem("cheat", job(func(q *reading[Value]) {
		for v := range ecs.Each(q.R) {
			v.N++
		}
	}))
	panics(t, func() { step(t, w) }, "a write to Value through", `system "cheat"`, "ecs.Write")
}

func TestUpdateForgetsALoopThatPanicked(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Value{})
	panics(t, func() {
		for range ecs.NewQuery[having[Value]](w).Chunks() {
			panic("oops")
		}
	}, "oops")
	step(t, w)
	same(t, w.Alive(w.Spawn()), true)
}

// roaming is a parallel job that loops over more than its own chunk.
type roaming struct {
	ecs.Query
	Pos      ecs.Write[Position]
	Vel      ecs.Read[Velocity]
	Shield   ecs.Write[Shield] `ecs:"present"`
	Shielded having[Shield]
	Scratch  ecs.Scratch[int]
	Cmd      ecs.Commands
	Visit    func(r *roaming, other ecs.Chunk) `ecs:"read"`
}

func (r *roaming) UpdateParallel(c ecs.Chunk) {
	r.Pos.Write(c)
	for other := range r.Chunks() {
		r.Visit(r, other)
	}
}

func TestAParallelJobCannotReachWhatOtherWorkersWrite(t *testing.T) {
	run := func(visit func(*roaming, ecs.Chunk)) {
		w := newWorld(t, ecs.Workers(2))
		w.SpawnN(1000, Position{}, Velocity{}, Shield{})
		w.AddSystem("roam", &roaming{Visit: visit})
		step(t, w)
	}
	run(func(r *roaming, other ecs.Chunk) { same(t, len(r.Vel.Read(other)), len(other.Entities())) })
	for _, misuse := range []struct {
		want  string
		visit func(*roaming, ecs.Chunk)
	}{
		{"also writes Position", func(r *roaming, other ecs.Chunk) { r.Pos.Read(other) }},
		{"also writes Position", func(r *roaming, other ecs.Chunk) { r.Pos.Changed(other) }},
		{"only its own chunk", func(r *roaming, other ecs.Chunk) { r.Pos.Write(other) }},
		{"also writes Shield", func(r *roaming, _ ecs.Chunk) { r.Shielded.Count() }},
		{"also writes Shield", func(r *roaming, other ecs.Chunk) { r.Shielded.Contains(other.Entities()[0]) }},
		{"pass the chunk that UpdateParallel", func(r *roaming, other ecs.Chunk) { r.Scratch.For(other) }},
		{"pass the chunk that UpdateParallel", func(r *roaming, other ecs.Chunk) { r.Cmd.For(other) }},
	} {
		panics(t, func() { run(misuse.visit) }, misuse.want)
	}
}

func TestALoopNoticesAnUpdateThatChangesTheStructure(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Value{})
	w.AddSystem("spawn", func(w *ecs.World) { w.Spawn() })
	q := ecs.NewQuery[reading[Value]](w)
	panics(t, func() { q.Chunks()(func(ecs.Chunk) bool { return w.Update(0) == nil }) }, "inside a loop")
	panics(t, func() { ecs.Each(q.R)(func(*Value) bool { return w.Update(0) == nil }) }, "inside a loop")
}

func TestALoopStaysLockedAfterAPanicThatItRecoveredFrom(t *testing.T) {
	w := newWorld(t)
	entities, q := w.SpawnN(1024, Value{}), ecs.NewQuery[writing[Value]](w)
	ecs.Relate(w, entities[0], entities[1], Likes{})
	body := func() {
		panics(t, func() { ecs.Set(w, entities[0], Velocity{}) }, "it has no Velocity")
		panics(t, func() {
			for range q.Chunks() {
				panic("inner")
			}
		}, "inner")
		panics(t, func() { w.Destroy(entities[256:]...) }, "inside a loop")
		panic("outer")
	}
	for _, loop := range []func(){
		func() { q.Chunks()(func(ecs.Chunk) bool { body(); return true }) },
		func() { ecs.Each(q.W)(func(*Value) bool { body(); return true }) },
		func() { ecs.Each2(q.W, q.W)(func(_, _ *Value) bool { body(); return true }) },
		func() { ecs.Shuffled(q.W, ecs.NewRandom(0))(func(ecs.Entity, *Value) bool { body(); return true }) },
		func() {
			ecs.NewRelated[Likes](w).Targets(entities[0])(func(ecs.Entity, *Likes) bool { body(); return true })
		},
	} {
		panics(t, loop, "outer")
		w.Destroy(w.Spawn()) // now that the loop is over
		same(t, w.Len(), 1024)
	}
}

func TestAPulledLoopKeepsTheWorldLocked(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Value{})
	next, stop := iter.Pull(ecs.NewQuery[having[Value]](w).Chunks())
	next()
	panics(t, func() { w.Destroy(e) }, "inside a loop")
	stop()
	w.Destroy(e)
	same(t, w.Len(), 0)
}

func TestWhatCannotBeRecordedIsToWaitForTheLoop(t *testing.T) {
	w := newWorld(t)
	w.Spawn(Tag{})
	saved := snapshot(t, w)
	for range ecs.NewQuery[having[Tag]](w).Chunks() {
		panics(t, func() { snapshot(t, w) }, "Snapshot inside a loop over", "after the loop")
		panics(t, func() { w.Restore(saved) }, "Restore inside a loop over", "after the loop")
	}
}
