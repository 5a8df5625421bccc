package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
)

// Contacts are made for the motion that a body has as the step begins, taken as
// linear. They know nothing of a blow within the step, nor of the arc of a long
// body that spins, and a heavy body can squeeze a light one through them. So the
// motion that the solver comes up with is swept against all that stands still,
// and the body goes only as far as the first impact. It keeps its velocity, and
// the next step finds the contact.

// firstImpact returns the share of its motion that a shape makes before it hits
// something that stands still, and the way out of the static shapes that it hits.
func (w *World) firstImpact(wk *worker, p *place, kinematic bool) (first float32, out geom.Vec3) {
	first = 1
	if p.motion != Dynamic || p.sensor || p.weightless {
		return first, out
	}
	wk.ground.world, wk.ground.of = w, p
	wk.movers[0] = p.mover()
	for _, i := range wk.ground.find(p.swept, kinematic) {
		if wall := &w.places[i]; wall.reach == 0 && wall.touches(p.swept) {
			wk.movers[1] = wall.mover()
			share, normal, ok := wk.finder.Impact(&wk.movers[0], &wk.movers[1])
			if ok {
				first = min(first, share)
			}
			if ok && wall.motion == Static {
				out = out.Add(normal)
			}
		}
	}
	return first, out
}

// foresee cuts a fast shape's travel short at the first static shape in its way,
// so that it has no contacts with what lies behind that.
func (w *World) foresee(wk *worker, p *place) {
	if p.travel.Len() > 2*p.thickness+margin {
		if share, _ := w.firstImpact(wk, p, false); share < 1 {
			p.launch(p.travel.Scale(share), p.turn.Scale(share))
		}
	}
}

// arrive ends the move of some bodies that are awake.
func (w *World) arrive(wk *worker, lo, hi int) {
	for k := lo; k < hi; k++ {
		i := w.awake[k]
		b, from, seat := w.bodies.edit(i), w.islands.from[k], &w.islands.seated[k]
		if !b.dynamic() {
			b.Pose = b.target
		}
		centre := from.Apply(b.Centre)
		travel, turn := b.Pose.Apply(b.Centre).Sub(centre), rotationVector(from.Rotation, b.Pose.Rotation)
		moved := travel.Len() + float32(turn.Len()*b.extent)
		b.odometer += float64(moved)
		if !b.dynamic() {
			seat.restless = b.Pose != from
			continue
		}

		w.stopAtWalls(wk, i, contact.Mover{Pose: from, Arm: from.Position.Sub(centre), Travel: travel, Turn: turn}, moved)

		// Its velocity would not do. A body that is being eased out of an overlap has
		// none, and one that is held fast under a heavy load may be left with some.
		if moved < w.settings.SleepSpeed*w.dt {
			b.still += w.dt
		} else {
			b.still = 0
		}
		seat.restless = b.still < sleepAfter
	}
}

// stopAtWalls takes a body back to the first impact of its motion, in which no part
// of it has moved more than some distance.
func (w *World) stopAtWalls(wk *worker, body int32, motion contact.Mover, moved float32) {
	share, relief := float32(1), geom.Vec3{}
	for s := range w.ShapesOf(body) {
		p := &w.places[s]
		p.travel, p.turn = motion.Travel, motion.Turn
		if moved == 0 || moved+p.depth <= p.thickness/2 {
			continue
		}
		p.launch(motion.Travel, motion.Turn)
		first, out := w.firstImpact(wk, p, true)
		share = min(share, first)
		// An impact is allowed a little depth, by which a body that is crushed would creep through.
		if p.depth > p.thickness/2 {
			relief = relief.AddScaled(out, min(0.002, p.thickness/16))
		}
	}
	if share == 1 {
		return
	}
	b := w.Body(body)
	b.Pose = motion.At(share)
	b.Pose.Position = b.Pose.Position.Add(relief)
	b.odometer++ // the gaps in its contacts are wrong
	for s := range w.ShapesOf(body) {
		w.places[s].launch(motion.Travel.Scale(share), motion.Turn.Scale(share))
	}
}

// rotationVector returns the shortest turn from a to b, as its axis times its angle.
func rotationVector(a, b geom.Quat) geom.Vec3 {
	turn := rigid.Turn(a, b)
	squared := turn.Dot(turn)
	if squared < 0.1 {
		return turn.Scale(1 + squared/24) // the start of the arcsine's series
	}
	return turn.Scale(b.Mul(a.Conjugate()).Angle() / geom.Sqrt(squared))
}
