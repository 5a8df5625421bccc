package ecs_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/effort"
)

var (
	modelSeeds  = flag.Int("model.seeds", 10, "how many random runs to compare with the model, in a quick test")
	modelFirst  = flag.Uint64("model.first", 0, "the seed of the first")
	modelTraces = flag.String("model.traces", "", "a file for the traces of the runs, to compare with those of another build")
)

// Each run draws from every feature at once. The model takes the calls one by
// one, so this also shows that batching changes nothing but ids.
func TestRandomRunsMatchTheModelWhoeverWatches(t *testing.T) {
	var traces bytes.Buffer
	for i := range effort.Cases(*modelSeeds) {
		seed := *modelFirst + uint64(i)
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			want := runRig(t, seed, setting{workers: 1})
			fmt.Fprintln(&traces, seed, want)
			for _, s := range []setting{{workers: 1, watched: true}, {workers: 2 + i%7, inspected: true}} {
				for check, got := range runRig(t, seed, s) {
					if got != want[check] {
						t.Fatalf("with %+v, check %d finds %+v; want %+v", s, check, got, want[check])
					}
				}
			}
		})
	}
	if *modelTraces != "" {
		must(t, os.WriteFile(*modelTraces, traces.Bytes(), 0o600))
	}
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
			w.Close()
			if want == nil {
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
