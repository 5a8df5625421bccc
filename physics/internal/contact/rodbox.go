package contact

import "github.com/weft/weft/geom"

func (p *patch) rodBox(a, b *solid) {
	r := a.rod()
	local := b.box(&r)
	if face, ok := local.overFace(); ok { // as on a floor
		floor := b.plane(face)
		p.normal = floor.normal
		p.rest(&r, interval{0, 1}, floor.offset, uint32(face)<<12)
		p.clearance = p.leastGap()
		return
	}

	t := local.nearest()
	d := b.worldDir(geom.V3(local.excess(0, t), local.excess(1, t), local.excess(2, t)))
	if reach := r.radius + p.margin; squared(d) > reach*reach {
		return
	}
	if squared(d) < touching {
		p.rodInBox(a, b)
		return
	}
	n := d.Normalize()
	face := b.facing(n)
	along := b.plane(face).normal.Dot(n)
	if along > aligned {
		p.onFace(a, b, face)
		// Clipping drops the nearest point if that lies just beyond the face's rim.
		if p.leastGap() < d.Len()-r.radius+overhang {
			p.clearance = -a.top(p.normal.Neg()) - b.top(p.normal)
			return
		}
		p.count = 0
	}
	// The nearest point lies on an edge, which runs along the axis that n lacks.
	edge := rod{start: r.at(t).Sub(d)}
	for i := range b.axes {
		if local.excess(i, t) == 0 && along < 1-1e-6 {
			edge = b.edge(i, n)
		}
	}
	p.rods(&r, &edge)
}

// A boxedRod is a segment, from + t*rate, in the space of a box.
type boxedRod struct{ from, rate, half [3]float32 }

// box takes a segment to the space of a Box.
func (s *solid) box(r *rod) (local boxedRod) {
	away := r.start.Sub(s.origin)
	for i := range s.axes {
		local.from[i] = away.Dot(s.axes[i])
		local.rate[i] = r.span.Dot(s.axes[i])
		local.half[i] = s.half[i]
	}
	return local
}

// excess returns how far the point at t is outside the box along an axis.
func (r *boxedRod) excess(axis int, t float32) float32 {
	x := r.from[axis] + float32(r.rate[axis]*t)
	return x - clamp(x, -r.half[axis], r.half[axis])
}

// overFace returns the face that all of the segment is in front of, if there is one.
func (r *boxedRod) overFace() (face int, ok bool) {
	for axis := range r.half {
		switch start, end := r.excess(axis, 0), r.excess(axis, 1); {
		case start == 0 && end == 0:
		case start*end > 0 && !ok:
			face, ok = faceOf(axis, start), true
		default:
			return 0, false
		}
	}
	return face, ok
}

// slope returns half the derivative of the squared distance from the box.
func (r *boxedRod) slope(t float32) (sum float32) {
	for axis, rate := range r.rate {
		sum += float32(rate * r.excess(axis, t))
	}
	return sum
}

// nearest returns the t that is nearest to the box. The slope rises with t, and is
// linear between the places where the segment crosses the plane of a face, so
// it is enough to bracket its zero by those.
func (r *boxedRod) nearest() float32 {
	lo, hi, atLo, atHi := float32(0), float32(1), r.slope(0), r.slope(1)
	if atLo >= 0 {
		return 0
	}
	if atHi <= 0 {
		return 1
	}
	for i, h := range r.half {
		for _, t := range [...]float32{(-h - r.from[i]) / r.rate[i], (h - r.from[i]) / r.rate[i]} {
			if !(t > lo && t < hi) {
				continue
			}
			if s := r.slope(t); s < 0 {
				lo, atLo = t, s
			} else {
				hi, atHi = t, s
			}
		}
	}
	return lo + (hi-lo)*atLo/(atLo-atHi)
}

// rodInBox finds the shortest way out for a Round whose segment enters the box.
func (p *patch) rodInBox(a, b *solid) {
	away := a.origin.Sub(b.origin)
	gap := func(n geom.Vec3) float32 { return away.Dot(n) - a.reach(n) - b.reach(n) - a.radius }
	face, edge := noAxis(), noAxis()
	for i, along := range b.axes {
		n := toward(along, away)
		face.try(n, gap(n), i, 0)
		if n, ok := crossAxis(along, a.axes[1], away); ok && a.half[1] > 0 {
			edge.try(n, gap(n), i, 0)
		}
	}
	if edge.beats(face) {
		p.edges(a, b, edge, a.rod(), b.edge(edge.i, edge.normal))
		return
	}
	p.clearance = face.gap
	p.onFace(a, b, b.facing(face.normal))
}
