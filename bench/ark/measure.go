package main

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"time"
)

var budget = flag.Duration("time", 200*time.Millisecond, "how long each contest is timed for")

// work is one library's side of a contest.
type work struct {
	run func()
	// reset, if set, is called untimed before each run.
	reset func()
	// result digests what the runs have done. Both libraries must agree on it.
	result func() float64
}

// A side is the copies of a work that are timed together. Work that needs a reset
// cannot be repeated on the clock, so if it is brief it is done in several worlds.
type side struct {
	copies  []work
	samples []float64
}

func newSide(setUp func(n int) work, n int) *side {
	s := &side{copies: []work{setUp(n)}}
	for s.copies[0].reset != nil && n < 256 && len(s.copies) < 16 {
		s.copies = append(s.copies, setUp(n))
	}
	return s
}

// sample returns the nanoseconds of one run.
func (s *side) sample(runs int) float64 {
	var total time.Duration
	if first := s.copies[0]; first.reset == nil {
		start := time.Now()
		for range runs {
			first.run()
		}
		return float64(time.Since(start)) / float64(runs)
	}
	for range runs {
		for _, w := range s.copies {
			w.reset()
		}
		start := time.Now()
		for _, w := range s.copies {
			w.run()
		}
		total += time.Since(start)
	}
	return float64(total) / float64(runs*len(s.copies))
}

// measure returns the median nanoseconds of each library's work. Both do it equally often.
func measure(c contest, n int) (weft, ark float64, err error) {
	const minRounds, minSample = 7, 4 * time.Millisecond
	ours, theirs := newSide(c.weft, n), newSide(c.ark, n)
	round := func(runs int) time.Duration {
		start := time.Now()
		ours.samples = append(ours.samples, ours.sample(runs))
		theirs.samples = append(theirs.samples, theirs.sample(runs))
		return time.Since(start)
	}
	runs := 1
	round(runs)
	runtime.GC() // or the set-up's garbage is collected on the clock
	for round(runs) < minSample {
		runs *= 2
	}
	ours.samples, theirs.samples = nil, nil
	for spent := time.Duration(0); len(ours.samples) < minRounds || spent < *budget; {
		spent += round(runs)
	}
	if a, b := ours.copies[0].result(), theirs.copies[0].result(); a != b {
		return 0, 0, fmt.Errorf("the result is %v with Weft, and %v with Ark", a, b)
	}
	return median(ours.samples), median(theirs.samples), nil
}

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}
