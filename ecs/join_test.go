package ecs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

type subordinates struct {
	ecs.Query
	Boss ecs.Join[Under, ecs.Query]
}

// chainOf returns entities of which each is under the one before.
func chainOf(w *ecs.World, n int) []ecs.Entity {
	chain := w.SpawnN(n, Value{})
	for i := 1; i < n; i++ {
		ecs.Relate(w, chain[i], chain[i-1], Under{})
	}
	return chain
}

func TestLoopsOverOneJoinNestWithTheirOwnTargets(t *testing.T) {
	w := newWorld(t)
	nodes := w.SpawnN(1000)
	for i := 1; i < len(nodes); i++ {
		ecs.Relate(w, nodes[i], nodes[(i-1)/3], Under{})
	}
	q := ecs.NewQuery[subordinates](w)
	var size func(ecs.Entity) int
	size = func(boss ecs.Entity) int {
		n := 1
		q.Boss.Only(boss)
		for c := range q.Chunks() {
			for i, e := range c.Entities() {
				n += size(e)
				same(t, q.Boss.Target(c, i), boss)
			}
		}
		return n
	}
	same(t, size(nodes[0]), len(nodes))
	same(t, testing.AllocsPerRun(3, func() { q.Boss.Only(nodes[1]); q.Count() }), 0)
	q.Boss.Only(0)
	same(t, q.Count(), 0)
}

func TestAJoinGoesUpAnyDepth(t *testing.T) {
	w := newWorld(t)
	chain := chainOf(w, 100_000)
	ecs.Add(w, chain[0], Tag{})
	q := ecs.NewQuery[struct {
		ecs.Query
		viaUp[Under, toTagged]
	}](w)
	for c := range q.Chunks() {
		for i := range c.Len() {
			if q.J.Target(c, i) != chain[0] {
				t.Fatal("another target")
			}
		}
	}
	same(t, q.Count(), len(chain)-1)
	ecs.Relate(w, chain[0], chain[len(chain)-1], Under{})
	same(t, q.Count(), len(chain))
	ecs.Remove[Tag](w, chain[0])
	same(t, []any{q.Count(), q.Contains(chain[5])}, []any{0, false})
}

func TestCommandsByQueryKeepTheTargetThatWasSet(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		chain, q := chainOf(w, 4), ecs.NewQuery[subordinates](w)
		ecs.AddMany(w, chain, Shield{})
		q.Boss.Only(chain[0])
		ecs.AddAll(to, q, Tag{})
		q.Boss.Only(chain[2])
		ecs.SetEnabledAll[Shield](to, q, false)
		q.Boss.Any()
		flush()
		same(t, holding[Tag](w, chain), chain[1:2])
		same(t, sorted(ecs.NewQuery[having[Shield]](w).AppendEntities(nil)...), chain[:3])
	})
}

type orphanWatch struct {
	ecs.Query
	via[Aim, toTagged]
	targets []ecs.Entity
}

func (o *orphanWatch) Observe(c ecs.Chunk) {
	for i := range c.Len() {
		o.targets = append(o.targets, o.J.Target(c, i))
	}
}

func TestAJoinNarrowsAnObserver(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		tagged, plain := w.Spawn(Value{}, Tag{}), w.Spawn(Value{})
		sources, o := w.SpawnN(3, Shield{}), &orphanWatch{}
		w.AddObserver("watch", ecs.OnRemove[Shield](), o)
		ecs.Add(to, sources[0], Aim{plain})
		ecs.Add(to, sources[1], Aim{tagged})
		ecs.RemoveMany[Shield](to, sources)
		flush()
		same(t, o.targets, []ecs.Entity{tagged})
	})
}

func TestAChangeFilterWithAJoinPassesNothingWhileAllIsStill(t *testing.T) {
	w := newWorld(t)
	sources, targets := w.SpawnN(3, Still{}), []ecs.Entity{w.Spawn(Value{}, Tag{}), w.Spawn(Value{}, Tag{}, Shield{})}
	for i, e := range sources {
		ecs.Relate(w, e, targets[i%2], Likes{})
	}
	q := ecs.NewQuery[struct {
		ecs.Query
		via[Likes, toChangedTagged]
	}](w)
	links := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.With[Still]
		_ ecs.Changed[Likes] `ecs:"optional"`
	}](w)
	passes := func(want, wantLinks []ecs.Entity) {
		t.Helper()
		same(t, q.AppendEntities(nil), want)
		same(t, links.AppendEntities(nil), wantLinks)
		q.Advance()
		links.Advance()
	}
	passes(sources, sources)
	passes(nil, nil)
	ecs.Set(w, targets[1], Value{1})
	passes(sources[1:2], nil)
	saved, err := w.Snapshot()
	must(t, err)
	ecs.Relate(w, sources[0], targets[0], Likes{N: 1})
	ecs.Unrelate[Likes](w, sources[2], targets[0])
	passes(sources[:1], []ecs.Entity{sources[0], sources[2]})
	w.Restore(saved)
	passes(sources, sources)
	q.J.Only(targets[0])
	passes([]ecs.Entity{sources[0], sources[2]}, nil)
}

