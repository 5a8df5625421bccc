package contact

import "github.com/weft/weft/geom"

// A Triangle is solid from both sides.
type Triangle [3]geom.Vec3

// normal returns the unit normal from which the corners run counter-clockwise,
// or zero if t has no area.
func (t *Triangle) normal() geom.Vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Normalize() }

func (t *Triangle) edge(i int) rod { return rod{start: t[i], span: t[(i+1)%3].Sub(t[i])} }

func (t *Triangle) polygon() polygon {
	return polygon{3, [maxCorners]geom.Vec3{t[0], t[1], t[2]}}
}

// top returns how far t extends along n.
func (t *Triangle) top(n geom.Vec3) float32 { return max(t[0].Dot(n), t[1].Dot(n), t[2].Dot(n)) }

// holds reports whether p lies on t, give or take the tolerance.
func (t *Triangle) holds(p geom.Vec3, tolerance float32) bool {
	n := t.normal()
	if n == (geom.Vec3{}) || geom.Abs(p.Sub(t[0]).Dot(n)) > tolerance {
		return false
	}
	inside := true
	for i := range t {
		e := t.edge(i)
		if squared(p.Sub(e.at(e.nearest(p)))) < tolerance*tolerance {
			return true
		}
		inside = inside && p.Sub(e.start).Dot(e.span.Cross(n)) <= 0
	}
	return inside
}

// rodTriangle and boxTriangle take t's normal. They push the first shape, whose
// centre is the origin, out on the side that its centre is on.
func (p *patch) rodTriangle(r rod, t *Triangle, normal geom.Vec3) {
	up := toward(normal, t[0].Neg())
	height := func(at float32) float32 { return r.at(at).Sub(t[0]).Dot(up) }
	if min(height(0), height(1)) > r.radius+p.margin {
		return
	}
	over := interval{0, 1}
	var rim rod
	var away geom.Vec3
	for i := range t {
		e := t.edge(i)
		over.clip(r, e.start, e.span.Cross(normal))
		onRod, onEdge := closest(r, e)
		if d := onRod.Sub(onEdge); i == 0 || squared(d) < squared(away) {
			rim, away = e, d
		}
	}
	if over.lo <= over.hi {
		lo, hi := height(over.lo), height(over.hi)
		// A part that is wholly behind the face hangs past the rim, and has not come through.
		if max(lo, hi) >= 0 && min(lo, hi) < away.Len()+slack {
			p.normal = up
			p.rest(r, over, t[0])
			return
		}
	}
	p.rods(r, rim)
}

func (p *patch) boxTriangle(b *box, t *Triangle, normal geom.Vec3) {
	// try tests both senses of n, since a triangle has no centre of symmetry.
	try := func(best *axis, n geom.Vec3, i, j int) {
		reach := b.reach(n)
		best.try(n, -reach-t.top(n), i, j)
		best.try(n.Neg(), -reach-t.top(n.Neg()), i, j)
	}
	face, side, edge := noAxis(), noAxis(), noAxis()
	try(&face, normal, 0, 0)
	for i, a := range b.axes {
		try(&side, a, i, 0)
	}
	if max(face.gap, side.gap) > p.margin {
		return
	}
	for j := range t {
		along := t.edge(j).span.Normalize()
		for i, a := range b.axes {
			if n, ok := crossAxis(a, along, normal); ok {
				try(&edge, n, i, j)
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
		p.edges(edge, b.edge(edge.i, edge.normal.Neg()), t.edge(edge.j))
	case ofBox:
		p.underFirst(side.normal, b.face(side.normal.Neg()), t.polygon())
	default:
		p.boxOnFace(b, t, face.normal)
	}
}

func (p *patch) boxOnFace(b *box, t *Triangle, up geom.Vec3) {
	p.onSecond(up, b.face(up.Neg()), t.polygon())
}
