package view

import (
	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Tracer watches writes, direct calls and playback.
type Tracer interface {
	// Writing is called before write access is handed out, on any goroutine. The
	// stamp is that of a running job, unless direct is set.
	Writing(cells Cells, stamp Version, direct bool)
	// Calling is called before a direct change, and Called after a structural one. t and e may be zero.
	Calling(op string, t Type, e Entity)
	Called()
	// Site identifies the line of the user's code that has called the engine.
	Site() uintptr
	// Playing and Played enclose one playback. Rows move between the last Ran and Played.
	Playing()
	Ran(Ran)
	Played()
}

// Effect is a set of things that a command does.
type Effect uint8

// The effects.
const (
	Stamps   Effect = 1 << iota // it writes to its component, or switches it
	Moves                       // it may move rows
	Sets                        // it replaces a whole value
	Adds                        // it stores a whole value, which may be new
	Consumes                    // it builds on the value before, or does away with it
	Part                        // it is one part of a change by query
	Whole                       // it makes the change that the parts before it describe
)

// Ran describes a run of like commands that has just been read.
type Ran struct {
	Commands Commands
	// Direct is set if they carry out the direct call in progress.
	Direct bool
	// Op is the call, as in "Add".
	Op     string
	Effect Effect
	// Type is the component or relation, if there is one, and Site what the
	// tracer said of the first command for it in this playback.
	Type Type
	Site uintptr
	// Targets lasts for the call, and the engine does not read it again. It is empty for a command by query.
	Targets []Entity
	// Skipped targets were dead, and Pending ones have been left to move later.
	Skipped, Pending int
}

func effectOf(kind command.Kind, t *store.Type) Effect {
	write := Stamps
	if t != nil && t.Kind == store.Shared {
		write |= Moves
	}
	switch kind {
	case command.Set:
		return write | Sets
	case command.Modify:
		return write | Consumes
	case command.Enable, command.Disable, command.EnableAll, command.DisableAll:
		return write
	case command.Add:
		return Stamps | Moves | Adds
	case command.Append:
		return Stamps | Moves
	case command.Remove:
		return Moves | Consumes
	case command.PartAdd:
		return Stamps | Moves | Part
	case command.PartRemove:
		return Moves | Part
	case command.ChangeAll:
		return Moves | Whole
	case command.Relate, command.Unrelate:
		return 0
	default:
		return Moves
	}
}

// tracing shows a Tracer to the store and to playback.
type tracing struct {
	Tracer
	core *world.Core
}

func (t *tracing) Writing(writer *store.Clock, col *store.Column, chunk int) {
	t.Tracer.Writing(Cells{col, chunk}, writer.Now(), writer == t.core.Store.Clock())
}

func (t *tracing) Calling(op string, typ *store.Type, e Entity) { t.Tracer.Calling(op, Type{typ}, e) }

func (t *tracing) Ran(r command.Ran) {
	t.Tracer.Ran(Ran{
		Commands: Commands{r.Buffer}, Direct: r.Buffer.Main() == t.core.Staging(),
		Op: r.Kind.String(), Effect: effectOf(r.Kind, r.Type), Type: Type{r.Type}, Site: r.Site,
		Targets: r.Targets, Skipped: r.Skipped, Pending: r.Pending,
	})
}
