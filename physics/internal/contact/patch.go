package contact

import (
	"math"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

const (
	// slack is the distance within which two answers are equally good, so that the
	// more stable one is taken.
	slack = 1e-3
	// level is the cosine above which a normal is replaced by that of a face, whose
	// several points are steadier than the one of two edges.
	level = 0.99
)

// A patch is where two solids, standing still, are within a margin of each other.
//
// Every routine first finds the direction that best separates the pair, then
// clips one solid's nearest face against the other's, so that a resting body gets
// all its supporting points at once and the same ones on every step.
type patch struct {
	margin float32
	normal geom.Vec3 // the way to push the first solid
	// clearance is a gap along the normal that no part of the pair is within. It
	// is there even if clipping has left no spot.
	clearance float32
	count     int
	spots     [maxCorners]spot

	face, spare polygon
	window      window
}

// A spot is a candidate contact point, before the patch is reduced to a manifold.
type spot struct {
	at  geom.Vec3 // on the first solid
	gap float32
	id  uint32 // of the features that meet there
}

// The top bits of an id say what kind of features the other bits number.
const (
	idOfEdges   = 1 << 30
	idOfVertex  = 1<<30 | 1<<29
	idOfFlipped = 1 << 31
)

// find makes p the patch of a and b.
func (p *patch) find(a, b *solid, margin float32) {
	if a.kind > b.kind {
		p.find(b, a, margin)
		p.flip()
		return
	}
	p.margin = margin
	p.count = 0
	p.clearance = math.MaxFloat32
	switch {
	case b.kind == Plane:
		p.normal = b.axes[1]
		p.clearance = -a.top(p.normal.Neg()) - b.origin.Dot(p.normal)
		p.onFace(a, b, 0)
	case a.kind == Hull || b.kind == Hull:
		p.hulls(a, b)
	case b.kind == Round:
		ra, rb := a.rod(), b.rod()
		p.rods(&ra, &rb)
	case a.kind == Round && b.kind == Box:
		p.rodBox(a, b)
	case a.kind == Round:
		p.rodTriangle(a, b)
	case b.kind == Box:
		p.boxes(a, b)
	default:
		p.boxTriangle(a, b)
	}
}

// add records a point on the first solid unless it is too far away to matter.
func (p *patch) add(at geom.Vec3, gap float32, id uint32) {
	if gap <= p.margin {
		p.spots[p.count] = spot{at, gap, id}
		p.count++
	}
}

// flip exchanges the roles of the two solids.
func (p *patch) flip() {
	p.normal = p.normal.Neg()
	for i := range p.count {
		s := &p.spots[i]
		s.at = s.at.AddScaled(p.normal, s.gap)
		s.id ^= idOfFlipped
	}
}

// leastGap returns that of the deepest spot, or a huge number if there is none.
func (p *patch) leastGap() float32 {
	least := float32(math.MaxFloat32)
	for i := range p.count {
		if gap := p.spots[i].gap; gap < least {
			least = gap
		}
	}
	return least
}

// onFace adds the part of a that lies over a face of b.
func (p *patch) onFace(a, b *solid, face int) {
	floor, sides := b.plane(face), p.window.of(b, face)
	p.normal = floor.normal
	if a.kind == Round {
		r := a.rod()
		p.rest(&r, r.within(sides), floor.offset, uint32(face)<<12)
		return
	}
	incident := a.facing(floor.normal.Neg())
	a.outline(&p.face, incident)
	g := p.face.clip(sides, &p.spare)
	for i, c := range g.corners[:g.count] {
		arriving := g.corners[(i+g.count-1)%g.count].edge
		p.add(c.at, floor.height(c.at), uint32(incident)<<21|uint32(face)<<12|uint32(arriving)<<6|uint32(c.edge))
	}
	if a.kind == Hull {
		p.addVertices(a, incident, floor, sides, idOfVertex|uint32(face)<<21)
	}
}

// addVertices adds the vertices of a Hull that are over a floor, other than those of its
// incident face. Faces may meet at any angle, so the next to land is often on another.
func (p *patch) addVertices(a *solid, incident int, floor halfSpace, sides []halfSpace, id uint32) {
	up, base := a.localDir(floor.normal), floor.height(a.origin)
	for i, v := range a.hull.Vertices {
		gap := base + v.Dot(up)
		if gap > p.margin || slices.Contains(a.hull.Faces[incident].Corners, v) {
			continue
		}
		at := a.origin.Add(a.worldDir(v))
		if !slices.ContainsFunc(sides, func(side halfSpace) bool { return side.height(at) > overhang }) {
			p.addLower(spot{at, gap, id | uint32(i)})
		}
	}
}

// addLower adds a spot, in place of the highest if the patch is full.
func (p *patch) addLower(s spot) {
	if p.count < len(p.spots) {
		p.add(s.at, s.gap, s.id)
		return
	}
	highest := &p.spots[0]
	for i := range p.spots {
		if p.spots[i].gap > highest.gap {
			highest = &p.spots[i]
		}
	}
	if s.gap < highest.gap {
		*highest = s
	}
}

// underFace adds the part of b that lies under a face of a.
func (p *patch) underFace(a, b *solid, face int) {
	p.onFace(b, a, face)
	p.flip()
}

// hulls serves any pair with a Hull in it. The exact normal tells which face, if
// any, the contact is on.
func (p *patch) hulls(a, b *solid) {
	exact := separate(a, b)
	if exact.Distance > p.margin {
		return
	}
	n := exact.Normal
	ofA, ofB := a.facing(n.Neg()), b.facing(n)
	var alongA, alongB float32
	if a.faceCount() > 0 {
		alongA = -a.plane(ofA).normal.Dot(n)
	}
	if b.faceCount() > 0 {
		alongB = b.plane(ofB).normal.Dot(n)
	}
	switch {
	case alongA > level && alongA > alongB+1e-5: // b wins a tie, so that the choice does not flicker
		p.underFace(a, b, ofA)
	case alongB > level:
		p.onFace(a, b, ofB)
	}
	if geom.Abs(p.leastGap()-exact.Distance) <= slack+float32(0.05*geom.Abs(exact.Distance)) {
		p.clearance = -a.top(p.normal.Neg()) - b.top(p.normal)
		return
	}
	p.only(exact)
}

// only makes p the one point at which the solids are nearest.
func (p *patch) only(s convex.Separation) {
	p.normal = s.Normal
	p.clearance = s.Distance
	p.count = 0
	p.add(s.Point.AddScaled(s.Normal, s.Distance), s.Distance, idOfEdges)
}

func squared(v geom.Vec3) float32 { return v.Dot(v) }

func clamp(x, lo, hi float32) float32 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// toward returns v or its opposite, whichever points more nearly along dir.
func toward(v, dir geom.Vec3) geom.Vec3 {
	if v.Dot(dir) < 0 {
		return v.Neg()
	}
	return v
}
