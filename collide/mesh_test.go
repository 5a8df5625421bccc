package collide_test

import (
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// crossing solves origin + t*dir = a + u*(b-a) + v*(c-a) by Cramer's rule in
// float64. Steep is the cosine between the ray and the triangle's normal.
func crossing(ray collide.Ray, a, b, c geom.Vec3) (t, u, v, steep float64) {
	type vec = [3]float64
	diff := func(p, q geom.Vec3) vec {
		return vec{float64(p.X) - float64(q.X), float64(p.Y) - float64(q.Y), float64(p.Z) - float64(q.Z)}
	}
	det := func(p, q, r vec) float64 {
		return p[0]*(q[1]*r[2]-q[2]*r[1]) + p[1]*(q[2]*r[0]-q[0]*r[2]) + p[2]*(q[0]*r[1]-q[1]*r[0])
	}
	back, ab, ac, ao := diff(geom.Vec3{}, ray.Direction), diff(b, a), diff(c, a), diff(ray.Origin, a)
	d := det(back, ab, ac)
	steep = math.Abs(d) / float64(ray.Direction.Len()*b.Sub(a).Cross(c.Sub(a)).Len())
	return det(ao, ab, ac) / d, det(back, ao, ac) / d, det(back, ab, ao) / d, steep
}

// checkAgainstBruteForce casts at every triangle in turn, and returns the
// number of hits. It passes over triangles that the ray only grazes.
func checkAgainstBruteForce(t *testing.T, w *collide.World, m triangles, ray collide.Ray) int {
	const margin = 2e-3
	hits, pose := allHits(t, w, ray), w.Body(0).Transform
	for i := range m.len() {
		a, b, c := m.corners(i)
		a, b, c = pose.MulPoint(a), pose.MulPoint(b), pose.MulPoint(c)
		distance, u, v, steep := crossing(ray, a, b, c)
		inside := min(u, v, 1-u-v, distance, float64(ray.Length)-distance)
		if steep < 0.05 || math.Abs(inside) < margin {
			continue
		}
		k := slices.IndexFunc(hits, func(h collide.Hit) bool { return h.Triangle == i })
		if (k >= 0) != (inside > 0) {
			t.Fatalf("%+v: triangle %d hit = %v, but t, u, v = %v, %v, %v", ray, i, k >= 0, distance, u, v)
		}
		if k < 0 {
			continue
		}
		h, normal := hits[k], b.Sub(a).Cross(c.Sub(a)).Normalize()
		if pose.Mat4().Mirrors() {
			normal = normal.Neg()
		}
		off := max(math.Abs(float64(h.Distance)-distance), math.Abs(float64(h.U)-u), math.Abs(float64(h.V)-v), float64(h.Normal.Sub(normal).Len()))
		if !(off < 5*margin) {
			t.Fatalf("%+v: got %+v, want t, u, v = %v, %v, %v and normal %v", ray, h, distance, u, v, normal)
		}
	}
	return len(hits)
}

func TestRandomMeshesAgreeWithBruteForce(t *testing.T) {
	var mesh collide.Mesh
	hits := 0
	for seed, n := range []int{700, 1, 2, 7, 8, 9, 17, 64, 65, 300, 2000} {
		r := seeded(seed)
		m := r.soup(n)
		must(t, mesh.Build(m.vertices, m.indices))
		built := worldOf(t, collide.Body{Mesh: &mesh, Transform: r.transform(0.2)})
		baked := worldOf(t, collide.Body{Collider: m.bake(t), Transform: r.transform(0.2)})
		for range 100 {
			hits += checkAgainstBruteForce(t, built, m, r.ray(1)) + checkAgainstBruteForce(t, baked, m, r.ray(1))
		}
	}
	if hits < 3000 {
		t.Errorf("only %d hits were checked", hits)
	}
}

func TestRefitFollowsThePose(t *testing.T) {
	r := seeded(1)
	m := r.soup(500)
	var mesh collide.Mesh
	must(t, mesh.Build(m.vertices, m.indices))
	far := at(collide.Sphere(1), 0, 900, 900)
	w := worldOf(t, collide.Body{Mesh: &mesh, Transform: geom.IdentityTRS()}, far, far)
	for range 3 {
		for i, v := range m.vertices {
			m.vertices[i] = geom.V3(v.Y, v.Z, v.X).Scale(1.5).Add(r.point(0.1))
		}
		must(t, mesh.Refit(m.vertices, m.indices))
		w.Refit()
		if want := geom.BoxOf(m.vertices...); mesh.Bounds() != want || w.Bounds(0) != want {
			t.Fatalf("bounds are %v and %v, want %v", mesh.Bounds(), w.Bounds(0), want)
		}
		for range 100 {
			checkAgainstBruteForce(t, w, m, r.ray(3))
		}
	}
}

func TestRaysDoNotLeakThroughEdgesOrVertices(t *testing.T) {
	const n = 12
	r := seeded(2)
	for _, c := range []struct {
		name       string
		cell       geom.Vec3 // Y is the height of the bumps
		offset     geom.Vec3
		near, tilt float32
	}{
		{"bumpy", geom.V3(1, 0.1, 1), geom.Vec3{}, 5, 1},
		{"flat", geom.V3(0.3, 0, 0.7), geom.Vec3{}, 5, 3},
		{"far from the origin", geom.V3(1, 0.1, 1), geom.V3(1e4, -3e3, 777), 5, 1},
		{"seen from afar", geom.V3(1, 0.1, 1), geom.Vec3{}, 1e5, 1},
		{"long strips seen from close by", geom.V3(0.1, 0, 3000), geom.V3(-0.55, 0, -16500), 1e-3, 3},
		{"tiny", geom.V3(1e-5, 1e-6, 1e-5), geom.Vec3{}, 1e-4, 1},
	} {
		m := grid(n, func(i, j int) geom.Vec3 {
			return geom.V3(float32(i), r.between(0, 1), float32(j)).Mul(c.cell).Add(c.offset)
		})
		w := worldOf(t, at(m.bake(t), 0, 0, 0))
		for range 20_000 {
			v := (1+r.IntN(n-2))*(n+1) + 2 + r.IntN(n-3)
			target := m.vertices[v]
			if edge := r.IntN(4); edge < 3 {
				target = target.Lerp(m.vertices[v+[...]int{1, n, n + 1}[edge]], [...]float32{0.5, r.Float32()}[r.IntN(2)])
			}
			up := geom.V3(r.between(-c.tilt, c.tilt), 1, r.between(-c.tilt, c.tilt))
			if r.IntN(8) == 0 {
				up = geom.Vec3{Y: 1}
			}
			origin := target.AddScaled(up, c.near)
			if ray := rayFrom(origin, target.Sub(origin)); closest(t, w, ray).Body < 0 {
				t.Fatalf("%s: %+v leaked", c.name, ray)
			}
		}
	}
}

func TestRaysInTheLineOfADegenerateTriangleMissBeyondIt(t *testing.T) {
	r := seeded(3)
	for range 2000 {
		a, along := r.point(1), r.point(1)
		// The second triangle is there to widen the leaf's box.
		m := triangles{[]geom.Vec3{a, a.AddScaled(along, 0.3), a.Add(along), {X: -9, Y: -9, Z: -9}, {X: 9, Y: 9, Z: 9}}, []uint32{0, 1, 2, 3, 4, 4}}
		var mesh collide.Mesh
		must(t, mesh.Build(m.vertices, m.indices))
		dir := along.Perpendicular()
		ray := rayFrom(a.AddScaled(along, r.between(2, 5)).Sub(dir), dir)
		if hit := closest(t, worldOf(t, collide.Body{Mesh: &mesh, Transform: geom.IdentityTRS()}), ray); hit.Body >= 0 {
			t.Fatalf("%+v hit %+v", ray, hit)
		}
	}
}

func TestCoincidentTrianglesAreAllHit(t *testing.T) {
	m := triangles{[]geom.Vec3{{X: -1, Z: -1}, {Z: 2}, {X: 1, Z: -1}}, slices.Repeat([]uint32{0, 1, 2}, 5000)}
	hits := allHits(t, worldOf(t, at(m.bake(t), 0, 0, 0)), down(0, 2, 0))
	if len(hits) != 5000 {
		t.Fatalf("got %d hits, want 5000", len(hits))
	}
	for i, h := range hits {
		if h.Triangle != i || h.Distance != 2 {
			t.Fatalf("hit %d is %+v", i, h)
		}
	}
}

func TestTrianglesInABoxAgreeWithBruteForce(t *testing.T) {
	r := seeded(4)
	m := r.soup(1000)
	baked, mesh := m.bake(t), new(collide.Mesh)
	must(t, mesh.Build(m.vertices, m.indices))
	boxes := []geom.Box{geom.Box{}.Grow(math.MaxFloat32), geom.BoxOf(m.vertices[0])}
	for range 100 {
		boxes = append(boxes, r.box(1))
	}
	for _, box := range boxes {
		var want []collide.Triangle
		for i := range m.len() {
			if a, b, c := m.corners(i); geom.BoxOf(a, b, c).Overlaps(box) {
				want = append(want, collide.Triangle{Index: i, A: a, B: b, C: c})
			}
		}
		for _, query := range []func([]collide.Triangle, geom.Box) ([]collide.Triangle, error){baked.AppendTriangles, mesh.AppendTriangles} {
			got, err := query(nil, box)
			must(t, err)
			slices.SortFunc(got, func(a, b collide.Triangle) int { return a.Index - b.Index })
			if !slices.Equal(got, want) {
				t.Fatalf("%v touches %d triangles, want %d", box, len(got), len(want))
			}
		}
	}
}

func TestBadMeshIsRefusedAndTheOldOneKept(t *testing.T) {
	good := []geom.Vec3{{X: -1, Z: -1}, {Z: 2}, {X: 1, Z: -1}}
	var mesh collide.Mesh
	must(t, mesh.Build(good, []uint32{0, 1, 2}))
	for text, m := range map[string]triangles{
		"vertex 1 is":              {[]geom.Vec3{{}, {Y: nan}, {}}, []uint32{0, 1, 2}},
		"vertex 2 is":              {[]geom.Vec3{{}, {}, {Z: -inf}}, []uint32{0, 1, 2}},
		"vertex 0 is":              {[]geom.Vec3{{X: 1e20}, {}, {}}, []uint32{0, 1, 2}},
		"triangle 0 uses vertex 3": {good, []uint32{0, 1, 3}},
		"uses vertex 4294967295":   {good, []uint32{0, 1, math.MaxUint32}},
		"4 indices":                {good, []uint32{0, 1, 2, 0}},
	} {
		wantError(t, mesh.Build(m.vertices, m.indices), text)
		wantError(t, mesh.Refit(m.vertices, m.indices), text)
		_, err := collide.BakeMesh(m.vertices, m.indices)
		wantError(t, err, text)
	}
	wantError(t, mesh.Refit(good, nil), "use Build")
	if hit := closest(t, worldOf(t, collide.Body{Mesh: &mesh, Transform: geom.IdentityTRS()}), down(0, 2, 0)); hit.Distance != 2 || mesh.Len() != 1 {
		t.Errorf("the mesh has %d triangles and gives %+v", mesh.Len(), hit)
	}
}
