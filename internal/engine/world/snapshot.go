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
	Core  *Core
	Store *store.Snapshot
	Links relation.Snapshot
	Surroundings

	version store.Version
}

// Surroundings is the state of a world apart from its entities.
type Surroundings struct {
	Schedule *schedule.Snapshot
	Channels map[*event.Channel]event.Snapshot
	// Resources has the state of those that are Savers.
	Resources map[*Resource]any
}

// Kept is embedded in ecs.Snapshot, as Housing is in ecs.World.
type Kept struct{ snapshot *Snapshot }

func (k Kept) open() *Snapshot { return k.snapshot }

// Keeper is an ecs.Snapshot.
type Keeper interface{ open() *Snapshot }

// Keep wraps a snapshot.
func Keep(s *Snapshot) Kept { return Kept{s} }

// SnapshotOf undoes Keep.
func SnapshotOf(k Keeper) *Snapshot { return k.open() }

// maxPast bounds Core.past. Restoring an older snapshot only tells presenters more than they need.
const maxPast = 1 << 12

// Tick returns the number of updates that the world had completed.
func (s *Snapshot) Tick() uint64 { return s.Schedule.Clock.Tick }

// Snapshot copies the world.
func (c *Core) Snapshot() (*Snapshot, error) {
	c.Between("Snapshot")
	prev := c.latest.Get()
	if prev == nil {
		prev = &Snapshot{}
	}
	if err := c.CheckSavers(); err != nil {
		return nil, fmt.Errorf("ecs: Snapshot: %w", err)
	}
	for _, ch := range c.Channels {
		if ch.Held() > 0 && ch.Layout.Aliased() != "" {
			return nil, store.AliasError(ch.Layout.Aliased())
		}
	}
	snap := &Snapshot{Core: c}
	var err error
	snap.Links, err = c.editor.Links.Save(prev.Links)
	if err != nil {
		return nil, err
	}
	snap.Store, err = c.Store.Save(prev.Store)
	if err != nil {
		return nil, err
	}
	snap.version = c.Store.Global()
	if len(c.past) == maxPast {
		c.past = slices.Delete(c.past, 0, maxPast/2)
	}
	c.past = append(c.past, snap.version)
	snap.Surroundings = c.Surroundings()
	c.latest.Put(snap)
	return snap, nil
}

// CheckSavers returns an error if a resource's state would be passed over for a slip in its methods.
func (c *Core) CheckSavers() error {
	for _, r := range c.Resources {
		if r.unsaved != nil {
			return fmt.Errorf("resource %s: %w", r.Name, r.unsaved)
		}
	}
	return nil
}

// Surroundings copies the state apart from the entities.
func (c *Core) Surroundings() Surroundings {
	s := Surroundings{Channels: map[*event.Channel]event.Snapshot{}, Resources: map[*Resource]any{}}
	for _, ch := range c.Channels {
		s.Channels[ch] = ch.Save()
	}
	for _, r := range c.Resources {
		if saver, ok := r.Value.(schedule.Saver); ok {
			s.Resources[r] = saver.SaveState()
		}
	}
	s.Schedule = c.Scheduler.Save()
	return s
}

// Restore makes the world what it was at the snapshot.
func (c *Core) Restore(snap *Snapshot) {
	c.Between("Restore")
	if snap == nil || snap.Core != c {
		c.Fail("Restore", nil, 0, "the snapshot is not one of this world; use a scene to carry entities between worlds")
	}
	presenters, back := c.presenters(), c.returnTo(snap)
	if presenters != nil {
		c.announceRestore(presenters, snap, back)
	}
	c.Store.Restore(snap.Store)
	c.editor.Links.Restore(snap.Links)
	c.latest.Put(snap)
	c.restoreSurroundings(snap.Surroundings, c.Resources, presenters)
}

// restoreSurroundings completes a restore, and calls the user's code. Of the resources, it restores only those given.
func (c *Core) restoreSurroundings(s Surroundings, resources []*Resource, presenters *edit.Watch) {
	for _, ch := range c.Channels {
		ch.Restore(s.Channels[ch])
	}
	c.Scheduler.Restore(s.Schedule)

	var calls hookCalls
	defer c.observers.raise()
	defer calls.raise()
	for _, r := range resources {
		calls.call(func() { s.restoreResource(r) })
	}
	for job := range c.Scheduler.Everyone {
		if job.Owner.Holder != nil && !job.Owner.Presents {
			calls.call(func() { s.Schedule.RestoreOwn(job) })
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

// returnTo makes a snapshot the latest entry of Core.past, and reports whether it was there already.
func (c *Core) returnTo(snap *Snapshot) bool {
	i, back := slices.BinarySearch(c.past, snap.version)
	if !back {
		i = 0
	}
	c.past = append(c.past[:i], snap.version)
	return back
}

// announceRestore tells the presentation observers what a restore is about to do. back is set
// if the snapshot is in the world's own past. Otherwise a handle that is alive on both sides
// may name two different entities.
func (c *Core) announceRestore(presenters *edit.Watch, snap *Snapshot, back bool) {
	for d := range c.Store.Differences(snap.Store, func(*store.Table) bool { return true }) {
		if back {
			presenters.Headed(d.Entity, d.Now.Table, d.Then)
		} else {
			presenters.Headed(d.Entity, d.Now.Table, nil)
			presenters.Headed(d.Entity, nil, d.Then)
		}
	}
	presenters.LinksRestoring(snap.Store, snap.Links, back)
	presenters.Announce(nil)
}

func (s Surroundings) restoreResource(r *Resource) {
	saver, ok := r.Value.(schedule.Saver)
	if !ok {
		return
	}
	state, saved := s.Resources[r]
	if !saved { // it has first been used since, and was zero then
		zero, _ := reflect.New(reflect.TypeOf(saver).Elem()).Interface().(schedule.Saver)
		state = zero.SaveState()
	}
	saver.RestoreState(state)
}

// Resume makes the world what a checkpoint says, as Restore would if that were one
// of its snapshots. The entities and links are in a draft, which it uses up.
func (c *Core) Resume(draft *Core, ledger store.Ledger, s Surroundings, resources []*Resource) {
	presenters := c.presenters()
	if presenters != nil {
		presenters.Moving(c.Store.SelectAll().Groups...)
	}
	c.past = c.past[:0]
	c.Store.Resume(draft.Store, ledger)
	c.editor.Links.Resume(&draft.editor.Links, &c.Store.Types)
	for i := 0; presenters != nil && i < len(c.Store.Tables); i++ {
		t := c.Store.Tables[i]
		for chunk := range t.Chunks {
			presenters.Born(t, t.Chunks[chunk].Entities()...)
		}
	}
	if presenters != nil {
		presenters.LinksBorn()
	}
	c.restoreSurroundings(s, resources, presenters)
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
	c.past = c.past[:0]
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