// inspecting is a parallel job that uses a join of another query than its own.
type inspecting struct {
	writing[Value]
	Others subordinates
	Only   bool
}

func (j *inspecting) UpdateParallel(c ecs.Chunk) {
	if j.Only {
		j.Others.Boss.Only(0)
	}
	for i, e := range c.Entities() {
		if at, row, ok := j.Others.Locate(e); ok {
			j.W.At(c, i).N = int(j.Others.Boss.Target(at, row).Index()) + j.Others.Count()
		}
	}
}

func TestWorkersShareAJoinOfAnotherQuery(t *testing.T) {
	w, job := newWorld(t, ecs.Workers(4)), &inspecting{}
	chain := chainOf(w, 1000)
	w.AddSystem("inspect", job)
	step(t, w)
	for i, e := range chain[1:] {
		same(t, get[Value](t, w, e).N, i+999)
	}
	job.Only = true
	panics(t, func() { step(t, w) }, "BeginParallel")
}

func TestTermsMadeAtRunTimeTakeRelations(t *testing.T) {
	w := newWorld(t)
	chain := chainOf(w, 3)
	under, err := w.Component("Under")
	must(t, err)
	var with, without ecs.Terms
	with.With(under)
	without.Without(under)
	same(t, with.NewQuery(w).AppendEntities(nil), chain[1:])
	same(t, without.NewQuery(w).AppendEntities(nil), chain[:1])
}

type queried[F any] struct {
	ecs.Query
	F F
}

func refusedField[F any](t *testing.T, words ...string) {
	t.Helper()
	panics(t, func() { ecs.NewQuery[queried[F]](newWorld(t)) }, words...)
}

func TestJoinsThatCannotWorkAreRefused(t *testing.T) {
	type pair struct{ A, B ecs.Entity }
	refusedField[via[Value, ecs.Query]](t, "Value is no link")
	refusedField[via[pair, ecs.Query]](t, "several fields of type ecs.Entity", "key=A")
	refusedField[via[Likes, Value]](t, "not a query")
	refusedField[viaUp[Likes, ecs.Query]](t, "exclusive")
	refusedField[viaNone[Likes, toChangedTagged]](t, "without", "change filter")
	refusedField[ecs.Read[Likes]](t, "relation")
	refusedField[struct {
		_ ecs.With[Likes] `ecs:"any"`
	}](t, "any", "optional")
	refusedField[struct {
		ecs.WriteChunk[Extent]
		_ ecs.With[Likes]
	}](t, "WriteChunk")

	w := newWorld(t)
	chain, q, other := chainOf(w, 2), ecs.NewQuery[subordinates](w), ecs.NewQuery[subordinates](w)
	c, row, _ := q.Locate(chain[1])
	panics(t, func() { other.Boss.Target(c, row) }, "another query")
	panics(t, func() { q.Boss.Target(c, 5) }, "row 5")
	panics(t, func() { new(subordinates).Boss.Any() }, "not bound")
	w.Destroy(slices.Clone(chain)...)
	panics(t, func() { q.Boss.Target(c, row) }, "structure has changed")
}

// The far end of two links ceases to match, or dies, and so a source that nothing has touched comes to.
func TestAChangeFilterSeesWhatCeasesToMatchInANestedJoin(t *testing.T) {
	for _, end := range []func(*ecs.World, ecs.Entity){
		func(w *ecs.World, e ecs.Entity) { ecs.Remove[Tag](w, e) },
		func(w *ecs.World, e ecs.Entity) { w.Destroy(e) },
	} {
		w := newWorld(t)
		far, spare := w.Spawn(Value{}, Tag{}), w.Spawn(Value{}, Tag{}, Shield{})
		first, second := w.Spawn(Value{}, Aim{far}), w.Spawn(Value{}, Aim{spare})
		source := w.Spawn(Still{})
		ecs.Relate(w, source, first, Under{})
		ecs.Relate(w, source, first, Likes{})
		ecs.Relate(w, source, second, Likes{})
		freed := ecs.NewQuery[struct {
			queried[still]
			viaNone[Under, toAiming]
		}](w)
		turned := ecs.NewQuery[struct {
			queried[still]
			via[Likes, toAiming]
		}](w)
		freed.Advance()
		turned.Advance()
		same(t, freed.Count()+turned.Count(), 0)
		end(w, far)
		same(t, []int{freed.Count(), turned.Count()}, []int{1, 1})
	}
}

