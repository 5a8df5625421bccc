package jobs_test

import (
	"testing"

	"github.com/weft/weft/jobs"
)

func TestOutsideAccessIsRefusedUntilTheJobIsWaitedFor(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		a := jobs.NewArray[int](p, "heights", 1)
		ran := make(chan struct{})
		h := p.Schedule(jobs.Job{Name: "erode", Writes: uses(a), Background: true, Run: func(s *jobs.Scope) {
			a.Write(s).Set(0, 7)
			close(ran)
		}})
		<-ran // it can no longer race, but it could have
		panicOf(t, func() { a.Read(nil) }, `array "heights"`, "outside", `job "erode" writes`, "Wait")
		h.Wait()

		h = p.Schedule(jobs.Job{Name: "draw", Reads: uses(a), Run: func(*jobs.Scope) {}})
		if got := a.Read(nil).At(0); got != 7 {
			t.Errorf("read %d beside a reader", got)
		}
		panicOf(t, func() { a.Write(nil) }, `job "draw" reads`)
		p.Run(jobs.Job{After: []jobs.Handle{h}, Run: func(*jobs.Scope) {}}) // waits for draw too
		a.Write(nil).Set(0, 8)
	})
}

func TestUndeclaredAccess(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		a := jobs.NewArray[int](p, "heights", 1)
		try := func(reads []jobs.Container, f func(*jobs.Scope)) func() {
			return func() { p.Run(jobs.Job{Name: "sneak", Reads: reads, Run: f}) }
		}
		read, write := func(s *jobs.Scope) { a.Read(s) }, func(s *jobs.Scope) { a.Write(s) }
		panicOf(t, try(nil, read), `Read of array "heights" in job "sneak"`, "add it to Reads")
		panicOf(t, try(uses(a), write), "from Reads to Writes")
		p.Schedule(jobs.Job{Name: "erode", Writes: uses(a), Run: write})
		panicOf(t, try(nil, write), `"sneak"`, `job "erode" writes it`, "add it to Writes")

		var kept *jobs.Scope
		try(uses(a), func(s *jobs.Scope) { kept = s })()
		panicOf(t, func() { read(kept) }, "do not keep")
	})
}

func TestParallelJobStaysInItsRange(t *testing.T) {
	eachPool(t, func(t *testing.T, p *jobs.Pool) {
		a, v, q := jobs.NewArray[int](p, "cells", 11), jobs.NewValue(p, "total", 0), jobs.NewQueue[int](p, "hits")
		for want, body := range map[string]func(*jobs.Scope, int, int){
			"other workers write the rest": func(s *jobs.Scope, _, hi int) { a.Write(s).Set(hi, 1) },
			"second array":                 func(s *jobs.Scope, _, hi int) { a.Read(s).At(hi) },
			"has 11 elements":              func(s *jobs.Scope, _, _ int) { a.Read(s).At(-1) },
			`Write of value "total"`:       func(s *jobs.Scope, _, _ int) { v.Write(s) },
			`Pop of queue "hits"`:          func(s *jobs.Scope, _, _ int) { q.Pop(s) },
		} {
			panicOf(t, func() { p.Run(jobs.Job{Name: "blur", Writes: uses(a, v, q), Items: 10, Range: body}) }, "blur", want)
		}
	})
}

func TestZeroContainer(t *testing.T) {
	panicOf(t, func() { new(jobs.Queue[int]).Push(nil, 1) }, "NewQueue")
}
