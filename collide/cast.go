package collide

import (
	"math"
	"math/bits"

	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
)

// A cast takes one ray through the world's tree and on into each body that it
// meets, in that body's own space. The direction is transformed but not
// normalised, so a distance means the same in every space.
type cast struct {
	goal    goal
	collect Collector

	limit   float32
	found   bool
	closest contact
}

type goal uint8

const (
	findAny goal = iota
	findClosest
	collectHits
)

// A contact is a Hit before the work of describing it, which most never need.
type contact struct {
	distance       float32
	body, triangle int32
	packet, lane   int32
	u, v           float32
	normal         geom.Vec3 // of a convex shape, in its own space
}

func (k *contact) before(other *contact) bool {
	if k.distance != other.distance {
		return k.distance < other.distance
	}
	if k.body != other.body {
		return k.body < other.body
	}
	return k.triangle < other.triangle
}

// faceNormal returns a normal of the triangle that was hit, in its body's space.
func (k *contact) faceNormal(w *World) geom.Vec3 {
	packet, lane := &w.bodies[k.body].tree().packets[k.packet], int(k.lane)%bvh.Width
	a := packet.Corner(lane, 0)
	return packet.Corner(lane, 1).Sub(a).Cross(packet.Corner(lane, 2).Sub(a))
}

func (k *contact) describe(h *Hit, w *World, ray *Ray) {
	p, normal := &w.bodies[k.body], k.normal
	if k.triangle >= 0 {
		normal = k.faceNormal(w)
	}
	h.Body, h.ID, h.Layers = int(k.body), p.ID, p.Layers
	h.Distance = k.distance
	h.Point = ray.Origin.AddScaled(ray.Direction, k.distance)
	h.Normal = p.worldNormal(normal)
	h.Triangle, h.U, h.V = int(k.triangle), k.u, k.v
}

func (c *cast) run(w *World, ray *Ray) error {
	w.mustBeBuilt()
	if !ray.valid() {
		return ray.fault()
	}
	c.limit = min(ray.Length, math.MaxFloat32)
	for _, i := range w.outside {
		if !c.body(w, ray, i) {
			return nil
		}
	}
	if len(w.nodes) > 0 {
		c.tree(w, ray)
	}
	return nil
}

func (c *cast) tree(w *World, ray *Ray) {
	var walk bvh.RayWalk
	// The boxes have slack for their own size; this adds it for the origin's.
	walk.Start(ray.Origin, ray.Direction, c.limit, float32(bvh.Reach(ray.Origin)*(worldSlack/bvh.Slack)))
	for {
		i, ok := walk.NextLeaf(w.nodes)
		if !ok || !c.body(w, ray, int32(i)) {
			return
		}
		walk.Limit = c.limit
	}
}

// body casts against one body. Like mesh and offer, it reports whether to go on.
func (c *cast) body(w *World, ray *Ray, i int32) bool {
	p := &w.bodies[i]
	if p.Layers&ray.Ignore != 0 {
		return true
	}
	origin, dir := ray.Origin.Sub(p.Transform.Translation), ray.Direction
	if !p.shifted {
		origin, dir = p.localDir(origin), p.localDir(dir)
		if !bvh.Within(origin, bvh.MaxCoordinate) {
			return true // the body is far below the precision of the ray
		}
	}
	switch p.kind {
	case KindMesh:
		return c.mesh(w, ray, i, origin, dir)
	case KindHull:
		return c.hull(w, ray, i, origin, dir)
	}
	distance, normal := p.Collider.hitConvex(origin, dir)
	if distance >= 0 && distance <= c.limit {
		return c.offer(w, ray, &contact{distance: geom.Abs(distance), body: i, triangle: -1, normal: normal})
	}
	return true
}

func (c *cast) mesh(w *World, ray *Ray, body int32, origin, dir geom.Vec3) bool {
	t := w.bodies[body].tree()
	var walk bvh.RayWalk
	walk.Start(origin, dir, c.limit, t.reach)
	for {
		packet, lanes := walk.NextPacket(t.nodes, t.packets)
		if lanes == 0 {
			return true
		}
		if c.goal == findAny {
			c.found = true
			return false
		}
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) % bvh.Width
			k := contact{distance: walk.Distance(lane), body: body, packet: int32(packet), lane: int32(lane)}
			k.triangle = int32(t.packets[packet].ID[lane])
			k.u, k.v = walk.Weights(lane)
			if k.distance <= c.limit && !c.offer(w, ray, &k) {
				return false
			}
		}
		walk.Limit = c.limit
	}
}

// hull offers the nearest of a hull's triangles, as a hit on the whole.
func (c *cast) hull(w *World, ray *Ray, body int32, origin, dir geom.Vec3) bool {
	surface := cast{goal: findClosest, limit: c.limit}
	surface.mesh(w, ray, body, origin, dir)
	if !surface.found {
		return true
	}
	k := &surface.closest
	return c.offer(w, ray, &contact{distance: k.distance, body: body, triangle: -1, normal: k.faceNormal(w)})
}

func (c *cast) offer(w *World, ray *Ray, k *contact) bool {
	switch c.goal {
	case findAny:
		c.found = true
		return false
	case findClosest:
		if !c.found || k.before(&c.closest) {
			c.found = true
			c.closest = *k
			c.limit = k.distance
		}
		return true
	}
	var h Hit
	k.describe(&h, w, ray)
	verdict := c.collect(h)
	if verdict == Clip {
		c.limit = k.distance
	}
	return verdict != Stop
}
