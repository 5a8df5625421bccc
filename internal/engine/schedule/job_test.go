package schedule_test

import (
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

// everything has a field for each way in which a parallel job can go wrong.
type everything struct {
	A      ecs.Write[A]
	Others having[A]
	AnyA   ecs.Lookup[A]
	AnyB   ecs.Lookup[B]
	Cmd    ecs.Commands
	Res    ecs.WriteRes[D]
	Sum    ecs.Reduce[int]
	Events ecs.Send[D]
	total  int
}

func TestParallelJobsAreCheckedWithAnyNumberOfWorkers(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		e := w.Spawn(A{}, B{7}) // one chunk, so that the mistakes do not also race
		var body func(*everything)
		job := parallelJob(func(j *everything, _ ecs.Chunk) { body(j) })
		w.AddSystem("careless", job)
		for _, c := range []struct {
			attempt, remedy string
			body            func(*everything)
		}{
			{"Fields.total", "ecs.Reduce", func(j *everything) { j.total++ }},
			{"Ref", "Cmd.For(c)", func(j *everything) { j.A.Ref(e) }},
			{"SetIfDifferent", "Write(c)", func(j *everything) { j.A.SetIfDifferent(e, A{1}) }},
			{"Get", "Read(c)", func(j *everything) { j.A.Get(e) }},
			{"AnyA", "copy", func(j *everything) { j.AnyA.Get(e) }},
			{"Others", "copy", func(j *everything) { j.Others.Value.Get(e) }},
			{"Each", "Write(c)", func(j *everything) { ecs.Each(j.A)(func(*A) bool { return true }) }},
			{"UpdateParallel", "For(c)", func(j *everything) { j.Cmd.Destroy(e) }},
			{"UpdateParallel", "For(c)", func(j *everything) { ecs.Add(j.Cmd, e, C{}) }},
			{"UpdateParallel", "For(c)", func(j *everything) { j.Events.Send(D{}) }},
			{"Res", "EndParallel", func(j *everything) { j.Res.Get() }},
			{"Sum", "EndParallel", func(j *everything) { j.Sum.Fold(nil) }},
			{"Destroy", "ecs.Commands", func(*everything) { w.Destroy(e) }},
			{"Get", "", func(*everything) { ecs.Get[A](w, e) }},
			{"Others", "", func(j *everything) { j.Others.Value.AppendTo(nil) }},
		} {
			body = c.body
			mustPanic(t, func() { update(t, w) }, `"careless"`, c.attempt, c.remedy)
		}
		var got B
		body = func(j *everything) { got, _ = j.AnyB.Get(e) }
		if update(t, w); got.V != 7 {
			t.Errorf("a lookup of what it does not write gave %v", got)
		}
	})
}

func TestUncheckedFieldsOptOut(t *testing.T) {
	type fields struct {
		B     ecs.Read[B]
		Twins struct {
			ecs.Query
			A ecs.Write[A] `ecs:"unchecked"`
		}
		calls atomic.Int64 `ecs:"unchecked"`
	}
	type watcher struct {
		ecs.Query
		_ ecs.Changed[A]
	}
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		twins := w.SpawnN(4000, A{})
		for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(twins)) {
			w.Spawn(B{uint64(i)})
		}
		job := parallelJob(func(j *fields, c ecs.Chunk) {
			for _, b := range j.B.Read(c) {
				j.Twins.A.Ref(twins[b.V]).V++
				j.calls.Add(1)
			}
		})
		w.AddSystem("scatter", job)
		changed := ecs.NewQuery[watcher](w)
		changed.Advance()
		update(t, w)
		if !slices.Equal(values[A](w), slices.Repeat([]A{{1}}, 4000)) || job.Fields.calls.Load() != 4000 || changed.Count() != 4000 {
			t.Errorf("%d calls changed %d rows", job.Fields.calls.Load(), changed.Count())
		}
	})
}

type (
	methodless  struct{ ecs.Query }
	bothMethods struct{ parallel[readA] }
	queryless   struct{}
)

func (*bothMethods) Update()                {}
func (*queryless) UpdateParallel(ecs.Chunk) {}

func TestMalformedJobsAreRefusedWhenAdded(t *testing.T) {
	type mistagged struct {
		N int `ecs:"raed"`
	}
	w := ecstest.NewWorld(t, ecs.Workers(1))
	added := &touching[readA]{}
	w.AddSystem("fine", added, &parallel[readOnly[[]int]]{})
	for _, c := range []struct {
		job  any
		want string
	}{
		{&parallel[[]int]{}, `ecs:"read"`},
		{&parallel[*int]{}, `ecs:"read"`},
		{&parallel[map[int]int]{}, `ecs:"read"`},
		{&parallel[func()]{}, `ecs:"read"`},
		{&parallel[struct{ R io.Reader }]{}, "Fields.R"},
		{&parallel[*ecs.World]{}, "use Update"},
		{&parallel[ecs.Pinned]{}, "use Update"},
		{&touching[mistagged]{}, "raed"},
		{&methodless{}, "neither"},
		{&bothMethods{}, "both"},
		{&queryless{}, "embed ecs.Query"},
		{touching[readA]{}, "pointer"},
		{nil, "pointer"},
		{added, "already"},
	} {
		mustPanic(t, func() { w.AddSystem("odd", c.job) }, `"odd"`, c.want)
	}
	update(t, w)
}

