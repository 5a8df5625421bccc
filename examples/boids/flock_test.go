package main

import (
	"testing"
	"time"

	"github.com/weft/weft/ecs"
)

func simulate(t *testing.T, workers, frames int) (hash uint64, stats Stats) {
	t.Helper()
	w := newFlock(1500, workers)
	defer w.Close()
	for range frames {
		if err := w.Update(time.Second / 60); err != nil {
			t.Fatal(err)
		}
	}
	return w.Hash(), *ecs.Resource[Stats](w)
}

func TestFlockAlignsTheSameWayOnAnyNumberOfWorkers(t *testing.T) {
	_, first := simulate(t, 1, 1)
	wantHash, want := simulate(t, 1, 60)
	if first.Alignment > 0.1 || want.Alignment < 0.7 {
		t.Errorf("alignment went from %v to %v", first.Alignment, want.Alignment)
	}
	for _, workers := range []int{2, 3, 8} {
		if hash, stats := simulate(t, workers, 60); hash != wantHash || stats != want {
			t.Errorf("%d workers gave %x and %v, one gave %x and %v", workers, hash, stats, wantHash, want)
		}
	}
}

func TestBirdsSeeAcrossTheEdges(t *testing.T) {
	w := newFlock(0, 1)
	defer w.Close()
	w.Spawn(Position{Vec{0.25, 2.75}}, Heading{Vec{1, 0}})
	w.Spawn(Position{Vec{2.75, 0.25}}, Heading{Vec{1, 0}})
	if err := w.Update(0); err != nil {
		t.Fatal(err)
	}
	if got := ecs.Resource[Stats](w).Alignment; got != 1 {
		t.Errorf("two birds that fly alike have an alignment of %v", got)
	}
}
