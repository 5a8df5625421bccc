package convex

import "math"

// When cores overlap, the shortest way out leads from the origin to the nearest
// point on the surface of their Minkowski difference. Van den Bergen's expanding
// polytope algorithm (EPA) inflates a polytope inside the difference: it pushes
// out the face nearest to the origin, until that face is on the surface.

const (
	maxVertices = 64
	maxFacets   = 2*maxVertices - 4 // by Euler's formula
)

// A polytope is convex, and holds the origin.
type polytope struct {
	vertices                [maxVertices]vertex
	facets                  [maxFacets]facet
	vertexCount, facetCount int
}

// A facet runs counter-clockwise, seen from outside.
type facet struct {
	corners  [3]uint8
	normal   vec
	distance float64 // of its plane from the origin
}

// penetrate returns the separation of cores that search has found to overlap.
func (p *pair) penetrate() Separation {
	if outward, ok := p.inflate(); !ok {
		return p.separation(0, outward.neg())
	}
	var solid polytope
	solid.start(&p.simplex)
	// Any direction is a way out, so the best so far stands if the polytope gives out.
	depth, outward := math.Inf(1), vec{y: -1}
	for {
		f := solid.nearestFacet()
		w := p.support(f.normal)
		reach, tolerance := w.at.dot(f.normal), p.tolerance()
		onSurface := reach-f.distance <= tolerance
		if onSurface || reach < depth {
			depth = reach
			outward = f.normal
			p.nearest = solid.foot(f.normal)
		}
		if onSurface || !solid.expand(w, tolerance/16) {
			return p.separation(-depth, outward.neg())
		}
	}
}

// tolerance returns the distance that is lost in rounding.
func (p *pair) tolerance() float64 { return float64(1e-9 * math.Sqrt(p.size)) }

// inflate makes a tetrahedron of a simplex that holds the origin. It fails on
// finding that the origin is on the surface, and returns the normal there.
func (p *pair) inflate() (outward vec, ok bool) {
	s := &p.simplex
	for s.count < 4 {
		first := s.vertices[0].at
		switch s.count {
		case 1:
			outward = vec{y: -1}
		case 2:
			outward = s.vertices[1].at.sub(first).perpendicular().unit()
		default:
			outward = s.vertices[1].at.sub(first).cross(s.vertices[2].at.sub(first)).unit()
		}
		w := p.support(outward)
		if w.at.dot(outward) <= p.tolerance() {
			return outward, false
		}
		s.vertices[s.count] = w
		s.count++
	}
	return outward, true
}

func (t *polytope) start(s *simplex) {
	t.vertexCount = copy(t.vertices[:], s.vertices[:])
	v := &t.vertices
	if v[1].at.sub(v[0].at).cross(v[2].at.sub(v[0].at)).dot(v[3].at.sub(v[0].at)) > 0 {
		v[0], v[1] = v[1], v[0]
	}
	for _, corners := range tetrahedron {
		t.addFacet(corners)
	}
}

// tetrahedron lists the faces of one whose last vertex is behind the first three.
var tetrahedron = [4][3]uint8{{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}}

// addFacet reports whether the facet has an area.
func (t *polytope) addFacet(corners [3]uint8) bool {
	a, b, c := t.vertices[corners[0]].at, t.vertices[corners[1]].at, t.vertices[corners[2]].at
	normal := b.sub(a).cross(c.sub(a)).unit()
	t.facets[t.facetCount] = facet{corners, normal, normal.dot(a)}
	t.facetCount++
	return normal != vec{}
}

func (t *polytope) nearestFacet() facet {
	nearest := &t.facets[0]
	for i := 1; i < t.facetCount; i++ {
		if f := &t.facets[i]; f.distance < nearest.distance {
			nearest = f
		}
	}
	return *nearest
}

// foot returns the point nearest to the origin on the facets with a normal.
// Several may share that plane, and only one of them holds the point.
func (t *polytope) foot(normal vec) vertex {
	nearest := vertex{at: noFoot.at}
	for i := range t.facetCount {
		f := &t.facets[i]
		if f.normal.dot(normal) < 1-1e-9 {
			continue
		}
		s := simplex{3, [4]vertex{t.vertices[f.corners[0]], t.vertices[f.corners[1]], t.vertices[f.corners[2]]}}
		if v := s.reduce(); v.at.dot(v.at) < nearest.at.dot(nearest.at) {
			nearest = v
		}
	}
	return nearest
}

// expand replaces the facets that w can see with a cone from w to their rim. If it
// fails, for lack of room or precision, the polytope is of no more use.
func (t *polytope) expand(w vertex, tolerance float64) bool {
	var room [3 * maxFacets][2]uint8
	rim, kept := room[:0], 0
	for i := range t.facetCount {
		f := &t.facets[i]
		// A facet that w is level with goes too: w may be in line with one of its edges.
		if f.normal.dot(w.at)-f.distance > -tolerance {
			rim = addToRim(rim, f.corners)
			continue
		}
		t.facets[kept] = *f
		kept++
	}
	t.facetCount = kept
	if len(rim) < 3 || t.vertexCount == maxVertices || kept+len(rim) > maxFacets {
		return false
	}
	apex := uint8(t.vertexCount)
	t.vertices[apex] = w
	t.vertexCount++
	for _, edge := range rim {
		if !t.addFacet([3]uint8{edge[0], edge[1], apex}) {
			return false
		}
	}
	return true
}

// addToRim adds a triangle to a region whose directed edges are rim. An edge that
// is there already, the other way round, is now inside the region.
func addToRim[T comparable](rim [][2]T, corners [3]T) [][2]T {
edges:
	for i, from := range corners {
		to := corners[(i+1)%3]
		for k, edge := range rim {
			if edge == [2]T{to, from} {
				rim[k] = rim[len(rim)-1]
				rim = rim[:len(rim)-1]
				continue edges
			}
		}
		rim = append(rim, [2]T{from, to})
	}
	return rim
}
