package jobs

import "fmt"

// A Handle stands for a scheduled job, or for several. The zero Handle is done.
type Handle struct{ task *task }

// Wait returns when the job has finished. Meanwhile the caller runs the job, or
// those that it depends on, if no worker has begun them.
//
// If the job panicked, or was skipped because one that it depends on did, Wait
// raises that [*Panic]. Wait also panics to break a cycle of jobs that wait for
// each other. If the job could not yet start, it is then skipped.
func (h Handle) Wait() {
	if t := h.task; t != nil {
		t.await(&t.finished)
		t.pool.agenda.collect(t, true)
		t.fault.raise()
	}
}

// Done reports whether the job has finished. If so, its containers are free
// again as after Wait, but only Wait raises its panic.
//
// In a pool of one worker nobody else could run the job, so Done does that,
// unless it has to wait for a background job.
func (h Handle) Done() bool {
	t := h.task
	if t == nil {
		return true
	}
	if t.pool.workers == 1 {
		t.advance()
	}
	if !t.finished.Load() {
		return false
	}
	t.pool.agenda.collect(t, false)
	return true
}

// Combine returns a handle that is done when all the given ones are. They must
// belong to one pool.
func Combine(handles ...Handle) Handle {
	var all *task
	for _, h := range handles {
		switch {
		case h.task == nil:
		case all == nil:
			all = &task{pool: h.task.pool, name: h.task.name, mark: newMark(), combination: true}
		case all.pool != h.task.pool:
			panic(fmt.Sprintf("jobs: Combine: jobs %q and %q belong to different pools; wait for each", all.name, h.task.name))
		}
	}
	if all != nil {
		all.pool.agenda.add(all, handles)
	}
	return Handle{all}
}
