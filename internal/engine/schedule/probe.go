package schedule

import (
	"errors"

	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// Probe watches updates, for diagnostics. Its methods are called on the
// goroutine that called Update, while no job runs beside it.
type Probe interface {
	// Enter and Leave enclose an update that is inside no other. Enter has the
	// world to itself, and may block.
	Enter(n *Node)
	Leave()
	// Failed is called before Leave with each error of that update, and with one for a panic that ends it.
	Failed(err error)
	// Open is called before the jobs of a stage, Sync after them, and Close
	// after their commands. Stages nest if an exclusive job updates a group.
	Open(stage []*Job)
	Sync()
	Close()
	// Wrap returns what to run in place of a job.
	Wrap(j *Job) jobs.Work
}

// SetProbe sets the probe, between updates.
func (sc *Scheduler) SetProbe(p Probe) {
	sc.Probe = p
	sc.shape++
}

var errPanicked = errors.New("a panic ended the update")

// tellFailures passes the errors of an outermost update to the probe. A job's own
// updates are left out, since it may handle their errors.
func (sc *Scheduler) tellFailures(returned bool) {
	if sc.Probe == nil || sc.depth > 1 {
		return
	}
	for _, err := range sc.errs {
		sc.Probe.Failed(err)
	}
	if !returned {
		sc.Probe.Failed(errPanicked)
	}
}

// Run returns the version of the job's run in the present stage, or false if it sits this one out.
func (j *Job) Run() (store.Version, bool) { return j.clock.Now(), j.active }

// work returns what the stage runs for a job.
func (sc *Scheduler) work(j *Job) jobs.Work {
	if sc.Probe != nil {
		return sc.Probe.Wrap(j)
	}
	return j
}
