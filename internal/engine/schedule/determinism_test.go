package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

// The jobs here mix everything that they can see into what they write, so that
// any difference in order, ids, versions or filtering reaches the world's hash.

type (
	number interface{ A | B | C | D }
	Team   struct {
		ecs.Shared
		N uint64
	}
	Ledger struct{ Sum uint64 }
	Signal struct{ V uint64 }
)

func mix(a, b uint64) uint64 { return (a^b>>7)*0x9e3779b97f4a7c15 + b }

// mixer writes W from R, in the entities that pass Filter, and records commands.
type mixer[W, R number, Filter any] struct {
	ecs.Query
	Out     ecs.Write[W]
	In      ecs.Lookup[R]
	Follows ecs.Read[Follows] `ecs:"optional"`
	_       Filter
	Cmd     ecs.Commands
	Rand    ecs.Rand
}

func (j *mixer[W, R, Filter]) chunk(c ecs.Chunk) (sum uint64) {
	if j.Rand.For(c.Entities()[0]).IntN(4) == 0 {
		return uint64(j.Out.Version(c)) // and the chunk stays unchanged
	}
	out, cmd := j.Out.Write(c), j.Cmd.For(c)
	for i, e := range c.Entities() {
		other := e
		if j.Follows.Has(c) {
			other = j.Follows.Read(c)[i].Leader
		}
		in, _ := j.In.Get(other)
		v := mix(mix(A(out[i]).V, A(in).V), j.Rand.For(e).Uint64())
		out[i], sum = W(A{v}), mix(sum, v)
		j.record(cmd, e, other, v>>20)
	}
	return sum
}

func (j *mixer[W, R, Filter]) record(cmd ecs.Commands, e, other ecs.Entity, v uint64) {
	switch v % 400 {
	case 0, 1:
		cmd.Destroy(other)
	case 2, 3:
		ecs.Add(cmd, other, Follows{cmd.Spawn(W(A{v}), R(A{v}), Follows{e})})
	case 4:
		ecs.Add(cmd, other, R(A{v}))
	case 5:
		ecs.Remove[R](cmd, e)
	case 6:
		ecs.Add(cmd, e, Rocket{})
	case 7:
		ecs.Add(cmd, other, Asleep{})
	case 8:
		ecs.Add(cmd, e, Team{N: v >> 12 % 2})
	}
}

type serialMixer[W, R number, Filter any] struct{ mixer[W, R, Filter] }

func (j *serialMixer[W, R, Filter]) Update() {
	for c := range j.Chunks() {
		j.chunk(c)
	}
}

type parallelMixer[W, R number, Filter any] struct{ mixer[W, R, Filter] }

func (j *parallelMixer[W, R, Filter]) UpdateParallel(c ecs.Chunk) { j.chunk(c) }

// reportingMixer also feeds a resource and events.
type reportingMixer[W, R number, Filter any] struct {
	mixer[W, R, Filter]
	Sums    ecs.Reduce[uint64]
	Ledger  ecs.WriteRes[Ledger]
	Signals ecs.Send[Signal]
}

func (j *reportingMixer[W, R, Filter]) UpdateParallel(c ecs.Chunk) {
	sum := j.Sums.For(c)
	*sum = mix(*sum, j.chunk(c))
	j.Signals.For(c).Send(Signal{*sum})
}

func (j *reportingMixer[W, R, Filter]) EndParallel() {
	j.Ledger.Get().Sum = mix(j.Ledger.Get().Sum, j.Sums.Fold(mix))
}

func newMixer[W, R number, Filter any](rng *rand.Rand) any {
	return []any{&serialMixer[W, R, Filter]{}, &parallelMixer[W, R, Filter]{}, &reportingMixer[W, R, Filter]{}}[rng.IntN(3)]
}

type waking struct {
	Asleep ecs.Write[Asleep] `ecs:"present"`
	Rand   ecs.Rand
}

