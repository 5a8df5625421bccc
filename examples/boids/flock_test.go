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

func TestGridSeesAcrossTheEdges(t *testing.T) {
	g := newGrid(5)
	here := Vec{0.25, 4.75}
	for _, pos := range []Vec{here, {4.75, 0.25}, {1.5, 4.75}} {
		g.Add(pos, Vec{1, 0})
	}
	g.Sort()
	var seen []Vec
	g.Neighbours(here, func(offset, _ Vec) { seen = append(seen, offset) })
	if len(seen) != 1 || seen[0] != (Vec{-0.5, 0.5}) {
		t.Errorf("saw %v", seen)
	}
}
