package schedule

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// Kind is what a node is.
type Kind uint8

// The kinds.
const (
	System Kind = iota
	Group
	Sync
)

// Node is a system, a group or a sync point.
type Node struct {
	// Origin is the call stack that added a system, for diagnostics.
	Origin [12]uintptr

	Kind     Kind
	Name     string
	Parent   *Node
	Jobs     []*Job  // of a system
	Children []*Node // of a group, in the order in which they run

	// Manual keeps a group out of its parent's update, and on its caller's goroutine.
	Manual bool
	// Step, if not zero, makes a group run at that fixed rate, at most MaxSteps times an update.
	Step     time.Duration
	MaxSteps int
	State

	scheduler *Scheduler
	rank      int     // rises with the position among its siblings
	after     []*Node // the siblings that must run first; may include removed ones
	requires  []*query.Query
	presents  bool
	stepped   bool // it is, or is inside, a fixed-step group
	active    bool // decided to run, at its last turn
	updating  bool
	removed   bool

	program []step
	shape   uint64 // the scheduler's, when program was compiled
}

// State is what a snapshot keeps of a node.
type State struct {
	Disabled bool
	Started  bool // its start hooks have been called, and its stop hooks not since
	// Remainder is the time that a fixed-step group has not yet covered, and Clock the time that it has.
	Remainder time.Duration
	Clock     Clock
}

func (n *Node) String() string {
	if n.Kind == System {
		return fmt.Sprintf("system %q", n.Name)
	}
	return fmt.Sprintf("group %q", n.Name)
}

// Scheduler returns the scheduler that n belongs to.
func (n *Node) Scheduler() *Scheduler { return n.scheduler }

// MustBeIdle panics unless the schedule may be changed now.
func (n *Node) MustBeIdle(op string) {
	if guard := &n.scheduler.Store.Guard; guard.Busy() == store.Closed {
		guard.Refuse(op)
	} else if guard.Busy() != store.Idle {
		guard.Fail(op+" inside a running job or observer", "do it between updates, or in a job with a *ecs.World field")
	}
}

// Add makes child the last of a group.
func (n *Node) Add(child *Node) *Node {
	sc := n.scheduler
	child.Parent, child.scheduler, child.presents = n, sc, n.presents
	child.stepped = n.stepped || child.Step > 0
	if len(n.Children) > 0 {
		child.rank = n.Children[len(n.Children)-1].rank + 1
	}
	n.Children = append(n.Children, child)
	if child.Kind == System {
		runtime.Callers(2, child.Origin[:])
		key := sc.enrol(child.Name)
		for i, job := range child.Jobs {
			job.attach(child, xxh3.HashStringSeed(job.Name, key)+uint64(i)<<32)
			sc.holders[job.Owner.Holder] = true
		}
		sc.Version++
	}
	sc.shape++
	return child
}

// All yields n and everything in it, in order.
func (n *Node) All(yield func(*Node) bool) { n.visit(yield) }

func (n *Node) visit(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.visit(yield) })
}

// AllJobs yields the jobs of n and of everything in it, in order.
func (n *Node) AllJobs(yield func(*Job) bool) {
	for node := range n.All {
		for _, job := range node.Jobs {
			if !yield(job) {
				return
			}
		}
	}
}

// Remove stops n and takes it out of its group.
func (n *Node) Remove() {
	if n.removed {
		return
	}
	if n.Parent == nil {
		n.scheduler.Store.Guard.Fail("Remove of the root group", "remove its systems, or close the world")
	}
	sc, i := n.scheduler, n.position()
	n.Parent.Children = slices.Delete(n.Parent.Children, i, i+1)
	n.after = nil
	sc.shape++
	for node := range n.All {
		node.removed = true
		if node.Kind == System {
			sc.Version++
			sc.disenrol(node.Name)
		}
	}
	n.Stop()
	for job := range n.AllJobs {
		delete(sc.holders, job.Owner.Holder)
		job.Detach()
	}
}

// Require makes n run only while some table that q matches has entities.
func (n *Node) Require(q *query.Query) { n.requires = append(n.requires, q) }

// wanted reports whether n should run now. It looks only at structure, which
// holds still during a stage, so the answer is the same at the stage's start as
// at the node's turn.
func (n *Node) wanted() bool {
	for ; n != nil; n = n.Parent {
		if n.Disabled || n.removed {
			return false
		}
		for _, q := range n.requires {
			q.Refresh()
			if !slices.ContainsFunc(q.Matches, func(m query.Match) bool { return m.Table.Len > 0 }) {
				return false
			}
		}
	}
	return true
}

func (n *Node) isManual() bool { return n != nil && (n.Manual || n.Parent.isManual()) }

// holdsUpdate reports whether n, or something that its update would run, is being updated.
func (n *Node) holdsUpdate() bool {
	return n.updating || slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.Manual && child.holdsUpdate() })
}

// decide works out whether a system runs this time, and calls its hooks if that is new.
func (n *Node) decide() {
	n.active = n.wanted()
	if n.active == n.Started {
		return
	}
	n.Started = n.active
	for _, job := range n.Jobs {
		hook := job.OnStop
		if n.active {
			hook = job.OnStart
		}
		if hook != nil {
			hook()
		}
	}
}

// stopIdle calls the stop hooks in a group that is not going to run.
func (n *Node) stopIdle() {
	for node := range n.All {
		if node.Kind == System {
			node.decide()
		}
	}
}

// Stop calls the stop hooks of the systems in n that have started.
func (n *Node) Stop() {
	was := n.Disabled
	n.Disabled = true
	defer func() { n.Disabled = was }()
	n.stopIdle()
}

// Presents reports whether n is presentation, which takes no part in snapshots.
func (n *Node) Presents() bool { return n.presents }

// SetPresents says whether the systems in n see what a restored snapshot altered.
func (n *Node) SetPresents(on bool) {
	for node := range n.All {
		node.presents = on
		for _, job := range node.Jobs {
			job.Owner.Presents = on
		}
	}
}
