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
	Seed  uint64
	Alpha float64
	Nodes map[*Node]State
	Jobs  map[*Job]SavedJob
}

// SavedJob is what a snapshot keeps of a job.
type SavedJob struct {
	Progress query.Progress
	Runs     RunCount
	State    any // of a Saver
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
	snap := &Snapshot{Clock: sc.Clock, Seed: sc.Seed, Alpha: sc.Alpha, Nodes: map[*Node]State{}, Jobs: map[*Job]SavedJob{}}
	for n := range sc.Root.All {
		snap.Nodes[n] = n.State
	}
	for job := range sc.Everyone {
		saved := SavedJob{Progress: job.Owner.Save(), Runs: job.Rolls.RunCount}
		if saver, ok := job.Owner.Holder.(Saver); ok {
			saved.State = saver.SaveState()
		}
		snap.Jobs[job] = saved
	}
	return snap
}

// Restore puts the state back, except that of presentation, and calls no user's code. A job
// that has been added since the snapshot is treated as never having run.
func (sc *Scheduler) Restore(snap *Snapshot) {
	sc.Clock, sc.Seed, sc.Alpha = snap.Clock, snap.Seed, snap.Alpha
	for n := range sc.Root.All {
		if state, ok := snap.Nodes[n]; ok && !n.presents {
			n.State = state
		}
	}
	for job := range sc.Everyone {
		if saved := snap.Jobs[job]; !job.Owner.Presents {
			job.Owner.Restore(saved.Progress)
			job.Rolls.RunCount = saved.Runs
		}
	}
}

// RestoreOwn puts back the state that a job keeps itself, or resets it if the snapshot has none.
func (snap *Snapshot) RestoreOwn(job *Job) {
	saved, known := snap.Jobs[job]
	if saver, ok := job.Owner.Holder.(Saver); ok && known {
		saver.RestoreState(saved.State)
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
		job.Rolls.RunCount = RunCount{}
		if !job.Owner.Presents {
			job.Owner.Restore(query.Progress{})
		}
	}
}
