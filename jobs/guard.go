package jobs

import (
	"fmt"
	"slices"
)

// A Container is data that jobs declare: an [*Array], a [*Value] or a [*Queue].
//
// Each access names the [Scope] that makes it, and panics unless the job has
// declared it. Access from outside, with a nil Scope, panics while a job that it
// could race with has not been waited for, whether or not that job is running.
type Container interface {
	access() *guard
	// settle is called when a parallel job that writes the container has ended.
	settle(completed bool)
}

// A guard records which jobs hold a container. It gives a new job its dependencies, and catches undeclared access.
type guard struct {
	pool       *Pool
	kind, name string

	// Guarded by the agenda's lock.
	writer    *task   // nil once it is collected
	written   uint64  // the serial of the last writer
	readers   []*task // scheduled since then
	collected int     // how many of readers no longer count; fewer than half
}

func newGuard(op string, p *Pool, kind, name string) guard {
	p.mustBeMade(op)
	return guard{pool: p, kind: kind, name: name}
}

func (g *guard) access() *guard { return g }

func (g *guard) settle(bool) {}

func (g *guard) label() string { return fmt.Sprintf("%s %q", g.kind, g.name) }

func isCollected(t *task) bool { return t.collected }

// addReader records a reader and appends what it must wait for to predecessors.
func (g *guard) addReader(t *task, predecessors []*task) []*task {
	g.readers = append(g.readers, t)
	if g.writer != nil {
		predecessors = append(predecessors, g.writer)
	}
	return predecessors
}

// addWriter records a writer and appends what it must wait for to predecessors.
func (g *guard) addWriter(t *task, predecessors []*task) []*task {
	predecessors = append(predecessors, slices.DeleteFunc(g.readers, isCollected)...)
	if g.writer != nil {
		predecessors = append(predecessors, g.writer)
	}
	g.writer = t
	g.written = t.serial
	g.readers = nil
	g.collected = 0
	return predecessors
}

// dropReader forgets a reader that has been collected.
func (g *guard) dropReader(t *task) {
	if t.serial <= g.written {
		return
	}
	g.collected++
	if 2*g.collected < len(g.readers) {
		return
	}
	g.readers, g.collected = slices.DeleteFunc(g.readers, isCollected), 0
	if cap(g.readers) > 4*len(g.readers)+8 {
		g.readers = append([]*task(nil), g.readers...)
	}
}

// dropWriter forgets a writer that has been collected.
func (g *guard) dropWriter(t *task) {
	if g.writer == t {
		g.writer = nil
	}
}

type mode bool

const (
	reading mode = false
	writing mode = true
)

// check panics unless s may perform op on the container.
func (g *guard) check(s *Scope, op string, m mode) {
	switch {
	case s == nil:
		if holder, verb := g.holder(m); holder != nil {
			g.refuse(s, op, fmt.Sprintf("job %q %s it and has not been waited for; "+
				"call Wait on that job's handle first, or in a job pass its Scope", holder.name, verb))
		}
	case s.ended.Load():
		g.refuse(s, op, "the call that was given this Scope has returned; do not keep a Scope or a view")
	case s.task.declares(g, m):
	case s.task.declares(g, reading):
		g.refuse(s, op, "the job declares only that it reads it"+g.rival(s, m)+"; move it from Reads to Writes")
	case m == writing:
		g.refuse(s, op, "the job has not declared it"+g.rival(s, m)+"; add it to Writes")
	default:
		g.refuse(s, op, "the job has not declared it"+g.rival(s, m)+"; add it to Reads")
	}
}

// checkAlone is check for an operation that is not safe while the ranges of a parallel job all
// write the container.
func (g *guard) checkAlone(s *Scope, op string, m mode, remedy string) {
	g.check(s, op, m)
	if g.splitBy(s) {
		g.refuse(s, op, "the job writes it from many workers at once; "+remedy)
	}
}

// splitBy reports whether s is one of many calls that write the container at once.
func (g *guard) splitBy(s *Scope) bool { return s.parallel() && s.task.declares(g, writing) }

func (g *guard) in(declared []Container) bool {
	return slices.ContainsFunc(declared, func(c Container) bool { return c.access() == g })
}

// holder returns a job, other than those excepted, that an access would race with.
func (g *guard) holder(m mode, except ...*task) (t *task, verb string) {
	if g.pool == nil {
		panic("jobs: use of a zero container; make it with NewArray, NewValue or NewQueue")
	}
	g.pool.agenda.mu.Lock()
	defer g.pool.agenda.mu.Unlock()
	if m == writing {
		for _, r := range slices.Backward(g.readers) {
			if !r.collected && !slices.Contains(except, r) {
				return r, "reads"
			}
		}
	}
	if g.writer != nil {
		return g.writer, "writes"
	}
	return nil, ""
}

// rival names the other party, if there is one, for a message.
func (g *guard) rival(s *Scope, m mode) string {
	if t, verb := g.holder(m, s.task); t != nil {
		return fmt.Sprintf(", and job %q %s it", t.name, verb)
	}
	return ""
}

func (g *guard) refuse(s *Scope, op, problem string) {
	where := "from outside any job"
	if s != nil {
		where = fmt.Sprintf("in job %q", s.task.name)
	}
	panic(fmt.Sprintf("jobs: %s of %s %s: %s", op, g.label(), where, problem))
}
