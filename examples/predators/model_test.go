package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

type outcome struct {
	hash   uint64
	sheep  Books[Sheep]
	wolves Books[Wolf]
}

func balanced[Species any](b Books[Species]) bool {
	return b.Alive == b.Founders+b.Born-b.Starved-b.Eaten
}

// simulate checks the books after each tick.
func simulate(t *testing.T, seed uint64, workers int) (o outcome) {
	t.Helper()
	w := newModel(140, ecs.Seed(seed), ecs.Workers(workers))
	defer w.Close()
	for range 150 {
		if err := w.Update(time.Second); err != nil {
			t.Fatal(err)
		}
		o.sheep, o.wolves = *ecs.Resource[Books[Sheep]](w), *ecs.Resource[Books[Wolf]](w)
		if !balanced(o.sheep) || !balanced(o.wolves) || o.sheep.Alive+o.wolves.Alive != w.Len() {
			t.Fatalf("tick %d: %+v, with %d entities", w.Tick(), o, w.Len())
		}
	}
	o.hash = w.Hash()
	return o
}

func TestSeedGivesOneHistoryAndTheBooksBalance(t *testing.T) {
	want := simulate(t, 1, 1)
	if s, w := want.sheep, want.wolves; min(s.Alive, s.Born, s.Starved, s.Eaten, w.Alive, w.Born, w.Starved) == 0 {
		t.Errorf("something never happened: %+v", want)
	}
	for _, workers := range []int{2, 3, 8} {
		if got := simulate(t, 1, workers); got != want {
			t.Errorf("%d workers gave %+v, one gave %+v", workers, got, want)
		}
	}
	if simulate(t, 2, 1) == want {
		t.Error("another seed gave the same history")
	}
}

func TestGrazingAndHuntingAreIndependent(t *testing.T) {
	w := newModel(20)
	defer w.Close()
	edges := w.Graph()
	if len(edges) != 2 || edges[0].From.System != "wander" || edges[1].From.System != "wander" {
		t.Errorf("the edges are %+v", edges)
	}
}

func TestAResumedRunWritesTheRestOfTheStatistics(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.ckpt")
	statistics := func(o options) []string {
		var out strings.Builder
		if err := run(o, &out); err != nil {
			t.Fatal(err)
		}
		return strings.Split(out.String(), "\n")
	}
	whole := statistics(options{seed: 3, side: 60, ticks: 90, workers: 1})
	statistics(options{seed: 3, side: 60, ticks: 50, workers: 2, checkpoint: path, every: 20})
	rest := statistics(options{seed: 9, side: 5, ticks: 90, workers: 3, resume: path})
	if len(rest) != 42 || rest[0] != whole[0] || !slices.Equal(rest[1:], whole[51:]) {
		t.Errorf("the resumed run wrote\n%s\nwant\n%s", rest, whole[51:])
	}
}
