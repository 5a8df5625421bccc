package geom_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/geom"
)

// Each kernel is compared, bit for bit, with the methods that define it. Running the
// tests with and without the purego tag therefore holds both versions to one result.

// eachLength covers every way that a length can fall across the kernels' unrolled loops.
func eachLength(test func(r random, n int)) {
	r := newRandom()
	for n := range 70 {
		test(r, n)
	}
}

// guarded returns n values whose neighbours a kernel must leave alone.
func guarded[T comparable](t *testing.T, n int, value func() T) []T {
	t.Helper()
	all := many(n+2, value)
	before, after := all[0], all[n+1]
	t.Cleanup(func() {
		if all[0] != before || all[n+1] != after {
			t.Errorf("a kernel wrote outside its %d elements", n)
		}
	})
	return all[1 : n+1]
}

// same compares in print, which tells -0 from 0.
func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s kernel:\n got %v\nwant %v", geom.Kernel(), got, want)
	}
}

func TestAddScaled(t *testing.T) {
	type position struct{ X, Y, Z float64 }
	type velocity [3]float64
	type offset struct{ geom.Vec3 }
	eachLength(func(r random, n int) {
		pos := guarded(t, n, func() position { return position{r.Float64(), r.Float64(), r.Float64()} })
		vel := many(n, func() velocity { return velocity{r.Float64(), r.Float64(), r.Float64()} })
		old, dt := slices.Clone(pos), r.Float64()
		geom.AddScaled64(pos, vel, dt)
		for i, p := range old {
			v := vel[i]
			same(t, pos[i], position{p.X + float64(v[0]*dt), p.Y + float64(v[1]*dt), p.Z + float64(v[2]*dt)})
		}

		dst, src := guarded(t, n, func() offset { return offset{r.vec3()} }), many(n, r.vec3)
		was, k := slices.Clone(dst), r.float()
		geom.AddScaled32(dst, src, k)
		for i := range dst {
			same(t, dst[i].Vec3, was[i].AddScaled(src[i], k))
		}
	})
}

func TestLerp(t *testing.T) {
	eachLength(func(r random, n int) {
		dst, a, b, w := guarded(t, n, r.vec3), many(n, r.vec3), many(n, r.vec3), r.Float32()
		geom.Lerp(dst, a, b, w)
		for i := range dst {
			same(t, dst[i], a[i].Lerp(b[i], w))
		}
		first, second := slices.Clone(a), slices.Clone(b)
		geom.Lerp(first, first, b, w)
		geom.Lerp(second, a, second, w)
		same(t, first, dst)
		same(t, second, dst)
	})
}

func TestMatrixKernels(t *testing.T) {
	eachLength(func(r random, n int) {
		dst, a, b, local := guarded(t, n, r.mat4), many(n, r.mat4), many(n, r.mat4), many(n, r.trs)
		geom.Compose(dst, local)
		for i := range dst {
			same(t, dst[i], local[i].Mat4())
		}
		geom.Mul(dst, a, b)
		for i := range dst {
			same(t, dst[i], a[i].Mul(b[i]))
		}
		toMesh := r.mat4()
		geom.SkinMatrices(dst, &toMesh, a, b)
		for i := range dst {
			same(t, dst[i], toMesh.Mul(a[i].Mul(b[i])))
		}
		geom.Mul(a, a, b)
		geom.Mul(b, slices.Repeat([]geom.Mat4{toMesh}, n), a)
		same(t, b, dst)
	})
}

func TestInvert(t *testing.T) {
	eachLength(func(r random, n int) {
		dst, src := guarded(t, n, r.mat4), many(n, r.mat4)
		clear(src[:n/4]) // these have no inverse
		geom.Invert(dst, src)
		for i, m := range src {
			want, _ := m.Inverse()
			same(t, dst[i], want)
		}
	})
}

func TestPropagate(t *testing.T) {
	eachLength(func(r random, n int) {
		world, local, links := guarded(t, n+1, r.mat4), many(n, r.trs), make([]geom.Link, n)
		for i := range links {
			links[i] = geom.Link{World: &world[i+1], Parent: &world[r.IntN(i+1)], Local: &local[i]}
		}
		geom.Propagate(links)
		for _, l := range links {
			same(t, *l.World, l.Parent.Mul(l.Local.Mat4()))
		}
	})
}

func exactSlerp(a, b geom.Quat, t float64) geom.Quat {
	p, q := [4]float32{a.X, a.Y, a.Z, a.W}, [4]float32{b.X, b.Y, b.Z, b.W}
	var cos float64
	for i := range p {
		cos += float64(p[i]) * float64(q[i])
	}
	arc := max(math.Acos(min(math.Abs(cos), 1)), 1e-9)
	wp, wq := math.Sin((1-t)*arc)/math.Sin(arc), math.Copysign(math.Sin(t*arc)/math.Sin(arc), cos)
	for i := range p {
		p[i] = float32(wp*float64(p[i]) + wq*float64(q[i]))
	}
	return geom.Quat{X: p[0], Y: p[1], Z: p[2], W: p[3]}
}

func TestSlerpIsAccurateAtEveryAngle(t *testing.T) {
	eachLength(func(r random, n int) {
		dst, a, b := guarded(t, n, r.quat), many(n, r.quat), make([]geom.Quat, n)
		for i := range b {
			angle := []float32{0, 1e-4, 3.141, 6 * r.Float32()}[i%4]
			b[i] = a[i].Mul(geom.AxisAngle(r.vec3(), angle))
		}
		for _, w := range []float32{0, r.Float32(), r.Float32(), 1} {
			geom.Slerp(dst, a, b, w)
			for i := range dst {
				want := exactSlerp(a[i], b[i], float64(w))
				near(t, dst[i].Vec3(), want.Vec3(), 6e-7)
				near(t, dst[i].W, want.W, 6e-7)
				near(t, a[i].Slerp(b[i], w).Vec3(), want.Vec3(), 4e-7)
			}
		}
	})
}

