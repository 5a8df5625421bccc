package ecs

import (
	"time"

	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/schedule"
)

// A System is a named list of jobs that are switched, ordered and removed together.
type System struct{ unit }

// A Group is an ordered list of systems and groups, with a sync point at its end.
type Group struct{ unit }

// A Unit is a [*System] or a [*Group].
type Unit interface{ scheduled() *schedule.Node }

// unit has the methods that System and Group share.
type unit struct {
	world *World
	node  *schedule.Node
}

func (u *unit) scheduled() *schedule.Node { return u.node }

// Root returns the group that Update runs.
func (w *World) Root() *Group { return &Group{unit{w, w.core().Scheduler.Root}} }

// AddSystem adds a system to the end of the root group. Each job is one of:
//
//   - A pointer to a struct with a method Update() or Update() error. It is
//     single-threaded code, and runs beside any job that it does not conflict with.
//   - A pointer to a struct that embeds [Query] and has a method
//     UpdateParallel(Chunk, Rows), which all workers call at once; with the [Chunk]
//     alone, it gets dense runs of matching rows. If it has methods
//     BeginParallel or EndParallel, shaped like Update, they run alone before and after.
//   - A func(*World) or func(*World) error, which runs as if it had a *World field.
//
// Two jobs conflict if one writes a component of some archetype, or a resource,
// that the other touches. Conflicting jobs run in the order added.
//
// The struct's fields are bound by their types, exported or not: the terms of
// its query, further queries, [Commands], [Time], [Lookup], [LookupBuffer], [ReadRes],
// [WriteRes], [Scratch], [Reduce], [Rand], [Archetype], [Related], [Send], [Receive],
// [Removed], [Pinned], and a nil [*jobs.Pool]. A job with a *World field has a
// sync point on each side, runs alone on the goroutine that called Update, and
// may change the structure.
//
// Jobs also conflict if their plain pointers, slices or maps overlap when they
// are added, or if one has a function or interface and the other has any plain
// reference. The tag `ecs:"read"` says that a field is only read, and
// UpdateParallel needs it on all of them; `ecs:"unchecked"` hides a field.
//
// Methods OnStart(*World) and OnStop(*World) are called when the system starts
// or stops running, at the sync point before its turn. See [Saver] for snapshots.
// A method with the name of a hook and another signature is a mistake.
func (w *World) AddSystem(name string, jobs ...any) *System { return w.Root().AddSystem(name, jobs...) }

// AddGroup adds a group to the end of the root group.
func (w *World) AddGroup(name string, options ...GroupOption) *Group {
	return w.Root().AddGroup(name, options...)
}

// AddSync adds a sync point to the root group: the commands of the systems added
// so far take effect before the systems added next run.
func (w *World) AddSync() { w.Root().AddSync() }

// AddSystem is [World.AddSystem] for this group.
func (g *Group) AddSystem(name string, jobs ...any) *System {
	g.node.MustBeIdle("AddSystem")
	return &System{unit{g.world, g.node.Add(&schedule.Node{Kind: schedule.System, Name: name, Jobs: bindJobs(g.world, name, jobs)})}}
}

// AddGroup is [World.AddGroup] for this group.
func (g *Group) AddGroup(name string, options ...GroupOption) *Group {
	g.node.MustBeIdle("AddGroup")
	node := &schedule.Node{Kind: schedule.Group, Name: name}
	for _, o := range options {
		o.apply(node)
	}
	return &Group{unit{g.world, g.node.Add(node)}}
}

// AddSync is [World.AddSync] for this group.
func (g *Group) AddSync() {
	g.node.MustBeIdle("AddSync")
	g.node.Add(&schedule.Node{Kind: schedule.Sync})
}

// A GroupOption sets up a group.
type GroupOption struct{ apply func(*schedule.Node) }

// FixedStep makes a group run once for each whole step of time that has passed,
// between two sync points. It runs at most maxSteps times in one update and
// drops the time beyond that, so that one slow frame does not cause more.
func FixedStep(step time.Duration, maxSteps int) GroupOption {
	if step <= 0 || maxSteps <= 0 {
		panic(misuse.New("FixedStep", "a step of %v, at most %d times, never runs; pass positive values", step, maxSteps))
	}
	return GroupOption{func(n *schedule.Node) { n.Step, n.MaxSteps = step, maxSteps }}
}

// Manual keeps a group out of [World.Update]. It runs when its own Update is
// called, entirely on the calling goroutine: what drawing needs.
func Manual() GroupOption { return GroupOption{func(n *schedule.Node) { n.Manual = true }} }

// Remainder returns the time that a fixed-step group has not yet covered, which is less than a step.
func (g *Group) Remainder() time.Duration { return g.node.Remainder }

// World returns the world that it belongs to.
func (u *unit) World() *World { return u.world }

// Name returns the name that it was added with.
func (u *unit) Name() string { return u.node.Name }

// Enabled reports whether it is switched on. It runs only if its groups are too.
func (u *unit) Enabled() bool { return !u.node.Disabled }

// SetEnabled switches it on or off. Jobs that are switched on again see all the changes that they missed.
func (u *unit) SetEnabled(on bool) {
	u.node.MustBeIdle("SetEnabled")
	u.node.Disabled = !on
}

// Require makes it run only while some entity has the components that q asks
// for. Enabled bits and filters play no part.
func (u *unit) Require(q Querier) {
	u.node.MustBeIdle("Require")
	u.node.Require(u.world.core().Own("Require", q.query()))
}

// SetPresentation marks it as showing the world rather than simulating it.
// [World.Restore] leaves such systems as they are, and they see what it altered as changes.
func (u *unit) SetPresentation(on bool) {
	u.node.MustBeIdle("SetPresentation")
	u.node.SetPresents(on)
}

// Before makes it run before another in the same group, moving it up if need
// be. If that closes a cycle, nothing changes and the error lists the cycle.
func (u *unit) Before(other Unit) error {
	u.node.MustBeIdle("Before")
	return schedule.Order(u.node, other.scheduled(), u.node)
}

// After is like Before, and moves it down if need be.
func (u *unit) After(other Unit) error {
	u.node.MustBeIdle("After")
	return schedule.Order(other.scheduled(), u.node, u.node)
}

// Remove calls its stop hooks and takes it out of the world.
func (u *unit) Remove() {
	u.node.MustBeIdle("Remove")
	u.node.Remove()
}

// Update runs it once, and then a sync point. Its jobs see dt as the time step,
// but the world's time and tick stay as they are.
func (u *unit) Update(dt time.Duration) error {
	if u.node.Parent == nil {
		return u.world.Update(dt)
	}
	err := u.node.Update(dt)
	u.world.core().DropSeen()
	return err
}

// LastVersion returns the version of the last completed run of the system's last job.
func (s *System) LastVersion() Version {
	if n := len(s.node.Jobs); n > 0 {
		return Version(s.node.Jobs[n-1].Owner.Last)
	}
	return 0
}

// Skipped returns how many of the system's commands have found their target dead.
func (s *System) Skipped() int {
	n := 0
	for _, job := range s.node.Jobs {
		if job.Commands != nil {
			n += job.Commands.Skipped
		}
	}
	return n
}
