package collide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// A Ray is the points Origin + t*Direction for t from 0 to Length, both
// included. It hits surfaces from either side: a ray that starts inside a
// sphere, capsule, box or hull hits it on the way out.
type Ray struct {
	Origin geom.Vec3
	// Direction need not be of unit length. Length and distances are multiples of it.
	Direction geom.Vec3
	// Length must be positive. [math.MaxFloat32] or infinity sets no limit.
	Length float32
	// Ignore leaves out the bodies that are on any of these layers.
	Ignore Layers
}

func (r *Ray) valid() bool {
	reach := bvh.Reach(r.Direction)
	return bvh.Within(r.Origin, maxPosition) && reach >= minSize && reach <= maxSize && r.Length > 0
}

// fault explains why a ray is not valid.
func (r *Ray) fault() error {
	switch {
	case !bvh.Within(r.Origin, maxPosition):
		return fmt.Errorf("collide: ray starts at %v; it must be finite and within %g of the origin", r.Origin, maxPosition)
	case !(r.Length > 0):
		return fmt.Errorf("collide: ray has Length %v; it must be positive, or math.MaxFloat32 for no limit", r.Length)
	}
	return fmt.Errorf("collide: ray has direction %v; it must be finite, with its largest part from %g to %g in size", r.Direction, minSize, maxSize)
}

// A Hit is a place where a ray crosses a body's surface, or a [Probe] meets it.
type Hit struct {
	// Body is the body's number in the world, or -1 if nothing was hit.
	Body int
	// ID and Layers are the body's.
	ID     uint64
	Layers Layers
	// Distance is how far along the ray Point is, in multiples of its direction.
	Distance float32
	Point    geom.Vec3
	// Normal is of unit length and points out of the shape, or to the side from
	// which a triangle runs counter-clockwise in its mesh, wherever the ray came from.
	Normal geom.Vec3
	// Triangle is the triangle's index in a mesh, and -1 for other shapes.
	Triangle int
	// U and V are the weights of the triangle's second and third corners at Point.
	U, V float32
}

var noHit = Hit{Body: -1, Triangle: -1}

// compareHits orders hits by distance. Ties go by number, so that no result
// depends on the shape of a tree.
func compareHits(a, b *Hit) int {
	switch {
	case a.Distance < b.Distance:
		return -1
	case a.Distance > b.Distance:
		return 1
	}
	return cmp.Or(cmp.Compare(a.Body, b.Body), cmp.Compare(a.Triangle, b.Triangle))
}

// A Collector is given the hits of a ray, roughly but not strictly from near
// to far, and says how to go on. It may query the world, but not change it.
type Collector func(Hit) Verdict

// A Verdict is a [Collector]'s answer to a hit.
type Verdict uint8

const (
	// Continue goes on with the whole ray.
	Continue Verdict = iota
	// Clip goes on, but only with hits that are no farther than this one.
	Clip
	// Stop ends the cast.
	Stop
)

// Cast passes the ray's hits to collect: one for each triangle, and one for
// each other shape. A ray through an edge hits each triangle that shares it.
// The only error, here and in the other casts, is an invalid ray.
func (w *World) Cast(ray Ray, collect Collector) error {
	if collect == nil {
		panic("collide: Cast with a nil Collector: pass one, or use Any or Closest")
	}
	c := cast{goal: collectHits, collect: collect}
	return c.run(w, &ray)
}

// Any reports whether the ray hits anything. It is the quickest cast.
func (w *World) Any(ray Ray) (bool, error) {
	c := cast{goal: findAny}
	err := c.run(w, &ray)
	return c.found, err
}

// Closest returns the nearest hit, if there is one. Of equally near hits it
// returns the one with the lowest body number, and then triangle index.
func (w *World) Closest(ray Ray) (hit Hit, ok bool, err error) {
	c := cast{goal: findClosest}
	if err := c.run(w, &ray); !c.found {
		return noHit, false, err
	}
	c.closest.describe(&hit, w, &ray)
	return hit, true, nil
}

// AppendHits appends all the hits that [World.Cast] finds, nearest first.
func (w *World) AppendHits(dst []Hit, ray Ray) ([]Hit, error) {
	start := len(dst)
	err := w.Cast(ray, func(h Hit) Verdict {
		dst = append(dst, h)
		return Continue
	})
	slices.SortFunc(dst[start:], func(a, b Hit) int { return compareHits(&a, &b) })
	return dst, err
}
