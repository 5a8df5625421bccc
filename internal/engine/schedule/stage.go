package schedule

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// stage is the jobs between two sync points. An exclusive job has one to itself.
type stage struct {
	scheduler *Scheduler
	jobs      []*Job
	work      []jobs.Work // the jobs, or the probe's wrappers for them
	tracking  []*Job      // those that track entities
	inline    bool        // runs on the caller alone
	writes    func(*store.Type) bool
	waves     []wave
	buffers   []*command.Buffer // scratch
}

// wave is a run of a stage's jobs that the pool gets as one graph. Finding the
// conflicts among n jobs takes n² bits, so a huge stage runs in several, in turn.
type wave struct {
	jobs      []*Job
	work      []jobs.Work
	conflicts conflicts
	graph     *jobs.Graph // nil if the stage runs on the caller alone
}

const waveJobs = 1024

func newStage(sc *Scheduler, members []*Job, inline bool) *stage {
	st := &stage{scheduler: sc, jobs: members, inline: inline}
	written := map[*store.Type]bool{}
	st.writes = func(t *store.Type) bool { return written[t] }
	for _, job := range members {
		st.work = append(st.work, sc.work(job))
		if job.Owner.Tracks() {
			st.tracking = append(st.tracking, job)
		}
		for _, q := range job.Owner.Queries {
			for _, f := range q.Fields {
				written[f.Type] = written[f.Type] || f.Role == query.Write
			}
		}
	}
	for lo := 0; lo < len(members); lo += waveJobs {
		hi := min(lo+waveJobs, len(members))
		st.waves = append(st.waves, wave{jobs: members[lo:hi], work: st.work[lo:hi]})
	}
	return st
}

// run runs the jobs and then the sync point. If a job panics the others still
// run, so that the outcome is the same for any number of workers, and the
// first panic is raised once the commands have been played.
func (st *stage) run() {
	sc, s := st.scheduler, st.scheduler.Store
	for _, job := range st.jobs {
		if job == job.System.Jobs[0] {
			job.System.decide()
		}
	}
	for _, job := range st.jobs {
		job.active = job.System.active && !job.System.removed
		if job.active {
			job.clock = s.Take()
		}
	}
	probe := sc.Probe
	if probe != nil {
		probe.Open(st.jobs)
		defer probe.Close()
	}
	if st.jobs[0].Exclusive {
		st.runAlone(st.jobs[0])
	} else {
		st.runTogether()
	}
	if probe != nil {
		probe.Sync()
	}
	st.sync()
}

// sync plays the jobs' commands, and reports how the jobs have fared.
func (st *stage) sync() {
	sc := st.scheduler
	var panicked *jobs.Panic
	st.buffers = st.buffers[:0]
	for _, job := range st.jobs {
		if job.Commands != nil && job.Commands.Len() > 0 {
			st.buffers = append(st.buffers, job.Commands)
		} else if job.Commands != nil && job.UpdateParallel != nil {
			job.Commands.Reset() // it has a segment for each chunk, though they are empty
		}
		if job.err != nil || job.reported != nil {
			sc.fail(fmt.Errorf("ecs: %v: %w", job, errors.Join(job.reported, job.err)))
			job.err, job.reported = nil, nil
		}
		if job.panicked != nil {
			panicked = cmp.Or(panicked, job.panicked)
			job.panicked = nil
		}
	}
	defer st.settle()
	if len(st.buffers) > 0 {
		sc.fail(sc.Play(st.buffers...))
	}
	if panicked != nil {
		sc.fail(fmt.Errorf("panic in job %s: %v", panicked.Job, panicked.Value)) // for the probe
		panic(panicked)
	}
}

func (st *stage) settle() {
	for _, job := range st.tracking {
		if job.active {
			job.Owner.Settle()
		}
	}
}

// runAlone runs an exclusive job. Its writes carry its own number, as any job's do.
func (st *stage) runAlone(job *Job) {
	if !job.active {
		return
	}
	s := st.scheduler.Store
	s.Lend(&job.clock)
	was := s.Guard.Enter(store.Idle)
	job.System.updating = true
	defer func() {
		s.Reclaim()
		s.Guard.Leave(was)
		job.System.updating = false
	}()
	st.work[0].Begin(0)
	st.work[0].End(0)
}

func (st *stage) runTogether() {
	sc := st.scheduler
	serial := st.inline || sc.Pool.Workers() == 1
	for i := range st.waves {
		st.waves[i].refresh(sc.Store, serial)
	}
	defer sc.Store.Guard.Leave(sc.Store.Guard.Run(st.writes))
	if !serial {
		for i := range st.waves {
			sc.Pool.RunGraph(st.waves[i].graph)
		}
		return
	}
	for _, work := range st.work {
		work.Range(0, 0, work.Begin(0))
		work.End(0)
	}
}

// refresh brings the queries and the graph up to date with the tables.
func (w *wave) refresh(s *store.Store, serial bool) {
	changed := w.conflicts.update(s, w.jobs, !serial)
	if !changed || serial {
		return
	}
	steps, after := make([]jobs.Step, len(w.jobs)), w.conflicts.nearest()
	for i, job := range w.jobs {
		steps[i] = jobs.Step{Name: job.Name, After: after[i], Pinned: job.Pinned, Work: w.work[i]}
	}
	w.graph = jobs.NewGraph(steps)
}
