package inspect

import (
	"slices"
	"time"

	"github.com/weft/weft/internal/engine/view"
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
	return mapped(d.world.Relations(), func(r view.Relation) Relation {
		return Relation{r.Type.Name(), r.Links, r.Exclusive, r.Cascade}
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
	return mapped(slices.Collect(d.world.Observers), func(o view.Observer) (out Observer) {
		if m := d.meters[o]; m != nil {
			out = m.counts
		}
		out.Name, out.Trigger = o.Name(), o.Trigger()
		return out
	})
}

// meter counts the calls of an observer.
type meter struct {
	remove func() // nil unless it is in place
	counts Observer
}

// meterObservers puts meters on the observers, or at level Off takes them away.
func (d *Diagnostics) meterObservers() {
	observers := 0
	for o := range d.world.Observers {
		observers++
		switch m := entry(d.meters, o); {
		case d.level > Off && m.remove == nil:
			m.remove = o.Meter(m.count)
		case d.level == Off && m.remove != nil:
			m.remove()
			m.remove = nil
		}
	}
	if len(d.meters) > observers {
		d.forgetRemovedObservers()
	}
}

func (d *Diagnostics) forgetRemovedObservers() {
	kept := map[view.Observer]*meter{}
	for o := range d.world.Observers {
		kept[o] = d.meters[o]
	}
	d.meters = kept
}

func (m *meter) count(entities int, took time.Duration) {
	m.counts.Calls++
	m.counts.Entities += entities
	m.counts.Time += took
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
	return mapped(d.world.Channels(), func(ch view.Channel) Event {
		return Event{ch.Name, ch.Sent, ch.Held, distinct(ch.Senders), distinct(ch.Receivers)}
	})
}
