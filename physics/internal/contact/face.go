package contact

import "github.com/weft/weft/geom"

// The faces of a solid are numbered. Those of a Box and a triangle come in
// opposite pairs, so face 2i looks along axis i and face 2i+1 against it.

// A halfSpace is the points x for which x·normal ≤ offset.
type halfSpace struct {
	normal geom.Vec3
	offset float32
}

// height returns how far p is outside h.
func (h halfSpace) height(p geom.Vec3) float32 { return p.Dot(h.normal) - h.offset }

func (s *solid) faceCount() int {
	switch s.kind {
	case Box:
		return 6
	case Hull:
		return len(s.hull.Faces)
	case Plane:
		return 1
	case triangle:
		return 2
	default:
		return 0
	}
}

// plane returns what lies behind a face.
func (s *solid) plane(face int) halfSpace {
	normal, depth := s.axes[1], float32(0)
	switch s.kind {
	case Hull:
		f := &s.hull.Faces[face]
		normal = s.worldDir(f.Normal)
		return halfSpace{normal, s.origin.Dot(normal) + f.Offset}
	case Box:
		normal, depth = s.axes[face/2], s.half[face/2]
	default:
	}
	if face%2 == 1 {
		normal = normal.Neg()
	}
	return halfSpace{normal, s.origin.Dot(normal) + depth}
}

// facing returns the face that looks most nearly along n, of those that have the
// point which is farthest that way.
func (s *solid) facing(n geom.Vec3) int {
	switch s.kind {
	case Box:
		d := s.localDir(n)
		axis, along := 0, d.X
		if geom.Abs(d.Y) > geom.Abs(along) {
			axis, along = 1, d.Y
		}
		if geom.Abs(d.Z) > geom.Abs(along) {
			axis, along = 2, d.Z
		}
		return faceOf(axis, along)
	case Hull:
		return s.facingOfHull(s.localDir(n))
	case triangle:
		return faceOf(0, s.axes[1].Dot(n))
	default:
		return 0
	}
}

func faceOf(axis int, sign float32) int {
	if sign < 0 {
		return 2*axis + 1
	}
	return 2 * axis
}

func (s *solid) facingOfHull(n geom.Vec3) int {
	tip := s.hull.Support(n)
	face, top := 0, float32(-2)
	for i := range s.hull.Faces {
		f := &s.hull.Faces[i]
		if along := f.Normal.Dot(n); along > top && f.Offset-tip.Dot(f.Normal) < slack {
			face, top = i, along
		}
	}
	return face
}

// outline sets g to a face of any solid but a Plane.
func (s *solid) outline(g *polygon, face int) {
	g.count = 0
	switch s.kind {
	case Box:
		i := face / 2
		j, k := (i+1)%3, (i+2)%3
		out, u, v := s.axes[i].Scale(s.half[i]), s.axes[j].Scale(s.half[j]), s.axes[k].Scale(s.half[k])
		if face%2 == 1 {
			out, v = out.Neg(), v.Neg()
		}
		middle := s.origin.Add(out)
		g.add(middle.Add(u).Add(v), 0)
		g.add(middle.Sub(u).Add(v), 1)
		g.add(middle.Sub(u).Sub(v), 2)
		g.add(middle.Add(u).Sub(v), 3)
	case Hull:
		// Of a face that is nearly a disc, some of the corners will do.
		corners := s.hull.Faces[face].Corners
		count := min(len(corners), maxSides)
		for i := range count {
			g.add(s.origin.Add(s.worldDir(corners[i*len(corners)/count])), uint8(i))
		}
	default:
		g.add(s.corners[0], 0)
		g.add(s.corners[1+face], 1)
		g.add(s.corners[2-face], 2)
	}
}

// A window is the prism over a face, as the half-spaces of its sides.
type window struct {
	sides   [maxSides]halfSpace
	outline polygon
}

// of returns the sides of a face, valid until the next call. A Plane has none.
func (w *window) of(s *solid, face int) []halfSpace {
	switch s.kind {
	case Plane:
		return nil
	case Box:
		for side := range 2 {
			axis := (face/2 + 1 + side) % 3
			along, middle := s.axes[axis], s.origin.Dot(s.axes[axis])
			w.sides[2*side] = halfSpace{along, s.half[axis] + middle}
			w.sides[2*side+1] = halfSpace{along.Neg(), s.half[axis] - middle}
		}
		return w.sides[:4]
	default:
	}
	g, normal := &w.outline, s.plane(face).normal
	s.outline(g, face)
	from := g.corners[g.count-1].at
	for i, to := range g.corners[:g.count] {
		outward := to.at.Sub(from).Cross(normal).Normalize()
		w.sides[i] = halfSpace{outward, from.Dot(outward)}
		from = to.at
	}
	return w.sides[:g.count]
}
