package collide_test

import (
	"math"
	"slices"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// A polytope is a convex shape as the brute force sees it: all its features, in
// the world, and a radius around them.
type polytope struct {
	vertices []geom.Vec3
	edges    [][2]geom.Vec3
	faces    [][3]geom.Vec3
	radius   float32
}

func polytopeOf(radius float32, faces ...[3]geom.Vec3) polytope {
	p := polytope{radius: radius, faces: faces}
	for _, f := range faces {
		for i, v := range f {
			if !slices.Contains(p.vertices, v) {
				p.vertices = append(p.vertices, v)
			}
			if next := f[(i+1)%3]; !slices.Contains(p.edges, [2]geom.Vec3{next, v}) {
				p.edges = append(p.edges, [2]geom.Vec3{v, next})
			}
		}
	}
	return p
}

// pieces returns the convex parts of a body, by the Triangle of their hits. A
// sphere or a capsule must be scaled evenly.
func pieces(c collide.Collider, at geom.TRS) map[int]polytope {
	switch c.Kind {
	case collide.KindSphere, collide.KindCapsule:
		top, bottom := at.MulPoint(c.HalfSize), at.MulPoint(c.HalfSize.Neg())
		return map[int]polytope{-1: polytopeOf(c.Radius*geom.Abs(at.Scale.X), [3]geom.Vec3{top, bottom, bottom})}
	case collide.KindBox:
		var faces [][3]geom.Vec3
		for _, f := range [...][4]int{{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}} {
			corner := func(i int) geom.Vec3 { return at.MulPoint(boxCorners(c.HalfSize)[f[i]]) }
			faces = append(faces, [3]geom.Vec3{corner(0), corner(1), corner(2)}, [3]geom.Vec3{corner(0), corner(2), corner(3)})
		}
		return map[int]polytope{-1: polytopeOf(0, faces...)}
	}
	found, _ := c.AppendTriangles(nil, c.Bounds())
	parts := map[int]polytope{}
	var faces [][3]geom.Vec3
	for _, t := range found {
		faces = append(faces, [3]geom.Vec3{at.MulPoint(t.A), at.MulPoint(t.B), at.MulPoint(t.C)})
		parts[t.Index] = polytopeOf(0, faces[len(faces)-1])
	}
	if c.Kind == collide.KindHull {
		return map[int]polytope{-1: polytopeOf(0, faces...)}
	}
	return parts
}

func boxCorners(half geom.Vec3) (corners []geom.Vec3) {
	for i := range 8 {
		corners = append(corners, half.Mul(geom.V3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1))))
	}
	return corners
}

func probed(p collide.Probe, shift geom.Vec3) polytope {
	at := geom.At(p.Position.Add(shift))
	at.Rotation = p.Rotation.Normalize()
	return pieces(p.Shape, at)[-1]
}

func (p *polytope) top(n geom.Vec3) float32 {
	top := -inf
	for _, v := range p.vertices {
		top = max(top, v.Dot(n))
	}
	return top
}

func normalOf(f [3]geom.Vec3) geom.Vec3 { return f[1].Sub(f[0]).Cross(f[2].Sub(f[0])).Normalize() }

// gap returns the distance between two polytopes, or minus the depth of their
// overlap. It tries every separating axis, and then every pair of features.
func gap(a, b polytope) float32 {
	widest := -inf
	try := func(n geom.Vec3) {
		if n != (geom.Vec3{}) {
			widest = max(widest, -a.top(n)-b.top(n.Neg()), -a.top(n.Neg())-b.top(n))
		}
	}
	for _, f := range slices.Concat(a.faces, b.faces) {
		try(normalOf(f))
	}
	nearest := inf
	for _, e := range a.edges {
		for _, f := range b.edges {
			try(e[1].Sub(e[0]).Cross(f[1].Sub(f[0])).Normalize())
			nearest = min(nearest, betweenEdges(e, f))
		}
	}
	if widest < 0 && widest > -inf && len(a.vertices)+len(b.vertices) > 4 {
		return widest - a.radius - b.radius
	}
	return min(nearest, a.overFaces(b.vertices), b.overFaces(a.vertices)) - a.radius - b.radius
}

// overFaces returns the least height of any point over the inside of a face.
func (p *polytope) overFaces(points []geom.Vec3) float32 {
	least := inf
	for _, f := range p.faces {
		n := normalOf(f)
		for _, v := range points {
			inside := func(i int) bool { return f[(i+1)%3].Sub(f[i]).Cross(v.Sub(f[i])).Dot(n) > 0 }
			if inside(0) && inside(1) && inside(2) {
				least = min(least, geom.Abs(v.Sub(f[0]).Dot(n)))
			}
		}
	}
	return least
}

func betweenEdges(e, f [2]geom.Vec3) float32 {
	least := min(toEdge(e[0], f), toEdge(e[1], f), toEdge(f[0], e), toEdge(f[1], e))
	u, v := e[1].Sub(e[0]), f[1].Sub(f[0])
	n := u.Cross(v)
	if t := f[0].Sub(e[0]).Cross(v).Dot(n) / n.Dot(n); t > 0 && t < 1 {
		least = min(least, toEdge(e[0].AddScaled(u, t), f))
	}
	return least
}

func toEdge(p geom.Vec3, e [2]geom.Vec3) float32 {
	span := e[1].Sub(e[0])
	t := p.Sub(e[0]).Dot(span) / max(span.Dot(span), math.SmallestNonzeroFloat32)
	return e[0].AddScaled(span, min(max(t, 0), 1)).Sub(p).Len()
}

// leastGap returns the least gap of a moving probe, which is convex in time.
func leastGap(probe collide.Probe, move geom.Vec3, b polytope) float32 {
	after := func(t float32) float32 { return gap(probed(probe, move.Scale(t)), b) }
	lo, hi := float32(0), float32(1)
	for range 13 {
		if middle := (lo + hi) / 2; after(middle-2e-4) < after(middle+2e-4) {
			hi = middle
		} else {
			lo = middle
		}
	}
	return min(after(lo), after(hi))
}
