package schedule_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/jobs"
)

// clockJob notes tick:delta:elapsed.
func clockJob(d *diary) any {
	return serialJob(func(t *ecs.Time) { d.note(fmt.Sprint(t.Tick(), ":", t.Delta(), ":", t.Elapsed())) })
}

func TestTime(t *testing.T) {
	w, d := oneWorker(t)
	s := w.AddSystem("clock", clockJob(d))
	update(t, w, time.Second, 2*time.Second)
	update(t, s, 5*time.Second) // advances nothing
	update(t, w, 0)
	d.expect(t, "0:1:1 1:2:3 2:5:3 2:0:3")
	mustPanic(t, func() { update(t, w, -1) }, "backwards")
}

func TestFixedStep(t *testing.T) {
	w, d := oneWorker(t)
	group := w.AddGroup("fixed", ecs.FixedStep(4*time.Second, 3))
	group.AddSystem("clock", clockJob(d))
	w.AddSystem("blend", serialJob(func(t *ecs.Time) { d.note(fmt.Sprint("alpha=", t.Alpha(), ",dt=", t.Delta())) }))
	for _, c := range []struct {
		dt, remainder int // seconds
		want          string
	}{
		{3, 3, "alpha=0.75,dt=3"},
		{1, 0, "0:4:4 alpha=0,dt=1"},
		{9, 1, "1:4:8 2:4:12 alpha=0.25,dt=9"},
		{101, 2, "3:4:16 4:4:20 5:4:24 alpha=0.5,dt=101"}, // capped
		{1, 3, "alpha=0.75,dt=1"},                         // and the rest was dropped
	} {
		update(t, w, time.Duration(c.dt)*time.Second)
		if d.expect(t, c.want); group.Remainder() != time.Duration(c.remainder)*time.Second {
			t.Errorf("remainder %v after %q", group.Remainder(), c.want)
		}
	}
	mustPanic(t, func() { ecs.FixedStep(0, 1) }, "positive")
}

func TestEachFixedStepEndsInASyncPoint(t *testing.T) {
	w, d := oneWorker(t)
	w.AddGroup("fixed", ecs.FixedStep(frame, 5)).AddSystem("grow",
		serialJob(func(c *ecs.Commands) { c.Spawn(A{}) }), serialJob(func(q *having[A]) { d.note(q.Count()) }))
	update(t, w, 3*frame)
	d.expect(t, "0 1 2")
}

func TestManualGroupRunsOnItsCallerAndAdvancesNoTime(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		w.SpawnN(5000, A{})
		d, rows, caller := new(diary), 0, ""
		draw := w.AddGroup("draw", ecs.Manual())
		draw.AddSystem("clock", clockJob(d), serialJob(func(c *ecs.Commands) { c.Spawn(B{}) }))
		draw.AddGroup("inner").AddSystem("sprites", parallelJob(func(_ *readA, c ecs.Chunk) {
			if runtime.Gosched(); goroutine() == caller {
				rows += c.Len()
			}
		}))
		update(t, w, time.Second)
		d.expect(t, "")

		done := make(chan error)
		go func() {
			caller = goroutine()
			done <- errors.Join(draw.Update(0), draw.Update(0))
		}()
		must(t, <-done)
		if d.expect(t, "1:0:1 1:0:1"); rows != 10_000 || w.Tick() != 1 || len(values[B](w)) != 2 {
			t.Errorf("%d rows on the caller, tick %d, %d spawned", rows, w.Tick(), len(values[B](w)))
		}
	})
}

func TestExclusiveJobCanUpdateAManualGroup(t *testing.T) {
	w, d := oneWorker(t)
	manual := w.AddGroup("manual", ecs.Manual())
	manual.AddSystem("clock", clockJob(d))
	w.AddSystem("driver", func(*ecs.World) error { return errors.Join(manual.Update(time.Second), manual.Update(2*time.Second)) })
	w.AddSystem("clock", clockJob(d))
	update(t, w, 3*time.Second)
	d.expect(t, "0:1:3 0:2:3 0:3:3")
}

func TestPinnedAndExclusiveJobsRunOnTheCaller(t *testing.T) {
	type pinned struct {
		_ ecs.Pinned
		_ ecs.Read[A]
	}
	for _, workers := range workerCounts[1:] {
		w, meet := ecstest.NewWorld(t, ecs.Workers(workers)), rendezvous(t)
		w.SpawnN(5000, A{})
		var seen [3]string
		w.AddSystem("beside", do(meet), serialJob(func(*ecs.Pinned) { meet(); seen[0] = goroutine() }))
		w.AddSystem("behind", parallelJob(func(*writeA, ecs.Chunk) { runtime.Gosched() }), serialJob(func(*pinned) { seen[1] = goroutine() }))
		w.AddSystem("alone", serialJob(func(**ecs.World) { seen[2] = goroutine() }))
		for range 5 {
			if update(t, w); seen != [3]string{goroutine(), goroutine(), goroutine()} {
				t.Fatalf("ran on %v, not on %s", seen, goroutine())
			}
		}
	}
}

