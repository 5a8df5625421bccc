package sim

import (
	"iter"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

// A ShapeDef describes one of a body's shapes.
type ShapeDef struct {
	ID     uint64
	Body   int32
	Offset rigid.Pose // in the body's space
	Spared int32      // a dynamic body that it passes through, with those jointed to that, or NoBody

	Collider       collide.Collider // already scaled, unless it is made of triangles
	Scale          geom.Vec3        // applies only to those
	Layers, Ignore collide.Layers
	Surface        solver.Surface
	Monitor        Monitor

	Sensor bool // whether it only reports what overlaps it
	// Weightless means that it adds nothing to the body's mass, and meets only dynamic bodies.
	Weightless bool
	// Passive means that it is kinematic, and yet pushes nothing: see [Press].
	Passive bool
}

// A Shape is a part of a body that collides.
type Shape struct {
	Def ShapeDef
	// fat is the enlarged box that the broad phase has: it holds the shape, and where it may go in
	// a step, with room to spare. The shape looks for new pairs only when it leaves that box.
	fat    geom.Box
	next   link   // of its body
	motion Motion // of its body
	live   bool   // false in a free slot, and once it has been removed
	seek   bool   // whether it has to look for neighbours, though its fat box will do
}

// A link is the index of a shape plus one, so that the zero value ends a list.
type link int32

const noLink link = 0

func (l link) index() int32 { return int32(l) - 1 }

// Shape returns a shape to look at, valid until one is added.
func (w *World) Shape(i int32) *Shape { return &w.shapes.items[i] }

// ShapeSlots returns the bound of the shapes' indices.
func (w *World) ShapeSlots() int32 { return w.shapes.count }

// Live reports whether the slot holds a shape.
func (s *Shape) Live() bool { return s.live }

// ShapesOf yields a body's shapes.
func (w *World) ShapesOf(body int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for l := w.Body(body).shapes; l != noLink && yield(l.index()); {
			l = w.Shape(l.index()).next
		}
	}
}

// placesOf yields the places of a body's shapes, once a step has swept them.
func (w *World) placesOf(body int32) iter.Seq[*place] {
	return func(yield func(*place) bool) {
		for l := w.Body(body).shapes; l != noLink; l = w.Shape(l.index()).next {
			if p := &w.places[l.index()]; !yield(p) || p.plain {
				return
			}
		}
	}
}

// AddShape adds a shape to its body and returns its index.
func (w *World) AddShape(def ShapeDef) int32 {
	i := w.shapes.add()
	s, b := w.shapes.edit(i), w.bodies.edit(def.Body)
	s.next = b.shapes
	b.shapes = link(i + 1)
	s.fat = geom.EmptyBox()
	w.reshape(i, def)
	return i
}

// SetShape changes a shape, but not whose it is, nor whether it is a sensor.
func (w *World) SetShape(i int32, def ShapeDef) {
	if def != w.Shape(i).Def {
		w.reshape(i, def)
	}
}

func (w *World) reshape(i int32, def ShapeDef) {
	s := w.shapes.edit(i)
	old := *s
	s.Def = def
	s.motion = w.Body(def.Body).Def.Motion
	s.live = true
	// A part that moves about on its body is common, and must not cost a new tree.
	old.Def.Offset, old.Def.Surface, old.Def.Monitor = def.Offset, def.Surface, def.Monitor
	if *s != old {
		if old.live {
			w.alarm(&old)
			w.unlist(i, &old)
		}
		w.list(i, s, &old)
	}
	w.bodies.edit(def.Body).unweighed = true
	w.disturb(def.Body)
}

// RemoveShape removes a shape. Its slot is kept until the next step has told of
// the contacts that it had.
func (w *World) RemoveShape(i int32) {
	s := w.shapes.edit(i)
	b := w.bodies.edit(s.Def.Body)
	from := &b.shapes
	for from.index() != i {
		from = &w.shapes.edit(from.index()).next
	}
	*from = s.next
	b.unweighed = true
	w.disturb(s.Def.Body)
	w.alarm(s)
	w.unlist(i, s)
	s.live = false
	w.gone = append(w.gone, i)
}

// list works out what follows from a shape that takes the slot of old.
func (w *World) list(i int32, s, old *Shape) {
	for int(i) >= len(w.places) {
		w.places = append(w.places, place{})
	}
	p, def := &w.places[i], &s.Def
	if !old.live || def.Collider != old.Def.Collider || def.Scale != old.Def.Scale {
		p.setForm(contact.ShapeOf(def.Collider, def.Scale))
	}
	p.body = def.Body
	p.motion = s.motion
	p.live = true
	p.sensor = def.Sensor
	p.weightless = def.Weightless
	p.layers = def.Layers
	p.ignore = def.Ignore
	p.spared = def.Spared
	p.passive = def.Passive
	if !old.live || *def != old.Def || s.motion != old.motion {
		w.casting.restructure(s)
	}
}

// unlist takes a shape out of the trees.
func (w *World) unlist(i int32, s *Shape) {
	w.places[i].live = false
	w.trees[s.motion].Remove(i)
	w.casting.restructure(s)
}

// poseOf returns where a shape is.
func (w *World) poseOf(s *Shape) rigid.Pose {
	pose := w.Body(s.Def.Body).Pose
	if s.Def.Offset == rigid.Identity() {
		return pose
	}
	return pose.Mul(s.Def.Offset)
}
