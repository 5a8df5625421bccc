// Package convex measures the distance between convex shapes, sweeps one against
// another, and builds convex hulls.
//
// A shape is known only by its support function, which gives its farthest point
// in a direction, so one routine serves every pair. The arithmetic is float64:
// inputs are float32, and the spare digits keep normals true down to the
// smallest gap that a float32 can express. No product is fused into a sum.
package convex

import (
	"math"

	"github.com/weft/weft/geom"
)

// A Cloud is a set of points, which stands for its convex hull.
type Cloud interface {
	// Support returns the point that lies farthest along a unit direction.
	Support(direction geom.Vec3) geom.Vec3
}

// A Shape is all the points within Radius of a core. The core is a box, a
// triangle or a cloud, given in a space of its own.
type Shape struct {
	// Origin and Axes take the core's space to the world. The axes may be scaled.
	Origin geom.Vec3
	Axes   [3]geom.Vec3
	Radius float32

	// Half is half the size of a box, which may be a segment or a point. Swell rounds
	// it before the axes apply, so that uneven ones make an ellipsoid of a sphere.
	Half  geom.Vec3
	Swell float32

	// Cloud, if set, is the core in place of the box.
	Cloud Cloud

	corners    [3]geom.Vec3
	isTriangle bool
}

// SetTriangle makes the core a triangle.
func (s *Shape) SetTriangle(a, b, c geom.Vec3) {
	s.corners, s.isTriangle = [3]geom.Vec3{a, b, c}, true
}

// support returns the point of the core that lies farthest along d.
func (s *Shape) support(d vec) vec {
	x, y, z := widen(s.Axes[0]), widen(s.Axes[1]), widen(s.Axes[2])
	d = vec{x.dot(d), y.dot(d), z.dot(d)}
	var p vec
	switch {
	case s.isTriangle:
		p = widen(s.corners[0])
		for _, corner := range s.corners[1:] {
			if q := widen(corner); q.dot(d) > p.dot(d) {
				p = q
			}
		}
	case s.Cloud != nil:
		p = widen(s.Cloud.Support(d.unit().narrow()))
	default:
		p = vec{along(s.Half.X, d.x), along(s.Half.Y, d.y), along(s.Half.Z, d.z)}
		if s.Swell > 0 {
			p = p.addScaled(d.unit(), float64(s.Swell))
		}
	}
	return widen(s.Origin).addScaled(x, p.x).addScaled(y, p.y).addScaled(z, p.z)
}

// along returns half with the sign of d, or the middle if d prefers neither end.
func along(half float32, d float64) float64 {
	switch {
	case d > 0:
		return float64(half)
	case d < 0:
		return -float64(half)
	}
	return 0
}

// A Separation says how two shapes, a and b, lie to each other.
type Separation struct {
	// Distance is negative if they overlap, and then the length of the shortest way out.
	Distance float32
	// Normal is the unit direction in which a gets away from b fastest.
	Normal geom.Vec3
	// Point is on the surface of b. That of a is Distance along Normal from it.
	Point geom.Vec3
}

// OverPlane returns how a lies to the solid below a plane, whose normal is of unit length.
func OverPlane(a *Shape, origin, normal geom.Vec3) Separation {
	n := widen(normal)
	lowest := a.support(n.neg())
	height := lowest.sub(widen(origin)).dot(n)
	return Separation{float32(height) - a.Radius, normal, lowest.addScaled(n, -height).narrow()}
}

type vec struct{ x, y, z float64 }

func widen(v geom.Vec3) vec { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }

func (a vec) narrow() geom.Vec3 { return geom.V3(float32(a.x), float32(a.y), float32(a.z)) }
func (a vec) add(b vec) vec     { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec     { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) neg() vec          { return vec{-a.x, -a.y, -a.z} }
func (a vec) len() float64      { return math.Sqrt(a.dot(a)) }

func (a vec) scale(s float64) vec {
	return vec{float64(a.x * s), float64(a.y * s), float64(a.z * s)}
}

func (a vec) addScaled(b vec, s float64) vec {
	return vec{a.x + float64(b.x*s), a.y + float64(b.y*s), a.z + float64(b.z*s)}
}

func (a vec) dot(b vec) float64 {
	return float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z)
}

func (a vec) cross(b vec) vec {
	return vec{
		float64(a.y*b.z) - float64(a.z*b.y),
		float64(a.z*b.x) - float64(a.x*b.z),
		float64(a.x*b.y) - float64(a.y*b.x),
	}
}

// unit returns a at length 1, or zero if it has no length.
func (a vec) unit() vec {
	if length := a.len(); length > 0 {
		return a.scale(1 / length)
	}
	return vec{}
}

// perpendicular returns a direction at right angles to a.
func (a vec) perpendicular() vec {
	if math.Abs(a.x) > math.Abs(a.z) {
		return vec{a.y, -a.x, 0}
	}
	return vec{0, -a.z, a.y}
}
