package ecs

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/query"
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
	chunks, isParallel := value.(interface{ UpdateParallel(Chunk) })
	switch {
	case isParallel && job.Update != nil:
		b.fail("it has both Update and UpdateParallel; keep one, and put code for before and after in BeginParallel and EndParallel")
	case !isParallel && job.Update == nil:
		b.fail("it has neither an Update() nor an UpdateParallel(ecs.Chunk) method; give it one with just those parameters, and take the time from an ecs.Time field")
	case isParallel && !embedsQuery(b.root.Type()):
		b.fail("UpdateParallel needs chunks to run on; embed ecs.Query")
	case isParallel:
		b.role, job.Owner.Forks = parallel, true
		job.UpdateParallel = func(c query.Chunk) { chunks.UpdateParallel(Chunk{c}) }
		job.BeginParallel = method(value, beginner.BeginParallel, failingBeginner.BeginParallel)
		job.EndParallel = method(value, ender.EndParallel, failingEnder.EndParallel)
	}
	// Values of size zero may share an address.
	for _, other := range slices.AppendSeq(siblings, b.core.Scheduler.Root.AllJobs) {
		if other.Owner.Holder == value && b.root.Type().Size() > 0 {
			b.fail(alreadyBound)
		}
	}
	if hook, ok := value.(interface{ OnStart(*World) }); ok {
		job.OnStart = func() { hook.OnStart(w) }
	}
	if hook, ok := value.(interface{ OnStop(*World) }); ok {
		job.OnStop = func() { hook.OnStop(w) }
	}
	job.Saver, _ = value.(Saver)
	job.Fields.AddSelf(job.Name, reflect.ValueOf(value))
	b.bindAll()
	return job
}

func funcJob(w *World, update func() error) *schedule.Job {
	job := &schedule.Job{Name: "func", Exclusive: true, Update: update}
	job.Owner.Now = &w.core().Store.Now
	return job
}

type (
	updater         interface{ Update() }
	failingUpdater  interface{ Update() error }
	beginner        interface{ BeginParallel() }
	failingBeginner interface{ BeginParallel() error }
	ender           interface{ EndParallel() }
	failingEnder    interface{ EndParallel() error }
)

// method returns a job's method that may or may not return an error, or nil if it has none.
func method[Plain, Failing any](job any, plain func(Plain), failing func(Failing) error) func() error {
	if j, ok := job.(Plain); ok {
		return func() error { plain(j); return nil }
	}
	if j, ok := job.(Failing); ok {
		return func() error { return failing(j) }
	}
	return nil
}
