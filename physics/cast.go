package physics

import (
	"cmp"
	"slices"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A Hit is a place where a ray crosses a body's surface, or a probe meets it. Its
// fields mean what those of a [collide.Hit] do.
type Hit struct {
	Entity        ecs.Entity
	Distance      float32
	Point, Normal geom.Vec3
	Triangle      int
}

func hitOf(h collide.Hit) Hit {
	return Hit{ecs.Entity(h.ID), h.Distance, h.Point, h.Normal, h.Triangle}
}

// Closest returns the nearest hit of a ray, if there is one. The only error, here
// and in the other casts, is an invalid ray.
func (w *World) Closest(ray collide.Ray) (hit Hit, ok bool, err error) {
	for _, tree := range w.sim.Trees() {
		h, found, err := tree.Closest(ray)
		if err != nil {
			return Hit{}, false, err
		}
		if found && (!ok || h.Distance < hit.Distance) {
			hit, ok = hitOf(h), true
		}
	}
	return hit, ok, nil
}

// Any reports whether a ray hits anything. It is the quickest cast.
func (w *World) Any(ray collide.Ray) (bool, error) {
	for _, tree := range w.sim.Trees() {
		if found, err := tree.Any(ray); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// AppendHits appends all the hits of a ray, nearest first.
func (w *World) AppendHits(dst []Hit, ray collide.Ray) ([]Hit, error) {
	start := len(dst)
	for _, tree := range w.sim.Trees() {
		err := tree.Cast(ray, func(h collide.Hit) collide.Verdict {
			dst = append(dst, hitOf(h))
			return collide.Continue
		})
		if err != nil {
			return dst, err
		}
	}
	slices.SortFunc(dst[start:], compareHits)
	return dst, nil
}

func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Triangle, b.Triangle))
}

// Sweep moves a probe without turning it, and returns the first hit, if there is
// one. Its Distance is a fraction of the move, and 0 for a body that the probe
// starts in. The only error is an invalid argument.
func (w *World) Sweep(probe collide.Probe, move geom.Vec3) (hit Hit, ok bool, err error) {
	for _, tree := range w.sim.Trees() {
		h, found, err := tree.Sweep(probe, move)
		if err != nil {
			return Hit{}, false, err
		}
		if found && (!ok || h.Distance < hit.Distance) {
			hit, ok = hitOf(h), true
		}
	}
	return hit, ok, nil
}

// AppendTouching appends a hit for each triangle, and each other shape, that is
// within margin of a probe, nearest first. Its Distance is the gap between them,
// which is negative if they overlap. The only error is an invalid argument.
func (w *World) AppendTouching(dst []Hit, probe collide.Probe, margin float32) ([]Hit, error) {
	start := len(dst)
	var few [32]collide.Hit // spares small queries an allocation
	for _, tree := range w.sim.Trees() {
		found, err := tree.AppendTouching(few[:0], probe, margin)
		if err != nil {
			return dst, err
		}
		for _, h := range found {
			dst = append(dst, hitOf(h))
		}
	}
	slices.SortFunc(dst[start:], compareHits)
	return dst, nil
}

// AppendOverlaps appends, in order, the entities whose bounds touch a box and
// that are on none of the ignored layers. The only error is an invalid box.
func (w *World) AppendOverlaps(dst []ecs.Entity, box geom.Box, ignore collide.Layers) ([]ecs.Entity, error) {
	start := len(dst)
	var few [64]int // spares small queries an allocation
	for _, tree := range w.sim.Trees() {
		found, err := tree.AppendOverlaps(few[:0], box, ignore)
		if err != nil {
			return dst, err
		}
		for _, i := range found {
			dst = append(dst, ecs.Entity(tree.Body(i).ID))
		}
	}
	slices.Sort(dst[start:])
	return dst, nil
}
