package jobs

import "time"

const (
	// spinTime bridges the serial stretches of a frame. Waking a parked
	// goroutine on another core takes tens of microseconds.
	spinTime = 200 * time.Microsecond
	// shortSpinTime is all that a worker polls for until it has been of use.
	shortSpinTime = 25 * time.Microsecond
	// pollTime is the interval at which an idle worker looks for work.
	pollTime = 100 * time.Nanosecond
	// patience is how long work must stay posted before it is worth sharing:
	// a few trips of a cache line between cores.
	patience = time.Microsecond
	// backOffTime is how long a searcher looks away from work that its poster
	// gets through quickly. Each look costs the poster a cache miss.
	backOffTime = 3 * time.Microsecond
)

var clockOrigin = time.Now()

// now reads only the monotonic clock, at half the cost of time.Now.
func now() time.Duration { return time.Since(clockOrigin) }

// pause spins for d. The count ends it where the clock is coarse or stands still.
func pause(d time.Duration) {
	const fastestReading = 10 * time.Nanosecond
	end := now() + d
	for n := d / fastestReading; n > 0 && now() < end; n-- {
	}
}

// A spinner meters the polling that precedes parking. The zero value has just begun.
type spinner struct {
	polls int
	start time.Duration
}

// spin waits for the next poll, or reports that it is time to park.
func (s *spinner) spin(limit time.Duration) bool {
	if s.polls == 0 {
		s.start = now()
	}
	s.polls++
	pause(pollTime)
	return s.polls < int(limit/pollTime) && now()-s.start < limit
}
