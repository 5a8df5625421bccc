package jobs

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
)

// Wait is not told which job calls it, and Go has no goroutine-local storage.
// But a stack trace shows each call's arguments. So a job's code runs under a
// frame that carries its task, and a waiter that is about to block reads its own
// trace. Running a job costs one more call, and nothing else.

// enter calls a job's own code.
//
//go:noinline
func (t *task) enter(code func()) {
	code()
	runtime.KeepAlive(t) // a trace is exact only for arguments that are live
}

// enteredIn reports whether a stack trace shows a call of t.enter.
func (t *task) enteredIn(trace []byte) bool {
	return bytes.Contains(trace, fmt.Appendf(nil, "jobs.(*task).enter(%p,", t))
}

// refuseDeadlock panics if the caller is inside one of the tasks that t needs.
func (t *task) refuseDeadlock(needed []*task) {
	trace := debug.Stack()
	if !bytes.Contains(trace, []byte("jobs.(*task).enter(")) {
		return
	}
	i := slices.IndexFunc(needed, func(n *task) bool { return n.enteredIn(trace) })
	if i < 0 {
		return
	}
	caller := needed[i]
	if caller == t {
		panic(fmt.Sprintf("jobs: job %q waits for itself; call Wait and Close from outside it", t.name))
	}
	message := fmt.Sprintf("jobs: job %q waits for job %q, which cannot start until it ends%s; "+
		"wait from outside %[1]q, or split its own data with Pool.For", caller.name, t.name, contested(caller, t))
	t.pool.agenda.abandon(t, caller, &Panic{Job: caller.name, Value: message, Stack: trace})
	panic(message)
}

// contested names a container that two tasks conflict on, if there is one, for a message.
func contested(a, b *task) string {
	for _, c := range slices.Concat(a.writes, b.writes) {
		g := c.access()
		if uses := func(t *task) bool { return g.in(t.reads) || g.in(t.writes) }; uses(a) && uses(b) {
			return " because they conflict on " + g.label()
		}
	}
	return ""
}

// abandon has a blocked task fail without running. Its handle is likely to be lost
// with the caller's stack, so waiting for the caller frees its containers too.
func (a *agenda) abandon(t, caller *task, fault *Panic) {
	a.mu.Lock()
	defer a.mu.Unlock()
	t.body, t.inline, t.fault = nil, false, fault
	caller.abandoned = append(caller.abandoned, t)
}
