package sim

import (
	"slices"
	"sync"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/broad"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

// Contacts are cached. A pair keeps its contacts, with the gaps that the solver leaves in
// them, until it has moved by shelfLife metres, or by shelfShare of its smaller shape. That
// spares a pile at rest nearly all its narrow-phase tests, and their noise.
const shelfLife, shelfShare = 0.003, 0.02

// Touch reports whether two convex colliders that stand still would have a contact.
func Touch(a collide.Collider, pa rigid.Pose, b collide.Collider, pb rigid.Pose) bool {
	one := geom.V3(1, 1, 1)
	sa, sb := contact.ShapeOf(a, one), contact.ShapeOf(b, one)
	if sa.Kind > sb.Kind {
		sa, pa, sb, pb = sb, pb, sa, pa
	}
	finder := finders.Get().(*contact.Finder)
	defer finders.Put(finder)
	return len(finder.Collide(&contact.Mover{Shape: &sa, Pose: pa}, &contact.Mover{Shape: &sb, Pose: pb}, margin, nil)) > 0
}

var finders = sync.Pool{New: func() any { return new(contact.Finder) }}

// findTouches gives each pair its contacts, and wakes the sleepers that are touched.
func (w *World) findTouches() {
	// A pair's place in the new list is settled first, so that workers can fill it.
	w.previous.Pairs = append(w.previous.Pairs[:0], w.pairs.Pairs...)
	w.previous.Contacts, w.pairs.Contacts = w.pairs.Contacts, w.previous.Contacts
	total := int32(0)
	for i := range w.pairs.Pairs {
		p := &w.pairs.Pairs[i]
		p.first = total
		p.count = p.room
		p.pressed = false
		total += int32(p.count)
	}
	w.pairs.Contacts = resize(w.pairs.Contacts, int(total))
	w.run((*World).touch, len(w.pairs.Pairs), 128)

	for i := range w.pairs.Sorted {
		if p := &w.pairs.Pairs[i]; p.count > 0 {
			a, b := &w.places[p.a], &w.places[p.b]
			if a.passive || b.passive {
				w.findPresses(p, &w.previous.Pairs[i])
			}
			w.nudge(a, b)
			w.nudge(b, a)
		}
	}
	w.tidyAwake()
}

// room returns the most contacts that a pair can have in this step.
func (w *World) room(p *pair) uint8 {
	a, b := &w.places[p.a], &w.places[p.b]
	switch {
	case p.sensing || !broad.Overlap(&a.swept, &b.swept) || !b.touches(a.swept):
		return 0
	case b.kind == contact.Mesh:
		return contact.MaxManifolds
	}
	return 1
}

// nudge wakes a shape that another touches.
func (w *World) nudge(p, by *place) {
	switch {
	case p.motion != Dynamic:
	case by.motion != Dynamic && (by.reach > 0 || by.disturbed):
		w.Wake(p.body)
	case !p.active:
		w.rouse(p.body)
	}
}

func (w *World) touch(wk *worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		if i+ahead < hi {
			w.expectTouch(i + ahead)
		}
		p := &w.pairs.Pairs[i]
		if p.count == 0 {
			if !p.sensing {
				p.expiry = 0
			}
			continue
		}
		a, b := &w.places[p.a], &w.places[p.b]
		old, contacts := w.previous.contactsOf(&w.previous.Pairs[i]), w.pairs.contactsOf(p)
		odometer, reach := a.odometer+b.odometer, a.reach+b.reach
		if odometer+float64(reach) < p.expiry {
			p.count = uint8(copy(contacts, old))
			continue
		}

		var under contact.Ground
		if b.motion != Dynamic {
			wk.ground.world, wk.ground.of = w, a
			under = &wk.ground
		}
		a.describe(&wk.movers[0])
		b.describe(&wk.movers[1])
		manifolds := wk.finder.Collide(&wk.movers[0], &wk.movers[1], margin, under)
		for k := range manifolds {
			c := &contacts[k]
			c.Manifold, c.Surface, c.Impulse = manifolds[k], w.surface(p), 0
			clear(c.Points[c.Count:]) // what the worker's earlier pairs left there would show in a State
			inherit(c, old, a.extent/4)
		}
		p.count, p.expiry = uint8(len(manifolds)), 0
		if life := shelfLifeOf(a, b); reach < life {
			p.expiry = odometer + float64(life)
		}
	}
}

func shelfLifeOf(a, b *place) float32 {
	size := a.extent
	if b.convex() {
		size = min(size, b.extent)
	}
	return min(shelfLife, shelfShare*size)
}

// inherit warm-starts c with the forces of the old contact whose normal is nearest to its own.
func inherit(c *solver.Contact, old []solver.Contact, near float32) {
	c.Forces = solver.ContactForces{}
	var from *solver.Contact
	likeness := float32(0.9)
	for i := range old {
		if d := old[i].Normal.Dot(c.Normal); d > likeness {
			from, likeness = &old[i], d
		}
	}
	if from == nil {
		return
	}
	c.Forces.Friction = from.Forces.Friction.AddScaled(c.Normal, -from.Forces.Friction.Dot(c.Normal))
	c.Forces.Twist, c.Forces.Rolling = from.Forces.Twist, from.Forces.Rolling
	if c.Surface.Rolling == 0 {
		c.Forces.Rolling = geom.Vec3{}
	}
	// Two points may continue one, and only the first inherits.
	left, was := from.Forces.Normal, c.Match(&from.Manifold, near)
	for i, k := range was[:c.Count] {
		if k >= 0 {
			c.Forces.Normal[i] = left[k]
			left[k] = 0
		}
	}
}

// surface returns how the shapes of a pair act on each other.
func (w *World) surface(p *pair) solver.Surface {
	a, b := &w.places[p.a].surface, &w.places[p.b].surface
	return solver.Surface{
		Friction:    geom.Sqrt(a.Friction * b.Friction),
		Restitution: max(a.Restitution, b.Restitution),
		Rolling:     max(a.Rolling, b.Rolling) * max(w.places[p.a].form.Radius, w.places[p.b].form.Radius),
	}
}

// A ground is the bodies that are not dynamic, as one shape meets them.
type ground struct {
	world *World
	of    *place
	near  []int32
}

// find returns, in order, the solid shapes whose swept boxes touch box.
func (g *ground) find(box geom.Box, kinematic bool) []int32 {
	w := g.world
	g.near = w.trees[Static].AppendOverlaps(g.near[:0], box)
	if kinematic {
		g.near = w.trees[Kinematic].AppendOverlaps(g.near, box)
	}
	g.near = slices.DeleteFunc(g.near, func(i int32) bool {
		p := &w.places[i]
		return p.sensor || !p.swept.Overlaps(box) || !w.pairable(g.of, p)
	})
	slices.Sort(g.near)
	return g.near
}

// AppendNear implements [contact.Ground].
func (g *ground) AppendNear(dst []contact.Mover, box geom.Box) []contact.Mover {
	for _, i := range g.find(box, true) {
		dst = append(dst, contact.Mover{})
		g.world.places[i].describe(&dst[len(dst)-1])
	}
	return dst
}
