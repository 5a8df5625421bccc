package geom

// TRS is a transform that scales, then rotates, then translates. The zero value
// shrinks everything to a point: start from [IdentityTRS] or [At].
type TRS struct {
	Translation Vec3
	Rotation    Quat
	Scale       Vec3
}

// IdentityTRS returns the transform that changes nothing.
func IdentityTRS() TRS { return At(Vec3{}) }

// At returns the transform that only moves the origin to p.
func At(p Vec3) TRS { return TRS{p, Quat{W: 1}, Vec3{1, 1, 1}} }

// Mat4 returns the matrix of t.
func (t TRS) Mat4() (m Mat4) {
	compose(&m, &t)
	return m
}

func compose(m *Mat4, t *TRS) {
	q, s := t.Rotation, t.Scale
	x2, y2, z2 := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float32(q.X*x2), float32(q.Y*y2), float32(q.Z*z2)
	xy, yz, zx := float32(q.X*y2), float32(q.Y*z2), float32(q.Z*x2)
	wx, wy, wz := float32(q.W*x2), float32(q.W*y2), float32(q.W*z2)
	m.X = Vec3{1 - (yy + zz), xy + wz, zx - wy}.Scale(s.X).Vec4(0)
	m.Y = Vec3{xy - wz, 1 - (zz + xx), yz + wx}.Scale(s.Y).Vec4(0)
	m.Z = Vec3{zx + wy, yz - wx, 1 - (xx + yy)}.Scale(s.Z).Vec4(0)
	m.W = t.Translation.Vec4(1)
}

// MulPoint returns the point p transformed by t.
func (t TRS) MulPoint(p Vec3) Vec3 { return t.Rotation.Rotate(p.Mul(t.Scale)).Add(t.Translation) }

// Blend goes from t (w = 0) to u (w = 1), the rotation by [Quat.Nlerp].
func (t TRS) Blend(u TRS, w float32) TRS {
	return TRS{t.Translation.Lerp(u.Translation, w), t.Rotation.Nlerp(u.Rotation, w), t.Scale.Lerp(u.Scale, w)}
}

// IsFinite reports whether no component is infinite or NaN.
func (t TRS) IsFinite() bool {
	return t.Translation.IsFinite() && t.Rotation.IsFinite() && t.Scale.IsFinite()
}

// Decompose splits the affine matrix m into translation, rotation and scale. A
// mirror comes out as a negative Scale.X. Shear, which a TRS cannot hold, is lost.
// The rotation is valid even where m flattens an axis.
func (m Mat4) Decompose() TRS {
	x, y, z := m.X.Vec3(), m.Y.Vec3(), m.Z.Vec3()
	scale := Vec3{x.Len(), y.Len(), z.Len()}
	if m.Mirrors() {
		scale.X, x = -scale.X, x.Neg()
	}
	// Trust the longest axis most, and rebuild the others around it.
	switch longest := max(Abs(scale.X), scale.Y, scale.Z); longest {
	case 0:
		return TRS{m.Translation(), IdentityQuat(), scale}
	case scale.Y:
		y, z, x = orthonormal(y, z, x)
	case scale.Z:
		z, x, y = orthonormal(z, x, y)
	default:
		x, y, z = orthonormal(x, y, z)
	}
	return TRS{m.Translation(), basisQuat(x, y, z), scale}
}

// orthonormal returns a right-handed unit basis close to a, b, c. Only a must not be zero.
func orthonormal(a, b, c Vec3) (_, _, _ Vec3) {
	a = a.Normalize()
	u := b.AddScaled(a, -a.Dot(b)).Add(c.Cross(a)).Normalize()
	if u == (Vec3{}) {
		u = a.Perpendicular()
	}
	return a, u, a.Cross(u)
}
