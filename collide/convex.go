package collide

import (
	"math"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

var inf = float32(math.Inf(1))

// hitConvex returns where a ray in the collider's space first crosses its
// surface, and an outward normal of any length. For a miss the distance is
// negative, infinite or NaN.
func (c *Collider) hitConvex(origin, dir geom.Vec3) (distance float32, normal geom.Vec3) {
	switch c.Kind {
	case KindSphere:
		return hitCapsule(origin, dir, c.Radius, 0)
	case KindCapsule:
		return hitCapsule(origin, dir, c.Radius, c.HalfSize.Y)
	case KindBox:
		return hitBox(origin, dir, c.HalfSize)
	case KindPlane:
		return origin.Y / -dir.Y, geom.Vec3{Y: 1}
	}
	return inf, geom.Vec3{}
}

// A chord is the part of a line that lies in a convex shape.
type chord struct{ enter, exit float32 }

var (
	noChord   = chord{inf, -inf}
	wholeLine = chord{-inf, inf}
)

func (a chord) isEmpty() bool { return !(a.enter <= a.exit) }

func (a chord) and(b chord) chord { return chord{max(a.enter, b.enter), min(a.exit, b.exit)} }

// or unites the chords of two parts of one convex shape.
func (a chord) or(b chord) chord {
	if b.isEmpty() {
		return a
	}
	return chord{min(a.enter, b.enter), max(a.exit, b.exit)}
}

// first returns the first end at or after the origin.
func (a chord) first() float32 {
	switch {
	case a.isEmpty():
		return inf
	case a.enter >= 0:
		return a.enter
	}
	return a.exit
}

// slab returns the chord between -half and half on one axis.
func slab(origin, dir, half float32) chord {
	if dir == 0 {
		if geom.Abs(origin) <= half {
			return wholeLine
		}
		return noChord
	}
	a, b := (-half-origin)/dir, (half-origin)/dir
	return chord{min(a, b), max(a, b)}
}

// ball returns the chord within radius of zero. It works from the line's point
// of closest approach, as the quadratic formula cancels badly for far origins.
func ball(origin, dir geom.Vec3, radius float32) chord {
	var middle float32
	square := dir.Dot(dir)
	if square > 0 {
		middle = -origin.Dot(dir) / square
	}
	closest := origin.AddScaled(dir, middle)
	depth := float32(radius*radius) - closest.Dot(closest)
	switch {
	case !(depth >= 0):
		return noChord
	case square == 0:
		return wholeLine
	}
	half := geom.Sqrt(depth / square)
	return chord{middle - half, middle + half}
}

func hitCapsule(origin, dir geom.Vec3, radius, halfHeight float32) (float32, geom.Vec3) {
	// A direction of about unit length keeps its square in range.
	speed := bvh.Reach(dir)
	dir = dir.Scale(1 / speed)
	up := geom.Vec3{Y: halfHeight}
	c := ball(origin.Sub(up), dir, radius)
	if halfHeight > 0 {
		tube := ball(geom.V3(origin.X, 0, origin.Z), geom.V3(dir.X, 0, dir.Z), radius)
		c = c.or(ball(origin.Add(up), dir, radius)).or(tube.and(slab(origin.Y, dir.Y, halfHeight)))
	}
	t := c.first()
	normal := origin.AddScaled(dir, t)
	normal.Y -= max(-halfHeight, min(normal.Y, halfHeight))
	return t / speed, normal
}

func hitBox(origin, dir, half geom.Vec3) (float32, geom.Vec3) {
	x, y, z := slab(origin.X, dir.X, half.X), slab(origin.Y, dir.Y, half.Y), slab(origin.Z, dir.Z, half.Z)
	c := x.and(y).and(z)
	t := c.first()
	onX, onY, outward := x.exit, y.exit, dir
	if t == c.enter {
		onX, onY, outward = x.enter, y.enter, dir.Neg()
	}
	switch t {
	case onY:
		return t, geom.Vec3{Y: outward.Y}
	case onX:
		return t, geom.Vec3{X: outward.X}
	}
	return t, geom.Vec3{Z: outward.Z}
}
