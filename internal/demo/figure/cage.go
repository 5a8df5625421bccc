package figure

import (
	"cmp"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
)

// A cage is a closed surface of quads. Subdividing it smooths the shape and the
// bone weights together, so a coarse one is enough to describe a body.
type cage struct {
	points []point
	quads  []quad
}

type point struct {
	at      geom.Vec3
	weights [Bones]float32
}

type quad struct {
	corners [4]int // counter-clockwise
	color   geom.Vec3
}

// plus returns p + q*w.
func (p point) plus(q point, w float32) point {
	p.at = p.at.AddScaled(q.at, w)
	for b := range p.weights {
		p.weights[b] += float32(q.weights[b] * w)
	}
	return p
}

func (c *cage) add(p point) int {
	c.points = append(c.points, p)
	return len(c.points) - 1
}

// face adds a quad whose corners are in the order that suits the left side.
func (c *cage) face(s side, color geom.Vec3, corners ...int) {
	if s == rightSide {
		slices.Reverse(corners)
	}
	c.quads = append(c.quads, quad{[4]int(corners), color})
}

// subdivide returns c after one step of Catmull-Clark subdivision.
func (c *cage) subdivide() *cage {
	valence := make([]float32, len(c.points))
	for _, q := range c.quads {
		for _, v := range q.corners {
			valence[v]++
		}
	}
	out := &cage{points: make([]point, len(c.points))}
	for v, n := range valence {
		out.points[v] = point{}.plus(c.points[v], (n-2)/max(n, 1))
	}
	edges := map[[2]int]int{}
	for _, q := range c.quads {
		var centre point
		for _, v := range q.corners {
			centre = centre.plus(c.points[v], 0.25)
		}
		// Each edge is met once from each of its two quads, in opposite directions,
		// so each visit adds half of what the edge contributes.
		var halfway [4]int
		for i, v := range q.corners {
			next := q.corners[(i+1)%4]
			key := [2]int{min(v, next), max(v, next)}
			if _, ok := edges[key]; !ok {
				edges[key] = out.add(point{})
			}
			halfway[i] = edges[key]
			out.points[halfway[i]] = out.points[halfway[i]].plus(c.points[v], 0.25).plus(centre, 0.25)
			w := 1 / (valence[v] * valence[v])
			out.points[v] = out.points[v].plus(c.points[next], w).plus(centre, w)
		}
		middle := out.add(centre)
		for i, v := range q.corners {
			out.quads = append(out.quads, quad{[4]int{v, halfway[i], middle, halfway[(i+3)%4]}, q.color})
		}
	}
	return out
}

// primitive triangulates c. A point where colours meet becomes one vertex for each.
func (c *cage) primitive() gltf.Primitive {
	normals := make([]geom.Vec3, len(c.points))
	for _, q := range c.quads {
		at := func(i int) geom.Vec3 { return c.points[q.corners[i]].at }
		area := at(2).Sub(at(0)).Cross(at(3).Sub(at(1)))
		for _, v := range q.corners {
			normals[v] = normals[v].Add(area)
		}
	}
	type key struct {
		point int
		color geom.Vec3
	}
	var p gltf.Primitive
	vertices := map[key]uint32{}
	for _, q := range c.quads {
		for _, corner := range [...]int{0, 1, 2, 0, 2, 3} {
			k := key{q.corners[corner], q.color}
			if _, ok := vertices[k]; !ok {
				vertices[k] = uint32(len(p.Positions))
				p.Positions = append(p.Positions, c.points[k.point].at)
				p.Normals = append(p.Normals, normals[k.point].Normalize())
				p.Colors = append(p.Colors, k.color.Vec4(1))
				p.Influences = append(p.Influences, c.points[k.point].strongest()...)
			}
			p.Indices = append(p.Indices, vertices[k])
		}
	}
	return p
}

// strongest returns the four bones with the most weight, scaled to sum to 1.
func (p *point) strongest() []geom.Influence {
	all := make([]geom.Influence, Bones)
	for b, w := range p.weights {
		all[b] = geom.Influence{Joint: uint32(b), Weight: w}
	}
	slices.SortStableFunc(all, func(a, b geom.Influence) int { return cmp.Compare(b.Weight, a.Weight) })
	sum := all[0].Weight + all[1].Weight + all[2].Weight + all[3].Weight
	for i := range 4 {
		all[i].Weight /= sum
	}
	return all[:4]
}
