package collide

import (
	"errors"
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// These limits keep the products in the intersection tests within float32.
const (
	maxSize     = 1e9  // of a dimension, a vertex, a scale or a direction
	minSize     = 1e-9 // of a scale or a direction
	maxPosition = 1e32 // of a body or a ray
)

// A Kind is the kind of shape that a [Collider] has.
type Kind uint8

// The kinds. Scenes store their numbers.
const (
	KindNone Kind = iota
	KindSphere
	KindCapsule
	KindBox
	KindPlane
	KindMesh
	KindHull
)

var kindNames = [...]string{"none", "sphere", "capsule", "box", "plane", "mesh", "hull"}

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if k > KindHull {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kindNames[k]
}

// A Collider is a shape about the origin. It is a small value that may be kept
// in a component and saved in a scene. Nothing hits the zero Collider.
type Collider struct {
	Kind Kind
	// Radius is that of a sphere or a capsule.
	Radius float32
	// HalfSize is the distance from a box's centre to its faces. For a capsule,
	// HalfSize.Y is the distance from its centre to the centres of its caps.
	HalfSize geom.Vec3
	// Mesh holds the triangles of a mesh, or those that enclose a hull.
	Mesh blob.Ref[BakedMesh]
}

// Sphere returns a sphere.
func Sphere(radius float32) Collider { return Collider{Kind: KindSphere, Radius: radius} }

// Capsule returns the points within radius of the y axis from -halfHeight to halfHeight.
func Capsule(radius, halfHeight float32) Collider {
	return Collider{Kind: KindCapsule, Radius: radius, HalfSize: geom.Vec3{Y: halfHeight}}
}

// Box returns the box from -halfSize to halfSize, which may be flat.
func Box(halfSize geom.Vec3) Collider { return Collider{Kind: KindBox, HalfSize: halfSize} }

// Plane returns the endless plane y = 0, which faces up and is solid below.
func Plane() Collider { return Collider{Kind: KindPlane} }

// Validate reports an unknown kind, or a dimension that is negative, not finite
// or above 1e9.
func (c Collider) Validate() error {
	switch {
	case c.Kind > KindHull:
		return fmt.Errorf("collide: collider is of unknown %v; make it with Sphere, Capsule, Box, Plane, Hull or BakeMesh", c.Kind)
	case c.Kind == KindHull && !isHull(c.Mesh):
		return errors.New("collide: collider is of kind hull, but its Mesh is not that of one; make it with Hull")
	case !isSize(c.Radius):
		return fmt.Errorf("collide: %v has radius %v; it must be from 0 to %g", c.Kind, c.Radius, maxSize)
	case !isSize(c.HalfSize.X) || !isSize(c.HalfSize.Y) || !isSize(c.HalfSize.Z):
		return fmt.Errorf("collide: %v has half size %v; each part must be from 0 to %g", c.Kind, c.HalfSize, maxSize)
	}
	return nil
}

func isSize(x float32) bool { return x >= 0 && x <= maxSize }

// Bounds returns the box around the shape. For a plane it holds every position
// that a body may have.
func (c Collider) Bounds() geom.Box {
	var half geom.Vec3
	switch c.Kind {
	case KindSphere:
		half = geom.V3(c.Radius, c.Radius, c.Radius)
	case KindCapsule:
		half = geom.V3(c.Radius, c.Radius+c.HalfSize.Y, c.Radius)
	case KindBox:
		half = c.HalfSize
	case KindPlane:
		return everywhere
	case KindMesh, KindHull:
		return treeOf(c.Mesh).bounds
	default:
		return geom.EmptyBox()
	}
	return geom.Box{Min: half.Neg(), Max: half}
}

var everywhere = geom.Box{}.Grow(bvh.MaxCoordinate)

// A Triangle is one of a mesh's triangles, in the mesh's own space.
type Triangle struct {
	// Index counts triangles in the indices that the mesh was built from.
	Index   int
	A, B, C geom.Vec3
}

// AppendTriangles appends the triangles of a mesh or a hull whose bounds touch a
// box given in its own space. Their order depends only on the collider. Other
// kinds have no triangles.
func (c Collider) AppendTriangles(dst []Triangle, box geom.Box) ([]Triangle, error) {
	if err := checkBox(box); err != nil || c.Kind != KindMesh && c.Kind != KindHull {
		return dst, err
	}
	t := treeOf(c.Mesh)
	return t.appendTriangles(dst, box), nil
}
