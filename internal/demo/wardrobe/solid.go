package wardrobe

import (
	"math"

	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// A solid is a mesh that is put together from simple shapes. Its normals are left to
// [skin.NewMesh], which rounds each shape and keeps the creases between them.
type solid struct {
	skin.MeshData
	// These apply to the shapes added next.
	place geom.Mat4
	color geom.Vec3
}

func newSolid(color geom.Vec3) *solid { return &solid{place: geom.Identity(), color: color} }

// grid adds a surface of rows by columns of points. If it is closed, the last column is
// joined to the first.
func (s *solid) grid(rows, columns int, closed bool, point func(row, column int) geom.Vec3) {
	first := len(s.Positions)
	index := func(row, column int) uint32 { return uint32(first + row*columns + column%columns) }
	for row := range rows {
		for column := range columns {
			s.Positions = append(s.Positions, s.place.MulPoint(point(row, column)))
			s.Colors = append(s.Colors, s.color.Vec4(1))
			if row+1 < rows && (closed || column+1 < columns) {
				a, b, c, d := index(row, column), index(row, column+1), index(row+1, column), index(row+1, column+1)
				s.Indices = append(s.Indices, a, b, c, c, b, d)
			}
		}
	}
}

// around returns the point of the level unit circle that is i of n steps from the front.
func around(i, n int) geom.Vec3 {
	sin, cos := geom.SinCos(float32(2*math.Pi*float32(i)) / float32(n))
	return geom.V3(sin, 0, cos)
}

// lathe turns an outline of radii and heights about the y axis, and scales it in x and z.
func (s *solid) lathe(sides int, x, z float32, outline ...[2]float32) {
	s.grid(len(outline), sides, true, func(row, column int) geom.Vec3 {
		return around(column, sides).Scale(outline[row][0]).Mul(geom.V3(x, 0, z)).Add(geom.V3(0, outline[row][1], 0))
	})
}

// rod adds a closed cylinder between two points.
func (s *solid) rod(from, to geom.Vec3, radius float32) {
	outer, at, length := s.place, geom.At(from), to.Sub(from).Len()
	at.Rotation = geom.Between(geom.V3(0, 1, 0), to.Sub(from))
	s.place = outer.Mul(at.Mat4())
	s.lathe(6, radius, radius, [2]float32{0, 0}, [2]float32{1, 0}, [2]float32{1, length}, [2]float32{0, length})
	s.place = outer
}

func (s *solid) ball(centre, radii geom.Vec3) {
	const rings = 6
	s.grid(rings+1, 2*rings, true, func(row, column int) geom.Vec3 {
		tilt := around(row, 2*rings)
		return around(column, 2*rings).Scale(tilt.X).Add(geom.V3(0, -tilt.Z, 0)).Mul(radii).Add(centre)
	})
}

// hoop adds a ring of wire along the ellipse with the two given half axes.
func (s *solid) hoop(centre, u, v geom.Vec3, wire float32) {
	const steps, sides = 10, 4
	axis := u.Cross(v).Normalize()
	s.grid(steps+1, sides, true, func(row, column int) geom.Vec3 {
		along, across := around(row%steps, steps), around(column, sides).Scale(wire)
		out := u.Scale(along.Z).AddScaled(v, along.X)
		return centre.Add(out).AddScaled(out.Normalize(), across.X).AddScaled(axis, across.Z)
	})
}

// bind gives the vertices that have no influence yet wholly to one joint.
func (s *solid) bind(joint int) {
	for len(s.Influences) < len(s.Positions) {
		s.Influences = append(s.Influences, geom.Influence{Joint: uint32(joint), Weight: 1})
	}
}
