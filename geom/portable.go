package geom

import "math"

// These are the kernels in plain Go. They define the results: the generator in
// internal/avx2 follows them operation by operation.

func addScaledGo[F float32 | float64](dst, src []F, k F) {
	src = src[:len(dst)]
	for i := range dst {
		dst[i] += F(src[i] * k)
	}
}

// slerpLevels is where slerpGo cuts its continued fraction. Each level divides the
// error by about six when the rotations are half a turn apart, and by more otherwise.
const slerpLevels = 7

// slerpGo measures the blend from the middle of the arc. With φ half the arc and
// s = 2t-1, the result points along (a+b) + (b-a)·tan(sφ)/tan(φ), and with w = tan²φ
//
//	tan(sφ)/tan(φ) = s / (1 + (1-s²)w / (3 + (4-s²)w / (5 + (9-s²)w / (7 + ...
//
// The fraction is kept as a numerator and a denominator, since the final
// normalisation makes dividing them needless.
func slerpGo(dst, a, b []Quat, t float32) {
	s := t + t - 1
	ss := float32(s * s)
	for i := range dst {
		p, q := Vec4(a[i]), Vec4(b[i])
		cos := p.Dot(q)
		w := (1 - Abs(cos)) / (1 + Abs(cos))
		num, den := float32(2*slerpLevels+1), float32(1)
		for k := float32(slerpLevels); k > 0; k-- {
			num, den = float32((k+k-1)*num)+float32(float32((float32(k*k)-ss)*w)*den), num
		}
		den = float32(den * s)
		weightP, weightQ := num-den, num+den
		if math.Signbit(float64(cos)) {
			weightQ = -weightQ
		}
		r := p.Scale(weightP).AddScaled(q, weightQ)
		dst[i] = Quat(r.Scale(1 / Sqrt(r.Dot(r))))
	}
}

func mulGo(dst, a, b []Mat4) {
	for i := range dst {
		mul(&dst[i], &a[i], &b[i])
	}
}

func propagateGo(links []Link) {
	var local Mat4
	for _, l := range links {
		compose(&local, l.Local)
		mul(l.World, l.Parent, &local)
	}
}

func skinMatricesGo(dst []Mat4, toMesh *Mat4, bones, inverseBind []Mat4) {
	left := *toMesh
	for i := range dst {
		mul(&dst[i], &bones[i], &inverseBind[i])
		mul(&dst[i], &left, &dst[i])
	}
}

// skinPointsGo and skinNormalsGo return how many vertices they did before one named a
// joint that is not there.
func skinPointsGo(dst, src []Vec3, influences []Influence, per int, joints []Mat4) int {
	for i, p := range src {
		x, y, z, w, ok := blendJoints(influences[i*per:][:per], joints)
		if !ok {
			return i
		}
		dst[i] = x.Scale(p.X).AddScaled(y, p.Y).AddScaled(z, p.Z).Add(w)
	}
	return len(src)
}

func skinNormalsGo(dst, src []Vec3, influences []Influence, per int, joints []Mat4) int {
	for i, n := range src {
		x, y, z, _, ok := blendJoints(influences[i*per:][:per], joints)
		if !ok {
			return i
		}
		dst[i] = mulNormal(x, y, z, n)
	}
	return len(src)
}

// blendJoints returns the columns of the weighted sum of the joints' matrices.
func blendJoints(influences []Influence, joints []Mat4) (x, y, z, w Vec3, ok bool) {
	for _, in := range influences {
		if uint64(in.Joint) >= uint64(len(joints)) {
			return x, y, z, w, false
		}
		m := &joints[in.Joint]
		x = x.AddScaled(m.X.Vec3(), in.Weight)
		y = y.AddScaled(m.Y.Vec3(), in.Weight)
		z = z.AddScaled(m.Z.Vec3(), in.Weight)
		w = w.AddScaled(m.W.Vec3(), in.Weight)
	}
	return x, y, z, w, true
}

func skinBoundsGo(bounds *[2]Vec4, boxes []Box, joints []Mat4) {
	low, high := bounds[0].Vec3(), bounds[1].Vec3()
	for i, b := range boxes {
		if b.Min.X > b.Max.X {
			continue
		}
		m := &joints[i]
		x, y, z := m.X.Vec3(), m.Y.Vec3(), m.Z.Vec3()
		x0, y0, z0 := x.Scale(b.Min.X), y.Scale(b.Min.Y), z.Scale(b.Min.Z)
		x1, y1, z1 := x.Scale(b.Max.X), y.Scale(b.Max.Y), z.Scale(b.Max.Z)
		low = lesser(lesser(x0, x1).Add(lesser(y0, y1)).Add(lesser(z0, z1)).Add(m.W.Vec3()), low)
		high = greater(greater(x0, x1).Add(greater(y0, y1)).Add(greater(z0, z1)).Add(m.W.Vec3()), high)
	}
	bounds[0], bounds[1] = low.Vec4(0), high.Vec4(0)
}

// lesser and greater choose b on a tie or a NaN, as the vector instructions do and
// the built-in min and max do not.
func lesser(a, b Vec3) Vec3 {
	if a.X < b.X {
		b.X = a.X
	}
	if a.Y < b.Y {
		b.Y = a.Y
	}
	if a.Z < b.Z {
		b.Z = a.Z
	}
	return b
}

func greater(a, b Vec3) Vec3 { return lesser(a.Neg(), b.Neg()).Neg() }
