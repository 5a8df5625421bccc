package contact

import "github.com/weft/weft/geom"

// MaxPoints is the most points in a manifold.
const MaxPoints = 4

// A Manifold is a flat area of contact. Its vectors have the world's axes.
type Manifold struct {
	Normal geom.Vec3 // the way to push the first shape
	Count  int32
	Points [MaxPoints]Point
}

// A Point is a place of contact.
type Point struct {
	Offset geom.Vec3 // from the first shape's centre to its surface
	Gap    float32   // along the normal; negative where the shapes overlap
}

// set fills m with the points that span the largest area.
func (m *Manifold) set(normal geom.Vec3, points []Point) {
	m.Normal = normal
	if len(points) <= MaxPoints {
		m.Count = int32(copy(m.Points[:], points))
		return
	}
	// Start from the deepest point. The slight lean to one side settles ties the
	// same way on each step, so that warm starting finds its points again.
	lean := normal.Cross(geom.V3(0.011, 0.007, 0.005))
	a := best(points, func(p Point) float32 { return p.Offset.Dot(lean) - p.Gap })
	// A point that bears weight is worth more than a farther one that hovers.
	worth := func(p Point) float32 { return slack / (slack + max(p.Gap-max(a.Gap, 0), 0)) }
	b := best(points, func(p Point) float32 { return p.Offset.Sub(a.Offset).Len() * worth(p) })
	m.Points[0], m.Points[1], m.Count = a, b, 2

	across := normal.Cross(b.Offset.Sub(a.Offset))
	for _, side := range [...]geom.Vec3{across, across.Neg()} {
		area := func(p Point) float32 { return p.Offset.Sub(a.Offset).Dot(side) }
		if p := best(points, func(p Point) float32 { return area(p) * worth(p) }); area(p) > 0.001*squared(across) {
			m.Points[m.Count] = p
			m.Count++
		}
	}
}

func best(points []Point, score func(Point) float32) Point {
	found, top := points[0], score(points[0])
	for _, p := range points[1:] {
		if s := score(p); s > top {
			found, top = p, s
		}
	}
	return found
}

// A patch gathers the contact of two convex shapes, before it is reduced to a manifold.
type patch struct {
	margin float32
	normal geom.Vec3
	count  int
	points [maxCorners]Point
}

// add records a point on the first shape unless it is too far away to matter.
func (p *patch) add(at geom.Vec3, gap float32) {
	if gap <= p.margin {
		p.points[p.count] = Point{at, gap}
		p.count++
	}
}

func (p *patch) deepest() Point {
	return best(p.points[:p.count], func(p Point) float32 { return -p.Gap })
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