func TestChunksRunOnSeveralWorkersAtOnce(t *testing.T) {
	w, meet := ecstest.NewWorld(t, ecs.Workers(2)), rendezvous(t)
	w.Spawn(A{})
	w.Spawn(A{}, B{})
	w.AddSystem("pair", parallelJob(func(*writeA, ecs.Chunk) { meet() }))
	update(t, w, frame, frame)
}

// summing adds floats of very different sizes, so that any other order gives other bits.
type summing struct {
	ecs.Query
	Pos   ecs.Read[Position]
	_     ecs.Without[Asleep]
	Parts ecs.Reduce[float64]
	Busy  ecs.Scratch[bool]
	Total ecs.WriteRes[float64]
	begun int
}

func (j *summing) BeginParallel() { j.begun++ }

func (j *summing) UpdateParallel(c ecs.Chunk) {
	busy := j.Busy.For(c)
	if *busy {
		panic("two workers have one Scratch")
	}
	*busy = true
	runtime.Gosched()
	for _, p := range j.Pos.Read(c) {
		*j.Parts.For(c) += p.X
	}
	*busy = false
}

func (j *summing) EndParallel() {
	*j.Total.Get() = j.Parts.Fold(func(total, part float64) float64 { return total + part })
}

func TestReduceFoldsInChunkOrder(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		rng := rand.New(rand.NewPCG(1, 1))
		var want, part float64
		for i := range 20 * 256 {
			x, asleep := rng.NormFloat64()/rng.Float64(), i%50 == 0
			if ecs.SetEnabled[Asleep](w, w.Spawn(Position{x}, Asleep{}), asleep); !asleep {
				part += x
			}
			if i%256 == 255 {
				want, part = want+part, 0
			}
		}
		job := &summing{}
		w.AddSystem("sum", job)
		if update(t, w, frame, frame); *ecs.Resource[float64](w) != want || job.begun != 2 {
			t.Errorf("got %v after %d runs, want %v", *ecs.Resource[float64](w), job.begun, want)
		}
	})
}

type unready struct{ parallel[readA] }

func (*unready) BeginParallel() error { return io.EOF }

func TestErrorInBeginParallelSkipsTheRun(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		w.Spawn(A{})
		s := w.AddSystem("unready", &unready{}) // its UpdateParallel would panic
		if err := w.Update(frame); err == nil || !strings.Contains(err.Error(), "EOF") || s.LastVersion() != 0 {
			t.Errorf("got %v, and version %d", err, s.LastVersion())
		}
	})
}

func TestRandIsKeyedBySeedJobTickAndEntity(t *testing.T) {
	type fields struct {
		A   ecs.Write[A]
		Rng ecs.Rand
	}
	draw := func(seed uint64, workers, ticks int, systems ...string) []A {
		w := ecstest.NewWorld(t, ecs.Seed(seed), ecs.Workers(workers))
		w.SpawnN(1000, A{})
		for _, name := range systems {
			w.AddSystem(name, parallelJob(func(j *fields, c ecs.Chunk) {
				for i, e := range c.Entities() {
					j.A.Write(c)[i].V = j.Rng.For(e).Uint64()
				}
			}))
		}
		for range ticks {
			update(t, w)
		}
		return values[A](w)
	}
	base := draw(1, 1, 1, "dice")
	if !slices.Equal(base, draw(1, 3, 1, "dice")) || !slices.Equal(base, draw(1, 1, 1, "unrelated", "dice")) {
		t.Error("workers, or another system, changed the numbers")
	}
	distinct := map[A]bool{}
	all := slices.Concat(base, draw(2, 1, 1, "dice"), draw(1, 1, 2, "dice"), draw(1, 1, 1, "coins"), draw(1, 1, 1, "dice", "dice"))
	for _, a := range all {
		distinct[a] = true
	}
	if len(distinct) != len(all) {
		t.Errorf("only %d of %d numbers differ", len(distinct), len(all))
	}
}

func TestWriteThroughReadIsCaught(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		w.SpawnN(1000, A{})
		w.AddSystem("cheat", parallelJob(func(j *readA, c ecs.Chunk) { j.A.Read(c)[0].V++ }))
		mustPanic(t, func() { update(t, w) }, "cheat", "Fields.A", "Write")
	})
}
