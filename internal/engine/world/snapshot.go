package world

import (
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
	prev := c.latest
	if prev == nil {
		prev = &Snapshot{}
	}
	snap := &Snapshot{core: c, channels: map[*event.Channel]event.Snapshot{}, resources: map[*Resource]any{}}
	for _, ch := range c.Channels {
		if field := ch.Events.Layout.Aliased; field != "" && ch.Events.Len() > 0 {
			return nil, store.AliasError(field)
		}
		snap.channels[ch] = ch.Save()
	}
	var err error
	if snap.links, err = c.Links.Save(prev.links); err != nil {
		return nil, err
	}
	if snap.store, err = c.Store.Save(prev.store); err != nil {
		return nil, err
	}
	for _, r := range c.Resources {
		if saver, ok := r.Value.(schedule.Saver); ok {
			snap.resources[r] = saver.SaveState()
		}
	}
	snap.schedule, c.latest = c.Scheduler.Save(), snap
	return snap, nil
}

// Restore makes the world what it was at the snapshot.
func (c *Core) Restore(snap *Snapshot) {
	c.Between("Restore")
	if snap == nil || snap.core != c {
		c.Fail("Restore", nil, 0, "the snapshot is not one of this world; use a scene to carry entities between worlds")
	}
	c.Store.Restore(snap.store)
	c.Links.Restore(snap.links)
	for _, ch := range c.Channels {
		ch.Restore(snap.channels[ch])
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
	c.latest = snap
}