func TestARowKeepsTheTargetOfItsOwnLoop(t *testing.T) {
	w := newWorld(t)
	chain := chainOf(w, 3)
	q := ecs.NewQuery[struct {
		ecs.Query
		viaUp[Under, ecs.Query]
	}](w)
	located := func(e ecs.Entity) ecs.Entity {
		c, row, _ := q.Locate(e)
		return q.J.Target(c, row)
	}
	q.J.Only(chain[1])
	for outer := range q.Chunks() {
		q.J.Only(chain[0])
		same(t, located(chain[2]), chain[0])
		for inner := range q.Chunks() {
			same(t, []ecs.Entity{q.J.Target(outer, 0), q.J.Target(inner, 1)}, []ecs.Entity{chain[1], chain[0]})
		}
	}
	panics(t, func() {
		for c := range q.Chunks() {
			q.J.Target(c, 9)
		}
	}, "row 9")
	q.J.Any()
	same(t, located(chain[2]), chain[1])
}

func TestAChangeFilterUnderOnlyPassesWhatItWouldWithout(t *testing.T) {
	w := newWorld(t)
	s := simmer{w, rand.New(rand.NewPCG(1, 2)), ecs.NewQuery[having[Value]](w)}
	s.fill(600)
	hubs := ecs.NewQuery[having[Tag]](w).AppendEntities(nil)
	checks := []func(){onlyProbe[Under](t, w, hubs), onlyProbe[Aim](t, w, hubs), onlyProbe[Tether](t, w, hubs)}
	for range 60 {
		s.change(w)
		if hub := hubs[s.dice.IntN(len(hubs))]; w.Alive(hub) {
			s.link(w, s.pick(), hub, s.dice.IntN(4))
		}
		for _, check := range checks {
			check()
		}
	}
}

// onlyProbe returns a check that a loop for each target gives the rows which one loop gives for all.
func onlyProbe[L any](t *testing.T, w *ecs.World, targets []ecs.Entity) func() {
	type watching struct {
		ecs.Query
		via[L, toChangedTagged]
	}
	all, each := ecs.NewQuery[watching](w), ecs.NewQuery[watching](w)
	return func() {
		want := map[ecs.Entity][]ecs.Entity{}
		for c, rows := range all.Rows() {
			for i, e := range rows.In(c) {
				want[all.J.Target(c, i)] = append(want[all.J.Target(c, i)], e)
			}
		}
		for _, target := range targets {
			each.J.Only(target)
			same(t, each.AppendEntities(nil), want[target])
		}
		all.Advance()
		each.Advance()
	}
}

func TestAChangeFilterUnderOnlyPassesWhatHasComeBelowTheTarget(t *testing.T) {
	w := newWorld(t)
	chain, branch := chainOf(w, 3), chainOf(w, 2)
	ecs.Add(w, chain[0], Tag{})
	q := ecs.NewQuery[struct {
		ecs.Query
		viaUp[Under, toChangedTagged]
	}](w)
	q.J.Only(chain[0])
	passes := func(want ...ecs.Entity) {
		t.Helper()
		same(t, sorted(q.AppendEntities(nil)...), want)
		q.Advance()
	}
	passes(chain[1:]...)
	passes()
	ecs.Relate(w, branch[0], chain[2], Under{})
	passes(branch...)
	ecs.Set(w, chain[0], Value{1})
	passes(chain[1], chain[2], branch[0], branch[1])
	ecs.Relate(w, chain[0], branch[1], Under{})
	passes(chain[0])
	ecs.Remove[Tag](w, chain[0])
	passes()
	ecs.Add(w, chain[0], Tag{})
	passes(slices.Concat(chain, branch)...)
}

func TestAJoinSeesAWriteThatComesLongAfterItsStamp(t *testing.T) {
	w := newWorld(t)
	w.SpawnN(5000, Aim{}) // so many that the join mends its rows
	source, target := w.Spawn(Aim{}, Value{}), w.Spawn(Tag{})
	aimers := ecs.NewQuery[struct {
		writing[Aim]
		_ ecs.With[Value]
	}](w)
	q, other := ecs.NewQuery[queried[ecs.Join[Aim, having[Tag]]]](w), ecs.NewQuery[having[Tag]](w)
	for aim := range ecs.Each(aimers.W) {
		other.Advance()
		same(t, q.Count(), 0)
		aim.At = target
	}
	same(t, q.AppendEntities(nil), []ecs.Entity{source})
}
