package convex

import (
	"cmp"
	"slices"

	"github.com/weft/weft/geom"
)

// A Polyhedron is a convex hull whose coplanar triangles are merged into faces, so
// that it can rest on the whole of one. It is immutable.
type Polyhedron struct {
	Vertices []geom.Vec3
	Faces    []Face

	Volume float32
	Centre geom.Vec3 // of mass
	// Inertia is the tensor about the centre, for a mass of 1.
	Inertia [3]geom.Vec3
}

// A Face is the part of the plane x·Normal = Offset that lies within its corners.
type Face struct {
	Normal  geom.Vec3 // outward
	Offset  float32
	Corners []geom.Vec3 // counter-clockwise, seen from outside
}

// NewPolyhedron returns the polyhedron that the triangles of a hull enclose,
// whichever way they are wound.
func NewPolyhedron(triangles [][3]geom.Vec3) *Polyhedron {
	p := &Polyhedron{}
	for _, t := range triangles {
		for _, v := range t {
			if !slices.Contains(p.Vertices, v) {
				p.Vertices = append(p.Vertices, v)
			}
		}
	}
	p.weigh(triangles)

	// Large triangles go first: the normal of a sliver is mostly rounding.
	triangles = slices.Clone(triangles)
	slices.SortStableFunc(triangles, func(a, b [3]geom.Vec3) int { return cmp.Compare(areaOf(b).len(), areaOf(a).len()) })
	tolerance := float32(2 * flatness * widen(geom.BoxOf(p.Vertices...).Size()).len() / gridSize)
	for _, t := range triangles {
		normal := areaOf(t).unit().narrow()
		if normal.Dot(t[0].Sub(p.Centre)) < 0 {
			normal = normal.Neg()
		}
		covers := func(f Face) bool {
			return f.Normal.Dot(normal) > -0.5 && f.holds(t[0], tolerance) && f.holds(t[1], tolerance) && f.holds(t[2], tolerance)
		}
		if normal != (geom.Vec3{}) && !slices.ContainsFunc(p.Faces, covers) {
			p.addFace(normal, t, tolerance)
		}
	}
	return p
}

// areaOf returns a triangle's normal, as long as twice its area.
func areaOf(t [3]geom.Vec3) vec {
	return widen(t[1]).sub(widen(t[0])).cross(widen(t[2]).sub(widen(t[0])))
}

func (f *Face) holds(v geom.Vec3, tolerance float32) bool {
	return geom.Abs(v.Dot(f.Normal)-f.Offset) <= tolerance
}

// addFace adds the face that a triangle is part of.
func (p *Polyhedron) addFace(normal geom.Vec3, t [3]geom.Vec3, tolerance float32) {
	f := Face{Normal: normal, Offset: normal.Dot(t[0])}
	for _, v := range p.Vertices {
		if f.holds(v, tolerance) || slices.Contains(t[:], v) {
			f.Corners = append(f.Corners, v)
		}
	}
	middle := t[0].Add(t[1]).Add(t[2]).Scale(1.0 / 3)
	x := normal.Perpendicular()
	y := normal.Cross(x)
	angle := func(v geom.Vec3) float32 { return geom.Atan2(v.Sub(middle).Dot(y), v.Sub(middle).Dot(x)) }
	slices.SortStableFunc(f.Corners, func(a, b geom.Vec3) int { return cmp.Compare(angle(a), angle(b)) })
	// A vertex in the middle of the face, or of an edge, is no corner.
	for i := 0; i < len(f.Corners) && len(f.Corners) > 3; {
		n := len(f.Corners)
		before, after := f.Corners[(i+n-1)%n], f.Corners[(i+1)%n]
		if f.Corners[i].Sub(before).Dot(after.Sub(before).Cross(normal).Normalize()) > tolerance {
			i++
		} else {
			f.Corners = slices.Delete(f.Corners, i, i+1)
			i = 0
		}
	}
	p.Faces = append(p.Faces, f)
}

// weigh sums the moments of the tetrahedra between the triangles and a point inside.
func (p *Polyhedron) weigh(triangles [][3]geom.Vec3) {
	var inside vec
	for _, v := range p.Vertices {
		inside = inside.addScaled(widen(v), 1/float64(len(p.Vertices)))
	}
	var volume float64
	var first vec     // the integral of x
	var second [3]vec // and of x xᵀ
	addSquare := func(v vec, weight float64) {
		second[0] = second[0].addScaled(v, v.x*weight)
		second[1] = second[1].addScaled(v, v.y*weight)
		second[2] = second[2].addScaled(v, v.z*weight)
	}
	for _, t := range triangles {
		a, b, c := widen(t[0]).sub(inside), widen(t[1]).sub(inside), widen(t[2]).sub(inside)
		signed := a.dot(b.cross(c)) / 6
		part, sum := max(signed, -signed), a.add(b).add(c)
		volume += part
		first = first.addScaled(sum, part/4)
		for _, v := range [...]vec{a, b, c, sum} {
			addSquare(v, part/20)
		}
	}
	p.Centre = inside.narrow()
	if volume == 0 {
		return
	}
	centre := first.scale(1 / volume)
	addSquare(centre, -volume) // moves the moments to the centre
	trace := second[0].x + second[1].y + second[2].z
	for i, diagonal := range [...]vec{{x: trace}, {y: trace}, {z: trace}} {
		p.Inertia[i] = diagonal.sub(second[i]).scale(1 / volume).narrow()
	}
	p.Volume, p.Centre = float32(volume), inside.add(centre).narrow()
}

// Support returns the vertex that lies farthest along a direction.
func (p *Polyhedron) Support(direction geom.Vec3) geom.Vec3 {
	found, top := p.Vertices[0], p.Vertices[0].Dot(direction)
	for _, v := range p.Vertices[1:] {
		if reach := v.Dot(direction); reach > top {
			found, top = v, reach
		}
	}
	return found
}
