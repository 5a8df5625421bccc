package world

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
)

// Snapshot is an immutable copy of everything that a replay depends on.
type Snapshot struct {
	core      *Core
	store     *store.Snapshot
	links     relation.Snapshot
	schedule  *schedule.Snapshot
	channels  map[*event.Channel]event.Snapshot
	resources map[*Resource]any
}

// Tick returns the number of updates that the world had completed.
func (s *Snapshot) Tick() uint64 { return s.schedule.Clock.Tick }

// Snapshot copies the world.
func (c *Core) Snapshot() (*Snapshot, error) {
	c.Between("Snapshot")
	prev := c.latest.Get()
	if prev == nil {
		prev = &Snapshot{}
	}
	snap := &Snapshot{core: c, channels: map[*event.Channel]event.Snapshot{}, resources: map[*Resource]any{}}
	for _, r := range c.Resources {
		if r.unsaved != nil {
			return nil, fmt.Errorf("ecs: Snapshot: resource %s: %w", r.Name, r.unsaved)
		}
	}
	for _, ch := range c.Channels {
		if ch.Held() > 0 && ch.Layout.Aliased() != "" {
			return nil, store.AliasError(ch.Layout.Aliased())
		}
		snap.channels[ch] = ch.Save()
	}
	var err error
	snap.links, err = c.editor.Links.Save(prev.links)
	if err != nil {
		return nil, err
	}
	snap.store, err = c.Store.Save(prev.store)
	if err != nil {
		return nil, err
	}
	for _, r := range c.Resources {
		if saver, ok := r.Value.(schedule.Saver); ok {
			snap.resources[r] = saver.SaveState()
		}
	}
	snap.schedule = c.Scheduler.Save()
	c.latest.Put(snap)
	return snap, nil
}

// Restore makes the world what it was at the snapshot.
func (c *Core) Restore(snap *Snapshot) {
	c.Between("Restore")
	if snap == nil || snap.core != c {
		c.Fail("Restore", nil, 0, "the snapshot is not one of this world; use a scene to carry entities between worlds")
	}
	presenters := c.presenters()
	if presenters != nil {
		for d := range c.Store.Differences(snap.store, func(*store.Table) bool { return true }) {
			presenters.Headed(d.Entity, d.Now.Table, d.Then)
		}
		presenters.Announce(nil)
	}
	c.Store.Restore(snap.store)
	c.editor.Links.Restore(snap.links)
	for _, ch := range c.Channels {
		ch.Restore(snap.channels[ch])
	}
	c.latest.Put(snap)
	if presenters != nil {
		presenters.Notify()
	}
	for _, r := range c.Resources {
		if saver, ok := r.Value.(schedule.Saver); ok {
			state, saved := snap.resources[r]
			if !saved { // it has first been used since, and was zero then
				zero, _ := reflect.New(reflect.TypeOf(saver).Elem()).Interface().(schedule.Saver)
				state = zero.SaveState()
			}
			saver.RestoreState(state)
		}
	}
	c.Scheduler.Restore(snap.schedule)
	for holder := range c.holders {
		if listener, ok := holder.(schedule.RestoreListener); ok {
			listener.OnRestore()
		}
	}
	c.observers.raise()
}

// Reset empties the world and takes its time back to zero.
func (c *Core) Reset(seed uint64) {
	c.Between("Reset")
	for _, r := range c.Resources {
		if err := checkResetHook(r.Value); err != nil {
			c.Fail("Reset with resource "+r.Name, nil, 0, "%v", err)
		}
	}
	c.Scheduler.Root.Stop()
	if presenters := c.presenters(); presenters != nil {
		presenters.Moving(c.Store.SelectAll().Groups...)
	}
	c.Scheduler.Reset()
	c.Scheduler.Seed = seed
	c.Store.Reset()
	c.editor.Links.Reset()
	for _, ch := range c.Channels {
		ch.Reset()
	}
	for holder := range c.holders {
		if resetter, ok := holder.(schedule.Resetter); ok {
			resetter.ResetState()
		}
	}
	c.observers.raise()
}
