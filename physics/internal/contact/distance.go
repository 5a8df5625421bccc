package contact

import (
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

// separate returns the exact distance between two solids, or depth of their overlap.
// The commonest pairs have formulas, which are ten times as quick as the general search.
func separate(a, b *solid) convex.Separation {
	switch {
	case b.kind == Plane:
		return overPlane(a, b.plane(0))
	case a.kind == Round && b.kind == Round:
		ra, rb := a.rod(), b.rod()
		onB, normal, distance := between(&ra, &rb)
		return convex.Separation{Distance: distance - a.radius - b.radius, Normal: normal, Point: onB.AddScaled(normal, b.radius)}
	case b.kind == Box || b.kind == triangle:
		if s, ok := overFace(a, b); ok {
			return s
		}
	}
	switch {
	case a.kind == Round && b.kind == Box:
		if s, ok := besideBox(a, b); ok {
			return s
		}
	case a.kind == Box && b.kind == Round:
		if s, ok := besideBox(b, a); ok {
			return convex.Separation{Distance: s.Distance, Normal: s.Normal.Neg(), Point: s.Point.AddScaled(s.Normal, s.Distance)}
		}
	}
	first, second := a.convex(), b.convex()
	return convex.Separate(&first, &second)
}

func overPlane(a *solid, floor halfSpace) convex.Separation {
	lowest := a.tip(floor.normal.Neg())
	height := floor.height(lowest)
	return convex.Separation{Distance: height, Normal: floor.normal, Point: lowest.AddScaled(floor.normal, -height)}
}

// overFace succeeds if a is nearest to the inside of a face of a Box or triangle, or
// has sunk into it by less than it would take to get out sideways.
func overFace(a, b *solid) (s convex.Separation, ok bool) {
	away := a.origin.Sub(b.origin)
	if b.kind == triangle {
		s = overPlane(a, b.plane(b.facing(away)))
		return s, s.Distance >= -a.radius && b.isUnder(s.Point)
	}
	local, half := b.localDir(away), geom.V3(b.half[0], b.half[1], b.half[2])
	outside := local.Abs().Sub(half)
	face := faceOf(0, local.X)
	if outside.Y > outside.X {
		face = faceOf(1, local.Y)
	}
	if outside.Z > max(outside.X, outside.Y) {
		face = faceOf(2, local.Z)
	}
	s = overPlane(a, b.plane(face))
	depth, at := max(-s.Distance, 0), s.Point.Sub(b.origin)
	for axis, half := range b.half {
		if axis == face/2 && depth > half || axis != face/2 && geom.Abs(at.Dot(b.axes[axis]))+depth > half {
			return s, false
		}
	}
	return s, true
}

// besideBox succeeds unless the segment of a Round is in a Box, or so near that the direction is unsure.
func besideBox(a, b *solid) (s convex.Separation, ok bool) {
	r := a.rod()
	local := b.box(&r)
	t := local.nearest()
	d := b.worldDir(geom.V3(local.excess(0, t), local.excess(1, t), local.excess(2, t)))
	distance := d.Len()
	return convex.Separation{Distance: distance - a.radius, Normal: d.Scale(1 / distance), Point: r.at(t).Sub(d)}, distance > slack
}

// convex returns any solid but a Plane as its support function.
func (s *solid) convex() convex.Shape {
	c := convex.Shape{Origin: s.origin, Axes: s.axes, Radius: s.radius, Half: geom.V3(s.half[0], s.half[1], s.half[2])}
	switch s.kind {
	case Hull:
		c.Cloud = s.hull
	case triangle:
		c = convex.Shape{Axes: [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}}
		c.SetTriangle(s.corners[0], s.corners[1], s.corners[2])
	default:
	}
	return c
}
