package demo

import (
	"cmp"
	"iter"
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// Pose adds the character systems and one character to a world that has neither, and
// runs one update with the clip held at the given time. The zero clip is the rest pose.
func Pose(w *ecs.World, prefab ecs.Entity, clip blob.Ref[anim.Clip], seconds float64) (ecs.Entity, error) {
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())
	character := w.Instantiate(prefab)
	ecs.Set(w, character, anim.Player{Playback: anim.Playback{Clip: clip, Time: seconds}})
	return character, w.Update(0)
}

// Vertices yields the world-space vertices of each primitive of a character, by node
// and then by primitive. A slice is good until the next is yielded.
func Vertices(w *ecs.World, character ecs.Entity) iter.Seq2[gltf.Source, []geom.Vec3] {
	type part struct {
		gltf.Source
		entity ecs.Entity
	}
	return func(yield func(gltf.Source, []geom.Vec3) bool) {
		var parts []part
		for _, member := range ecs.Elements[ecs.Linked](w, character) {
			if source, ok := ecs.Get[gltf.Source](w, member.Entity); ok {
				parts = append(parts, part{source, member.Entity})
			}
		}
		slices.SortFunc(parts, func(a, b part) int { return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Primitive, b.Primitive)) })
		var positions, normals []geom.Vec3
		for _, p := range parts {
			positions, normals = skin.Pose(w, p.entity, positions[:0], normals[:0])
			if !yield(p.Source, positions) {
				return
			}
		}
	}
}
