package convex

import "math"

// A vertex is a point of the Minkowski difference a - b, and the point of b that went into it.
type vertex struct{ at, onB vec }

// A simplex is a point, a segment, a triangle or a tetrahedron.
type simplex struct {
	count    int
	vertices [4]vertex
}

// A foot is the point of a simplex that is nearest to the origin.
type foot struct {
	at      vec
	weights [4]float64 // of the vertices; zero for those that play no part
}

var noFoot = foot{at: vec{x: math.Inf(1)}}

// keepNearer replaces f with g if that is nearer to the origin.
func (f *foot) keepNearer(g *foot) {
	if g.at.dot(g.at) < f.at.dot(f.at) {
		*f = *g
	}
}

// reduce drops the vertices that the point nearest to the origin does not need,
// and returns that point.
func (s *simplex) reduce() (nearest vertex) {
	var f foot
	switch s.count {
	case 1:
		return s.vertices[0]
	case 2:
		s.onSegment(&f, 0, 1)
	case 3:
		s.onTriangle(&f, 0, 1, 2)
	default:
		s.onTetrahedron(&f)
	}
	nearest.at = f.at
	kept := 0
	for i, weight := range f.weights[:s.count] {
		if weight > 0 {
			nearest.onB = nearest.onB.addScaled(s.vertices[i].onB, weight)
			s.vertices[kept] = s.vertices[i]
			kept++
		}
	}
	s.count = kept
	return nearest
}

func (s *simplex) onSegment(f *foot, i, j int) {
	a, b := s.vertices[i].at, s.vertices[j].at
	span := b.sub(a)
	along, square := -a.dot(span), span.dot(span)
	f.weights = [4]float64{}
	switch {
	case along <= 0:
		f.at, f.weights[i] = a, 1
	case along >= square:
		f.at, f.weights[j] = b, 1
	default:
		t := along / square
		f.at = a.addScaled(span, t)
		f.weights[i], f.weights[j] = 1-t, t
	}
}

// onTriangle finds the origin's barycentric weights. If some are not positive,
// the foot is on an edge that lies opposite one of those corners.
func (s *simplex) onTriangle(f *foot, i, j, k int) {
	a, b, c := s.vertices[i].at, s.vertices[j].at, s.vertices[k].at
	n := b.sub(a).cross(c.sub(a))
	u, v, w := b.cross(c).dot(n), c.cross(a).dot(n), a.cross(b).dot(n)
	if u > 0 && v > 0 && w > 0 {
		share := 1 / (u + v + w)
		f.at = n.scale(a.dot(n) / n.dot(n))
		f.weights = [4]float64{}
		f.weights[i], f.weights[j], f.weights[k] = u*share, v*share, w*share
		return
	}
	*f = noFoot
	var edge foot
	corners := [...]int{i, j, k, i, j}
	for corner, weight := range [...]float64{u, v, w} {
		if weight <= 0 {
			s.onSegment(&edge, corners[corner+1], corners[corner+2])
			f.keepNearer(&edge)
		}
	}
}

// onTetrahedron is onTriangle with one more dimension.
func (s *simplex) onTetrahedron(f *foot) {
	a, b, c, d := s.vertices[0].at, s.vertices[1].at, s.vertices[2].at, s.vertices[3].at
	ab, cd := a.cross(b), c.cross(d)
	volumes := [4]float64{b.dot(cd), -a.dot(cd), d.dot(ab), -c.dot(ab)}
	whole := volumes[0] + volumes[1] + volumes[2] + volumes[3]
	// The signs of a flat tetrahedron are noise, so all its faces are tried.
	flat := math.Abs(whole) <= 1e-14*b.sub(a).len()*c.sub(a).len()*d.sub(a).len()
	*f = noFoot
	var face foot
	inside := true
	for corner, volume := range volumes {
		if flat || volume*whole <= 0 {
			inside = false
			s.onTriangle(&face, (corner+1)%4, (corner+2)%4, (corner+3)%4)
			f.keepNearer(&face)
		}
	}
	if inside {
		f.at = vec{}
		for corner, volume := range volumes {
			f.weights[corner] = volume / whole
		}
	}
}
