package geom

// Mat4 is a 4x4 matrix stored as four columns. In an affine transform X, Y and Z
// are the images of the axes and W is the translation.
type Mat4 struct{ X, Y, Z, W Vec4 }

// Identity returns the identity matrix.
func Identity() Mat4 { return Mat4{Vec4{X: 1}, Vec4{Y: 1}, Vec4{Z: 1}, Vec4{W: 1}} }

// Translate returns the matrix that moves points by v.
func Translate(v Vec3) Mat4 { return Mat4{Vec4{X: 1}, Vec4{Y: 1}, Vec4{Z: 1}, v.Vec4(1)} }

// Mat4FromArray returns the matrix whose elements are a, column by column.
func Mat4FromArray(a [16]float32) Mat4 {
	return Mat4{
		Vec4{a[0], a[1], a[2], a[3]},
		Vec4{a[4], a[5], a[6], a[7]},
		Vec4{a[8], a[9], a[10], a[11]},
		Vec4{a[12], a[13], a[14], a[15]},
	}
}

// Array returns the elements of m, column by column.
func (m Mat4) Array() [16]float32 {
	return [16]float32{
		m.X.X, m.X.Y, m.X.Z, m.X.W,
		m.Y.X, m.Y.Y, m.Y.Z, m.Y.W,
		m.Z.X, m.Z.Y, m.Z.Z, m.Z.W,
		m.W.X, m.W.Y, m.W.Z, m.W.W,
	}
}

// Mul returns m × n, the transform that applies n and then m.
func (m Mat4) Mul(n Mat4) Mat4 {
	mul(&n, &m, &n)
	return n
}

// mul sets *dst to a × b. It may be either of them.
func mul(dst, a, b *Mat4) {
	x, y, z, w := a.X, a.Y, a.Z, a.W
	dst.X = x.Scale(b.X.X).AddScaled(y, b.X.Y).AddScaled(z, b.X.Z).AddScaled(w, b.X.W)
	dst.Y = x.Scale(b.Y.X).AddScaled(y, b.Y.Y).AddScaled(z, b.Y.Z).AddScaled(w, b.Y.W)
	dst.Z = x.Scale(b.Z.X).AddScaled(y, b.Z.Y).AddScaled(z, b.Z.Z).AddScaled(w, b.Z.W)
	dst.W = x.Scale(b.W.X).AddScaled(y, b.W.Y).AddScaled(z, b.W.Z).AddScaled(w, b.W.W)
}

// MulVec4 returns m × v.
func (m Mat4) MulVec4(v Vec4) Vec4 {
	return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z).AddScaled(m.W, v.W)
}

// MulPoint returns the point p transformed by the affine matrix m.
func (m Mat4) MulPoint(p Vec3) Vec3 {
	return m.X.Vec3().Scale(p.X).AddScaled(m.Y.Vec3(), p.Y).AddScaled(m.Z.Vec3(), p.Z).Add(m.W.Vec3())
}

// MulDir returns the direction d transformed by m, which ignores the translation.
func (m Mat4) MulDir(d Vec3) Vec3 {
	return m.X.Vec3().Scale(d.X).AddScaled(m.Y.Vec3(), d.Y).AddScaled(m.Z.Vec3(), d.Z)
}

// MulNormal returns the unit normal of a surface that had the normal n before m
// transformed it. Unlike [Mat4.MulDir] it is right under uneven scale and shear.
func (m Mat4) MulNormal(n Vec3) Vec3 { return mulNormal(m.X.Vec3(), m.Y.Vec3(), m.Z.Vec3(), n) }

// mulNormal multiplies by the cofactors, which are the inverse transpose times the
// determinant and exist for flat matrices too.
func mulNormal(x, y, z, n Vec3) Vec3 {
	yz := y.Cross(z)
	n = yz.Scale(n.X).AddScaled(z.Cross(x), n.Y).AddScaled(x.Cross(y), n.Z).Normalize()
	if x.Dot(yz) < 0 {
		return n.Neg()
	}
	return n
}

// Translation returns where m puts the origin.
func (m Mat4) Translation() Vec3 { return m.W.Vec3() }

// Transpose returns m with rows and columns exchanged.
func (m Mat4) Transpose() Mat4 {
	return Mat4{
		Vec4{m.X.X, m.Y.X, m.Z.X, m.W.X},
		Vec4{m.X.Y, m.Y.Y, m.Z.Y, m.W.Y},
		Vec4{m.X.Z, m.Y.Z, m.Z.Z, m.W.Z},
		Vec4{m.X.W, m.Y.W, m.Z.W, m.W.W},
	}
}

// Mirrors reports whether the affine matrix m turns right-handed into left-handed,
// and so reverses the winding of triangles.
func (m Mat4) Mirrors() bool { return m.X.Vec3().Dot(m.Y.Vec3().Cross(m.Z.Vec3())) < 0 }

// IsFinite reports whether no element is infinite or NaN.
func (m Mat4) IsFinite() bool {
	return m.X.IsFinite() && m.Y.IsFinite() && m.Z.IsFinite() && m.W.IsFinite()
}

// Inverse returns the inverse of m, or the identity and false if it has none.
func (m Mat4) Inverse() (Mat4, bool) {
	// Expansion by the 2x2 minors of the column pairs (X, Y) and (Z, W).
	a, b, c, d := m.X.Vec3(), m.Y.Vec3(), m.Z.Vec3(), m.W.Vec3()
	ab, cd := a.Cross(b), c.Cross(d)
	u := a.Scale(m.Y.W).Sub(b.Scale(m.X.W))
	v := c.Scale(m.W.W).Sub(d.Scale(m.Z.W))
	k := 1 / (ab.Dot(v) + cd.Dot(u))
	if k == 0 || !IsFinite(k) {
		return Identity(), false
	}
	ab, cd, u, v = ab.Scale(k), cd.Scale(k), u.Scale(k), v.Scale(k)
	rows := Mat4{
		b.Cross(v).AddScaled(cd, m.Y.W).Vec4(-b.Dot(cd)),
		v.Cross(a).AddScaled(cd, -m.X.W).Vec4(a.Dot(cd)),
		d.Cross(u).AddScaled(ab, m.W.W).Vec4(-d.Dot(ab)),
		u.Cross(c).AddScaled(ab, -m.Z.W).Vec4(c.Dot(ab)),
	}
	return rows.Transpose(), true
}
