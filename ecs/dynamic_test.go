package ecs_test

import (
	"reflect"
	"testing"

	"github.com/weft/weft/ecs"
)

// scripted is a job whose terms are chosen at run time.
type scripted struct {
	ecs.Query
	Terms ecs.Terms
	seen  []ecs.Entity
}

func (j *scripted) Update() { j.seen = j.AppendEntities(nil) }

func TestChosenChangeFilters(t *testing.T) {
	w := newWorld(t)
	score := handle[Score](t, w)
	chunks, rows, added := &scripted{}, &scripted{}, &scripted{}
	chunks.Terms.Changed(score)
	rows.Terms.ChangedEntity(score)
	added.Terms.Added(score)
	w.AddSystem("watch", chunks, rows, added)
	expect := func(want ...[]ecs.Entity) {
		t.Helper()
		step(t, w)
		same(t, [][]ecs.Entity{chunks.seen, rows.seen, added.seen}, want)
	}
	all := w.SpawnN(3, Score{})
	expect(all, all, all)
	expect(nil, nil, nil)
	must(t, score.Set(w, all[1], score.New()))
	expect(all, all[1:2], nil)
}

func TestChosenTermsAreScheduledLikeTypedOnes(t *testing.T) {
	reasons := func(writer any) []ecs.Reason {
		w := newWorld(t)
		w.Spawn(Value{})
		if j, ok := writer.(*scripted); ok {
			j.Terms.Write(handle[Value](t, w))
		}
		w.AddSystem("write", writer)
		w.AddSystem("read", &watcher[Value]{})
		return w.Graph()[0].Reasons
	}
	same(t, reasons(&scripted{}), reasons(job(func(*writing[Value]) {})))
}

func TestColumnsWriteEveryKind(t *testing.T) {
	w := newWorld(t)
	e := w.Spawn(Shield{}, []Item{{}}, Extent{}, Team{N: 3})
	var terms ecs.Terms
	shield, items := terms.Write(handle[Shield](t, w), "present"), terms.Write(handle[Item](t, w))
	extent, team := terms.Write(handle[Extent](t, w)), terms.Read(handle[Team](t, w))
	q := terms.NewQuery(w)
	q.Advance()
	c, row, _ := q.Locate(e)
	says(t, items.Set(c, row, reflect.ValueOf(1)), "Set[Item]", "is a int")
	same(t, team.Get(c, row).Interface(), any(Team{N: 3}))
	same(t, items.Version(c) > q.LastVersion(), false)

	must(t, shield.Set(c, row, reflect.ValueOf(Shield{N: 1})))
	must(t, items.Set(c, row, reflect.ValueOf(make([]Item, 5))))
	must(t, extent.Set(c, row, reflect.ValueOf(Extent{Max: 2})))
	shield.SetEnabled(c, row, false)
	same(t, []int{get[Shield](t, w, e).N, len(ecs.Elements[Item](w, e)), get[Extent](t, w, e).Max}, []int{1, 5, 2})
	c, _, _ = q.Locate(e)
	same(t, []bool{ecs.IsEnabled[Shield](w, e), items.Changed(c), team.Changed(c)}, []bool{false, true, false})

	panics(t, func() { items.Read(c) }, "no array of Item", "Get")
	panics(t, func() { _ = team.Set(c, row, reflect.ValueOf(Team{})) }, "only reads")
	panics(t, func() { shield.Get(c, 1) }, "outside the chunk")
}

func TestMistakesWithTerms(t *testing.T) {
	w := newWorld(t)
	value := handle[Value](t, w)
	for words, fill := range map[string]func(*ecs.Terms){
		"is shared":       func(terms *ecs.Terms) { terms.Write(handle[Team](t, w)) },
		"ecs.Tracked":     func(terms *ecs.Terms) { terms.Added(value) },
		"unknown tag":     func(terms *ecs.Terms) { terms.With(value, "optinal") },
		"zero Component":  func(terms *ecs.Terms) { terms.With(ecs.Component{}) },
		"is not bound":    func(terms *ecs.Terms) { terms.Read(value).Has(ecs.Chunk{}) },
		"to another quer": func(terms *ecs.Terms) { terms.With(value); terms.NewQuery(w) },
		"bound already":   func(terms *ecs.Terms) { terms.NewQuery(w); terms.With(value) },
	} {
		panics(t, func() {
			j := &scripted{}
			fill(&j.Terms)
			w.AddSystem("script", j)
		}, words)
	}
	panics(t, func() { w.AddSystem("loose", job(func(*struct{ Terms ecs.Terms }) {})) }, "part of no query")

	j := &scripted{}
	j.Terms.With(value)
	w.AddSystem("first", j).Remove()
	w.AddSystem("again", j)
	e := w.Spawn(Value{})
	w.Spawn(Tag{})
	step(t, w)
	same(t, j.seen, []ecs.Entity{e})
}
