// Package world joins the store, the editor, playback and the scheduler into
// a world. It checks what users ask of it, and package ecs puts types on top.
package world

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/index"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// Entity is a handle.
type Entity = store.Entity

// Housing is embedded in ecs.World. It exports nothing, so users cannot get at
// the engine, and the packages that may read it call Of.
type Housing struct{ world World }

func (h *Housing) open() *World { return &h.world }

// Housed is a *ecs.World.
type Housed interface{ open() *World }

// Of returns the engine's side of a world.
func Of(w Housed) *World { return w.open() }

// In is Of for package ecs, whose hot paths cannot afford an interface.
func In(h *Housing) *Core { return &h.world.core }

// World is what packages content and view convert to their own types. Unlike a Core it has no exported fields.
type World struct{ core Core }

// Core returns the world's parts.
func (w *World) Core() *Core { return &w.core }

// World undoes Core.
func (c *Core) World() *World { return mem.As[World](mem.Of(c)) }

// Core coordinates the parts of one world.
type Core struct {
	Store     *store.Store
	Scheduler *schedule.Scheduler
	// Resources and Channels are in the order of first use.
	Resources []*Resource
	Channels  []*event.Channel
	Indexes   index.Set

	editor    edit.Editor // changes without checking, so only checked calls may reach it
	player    *command.Player
	publish   func(command.Failure) error
	staging   *command.Buffer // for direct calls that are carried out as commands
	observers observers
	resources map[reflect.Type]*Resource
	channels  map[reflect.Type]*event.Channel
	bundles   map[reflect.Type]*edit.Bundle
	args      []edit.Arg // scratch
	ownsPool  bool
	past      []store.Version     // of the latest snapshots that are ancestors of the present state
	latest    mem.Spare[Snapshot] // taken or restored last; the next shares memory with it
}

// Config is how a world is set up.
type Config struct {
	Workers    int
	Pool       *jobs.Pool // shared with others, if not nil
	Seed       uint64
	Audit      bool
	SmallPages bool
	// Publish makes the error that users get for a command that has failed.
	Publish func(command.Failure) error
}

// Init makes an empty world.
func (c *Core) Init(v store.Vocabulary, config Config) {
	c.Store = store.New(v, !config.SmallPages)
	c.editor.Store, c.publish = c.Store, config.Publish
	if config.Pool == nil {
		config.Pool = jobs.NewPool(config.Workers)
		c.ownsPool = true
	}
	c.Scheduler = schedule.New(c.Store, config.Pool)
	c.Scheduler.Seed, c.Scheduler.Audit, c.Scheduler.Play = config.Seed, config.Audit || debug, c.Play
	c.player, c.staging = command.NewPlayer(&c.editor, c.publish), c.NewBuffer(0)
	c.resources, c.channels, c.bundles = map[reflect.Type]*Resource{}, map[reflect.Type]*event.Channel{}, map[reflect.Type]*edit.Bundle{}
}

// Editor returns the unchecked editor, for packages content and view.
func (c *Core) Editor() *edit.Editor { return &c.editor }

// Links returns the links of a relation type.
func (c *Core) Links(t *store.Type) *relation.Links { return c.editor.Links.Of(t) }

// NewBuffer returns a command buffer with lanes for the given number of parallel workers.
func (c *Core) NewBuffer(workers int) *command.Buffer { return command.NewBuffer(c.Store, c, workers) }

// SetProbes makes writes, direct calls and playback visible to diagnostics, or with nil, not.
func (c *Core) SetProbes(writes store.Probe, playback command.Probe) {
	c.Store.SetProbe(writes)
	c.player.Probe = playback
}

// Channel returns the channel for events of a type.
func (c *Core) Channel(t reflect.Type) *event.Channel {
	ch := c.channels[t]
	if ch == nil {
		ch = event.NewChannel(layout.Of(t))
		c.channels[t] = ch
		c.Channels = append(c.Channels, ch)
	}
	return ch
}

// ageEvery is how many updates apart empty tables are looked for. One that has
// been empty from one look to the next is retired. That decides the order of
// rows, so unlike the return of memory it has to go by the tick.
const ageEvery = 32

// Update runs one frame.
func (c *Core) Update(dt time.Duration) error {
	err := c.Scheduler.Update(dt)
	c.DropSeen()
	c.Indexes.EndUpdate(c.Store)
	if c.Scheduler.Clock.Tick%ageEvery == 0 && c.Store.Guard.Unlocked() {
		c.Store.Age()
		c.expire()
	}
	return err
}

// expire hastens the return of spare memory, which would go in any case.
func (c *Core) expire() {
	c.editor.Expire()
	c.player.Expire()
	c.staging.Expire()
	c.latest.Expire()
	for _, ch := range c.Channels {
		ch.Expire()
	}
	for job := range c.Scheduler.Everyone {
		if job.Commands != nil {
			job.Commands.Expire()
		}
	}
}

// DropSeen ends an update of any kind: it lets go of the events that no reader waits for.
func (c *Core) DropSeen() {
	if c.Scheduler.Updating() {
		return
	}
	for _, ch := range c.Channels {
		ch.Trim()
	}
}

// Between panics unless the world is between updates, and outside loops.
func (c *Core) Between(op string) {
	g := &c.Store.Guard
	if c.Scheduler.Updating() {
		g.Fail(op+" inside an update", "do it between two calls of Update")
	}
	if g.Busy() == store.Idle && !g.Unlocked() {
		g.Fail(op+" inside a loop over "+g.Loop(), "do it after the loop")
	}
	c.Begin(op)
}

// Close stops the systems, and the workers if they are the world's own.
func (c *Core) Close() {
	guard := &c.Store.Guard
	if guard.Busy() == store.Closed {
		return
	}
	if guard.Busy() == store.Idle {
		guard.EndLoops()
	}
	c.Between("Close")
	defer func() {
		for job := range c.Scheduler.Everyone {
			job.Detach()
		}
		guard.Enter(store.Closed)
		if c.ownsPool {
			c.Scheduler.Pool.Close()
		}
	}()
	c.Scheduler.Root.Stop()
}

// Check verifies the invariants of the storage.
func (c *Core) Check() error {
	living := func(e Entity) bool { t := c.Store.Find(e).Table; return t != nil && !t.Has(store.Lingering) }
	if err := errors.Join(c.Store.Check(), c.editor.Links.Check(living)); err != nil {
		return fmt.Errorf("ecs: the world is corrupt: %w", err)
	}
	return nil
}
