package geom

// Vec2 is a point or direction in the plane.
type Vec2 struct{ X, Y float32 }

// Add returns a + b.
func (a Vec2) Add(b Vec2) Vec2 { return Vec2{a.X + b.X, a.Y + b.Y} }

// Sub returns a - b.
func (a Vec2) Sub(b Vec2) Vec2 { return Vec2{a.X - b.X, a.Y - b.Y} }

// Scale returns a * s.
func (a Vec2) Scale(s float32) Vec2 { return Vec2{float32(a.X * s), float32(a.Y * s)} }

// Dot returns the dot product of a and b.
func (a Vec2) Dot(b Vec2) float32 { return float32(a.X*b.X) + float32(a.Y*b.Y) }

// Len returns the length of a.
func (a Vec2) Len() float32 { return Sqrt(a.Dot(a)) }

// Normalize returns a at length 1, or the zero vector if a has no length.
func (a Vec2) Normalize() Vec2 { return a.Scale(invSqrt(a.Dot(a))) }

// Lerp returns a + (b-a)*t.
func (a Vec2) Lerp(b Vec2, t float32) Vec2 { return a.Add(b.Sub(a).Scale(t)) }

// Vec3 is a point or direction in space.
type Vec3 struct{ X, Y, Z float32 }

// V3 returns the vector (x, y, z).
func V3(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Scale returns a * s.
func (a Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(a.X * s), float32(a.Y * s), float32(a.Z * s)}
}

// AddScaled returns a + b*s.
func (a Vec3) AddScaled(b Vec3, s float32) Vec3 {
	return Vec3{a.X + float32(b.X*s), a.Y + float32(b.Y*s), a.Z + float32(b.Z*s)}
}

// Mul returns the product of a and b, component by component.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float32(a.X * b.X), float32(a.Y * b.Y), float32(a.Z * b.Z)}
}

// Dot returns the dot product of a and b.
func (a Vec3) Dot(b Vec3) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z)
}

// Cross returns the cross product of a and b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float32(a.Y*b.Z) - float32(a.Z*b.Y),
		float32(a.Z*b.X) - float32(a.X*b.Z),
		float32(a.X*b.Y) - float32(a.Y*b.X),
	}
}

// Len returns the length of a.
func (a Vec3) Len() float32 { return Sqrt(a.Dot(a)) }

// Normalize returns a at length 1, or the zero vector if a has no length or if its
// square is beyond the range of a float32.
func (a Vec3) Normalize() Vec3 { return a.Scale(invSqrt(a.Dot(a))) }

// Lerp returns a + (b-a)*t.
func (a Vec3) Lerp(b Vec3, t float32) Vec3 {
	return Vec3{a.X + float32((b.X-a.X)*t), a.Y + float32((b.Y-a.Y)*t), a.Z + float32((b.Z-a.Z)*t)}
}

// Min returns the smaller of each component of a and b.
func (a Vec3) Min(b Vec3) Vec3 { return Vec3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the larger of each component of a and b.
func (a Vec3) Max(b Vec3) Vec3 { return Vec3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Abs returns the magnitude of each component.
func (a Vec3) Abs() Vec3 { return Vec3{Abs(a.X), Abs(a.Y), Abs(a.Z)} }

// Perpendicular returns some unit vector at right angles to a, which must not be zero.
func (a Vec3) Perpendicular() Vec3 {
	if Abs(a.X) > Abs(a.Z) {
		return Vec3{-a.Y, a.X, 0}.Normalize()
	}
	return Vec3{0, -a.Z, a.Y}.Normalize()
}

// IsFinite reports whether no component is infinite or NaN.
func (a Vec3) IsFinite() bool { return IsFinite(a.X) && IsFinite(a.Y) && IsFinite(a.Z) }

// Vec4 returns a with w as its fourth component.
func (a Vec3) Vec4(w float32) Vec4 { return Vec4{a.X, a.Y, a.Z, w} }

// Vec4 is a column of a matrix, a homogeneous point or a colour.
type Vec4 struct{ X, Y, Z, W float32 }

// Add returns a + b.
func (a Vec4) Add(b Vec4) Vec4 { return Vec4{a.X + b.X, a.Y + b.Y, a.Z + b.Z, a.W + b.W} }

// Sub returns a - b.
func (a Vec4) Sub(b Vec4) Vec4 { return Vec4{a.X - b.X, a.Y - b.Y, a.Z - b.Z, a.W - b.W} }

// Scale returns a * s.
func (a Vec4) Scale(s float32) Vec4 {
	return Vec4{float32(a.X * s), float32(a.Y * s), float32(a.Z * s), float32(a.W * s)}
}

// AddScaled returns a + b*s.
func (a Vec4) AddScaled(b Vec4, s float32) Vec4 {
	return Vec4{a.X + float32(b.X*s), a.Y + float32(b.Y*s), a.Z + float32(b.Z*s), a.W + float32(b.W*s)}
}

// Dot returns the dot product of a and b.
func (a Vec4) Dot(b Vec4) float32 {
	return (float32(a.X*b.X) + float32(a.Y*b.Y)) + (float32(a.Z*b.Z) + float32(a.W*b.W))
}

// Lerp returns a + (b-a)*t.
func (a Vec4) Lerp(b Vec4, t float32) Vec4 { return a.AddScaled(b.Sub(a), t) }

// IsFinite reports whether no component is infinite or NaN.
func (a Vec4) IsFinite() bool { return a.Vec3().IsFinite() && IsFinite(a.W) }

// Vec3 returns the first three components.
func (a Vec4) Vec3() Vec3 { return Vec3{a.X, a.Y, a.Z} }
