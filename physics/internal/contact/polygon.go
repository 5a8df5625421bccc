package contact

import "github.com/weft/weft/geom"

const (
	// maxSides is the most that a face has.
	maxSides = 32
	// maxCorners is what clipping one face by another can leave.
	maxCorners = 2 * maxSides
	// overhang is how far a corner may stick out and not be cut off. It spares
	// equal faces, stacked, from being cut at every corner.
	overhang = 1e-4
)

// A polygon is flat and convex.
type polygon struct {
	count   int
	corners [maxCorners]corner
}

// A corner is known from step to step by the labels of the two edges that meet in it.
type corner struct {
	at   geom.Vec3
	edge uint8 // the label of the edge that leaves it
}

func (g *polygon) add(at geom.Vec3, edge uint8) {
	if g.count < maxCorners { // rounding can make a sliver seem concave
		g.corners[g.count] = corner{at, edge}
		g.count++
	}
}

// leaves reports whether part of g is outside h.
func (g *polygon) leaves(h halfSpace) bool {
	for i := range g.count {
		if h.height(g.corners[i].at) > overhang {
			return true
		}
	}
	return false
}

// cut sets g to the part of whole that is inside h, by the method of Sutherland
// and Hodgman. The new edge gets the label.
func (g *polygon) cut(whole *polygon, h halfSpace, label uint8) {
	h.offset += overhang
	g.count = 0
	from := whole.corners[whole.count-1]
	before := h.height(from.at)
	for _, to := range whole.corners[:whole.count] {
		after := h.height(to.at)
		switch {
		case before <= 0 && after > 0:
			g.add(from.at.Lerp(to.at, before/(before-after)), label)
		case before > 0 && after <= 0:
			g.add(from.at.Lerp(to.at, before/(before-after)), from.edge)
		}
		if after <= 0 {
			g.add(to.at, to.edge)
		}
		from, before = to, after
	}
}

// clip returns the part of g that is inside all the sides. That is g or spare.
func (g *polygon) clip(sides []halfSpace, spare *polygon) *polygon {
	for i, side := range sides {
		if g.leaves(side) {
			spare.cut(g, side, uint8(maxSides+i))
			g, spare = spare, g
		}
	}
	return g
}
