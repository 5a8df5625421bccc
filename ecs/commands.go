package ecs

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// A Target is where a change is sent: a [*World] makes it now, and [Commands]
// make it at the next sync point.
type Target interface {
	// Spawn creates an entity with the given components.
	Spawn(components ...any) Entity
	// Instantiate copies an entity and its linked group.
	Instantiate(prefab Entity) Entity
	// Destroy destroys entities.
	Destroy(entities ...Entity)
	// DestroyAll destroys the entities that match a query.
	DestroyAll(q Querier)

	// target returns the lane to record in, which is nil for a world.
	target() (*world.Core, *command.Lane)
}

func (w *World) target() (*world.Core, *command.Lane) { return w.core(), nil }

// Commands is a list of changes to make later. As a field of a job it is played
// back at the next sync point; outside jobs, use [NewCommands].
//
// Playback has the effect of making the same calls one by one: by job, then by
// chunk, then as recorded. Within that it reorders and batches by itself, so
// that each entity moves once. A command whose target has died is skipped and
// counted. One that fails otherwise is skipped and returned as a [*CommandError].
//
// Spawn and Instantiate return a placeholder, which later commands of the same
// buffer may use as a target or inside a value. Any other use of it panics,
// and so does recording in a buffer while it is being played.
type Commands struct{ lane *command.Lane }

// NewCommands returns an empty buffer for use outside jobs. It can be used again after playback.
func NewCommands(w *World) Commands { return Commands{w.core().NewBuffer(0).Main()} }

func (c Commands) target() (*world.Core, *command.Lane) {
	core, _ := c.bound().Buffer.World.(*world.Core)
	return core, c.lane
}

func (c Commands) bound() *command.Lane {
	if c.lane == nil {
		query.Unbound("a command")
	}
	return c.lane
}

// For returns the buffer in which UpdateParallel records for a chunk. In other
// code it returns c.
func (c Commands) For(chunk Chunk) Commands { return Commands{c.bound().Buffer.For(chunk.run)} }

// Playback makes the recorded changes now and empties the buffer.
func (c Commands) Playback() error {
	core, lane := c.target()
	core.Begin("Playback")
	return core.Play(lane.Buffer)
}

// Skipped returns how many commands, in all playbacks so far, found their target dead.
func (c Commands) Skipped() int { return c.bound().Buffer.Skipped }

// A CommandError is a command that failed at playback. [World.Update] and
// [Commands.Playback] join them; find one with [errors.As]. If the cause is a
// panic with an error, as in the function of [Modify], it wraps that error.
type CommandError struct {
	// Op is the call, as in "Set". It is "Observe" for a cascade of observers that did not end.
	Op string
	// Component is nil, and Entity zero, if the command had none.
	Component reflect.Type
	Entity    Entity
	// System names the system or observer that recorded the command, if any did.
	System string

	err error
}

func publish(f command.Failure) error {
	e := &CommandError{Op: f.Op, Entity: f.Entity, System: f.Recorder, err: f.Err}
	if f.Type != nil {
		e.Component = f.Type.Value.Type
	}
	return e
}

// Error returns the message of the cause.
func (e *CommandError) Error() string { return fmt.Sprint(e.err) }

// Unwrap returns the cause.
func (e *CommandError) Unwrap() error { return e.err }

// recording is a call with a lane to record in. For a world that is its staging lane, which end plays back at once.
type recording struct {
	core   *world.Core
	lane   *command.Lane
	direct bool
}

func record(to Target) recording {
	core, lane := to.target()
	if lane != nil {
		return recording{core, lane, false}
	}
	return recording{core, core.Staging(), true}
}

func (r recording) end() {
	if r.direct {
		r.core.Commit()
	}
}
