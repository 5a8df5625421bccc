package inspect

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const (
	// A request waits so many beats for the world to begin an update. While the whole process
	// is stopped, as at a breakpoint, one beat passes at most, so the request is answered afterwards.
	patience = 15
	beat     = 100 * time.Millisecond
	// tasksPerUpdate keeps a flood of requests from starving a world that is not paused.
	tasksPerUpdate = 16
)

// gate is the one door between requests and a world. A request hands over a
// task, and the goroutine that calls Update runs it before the frame begins, so
// nothing is shared and nothing needs a lock.
type gate struct {
	tasks chan func() // unbuffered: a task that has been taken is being run
	// pausedUntil is nil unless the world is paused. Its end resumes the world.
	pausedUntil context.Context
	stepping    bool
}

// admit runs the tasks that are waiting. If mayPause is set, it goes on doing so for as long as the world is paused.
func (g *gate) admit(mayPause bool) {
	for range tasksPerUpdate {
		if g.pausedUntil != nil && mayPause {
			break
		}
		select {
		case task := <-g.tasks:
			task()
		default:
			return
		}
	}
	for g.pausedUntil != nil && mayPause {
		if g.stepping {
			g.stepping = false
			return
		}
		select {
		case task := <-g.tasks:
			task()
		case <-g.pausedUntil.Done():
			g.pausedUntil = nil
		}
	}
}

var errNotUpdating = refusal{http.StatusServiceUnavailable, "the world is not updating; the inspector can read it only when Update is called"}

// do has the world's goroutine run a task. A panic there, as from a component's
// own method, is an error here: looking at a program must not end it.
func (g *gate) do(ctx context.Context, task func() (any, error)) (result any, err error) {
	done := make(chan struct{})
	guarded := func() {
		defer close(done)
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("%v", r)
			}
		}()
		result, err = task()
	}
	for range patience {
		select {
		case g.tasks <- guarded:
			<-done
			return result, err
		case <-time.After(beat):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, errNotUpdating
}
