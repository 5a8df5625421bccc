package skin

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/transform"
)

// arrange is the job that gives each mesh its place in the buffer and keeps the bones'
// lists in step. It has work only when the set of meshes, or one's joints, may have changed.
type arrange struct {
	ecs.Query
	Model   ecs.Read[Model]
	Skinned ecs.Read[Skinned]
	Joints  ecs.ReadBuffer[Joint] `ecs:"optional"` // so that forgetting it is an error
	_       ecs.With[transform.World]

	Changes struct {
		ecs.Query
		_ ecs.Changed[Model]
		_ ecs.Changed[Skinned]
		_ ecs.Changed[Joint] `ecs:"optional"`
		_ ecs.With[transform.World]
		_ ecs.OrderChanged
	}
	Bones struct {
		ecs.Query
		Drives ecs.WriteBuffer[Drives]
		_      ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	Buffer ecs.WriteRes[Buffer]
	Cmd    ecs.Commands

	old     layout `ecs:"unchecked"`
	emptied []ecs.Entity
	count   int // of the entities that matched last time, sound or not
}

func (a *arrange) Update() error {
	// A chunk that loses all its rows passes no filter, but shows in the count.
	count := a.Count()
	if count == a.count && a.Changes.IsEmpty() {
		return nil
	}
	b := a.Buffer.Get()
	a.count = count
	b.saved = nil
	a.old, b.layout = b.layout, a.old
	err := a.layOut(&b.layout)

	b.matrices, b.poses = withLen(b.matrices, len(b.bones)), withLen(b.poses, len(b.meshes))
	differs := len(b.meshes) != len(a.old.meshes)
	for i := range b.meshes {
		if i >= len(a.old.meshes) || !sameMesh(&a.old, &b.layout, i) {
			b.poses[i] = pose{stale: true}
			b.anyStale = true
			differs = true
		}
	}
	if differs {
		b.layouts++
		a.relink(&a.old, &b.layout)
	}
	a.old.reset()
	return err
}

// layOut lists the sound meshes, and returns what is wrong with the first of the others.
func (a *arrange) layOut(l *layout) (first error) {
	for c := range a.Chunks() {
		models, skins := a.Model.Read(c), a.Skinned.Read(c)
		for row, e := range c.Entities() {
			var joints []Joint
			if a.Joints.Has(c) {
				joints = a.Joints.Read(c).At(row)
			}
			m, err := newMesh(e, models[row].Mesh, skins[row].Skin, len(joints))
			if err != nil {
				first = cmp.Or(first, err)
				continue
			}
			m.offset = len(l.bones)
			for _, j := range joints {
				l.bones = append(l.bones, j.Bone)
			}
			l.add(m)
		}
	}
	return first
}

func newMesh(e ecs.Entity, shape blob.Ref[Mesh], skin blob.Ref[Skin], joints int) (mesh, error) {
	if shape.IsZero() || skin.IsZero() {
		return mesh{}, fmt.Errorf("skin: entity %v is Skinned but lacks a mesh or a skin; set Model.Mesh and Skinned.Skin", e)
	}
	m := meshOf(e, shape, skin)
	switch {
	case joints != len(m.inverseBind):
		return m, fmt.Errorf("skin: entity %v names %d bones for a skin of %d joints; give it one Joint for each", e, joints, len(m.inverseBind))
	case len(m.boxes) > joints:
		return m, fmt.Errorf("skin: the mesh of entity %v uses %d joints, but its skin has %d; give it the mesh's own skin", e, len(m.boxes), joints)
	case len(m.boxes) == 0 && shape.Get().Positions.Len() > 0:
		return m, fmt.Errorf("skin: entity %v is Skinned, but its mesh has no influences; remove Skinned, or give the mesh some", e)
	}
	return m, nil
}

// sameMesh reports whether the i'th mesh's matrices and bounds in one layout serve the other.
func sameMesh(a, b *layout, i int) bool {
	m, n := &a.meshes[i], &b.meshes[i]
	return m.entity == n.entity && m.offset == n.offset &&
		sameArray(m.inverseBind, n.inverseBind) && sameArray(m.boxes, n.boxes) &&
		slices.Equal(part(a.bones, m), part(b.bones, n))
}

func sameArray[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// relink edits the lists of the bones whose meshes differ between two layouts.
func (a *arrange) relink(old, now *layout) {
	a.emptied = a.emptied[:0]
	old.eachLinkNotIn(now, a.unlink)
	now.eachLinkNotIn(old, a.link)
	for _, bone := range a.emptied {
		if list, _ := a.Bones.Drives.Get(bone); len(list) == 0 {
			ecs.Remove[Drives](a.Cmd, bone)
		}
	}
}

func (l *layout) eachLinkNotIn(other *layout, visit func(bone ecs.Entity, link Drives)) {
	for i := range l.meshes {
		m := &l.meshes[i]
		theirs := other.bonesOf(m.entity)
		for joint, bone := range part(l.bones, m) {
			if bone != 0 && (joint >= len(theirs) || theirs[joint] != bone) {
				visit(bone, Drives{Mesh: m.entity, Joint: uint32(joint)})
			}
		}
	}
}

func (a *arrange) unlink(bone ecs.Entity, link Drives) {
	if list, ok := a.Bones.Drives.Ref(bone); ok {
		if i := slices.Index(list.Slice(), link); i >= 0 {
			list.Remove(i)
		}
		if list.Len() == 0 {
			a.emptied = append(a.emptied, bone)
		}
	}
}

func (a *arrange) link(bone ecs.Entity, link Drives) {
	list, ok := a.Bones.Drives.Ref(bone)
	if !ok {
		ecs.Append(a.Cmd, bone, link) // until that is played back, the mesh is stale and reads the bone itself
	} else if !slices.Contains(list.Slice(), link) { // a copy of a character comes with its lists
		list.Append(link)
	}
}

// SaveState implements [ecs.Saver].
func (a *arrange) SaveState() any { return a.count }

func (a *arrange) RestoreState(state any) { a.count, _ = state.(int) }
func (a *arrange) ResetState()            { a.count = 0 }
