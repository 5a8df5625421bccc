package sim

import (
	"cmp"
	"slices"

	"github.com/weft/weft/physics/internal/broad"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/solver"
)

// A pair is two shapes whose fat boxes overlap. There is one for every two such shapes that
// may collide, if either is active.
type pair struct {
	a, b int32 // in the order that package contact wants
	// Its contacts are good until the bodies' odometers add up to this.
	expiry float64
	first  int32 // of its contacts
	count  uint8
	room   uint8 // the most contacts that it can have in this step, or over

	sensing  bool // whether one is a sensor
	braced   bool // whether one is not dynamic
	reported bool // whether it has events
	touching bool // as the events have it
	pressed  bool // whether it has a [Press] in this step
	flipped  bool // whether they name b first
}

// over is the room of a pair that is to be dropped.
const over = 255

// key orders pairs. It does not depend on which shape is first.
func (p *pair) key() uint64 { return uint64(min(p.a, p.b))<<32 | uint64(max(p.a, p.b)) }

// A pairList is some pairs and their contacts.
type pairList struct {
	Pairs    []pair
	Sorted   int // how many of the first are in order
	Contacts []solver.Contact
}

func (l *pairList) contactsOf(p *pair) []solver.Contact {
	if p.count == 0 {
		return nil
	}
	return l.Contacts[p.first:][:p.count]
}

// add appends a pair of another list.
func (l *pairList) add(from *pairList, p pair) {
	contacts := from.contactsOf(&p)
	p.first = int32(len(l.Contacts))
	l.Pairs = append(l.Pairs, p)
	l.Contacts = append(l.Contacts, contacts...)
}

// copyFrom makes l a copy of from, without the gaps between its contacts.
func (l *pairList) copyFrom(from *pairList) {
	contacts := 0
	for i := range from.Pairs {
		contacts += int(from.Pairs[i].count)
	}
	l.Pairs, l.Contacts = slices.Grow(l.Pairs[:0], len(from.Pairs)), slices.Grow(l.Contacts[:0], contacts)
	l.Sorted = from.Sorted
	for _, p := range from.Pairs {
		l.add(from, p)
	}
}

// pairable reports whether two shapes may collide, or one may sense the other.
func (w *World) pairable(a, b *place) bool {
	if !a.meets(b) || w.excused(a.body, b.body) {
		return false
	}
	return a.sensor || b.sensor || !w.Spares(a.spared, b.body) && !w.Spares(b.spared, a.body)
}

// Spares reports whether a shape that has a [ShapeDef.Spared] passes through a body.
func (w *World) Spares(spared, body int32) bool {
	return w.isDynamic(spared) && (spared == body || w.excused(spared, body))
}

// meets reports whether the kinds and layers of two shapes let them be a pair.
func (a *place) meets(b *place) bool {
	switch {
	case a.body == b.body || a.ignore&b.layers != 0 || b.ignore&a.layers != 0 || !a.convex() && !b.convex():
		return false
	case a.sensor:
		return !b.sensor && b.motion != Static
	case b.sensor:
		return a.motion != Static
	}
	return a.motion == Dynamic && !a.weightless || b.motion == Dynamic && !b.weightless
}

// open puts a pair's shapes in order, and notes what kind of pair it is. The first
// is convex and, if it can be, dynamic.
func (w *World) open(p pair) pair {
	rank := func(i int32) int {
		s := &w.places[i]
		if s.convex() && s.motion != Dynamic {
			return int(contact.Plane)<<1 - 1
		}
		return int(s.kind) << 1
	}
	if a, b := rank(p.a), rank(p.b); a > b || a == b && p.a > p.b {
		p.a, p.b, p.flipped = p.b, p.a, !p.flipped
	}
	p.sensing = w.places[p.a].sensor || w.places[p.b].sensor
	p.braced = w.places[p.a].motion != Dynamic || w.places[p.b].motion != Dynamic
	p.reported = p.sensing || w.places[p.a].monitored || w.places[p.b].monitored
	return p
}

// renewPairs adds the pairs that have appeared, drops those that are over, and sorts them.
func (w *World) renewPairs() {
	w.findPairs()
	list := &w.pairs
	w.run((*World).review, len(list.Pairs), 512)
	// A pair that has just woken may also have been found again. The copy with the contacts comes first.
	head, tail := list.Pairs[:list.Sorted], list.Pairs[list.Sorted:]
	slices.SortFunc(tail, func(p, q pair) int {
		if a, b := p.key(), q.key(); a != b {
			return cmp.Compare(a, b)
		}
		return cmp.Compare(q.count, p.count)
	})
	merged, last := w.previous.Pairs[:0], ^uint64(0)
	for len(head)+len(tail) > 0 {
		var p *pair
		if len(tail) == 0 || len(head) > 0 && head[0].key() <= tail[0].key() {
			p, head = &head[0], head[1:]
		} else {
			p, tail = &tail[0], tail[1:]
		}
		if p.key() == last {
			continue
		}
		last = p.key()
		if p.room == over || !p.reported {
			w.part(p)
		}
		if p.room == over {
			continue
		}
		if p.braced {
			w.places[p.a].walled = true
		}
		merged = append(merged, *p)
	}
	list.Sorted = len(merged)
	w.previous.Pairs = list.Pairs
	list.Pairs = merged
}

func (w *World) review(_ *worker, lo, hi int) {
	pairs := w.pairs.Pairs[lo:hi]
	for i := range pairs {
		w.expectBoxes(pairs, i)
		p := &pairs[i]
		p.room = over
		if w.lasts(p) {
			p.room = w.room(p)
		}
	}
}

// lasts reports whether a pair is still wanted, and brings it up to date with any disturbance.
func (w *World) lasts(p *pair) bool {
	a, b := &w.places[p.a], &w.places[p.b]
	switch {
	case !a.live || !b.live:
		return false
	case !a.active && !b.active:
		return p.touching
	case a.disturbed || b.disturbed:
		if !w.pairable(a, b) {
			return false
		}
		*p = w.open(*p)
		p.expiry = 0
	case !a.refit && !b.refit:
		return true
	}
	return broad.Overlap(&a.fat, &b.fat) && b.touches(a.fat)
}
