package sim

import (
	"cmp"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
)

// parted is the gap, in metres, at which shapes that touched no longer do. It keeps
// a body that rattles from beginning and ending its contact on every step.
const parted = 0.005

// A Monitor asks for the events of a shape's contacts.
type Monitor struct {
	On      bool
	Impulse float32 // the least that is a hit; zero for none
}

// A Phase says what has happened to a pair.
type Phase uint8

// The phases.
const (
	Began Phase = iota + 1
	Hit
	Ended
)

// An Event is a change in the touch of two shapes.
type Event struct {
	Phase   Phase
	Sensing bool
	A, B    uint64 // the shapes' IDs; A is the sensor, or else is monitored

	Point, Normal geom.Vec3 // the normal pushes A
	Impulse       float32
}

// Events returns those of the last step, in the order of their shapes' IDs.
func (w *World) Events() []Event { return w.events }

func sortEvents(events []Event) {
	slices.SortStableFunc(events, func(e, f Event) int { return cmp.Or(cmp.Compare(e.A, f.A), cmp.Compare(e.B, f.B)) })
}

// monitorOf returns a shape's own monitor, or else its body's.
func (w *World) monitorOf(shape int32) Monitor {
	s := w.Shape(shape)
	if s.Def.Monitor.On || !s.live {
		return s.Def.Monitor
	}
	return w.Body(s.Def.Body).Def.Monitor
}

// report tells of the pairs that have begun or ceased to touch, or were hit.
func (w *World) report() {
	for i := range w.pairs.Pairs {
		switch p := &w.pairs.Pairs[i]; {
		case p.sensing:
			w.sense(p)
		case p.reported:
			w.feel(p)
		}
	}
}

func (w *World) tell(p *pair, e Event) {
	if e.Phase == Began {
		p.flipped = w.places[p.b].sensor || !p.sensing && !w.monitorOf(p.a).On
	}
	p.touching = e.Phase != Ended
	e.Sensing, e.A, e.B = p.sensing, w.Shape(p.a).Def.ID, w.Shape(p.b).Def.ID
	if p.flipped {
		e.A, e.B = e.B, e.A
		e.Normal = geom.Vec3{}.Sub(e.Normal)
	}
	w.events = append(w.events, e)
}

// part ends a pair's touch, if it has one.
func (w *World) part(p *pair) {
	if p.touching {
		w.tell(p, Event{Phase: Ended})
	}
}

// feel reports a solid pair, at its deepest point.
func (w *World) feel(p *pair) {
	var e Event
	var deepest *contact.Point
	contacts := w.pairs.contactsOf(p)
	for i := range contacts {
		c := &contacts[i]
		e.Impulse += c.Impulse
		for k := range c.Count {
			if point := &c.Points[k]; deepest == nil || point.Gap < deepest.Gap {
				deepest = point
				e.Normal = c.Normal
			}
		}
	}
	forced := e.Impulse != 0 || p.pressed
	if deepest == nil || !forced && deepest.Gap > parted {
		w.part(p)
		return
	}
	hard := func(m Monitor) bool { return m.Impulse > 0 && e.Impulse >= m.Impulse }
	switch {
	case !p.touching && (forced || deepest.Gap <= 0):
		e.Phase = Began
	case p.touching && (hard(w.monitorOf(p.a)) || hard(w.monitorOf(p.b))):
		e.Phase = Hit
	default:
		return
	}
	// The slower body is nearer to where they met. The other may have slid far since.
	from, offset := &w.places[p.b], deepest.Other
	if a := &w.places[p.a]; a.reach < from.reach {
		from, offset = a, deepest.Offset
	}
	b := w.Body(from.body)
	e.Point = b.Pose.Apply(b.Centre).Add(offset)
	w.tell(p, e)
}

// sense reports a sensor's pair. A shape that has passed right through in one step
// is inside until the next.
func (w *World) sense(p *pair) {
	a, b := &w.places[p.a], &w.places[p.b]
	if !a.active && !b.active {
		return
	}
	wk := &w.workers[0]
	first, second := &wk.movers[0], &wk.movers[1]
	*first = contact.Mover{Shape: &a.form, Pose: w.poseOf(w.Shape(p.a))}
	*second = contact.Mover{Shape: &b.form, Pose: w.poseOf(w.Shape(p.b))}
	inside := wk.finder.Overlap(first, second)
	if !inside && !p.touching && a.reach+b.reach > a.thickness+b.thickness {
		a.describe(first)
		b.describe(second)
		_, _, inside = wk.finder.Impact(first, second)
	}
	switch {
	case !inside:
		w.part(p)
	case !p.touching:
		w.tell(p, Event{Phase: Began})
	}
}
