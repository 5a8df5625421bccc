package geom_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/weft/weft/geom"
)

type random struct{ *rand.Rand }

func newRandom() random { return random{rand.New(rand.NewPCG(1, 2))} }

func (r random) float() float32  { return float32(r.Float32()*4) - 2 }
func (r random) vec3() geom.Vec3 { return geom.V3(r.float(), r.float(), r.float()) }
func (r random) vec4() geom.Vec4 { return r.vec3().Vec4(r.float()) }
func (r random) quat() geom.Quat { return geom.Quat(r.vec4()).Normalize() }
func (r random) mat4() geom.Mat4 {
	return geom.Mat4{X: r.vec4(), Y: r.vec4(), Z: r.vec4(), W: r.vec4()}
}
func (r random) trs() geom.TRS {
	return geom.TRS{Translation: r.vec3(), Rotation: r.quat(), Scale: r.vec3()}
}

func many[T any](n int, value func() T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = value()
	}
	return s
}

func corners(b geom.Box) (points []geom.Vec3) {
	for _, x := range []float32{b.Min.X, b.Max.X} {
		for _, y := range []float32{b.Min.Y, b.Max.Y} {
			points = append(points, geom.V3(x, y, b.Min.Z), geom.V3(x, y, b.Max.Z))
		}
	}
	return points
}

func floats(v any) []float32 {
	switch v := v.(type) {
	case geom.Vec3:
		return []float32{v.X, v.Y, v.Z}
	case geom.Mat4:
		a := v.Array()
		return a[:]
	default:
		return []float32{v.(float32)}
	}
}

func near[T float32 | geom.Vec3 | geom.Mat4](t *testing.T, got, want T, tolerance float32) {
	t.Helper()
	g, w := floats(got), floats(want)
	for i := range g {
		if !(geom.Abs(g[i]-w[i]) <= tolerance) {
			t.Fatalf("got %v, want %v within %v", got, want, tolerance)
		}
	}
}

func glVec(v geom.Vec3) mgl32.Vec3   { return mgl32.Vec3{v.X, v.Y, v.Z} }
func glQuat(q geom.Quat) mgl32.Quat  { return mgl32.Quat{W: q.W, V: glVec(q.Vec3())} }
func glMat(m geom.Mat4) mgl32.Mat4   { return m.Array() }
func fromVec(v mgl32.Vec3) geom.Vec3 { return geom.V3(v.Elem()) }
func fromMat(m mgl32.Mat4) geom.Mat4 { return geom.Mat4FromArray(m) }

func TestVectorsAndQuaternionsAgreeWithMathGL(t *testing.T) {
	r := newRandom()
	for range 500 {
		a, b, p, q, angle := r.vec3(), r.vec3(), r.quat(), r.quat(), 4*r.float()
		near(t, a.Cross(b), fromVec(glVec(a).Cross(glVec(b))), 1e-6)
		near(t, a.Normalize(), fromVec(glVec(a).Normalize()), 1e-6)
		near(t, a.Perpendicular().Dot(a), 0, 1e-6)
		near(t, p.Rotate(a), fromVec(glQuat(p).Rotate(glVec(a))), 1e-5)
		near(t, p.Conjugate().Rotate(p.Rotate(a)), a, 1e-5)
		near(t, p.Mul(q).Mat4(), fromMat(glQuat(p).Mul(glQuat(q)).Mat4()), 1e-6)
		near(t, geom.AxisAngle(a, angle).Mat4(), fromMat(mgl32.HomogRotate3D(angle, glVec(a).Normalize())), 1e-6)
		near(t, geom.AxisAngle(a, angle/4).Angle(), geom.Abs(angle/4), 1e-6)
		for _, to := range []geom.Vec3{b, a, a.Neg(), a.Neg().AddScaled(b, 1e-3)} {
			near(t, geom.Between(a, to).Rotate(a.Normalize()), to.Normalize(), 2e-3)
		}
	}
}

