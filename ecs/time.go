package ecs

import (
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
)

// Time is a field that tells a job the time: the world's, or inside a
// fixed-step group, that group's.
type Time struct{ scheduler *schedule.Scheduler }

func (t *Time) bind(b *binder) { t.scheduler = b.core.Scheduler }

func (t Time) clock() *schedule.Clock {
	if t.scheduler == nil {
		query.Unbound("Time")
	}
	return t.scheduler.Present()
}

// Delta returns the length of this step, in seconds.
func (t Time) Delta() float64 { return t.clock().Delta.Seconds() }

// Elapsed returns the time at the end of this step, in seconds.
func (t Time) Elapsed() float64 { return t.clock().Elapsed.Seconds() }

// Tick returns the number of steps before this one.
func (t Time) Tick() uint64 { return t.clock().Tick }

// Alpha returns the part of a step, from 0 up to 1, that the fixed-step group
// updated last has left over: the weight with which to blend its last two states.
func (t Time) Alpha() float64 {
	t.clock()
	return t.scheduler.Alpha
}
