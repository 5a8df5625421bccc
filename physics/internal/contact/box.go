package contact

import (
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// slack is the distance within which two answers are equally good, so that the
// more stable one is taken.
const slack = 1e-3

type box struct {
	centre geom.Vec3
	axes   [3]geom.Vec3
	half   [3]float32
}

func newBox(s *Shape, centre geom.Vec3, q geom.Quat) box {
	var r rigid.Mat
	r.SetRotation(q)
	return box{centre, [3]geom.Vec3{r.X, r.Y, r.Z}, [3]float32{s.Half.X, s.Half.Y, s.Half.Z}}
}

// reach returns how far b extends from its centre along n.
func (b *box) reach(n geom.Vec3) float32 {
	return geom.V3(b.axes[0].Dot(n), b.axes[1].Dot(n), b.axes[2].Dot(n)).Abs().Dot(geom.V3(b.half[0], b.half[1], b.half[2]))
}

// facing returns the axis that is most nearly parallel to n.
func (b *box) facing(n geom.Vec3) int {
	axis, top := 0, float32(-1)
	for i, a := range b.axes {
		if d := geom.Abs(a.Dot(n)); d > top {
			axis, top = i, d
		}
	}
	return axis
}

// face returns the face that looks most nearly along n.
func (b *box) face(n geom.Vec3) polygon {
	i := b.facing(n)
	j, k := (i+1)%3, (i+2)%3
	mid := b.centre.AddScaled(toward(b.axes[i], n), b.half[i])
	u, v := b.axes[j].Scale(b.half[j]), b.axes[k].Scale(b.half[k])
	return polygon{4, [maxCorners]geom.Vec3{mid.Add(u).Add(v), mid.Sub(u).Add(v), mid.Sub(u).Sub(v), mid.Add(u).Sub(v)}}
}

// edge returns, of the four edges along an axis, the one farthest along n.
func (b *box) edge(axis int, n geom.Vec3) rod {
	j, k := (axis+1)%3, (axis+2)%3
	mid := b.centre.AddScaled(toward(b.axes[j], n), b.half[j]).AddScaled(toward(b.axes[k], n), b.half[k])
	half := b.axes[axis].Scale(b.half[axis])
	return rod{start: mid.Sub(half), span: half.Add(half)}
}

// closest returns the points at which r's segment and the solid box come nearest.
func (b *box) closest(r rod) (onRod, onBox geom.Vec3) {
	var from, rate [3]float32
	for i, a := range b.axes {
		from[i], rate[i] = r.start.Sub(b.centre).Dot(a), r.span.Dot(a)
	}
	// The slope of the squared distance rises with t, and is linear between the
	// places where the segment crosses the plane of a face. Bracket its zero.
	slope := func(t float32) (sum float32) {
		for i, h := range b.half {
			x := from[i] + float32(rate[i]*t)
			sum += float32(rate[i] * (x - clamp(x, -h, h)))
		}
		return sum
	}
	lo, hi, atLo, atHi := float32(0), float32(1), slope(0), slope(1)
	switch {
	case atLo >= 0:
		onRod = r.start
	case atHi <= 0:
		onRod = r.at(1)
	default:
		for i, h := range b.half {
			for _, t := range [...]float32{(-h - from[i]) / rate[i], (h - from[i]) / rate[i]} {
				if !(t > lo && t < hi) {
					continue
				}
				if s := slope(t); s < 0 {
					lo, atLo = t, s
				} else {
					hi, atHi = t, s
				}
			}
		}
		onRod = r.at(lo + (hi-lo)*atLo/(atLo-atHi))
	}
	// Take away the excess, so that a point inside stays exactly where it is.
	onBox = onRod
	for i, a := range b.axes {
		x := onRod.Sub(b.centre).Dot(a)
		onBox = onBox.AddScaled(a, clamp(x, -b.half[i], b.half[i])-x)
	}
	return onRod, onBox
}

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

// crosses reports whether a, the axis of two edges, gives a better contact than a
// face's. Where the two nearly agree, the face's several points are steadier.
func (a *axis) crosses(face axis) bool { return a.beats(face) && a.normal.Dot(face.normal) < 0.99 }

// crossAxis returns the unit normal of two unit directions, on the side of away.
func crossAxis(u, v, away geom.Vec3) (geom.Vec3, bool) {
	n := u.Cross(v)
	if squared(n) < 1e-5 {
		return n, false
	}
	return toward(n.Normalize(), away), true
}

func (p *patch) boxPlane(b box, origin, normal geom.Vec3) {
	p.normal = normal
	face := b.face(normal.Neg())
	p.addCorners(&face, origin)
}

func (p *patch) boxes(a, b box) {
	away := a.centre.Sub(b.centre)
	gap := func(n geom.Vec3) float32 { return away.Dot(n) - a.reach(n) - b.reach(n) }
	faceA, faceB, edge := noAxis(), noAxis(), noAxis()
	for i := range 3 {
		na, nb := toward(a.axes[i], away), toward(b.axes[i], away)
		faceA.try(na, gap(na), i, 0)
		faceB.try(nb, gap(nb), i, 0)
	}
	if max(faceA.gap, faceB.gap) > p.margin {
		return
	}
	for i, u := range a.axes {
		for j, v := range b.axes {
			if n, ok := crossAxis(u, v, away); ok {
				edge.try(n, gap(n), i, j)
			}
		}
	}
	face, ofFirst := faceB, faceA.beats(faceB)
	if ofFirst {
		face = faceA
	}
	switch {
	case edge.gap > p.margin:
	case edge.crosses(face):
		p.edges(edge, a.edge(edge.i, edge.normal.Neg()), b.edge(edge.j, edge.normal))
	case ofFirst:
		p.underFirst(faceA.normal, a.face(faceA.normal.Neg()), b.face(faceA.normal))
	default:
		p.onSecond(faceB.normal, a.face(faceB.normal.Neg()), b.face(faceB.normal))
	}
}

// edges adds the point at which two edges cross.
func (p *patch) edges(ax axis, first, second rod) {
	_, at := closest(first, second)
	p.normal = ax.normal
	p.add(at.AddScaled(ax.normal, ax.gap), ax.gap)
}
