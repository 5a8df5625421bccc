package schedule

import (
	"github.com/weft/weft/internal/engine/query"
)

// Saver is state outside the store that joins snapshots.
type Saver interface {
	SaveState() any
	RestoreState(state any)
}

// Resetter is state that Reset makes as new.
type Resetter interface{ ResetState() }

// RestoreListener is told when a snapshot has been restored.
type RestoreListener interface{ OnRestore() }

// Snapshot is an immutable copy of a scheduler's state.
type Snapshot struct {
	Clock Clock
	seed  uint64
	alpha float64
	nodes map[*Node]State
	jobs  map[*Job]savedJob
}

type savedJob struct {
	progress query.Progress
	runs     runCount
	state    any
}

// Everyone yields the jobs of the systems, in order, and then the guests.
func (sc *Scheduler) Everyone(yield func(*Job) bool) {
	for job := range sc.Root.AllJobs {
		if !yield(job) {
			return
		}
	}
	for _, job := range sc.guests {
		if !yield(job) {
			return
		}
	}
}

// Save copies the state of the scheduler, and that of its jobs.
func (sc *Scheduler) Save() *Snapshot {
	snap := &Snapshot{Clock: sc.Clock, seed: sc.Seed, alpha: sc.Alpha, nodes: map[*Node]State{}, jobs: map[*Job]savedJob{}}
	for n := range sc.Root.All {
		snap.nodes[n] = n.State
	}
	for job := range sc.Everyone {
		saved := savedJob{progress: job.Owner.Save(), runs: job.Rolls.runCount}
		if saver, ok := job.Owner.Holder.(Saver); ok {
			saved.state = saver.SaveState()
		}
		snap.jobs[job] = saved
	}
	return snap
}

// Restore puts the state back, but for that of presenters, and calls no user's
// code. A job that has been added since the snapshot has seen nothing.
func (sc *Scheduler) Restore(snap *Snapshot) {
	sc.Clock, sc.Seed, sc.Alpha = snap.Clock, snap.seed, snap.alpha
	for n := range sc.Root.All {
		if state, ok := snap.nodes[n]; ok && !n.presents {
			n.State = state
		}
	}
	for job := range sc.Everyone {
		if saved := snap.jobs[job]; !job.Owner.Presents {
			job.Owner.Restore(saved.progress)
			job.Rolls.runCount = saved.runs
		}
	}
}

// RestoreOwn puts back the state that a job keeps itself, or resets it if the snapshot has none.
func (snap *Snapshot) RestoreOwn(job *Job) {
	saved, known := snap.jobs[job]
	if saver, ok := job.Owner.Holder.(Saver); ok && known {
		saver.RestoreState(saved.state)
	} else if resetter, ok := job.Owner.Holder.(Resetter); ok && !known {
		resetter.ResetState()
	}
}

// Reset takes time back to zero, and makes every job but the presenters forget what it has seen.
func (sc *Scheduler) Reset() {
	sc.Clock, sc.Alpha = Clock{}, 0
	for n := range sc.Root.All {
		n.State = State{Disabled: n.Disabled}
	}
	for job := range sc.Everyone {
		job.Rolls.runCount = runCount{}
		if !job.Owner.Presents {
			job.Owner.Restore(query.Progress{})
		}
	}
}
