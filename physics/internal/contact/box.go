package contact

import (
	"math"

	"github.com/weft/weft/geom"
)

// This file is the separating axis test (SAT). Two polytopes are apart exactly if some axis
// separates them, and it is enough to try the normals of their faces and the cross products of
// their edges. If none does, the axis of least overlap is the shortest way out.

// An axis is the best separating direction found so far, and the features that gave it.
type axis struct {
	normal geom.Vec3
	gap    float32
	i, j   int
}

func noAxis() axis { return axis{gap: -math.MaxFloat32} }

func (a *axis) try(normal geom.Vec3, gap float32, i, j int) {
	if gap > a.gap {
		*a = axis{normal, gap, i, j}
	}
}

// beats reports whether a is clearly better than b. Without the bias, rounding
// would pick another feature on each step of a resting pair.
func (a *axis) beats(b axis) bool { return a.gap > b.gap+slack+float32(0.05*geom.Abs(b.gap)) }

// crosses reports whether a, the axis of two edges, gives a better contact than a face's.
func (a *axis) crosses(face axis) bool { return a.beats(face) && a.normal.Dot(face.normal) < level }

// crossAxis returns the unit normal of two unit directions, on the side of away.
func crossAxis(u, v, away geom.Vec3) (geom.Vec3, bool) {
	n := u.Cross(v)
	if squared(n) < 1e-5 {
		return n, false
	}
	return toward(n.Normalize(), away), true
}

// edge returns, of a box's four edges along an axis, the one farthest along n.
func (s *solid) edge(axis int, n geom.Vec3) rod {
	j, k := (axis+1)%3, (axis+2)%3
	middle := s.origin.AddScaled(toward(s.axes[j], n), s.half[j]).AddScaled(toward(s.axes[k], n), s.half[k])
	half := s.axes[axis].Scale(s.half[axis])
	return rod{start: middle.Sub(half), span: half.Add(half)}
}

// edges adds the point at which an edge of a crosses one of b.
func (p *patch) edges(a, b *solid, ax axis, first, second rod) {
	onFirst, at := closest(&first, &second)
	if ax.gap > 0 && onFirst.Sub(at).Len() > ax.gap+overhang { // they are apart, and only their lines cross
		p.only(separate(a, b))
		return
	}
	p.normal, p.clearance = ax.normal, ax.gap
	p.add(at.AddScaled(ax.normal, ax.gap), ax.gap, idOfEdges|uint32(ax.i<<2|ax.j))
}

func (p *patch) boxes(a, b *solid) {
	away := a.origin.Sub(b.origin)
	halfA, halfB := geom.V3(a.half[0], a.half[1], a.half[2]), geom.V3(b.half[0], b.half[1], b.half[2])
	var cosines [3]geom.Vec3 // of each of a's axes with b's
	var reachA geom.Vec3     // along b's axes
	faceA, faceB, edge := noAxis(), noAxis(), noAxis()
	for i := range cosines {
		cosines[i] = b.localDir(a.axes[i]).Abs()
		reachA = reachA.AddScaled(cosines[i], a.half[i])
		faceA.try(a.axes[i], geom.Abs(away.Dot(a.axes[i]))-a.half[i]-cosines[i].Dot(halfB), i, 0)
	}
	gaps := b.localDir(away).Abs().Sub(halfB).Sub(reachA)
	for j, gap := range [...]float32{gaps.X, gaps.Y, gaps.Z} {
		faceB.try(b.axes[j], gap, j, 0)
	}
	if faceA.gap > p.margin || faceB.gap > p.margin {
		return
	}
	face, ofFirst := faceB, faceA.beats(faceB)
	if ofFirst {
		face = faceA
	}
	side := away.Dot(face.normal)
	face.normal = toward(face.normal, away)

	// If the boxes share an axis, as in a stack, the edges give no new direction.
	if !sharesAxis(&cosines) {
		for i := range a.axes {
			for j := range b.axes {
				if n, ok := crossAxis(a.axes[i], b.axes[j], away); ok {
					edge.try(n, away.Dot(n)-a.localDir(n).Abs().Dot(halfA)-b.localDir(n).Abs().Dot(halfB), i, j)
				}
			}
		}
	}
	switch {
	case edge.gap > p.margin:
	case edge.crosses(face):
		p.edges(a, b, edge, a.edge(edge.i, edge.normal.Neg()), b.edge(edge.j, edge.normal))
	case ofFirst:
		p.clearance = face.gap
		p.underFace(a, b, faceOf(face.i, side)^1)
	default:
		p.clearance = face.gap
		p.onFace(a, b, faceOf(face.i, side))
	}
}

func sharesAxis(cosines *[3]geom.Vec3) bool {
	for _, c := range cosines {
		if c.X > same || c.Y > same || c.Z > same {
			return true
		}
	}
	return false
}
