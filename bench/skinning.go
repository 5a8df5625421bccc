package main

import (
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

const (
	skinningCharacters = 1000
	skinningStep       = time.Second / 60
)

// benchSkinning times a frame of sampling, propagation and skinning matrices.
func benchSkinning(b *bench) {
	rig := newSkinningRig(b, smallSkeleton())
	// Each meets the baseline alone, so that the worlds do not compete for the cache.
	rig.compare(b, timing{target: faster(4)}, 0, false)
	rig.compare(b, timing{name: "1-worker"}, 1, false)
	rig.compare(b, timing{name: "reparenting"}, 0, true)
}

func (r *skinningRig) compare(b *bench, t timing, workers int, reparent bool) {
	graph := r.newGraphCrowd(nil)
	w := ecs.NewWorld(ecs.Workers(workers))
	defer w.Close()
	meshes := r.populate(w)
	t.run = func() { b.must(w.Update(skinningStep)) }

	graph.check(b, w, meshes)

	if reparent { // one change to the hierarchy a frame, so that no plan can be kept
		prop := w.Spawn(transform.At(0, 0, 0), transform.World{}, transform.Parent{})
		t.run = func() {
			ecs.Set(w, prop, transform.Parent{Entity: meshes[w.Tick()%skinningCharacters]})
			b.must(w.Update(skinningStep))
		}
	}
	b.compare(graph.timing(), t)
}

func (g graphCrowd) timing() timing {
	return timing{name: "pointer-tree scene graph, 1 thread", run: func() { g.update(skinningStep) }}
}

// check runs both crowds past the end of their clips, and compares their skinning matrices.
func (g graphCrowd) check(b *bench, w *ecs.World, meshes []ecs.Entity) {
	for range 80 {
		g.update(skinningStep)
		b.must(w.Update(skinningStep))
	}
	for i, mesh := range meshes {
		b.check(skinningAgree(skin.BufferOf(w).Joints(mesh), g[i].matrices), "character %d differs from the baseline", i)
	}
}

func skinningAgree(a, b []geom.Mat4) bool {
	for i := range a {
		x, y := a[i].Array(), b[i].Array()
		for j := range x {
			if !(geom.Abs(x[j]-y[j]) < 1e-4) {
				return false
			}
		}
	}
	return len(a) == len(b)
}
