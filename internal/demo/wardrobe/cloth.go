package wardrobe

import (
	"cmp"
	"slices"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/skin"
)

// A cloth is triangles that are cut from the figure's own surface and then lifted off it.
// They keep its bone weights, so they bend exactly as the skin below does.
type cloth [][3]stitch

// A stitch is a corner of a triangle of cloth.
type stitch struct {
	at, normal geom.Vec3 // on the skin
	weights    [figure.Bones]float32
	color      geom.Vec3
	tucked     bool // it stays on the skin, to close a hem
}

// A field is positive on the side of a cut that is kept.
type field func(*stitch) float32

func (f field) not() field { return func(s *stitch) float32 { return -f(s) } }

// bodySurface returns the figure's skin.
func bodySurface() (c cloth) {
	body := figure.New().Nodes[figure.Bones].Mesh.Primitives[0]
	for t := range slices.Chunk(body.Indices, 3) {
		var corners [3]stitch
		for i, v := range t {
			corners[i] = stitch{at: body.Positions[v], normal: body.Normals[v]}
			for _, in := range body.Influences[4*v:][:4] {
				corners[i].weights[in.Joint] += in.Weight
			}
		}
		c = append(c, corners)
	}
	return c
}

// cut returns the part of c on which all the fields are positive.
func (c cloth) cut(fields ...field) cloth {
	for _, f := range fields {
		c = c.clip(f, false)
	}
	return c
}

// hem is cut, and closes each new edge with a strip that leads down to the skin.
func (c cloth) hem(fields ...field) cloth {
	for _, f := range fields {
		c = c.clip(f, true)
	}
	return c
}

// clip returns the part of c on which f is positive.
func (c cloth) clip(f field, hem bool) cloth {
	kept := make(cloth, 0, len(c))
	for i := range c {
		t := &c[i]
		if sides := [3]float32{f(&t[0]), f(&t[1]), f(&t[2])}; min(sides[0], sides[1], sides[2]) > 0 {
			kept = append(kept, *t)
		} else if max(sides[0], sides[1], sides[2]) > 0 {
			kept = kept.appendPart(t, sides, hem)
		}
	}
	return kept
}

// appendPart appends the positive part of a triangle that a cut crosses.
func (c cloth) appendPart(t *[3]stitch, sides [3]float32, hem bool) cloth {
	polygon := make([]stitch, 0, 4)
	var out, in stitch // where the outline leaves the kept side, and where it returns
	for i := range t {
		a, b := &t[i], &t[(i+1)%3]
		switch fa, fb := sides[i], sides[(i+1)%3]; {
		case fa > 0 && fb > 0:
			polygon = append(polygon, *a)
		case fa > 0:
			out = between(a, b, fa/(fa-fb))
			polygon = append(polygon, *a, out)
		case fb > 0: // from the kept end, so that both triangles of an edge get the same bits
			in = between(b, a, fb/(fb-fa))
			polygon = append(polygon, in)
		}
	}
	for i := 2; i < len(polygon); i++ {
		c = append(c, [3]stitch{polygon[0], polygon[i-1], polygon[i]})
	}
	if hem {
		under := func(s stitch) stitch { s.tucked = true; return s }
		c = append(c, [3]stitch{in, out, under(out)}, [3]stitch{in, under(out), under(in)})
	}
	return c
}

func between(a, b *stitch, t float32) stitch {
	s := stitch{at: a.at.Lerp(b.at, t), normal: a.normal.Lerp(b.normal, t).Normalize(), color: a.color, tucked: a.tucked && b.tucked}
	for i, w := range a.weights {
		s.weights[i] = w + float32((b.weights[i]-w)*t)
	}
	return s
}

// dyed returns c in one colour.
func (c cloth) dyed(color geom.Vec3) cloth {
	c = slices.Clone(c)
	for i := range c {
		c[i][0].color, c[i][1].color, c[i][2].color = color, color, color
	}
	return c
}

// patched returns c with a colour where all the fields are positive.
func (c cloth) patched(color geom.Vec3, fields ...field) (out cloth) {
	for _, f := range fields {
		out = append(out, c.cut(f.not())...)
		c = c.cut(f)
	}
	return append(out, c.dyed(color)...)
}

// lifted returns c at a height above the skin.
func (c cloth) lifted(height field) cloth {
	c = slices.Clone(c)
	for i := range c {
		for k := range c[i] {
			if s := &c[i][k]; s.tucked {
				s.color = s.color.Scale(0.5)
			} else {
				s.at = s.at.AddScaled(s.normal, height(s))
			}
		}
	}
	return c
}

// sew joins pieces of cloth into a mesh whose joints are the figure's bones.
func sew(pieces ...cloth) (d skin.MeshData) {
	type key struct{ at, color geom.Vec3 }
	vertices := map[key]uint32{}
	for _, t := range slices.Concat(pieces...) {
		for _, s := range t {
			k := key{s.at, s.color}
			if _, ok := vertices[k]; !ok {
				vertices[k] = uint32(len(d.Positions))
				d.Positions = append(d.Positions, s.at)
				d.Normals = append(d.Normals, s.normal)
				d.Colors = append(d.Colors, s.color.Vec4(1))
				d.Influences = append(d.Influences, s.strongest()...)
			}
			d.Indices = append(d.Indices, vertices[k])
		}
	}
	return d
}

// strongest returns the four bones with the most weight.
func (s *stitch) strongest() []geom.Influence {
	all := make([]geom.Influence, 4, 12)
	for b, w := range s.weights {
		if w > 0 {
			all = append(all, geom.Influence{Joint: uint32(b), Weight: w})
		}
	}
	slices.SortStableFunc(all, func(a, b geom.Influence) int { return cmp.Compare(b.Weight, a.Weight) })
	return all[:4]
}