func TestSkinVertices(t *testing.T) {
	eachLength(func(r random, n int) {
		per, joints := 1+n%9, many(5, r.mat4)
		joints[0] = geom.Mat4{}
		influences := many(n*per, func() geom.Influence { return geom.Influence{Joint: r.Uint32N(5), Weight: r.Float32()} })
		src, points, normals := many(n, r.vec3), guarded(t, n, r.vec3), guarded(t, n, r.vec3)
		geom.SkinPoints(points, src, influences, joints)
		geom.SkinNormals(normals, src, influences, joints)
		for i, v := range src {
			var m geom.Mat4
			for _, in := range influences[i*per:][:per] {
				j, w := joints[in.Joint], in.Weight
				m = geom.Mat4{X: m.X.AddScaled(j.X, w), Y: m.Y.AddScaled(j.Y, w), Z: m.Z.AddScaled(j.Z, w), W: m.W.AddScaled(j.W, w)}
			}
			same(t, points[i], m.MulPoint(v))
			same(t, normals[i], m.MulNormal(v))
		}
	})
}

func TestSkinBounds(t *testing.T) {
	eachLength(func(r random, n int) {
		boxes := many(n, func() geom.Box { return geom.BoxOf(many(r.IntN(4), r.vec3)...) })
		joints, want := many(n, r.mat4), geom.EmptyBox()
		for i, b := range boxes {
			if !b.IsEmpty() {
				for _, p := range corners(b) {
					want = want.Extend(joints[i].MulPoint(p))
				}
			}
		}
		same(t, geom.SkinBounds(boxes, joints), want)
	})
}

func TestKernelsRefuseMisuse(t *testing.T) {
	points, joints := make([]geom.Vec3, 2), make([]geom.Mat4, 3)
	stray := []geom.Influence{{Joint: 2}, {Joint: 3}}
	for want, misuse := range map[string]func(){
		"slices of 2 and 1":     func() { geom.AddScaled32(points, points[:1], 1) },
		"different sizes":       func() { geom.AddScaled32(points, make([]geom.Vec2, 2), 1) },
		"slices of 3 and 2":     func() { geom.Mul(joints, joints, joints[:2]) },
		"3 influences for 2":    func() { geom.SkinPoints(points, points, make([]geom.Influence, 3), joints) },
		"SkinPoints: vertex 1":  func() { geom.SkinPoints(points, points, stray, joints) },
		"SkinNormals: vertex 1": func() { geom.SkinNormals(points, points, stray, joints) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("panic %q, want one with %q", got, want)
				}
			}()
			misuse()
		}()
	}
}

// The digest covers what has no exact twin above. It was recorded with the portable
// kernels, and changes only if the arithmetic does.
func TestBitsAreTheSameOnEveryPlatform(t *testing.T) {
	r, digest := newRandom(), uint64(0)
	mix := func(xs ...float32) {
		for _, x := range xs {
			digest = digest*1099511628211 + uint64(math.Float32bits(x))
		}
	}
	a, b := many(1003, r.quat), many(1003, r.quat)
	geom.Slerp(a, a, b, 0.3)
	for i, q := range a {
		x, y := r.float(), r.float()
		inverse, _ := r.mat4().Inverse()
		turn := q.Slerp(b[i], 0.7).Mul(geom.Between(r.vec3(), r.vec3()))
		m := r.trs().Mat4().Decompose().Mat4().Mul(inverse).Mul(turn.Mat4()).Array()
		mix(q.X, q.Y, q.Z, q.W, geom.Sin(x), geom.Cos(x), geom.Acos(x/2), geom.Atan2(y, x), turn.Rotate(r.vec3()).Len())
		mix(m[:]...)
	}
	same(t, digest, 12189249130214772301)
}

func BenchmarkKernels(b *testing.B) {
	const n = 256
	r := random{rand.New(rand.NewPCG(1, 1))}
	dst, mats, local, quats := many(n, r.mat4), many(n, r.mat4), many(n, r.trs), many(3*n, r.quat)
	points, boxes := many(2*n, r.vec3), many(n, func() geom.Box { return geom.BoxOf(r.vec3(), r.vec3()) })
	influences := many(4*n, func() geom.Influence { return geom.Influence{Joint: r.Uint32N(24), Weight: 0.25} })
	links, columns := make([]geom.Link, n), make([][2]float64, 2*n)
	for i := range links {
		links[i] = geom.Link{World: &dst[i], Parent: &mats[0], Local: &local[i]}
		if i%16 >= 4 { // four chains in turn
			links[i].Parent = &dst[i-4]
		}
	}
	run := func(name string, kernel func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				kernel()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/element")
		})
	}
	run("AddScaled64", func() { geom.AddScaled64(columns[:n], columns[n:], 0.5) })
	run("Slerp", func() { geom.Slerp(quats[:n], quats[n:2*n], quats[2*n:], 0.3) })
	run("Compose", func() { geom.Compose(dst, local) })
	run("Mul", func() { geom.Mul(dst, mats, mats) })
	run("Propagate", func() { geom.Propagate(links) })
	run("SkinMatrices", func() { geom.SkinMatrices(dst, &mats[0], mats, mats) })
	run("SkinBounds", func() { geom.SkinBounds(boxes, mats) })
	run("SkinPoints", func() { geom.SkinPoints(points[:n], points[n:], influences, mats) })
	run("SkinNormals", func() { geom.SkinNormals(points[:n], points[n:], influences, mats) })
}
