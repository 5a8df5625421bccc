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
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/jobs"
)

// Entity is a handle.
type Entity = store.Entity

// World is the underlying type of ecs.World. The packages that may read the
// engine get at it with (*engine.World)(w).Core(), and users cannot.
type World struct{ core Core }

// Core returns the world's parts.
func (w *World) Core() *Core { return &w.core }

// Core coordinates the parts of one world.
type Core struct {
	edit.Editor
	Scheduler *schedule.Scheduler
	// Resources and Channels are in the order of first use.
	Resources []*Resource
	Channels  []*event.Channel

	player    *command.Player
	staging   *command.Buffer // for direct calls that are carried out as commands
	observers observers
	resources map[reflect.Type]*Resource
	channels  map[reflect.Type]*event.Channel
	bundles   map[reflect.Type]*edit.Bundle
	args      []edit.Arg // scratch
	ownsPool  bool
	latest    *Snapshot // taken or restored last; the next shares memory with it
}

// Config is how a world is set up.
type Config struct {
	Workers int
	Pool    *jobs.Pool // shared with others, if not nil
	Seed    uint64
	Audit   bool
}

// New returns an empty world.
func New(v store.Vocabulary, config Config) *World {
	w := &World{}
	c := w.Core()
	c.Store = store.New(v)
	if config.Pool == nil {
		config.Pool, c.ownsPool = jobs.NewPool(config.Workers), true
	}
	c.Scheduler = schedule.New(c.Store, config.Pool)
	c.Scheduler.Seed, c.Scheduler.Audit, c.Scheduler.Play = config.Seed, config.Audit || debug, c.Play
	c.player, c.staging = command.NewPlayer(&c.Editor), c.NewBuffer(0)
	c.observers.core = c
	c.resources, c.channels, c.bundles = map[reflect.Type]*Resource{}, map[reflect.Type]*event.Channel{}, map[reflect.Type]*edit.Bundle{}
	return w
}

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
		c.channels[t], c.Channels = ch, append(c.Channels, ch)
	}
	return ch
}

// trimEvery is how many updates apart unused memory is looked for. What has
// been unused from one look to the next is given back.
const trimEvery = 32

// Update runs one frame.
func (c *Core) Update(dt time.Duration) error {
	err := c.Scheduler.Update(dt)
	c.DropSeen()
	if c.Scheduler.Clock.Tick%trimEvery == 0 {
		c.Store.Trim()
		c.TrimScratch()
		c.player.Trim()
		c.staging.Trim()
		for job := range c.Scheduler.Root.AllJobs {
			if job.Commands != nil {
				job.Commands.Trim()
			}
		}
	}
	return err
}

// DropSeen ends an update of any kind: it lets go of the events and removals that no reader waits for.
func (c *Core) DropSeen() {
	if c.Scheduler.Updating() {
		return
	}
	for _, ch := range c.Channels {
		ch.Trim()
	}
	c.Store.TrimRemovals()
}

// Between panics unless the world is between updates, and outside loops.
func (c *Core) Between(op string) {
	c.Begin(op)
	if c.Scheduler.Updating() {
		c.Store.Guard.Fail(op+" inside an update", "do it between two calls of Update")
	}
}

// Reset empties the world and takes its time back to zero.
func (c *Core) Reset(seed uint64) {
	c.Between("Reset")
	c.Scheduler.Root.Stop()
	c.Scheduler.Reset()
	c.Scheduler.Seed = seed
	c.Store.Reset()
	c.Links.Reset()
	for _, ch := range c.Channels {
		ch.Reset()
	}
	for _, r := range c.Resources {
		if resetter, ok := r.Value.(interface{ ResetState() }); ok {
			resetter.ResetState()
		}
	}
	for job := range c.Scheduler.Root.AllJobs {
		if resetter, ok := job.Owner.Holder.(interface{ ResetState() }); ok {
			resetter.ResetState()
		}
	}
}

// Close stops the systems, and the workers if they are the world's own.
func (c *Core) Close() {
	guard := &c.Store.Guard
	if guard.Busy == store.Closed {
		return
	}
	if guard.Busy == store.Idle {
		guard.Loops = 0 // Close is often deferred, and so runs after a panic in a loop
	}
	c.Between("Close")
	defer func() {
		for job := range c.Scheduler.Root.AllJobs {
			job.Detach()
		}
		if guard.Busy = store.Closed; c.ownsPool {
			c.Scheduler.Pool.Close()
		}
	}()
	c.Scheduler.Root.Stop()
}

// Check verifies the invariants of the storage.
func (c *Core) Check() error {
	living := func(e Entity) bool { t := c.Store.Find(e).Table; return t != nil && !t.Lingering }
	if err := errors.Join(c.Store.Check(), c.Links.Check(living)); err != nil {
		return fmt.Errorf("ecs: the world is corrupt: %w", err)
	}
	return nil
}

// Merge moves everything from another world to this one.
func (c *Core) Merge(src *Core) (func(Entity) Entity, error) {
	c.beginTransfer("Merge", src)
	newest := src.Store.Entities.Newest()
	translate, err := c.Absorb(&src.Editor)
	if err != nil {
		return nil, fmt.Errorf("ecs: Merge: %w", err)
	}
	src.Store.Entities.Skip(newest)
	c.End()
	return translate, nil
}

// Import moves some entities from another world to this one.
func (c *Core) Import(src *Core, entities []Entity) (func(Entity) Entity, error) {
	c.beginTransfer("Import", src)
	src.Select("Import", nil, entities)
	translate, err := c.Take(&src.Editor)
	if err != nil {
		return nil, fmt.Errorf("ecs: Import: %w", err)
	}
	defer c.End()
	src.End()
	return translate, nil
}

func (c *Core) beginTransfer(op string, src *Core) {
	c.Begin(op)
	if src.Begin(op); src == c {
		c.Store.Guard.Fail(op+" of a world into itself", "use Instantiate to copy entities")
	}
}
