package contact

import "github.com/weft/weft/geom"

const (
	// touching is the squared distance below which the line between two points
	// gives no direction.
	touching = 1e-10
	// aligned is the cosine above which a normal counts as that of a face.
	aligned = 0.999
	// parallel is the squared sine below which two rods lie along each other.
	parallel = 0.005
)

// A rod is the points within radius of the segment from start to start+span:
// a capsule, a sphere or an edge.
type rod struct {
	start, span geom.Vec3
	radius      float32
}

func newRod(s *Shape, centre geom.Vec3, q geom.Quat) rod {
	half := q.Rotate(geom.Vec3{Y: s.Half.Y})
	return rod{centre.Sub(half), half.Add(half), s.Radius}
}

func (r rod) at(t float32) geom.Vec3 { return r.start.AddScaled(r.span, t) }

// nearest returns the parameter of the point of r's segment that is nearest to p.
func (r rod) nearest(p geom.Vec3) float32 {
	length := squared(r.span)
	if length < touching {
		return 0
	}
	return clamp(p.Sub(r.start).Dot(r.span)/length, 0, 1)
}

// closest returns the points at which the segments of a and b come nearest.
func closest(a, b rod) (onA, onB geom.Vec3) {
	var t float32
	n := a.span.Cross(b.span)
	if nn := squared(n); nn > 1e-8*squared(a.span)*squared(b.span) {
		t = clamp(b.start.Sub(a.start).Cross(b.span).Dot(n)/nn, 0, 1)
	}
	onB = b.at(b.nearest(a.at(t)))
	return a.at(a.nearest(onB)), onB
}

// An interval is the part of a rod that clipping has left.
type interval struct{ lo, hi float32 }

// clip keeps the part of r at which (x - origin)·outward ≤ 0.
func (in *interval) clip(r rod, origin, outward geom.Vec3) {
	from, rate := r.start.Sub(origin).Dot(outward), r.span.Dot(outward)
	switch {
	case rate > 0:
		in.hi = min(in.hi, -from/rate)
	case rate < 0:
		in.lo = max(in.lo, -from/rate)
	case from > 0:
		in.hi = -1
	}
}

// rest adds the ends of part of r as it lies on the plane through origin that
// has the patch's normal. It reports whether there was any such part.
func (p *patch) rest(r rod, part interval, origin geom.Vec3) bool {
	if part.lo > part.hi {
		return false
	}
	p.addBall(r.at(part.lo), r.radius, origin)
	if squared(r.span.Scale(part.hi-part.lo)) > 1e-6 {
		p.addBall(r.at(part.hi), r.radius, origin)
	}
	return true
}

// addBall adds the contact of a ball with the plane through origin that has the
// patch's normal.
func (p *patch) addBall(centre geom.Vec3, radius float32, origin geom.Vec3) {
	low := centre.AddScaled(p.normal, -radius)
	p.add(low, low.Sub(origin).Dot(p.normal))
}

func (p *patch) rodPlane(r rod, origin, normal geom.Vec3) {
	p.normal = normal
	p.rest(r, interval{0, 1}, origin)
}

func (p *patch) rods(a, b rod) {
	onA, onB := closest(a, b)
	d := onA.Sub(onB)
	if reach := a.radius + b.radius + p.margin; squared(d) > reach*reach {
		return
	}
	if squared(d) < touching {
		d = anyNormal(a.span, b.span)
	}
	p.normal = d.Normalize()
	surface := onB.AddScaled(p.normal, b.radius)

	// Rods that lie side by side touch along a line, and one point would let them rock.
	lengths := squared(a.span) * squared(b.span)
	sideOn := geom.Abs(p.normal.Dot(b.span)) < 0.05*b.span.Len()
	if sideOn && squared(a.span.Cross(b.span)) < parallel*lengths {
		part := interval{0, 1}
		part.clip(a, b.start, b.span.Neg())
		part.clip(a, b.at(1), b.span)
		if p.rest(a, part, surface) {
			return
		}
	}
	p.addBall(onA, a.radius, surface)
}

// anyNormal returns a direction at right angles to u and v, which may be zero.
func anyNormal(u, v geom.Vec3) geom.Vec3 {
	if n := u.Cross(v); squared(n) > touching {
		return n
	}
	for _, w := range [...]geom.Vec3{u, v} {
		if squared(w) > touching {
			return w.Perpendicular()
		}
	}
	return geom.Vec3{Y: 1}
}

func (p *patch) rodBox(r rod, b box) {
	onRod, onBox := b.closest(r)
	d := onRod.Sub(onBox)
	if reach := r.radius + p.margin; squared(d) > reach*reach {
		return
	}
	if squared(d) < touching {
		p.rodInBox(r, &b)
		return
	}
	n := d.Normalize()
	axis := b.facing(n)
	if geom.Abs(b.axes[axis].Dot(n)) > aligned && p.rodOnFace(r, &b, axis, n) {
		// Clipping drops the nearest point if that lies just beyond the face's rim.
		if p.count > 0 && p.deepest().Gap < d.Len()-r.radius+slack {
			return
		}
		p.count = 0
	}
	// The nearest point lies on an edge, which runs along the axis that n lacks.
	edge := rod{start: onBox}
	for i, a := range b.axes {
		if geom.Abs(a.Dot(n)) < 1e-3 && geom.Abs(b.axes[axis].Dot(n)) < 1-1e-6 {
			edge = b.edge(i, n)
		}
	}
	p.rods(r, edge)
}

func (p *patch) rodOnFace(r rod, b *box, axis int, side geom.Vec3) bool {
	p.normal = toward(b.axes[axis], side)
	part := interval{0, 1}
	for i, a := range b.axes {
		if i != axis {
			part.clip(r, b.centre.AddScaled(a, b.half[i]), a)
			part.clip(r, b.centre.AddScaled(a, -b.half[i]), a.Neg())
		}
	}
	return p.rest(r, part, b.centre.AddScaled(p.normal, b.half[axis]))
}

// rodInBox finds the shortest way out for a rod whose segment enters the box.
func (p *patch) rodInBox(r rod, b *box) {
	away := r.at(0.5).Sub(b.centre)
	gap := func(n geom.Vec3) float32 {
		return away.Dot(n) - float32(geom.Abs(r.span.Dot(n))/2) - b.reach(n)
	}
	face, edge := noAxis(), noAxis()
	for i, a := range b.axes {
		n := toward(a, away)
		face.try(n, gap(n), i, 0)
		if n, ok := crossAxis(a, r.span.Normalize(), away); ok {
			edge.try(n, gap(n), i, 0)
		}
	}
	if edge.beats(face) {
		onRod, onEdge := closest(r, b.edge(edge.i, edge.normal))
		p.normal = edge.normal
		p.addBall(onRod, r.radius, onEdge)
		return
	}
	p.rodOnFace(r, b, face.i, face.normal)
}
