package demo

import (
	"slices"
	"time"

	"github.com/weft/weft/ecs"
)

// keptFrames is how many of the latest frames the medians cover.
const keptFrames = 4096

// A Timing is the median time that a part of the frame takes.
type Timing struct {
	Name   string
	Median time.Duration
}

// Timings returns the median time of a frame, and that of each system in order.
func (c *Crowd) Timings() (frame time.Duration, systems []Timing) {
	for _, l := range c.watch.laps {
		systems = append(systems, Timing{l.name, l.times.median(c.watch.frames)})
	}
	return c.watch.whole.median(c.watch.frames), systems
}

// A stopwatch times frames and the laps in them, without allocating.
type stopwatch struct {
	frames          int
	began, lapBegan time.Time
	whole           series
	laps            []*lap
}

type lap struct {
	name  string
	times series
}

type series [keptFrames]time.Duration

// newLap returns a job that ends a lap. It runs alone, once all before it have finished.
func (s *stopwatch) newLap(name string) func(*ecs.World) {
	l := &lap{name: name}
	s.laps = append(s.laps, l)
	return func(*ecs.World) {
		now := time.Now()
		l.times[s.frames%keptFrames], s.lapBegan = now.Sub(s.lapBegan), now
	}
}

func (s *stopwatch) start() {
	s.began = time.Now()
	s.lapBegan = s.began
}

func (s *stopwatch) stop() {
	s.whole[s.frames%keptFrames] = time.Since(s.began)
	s.frames++
}

func (s *series) median(frames int) time.Duration {
	if frames == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(s[:min(frames, keptFrames)]))
	return sorted[len(sorted)/2]
}
