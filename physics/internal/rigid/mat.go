package rigid

import "github.com/weft/weft/geom"

// A Mat is a 3x3 matrix stored as columns. Its methods take pointers because it
// is too large to stay in registers.
type Mat struct{ X, Y, Z geom.Vec3 }

// SetRotation makes m the matrix of q.
func (m *Mat) SetRotation(q geom.Quat) { m.X, m.Y, m.Z = Axes(q) }

// Axes returns the columns of the matrix of q. They come in registers, and
// copying a Mat that has just been written stalls.
func Axes(q geom.Quat) (_, _, _ geom.Vec3) {
	v := q.Vec3()
	d := v.Add(v)
	x, y, z, w := d.Scale(q.X), d.Scale(q.Y), d.Scale(q.Z), d.Scale(q.W)
	return geom.V3(1-y.Y-z.Z, x.Y+w.Z, x.Z-w.Y), geom.V3(x.Y-w.Z, 1-x.X-z.Z, y.Z+w.X), geom.V3(x.Z+w.Y, y.Z-w.X, 1-x.X-y.Y)
}

// Mul returns m × v.
func (m *Mat) Mul(v geom.Vec3) geom.Vec3 {
	return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z)
}

// TransposeMul returns mᵀ × v.
func (m *Mat) TransposeMul(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)}
}

// Reciprocal returns 1/x, or zero unless x is safely positive.
func Reciprocal(x float32) float32 {
	if x > 1e-36 {
		return 1 / x
	}
	return 0
}
