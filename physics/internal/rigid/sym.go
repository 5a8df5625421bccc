package rigid

import "github.com/weft/weft/geom"

// A Sym is a symmetric 3x3 matrix, such as an inertia tensor.
type Sym struct{ XX, YY, ZZ, XY, XZ, YZ float32 }

// Diagonal returns the matrix with d on its diagonal.
func Diagonal(d geom.Vec3) Sym { return Sym{XX: d.X, YY: d.Y, ZZ: d.Z} }

// Outer returns v × vᵀ.
func Outer(v geom.Vec3) Sym {
	x, y := v.Scale(v.X), v.Scale(v.Y)
	return Sym{XX: x.X, YY: y.Y, ZZ: float32(v.Z * v.Z), XY: x.Y, XZ: x.Z, YZ: y.Z}
}

// Columns returns the columns of s, which are also its rows.
func (s Sym) Columns() (x, y, z geom.Vec3) {
	return geom.V3(s.XX, s.XY, s.XZ), geom.V3(s.XY, s.YY, s.YZ), geom.V3(s.XZ, s.YZ, s.ZZ)
}

// Sym returns m, which must be symmetric.
func (m *Mat) Sym() Sym {
	return Sym{XX: m.X.X, YY: m.Y.Y, ZZ: m.Z.Z, XY: m.Y.X, XZ: m.Z.X, YZ: m.Z.Y}
}

// Trace returns the sum of the diagonal.
func (s Sym) Trace() float32 { return s.XX + s.YY + s.ZZ }

// Add returns s + t.
func (s Sym) Add(t Sym) Sym {
	return Sym{s.XX + t.XX, s.YY + t.YY, s.ZZ + t.ZZ, s.XY + t.XY, s.XZ + t.XZ, s.YZ + t.YZ}
}

// Sub returns s - t.
func (s Sym) Sub(t Sym) Sym {
	return Sym{s.XX - t.XX, s.YY - t.YY, s.ZZ - t.ZZ, s.XY - t.XY, s.XZ - t.XZ, s.YZ - t.YZ}
}

// Scale returns s × k.
func (s Sym) Scale(k float32) Sym {
	return Sym{float32(s.XX * k), float32(s.YY * k), float32(s.ZZ * k), float32(s.XY * k), float32(s.XZ * k), float32(s.YZ * k)}
}

// Stretch returns D × s × D, where D has d on its diagonal.
func (s Sym) Stretch(d geom.Vec3) Sym {
	o := Outer(d)
	return Sym{float32(s.XX * o.XX), float32(s.YY * o.YY), float32(s.ZZ * o.ZZ), float32(s.XY * o.XY), float32(s.XZ * o.XZ), float32(s.YZ * o.YZ)}
}

// Mul returns s × v.
func (s Sym) Mul(v geom.Vec3) geom.Vec3 {
	x, y, z := s.Columns()
	return x.Scale(v.X).AddScaled(y, v.Y).AddScaled(z, v.Z)
}

// Through returns m × s × mᵀ. If m is a rotation, that is s turned by it.
func (s Sym) Through(m *Mat) Sym {
	x, y, z := geom.V3(m.X.X, m.Y.X, m.Z.X), geom.V3(m.X.Y, m.Y.Y, m.Z.Y), geom.V3(m.X.Z, m.Y.Z, m.Z.Z)
	sx, sy, sz := s.Mul(x), s.Mul(y), s.Mul(z)
	return Sym{XX: x.Dot(sx), YY: y.Dot(sy), ZZ: z.Dot(sz), XY: x.Dot(sy), XZ: x.Dot(sz), YZ: y.Dot(sz)}
}

// Rotate returns s turned by q.
func (s Sym) Rotate(q geom.Quat) Sym {
	var r Mat
	r.SetRotation(q)
	return s.Through(&r)
}

// Inverse returns the inverse of s, which must be positive definite, or zero if s is singular.
func (s Sym) Inverse() Sym {
	// At a trace of 1 the determinant neither overflows nor underflows.
	unit := Reciprocal(s.Trace())
	x, y, z := s.Scale(unit).Columns()
	cofactors := Mat{y.Cross(z), z.Cross(x), x.Cross(y)}
	return cofactors.Sym().Scale(unit * Reciprocal(x.Dot(cofactors.X)))
}
