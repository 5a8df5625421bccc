package sim

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

// A touch is a manifold, perhaps empty, between two bodies. A pair with a mesh
// has several in a row.
type touch struct {
	key   pairKey
	a, b  int32 // in the order that package contact wants
	from  int32 // the pair's first touch in the last step, or nowhere
	renew bool  // whether findContacts is to fill this touch and its pair's others
	solver.Contact
}

// Touch reports whether two spheres, capsules or boxes are near enough to have a contact.
func Touch(a collide.Collider, pa rigid.Pose, b collide.Collider, pb rigid.Pose) bool {
	sa, sb := shapeOf(a), shapeOf(b)
	if sa.Kind > sb.Kind {
		sa, pa, sb, pb = sb, pb, sa, pa
	}
	var m contact.Manifold
	contact.Collide(&m, &sa, pa, &sb, pb, margin)
	return m.Count > 0
}

func (w *World) findContacts(worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		t := &w.touches[i]
		if !t.renew {
			continue
		}
		a, b := w.Body(t.a), w.Body(t.b)
		turning := float32(a.Angular.Len()*a.lever) + float32(b.Angular.Len()*b.lever)
		within := margin + float32((a.Linear.Sub(b.Linear).Len()+turning)*w.dt)
		if b.shape.Kind != contact.Mesh {
			contact.Collide(&t.Manifold, &a.shape, a.Pose, &b.shape, b.Pose, within)
			w.inherit(t)
			continue
		}
		for k, m := range w.workers[worker].collideMesh(a, b, within) {
			w.touches[i+k].Manifold = m
			w.inherit(&w.touches[i+k])
		}
	}
}

func (wk *worker) collideMesh(a, mesh *Body, within float32) []contact.Manifold {
	scale := mesh.Def.Scale
	local := mesh.Pose.Inverse().Mul(a.Pose)
	box, shrink := a.shape.Bounds(local).Grow(within), geom.V3(1/scale.X, 1/scale.Y, 1/scale.Z)
	var err error
	wk.corners, err = mesh.Def.Collider.AppendTriangles(wk.corners[:0], geom.BoxOf(box.Min.Mul(shrink), box.Max.Mul(shrink)))
	if err != nil {
		return nil // it has left the range of coordinates
	}
	var turn rigid.Mat
	turn.SetRotation(mesh.Pose.Rotation)
	place := func(v geom.Vec3) geom.Vec3 { return turn.Mul(v.Mul(scale).Sub(local.Position)) }
	wk.triangles = wk.triangles[:0]
	for _, t := range wk.corners {
		wk.triangles = append(wk.triangles, contact.Triangle{place(t.A), place(t.B), place(t.C)})
	}
	return wk.mesher.Collide(&a.shape, a.Pose.Rotation, wk.triangles, within)
}

// inherit starts t from the impulses of the last step. Points are matched by
// place, not by the features that made them, which lets an impulse follow a body
// from one triangle to the next.
func (w *World) inherit(t *touch) {
	if t.from == nowhere || t.Count == 0 {
		return
	}
	var old *touch
	likeness := float32(0.9)
	for i := int(t.from); i < len(w.previous) && w.previous[i].key == t.key; i++ {
		if o := &w.previous[i]; o.Count > 0 && o.Normal.Dot(t.Normal) > likeness {
			old, likeness = o, o.Normal.Dot(t.Normal)
		}
	}
	if old == nil {
		return
	}
	t.Rolling = old.Rolling
	near := float32(0.25 * w.Body(t.a).shape.Extent())
	for i, was := range old.Points[:old.Count] {
		heir, nearest := nowhere, near*near
		for j, p := range t.Points[:t.Count] {
			if d := p.Offset.Sub(was.Offset); d.Dot(d) < nearest {
				heir, nearest = j, d.Dot(d)
			}
		}
		if heir != nowhere {
			t.Impulses[heir] = t.Impulses[heir].Add(old.Impulses[i])
		}
	}
}

// surface returns how two bodies act on each other.
func surface(a, b *Body) solver.Surface {
	sa, sb := &a.Def.Surface, &b.Def.Surface
	return solver.Surface{
		Friction:    geom.Sqrt(sa.Friction * sb.Friction),
		Restitution: max(sa.Restitution, sb.Restitution),
		Rolling:     float32(max(sa.Rolling, sb.Rolling) * max(a.shape.Radius, b.shape.Radius)),
	}
}
