package collide_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one that says %q", err, text)
	}
}

func at(c collide.Collider, x, y, z float32) collide.Body {
	return collide.Body{Collider: c, Transform: geom.At(geom.V3(x, y, z))}
}

func fill(t testing.TB, w *collide.World, bodies ...collide.Body) *collide.World {
	t.Helper()
	w.Reset()
	for _, b := range bodies {
		_, err := w.Add(b)
		must(t, err)
	}
	w.Build()
	return w
}

func worldOf(t testing.TB, bodies ...collide.Body) *collide.World {
	t.Helper()
	return fill(t, new(collide.World), bodies...)
}

func rayFrom(origin, direction geom.Vec3) collide.Ray {
	return collide.Ray{Origin: origin, Direction: direction, Length: inf}
}

func down(x, y, z float32) collide.Ray { return rayFrom(geom.V3(x, y, z), geom.V3(0, -1, 0)) }

func closest(t testing.TB, w *collide.World, ray collide.Ray) collide.Hit {
	hit, ok, err := w.Closest(ray)
	must(t, err)
	if ok != (hit.Body >= 0) {
		t.Fatalf("Closest(%v) = %+v, %v", ray, hit, ok)
	}
	return hit
}

// allHits also checks that the other casts agree with the hits that it returns.
func allHits(t testing.TB, w *collide.World, ray collide.Ray) []collide.Hit {
	hits, err := w.AppendHits(nil, ray)
	must(t, err)
	found, err := w.Any(ray)
	must(t, err)
	first := closest(t, w, ray)
	if found != (len(hits) > 0) || found != (first.Body >= 0) || found && first != hits[0] {
		t.Fatalf("%+v: Any = %v and Closest = %+v, but the hits are %+v", ray, found, first, hits)
	}
	return hits
}

// random draws the same values on every platform.
type random struct{ *rand.Rand }

func seeded(seed int) random { return random{rand.New(rand.NewPCG(uint64(seed), 7))} }

func (r random) between(low, high float32) float32 { return low + float32((high-low)*r.Float32()) }

func (r random) point(size float32) geom.Vec3 {
	return geom.V3(r.between(-size, size), r.between(-size, size), r.between(-size, size))
}

// ray aims into a cube of the given half size. Some run along an axis.
func (r random) ray(size float32) collide.Ray {
	ray := collide.Ray{Origin: r.point(2 * size), Length: r.between(0.1, 3)}
	ray.Direction = r.point(size).Sub(ray.Origin)
	if r.IntN(4) == 0 {
		ray.Direction = [...]geom.Vec3{{X: size}, {Y: size}, {Z: size}}[r.IntN(3)].Scale(float32(2*r.IntN(2) - 1))
		ray.Origin = r.point(size)
	}
	return ray
}

func (r random) box(size float32) geom.Box {
	p := r.point(size)
	return geom.BoxOf(p, p.Add(r.point(size/2)))
}

func (r random) transform(size float32) geom.TRS {
	t := geom.At(r.point(size))
	if r.IntN(4) > 0 {
		t.Rotation = geom.Quat(r.point(1).Vec4(r.between(-1, 1))).Normalize()
	}
	if r.IntN(3) == 0 {
		t.Scale = geom.V3(r.between(0.5, 2), r.between(-2, -0.5), r.between(0.5, 2))
	}
	return t
}

func (r random) convex() collide.Collider {
	switch r.IntN(3) {
	case 0:
		return collide.Sphere(r.between(0.2, 1))
	case 1:
		return collide.Capsule(r.between(0.2, 1), r.between(0, 1))
	}
	return collide.Box(r.point(1).Abs().Add(geom.V3(0.1, 0.1, 0.1)))
}

// bodies returns bodies of every kind within a cube of half size 10.
func (r random) bodies(t testing.TB, n int) []collide.Body {
	bodies, mesh := make([]collide.Body, n), r.soup(60).bake(t)
	for i := range bodies {
		b := collide.Body{Collider: r.convex(), Transform: r.transform(10), Layers: 1 << r.IntN(3), ID: r.Uint64()}
		switch r.IntN(20) {
		case 0:
			b.Collider = collide.Plane()
		case 1:
			b.Collider = collide.Collider{}
		case 2, 3, 4, 5:
			b.Collider = mesh
		}
		bodies[i] = b
	}
	return bodies
}

type triangles struct {
	vertices []geom.Vec3
	indices  []uint32
}

func (m triangles) len() int { return len(m.indices) / 3 }

func (m triangles) corners(i int) (a, b, c geom.Vec3) {
	return m.vertices[m.indices[3*i]], m.vertices[m.indices[3*i+1]], m.vertices[m.indices[3*i+2]]
}

func (m triangles) bake(t testing.TB) collide.Collider {
	t.Helper()
	c, err := collide.BakeMesh(m.vertices, m.indices)
	must(t, err)
	return c
}

// soup returns n loose triangles of mixed sizes near the cube of half size 1.
func (r random) soup(n int) (m triangles) {
	for i := range uint32(n) {
		p, size := r.point(1), [...]float32{0.05, 0.2, 0.2, 1}[r.IntN(4)]
		m.vertices = append(m.vertices, p, p.Add(r.point(size)), p.Add(r.point(size)))
		m.indices = append(m.indices, 3*i, 3*i+1, 3*i+2)
	}
	return m
}

// grid returns n by n cells, of two triangles each, with vertices from place.
func grid(n int, place func(i, j int) geom.Vec3) (m triangles) {
	for i := range n + 1 {
		for j := range n + 1 {
			m.vertices = append(m.vertices, place(i, j))
			if v, row := uint32(i*(n+1)+j), uint32(n+1); i < n && j < n {
				m.indices = append(m.indices, v, v+1, v+row, v+1, v+row+1, v+row)
			}
		}
	}
	return m
}
