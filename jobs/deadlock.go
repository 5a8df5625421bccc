package jobs

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
)

// A cycle is a deadlock. Each goal on it needs the next, and the last the first.
type cycle struct {
	needs   []need
	tasks   []*task // all that it holds up: goals, and those that run on top of them
	message string
}

// A need is one step of a cycle.
type need struct {
	goal  goal
	stall *stall // the wait for the goal, or nil if that is a predecessor of the one before
}

// chooseVictim picks the wait that is to panic, rotates the cycle to begin there, and returns
// it. It formats the message now, while nothing on the cycle can move.
//
// The victim is the wait that leads to the oldest goal. That goal cannot be a child of the
// waiter, so the panic travels from children to parents, and no child is left running with
// nobody to wait for it.
func (c *cycle) chooseVictim() *stall {
	first := none
	for i, n := range c.needs {
		if n.goal.refusable() && (first == none || n.goal.mark < c.needs[first].goal.mark) {
			first = i
		}
	}
	for c.needs[first].stall == nil {
		first--
	}
	c.needs = slices.Concat(c.needs[first:], c.needs[:first])
	c.message = c.describe(c.nested())
	return c.needs[0].stall
}

// nested fills in c.tasks. For each need, it returns the tasks that lie on the
// waiter's stack above the goal before: a waiter runs what it waits for.
func (c *cycle) nested() [][]*task {
	running, pools := map[mark]*task{}, map[*Pool]bool{}
	for _, n := range c.needs {
		if t := n.goal.task; t != nil && !pools[t.pool] {
			pools[t.pool] = true
			for _, live := range t.pool.agenda.unfinished() {
				running[live.mark] = live
			}
		}
	}
	above := make([][]*task, len(c.needs))
	before := c.needs[len(c.needs)-1].goal
	for i, n := range c.needs {
		if n.stall != nil {
			marks := n.stall.marks
			for _, m := range slices.Backward(marks[:slices.Index(marks, before.mark)]) {
				if t := running[m]; t != nil {
					above[i] = append(above[i], t)
				}
			}
		}
		c.tasks = append(c.tasks, above[i]...)
		if n.goal.task != nil {
			c.tasks = append(c.tasks, n.goal.task)
		}
		before = n.goal
	}
	return above
}

func (c *cycle) describe(above [][]*task) string {
	if len(c.tasks) == 0 {
		return "jobs: Close from a loop or a graph of the pool waits for itself; call it from outside them"
	}
	// The subject is the last task. Any loops after it are its own.
	last := len(c.needs) - 1
	for last > 0 && c.needs[last].goal.task == nil {
		last--
	}
	subject := c.needs[last].goal.task
	if subject == nil {
		subject = c.tasks[0]
	}
	var clauses []string
	var between []*task
	before := subject
	for k := range c.needs {
		i := (last + 1 + k) % len(c.needs)
		n, t := c.needs[i], c.needs[i].goal.task
		between = append(between, above[i]...)
		switch {
		case n.goal.pool:
			clauses = append(clauses, "closes a pool"+byWayOf(between))
		case t == nil:
			continue
		case n.stall == nil && t == subject && len(clauses) == 1:
			who := "it"
			if len(c.tasks) > 2 {
				who = t.label()
			}
			clauses = append(clauses, "cannot start until "+who+" ends"+contested(t, before))
		case n.stall == nil:
			clauses = append(clauses, "is ordered after "+t.label()+contested(t, before))
		case t == subject && len(clauses) == 0:
			return fmt.Sprintf("jobs: %s waits for itself%s; call Wait and Close from outside it", t.label(), byWayOf(between))
		default:
			clauses = append(clauses, "waits for "+t.label()+byWayOf(between))
		}
		before, between = t, nil
	}
	return fmt.Sprintf("jobs: %s %s; wait from outside %q, or split its own data with Pool.For",
		subject.label(), strings.Join(abridge(clauses), ", which "), subject.name)
}

// abridge leaves out the middle of a list that is too long to read.
func abridge(items []string) []string {
	const half = 32
	if len(items) <= 2*half+1 {
		return items
	}
	gap := fmt.Sprintf("[%d more]", len(items)-2*half)
	return slices.Concat(items[:half], []string{gap}, items[len(items)-half:])
}

func byWayOf(tasks []*task) string {
	if len(tasks) == 0 {
		return ""
	}
	labels := make([]string, len(tasks))
	for i, t := range tasks {
		labels[i] = t.label()
	}
	return " (by way of " + strings.Join(abridge(labels), ", ") + ")"
}

// contested names a container that two tasks conflict on, if there is one.
func contested(a, b *task) string {
	for _, pair := range [][2]*task{{a, b}, {b, a}} {
		for _, c := range pair[0].writes {
			if g := c.access(); pair[1].declares(g, reading) {
				return " because they conflict on " + g.label()
			}
		}
	}
	return ""
}

// raise panics in the wait that was refused. A task that it waited for, and that
// could not start, never runs: the panic leaves nobody to use its result.
func (c *cycle) raise() {
	if t := c.needs[0].goal.task; t != nil {
		culprit := c.tasks[len(c.tasks)-1]
		t.pool.agenda.abandon(t, &Panic{Job: culprit.name, Value: c.message, Stack: debug.Stack()}, c.tasks)
	}
	panic(c.message)
}
