package contact

import "github.com/weft/weft/geom"

const (
	// touching is the squared distance below which the line between two points
	// gives no direction.
	touching = 1e-10
	// aligned is the cosine above which two normals count as one.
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

func (r *rod) at(t float32) geom.Vec3 { return r.start.AddScaled(r.span, t) }

// nearest returns the point of r's segment that is nearest to p.
func (r *rod) nearest(p geom.Vec3) geom.Vec3 {
	length := squared(r.span)
	if length < touching {
		return r.start
	}
	return r.at(clamp(p.Sub(r.start).Dot(r.span)/length, 0, 1))
}

// closest returns the points at which the segments of a and b come nearest.
func closest(a, b *rod) (onA, onB geom.Vec3) {
	var t float32
	n := a.span.Cross(b.span)
	if nn := squared(n); nn > 1e-8*squared(a.span)*squared(b.span) {
		t = clamp(b.start.Sub(a.start).Cross(b.span).Dot(n)/nn, 0, 1)
	}
	onB = b.nearest(a.at(t))
	return a.nearest(onB), onB
}

// between returns the point of b's segment that is nearest to a's, and the
// direction and the distance from there.
func between(a, b *rod) (onB, normal geom.Vec3, distance float32) {
	onA, onB := closest(a, b)
	d := onA.Sub(onB)
	if squared(d) < touching {
		return onB, anyNormal(a.span, b.span), 0
	}
	distance = d.Len()
	return onB, d.Scale(1 / distance), distance
}

// anyNormal returns a unit direction at right angles to u and v, which may be zero.
func anyNormal(u, v geom.Vec3) geom.Vec3 {
	if n := u.Cross(v); squared(n) > touching {
		return n.Normalize()
	}
	for _, w := range [...]geom.Vec3{u, v} {
		if squared(w) > touching {
			return w.Perpendicular()
		}
	}
	return geom.Vec3{Y: 1}
}

// An interval is the part of a rod that clipping has left.
type interval struct{ lo, hi float32 }

func (in interval) isEmpty() bool { return in.lo > in.hi }

// within returns the part of r's segment that is inside all the sides.
func (r *rod) within(sides []halfSpace) interval {
	in := interval{0, 1}
	for _, side := range sides {
		from, rate := side.height(r.start), r.span.Dot(side.normal)
		switch to := from + rate; {
		case from > 0 && to > 0:
			return interval{1, 0}
		case to > 0:
			in.hi = min(in.hi, -from/rate)
		case from > 0:
			in.lo = max(in.lo, -from/rate)
		}
	}
	return in
}

// rest adds the ends of part of r, as it lies on the plane that has the patch's
// normal and the given offset.
func (p *patch) rest(r *rod, part interval, offset float32, id uint32) {
	if part.isEmpty() {
		return
	}
	p.addBall(r.at(part.lo), r.radius, offset, id|1)
	if squared(r.span.Scale(part.hi-part.lo)) > 1e-6 {
		p.addBall(r.at(part.hi), r.radius, offset, id|2)
	}
}

// addBall adds the contact of a ball with the plane that has the patch's normal
// and the given offset.
func (p *patch) addBall(centre geom.Vec3, radius, offset float32, id uint32) {
	low := centre.AddScaled(p.normal, -radius)
	p.add(low, low.Dot(p.normal)-offset, id)
}

func (p *patch) rods(a, b *rod) {
	onB, normal, distance := between(a, b)
	p.normal, p.clearance = normal, distance-a.radius-b.radius
	if p.clearance > p.margin {
		return
	}
	// Rods that lie side by side touch along a line, and one point would let them rock.
	across, length := normal.Dot(b.span), squared(b.span)
	if across*across < 0.0025*length && squared(a.span.Cross(b.span)) < parallel*squared(a.span)*length {
		from := b.start.Dot(b.span)
		ends := [...]halfSpace{{b.span.Neg(), -from}, {b.span, from + length}}
		p.rest(a, a.within(ends[:]), onB.Dot(normal)+b.radius, 0)
		if p.count > 0 {
			return
		}
	}
	p.add(onB.AddScaled(normal, distance-a.radius), p.clearance, idOfEdges)
}
