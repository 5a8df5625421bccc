package collide

import (
	"fmt"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// Layers is a set of up to 32 layers, one a bit, whose meaning is the user's.
type Layers uint32

// A Body is a shape at a place in a [World].
type Body struct {
	Collider Collider
	// Mesh, if set, is the shape, and Collider must be zero.
	Mesh *Mesh
	// Transform places the shape; [geom.At] makes one. Its scale may be uneven
	// or negative, but not zero. Its rotation need not be normalised.
	Transform geom.TRS
	// Layers lets queries ignore the body.
	Layers Layers
	// ID is the user's, and comes back in hits.
	ID uint64
}

// placed is a Body with what queries need of it.
type placed struct {
	Body
	kind    Kind
	shifted bool         // the transform only translates
	inverse [3]geom.Vec3 // rows that undo the rotation and scale
	bounds  geom.Box     // in the world
	baked   tree
}

func (p *placed) set(b Body) error {
	if err := b.Collider.Validate(); err != nil {
		return err
	}
	if b.Mesh != nil && b.Collider.Kind != KindNone {
		return fmt.Errorf("collide: body has both a Mesh and a %v collider; add a body for each", b.Collider.Kind)
	}
	p.Body, p.kind = b, b.Collider.Kind
	if b.Mesh != nil {
		p.kind = KindMesh
	} else if p.kind == KindMesh || p.kind == KindHull {
		p.baked = treeOf(b.Collider.Mesh)
	}
	return p.move(b.Transform)
}

func (p *placed) tree() *tree {
	if p.Mesh != nil {
		return &p.Mesh.tree
	}
	return &p.baked
}

func (p *placed) move(t geom.TRS) error {
	s, turn := t.Scale.Abs(), t.Rotation.Dot(t.Rotation)
	switch {
	case !bvh.Within(t.Translation, maxPosition):
		return fmt.Errorf("collide: body is at %v; it must be finite and within %g of the origin", t.Translation, maxPosition)
	case turn != 0 && !(turn >= minSize && turn <= maxSize): // zero is no rotation
		return fmt.Errorf("collide: body has rotation %v; it must be a finite quaternion of about unit length", t.Rotation)
	case !bvh.Within(s, maxSize) || min(s.X, s.Y, s.Z) < minSize:
		return fmt.Errorf("collide: body has scale %v; each part must be from %g to %g in size, so start from geom.At", t.Scale, minSize, maxSize)
	}
	p.Transform = t
	p.shifted = t.Rotation.Vec3() == geom.Vec3{} && t.Scale == geom.V3(1, 1, 1)
	p.fit()
	return nil
}

// fit derives the inverse and the bounds from the transform and the shape.
func (p *placed) fit() {
	t := &p.Transform
	x, y, z := geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}
	p.inverse = [3]geom.Vec3{x, y, z}
	if !p.shifted {
		m := t.Rotation.Normalize().Mat4()
		x, y, z = m.X.Vec3(), m.Y.Vec3(), m.Z.Vec3()
		p.inverse = [3]geom.Vec3{x.Scale(1 / t.Scale.X), y.Scale(1 / t.Scale.Y), z.Scale(1 / t.Scale.Z)}
		x, y, z = x.Scale(t.Scale.X), y.Scale(t.Scale.Y), z.Scale(t.Scale.Z)
	}

	switch c := &p.Collider; p.kind {
	case KindPlane:
		p.bounds = everywhere
		return
	case KindSphere, KindCapsule:
		// Turning a round shape's box would overstate it by up to √3.
		half := geom.V3(geom.V3(x.X, y.X, z.X).Len(), geom.V3(x.Y, y.Y, z.Y).Len(), geom.V3(x.Z, y.Z, z.Z).Len()).Scale(c.Radius)
		if p.kind == KindCapsule {
			half = half.AddScaled(y.Abs(), c.HalfSize.Y)
		}
		p.bounds = geom.Box{Min: half.Neg(), Max: half}
	default:
		local := c.Bounds()
		if p.Mesh != nil {
			local = p.Mesh.Bounds()
		}
		if local.IsEmpty() {
			p.bounds = local
			return
		}
		p.bounds = geom.Box{}
		p.sweep(x, local.Min.X, local.Max.X)
		p.sweep(y, local.Min.Y, local.Max.Y)
		p.sweep(z, local.Min.Z, local.Max.Z)
	}
	p.bounds = geom.Box{Min: p.bounds.Min.Add(t.Translation), Max: p.bounds.Max.Add(t.Translation)}
}

// sweep drags the bounds along an axis, from one multiple of it to another.
func (p *placed) sweep(axis geom.Vec3, from, to float32) {
	a, b := axis.Scale(from), axis.Scale(to)
	p.bounds = geom.Box{Min: p.bounds.Min.Add(a.Min(b)), Max: p.bounds.Max.Add(a.Max(b))}
}

// worldSlack pads the boxes of the world's tree for the rounding in a mesh's
// own tests and in taking a ray to a body's space.
const worldSlack = 4 * bvh.Slack

// leafBox returns the body's box in the world's tree. An empty shape stands
// there as a point, since a box that holds nothing has no centre to sort by.
func (p *placed) leafBox() geom.Box {
	at := p.Transform.Translation
	if p.bounds.IsEmpty() {
		return geom.Box{Min: at, Max: at}
	}
	return p.bounds.Grow(float32(max(bvh.Reach(p.bounds.Min), bvh.Reach(p.bounds.Max), bvh.Reach(at)) * worldSlack))
}

// localDir takes a direction from the world to the body's space.
func (p *placed) localDir(d geom.Vec3) geom.Vec3 {
	return geom.V3(p.inverse[0].Dot(d), p.inverse[1].Dot(d), p.inverse[2].Dot(d))
}

// worldNormal takes a normal of any length to a unit one in the world.
func (p *placed) worldNormal(n geom.Vec3) geom.Vec3 {
	if !p.shifted {
		n = p.inverse[0].Scale(n.X).AddScaled(p.inverse[1], n.Y).AddScaled(p.inverse[2], n.Z)
	}
	if square := n.Dot(n); square > 1e-30 && square < 1e30 {
		return n.Scale(1 / geom.Sqrt(square))
	}
	if reach := bvh.Reach(n); reach > 0 {
		return geom.V3(n.X/reach, n.Y/reach, n.Z/reach).Normalize()
	}
	return geom.Vec3{Y: 1} // a shape with no extent faces nowhere
}

// touches reports whether a box touches the body's bounds or, for a plane, the
// solid below it.
func (p *placed) touches(box geom.Box) bool {
	if p.kind != KindPlane {
		return p.bounds.Overlaps(box) && !p.bounds.IsEmpty()
	}
	up, at := p.inverse[1], p.Transform.Translation
	lowest := up.Mul(box.Min.Sub(at)).Min(up.Mul(box.Max.Sub(at)))
	return !(lowest.X+lowest.Y+lowest.Z > 0)
}
