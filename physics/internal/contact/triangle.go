package contact

import "github.com/weft/weft/geom"

// side returns the edge of a triangle that leaves a corner.
func (s *solid) side(i int) rod {
	return rod{start: s.corners[i], span: s.corners[(i+1)%3].Sub(s.corners[i])}
}

// isUnder reports whether a point lies over or under a triangle.
func (s *solid) isUnder(p geom.Vec3) bool {
	for i := range s.corners {
		if edge := s.side(i); edge.span.Cross(p.Sub(edge.start)).Dot(s.axes[1]) < 0 {
			return false
		}
	}
	return true
}

// rodTriangle pushes a Round out on the side of the triangle that its centre is on.
func (p *patch) rodTriangle(a, t *solid) {
	r, face := a.rod(), t.facing(a.origin.Sub(t.origin))
	floor := t.plane(face)
	start, end := floor.height(r.start), floor.height(r.at(1))
	if min(start, end) > r.radius+p.margin {
		return
	}
	var rim rod
	var away geom.Vec3
	for i := range t.corners {
		edge := t.side(i)
		onRod, onEdge := closest(&r, &edge)
		if d := onRod.Sub(onEdge); i == 0 || squared(d) < squared(away) {
			rim, away = edge, d
		}
	}
	if over := r.within(p.window.of(t, face)); !over.isEmpty() {
		lo, hi := floor.height(r.at(over.lo)), floor.height(r.at(over.hi))
		// A part that is wholly behind the face hangs past the rim, and has not come through.
		if max(lo, hi) >= 0 && min(lo, hi) < away.Len()+overhang {
			p.normal, p.clearance = floor.normal, min(start, end)-r.radius
			p.rest(&r, over, floor.offset, 0)
			return
		}
	}
	p.rods(&r, &rim)
}

func (p *patch) boxTriangle(b, t *solid) {
	// try tests both senses of n, since a triangle has no centre of symmetry.
	try := func(best *axis, n geom.Vec3) {
		middle, reach := b.origin.Dot(n), b.reach(n)
		best.try(n, middle-reach-t.top(n), 0, 0)
		best.try(n.Neg(), -middle-reach-t.top(n.Neg()), 0, 0)
	}
	face, side, edge := noAxis(), noAxis(), noAxis()
	try(&face, t.axes[1])
	for _, along := range b.axes {
		try(&side, along)
	}
	if max(face.gap, side.gap) > p.margin {
		return
	}
	for j := range t.corners {
		rim := t.side(j).span.Normalize()
		for i, along := range b.axes {
			if n, ok := crossAxis(along, rim, rim.Cross(t.axes[1])); ok {
				edge.try(n, b.origin.Sub(t.corners[j]).Dot(n)-b.reach(n), i, j)
			}
		}
	}
	flat, ofBox := face, side.beats(face)
	if ofBox {
		flat = side
	}
	switch {
	case edge.gap > p.margin:
	case edge.crosses(flat):
		p.edges(b, t, edge, b.edge(edge.i, edge.normal.Neg()), t.side(edge.j))
	case ofBox:
		p.clearance = flat.gap
		p.underFace(b, t, b.facing(flat.normal.Neg()))
	default:
		p.clearance = flat.gap
		p.onFace(b, t, t.facing(flat.normal))
	}
}
