// Package schedule runs the jobs of a world, in parallel, with the result of
// running them one by one.
//
// Systems and groups form a tree. The tree is flattened into a program: a list
// of stages, each of which holds the jobs between two sync points. No
// structure changes within a stage, so which jobs conflict there is known
// before it starts, and stays known until a table appears or goes.
package schedule

import (
	"errors"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// Scheduler holds the systems of one world.
type Scheduler struct {
	Store *store.Store
	Pool  *jobs.Pool
	Root  *Node
	// Play carries out commands at a sync point.
	Play func(buffers ...*command.Buffer) error
	// Audit makes jobs check that they wrote nothing without write access.
	Audit bool
	// Probe is nil unless diagnostics are on.
	Probe Probe

	// Clock is the world's time, and Now the time that running jobs see.
	Clock, Now Clock
	Seed       uint64
	// Alpha is the part of a step that the fixed-step group updated last has left over.
	Alpha float64
	// Version rises when a system is added or removed.
	Version store.Version

	shape    uint64 // rises whenever programs must be compiled again
	depth    int    // of updates in progress
	stepping bool   // Now is the clock of a fixed-step group
	errs     []error

	guests  []*Job
	names   map[string]uint64 // counts the systems and the guests
	holders map[any]bool      // the structs of the systems' jobs
}

// Clock is a count of updates and the time that they covered.
type Clock struct {
	// Tick is the number of updates completed, and Elapsed includes the one in progress.
	Tick           uint64
	Delta, Elapsed time.Duration
}

// New returns a scheduler with no systems.
func New(s *store.Store, pool *jobs.Pool) *Scheduler {
	sc := &Scheduler{Store: s, Pool: pool, shape: 1, names: map[string]uint64{}, holders: map[any]bool{}}
	sc.Root = &Node{Kind: Group, Name: "world", scheduler: sc}
	return sc
}

// Runs reports whether a user's struct is a job of some system.
func (sc *Scheduler) Runs(holder any) bool { return sc.holders[holder] }

// AddGuest registers a job that the scheduler does not run itself, such as an observer, so
// that it has random streams of its own and takes part in snapshots.
func (sc *Scheduler) AddGuest(j *Job, name string) {
	j.Rolls.Key = xxh3.HashStringSeed(j.Name, sc.enrol(name))
	sc.guests = append(sc.guests, j)
}

// RemoveGuest undoes AddGuest.
func (sc *Scheduler) RemoveGuest(j *Job, name string) {
	sc.guests = slices.DeleteFunc(sc.guests, func(other *Job) bool { return other == j })
	sc.disenrol(name)
	j.Detach()
}

// enrol counts one more use of a name, and returns a key for it.
func (sc *Scheduler) enrol(name string) uint64 {
	sc.names[name]++
	return xxh3.HashString(name) + sc.names[name]
}

func (sc *Scheduler) disenrol(name string) {
	sc.names[name]--
	if sc.names[name] == 0 {
		delete(sc.names, name)
	}
}

// Present returns the time as jobs see it, and outside an update the world's.
func (sc *Scheduler) Present() *Clock {
	if sc.Updating() {
		return &sc.Now
	}
	return &sc.Clock
}

// Updating reports whether an update is in progress.
func (sc *Scheduler) Updating() bool { return sc.depth > 0 }

// Update advances the world's time and runs every system that is not manual.
func (sc *Scheduler) Update(dt time.Duration) error {
	if sc.Updating() {
		sc.Store.Guard.Fail("World.Update inside an update", "call Update on one system or group instead")
	}
	sc.check(sc.Root, dt)
	if probe := sc.Probe; probe != nil {
		probe.Enter(sc.Root)
		defer probe.Leave()
	}
	sc.Clock.Delta = dt
	sc.Clock.Elapsed += dt
	defer func() { sc.Clock.Tick++ }()
	return sc.update(sc.Root, sc.Clock)
}

// Update runs one system or group, and leaves the world's time as it is.
func (n *Node) Update(dt time.Duration) error {
	sc := n.scheduler
	sc.check(n, dt)
	if probe := sc.Probe; probe != nil && !sc.Updating() {
		probe.Enter(n)
		defer probe.Leave()
	}
	now := sc.Clock
	now.Delta = dt
	return sc.update(n, now)
}

func (sc *Scheduler) check(n *Node, dt time.Duration) {
	switch guard := &sc.Store.Guard; {
	case guard.Busy() != store.Idle:
		guard.Refuse("Update")
	case n.removed || sc.Updating() && n.holdsUpdate():
		guard.Fail("Update of "+n.String(), "it has been removed, or is being updated already")
	case dt < 0:
		guard.Fail("Update by "+dt.String(), "time cannot run backwards; restore a snapshot to go back")
	}
}

func (sc *Scheduler) update(n *Node, now Clock) error {
	outerNow, outerErrs, outerStepping := sc.Now, sc.errs, sc.stepping
	sc.Now = now
	sc.errs = nil
	sc.stepping = false
	sc.Store.Guard.DropEnded()
	sc.depth++
	n.updating = true
	returned := false
	defer func() {
		sc.tellFailures(returned)
		sc.Now = outerNow
		sc.errs = outerErrs
		sc.stepping = outerStepping
		n.updating = false
		sc.depth--
	}()
	if n.Step > 0 {
		sc.catchUp(n)
	} else {
		sc.run(n.compiled())
	}
	returned = true
	return errors.Join(sc.errs...)
}

// catchUp runs a fixed-step group once for each whole step that has built up.
func (sc *Scheduler) catchUp(n *Node) {
	if !n.wanted() {
		n.stopIdle()
		return
	}
	outer, outerStepping := sc.Now, sc.stepping
	defer func() { sc.Now, sc.stepping = outer, outerStepping }()
	n.Remainder += outer.Delta
	steps := min(int64(n.Remainder/n.Step), int64(n.MaxSteps))
	n.Remainder %= n.Step // time beyond the cap is dropped, or a slow frame would cause slower ones
	sc.Alpha = n.Remainder.Seconds() / n.Step.Seconds()
	for range steps {
		n.Clock.Delta = n.Step
		n.Clock.Elapsed += n.Step
		sc.Now, sc.stepping = n.Clock, true
		n.Clock.Tick++
		sc.run(n.compiled())
	}
}

func (sc *Scheduler) run(program []step) {
	for _, s := range program {
		if s.fixed != nil {
			sc.catchUp(s.fixed)
		} else {
			s.stage.run()
		}
	}
}

func (sc *Scheduler) fail(err error) {
	if err != nil {
		sc.errs = append(sc.errs, err)
	}
}

// step is a stage or a fixed-step group.
type step struct {
	stage *stage
	fixed *Node
}

// compiled returns the program that updates n.
func (n *Node) compiled() []step {
	if sc := n.scheduler; n.shape != sc.shape {
		c := compiler{scheduler: sc, inline: n.isManual()}
		c.contents(n)
		c.sync()
		n.program, n.shape = c.program, sc.shape
	}
	return n.program
}

type compiler struct {
	scheduler *Scheduler
	inline    bool
	program   []step
	open      []*Job // since the last sync point
}

func (c *compiler) contents(n *Node) {
	for _, job := range n.Jobs {
		if job.Exclusive {
			c.sync()
		}
		c.open = append(c.open, job)
		if job.Exclusive {
			c.sync()
		}
	}
	for _, child := range n.Children {
		switch {
		case child.Manual:
		case child.Kind == System:
			c.contents(child)
		case child.Step > 0:
			c.sync()
			c.program = append(c.program, step{fixed: child})
		default:
			c.contents(child)
			c.sync()
		}
	}
}

func (c *compiler) sync() {
	if len(c.open) > 0 {
		c.program = append(c.program, step{stage: newStage(c.scheduler, c.open, c.inline)})
		c.open = nil
	}
}
