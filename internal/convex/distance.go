package convex

import "github.com/weft/weft/geom"

// Two shapes overlap exactly if their Minkowski difference, the set of all a - b,
// holds the origin, and otherwise their distance is the origin's from it. The
// method of Gilbert, Johnson and Keerthi (GJK) closes in on the nearest point with
// a simplex of support points: take the simplex's point nearest to the origin, add
// the support point in the direction of the origin, and repeat.
//
// It runs on the cores. Radii are taken off afterwards, so a sphere is one point,
// and round shapes that overlap a little still have cores that are apart.

const (
	// maxRounds is far more than polytopes need. An ellipsoid never ends by itself.
	maxRounds = 64
	// touching is the distance, as a share of the size of the shapes, that counts as none.
	touching = 1e-10
)

// A pair is two shapes, and the state of a search for their nearest points.
type pair struct {
	a, b  *Shape
	shift vec // added to a

	simplex simplex
	nearest vertex
	size    float64 // the square of the longest support point so far
}

func (p *pair) support(d vec) vertex {
	onB := p.b.support(d.neg())
	at := p.a.support(d).add(p.shift).sub(onB)
	p.size = max(p.size, at.dot(at))
	return vertex{at, onB}
}

// start begins a search from the line between the shapes' origins.
func (p *pair) start() {
	p.simplex.count = 1
	p.simplex.vertices[0] = p.support(widen(p.b.Origin).sub(widen(p.a.Origin)))
}

// move shifts a. The simplex stays within the difference, and starts the next search.
func (p *pair) move(by vec) {
	p.shift = p.shift.add(by)
	for i := range p.simplex.count {
		v := &p.simplex.vertices[i]
		v.at = v.at.add(by)
	}
}

// search finds the nearest points of the cores, and reports whether they are apart.
func (p *pair) search() bool {
	s := &p.simplex
	p.nearest = s.reduce()
	for range maxRounds {
		v := p.nearest.at
		square := v.dot(v)
		if s.count == 4 || square <= touching*touching*p.size {
			return false
		}
		w := p.support(v.neg())
		if square-v.dot(w.at) <= 1e-12*square {
			break // nothing lies nearer than the plane through v
		}
		before := *s
		s.vertices[s.count] = w
		s.count++
		next := s.reduce()
		if !(next.at.dot(next.at) < square) {
			*s = before // rounding has the last word
			break
		}
		p.nearest = next
	}
	return true
}

// separation adds the radii to what was found of the cores.
func (p *pair) separation(distance float64, normal vec) Separation {
	ra, rb := float64(p.a.Radius), float64(p.b.Radius)
	return Separation{float32(distance - ra - rb), normal.narrow(), p.nearest.onB.addScaled(normal, rb).narrow()}
}

// Separate returns how a lies to b, whether they overlap or not.
func Separate(a, b *Shape) Separation {
	p := pair{a: a, b: b}
	p.start()
	if p.search() {
		return p.separation(p.nearest.at.len(), p.nearest.at.unit())
	}
	return p.penetrate()
}

// Cast moves a by t times move, for t from 0 to limit, and returns the first t
// at which it touches b and how they then lie. Shapes that overlap touch at 0.
//
// The plane between the nearest points has all of b behind it, so a is free to
// go as far as that plane. Repeating this is Newton's method on a convex
// function: it never overshoots, and ends in a few rounds.
func Cast(a, b *Shape, move geom.Vec3, limit float32) (t float32, at Separation, ok bool) {
	p := pair{a: a, b: b}
	p.start()
	if !p.search() {
		return 0, p.penetrate(), true
	}
	radii, velocity := float64(a.Radius)+float64(b.Radius), widen(move)
	var time float64
	for round := 0; ; round++ {
		distance, normal := p.nearest.at.len(), p.nearest.at.unit()
		gap := distance - radii
		if gap <= 1e-8*radii || gap*gap <= 1e-16*p.size || round == maxRounds {
			return float32(time), p.separation(distance, normal), true
		}
		closing := -velocity.dot(normal)
		if closing <= 0 {
			return 0, Separation{}, false
		}
		time += gap / closing
		if float32(time) > limit {
			return 0, Separation{}, false
		}
		p.move(velocity.scale(gap / closing))
		if !p.search() {
			return float32(time), p.separation(radii, normal), true
		}
	}
}
