package store

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/misuse"
)

// Guard knows when the structure of the world must hold still: during loops,
// and while something other than the world's owner is in control.
type Guard struct {
	State
	loop  *string // the name of the newest loop
	nests uint64  // counts the outermost loops that have begun
	// doubted is set if a misuse panic was raised inside the loops, so that their count may be too
	// high. See abandoned.go.
	doubted  bool
	loopFile string           // has the source of every iterator that calls Lock
	writes   func(*Type) bool // tells what the running jobs may write
	fault    error
}

// State is what Enter saves and Leave puts back.
type State struct {
	loops int // in progress outside concurrent jobs, or ended by a panic
	busy  Activity
}

// Activity is something during which the world takes no direct changes.
type Activity uint8

// The activities.
const (
	Idle     Activity = iota
	Running           // jobs, on any number of goroutines
	Callback          // an observer, or a function that the world calls in mid-change
	Closed
)

// Busy says what is in control of the world, if that is not its owner.
func (g *Guard) Busy() Activity { return g.busy }

// Free reports whether the structure may change. It can be wrongly false after a panic; Unlocked cannot.
func (g *Guard) Free() bool { return g.loops == 0 && g.busy == Idle }

// Unlocked reports whether no loop is in progress.
func (g *Guard) Unlocked() bool { return g.loops == 0 || g.dropAbandoned() }

// Enter hands control to an activity, until Leave is called with the result.
// Leave also ends the loops that the activity has left behind by panicking.
func (g *Guard) Enter(a Activity) State {
	was := g.State
	g.busy = a
	return was
}

// Leave undoes Enter.
func (g *Guard) Leave(was State) { g.State = was }

// Run is Enter for jobs, of which writes reports what they may write.
func (g *Guard) Run(writes func(*Type) bool) State {
	g.writes = writes
	return g.Enter(Running)
}

// EndLoops forgets the loops in progress. Close does that, since it is often
// deferred, and then runs on top of the loop that has panicked.
func (g *Guard) EndLoops() { g.loops = 0 }

// Lock keeps the structure still for a loop over the named thing, unless running
// jobs already do. Pass its result to Unlock.
func (g *Guard) Lock(name *string) bool {
	if g.busy == Running {
		return false
	}
	if g.loops == 0 {
		g.doubted = false
		g.nests++
	}
	g.loops++
	g.loop = name
	return true
}

// Unlock undoes Lock.
func (g *Guard) Unlock(locked bool) {
	if locked && g.loops > 0 {
		g.loops--
	}
}

// Loop returns the name of the newest loop. One must be in progress.
func (g *Guard) Loop() string { return *g.loop }

// nest identifies the outermost loop in progress outside concurrent jobs. It is zero if there is none.
func (g *Guard) nest() uint64 {
	if g.loops == 0 {
		return 0
	}
	return g.nests
}

// Written reports whether a job that may write t is running.
func (g *Guard) Written(t *Type) bool { return g.busy == Running && g.writes(t) }

// Refuse panics with the reason why the structure may not change.
func (g *Guard) Refuse(attempt string) {
	switch g.busy {
	case Running:
		g.Fail(attempt+" inside a running job", "record it in an ecs.Commands field instead, or give the job a *ecs.World field so that it runs alone")
	case Callback:
		g.Fail(attempt+" inside an observer or callback", "record it in an ecs.Commands instead")
	case Closed:
		g.Fail(attempt, "the world is closed")
	default:
		g.Fail(attempt+" inside a loop over "+g.Loop(), "record it in an ecs.Commands instead")
	}
}

// Fail panics with a misuse error.
func (g *Guard) Fail(attempt, remedy string, args ...any) {
	if g.busy != Running && g.loops > 0 && g.insideLoop() {
		g.doubted = true
	}
	misuse.Panic(attempt, remedy, args...)
}

// Postpone keeps the first error of a user's function that ran in mid-change, where nothing may stop.
func (g *Guard) Postpone(err error) {
	if err != nil && g.fault == nil {
		g.fault = err
	}
}

// Postponed returns that error, once.
func (g *Guard) Postponed() error {
	err := g.fault
	if err != nil {
		g.fault = nil
	}
	return err
}

// RefusePlaceholder panics if e is a placeholder.
func (g *Guard) RefusePlaceholder(op string, e Entity) {
	if entity.IsPlaceholder(e) {
		g.failPlaceholder(op, e)
	}
}

func (g *Guard) failPlaceholder(op string, e Entity) {
	g.Fail(op+" with "+e.String(), "a placeholder means something only to later commands of the buffer that made it, "+
		"until playback; store it in a component with ecs.Set(cmd, ...) and read the real entity from there")
}
