package physics

import (
	"errors"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/transform"
)

// maxDepth is the length at which a chain of parents is taken for a cycle.
const maxDepth = 4096

var errCycle = errors.New("its parents form a cycle; remove one of their transform.Parent components")

// A hierarchy composes local transforms. Unlike [transform.World], which is a
// frame old when physics runs and unset on a new entity, the result is always fresh.
type hierarchy struct {
	locals  ecs.Lookup[transform.Local]
	parents ecs.Lookup[transform.Parent]
}

// climb takes t from the space of e's parent up through the ancestors, until stop
// accepts one. It returns that ancestor, in whose space t then is, or zero for the world.
func (h hierarchy) climb(e ecs.Entity, t geom.TRS, stop func(ecs.Entity) bool) (geom.TRS, ecs.Entity, error) {
	for range maxDepth {
		parent, ok := h.parents.Get(e)
		if !ok {
			return t, 0, nil
		}
		e = parent.Entity
		local, ok := h.locals.Get(e)
		if !ok {
			return t, 0, nil
		}
		if stop != nil && stop(e) {
			return t, e, nil
		}
		t = compose(local.TRS, t)
	}
	return t, 0, errCycle
}

// compose returns the transform that applies b and then a, less any shear.
func compose(a, b geom.TRS) geom.TRS {
	if !isEven(a.Scale) {
		return a.Mat4().Mul(b.Mat4()).Decompose()
	}
	return geom.TRS{Translation: a.MulPoint(b.Translation), Rotation: a.Rotation.Mul(b.Rotation), Scale: b.Scale.Scale(a.Scale.X)}
}

// relative returns b in the space of a.
func relative(a, b geom.TRS) geom.TRS {
	if !isEven(a.Scale) {
		inverse, _ := a.Mat4().Inverse() // or the identity, which is as good as any
		return inverse.Mul(b.Mat4()).Decompose()
	}
	back, shrink := a.Rotation.Conjugate(), 1/a.Scale.X
	return geom.TRS{
		Translation: back.Rotate(b.Translation.Sub(a.Translation)).Scale(shrink),
		Rotation:    back.Mul(b.Rotation),
		Scale:       b.Scale.Scale(shrink),
	}
}

// isEven reports whether a scale is positive and the same on all axes.
func isEven(s geom.Vec3) bool { return s.X > 0 && sameScale(s, geom.V3(s.X, s.X, s.X)) }

// sameScale compares scales, allowing for the rounding in composed transforms.
func sameScale(a, b geom.Vec3) bool {
	d := a.Sub(b)
	return d.Dot(d) <= 1e-9*a.Dot(a)
}

func poseOf(t geom.TRS) rigid.Pose {
	return rigid.Pose{Position: t.Translation, Rotation: t.Rotation.Normalize()}
}

func trsOf(p rigid.Pose) geom.TRS {
	return geom.TRS{Translation: p.Position, Rotation: p.Rotation, Scale: geom.V3(1, 1, 1)}
}

func (f Frame) trs() geom.TRS {
	return trsOf(rigid.Pose{Position: f.Position, Rotation: f.Rotation.Normalize()})
}
