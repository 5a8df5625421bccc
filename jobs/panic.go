package jobs

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// A Panic is a panic in a job, as it is raised again in whoever waits for it.
type Panic struct {
	Job   string // the job's name
	Value any    // what was passed to panic
	Stack []byte // of the goroutine that ran the job, at the time
}

// Error returns the job's name, the value and the stack.
func (p *Panic) Error() string {
	return fmt.Sprintf("panic in job %s: %v\n\n%s", p.Job, p.Value, p.Stack)
}

// Unwrap returns Value if that is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

var errGoexit = errors.New("it called runtime.Goexit")

// newPanic wraps what a deferred call recovered from a job that did not
// return. A nested job's Panic passes through, since it names the origin.
func newPanic(job string, recovered any) *Panic {
	switch v := recovered.(type) {
	case *Panic:
		return v
	case nil:
		recovered = errGoexit
	}
	return &Panic{Job: job, Value: recovered, Stack: debug.Stack()}
}

// raise panics with p, unless that is nil.
func (p *Panic) raise() {
	if p != nil {
		panic(p)
	}
}
