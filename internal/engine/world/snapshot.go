package world

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
)

// Snapshot is an immutable copy of everything that a replay depends on.
type Snapshot struct {
	core      *Core
	version   store.Version
	store     *store.Snapshot
	links     relation.Snapshot
	schedule  *schedule.Snapshot
	channels  map[*event.Channel]event.Snapshot
	resources map[*Resource]any
}

// maxPast bounds Core.past. Restoring an older snapshot only tells presenters more than they need.
const maxPast = 1 << 12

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
	snap.version = c.Store.Global()
	if len(c.past) == maxPast {
		c.past = slices.Delete(c.past, 0, maxPast/2)
	}
	c.past = append(c.past, snap.version)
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
	presenters, back := c.presenters(), c.returnTo(snap)
	if presenters != nil {
		c.announceRestore(presenters, snap, back)
	}
	c.Store.Restore(snap.store)
	c.editor.Links.Restore(snap.links)
	for _, ch := range c.Channels {
		ch.Restore(snap.channels[ch])
	}
	c.Scheduler.Restore(snap.schedule)
	c.latest.Put(snap)

	var calls hookCalls
	defer c.observers.raise()
	defer calls.raise()
	for _, r := range c.Resources {
		calls.call(func() { snap.restoreResource(r) })
	}
	for job := range c.Scheduler.Everyone {
		if job.Owner.Holder != nil && !job.Owner.Presents {
			calls.call(func() { snap.schedule.RestoreOwn(job) })
		}
	}
	for holder := range c.holders {
		if listener, ok := holder.(schedule.RestoreListener); ok {
			calls.call(listener.OnRestore)
		}
	}
	if presenters != nil {
		presenters.Notify()
	}
}

// returnTo makes a snapshot the latest of the past, and reports whether it was in the past already.
func (c *Core) returnTo(snap *Snapshot) bool {
	i, back := slices.BinarySearch(c.past, snap.version)
	if !back {
		i = 0
	}
	c.past = append(c.past[:i], snap.version)
	return back
}

// announceRestore tells the presenting observers what a restore is about to do. Unless
// it goes back, a handle that is alive on both sides may be that of two entities.
func (c *Core) announceRestore(presenters *edit.Watch, snap *Snapshot, back bool) {
	for d := range c.Store.Differences(snap.store, func(*store.Table) bool { return true }) {
		if back {
			presenters.Headed(d.Entity, d.Now.Table, d.Then)
		} else {
			presenters.Headed(d.Entity, d.Now.Table, nil)
			presenters.Headed(d.Entity, nil, d.Then)
		}
	}
	presenters.Announce(nil)
}

func (s *Snapshot) restoreResource(r *Resource) {
	saver, ok := r.Value.(schedule.Saver)
	if !ok {
		return
	}
	state, saved := s.resources[r]
	if !saved { // it has first been used since, and was zero then
		zero, _ := reflect.New(reflect.TypeOf(saver).Elem()).Interface().(schedule.Saver)
		state = zero.SaveState()
	}
	saver.RestoreState(state)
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
	c.Scheduler.Seed, c.past = seed, c.past[:0]
	c.Store.Reset()
	c.editor.Links.Reset()
	for _, ch := range c.Channels {
		ch.Reset()
	}
	var calls hookCalls
	defer c.observers.raise()
	defer calls.raise()
	for holder := range c.holders {
		if resetter, ok := holder.(schedule.Resetter); ok {
			calls.call(resetter.ResetState)
		}
	}
}
