package schedule_test

import (
	"errors"
	"io"
	"sync/atomic"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/jobs"
)

func newPool(t *testing.T, workers int) *jobs.Pool {
	pool := jobs.NewPool(workers)
	t.Cleanup(pool.Close)
	return pool
}

func TestWorldsOnASharedPoolEqualWorldsAlone(t *testing.T) {
	pool := newPool(t, 3)
	var worlds []*ecs.World
	for seed := range uint64(6) {
		option := ecs.SharedPool(pool)
		if seed%2 == 0 {
			option = ecs.Workers(1)
		}
		worlds = append(worlds, randomWorld(t, seed, option))
	}
	for range randomFrames {
		must(t, ecs.UpdateAll(pool, frame, worlds...))
	}
	for seed, w := range worlds {
		alone := randomWorld(t, uint64(seed), ecs.Workers(1))
		for range randomFrames {
			update(t, alone)
		}
		if w.Hash() != alone.Hash() {
			t.Errorf("world %d differs", seed)
		}
	}
}

func TestWorldsStepAtOnceAndOutliveEachOther(t *testing.T) {
	pool, meet := newPool(t, 2), rendezvous(t)
	a, b := ecstest.NewWorld(t, ecs.Workers(1)), ecstest.NewWorld(t, ecs.SharedPool(pool))
	a.AddSystem("meet", do(meet), &failing{io.EOF})
	b.AddSystem("meet", do(meet))
	if err := ecs.UpdateAll(pool, frame, a, b); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
	b.Close() // leaves the pool open
	pool.For(2, 1, func(_, _, _ int) { meet() })
}

type Follows struct{ Leader ecs.Entity }

func TestEntitiesMoveBetweenRunningWorlds(t *testing.T) {
	pool := newPool(t, 2)
	from, to := ecstest.NewWorld(t, ecs.SharedPool(pool)), ecstest.NewWorld(t, ecs.SharedPool(pool))
	for _, w := range []*ecs.World{from, to} {
		w.AddSystem("age", parallelJob(func(j *writeA, c ecs.Chunk) {
			for i := range j.A.Write(c) {
				j.A.Write(c)[i].V++
			}
		}))
	}
	to.SpawnN(700, B{})
	leader := from.Spawn(A{100})
	followers := from.SpawnN(600, A{}, Follows{leader})
	must(t, ecs.UpdateAll(pool, frame, from, to))
	remap, err := to.Merge(from)
	must(t, err)
	must(t, ecs.UpdateAll(pool, frame, from, to))
	for _, e := range followers {
		follows, _ := ecs.Get[Follows](to, remap(e))
		if a, _ := ecs.Get[A](to, follows.Leader); a.V != 102 || from.Len() != 0 {
			t.Fatalf("%v follows %v, which has %v; %d stayed behind", remap(e), follows.Leader, a, from.Len())
		}
	}
}

func TestPoolJobRunsThroughPlaybackAndSpansFrames(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		release, answer := make(chan struct{}), jobs.NewValue(w.Pool(), "answer", 0)
		var search jobs.Handle
		w.AddSystem("start", serialJob(func(pool **jobs.Pool) {
			if w.Tick() == 0 {
				search = (*pool).Schedule(jobs.Job{Background: true, Writes: []jobs.Container{answer}, Run: func(s *jobs.Scope) {
					<-release
					*answer.Write(s) = 42
				}})
			}
		}))
		w.AddSystem("spawn", serialJob(func(c *ecs.Commands) { c.Spawn(A{}) }))
		if update(t, w, frame, frame, frame); search.Done() || w.Len() != 3 {
			t.Errorf("done: %v; %d entities", search.Done(), w.Len())
		}
		close(release)
		if search.Wait(); answer.Read(nil) != 42 {
			t.Errorf("got %d", answer.Read(nil))
		}
	})
}

func TestEveryWorkerCanWaitForANestedLoop(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *ecs.World) {
		sums := make([]atomic.Int64, w.Pool().Workers())
		for i := range sums {
			w.AddSystem("sum", serialJob(func(pool **jobs.Pool) {
				(*pool).For(100, 1, func(_, lo, hi int) { sums[i].Add(int64((lo + 1 + hi) * (hi - lo) / 2)) })
			}))
		}
		update(t, w)
		for i := range sums {
			if got := sums[i].Load(); got != 5050 {
				t.Errorf("job %d got %d", i, got)
			}
		}
	})
}

func TestPanicInOneWorldLeavesTheOthersInStep(t *testing.T) {
	for _, workers := range workerCounts {
		worlds := make([]*ecs.World, 20)
		for i := range worlds {
			worlds[i] = ecstest.NewWorld(t, ecs.Workers(1))
		}
		worlds[0].AddSystem("first", do(func() { panic("boom") }))
		worlds[19].AddSystem("last", do(func() { panic("boom") }))
		mustPanic(t, func() { must(t, ecs.UpdateAll(newPool(t, workers), frame, worlds...)) }, `"first"`)
		for i, w := range worlds {
			if w.Tick() != 1 {
				t.Fatalf("with %d workers, world %d is at tick %d", workers, i, w.Tick())
			}
		}
	}
}
