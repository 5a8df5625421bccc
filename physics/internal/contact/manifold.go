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
	// Offset and Other lead from the first and the second body's centre of mass
	// to where its surface meets the other's.
	Offset, Other geom.Vec3
	Gap           float32 // along the normal; negative where the shapes overlap
	ID            uint32  // of the faces and edges that meet there
}

// Match returns, for each point, the one of an older manifold that it continues,
// or -1. That is the point with its ID, or else the nearest that is left within a
// distance, which lets an impulse follow a body from one triangle to the next.
func (m *Manifold) Match(old *Manifold, near float32) [MaxPoints]int8 {
	match := [MaxPoints]int8{-1, -1, -1, -1}
	var taken [MaxPoints]bool
	for i := range m.Count {
		for j := range old.Count {
			if !taken[j] && old.Points[j].ID == m.Points[i].ID {
				match[i] = int8(j)
				taken[j] = true
				break
			}
		}
	}
	for i := range m.Count {
		if match[i] >= 0 {
			continue
		}
		nearest := near * near
		for j := range old.Count {
			if d := squared(old.Points[j].Offset.Sub(m.Points[i].Offset)); !taken[j] && d < nearest {
				match[i] = int8(j)
				nearest = d
			}
		}
		if match[i] >= 0 {
			taken[match[i]] = true
		}
	}
	return match
}

// sag is about how far, in metres, a body at rest sinks in. When a manifold is reduced, a
// point that bears weight must not be dropped for one that is more than this higher. The
// dropped point would sink further, be picked again and lift the body, which would keep
// rocking.
const sag = 1e-4

// set fills m with the points that span the largest area.
func (m *Manifold) set(normal geom.Vec3, points []Point) {
	m.Normal = normal
	if len(points) <= MaxPoints {
		m.Count = int32(copy(m.Points[:], points))
		return
	}
	// Start from the deepest point. The slight bias to one side breaks ties the same way on each
	// step, so that warm starting finds its points again.
	lean := normal.Cross(geom.V3(0.011, 0.007, 0.005))
	deepest := best(points, depth)
	hover := func(p *Point) float32 { return max(p.Gap-max(deepest.Gap, 0), 0) }
	a := best(points, func(p *Point) float32 { return p.Offset.Dot(lean) - p.Gap - float32(20*hover(p)) })
	// A point that bears weight is worth more than a farther one that hovers.
	worth := func(p *Point) float32 { return 2 * sag / (2*sag + hover(p)) }
	b := best(points, func(p *Point) float32 { return p.Offset.Sub(a.Offset).Len() * worth(p) })
	m.Points[0], m.Points[1] = *a, *b
	m.Count = 2

	across := normal.Cross(b.Offset.Sub(a.Offset))
	for _, side := range [...]geom.Vec3{across, across.Neg()} {
		area := func(p *Point) float32 { return p.Offset.Sub(a.Offset).Dot(side) }
		if p := best(points, func(p *Point) float32 { return area(p) * worth(p) }); area(p) > 0.001*squared(across) {
			m.Points[m.Count] = *p
			m.Count++
		}
	}
	m.keep(deepest)
}

// keep makes sure that m has the deepest point. Under a long body that may have lost to the
// bias, and add no area, and the body would then sink there.
func (m *Manifold) keep(deepest *Point) {
	points := m.Points[:m.Count]
	switch excess := best(points, depth).Gap - deepest.Gap; {
	case excess > 0 && m.Count < MaxPoints:
		m.Points[m.Count] = *deepest
		m.Count++
	case excess > sag:
		*best(points, func(p *Point) float32 { return -squared(p.Offset.Sub(deepest.Offset)) }) = *deepest
	}
}

func depth(p *Point) float32 { return -p.Gap }

func best(points []Point, score func(*Point) float32) *Point {
	found, top := &points[0], score(&points[0])
	for i := 1; i < len(points); i++ {
		if s := score(&points[i]); s > top {
			found, top = &points[i], s
		}
	}
	return found
}
