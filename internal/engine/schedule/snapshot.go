package schedule

import (
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Saver is state outside the store that joins snapshots.
type Saver interface {
	SaveState() any
	RestoreState(state any)
}

// Snapshot is an immutable copy of a scheduler's state.
type Snapshot struct {
	Clock Clock
	seed  uint64
	alpha float64
	nodes map[*Node]State
	jobs  map[*Job]savedJob
}

type savedJob struct {
	last    store.Version
	filters []query.Filters
	state   any
}

// Save copies the state of the scheduler, and that of its jobs.
func (sc *Scheduler) Save() *Snapshot {
	snap := &Snapshot{Clock: sc.Clock, seed: sc.Seed, alpha: sc.Alpha, nodes: map[*Node]State{}, jobs: map[*Job]savedJob{}}
	for n := range sc.Root.All {
		snap.nodes[n] = n.State
		for _, job := range n.Jobs {
			saved := savedJob{last: job.Owner.Last, filters: job.Owner.SaveFilters()}
			if job.Saver != nil {
				saved.state = job.Saver.SaveState()
			}
			snap.jobs[job] = saved
		}
	}
	return snap
}

// Restore puts the state back, but for that of presentation systems. A job
// added since the snapshot sees everything as changed.
func (sc *Scheduler) Restore(snap *Snapshot) {
	sc.Clock, sc.Seed, sc.Alpha = snap.Clock, snap.seed, snap.alpha
	for n := range sc.Root.All {
		if n.presents {
			continue
		}
		if state, ok := snap.nodes[n]; ok {
			n.State = state
		}
		for _, job := range n.Jobs {
			saved, ok := snap.jobs[job]
			job.Owner.RestoreFilters(saved.filters)
			if job.Owner.Last = saved.last; ok && job.Saver != nil {
				job.Saver.RestoreState(saved.state)
			}
		}
	}
}

// Reset takes time back to zero, and makes every job as it was before its first run.
func (sc *Scheduler) Reset() {
	sc.Clock, sc.Alpha = Clock{}, 0
	for n := range sc.Root.All {
		n.State = State{Disabled: n.Disabled}
		for _, job := range n.Jobs {
			job.Owner.Last = 0
		}
	}
}
