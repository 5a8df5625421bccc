package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// A knot is a wrinkled tube tied in a trefoil: a closed surface that a ray may
// cross, or narrowly miss, several times.
type knot struct {
	name          string
	along, around int // cells, of two triangles each
}

var knots = []knot{{"20K", 400, 25}, {"1M", 2500, 200}}

// surface returns the point and the rough normal at u along and v around, both from 0 to 1.
func (knot) surface(u, v float32) (point, normal geom.Vec3) {
	const turn = 2 * math.Pi
	spine := func(u float32) geom.Vec3 {
		t := turn * u
		return geom.V3(geom.Sin(t)+2*geom.Sin(2*t), geom.Cos(t)-2*geom.Cos(2*t), -geom.Sin(3*t))
	}
	forward := spine(u + 0.001).Sub(spine(u - 0.001)).Normalize()
	side := forward.Cross(geom.Vec3{Z: 1}).Normalize()
	sin, cos := geom.SinCos(turn * v)
	normal = side.Scale(cos).AddScaled(forward.Cross(side), sin)
	return spine(u).AddScaled(normal, 0.5+0.05*geom.Sin(40*turn*u)*geom.Sin(3*turn*v)), normal
}

func (k knot) mesh() (vertices []geom.Vec3, indices []uint32) {
	index := func(i, j int) uint32 { return uint32(i%k.along*k.around + j%k.around) }
	for i := range k.along {
		for j := range k.around {
			p, _ := k.surface(float32(i)/float32(k.along), float32(j)/float32(k.around))
			vertices = append(vertices, p)
			indices = append(indices, index(i, j), index(i+1, j), index(i, j+1), index(i+1, j), index(i+1, j+1), index(i, j+1))
		}
	}
	return vertices, indices
}

const knotRays = 100_000

// shortRays start just under the surface, like skin under cloth, and about
// half reach it. They come in random order, or else ring by ring as the
// vertices of a mesh do.
func (k knot) shortRays(ordered bool) []collide.Ray {
	const ring = 100
	r, rays := rand.New(rand.NewPCG(1, 1)), make([]collide.Ray, knotRays)
	for i := range rays {
		u, v := r.Float32(), r.Float32()
		if ordered {
			u, v = (float32(i/ring)+0.3)/(knotRays/ring), (float32(i%ring)+0.3)/ring
		}
		p, normal := k.surface(u, v)
		rays[i] = collide.Ray{Origin: p.AddScaled(normal, -0.1*r.Float32()), Direction: normal, Length: 0.05}
	}
	return rays
}

// longRays come from all around and aim at random points of the knot's box.
func (knot) longRays() []collide.Ray {
	r, rays := rand.New(rand.NewPCG(2, 2)), make([]collide.Ray, knotRays)
	point := func() geom.Vec3 { return geom.V3(2*r.Float32()-1, 2*r.Float32()-1, 2*r.Float32()-1) }
	for i := range rays {
		from, to := point().Normalize().Scale(6), point().Mul(geom.V3(3, 3, 1.5))
		rays[i] = collide.Ray{Origin: from, Direction: to.Sub(from).Normalize(), Length: 100}
	}
	return rays
}

func benchRaycast(b *bench) {
	e := startEmbree(b)
	defer e.close()
	for _, k := range knots {
		vertices, indices := k.mesh()
		shape, err := collide.BakeMesh(vertices, indices)
		b.must(err)
		var w collide.World
		_, err = w.Add(collide.Body{Collider: shape, Transform: geom.IdentityTRS()})
		b.must(err)
		w.Build()

		for _, c := range []struct {
			name    string
			rays    []collide.Ray
			request uint32
			cast    func(*bench, *collide.World, []collide.Ray) embreeReply
		}{
			{"short", k.shortRays(false), embreeAny, castAny},
			{"short-ordered", k.shortRays(true), embreeAny, castAny},
			{"long", k.longRays(), embreeClosest, castClosest},
		} {
			var got embreeReply
			t := timing{name: c.name + "-" + k.name, run: func() { got = c.cast(b, &w, c.rays) }, per: knotRays, unit: "ray"}
			t.target = target{"at least 0.6 of the baseline's rays a second", func(r result) bool { return 0.6*r.NS <= r.BaselineNS }}
			var scene uint32
			if e != nil {
				scene = e.load(vertices, indices, c.rays)
			}
			want := besideEmbree(b, e, c.request, scene, t)
			b.check(got.Count > knotRays/4 && got.Count < knotRays*3/4, "%s: %v of %d rays hit", t.name, got.Count, knotRays)
			// Embree lets a few rays through edges, and a few end within rounding of the surface.
			agree := math.Abs(got.Count-want.Count) <= 10 && math.Abs(got.Distance-want.Distance) <= 1e-4*want.Distance
			b.check(e == nil || agree, "%s: got %+v, but Embree got %+v", t.name, got, want)
		}
	}
}

func castAny(b *bench, w *collide.World, rays []collide.Ray) embreeReply {
	count := 0
	for _, ray := range rays {
		hit, err := w.Any(ray)
		b.must(err)
		if hit {
			count++
		}
	}
	return embreeReply{Count: float64(count)}
}

func castClosest(b *bench, w *collide.World, rays []collide.Ray) (sum embreeReply) {
	for _, ray := range rays {
		hit, ok, err := w.Closest(ray)
		b.must(err)
		if ok {
			sum.Count++
			sum.Distance += float64(hit.Distance)
		}
	}
	return sum
}

func benchBVHBuild(b *bench) {
	e := startEmbree(b)
	defer e.close()
	for _, k := range knots {
		vertices, indices := k.mesh()
		var scene uint32
		if e != nil {
			scene = e.load(vertices, indices, nil)
		}
		var kept collide.Mesh
		besideEmbree(b, e, embreeBuild, scene,
			timing{name: k.name, run: func() { b.must(new(collide.Mesh).Build(vertices, indices)) }, target: atMost(1.5)},
			timing{name: "reused-" + k.name, run: func() { b.must(kept.Build(vertices, indices)) }},
			timing{name: "refit-" + k.name, run: func() { b.must(kept.Refit(vertices, indices)) }})
		b.check(kept.Len() == len(indices)/3 && kept.Bounds() == geom.BoxOf(vertices...), "%s: the mesh has %d triangles in %v", k.name, kept.Len(), kept.Bounds())
	}
}

// besideEmbree reports timings against a request to Embree, run in alternation,
// and returns its last reply. With no Embree it reports the timings alone.
func besideEmbree(b *bench, e *embree, request, scene uint32, timings ...timing) (reply embreeReply) {
	const minRounds = 5
	var theirs []float64
	ours := make([][]float64, len(timings))
	runtime.GC()
	for round, start := 0, time.Now(); round < minRounds || time.Since(start) < 2*defaultBudget; round++ {
		for i, t := range timings {
			ours[i] = append(ours[i], float64(t.sample(1)))
		}
		if e != nil {
			reply = e.ask(request, scene)
			theirs = append(theirs, reply.NS)
		}
	}
	for i, t := range timings {
		per := float64(max(t.per, 1))
		if e != nil {
			b.report(t, median(ours[i])/per, e.name, median(theirs)/per)
			continue
		}
		if t.target.met != nil {
			t.target = peer(fmt.Sprintf("%s, which is Embree", t.target.text))
		}
		b.report(t, median(ours[i])/per, "", 0)
	}
	return reply
}
