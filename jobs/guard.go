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
	// settle is called when a job that writes the container has ended.
	settle(completed bool)
}

// A guard knows which jobs hold a container.
type guard struct {
	pool       *Pool
	kind, name string

	// Guarded by the agenda's lock. Collected tasks no longer count.
	writer  *task
	readers []*task // scheduled since writer
}

func newGuard(op string, p *Pool, kind, name string) guard {
	p.mustBeMade(op)
	return guard{pool: p, kind: kind, name: name}
}

func (g *guard) access() *guard { return g }

func (g *guard) settle(bool) {}

func (g *guard) label() string { return fmt.Sprintf("%s %q", g.kind, g.name) }

func isCollected(t *task) bool { return t == nil || t.collected }

// addReader records a reader and appends what it must wait for to leaders.
func (g *guard) addReader(t *task, leaders []*task) []*task {
	if len(g.readers) == cap(g.readers) {
		g.readers = slices.DeleteFunc(g.readers, isCollected)
	}
	g.readers = append(g.readers, t)
	if !isCollected(g.writer) {
		leaders = append(leaders, g.writer)
	}
	return leaders
}

// addWriter records a writer and appends what it must wait for to leaders.
func (g *guard) addWriter(t *task, leaders []*task) []*task {
	holders := slices.DeleteFunc(append(g.readers, g.writer), isCollected)
	g.writer, g.readers = t, nil
	return append(leaders, holders...)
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
	case g.in(s.task.writes):
	case m == writing && g.in(s.task.reads):
		g.refuse(s, op, "the job declares only that it reads it"+g.rival(s, m)+"; move it from Reads to Writes")
	case m == writing:
		g.refuse(s, op, "the job has not declared it"+g.rival(s, m)+"; add it to Writes")
	case !g.in(s.task.reads):
		g.refuse(s, op, "the job has not declared it"+g.rival(s, m)+"; add it to Reads")
	}
}

// checkAlone is check for what the ranges of a parallel job cannot do to data
// that they all write.
func (g *guard) checkAlone(s *Scope, op string, m mode, remedy string) {
	g.check(s, op, m)
	if g.splitBy(s) {
		g.refuse(s, op, "the job writes it from many workers at once; "+remedy)
	}
}

// splitBy reports whether s is one of many calls that write the container at once.
func (g *guard) splitBy(s *Scope) bool { return s.parallel() && g.in(s.task.writes) }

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
	if !isCollected(g.writer) {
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
