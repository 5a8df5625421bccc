package inspect

import (
	"context"
	"maps"
	"regexp"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/weft/weft/internal/engine/view"
	"github.com/weft/weft/jobs"
)

// probe is the face that Diagnostics shows to the scheduler.
type probe struct{ *Diagnostics }

func (p probe) Enter(name string, whole bool) {
	if p.gate != nil {
		p.gate.admit(whole)
	}
	p.forgetRemovedJobs()
	if p.level > Off {
		p.meterObservers()
		p.tracer.nextFrame()
		p.timeline.beginFrame(name, p.world.Tick())
	}
}

func (p probe) Leave() {
	if p.level > Off {
		p.timeline.endFrame()
	}
}

func (p probe) Open(stage view.Stage) {
	if p.level > Off {
		p.timeline.openStage(stage)
	}
	if p.level == Full {
		p.tracer.open(mapped(slices.Collect(stage.Jobs), p.job))
	}
}

func (p probe) Sync() {
	if p.level > Off {
		p.timeline.beginSync()
	}
}

func (p probe) Close() {
	if p.level > Off {
		p.timeline.closeStage()
	}
}

func (p probe) Wrap(scheduled view.Job, work jobs.Work) jobs.Work {
	if p.level == Off {
		return work
	}
	j := p.job(scheduled)
	j.work = work
	return j
}

// job is the record of a scheduled job, and runs in its place.
type job struct {
	view.Job
	work        jobs.Work
	d           *Diagnostics
	id          int
	name, title string
	labels      context.Context
	// These are of the run in progress.
	began time.Duration
	taken map[view.Cells]access

	totals
}

type totals struct {
	runs int
	// updates counts those in which it ran, and lastUpdate is the number of the last, plus one.
	updates, lastUpdate int
	elapsed, busy       time.Duration

	// These are kept at level Full.
	chances int // runs, to tell a write that is never made from one that is yet to be
	uses    []use
	wakers  []waker
	wakes   []wake // of the last run that had any
	wokenAt uint64
}

// importPath matches what Go spells out before the type arguments of a generic job.
var importPath = regexp.MustCompile(`[\w.~/-]*/`)

func (d *Diagnostics) job(scheduled view.Job) *job {
	j := d.jobs[scheduled]
	if j == nil {
		d.lastID++
		j = &job{Job: scheduled, d: d, id: d.lastID, name: importPath.ReplaceAllString(scheduled.Name(), ""), taken: map[view.Cells]access{}}
		j.title = scheduled.System().Name() + " " + j.name
		j.labels = pprof.WithLabels(context.Background(), pprof.Labels("system", scheduled.System().Name(), "job", j.name))
		d.jobs[scheduled] = j
	}
	return j
}

// scheduled returns the records of the world's jobs, in order.
func (d *Diagnostics) scheduled() []*job {
	return mapped(slices.Collect(d.world.Jobs), d.job)
}

func (d *Diagnostics) forgetRemovedJobs() {
	if d.roster == d.world.Roster() {
		return
	}
	d.roster = d.world.Roster()
	kept := map[*job]bool{}
	for _, j := range d.scheduled() {
		kept[j] = true
	}
	if len(kept) < len(d.jobs) {
		maps.DeleteFunc(d.jobs, func(_ view.Job, j *job) bool { return !kept[j] })
		d.tracer.forget(kept)
	}
}

func (j *job) Begin(worker int) int {
	if _, active := j.Run(); !active {
		return 0
	}
	if j.d.level == Full {
		j.d.tracer.begin(j)
	}
	v := j.visit()
	items := j.work.Begin(worker)
	j.began = v.start
	end := j.leave(v, worker, 0)
	if !j.Parallel() {
		j.elapsed += end - j.began
	}
	return items
}

func (j *job) Range(worker, lo, hi int) {
	if lo < hi {
		v := j.visit()
		j.work.Range(worker, lo, hi)
		j.leave(v, worker, hi-lo)
	}
}

func (j *job) End(worker int) {
	if _, active := j.Run(); !active {
		return
	}
	j.runs++
	if update := j.d.timeline.updates + 1; j.lastUpdate != update {
		j.updates++
		j.lastUpdate = update
	}
	if !j.Parallel() {
		j.work.End(worker) // none of the user's code, so not worth the clock
	} else {
		v := j.visit()
		j.work.End(worker)
		j.elapsed += j.leave(v, worker, 0) - j.began
	}
	if j.d.level == Full {
		j.d.tracer.end(j)
	}
}

// visit is a worker's stay in a job.
type visit struct {
	start  time.Duration
	region *trace.Region
}

func (j *job) visit() visit {
	pprof.SetGoroutineLabels(j.labels)
	return visit{j.d.timeline.now(), trace.StartRegion(j.labels, j.title)}
}

func (j *job) leave(v visit, worker, chunks int) (end time.Duration) {
	t := &j.d.timeline
	v.region.End()
	end = t.now()
	t.add(span{job: j, worker: int32(worker), count: int32(chunks), start: v.start, end: end})
	pprof.SetGoroutineLabels(context.Background())
	return end
}

// mapped converts each element. Its result is never nil, so JSON has [] for none.
func mapped[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = convert(v)
	}
	return to
}
