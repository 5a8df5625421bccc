package sim

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
)

// This file is continuous collision detection after the solver, as a safety net.
//
// Speculative contacts are made for the motion that a body has as the step begins, taken as
// linear. They miss a blow within the step and the arc of a long body that spins, and a heavy
// body can squeeze a light one through them. So the motion that the solver produces is swept
// against everything that stands still, and the body goes only as far as the first time of
// impact. It keeps its velocity, and the next step finds the contact.

// firstImpact returns the share of its motion that a shape makes before it hits
// something that stands still, and the way out of the static shapes that it hits.
func (w *World) firstImpact(wk *worker, p *place, kinematic bool) (first float32, out geom.Vec3) {
	first = 1
	if p.motion != Dynamic || p.sensor || p.weightless {
		return first, out
	}
	wk.ground.world, wk.ground.of = w, p
	p.describe(&wk.movers[0])
	for _, i := range wk.ground.find(p.swept, kinematic) {
		if wall := &w.places[i]; wall.reach == 0 && wall.touches(p.swept) {
			wall.describe(&wk.movers[1])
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

// trace sets motion, which must be zero, to how the body in a seat has moved. It returns
// the most that any part has, and adds that to the body's odometer.
func (w *World) trace(seat int32, b *Body, motion *contact.Mover) (moved float32) {
	from := &w.islands.from[seat]
	motion.Pose = *from
	motion.Travel, motion.Turn = b.Pose.Position.Sub(from.Position), rotationVector(from.Rotation, b.Pose.Rotation)
	if b.Centre != (geom.Vec3{}) {
		motion.Arm = from.Rotation.Rotate(b.Centre).Neg()
		motion.Travel = motion.Travel.Add(b.Arm().Add(motion.Arm))
	}
	moved = motion.Travel.Len() + float32(motion.Turn.Len()*b.extent)
	b.odometer += float64(moved)
	return moved
}

// arriveKinematic must wait for the solver, which needs the body where it began.
func (w *World) arriveKinematic(seat int32) {
	b := w.bodies.edit(w.awake[seat])
	w.islands.seated[seat].restless = b.Pose != b.target
	w.islands.from[seat] = b.Pose
	b.Pose = b.target
	w.trace(seat, b, new(contact.Mover))
}

// arrive ends the move of a dynamic body.
func (w *World) arrive(wk *worker, seat int32) {
	b := w.Body(w.awake[seat])
	var motion contact.Mover
	moved := w.trace(seat, b, &motion)
	w.stopAtWalls(wk, w.awake[seat], &motion, moved)
	// Judge stillness by the distance moved, not by the velocity. A body that is being eased out
	// of an overlap has no velocity, and one that is held fast under a heavy load may be left with
	// some.
	b.still += w.dt
	if !(moved < w.settings.SleepSpeed*w.dt) {
		b.still = 0
	}
	w.islands.seated[seat].restless = b.still < sleepAfter
}

// stopAtWalls takes a body back to the first impact of its motion, in which no part
// of it has moved more than some distance.
func (w *World) stopAtWalls(wk *worker, body int32, motion *contact.Mover, moved float32) {
	share, relief := float32(1), geom.Vec3{}
	for p := range w.placesOf(body) {
		p.travel, p.turn = motion.Travel, motion.Turn
		if moved == 0 || moved+p.depth <= p.thickness/2 {
			continue
		}
		p.launch(motion.Travel, motion.Turn)
		if p.active && !p.walled && within(p.swept, p.fat) {
			continue
		}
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
	for p := range w.placesOf(body) {
		p.launch(motion.Travel.Scale(share), motion.Turn.Scale(share))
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
