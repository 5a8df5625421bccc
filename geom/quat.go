package geom

// Quat is a quaternion with vector part (X, Y, Z) and scalar part W. One of
// length 1 is a rotation. The zero value is not one: start from [IdentityQuat].
type Quat struct{ X, Y, Z, W float32 }

// IdentityQuat returns the rotation that turns nothing.
func IdentityQuat() Quat { return Quat{W: 1} }

// AxisAngle returns the counter-clockwise rotation by angle about axis, which need
// not have length 1. A zero axis gives the identity.
func AxisAngle(axis Vec3, angle float32) Quat {
	axis = axis.Normalize()
	if axis == (Vec3{}) {
		return IdentityQuat()
	}
	sin, cos := SinCos(angle / 2)
	return Quat(axis.Scale(sin).Vec4(cos))
}

// Between returns the shortest rotation that turns the direction from into the
// direction to. If either is zero it returns the identity.
func Between(from, to Vec3) Quat {
	from, to = from.Normalize(), to.Normalize()
	if from == (Vec3{}) || to == (Vec3{}) {
		return IdentityQuat()
	}
	half := from.Add(to)
	if half.Dot(half) < 1e-8 {
		return Quat(from.Perpendicular().Vec4(0))
	}
	// |from+to|²/2 is 1+cos without the cancellation near a half turn.
	return Quat(from.Cross(half).Vec4(half.Dot(half) / 2)).Normalize()
}

// Vec3 returns the vector part of q.
func (q Quat) Vec3() Vec3 { return Vec3{q.X, q.Y, q.Z} }

// Mul returns the rotation that applies r and then q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float32(q.W*r.X) + float32(q.X*r.W) + (float32(q.Y*r.Z) - float32(q.Z*r.Y)),
		float32(q.W*r.Y) + float32(q.Y*r.W) + (float32(q.Z*r.X) - float32(q.X*r.Z)),
		float32(q.W*r.Z) + float32(q.Z*r.W) + (float32(q.X*r.Y) - float32(q.Y*r.X)),
		float32(q.W*r.W) - float32(q.X*r.X) - (float32(q.Y*r.Y) + float32(q.Z*r.Z)),
	}
}

// Conjugate returns q with its vector part negated: the inverse of a rotation.
func (q Quat) Conjugate() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Neg returns -q, which is the same rotation reached the other way round.
func (q Quat) Neg() Quat { return Quat{-q.X, -q.Y, -q.Z, -q.W} }

// Dot returns the dot product of q and r.
func (q Quat) Dot(r Quat) float32 { return Vec4(q).Dot(Vec4(r)) }

// Normalize returns q at length 1, or the identity if q has no length.
func (q Quat) Normalize() Quat {
	d := q.Dot(q)
	if d == 0 {
		return IdentityQuat()
	}
	return Quat(Vec4(q).Scale(1 / Sqrt(d)))
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	t := q.Vec3().Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, q.W).Add(q.Vec3().Cross(t))
}

// Angle returns how far q turns, the short way round: from 0 to π.
func (q Quat) Angle() float32 { return float32(2 * Atan2(q.Vec3().Len(), Abs(q.W))) }

// IsFinite reports whether no component is infinite or NaN.
func (q Quat) IsFinite() bool { return Vec4(q).IsFinite() }

// Nlerp blends from q (t = 0) to r (t = 1) along the shorter arc. It follows the
// path of [Quat.Slerp] at an uneven pace, and is much cheaper.
func (q Quat) Nlerp(r Quat, t float32) Quat {
	if q.Dot(r) < 0 {
		r = r.Neg()
	}
	return Quat(Vec4(q).Lerp(Vec4(r), t)).Normalize()
}

// Slerp blends from q (t = 0) to r (t = 1) along the shorter arc at an even pace.
func (q Quat) Slerp(r Quat, t float32) Quat {
	cos := q.Dot(r)
	if cos < 0 {
		r, cos = r.Neg(), -cos
	}
	if cos > 0.9999 {
		return q.Nlerp(r, t)
	}
	arc := Acos(cos)
	return Quat(Vec4(q).Scale(Sin((1-t)*arc)).AddScaled(Vec4(r), Sin(t*arc))).Normalize()
}

// Mat4 returns the matrix of the rotation q.
func (q Quat) Mat4() Mat4 { return TRS{Rotation: q, Scale: Vec3{1, 1, 1}}.Mat4() }

// basisQuat returns the rotation that takes the axes to the orthonormal x, y and z.
// Each case is the quaternion times four times its largest component.
func basisQuat(x, y, z Vec3) Quat {
	var q Quat
	switch trace := x.X + y.Y + z.Z; {
	case trace > 0:
		q = Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + trace}
	case x.X >= y.Y && x.X >= z.Z:
		q = Quat{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y}
	case y.Y >= z.Z:
		q = Quat{x.Y + y.X, 1 + y.Y - x.X - z.Z, y.Z + z.Y, z.X - x.Z}
	default:
		q = Quat{z.X + x.Z, y.Z + z.Y, 1 + z.Z - x.X - y.Y, x.Y - y.X}
	}
	return q.Normalize()
}
