package contact

import "github.com/weft/weft/geom"

// maxCorners is what clipping one quadrilateral by another can leave.
const maxCorners = 8

// A polygon is flat and convex.
type polygon struct {
	count   int
	corners [maxCorners]geom.Vec3
}

func (g *polygon) add(v geom.Vec3) {
	if g.count < maxCorners { // rounding can make a sliver seem concave
		g.corners[g.count] = v
		g.count++
	}
}

// clip keeps the part of g that lies over window, seen along window's normal.
func (g *polygon) clip(window *polygon, normal geom.Vec3) {
	w := window.corners[:window.count]
	normal = toward(normal, w[1].Sub(w[0]).Cross(w[2].Sub(w[0])))
	from := w[len(w)-1]
	for _, to := range w {
		outward := to.Sub(from).Cross(normal).Normalize()
		// The slack spares equal faces, stacked, from being cut at every corner.
		g.cut(outward, from.Dot(outward)+slack)
		from = to
	}
}

// cut keeps the part of g at which x·outward ≤ limit.
func (g *polygon) cut(outward geom.Vec3, limit float32) {
	if g.count == 0 {
		return
	}
	old := *g
	g.count = 0
	from := old.corners[old.count-1]
	before := from.Dot(outward) - limit
	for _, to := range old.corners[:old.count] {
		after := to.Dot(outward) - limit
		if (before > 0) != (after > 0) {
			g.add(from.Lerp(to, before/(before-after)))
		}
		if after <= 0 {
			g.add(to)
		}
		from, before = to, after
	}
}

// addCorners adds the corners of a face of the first shape, over the plane
// through origin that has the patch's normal.
func (p *patch) addCorners(g *polygon, origin geom.Vec3) {
	for _, v := range g.corners[:g.count] {
		p.add(v, v.Sub(origin).Dot(p.normal))
	}
}

// onSecond adds the contact of two faces along the normal of the second.
func (p *patch) onSecond(normal geom.Vec3, first, second polygon) {
	p.normal = normal
	first.clip(&second, normal)
	p.addCorners(&first, second.corners[0])
}

// underFirst adds the contact of two faces along the normal of the first.
func (p *patch) underFirst(normal geom.Vec3, first, second polygon) {
	p.normal = normal
	second.clip(&first, normal)
	for _, v := range second.corners[:second.count] {
		gap := first.corners[0].Sub(v).Dot(normal)
		p.add(v.AddScaled(normal, gap), gap)
	}
}