func TestMatricesAgreeWithMathGL(t *testing.T) {
	r := newRandom()
	for range 500 {
		a, b, trs, v := r.mat4(), r.mat4(), r.trs(), r.vec3()
		m := mgl32.Translate3D(glVec(trs.Translation).Elem()).Mul4(glQuat(trs.Rotation).Mat4()).
			Mul4(mgl32.Scale3D(glVec(trs.Scale).Elem()))
		near(t, trs.Mat4(), fromMat(m), 1e-5)
		near(t, trs.MulPoint(v), fromVec(mgl32.TransformCoordinate(glVec(v), m)), 1e-5)
		near(t, trs.Mat4().MulPoint(v), trs.MulPoint(v), 1e-5)
		near(t, a.MulDir(v), a.MulVec4(v.Vec4(0)).Vec3(), 0)
		near(t, a.Mul(b), fromMat(glMat(a).Mul4(glMat(b))), 1e-5)
		near(t, a.Transpose(), fromMat(glMat(a).Transpose()), 0)
		if geom.Abs(glMat(a).Det()) > 1 {
			inverse, _ := a.Inverse()
			near(t, inverse, fromMat(glMat(a).Inv()), 1e-4)
		}
		if geom.Abs(m.Det()) > 0.1 {
			near(t, trs.Mat4().MulNormal(v), fromVec(m.Mat3().Inv().Transpose().Mul3x1(glVec(v)).Normalize()), 1e-4)
		}
	}
}

func TestDecomposeKeepsMirrorsAndFlatAxes(t *testing.T) {
	r := newRandom()
	for i := range 800 {
		trs := r.trs()
		trs.Scale = trs.Scale.Mul(geom.V3(float32(i&1), float32(i>>1&1), float32(i>>2&1)))
		got := trs.Mat4().Decompose()
		near(t, got.Mat4(), trs.Mat4(), 1e-5)
		near(t, got.Rotation.Dot(got.Rotation), 1, 1e-6)
	}
}

func TestDegenerateInputsGiveUsableResults(t *testing.T) {
	var none geom.Vec3
	if m, ok := (geom.TRS{}).Mat4().Inverse(); ok || m != geom.Identity() {
		t.Errorf("the inverse of a flat matrix is %v, %v", m, ok)
	}
	near(t, none.Normalize(), none, 0)
	for _, q := range []geom.Quat{geom.Quat{}.Normalize(), geom.AxisAngle(none, 1), geom.Between(none, geom.V3(1, 0, 0))} {
		same(t, q, geom.IdentityQuat())
	}
}

func TestTrigonometryAgreesWithPackageMath(t *testing.T) {
	r := newRandom()
	for i := range 20000 {
		x, y := r.float(), r.float()
		angle := x * []float32{1, 10, 1e4, 5e7}[i%4]
		near(t, geom.Sin(angle), float32(math.Sin(float64(angle))), 1e-7)
		near(t, geom.Cos(angle), float32(math.Cos(float64(angle))), 1e-7)
		near(t, geom.Acos(x), float32(math.Acos(min(max(float64(x), -1), 1))), 2.4e-7)
		near(t, geom.Atan2(y, x), float32(math.Atan2(float64(y), float64(x))), 2.4e-7)
	}
	edges := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, y := range edges {
		for _, x := range edges {
			same(t, geom.Atan2(float32(y), float32(x)), float32(math.Atan2(y, x)))
		}
		same(t, geom.IsFinite(geom.Sin(float32(y))), math.Abs(y) <= 1)
	}
}

func TestBox(t *testing.T) {
	r, empty := newRandom(), geom.EmptyBox()
	for range 200 {
		p, m := r.vec3(), r.trs().Mat4()
		b, want := geom.BoxOf(p, r.vec3()), empty
		for _, corner := range corners(b) {
			want = want.Extend(m.MulPoint(corner))
		}
		near(t, b.Transform(m).Min, want.Min, 1e-5)
		near(t, b.Transform(m).Max, want.Max, 1e-5)
		same(t, empty.Union(b), b)
		far := b.Transform(geom.Translate(geom.V3(0, 5, 0)))
		same(t, []bool{b.Contains(p), b.Overlaps(geom.BoxOf(p)), far.Grow(5.1).Overlaps(b), empty.Transform(m).IsEmpty()},
			[]bool{true, true, true, true})
		same(t, []bool{far.Contains(p), far.Overlaps(b), empty.Overlaps(b), b.IsEmpty()}, make([]bool, 4))
	}
}
