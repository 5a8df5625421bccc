//go:build weftdebug

package jobs_test

import (
	"testing"

	"github.com/weft/weft/jobs"
)

func TestKeptViewsAreRefused(t *testing.T) {
	p := newPool(t, 2)
	a := jobs.NewArray[int](p, "cells", 1)
	outside, escaped := a.Write(nil), jobs.Writer[int]{}
	h := p.Schedule(jobs.Job{Name: "fill", Writes: uses(a), Run: func(s *jobs.Scope) { escaped = a.Write(s) }})
	panicOf(t, func() { outside.At(0) }, `job "fill" writes`)
	h.Wait()
	panicOf(t, func() { escaped.Set(0, 1) }, "do not keep")
}
