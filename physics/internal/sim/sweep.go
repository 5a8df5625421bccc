package sim

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/cache"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

const (
	// margin is the gap, in metres, within which shapes at rest have a contact.
	// Moving ones add the distance that they cover in a step, so that they meet the
	// contact before they reach the surface.
	margin = 0.02
	// A fat box has so many metres to spare, and room for so many more steps.
	spareRoom, spareSteps = 0.02, 8
)

// A place is a shape in world space, with the data that the stages of a step read most. It
// fills four cache lines, and for most of its pairs the first is enough.
type place struct {
	swept  geom.Box // where it may go in this step, with half the margin around
	fat    geom.Box // its shape's
	body   int32
	motion Motion
	kind   contact.Kind // its form's

	live, passive bool
	active        bool // whether it moves in this step, or is disturbed
	disturbed     bool
	refit         bool // whether its fat box has just changed
	walled        bool // whether it may have a pair with a shape that is not dynamic
	// plain means that it is its body's only shape, has no offset and need not seek.
	// A step then has no need to look at the Shape.
	plain              bool
	sensor, weightless bool

	layers, ignore collide.Layers
	spared         int32
	surface        solver.Surface
	monitored      bool // whether it or its body has a monitor

	reach    float32 // how far any of it moves in this step, at its present velocity
	odometer float64 // its body's
	depth    float32 // how far it is inside a body that is not dynamic

	extent, lever, thickness float32

	pose              rigid.Pose // as the step begins
	arm, travel, turn geom.Vec3  // as in a [contact.Mover]
	bounds            geom.Box
	form              contact.Shape
	_                 [16]byte // fills the last line
}

func (p *place) setForm(form contact.Shape) {
	p.form = form
	p.kind = form.Kind
	p.lever = form.Lever()
	p.extent, p.thickness = p.lever, 0
	if p.convex() {
		p.extent, p.thickness = form.Extent(), form.Thickness()
	}
}

func (p *place) convex() bool { return p.kind < contact.Plane }

// touches reports whether a shape may touch a box that its bounds do. It is for
// planes, whose bounds are everything.
func (p *place) touches(box geom.Box) bool {
	return p.kind != contact.Plane || p.motion != Static || p.planeTouches(box)
}

func (p *place) planeTouches(box geom.Box) bool {
	up := p.pose.Rotation.Rotate(geom.Vec3{Y: 1})
	return box.Center().Sub(p.pose.Position).Dot(up)-box.Size().Dot(up.Abs().Scale(0.5)) <= margin
}

func (p *place) describe(m *contact.Mover) {
	m.Shape, m.Pose, m.Arm, m.Travel, m.Turn = &p.form, p.pose, p.arm, p.travel, p.turn
}

// settle puts a shape's place where its body is, and at rest.
func (w *World) settle(i int32) {
	s, p := w.Shape(i), &w.places[i]
	b := w.Body(s.Def.Body)
	p.plain = b.shapes.index() == i && s.next == noLink && s.Def.Offset == rigid.Identity() && !s.seek
	p.fat, p.surface, p.monitored = s.fat, s.Def.Surface, w.monitorOf(i).On
	p.settle(w.poseOf(s), b)
}

func (p *place) settle(pose rigid.Pose, b *Body) {
	p.pose, p.odometer = pose, b.odometer
	p.arm = pose.Position.Sub(b.Pose.Position).Sub(b.Arm())
	p.bounds = p.form.Bounds(p.pose)
	p.travel = geom.Vec3{}
	p.turn = geom.Vec3{}
	p.reach = 0
	p.depth = 0
	p.swept = p.bounds.Grow(margin / 2)
	p.active, p.disturbed, p.refit, p.walled = false, false, false, false
}

// launch sets how the shape's body moves in this step.
func (p *place) launch(travel, turn geom.Vec3) {
	// However far it turns, it stays within a ball around the centre of mass.
	angle, lever := turn.Len(), p.lever
	if angle > 2 {
		angle = 2
	}
	if p.arm != (geom.Vec3{}) {
		lever += p.arm.Len()
	}
	swing := float32(angle * lever)
	p.travel, p.turn, p.reach = travel, turn, travel.Len()+swing
	p.swept = stretch(p.bounds, travel).Grow(swing + margin/2)
}

