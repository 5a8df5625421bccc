package view

import (
	"time"

	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/jobs"
)

// Probe watches updates. Its methods are called on the goroutine that called
// Update, while no job runs beside it.
type Probe interface {
	// Enter and Leave enclose an update that is inside no other: of the whole
	// world, or of the named system or group. Enter may block, and may call Attach.
	Enter(name string, whole bool)
	Leave()
	// Failed is called before Leave with each error of that update, and with one for a panic that ends it.
	Failed(err error)
	// Open is called before the jobs of a stage, Sync after them, and Close
	// after their commands. Stages nest if an exclusive job updates a group.
	Open(Stage)
	Sync()
	Close()
	// Wrap returns what to run in place of a job's work, and must pass every call on to that.
	Wrap(j Job, work jobs.Work) jobs.Work
}

// Probes is all that watches a world. Any part may be nil, but Help only goes with a Probe.
type Probes struct {
	Probe  Probe
	Tracer Tracer
	// Help is told when a worker has helped with a loop on the pool, on that worker.
	Help func(worker int, start, end time.Time)
}

// Attach replaces what watches the world.
func (w *World) Attach(p Probes) {
	core := w.parts()
	sc := core.Scheduler
	// A pool may be shared, so a world that has not asked for its reports leaves them to the one that has.
	if was, _ := sc.Probe.(updates); p.Help != nil || was.helped {
		sc.Pool.OnHelp(p.Help)
	}
	if p.Probe == nil {
		sc.SetProbe(nil)
	} else {
		sc.SetProbe(updates{p.Probe, p.Help != nil})
	}
	if p.Tracer == nil {
		core.SetProbes(nil, nil)
	} else {
		t := &tracing{p.Tracer, core}
		core.SetProbes(t, t)
	}
}

// Attached returns the world's Probe, or nil.
func (w *World) Attached() Probe {
	u, _ := w.parts().Scheduler.Probe.(updates)
	return u.Probe
}

// updates shows a Probe to the scheduler.
type updates struct {
	Probe
	helped bool
}

func (u updates) Enter(n *schedule.Node) { u.Probe.Enter(n.Name, n == n.Scheduler().Root) }

func (u updates) Open(stage []*schedule.Job) { u.Probe.Open(Stage{stage}) }

func (u updates) Wrap(j *schedule.Job) jobs.Work { return u.Probe.Wrap(Job{j}, j) }