type failing struct{ err error }

func (j *failing) Update() error { return j.err }

func TestErrorsComeBackInOrderAndStopNothing(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		w.AddSystem("first", &failing{io.EOF})
		w.AddSystem("second", func(*ecs.World) error { return io.ErrClosedPipe })
		w.AddSystem("third", serialJob(func(c *ecs.Commands) { c.Spawn(A{}) }))
		err := w.Update(frame)
		lines := strings.Split(fmt.Sprint(err), "\n")
		if !errors.Is(err, io.EOF) || !errors.Is(err, io.ErrClosedPipe) || len(lines) != 2 ||
			!strings.Contains(lines[0], `"first"`) || !strings.Contains(lines[1], `"second"`) || w.Len() != 1 {
			t.Errorf("got %v, and %d entities", err, w.Len())
		}
	})
}

func TestPanicIsRaisedInUpdateAndTheWorldGoesOn(t *testing.T) {
	type fields struct {
		A   ecs.Write[A]
		_   ecs.Changed[A]
		Cmd ecs.Commands
	}
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		entities, broken := w.SpawnN(3000, A{}), true
		bad := w.AddSystem("fragile", parallelJob(func(j *fields, c ecs.Chunk) {
			ecs.AddMany(j.Cmd.For(c), c.Entities(), B{})
			if broken && c.Entities()[0] > entities[1000] {
				panic(c.Entities()[0])
			}
		}))
		w.AddSystem("sound", serialJob(func(c *ecs.Commands) { c.Spawn(C{}) }))
		v := mustPanic(t, func() { update(t, w) }, "fragile", "schedule_test.parallel", "scheduler_test.go")
		if p, ok := v.(*jobs.Panic); !ok || p.Value != entities[1024] {
			t.Errorf("got %v, want the panic of the first chunk that has one", v)
		}
		if bs, cs := len(values[B](w)), len(values[C](w)); bs != 0 || cs != 1 || bad.LastVersion() != 0 {
			t.Errorf("%d of its commands and %d of the other's took effect; its version is %d", bs, cs, bad.LastVersion())
		}
		broken = false
		if update(t, w); len(values[B](w)) != len(entities) {
			t.Errorf("it then saw %d changed rows", len(values[B](w)))
		}
	})
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	type fields struct {
		writeA
		_   ecs.Without[Asleep]
		Sum ecs.Reduce[float64]
		Rng ecs.Rand
	}
	for _, workers := range workerCounts {
		w := ecs.NewWorld(ecs.Workers(workers))
		t.Cleanup(w.Close)
		ecs.SetEnabled[Asleep](w, w.SpawnN(2000, A{}, Asleep{})[5], false)
		w.SpawnN(2000, A{})
		w.AddGroup("fixed", ecs.FixedStep(frame/2, 2)).AddSystem("a", parallelJob(func(j *fields, c ecs.Chunk) {
			*j.Sum.For(c) += j.Rng.For(c.Entities()[0]).Float64()
		}))
		w.AddSystem("b", &touching[readA]{}, &touching[ecs.Pinned]{}, func(*ecs.World) {})
		if n := testing.AllocsPerRun(100, func() { must(t, w.Update(frame)) }); n != 0 {
			t.Errorf("%v allocations with %d workers", n, workers)
		}
	}
}

// workerStates returns the scheduling state of each goroutine of a pool.
func workerStates() (states []string) {
	buf := make([]byte, 1<<20)
	for stack := range strings.SplitSeq(string(buf[:runtime.Stack(buf, true)]), "\n\n") {
		if strings.Contains(stack, "weft/jobs.") {
			states = append(states, stack[strings.Index(stack, "[")+1:strings.IndexAny(stack, ",]")])
		}
	}
	return states
}

func TestIdleWorldParksItsWorkersAndCloseEndsThem(t *testing.T) {
	w, meet := ecs.NewWorld(ecs.Workers(4)), rendezvous(t)
	w.AddSystem("pair", do(meet), do(meet))
	update(t, w)
	settle := func(want ...string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !slices.Equal(workerStates(), want); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the workers are %q, want %q", workerStates(), want)
			}
		}
	}
	settle("chan receive", "chan receive", "chan receive")
	w.Close()
	settle()
	mustPanic(t, func() { update(t, w) }, "closed")
}

func TestThousandsOfJobsThatConflictRunInOrder(t *testing.T) {
	const systems = 2500
	w := ecstest.NewWorld(t, ecs.Workers(2))
	for i := range systems {
		w.AddSystem("count", serialJob(func(f *struct{ Next ecs.WriteRes[int] }) {
			if next := f.Next.Get(); *next == i {
				*next++
			}
		}))
	}
	update(t, w)
	if got := *ecs.Resource[int](w); got != systems {
		t.Errorf("only the first %d of %d ran in order", got, systems)
	}
}
