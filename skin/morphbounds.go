package skin

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// MorphBounds returns a box around the vertices of a mesh at some weights, before skinning.
// It costs a few operations for each target. For a [Skinned] mesh, use [Buffer.Bounds].
func MorphBounds(mesh blob.Ref[Mesh], morph blob.Ref[Morph], weights []MorphWeight) geom.Box {
	if mesh.IsZero() {
		return geom.EmptyBox()
	}
	return withMargin(widened(mesh.Get().Bounds, reachOf(mesh, morph, weights)))
}

// reachOf returns a box around the displacement of every vertex.
func reachOf(mesh blob.Ref[Mesh], morph blob.Ref[Morph], weights []MorphWeight) (reach geom.Box) {
	for i, t := range weighted(mesh, morph, weights) {
		a, b := t.reach.Min.Scale(weights[i].Weight), t.reach.Max.Scale(weights[i].Weight)
		reach = widened(reach, geom.Box{Min: a.Min(b), Max: a.Max(b)})
	}
	return reach
}

func widened(b, reach geom.Box) geom.Box {
	if b.IsEmpty() {
		return b
	}
	return geom.Box{Min: b.Min.Add(reach.Min), Max: b.Max.Add(reach.Max)}
}

// posedBounds is [geom.SkinBounds] with a margin, and with each box widened by a morph's reach.
func posedBounds(boxes []geom.Box, matrices []geom.Mat4, reach geom.Box) geom.Box {
	if reach == (geom.Box{}) {
		return withMargin(geom.SkinBounds(boxes, matrices[:len(boxes)]))
	}
	all := geom.EmptyBox()
	var wide [32]geom.Box
	for first := 0; first < len(boxes); first += len(wide) {
		n := copy(wide[:], boxes[first:])
		for i := range n {
			wide[i] = widened(wide[i], reach)
		}
		all = all.Union(geom.SkinBounds(wide[:n], matrices[first:][:n]))
	}
	return withMargin(all)
}

// rebound is the job that updates the bound on the displacement (the reach) of the skinned
// meshes whose morphs have changed, come or gone, whether or not their bones have moved.
type rebound struct {
	ecs.Query
	_ ecs.With[Skinned]
	_ ecs.Changed[Morphed]     `ecs:"optional"`
	_ ecs.Changed[MorphWeight] `ecs:"optional"`
	_ ecs.OrderChanged

	Morphs struct {
		ecs.Query
		Model   ecs.Read[Model]
		Morphed ecs.Read[Morphed]
		Weights ecs.ReadBuffer[MorphWeight]
		_       ecs.With[Skinned]
	}
	Buffer ecs.WriteRes[Buffer]

	layout uint64 // the last one seen: a mesh that has moved in a new one has lost its reach
}

func (r *rebound) Update() {
	b := r.Buffer.Get()
	for c := range r.Chunks() {
		r.note(b, c.Entities())
	}
	if r.layout != b.layouts {
		r.layout = b.layouts
		for c := range r.Morphs.Chunks() {
			r.note(b, c.Entities())
		}
	}
}

func (r *rebound) note(b *Buffer, meshes []ecs.Entity) {
	for _, e := range meshes {
		var reach geom.Box
		if morphed, ok := r.Morphs.Morphed.Get(e); ok {
			model, _ := r.Morphs.Model.Get(e)
			weights, _ := r.Morphs.Weights.Get(e)
			reach = reachOf(model.Mesh, morphed.Morph, weights)
		}
		if i := b.find(e); i >= 0 && b.poses[i].reach != reach {
			b.poses[i].reach, b.saved = reach, nil
		}
	}
}
