package ecs

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/schedule"
)

// bindJobs binds all the jobs of a system, or panics and leaves none bound.
func bindJobs(w *World, system string, values []any) (jobs []*schedule.Job) {
	defer func() {
		if len(jobs) < len(values) {
			for _, job := range jobs {
				job.Detach()
			}
		}
	}()
	for _, value := range values {
		jobs = append(jobs, bindJob(w, fmt.Sprintf("AddSystem %q", system), value, jobs))
	}
	return jobs
}

func bindJob(w *World, op string, value any, siblings []*schedule.Job) *schedule.Job {
	switch run := value.(type) {
	case func(*World):
		return funcJob(w, func() error { run(w); return nil })
	case func(*World) error:
		return funcJob(w, func() error { return run(w) })
	}
	if t := reflect.TypeOf(value); t != nil && t.Kind() == reflect.Func {
		w.core().Store.Guard.Fail(op+" with "+t.String(), "a function must be a func(*ecs.World), which may return an error")
	}
	b := newBinder(w, op, reflect.ValueOf(value), serial)
	job := b.job
	job.Update = method(value, updater.Update, failingUpdater.Update)
	setParallel(job, value)
	isParallel := job.UpdateParallel != nil
	switch {
	case isParallel && job.Update != nil:
		b.fail("it has both Update and UpdateParallel; keep one, and put code for before and after in BeginParallel and EndParallel")
	case !isParallel && job.Update == nil:
		b.fail("it has neither an Update() nor an UpdateParallel(ecs.Chunk) method; give it one with just those parameters, or ecs.Rows after the chunk, and take the time from an ecs.Time field")
	case isParallel && !embedsQuery(b.root.Type()):
		b.fail("UpdateParallel needs chunks to run on; embed ecs.Query")
	case isParallel:
		b.role = parallel
		job.Owner.Forks = true
		job.BeginParallel = method(value, beginner.BeginParallel, failingBeginner.BeginParallel)
		job.EndParallel = method(value, ender.EndParallel, failingEnder.EndParallel)
	}
	if err := checkHooks(value); err != nil {
		b.fail("%v", err)
	}
	// Values of size zero may share an address.
	isSibling := slices.ContainsFunc(siblings, func(other *schedule.Job) bool { return other.Owner.Holder == value })
	if b.root.Type().Size() > 0 && (isSibling || b.core.Scheduler.Runs(value)) {
		b.fail(alreadyBound)
	}
	if hook, ok := value.(starter); ok {
		job.OnStart = func() { hook.OnStart(w) }
	}
	if hook, ok := value.(stopper); ok {
		job.OnStop = func() { hook.OnStop(w) }
	}
	job.Fields.AddSelf(job.Name, reflect.ValueOf(value))
	b.bindAll()
	return job
}

func funcJob(w *World, update func() error) *schedule.Job {
	job := &schedule.Job{Name: "func", Exclusive: true, Update: update}
	job.Owner.Clock = w.core().Store.Clock()
	return job
}
