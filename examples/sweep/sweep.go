package main

import (
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
)

// A trial is all that decides a run.
type trial struct {
	disease Disease
	seed    uint64
}

// sweep runs each trial until nobody is sick, in up to the given number of worlds at once.
// A world that finishes takes the next trial, and so reuses its memory.
func sweep(pool *jobs.Pool, worlds, people int, trials []trial) ([]Outbreak, error) {
	results := make([]Outbreak, len(trials))
	var busy []*ecs.World
	running := map[*ecs.World]int{} // its trial
	next := 0
	start := func(w *ecs.World) {
		if next < len(trials) {
			begin(w, people, trials[next])
			busy = append(busy, w)
			running[w] = next
			next++
		}
	}
	for range min(worlds, len(trials)) {
		w := newTown()
		defer w.Close()
		start(w)
	}
	for len(busy) > 0 {
		if err := ecs.UpdateAll(pool, 24*time.Hour, busy...); err != nil {
			return nil, err
		}
		stepped := busy
		busy = nil
		for _, w := range stepped {
			if outbreak := ecs.Resource[Outbreak](w); outbreak.Sick > 0 {
				busy = append(busy, w)
			} else {
				results[running[w]] = *outbreak
				start(w)
			}
		}
	}
	return results, nil
}
