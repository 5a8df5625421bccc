package skin

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// savedBuffer is the state of a Buffer. Checkpoints store it by the names of its fields.
type savedBuffer struct {
	Meshes   []savedMesh
	Bones    []ecs.Entity
	Matrices []geom.Mat4
}

type savedMesh struct {
	Entity ecs.Entity
	Shape  blob.Ref[Mesh]
	Skin   blob.Ref[Skin]
	ToMesh geom.Mat4
	Reach  geom.Box
}

// SaveState implements [ecs.Saver].
func (b *Buffer) SaveState() any {
	if b.saved == nil {
		b.saved = &savedBuffer{make([]savedMesh, len(b.meshes)), slices.Clone(b.bones), slices.Clone(b.matrices)}
		for i := range b.meshes {
			m, p := &b.meshes[i], &b.poses[i]
			b.saved.Meshes[i] = savedMesh{m.entity, m.shape, m.skin, p.toMesh, p.reach}
		}
	}
	return b.saved
}

// RestoreState implements [ecs.Saver].
func (b *Buffer) RestoreState(state any) {
	saved, _ := state.(*savedBuffer)
	if saved == b.saved {
		return
	}
	b.ResetState()
	offset := 0
	for i := range saved.Meshes {
		was := &saved.Meshes[i]
		m := meshOf(was.Entity, was.Shape, was.Skin)
		m.offset = offset
		offset += len(m.inverseBind)
		b.add(m)
		b.poses = append(b.poses, pose{toMesh: was.ToMesh, reach: was.Reach})
	}
	b.bones = append(b.bones, saved.Bones...)
	b.matrices = append(b.matrices, saved.Matrices...)
	b.saved = saved
}
