package inspect

import (
	"maps"
	"slices"
	"time"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/world"
)

// A Relation describes one type of link between entities.
type Relation struct {
	Name      string `json:"name"`
	Links     int    `json:"links"`
	Exclusive bool   `json:"exclusive"`
	Cascade   bool   `json:"cascade"`
}

// Relations returns the types of link that the world has used. It needs no level.
func (d *Diagnostics) Relations() []Relation {
	d.ready("Relations")
	return mapped(d.core.Editor().Links.Kinds, func(l *relation.Links) Relation {
		return Relation{l.Type.Name, l.Len(), l.Type.Exclusive, l.Type.Cascade}
	})
}

// An Observer describes one observer.
type Observer struct {
	Name string `json:"name"`
	// Trigger is as in "OnAdd[Burning]".
	Trigger string `json:"trigger"`
	// Calls, Entities and Time are counted at levels Timing and Full.
	Calls    int           `json:"calls"`
	Entities int           `json:"entities"`
	Time     time.Duration `json:"timeNs"`
}

// Observers returns the world's observers, in the order in which they are called.
func (d *Diagnostics) Observers() []Observer {
	d.ready("Observers")
	triggers := map[world.Occasion]string{world.OnSpawn: "OnSpawn", world.OnDestroy: "OnDestroy", world.OnAdd: "OnAdd", world.OnRemove: "OnRemove"}
	return mapped(d.core.Observers(), func(o *world.Observer) (out Observer) {
		if m := d.meters[o]; m != nil {
			out = m.counts
		}
		if out.Name, out.Trigger = o.Name, triggers[o.Occasion]; o.Type != nil {
			out.Trigger += "[" + o.Type.Name + "]"
		}
		return out
	})
}

// meter counts the calls of an observer, by standing in for its function.
type meter struct {
	observe func(query.Chunk) // the original, while the meter is in place
	counts  Observer
}

// meterObservers puts meters on the observers, or at level Off takes them away.
func (d *Diagnostics) meterObservers() {
	observers := d.core.Observers()
	for _, o := range observers {
		switch m := entry(d.meters, o); {
		case d.level > Off && m.observe == nil:
			m.observe, o.Observe = o.Observe, m.call
		case d.level == Off && m.observe != nil:
			m.observe, o.Observe = nil, m.observe
		}
	}
	if len(d.meters) > len(observers) {
		maps.DeleteFunc(d.meters, func(o *world.Observer, _ *meter) bool { return !slices.Contains(observers, o) })
	}
}

func (m *meter) call(c query.Chunk) {
	start := time.Now()
	m.observe(c)
	m.counts.Calls, m.counts.Entities, m.counts.Time = m.counts.Calls+1, m.counts.Entities+c.N, m.counts.Time+time.Since(start)
}

// An Event describes one type of event.
type Event struct {
	Name string `json:"name"`
	// Sent counts all so far, and Held those that are kept for a reader.
	Sent uint64 `json:"sent"`
	Held int    `json:"held"`
	// Senders and Receivers name systems, and senders also observers.
	Senders   []string `json:"senders"`
	Receivers []string `json:"receivers"`
}

// Events returns the types of event that the world has used. It needs no level.
func (d *Diagnostics) Events() []Event {
	d.ready("Events")
	return mapped(d.core.Channels, func(ch *event.Channel) Event {
		users := map[bool][]string{}
		note := func(name string, j *schedule.Job) {
			for _, claim := range j.Claims {
				if claim.Key == ch {
					users[claim.Writes] = append(users[claim.Writes], name)
				}
			}
		}
		for j := range d.core.Scheduler.Root.AllJobs {
			note(j.System.Name, j)
		}
		for _, o := range d.core.Observers() {
			note(o.String(), o.Job)
		}
		return Event{ch.Name, ch.Sent(), ch.Held(), distinct(users[true]), distinct(users[false])}
	})
}