// stretch returns the box that b passes through as it moves.
func stretch(b geom.Box, by geom.Vec3) geom.Box {
	size := by.Abs()
	return geom.Box{Min: b.Min.AddScaled(by.Sub(size), 0.5), Max: b.Max.AddScaled(by.Add(size), 0.5)}
}

func within(inner, outer geom.Box) bool {
	return outer.Contains(inner.Min) && outer.Contains(inner.Max)
}

// sweep lists the active bodies, and brings their shapes' places and the trees up to
// date. The other bodies go first, since they may wake dynamic ones or stand in their way.
func (w *World) sweep() {
	w.active, w.seekers = w.active[:0], w.seekers[:0]
	w.tidyAwake()
	for _, i := range w.disturbed {
		if b := w.Body(i); !b.awake {
			w.stir(i)
		}
	}
	for _, i := range w.awake {
		if !w.isDynamic(i) {
			w.bodies.edit(i).chase(w.dt)
			w.stir(i)
		}
	}
	w.sweepFrom(0)
	for _, i := range w.active {
		w.alarmIfDisturbed(i)
	}
	w.soundAlarms()

	w.tidyAwake()
	first := len(w.active)
	for _, i := range w.awake {
		if w.isDynamic(i) {
			w.active = append(w.active, i)
		}
	}
	w.sweepFrom(first)
}

// stir activates a body that is not dynamic, and wakes what hangs from it or, if
// it is disturbed, what may have rested on it.
func (w *World) stir(body int32) {
	w.active = append(w.active, body)
	w.alarmIfDisturbed(body)
	if b := w.Body(body); b.disturbed || b.Pose != b.target {
		for _, i := range w.graph.of(body) {
			if w.graph.holds[i] {
				w.wakeEnds(w.graph.endsOf(i))
			}
		}
	}
}

func (w *World) alarmIfDisturbed(body int32) {
	if w.Body(body).disturbed {
		for i := range w.ShapesOf(body) {
			w.alarm(w.Shape(i))
		}
	}
}

// sweepFrom sweeps the active bodies from the given one on.
func (w *World) sweepFrom(first int) {
	all := w.active
	w.active = all[first:]
	w.run((*World).sweepBodies, len(w.active), 128)
	w.active = all
	for k := range w.workers {
		wk := &w.workers[k]
		for _, s := range wk.seekers {
			w.trees[s.motion].Set(s.shape, s.fat)
		}
		w.seekers = append(w.seekers, wk.seekers...)
		wk.seekers = wk.seekers[:0]
	}
	for i := range w.trees {
		w.trees[i].Commit()
	}
}

func (w *World) sweepBodies(wk *worker, lo, hi int) {
	bodies := w.active[lo:hi]
	for k, body := range bodies {
		if k+ahead < len(bodies) {
			cache.Prefetch(w.Body(bodies[k+ahead]))
		}
		if k+ahead/2 < len(bodies) {
			w.expectPlace(bodies[k+ahead/2])
		}
		b := w.Body(body)
		if i := b.shapes.index(); !b.disturbed && b.shapes != noLink && w.places[i].plain {
			w.places[i].settle(b.Pose, b)
			w.sweepShape(wk, b, i, false)
			continue
		}
		for i := range w.ShapesOf(body) {
			w.settle(i)
			w.sweepShape(wk, b, i, w.Shape(i).seek)
		}
	}
}

func (w *World) sweepShape(wk *worker, b *Body, i int32, seek bool) {
	p := &w.places[i]
	p.active, p.disturbed = true, b.disturbed
	if b.awake {
		p.launch(b.Linear.Scale(w.dt), b.Angular.Scale(w.dt))
		w.foresee(wk, p)
	}
	// A box that has become far too large is as bad as one that is too small.
	p.refit = seek || b.disturbed || !within(p.swept, p.fat) ||
		!within(p.fat, p.swept.Grow(4*spareRoom+float32(2*spareSteps*p.reach)))
	if !p.refit {
		return
	}
	p.fat = p.swept
	if b.awake {
		p.fat = stretch(p.swept, rigid.Limit(p.travel.Scale(spareSteps), 2*p.extent)).Grow(spareRoom)
	}
	s := w.shapes.edit(i)
	s.fat, s.seek = p.fat, false
	wk.seekers = append(wk.seekers, seeker{p.fat, i, p.motion})
}