type listening struct {
	Signals ecs.Receive[Signal]
	Ledger  ecs.ReadRes[Ledger]
	Cmd     ecs.Commands
	Rockets struct {
		ecs.Query
		_ ecs.With[Rocket]
		_ ecs.Changed[C]
	}
}

var randomJobs = []func(*rand.Rand) any{
	newMixer[A, B, struct{}], newMixer[B, A, ecs.Changed[A]], newMixer[C, D, ecs.Without[Asleep]],
	newMixer[D, C, ecs.With[Asleep]], newMixer[A, D, ecs.With[Rocket]], newMixer[A, D, ecs.Without[Rocket]],
	newMixer[B, C, ecs.With[Team]], newMixer[C, D, ecs.Changed[B]], newMixer[B, D, ecs.With[Toddler]],
	func(*rand.Rand) any {
		return parallelJob(func(j *waking, c ecs.Chunk) {
			for i, e := range c.Entities() {
				j.Asleep.SetEnabled(c, i, j.Rand.For(e).IntN(8) == 0)
			}
		})
	},
	func(*rand.Rand) any {
		return serialJob(func(j *listening) {
			sum := j.Ledger.Get().Sum
			for _, s := range j.Signals.All() {
				sum = mix(sum, s.V)
			}
			if j.Cmd.Spawn(D{sum}, A{uint64(j.Rockets.Count())}); sum>>20%4 == 0 {
				ecs.AddAll(j.Cmd, &j.Rockets, Toddler{})
			}
		})
	},
	func(*rand.Rand) any {
		return func(w *ecs.World) { w.Spawn(B{ecs.Resource[Ledger](w).Sum}, C{uint64(w.Version())}) }
	},
}

const randomFrames = 8

func randomWorld(t *testing.T, seed uint64, option ecs.Option) *ecs.World {
	rng := rand.New(rand.NewPCG(seed, 0))
	w := ecs.NewWorld(option, ecs.Seed(seed)) // without the audit, whose checksums would take most of the time
	t.Cleanup(w.Close)
	leader := w.Spawn(A{}, B{}, C{}, D{})
	for range 8 {
		var components []any
		for _, c := range []any{A{1}, B{2}, C{3}, D{4}, Rocket{}, Toddler{}, Asleep{}, Team{N: 1}, Follows{leader}} {
			if rng.IntN(2) == 0 {
				components = append(components, c)
			}
		}
		leader = w.SpawnN(1+rng.IntN(600), components...)[0]
	}
	group := w.Root()
	for i := range 4 + rng.IntN(10) {
		switch rng.IntN(12) {
		case 0:
			group.AddSync()
		case 1:
			group = w.AddGroup("group")
		case 2:
			group = w.AddGroup("fixed", ecs.FixedStep(frame*time.Duration(2+rng.IntN(4))/3, 2))
		}
		var jobs []any
		for range 1 + rng.IntN(2) {
			jobs = append(jobs, randomJobs[rng.IntN(len(randomJobs))](rng))
		}
		group.AddSystem(fmt.Sprint("system ", i), jobs...)
	}
	return w
}

func TestRandomSystemsGiveOneHashForAnyNumberOfWorkers(t *testing.T) {
	// More threads than cores, so that the system interleaves them at any instruction.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for seed := range uint64(20) {
		var worlds []*ecs.World
		for _, workers := range workerCounts {
			worlds = append(worlds, randomWorld(t, seed, ecs.Workers(workers)))
		}
		before := worlds[0].Hash()
		for tick := range randomFrames {
			update(t, worlds[0])
			want := worlds[0].Hash()
			for _, w := range worlds[1:] {
				if update(t, w); w.Hash() != want || *ecs.Resource[Ledger](w) != *ecs.Resource[Ledger](worlds[0]) {
					t.Fatalf("seed %d, tick %d: %d workers differ from 1", seed, tick, w.Pool().Workers())
				}
			}
		}
		if worlds[0].Hash() == before {
			t.Errorf("seed %d: nothing happened", seed)
		}
		for _, w := range worlds {
			must(t, w.Check())
			w.Close()
		}
	}
}
