package store

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/misuse"
)

// Guard knows when the structure of the world must hold still.
type Guard struct {
	// Loops counts the loops in progress outside concurrent jobs, and Loop
	// points to the name of the newest. Iterators cannot afford a defer, so a
	// panic leaves the count too high; Fail and the scheduler reset it.
	Loops int
	Loop  *string
	// Busy says what is in control of the world, if that is not its owner.
	Busy Activity
	// Writes reports whether a running job may write the type.
	Writes func(*Type) bool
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

// Free reports whether the structure may change.
func (g *Guard) Free() bool { return g.Loops == 0 && g.Busy == Idle }

// Lock keeps the structure still for a loop over the named thing, unless running
// jobs already do. Pass its result to Unlock.
func (g *Guard) Lock(name *string) bool {
	if g.Busy == Running {
		return false
	}
	g.Loops++
	g.Loop = name
	return true
}

// Unlock undoes Lock.
func (g *Guard) Unlock(locked bool) {
	if locked && g.Loops > 0 {
		g.Loops--
	}
}

// Written reports whether a job that may write t is running.
func (g *Guard) Written(t *Type) bool { return g.Busy == Running && g.Writes(t) }

// Refuse panics with the reason why Free is false.
func (g *Guard) Refuse(attempt string) {
	switch g.Busy {
	case Running:
		g.Fail(attempt+" inside a running job", "record it in an ecs.Commands field instead, or give the job a *ecs.World field so that it runs alone")
	case Callback:
		g.Fail(attempt+" inside an observer or callback", "record it in an ecs.Commands instead")
	case Closed:
		g.Fail(attempt, "the world is closed")
	default:
		g.Fail(attempt+" inside a loop over "+*g.Loop, "record it in an ecs.Commands instead")
	}
}

// Fail panics with a misuse error, which abandons the loops in progress.
func (g *Guard) Fail(attempt, remedy string, args ...any) {
	if g.Busy != Running {
		g.Loops = 0
	}
	panic(misuse.New(attempt, remedy, args...))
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
