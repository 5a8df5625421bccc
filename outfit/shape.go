package outfit

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// resting is on a morphed mesh of a body or an outfit. It has the weights that the mesh had
// when it was prepared or baked, unless all were zero. They are part of the rest pose.
type resting struct {
	Weights blob.Ref[blob.Array[skin.MorphWeight]]
}

// noteWeights makes the present morph weights of some meshes those of the rest pose.
func noteWeights(w *ecs.World, meshes []ecs.Entity) {
	for _, e := range meshes {
		weights := ecs.Elements[skin.MorphWeight](w, e)
		if !slices.ContainsFunc(weights, func(w skin.MorphWeight) bool { return w.Weight != 0 }) {
			continue
		}
		var b blob.Builder
		if stored, err := blob.Build(&b, blob.NewArray(&b, weights)); err == nil { // only 2 GiB of them would fail
			ecs.Add(w, e, resting{stored})
		}
	}
}

// A shape is a mesh at rest, before it is skinned or placed.
type shape struct {
	mesh  blob.Ref[skin.Mesh]
	morph blob.Ref[skin.Morph] // zero unless there are weights
	resting
}

func shapeOf(w *ecs.World, e ecs.Entity, mesh blob.Ref[skin.Mesh]) shape {
	rest, ok := ecs.Get[resting](w, e)
	if !ok || rest.Weights.IsZero() {
		return shape{mesh: mesh}
	}
	morphed, _ := ecs.Get[skin.Morphed](w, e)
	return shape{mesh, morphed.Morph, rest}
}

// appendKey appends what tells the shape from others.
func (s shape) appendKey(key []byte) []byte {
	key = appendHash(key, s.mesh)
	if s.morph.IsZero() {
		return append(key, 0)
	}
	return appendHash(appendHash(append(key, 1), s.morph), s.Weights)
}

// data returns the mesh, with positions and normals of its own if it is morphed.
func (s shape) data() skin.MeshData {
	d := skin.Data(s.mesh)
	if !s.morph.IsZero() {
		d.Positions, d.Normals = make([]geom.Vec3, len(d.Positions)), make([]geom.Vec3, len(d.Positions))
		skin.DeformMorphed(d.Positions, d.Normals, s.mesh, s.morph, blob.Slice(s.Weights, *s.Weights.Get()), nil)
	}
	return d
}
