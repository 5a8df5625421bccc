package collide

import (
	"github.com/weft/weft/collide/internal/bvh"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

// A sweep takes a probe through the world's tree and on into each mesh that it
// meets. A moving box touches another just where the ray from its centre meets
// the other grown by its size, so the trees are walked as for a ray, near to far.
type sweep struct {
	move geom.Vec3
	// still means that the probe looks for what is within margin of where it stands.
	still  bool
	margin float32

	shape        convex.Shape
	centre, half geom.Vec3 // of the probe's bounds, with the margin
	ignore       Layers
	limit        float32
}

func (s *sweep) run(w *World, probe *Probe, collect Collector) error {
	w.mustBeBuilt()
	var p placed
	if err := probe.place(&p); err != nil {
		return err
	}
	s.shape = p.convex()
	s.ignore = probe.Ignore
	s.limit = 1
	bounds := p.leafBox().Grow(s.margin)
	s.centre, s.half = bounds.Center(), bounds.Size().Scale(0.5)
	for _, i := range w.outside {
		if !s.body(w, int(i), collect) {
			return nil
		}
	}
	var walk bvh.RayWalk
	walk.StartBox(s.centre, s.half, s.move, s.limit, 0)
	for {
		i, ok := walk.NextLeaf(w.nodes)
		if !ok || !s.body(w, i, collect) {
			return nil
		}
		walk.Limit = s.limit
	}
}

// body tests one body. Like the methods below, it reports whether to go on.
func (s *sweep) body(w *World, i int, collect Collector) bool {
	p := &w.bodies[i]
	if p.Layers&s.ignore != 0 || p.kind == KindNone {
		return true
	}
	hit := Hit{Body: i, ID: p.ID, Layers: p.Layers, Triangle: -1}
	if p.kind == KindPlane {
		return s.plane(p, &hit, collect)
	}
	shape := p.convex()
	if p.kind == KindMesh {
		return s.mesh(p, &shape, &hit, collect)
	}
	return s.convex(&shape, &hit, collect)
}

func (s *sweep) mesh(p *placed, shape *convex.Shape, hit *Hit, collect Collector) bool {
	centre, move := p.localDir(s.centre.Sub(p.Transform.Translation)), p.localDir(s.move)
	half := geom.V3(p.inverse[0].Abs().Dot(s.half), p.inverse[1].Abs().Dot(s.half), p.inverse[2].Abs().Dot(s.half))
	if !bvh.Within(centre, bvh.MaxCoordinate) {
		return true // the body is far below the precision of the probe
	}
	t := p.tree()
	rounding := float32((bvh.Reach(centre) + bvh.Reach(move) + t.reach) * worldSlack)
	var walk bvh.RayWalk
	walk.StartBox(centre, half, move, s.limit, t.reach)
	for {
		leaf, ok := walk.NextLeaf(t.nodes)
		if !ok {
			return true
		}
		path := geom.BoxOf(centre, centre.AddScaled(move, s.limit)).Grow(rounding)
		path = geom.Box{Min: path.Min.Sub(half), Max: path.Max.Add(half)}
		packet := &t.packets[leaf]
		for lane, id := range &packet.ID {
			a, b, c := packet.Corner(lane, 0), packet.Corner(lane, 1), packet.Corner(lane, 2)
			if id == bvh.Unused || !path.Overlaps(boxOf(a, b, c)) {
				continue
			}
			shape.SetTriangle(a, b, c)
			hit.Triangle = int(id)
			if !s.convex(shape, hit, collect) {
				return false
			}
		}
		walk.Limit = s.limit
	}
}

func (s *sweep) convex(shape *convex.Shape, hit *Hit, collect Collector) bool {
	if s.still {
		at := convex.Separate(&s.shape, shape)
		return at.Distance > s.margin || s.offer(at.Distance, at, hit, collect)
	}
	t, at, ok := convex.Cast(&s.shape, shape, s.move, s.limit)
	return !ok || s.offer(t, at, hit, collect)
}

func (s *sweep) plane(p *placed, hit *Hit, collect Collector) bool {
	at := convex.OverPlane(&s.shape, p.Transform.Translation, p.worldNormal(geom.Vec3{Y: 1}))
	switch {
	case s.still:
		return at.Distance > s.margin || s.offer(at.Distance, at, hit, collect)
	case at.Distance <= 0:
		return s.offer(0, at, hit, collect)
	}
	t := at.Distance / -s.move.Dot(at.Normal)
	if t < 0 || t > s.limit {
		return true
	}
	at.Point = at.Point.AddScaled(at.Normal, at.Distance).AddScaled(s.move, t)
	return s.offer(t, at, hit, collect)
}

func (s *sweep) offer(distance float32, at convex.Separation, hit *Hit, collect Collector) bool {
	hit.Distance, hit.Point, hit.Normal = distance, at.Point, at.Normal
	verdict := collect(*hit)
	if verdict == Clip {
		s.limit = distance
	}
	return verdict != Stop
}
