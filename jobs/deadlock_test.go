package jobs_test

import (
	"fmt"
	"testing"

	"github.com/weft/weft/jobs"
)

func TestWaitingForAConflictingChildPanicsWithBothNames(t *testing.T) {
	waits := map[string]func(*jobs.Pool, jobs.Job){
		"Wait": func(p *jobs.Pool, child jobs.Job) { p.Schedule(child).Wait() },
		"Run":  (*jobs.Pool).Run,
		"Run deep": func(p *jobs.Pool, child jobs.Job) {
			p.Run(jobs.Job{Name: "between", Run: func(*jobs.Scope) { p.Run(child) }})
		},
	}
	for how, wait := range waits {
		for _, workers := range []int{1, 3} {
			for _, kind := range []string{"plain", "parallel", "background"} {
				t.Run(fmt.Sprint(how, "/", kind, "/", workers), func(t *testing.T) {
					pool := newPool(t, workers)
					score := jobs.NewValue(pool, "score", 0)
					writes := []jobs.Container{score}
					child := jobs.Job{Name: "child", Writes: writes, Run: func(s *jobs.Scope) { *score.Write(s)++ }}
					parent := jobs.Job{Name: "parent", Reads: writes, Background: kind == "background"}
					if kind == "parallel" {
						parent.Items, parent.Range = 1, func(*jobs.Scope, int, int) { wait(pool, child) }
					} else {
						parent.Run = func(*jobs.Scope) { wait(pool, child) }
					}

					panicOf(t, pool.Schedule(parent).Wait, `job "parent" waits for job "child"`, `conflict on value "score"`)
					pool.Run(child)
					if got := score.Read(nil); got != 1 {
						t.Errorf("the child has run %d times, want only after the panic", got)
					}
				})
			}
		}
	}
}

func TestClosingThePoolFromAJobPanics(t *testing.T) {
	pool := newPool(t, 2)
	h := pool.Schedule(jobs.Job{Name: "closer", Run: func(*jobs.Scope) { pool.Close() }})
	panicOf(t, h.Wait, `job "closer" waits for itself`)
}
