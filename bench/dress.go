package main

import (
	"math"
	"runtime"
	"time"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

const (
	dressCrowd = 90
	dressReach = 0.03
	dressRuns  = 9
)

// dressTorso returns a wrinkled tube of 5,000 triangles, skinned to the figure's spine. Each
// seed gives other wrinkles, and slack makes it that much wider on average.
func dressTorso(seed int, slack float32) (d skin.MeshData) {
	const rings, sides = 51, 50
	for ring := range rings {
		for side := range sides {
			u, angle, s := float32(ring)/(rings-1), 2*math.Pi*(float32(side)+float32(seed)*0.37)/sides, float32(seed)
			sin, cos := geom.SinCos(angle)
			radius := 0.15 + 0.03*geom.Sin(9*u) + slack*(1+0.8*geom.Sin((20+s/4)*u+s)*geom.Sin(float32(3+seed%5)*angle+s))
			d.Positions = append(d.Positions, geom.V3(radius*sin, 0.2+1.4*u+slack*(2*u-1), radius*cos))
			for _, bone := range [...]figure.Bone{figure.Hips, figure.Spine, figure.Chest, figure.UpperChest} {
				d.Influences = append(d.Influences, geom.Influence{Joint: uint32(bone), Weight: 1.1 - geom.Abs(u-float32(bone)/3)})
			}
			if a, b := uint32(ring*sides+side), uint32(ring*sides+(side+1)%sides); ring+1 < rings {
				d.Indices = append(d.Indices, a, b, a+sides, a+sides, b, b+sides)
			}
		}
	}
	return d
}

func dressModel(d skin.MeshData) *gltf.Model {
	m := figure.New()
	m.Nodes[figure.Bones].Mesh.Primitives[0].MeshData = d
	return m
}

// benchDress times the update in which a crowd is dressed: requests, instantiation, posing,
// BVH builds, rays, new index buffers, transforms and skinning matrices.
func benchDress(b *bench) {
	e := startEmbree(b)
	defer e.close()
	w := ecs.NewWorld(ecs.Workers(2))
	defer w.Close()
	outfit.AddSystems(w.Root())
	dresser := ecs.Resource[outfit.Dresser](w)
	dresser.Remember = 0
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	prefab, err := gltf.Bake(w, dressModel(dressTorso(0, 0)))
	b.must(err)
	b.must(outfit.Prepare(w, prefab))
	crowd := ecs.InstantiateN(w, prefab, dressCrowd)
	_, body := dressBody(w, prefab)
	var rays []collide.Ray
	for v, normal := range body.Normals {
		rays = append(rays, collide.Ray{Origin: body.Positions[v], Direction: normal, Length: dressReach})
	}
	var outfits []ecs.Entity
	for i := range crowd {
		cloth := dressTorso(i+1, 0.02)
		baked, err := gltf.BakeOutfit(w, prefab, dressModel(cloth), outfit.Design{}, outfit.Over(1, dressReach))
		b.must(err)
		outfits = append(outfits, baked)
		if e != nil {
			e.load(cloth.Positions, cloth.Indices, rays)
		}
	}

	requests := ecs.NewSend[outfit.Request](w)
	t := timing{
		reset: func() {
			for i, c := range crowd {
				requests.Send(outfit.Request{Character: c, Off: outfits[i]})
			}
			b.must(w.Update(time.Second / 60))
		},
		run: func() {
			for i, c := range crowd {
				requests.Send(outfit.Request{Character: c, On: outfits[i]})
			}
			b.must(w.Update(time.Second / 60))
		},
	}
	runtime.GC()
	var ours, theirs []float64
	var hits float64
	for range dressRuns {
		ours = append(ours, float64(t.sample(1)))
		if e != nil {
			var ns float64
			hits = 0
			for scene := range uint32(dressCrowd) {
				build, cast := e.ask(embreeBuild, scene), e.ask(embreeAny, scene)
				ns = ns + build.NS + cast.NS
				hits += cast.Count
			}
			theirs = append(theirs, ns)
		}
	}
	if e != nil {
		t.target = atMost(1.5)
		b.report(t, median(ours), e.name+", 1 thread, builds and rays alone", median(theirs))
	} else {
		t.target = peer("at most 1.5x Embree's builds and rays on one thread")
		b.report(t, median(ours), "", 0)
	}

	// A vertex of a hidden triangle is covered, so there can be no more of those than hits.
	inner, cast := 0, dressCrowd*len(rays)
	for _, c := range crowd {
		kept, _ := dressBody(w, c)
		used := map[uint32]bool{}
		for _, v := range kept {
			used[v] = true
		}
		inner += len(rays) - len(used)
	}
	b.check(dresser.Stats().Rays == int64(dressRuns*cast), "%+v after %d runs of %d rays", dresser.Stats(), dressRuns, cast)
	b.check(inner > cast/4 && (e == nil || float64(inner) <= hits), "%d of %d vertices are left out, and Embree hit %v times", inner, cast, hits)
}

// dressBody returns the visible indices of a character's own mesh, and the whole of it.
func dressBody(w *ecs.World, character ecs.Entity) ([]uint32, skin.MeshData) {
	for _, member := range ecs.Elements[ecs.Linked](w, character) {
		if model, ok := ecs.Get[skin.Model](w, member.Entity); ok {
			visible, _ := ecs.Get[outfit.Visible](w, member.Entity)
			return visible.Indices(model.Mesh), skin.Data(model.Mesh)
		}
	}
	return nil, skin.MeshData{}
}
