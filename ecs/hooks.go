package ecs

import (
	"cmp"
	"reflect"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// The methods that a job may have.
type (
	updater         interface{ Update() }
	failingUpdater  interface{ Update() error }
	parallelUpdater interface{ UpdateParallel(Chunk) }
	rowsUpdater     interface{ UpdateParallel(Chunk, Rows) }
	beginner        interface{ BeginParallel() }
	failingBeginner interface{ BeginParallel() error }
	ender           interface{ EndParallel() }
	failingEnder    interface{ EndParallel() error }
	starter         interface{ OnStart(*World) }
	stopper         interface{ OnStop(*World) }
)

func is[I any](v any) bool {
	_, ok := v.(I)
	return ok
}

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

// setParallel gives a job the UpdateParallel method of its struct, if that has one.
func setParallel(job *schedule.Job, value any) {
	switch j := value.(type) {
	case parallelUpdater:
		job.UpdateParallel = func(c query.Chunk, _ *store.Mask) { j.UpdateParallel(Chunk{c}) }
	case rowsUpdater:
		job.UpdateParallel = func(c query.Chunk, rows *store.Mask) { j.UpdateParallel(Chunk{c}, Rows(*rows)) }
		job.Uncut = true
	}
}

// checkHooks returns an error if a job has a method with the name of a hook and another signature.
func checkHooks(job any) error {
	t := reflect.TypeOf(job)
	parallel, hasParallel := t.MethodByName("UpdateParallel")
	begin, hasBegin := t.MethodByName("BeginParallel")
	end, hasEnd := t.MethodByName("EndParallel")
	start, hasStart := t.MethodByName("OnStart")
	stop, hasStop := t.MethodByName("OnStop")
	return cmp.Or(
		world.Misdeclared(parallel, hasParallel, is[parallelUpdater](job) || is[rowsUpdater](job), "UpdateParallel(ecs.Chunk) or UpdateParallel(ecs.Chunk, ecs.Rows)"),
		world.Misdeclared(begin, hasBegin, is[beginner](job) || is[failingBeginner](job), "BeginParallel(), which may return an error"),
		world.Misdeclared(end, hasEnd, is[ender](job) || is[failingEnder](job), "EndParallel(), which may return an error"),
		world.Misdeclared(start, hasStart, is[starter](job), "OnStart(*ecs.World)"),
		world.Misdeclared(stop, hasStop, is[stopper](job), "OnStop(*ecs.World)"),
		world.CheckStateHooks(job),
	)
}
