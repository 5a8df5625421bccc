package schedule_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

// expectEdges checks the graph, written as "from>to" with the systems' names.
func expectEdges(t *testing.T, w *ecs.World, want string) {
	t.Helper()
	var got []string
	for _, e := range w.Graph() {
		if got = append(got, e.From.System+">"+e.To.System); len(e.Reasons) == 0 {
			t.Errorf("edge %v has no reason", e)
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the edges are %q, want %q", got, want)
	}
}

type (
	readA  struct{ A ecs.Read[A] }
	writeA struct{ A ecs.Write[A] }
	bToC   struct {
		B ecs.Read[B]
		C ecs.Write[C]
	}
	dToA struct {
		D ecs.Read[D]
		A ecs.Write[A]
	}
)

func TestEdgesAreBetweenJobsAndWithinArchetypes(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		w.SpawnN(10_000, A{}, B{}, C{})
		w.Spawn(A{}, D{})
		w.AddSystem("first", &touching[readA]{}, &touching[bToC]{})
		w.AddSystem("second", &touching[dToA]{})
		const job = "schedule_test.touching[github.com/weft/weft/internal/engine/schedule_test."
		want := []ecs.Edge{{
			From:    ecs.JobName{System: "first", Job: job + "readA]"},
			To:      ecs.JobName{System: "second", Job: job + "dToA]"},
			Reasons: []ecs.Reason{{Archetype: []string{"A", "D"}, Data: "A", ToWrites: true}},
		}}
		if diff := cmp.Diff(want, w.Graph()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestWriterOfADoesNotWaitForWriterOfC(t *testing.T) {
	w, meet := ecstest.NewWorld(t, ecs.Workers(2)), rendezvous(t)
	w.SpawnN(1000, A{}, B{}, C{})
	w.Spawn(A{}, D{})
	w.AddSystem("first", &touching[readA]{}, serialJob(func(*bToC) { meet() }))
	w.AddSystem("second", serialJob(func(*dToA) { meet() }))
	update(t, w, frame, frame)
}

type moving[Kind any] struct {
	Pos ecs.Write[Position]
	_   ecs.With[Kind]
}

func TestRocketsAndToddlersOverlapUntilOneIsBoth(t *testing.T) {
	w, meet := ecstest.NewWorld(t, ecs.Workers(2)), rendezvous(t)
	w.SpawnN(500, Position{}, Rocket{})
	w.SpawnN(500, Position{}, Toddler{})
	apart := true
	move := func(pos ecs.Write[Position], f func(float64) float64, yields int) {
		if apart {
			meet()
		}
		for range yields { // a chance for the other job to overtake
			runtime.Gosched()
		}
		for p := range ecs.Each(pos) {
			p.X = f(p.X)
		}
	}
	w.AddSystem("rockets", serialJob(func(j *moving[Rocket]) { move(j.Pos, func(x float64) float64 { return x + 1 }, 200) }))
	w.AddSystem("toddlers", serialJob(func(j *moving[Toddler]) { move(j.Pos, func(x float64) float64 { return x * 2 }, 0) }))
	update(t, w, frame, frame)
	expectEdges(t, w, "")

	both := w.Spawn(Position{}, Rocket{}, Toddler{})
	apart = false
	expectEdges(t, w, "rockets>toddlers")
	for range 20 {
		update(t, w)
	}
	if p, _ := ecs.Get[Position](w, both); p.X != 1<<21-2 {
		t.Errorf("X is %v, so the jobs ran out of order", p.X)
	}

	// The empty archetype is given back after a while, and the edge goes with it.
	w.Destroy(both)
	for range 200 {
		update(t, w)
	}
	if expectEdges(t, w, ""); !t.Failed() {
		apart = true
		update(t, w)
	}
}

func TestWhatConflicts(t *testing.T) {
	type (
		optionalA struct {
			A ecs.Read[A] `ecs:"optional"`
		}
		anyAsleep struct {
			_ ecs.With[Asleep] `ecs:"present"`
		}
		sleeper = touching[ecs.Write[Asleep]]
	)
	for _, c := range []struct {
		name     string
		a, b     any
		conflict bool
	}{
		{"two readers", &touching[readA]{}, &touching[readA]{}, false},
		{"read, write", &touching[readA]{}, &touching[writeA]{}, true},
		{"write, read", &touching[writeA]{}, &touching[readA]{}, true},
		{"two writers", &touching[writeA]{}, &touching[writeA]{}, true},
		{"other columns", &touching[writeA]{}, &touching[bToC]{}, false},
		{"presence", &touching[writeA]{}, &touching[ecs.With[A]]{}, false},
		{"change filter", &touching[writeA]{}, &touching[ecs.Changed[A]]{}, true},
		{"optional term", &touching[writeA]{}, &touching[optionalA]{}, true},
		{"lookup", &touching[writeA]{}, &touching[ecs.Lookup[A]]{}, true},
		{"named query", &touching[writeA]{}, &touching[having[A]]{}, true},
		{"bit that must be on", &sleeper{}, &touching[ecs.With[Asleep]]{}, true},
		{"bit that must be off", &sleeper{}, &touching[ecs.Without[Asleep]]{}, true},
		{"bit that is ignored", &sleeper{}, &touching[anyAsleep]{}, false},
		{"resource readers", &touching[ecs.ReadRes[A]]{}, &touching[ecs.ReadRes[A]]{}, false},
		{"resource writer", &touching[ecs.ReadRes[A]]{}, &touching[ecs.WriteRes[A]]{}, true},
		{"other resources", &touching[ecs.WriteRes[A]]{}, &touching[ecs.WriteRes[B]]{}, false},
		{"resource and component", &touching[ecs.WriteRes[A]]{}, &touching[writeA]{}, false},
		{"commands", &touching[ecs.Commands]{}, &touching[ecs.Commands]{}, false},
		{"events", &touching[ecs.Send[A]]{}, &touching[ecs.Receive[A]]{}, true},
	} {
		t.Run(c.name, func(t *testing.T) { expectConflict(t, c.a, c.b, c.conflict) })
	}
}

func expectConflict(t *testing.T, a, b any, conflict bool) {
	t.Helper()
	w := ecstest.NewWorld(t, ecs.Workers(2))
	w.Spawn(A{}, B{}, C{}, Asleep{})
	w.AddSystem("a", a)
	w.AddSystem("b", b)
	expectEdges(t, w, map[bool]string{true: "a>b"}[conflict])
	update(t, w)
}

type readOnly[T any] struct {
	Value T `ecs:"read"`
}

type hidden[T any] struct {
	Value T `ecs:"unchecked"`
}

func holding[T any](v T) *touching[T] { return &touching[T]{Fields: v} }

func TestPlainFieldsThatOverlapConflict(t *testing.T) {
	type nested struct{ Deep [2]struct{ P *int } }
	numbers, table := make([]int, 10), map[int]int{}
	p, f, other := &numbers[7], func() {}, holding(5)
	deep := nested{}
	deep.Deep[1].P = p
	for _, c := range []struct {
		name     string
		a, b     any
		conflict bool
	}{
		{"one pointer", holding(p), holding(p), true},
		{"two pointers", holding(p), holding(&numbers[6]), false},
		{"nil pointers", holding[*int](nil), holding[*int](nil), false},
		{"pointer into a slice", holding(numbers), holding(p), true},
		{"overlapping slices", holding(numbers[:6]), holding(numbers[5:]), true},
		{"halves of a slice", holding(numbers[:5]), holding(numbers[5:]), false},
		{"one map", holding(table), holding(table), true},
		{"two maps", holding(table), holding(map[int]int{}), false},
		{"nested field", holding(deep), holding(p), true},
		{"pointer into another job", other, holding(&other.Fields), true},
		{"both only read", holding(readOnly[*int]{p}), holding(readOnly[*int]{p}), false},
		{"one only reads", holding(readOnly[*int]{p}), holding(p), true},
		{"unchecked", holding(hidden[*int]{p}), holding(p), false},
		{"functions", holding(f), holding(f), true},
		{"function and interface", holding(f), holding[any](1), true},
		{"function and what it might write", holding(f), holding(readOnly[*int]{p}), true},
		{"function and no reference", holding(f), holding(1), false},
		{"functions that only read", holding(readOnly[func()]{f}), holding(readOnly[func()]{f}), false},
	} {
		t.Run(c.name, func(t *testing.T) { expectConflict(t, c.a, c.b, c.conflict) })
	}
}

func TestSyncPointsEndEdges(t *testing.T) {
	w := ecstest.NewWorld(t)
	w.Spawn(A{})
	add := func(g *ecs.Group, name string) { g.AddSystem(name, &touching[writeA]{}) }
	add(w.Root(), "a")
	add(w.Root(), "b")
	w.AddSync()
	add(w.Root(), "c")
	w.AddSystem("alone", func(*ecs.World) {})
	add(w.Root(), "d")
	fixed := w.AddGroup("fixed", ecs.FixedStep(frame, 1))
	add(fixed, "e")
	add(fixed, "f")
	add(w.Root(), "g")
	expectEdges(t, w, "a>b e>f")
}
