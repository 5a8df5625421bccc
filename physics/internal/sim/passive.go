package sim

import (
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/solver"
)

// An ordinary kinematic shape moves whatever is in its way, with unlimited force. A character
// must not, so its shapes are "passive". A passive shape still stops and supports what runs into it,
// but its own advance moves nothing: the solver sees neither that velocity nor the overlap
// that it causes. The step reports the advance as a [Press], and the caller pushes with a
// force of its choice.

// A pressed body should also leave its overlap, at easeRate times the depth each
// second, and at most at maxEase metres a second.
const easeRate, maxEase = 10, 1

// intrusion is the depth, in metres, at which a passive shape is passing through a
// body, and so no longer drags it along by friction.
const intrusion = 0.01

// A Press is a passive shape advancing into a shape of a dynamic body.
type Press struct {
	By, On    uint64    // the shapes' IDs
	Direction geom.Vec3 // of the advance
	Speed     float32   // that would keep the body out of the way
}

// SetDrift says, for the next step, how fast a body with passive shapes is being carried. What is carried
// along behind it then runs into it only as it would on still ground.
func (w *World) SetDrift(body int32, velocity geom.Vec3) { w.drifts[body] = velocity }

// Presses returns those of the last step, in order.
func (w *World) Presses() []Press { return w.presses }

// findPresses lists the presses of a pair with a passive shape. was is the same pair in the last
// step. It hides from the solver any overlap beyond what the pair had then.
func (w *World) findPresses(p, was *pair) {
	var sag float32
	for _, c := range w.previous.contactsOf(was) {
		for _, point := range c.Points[:c.Count] {
			sag = min(sag, point.Gap)
		}
	}
	contacts := w.pairs.contactsOf(p)
	for k := range contacts {
		c := &contacts[k]
		m := w.meetingOf(p, c)
		if speed := m.escape(w.dt); speed > 0 {
			w.presses = append(w.presses, Press{w.Shape(m.passive).Def.ID, w.Shape(m.other).Def.ID, m.direction, m.rest + speed})
			p.pressed = true
		}
		for i := range c.Count {
			if c.Points[i].Gap < sag-intrusion {
				c.Surface = solver.Surface{}
			}
			c.Points[i].Gap = max(c.Points[i].Gap, sag)
		}
	}
}

// A meeting is a contact as its passive shape sees it.
type meeting struct {
	*solver.Contact
	passive, other int32     // shapes
	direction      geom.Vec3 // the normal, toward the other
	// rest is the speed in that direction that counts as none: the drift, if that leads away.
	rest float32
	// By point: how much faster than that the passive shape, and the other, move.
	advance, retreat [contact.MaxPoints]float32
}

func (w *World) meetingOf(p *pair, c *solver.Contact) meeting {
	m := meeting{Contact: c, passive: p.b, other: p.a, direction: c.Normal}
	if w.places[p.a].passive {
		m.passive = p.a
		m.other = p.b
		m.direction = c.Normal.Neg()
	}
	m.rest = min(w.drifts[w.places[m.passive].body].Dot(m.direction), 0)
	a, b := w.Body(w.places[p.a].body), w.Body(w.places[p.b].body)
	for i, point := range c.Points[:c.Count] {
		m.retreat[i] = a.Linear.Add(a.Angular.Cross(point.Offset)).Dot(m.direction) - m.rest
		m.advance[i] = b.Linear.Add(b.Angular.Cross(point.Other)).Dot(m.direction) - m.rest
	}
	if m.passive == p.a {
		m.advance, m.retreat = m.retreat, m.advance
	}
	return m
}

// escape returns the speed that the other body needs, or zero if the passive shape will not reach it in dt.
func (m *meeting) escape(dt float32) (speed float32) {
	for i, point := range m.Points[:m.Count] {
		if m.advance[i] > 0 && point.Gap < (m.advance[i]-m.retreat[i])*dt {
			ease := float32(easeRate * max(-point.Gap, 0))
			speed = max(speed, m.advance[i]+min(ease, maxEase))
		}
	}
	return speed
}

// restrained returns the passive body of a contact, slowed until it advances at none of the points.
func (w *World) restrained(p *pair, c *solver.Contact) solver.Body {
	m := w.meetingOf(p, c)
	body := w.Body(w.places[m.passive].body).Body
	body.Linear = body.Linear.AddScaled(m.direction, -max(slices.Max(m.advance[:]), 0))
	return body
}
