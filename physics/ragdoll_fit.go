package physics

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rig"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// FitLimbs proposes limbs for a character, from the skinned meshes in its linked
// group, or failing those the rigid ones. Set the limbs on a prefab with
// [ecs.SetBuffer], and every copy can be a [Ragdoll].
//
// Each bone that moves a fair part of the skin gets a capsule or box around that
// part, with the density of water, which makes a figure with cartoon proportions very
// heavy: say what it weighs in [RagdollMass]. Going by their names, the first and
// second bones of a leg or arm get the joints of a hip and knee, or shoulder and
// elbow, and all others a narrow ball joint. The character must be in its rest pose,
// with y up and facing +z as in glTF.
func FitLimbs(w *ecs.World, character ecs.Entity) ([]Limb, error) {
	root, ok := ecs.Get[transform.Local](w, character)
	if !ok {
		return nil, fmt.Errorf("physics: FitLimbs of %v: %w", character, errNoLocal)
	}
	s := skeleton{w: w, index: map[ecs.Entity]int{}}
	top := geom.IdentityTRS()
	top.Scale = root.Scale
	s.append(character, -1, top)
	members := append([]ecs.Linked{{Entity: character}}, ecs.Elements[ecs.Linked](w, character)...)
	for _, member := range members {
		s.addSkinned(member.Entity)
	}
	if len(s.bones) == 1 { // a figure of rigid parts; on a skinned one they are only props
		for _, member := range members {
			s.addRigid(member.Entity)
		}
	}

	fitted := rig.Fit(s.bones)
	if len(fitted) == 0 {
		return nil, fmt.Errorf("physics: FitLimbs of %v: its linked group has no mesh that moves with it; describe its limbs by hand", character)
	}
	limbs := make([]Limb, len(fitted))
	for i, f := range fitted {
		bone := s.transforms[f.Bone]
		offset := relative(bone, trsOf(f.Pose))
		limbs[i] = Limb{
			Bone:     s.entities[f.Bone],
			Collider: Collider{Shape: scaled(f.Shape, offset.Scale)},
			Offset:   Frame{offset.Translation, offset.Rotation},
			Mass:     min(max(f.Mass, minMass), maxMass),
			Axis:     bone.Rotation.Conjugate().Mul(f.Axis),
			Cone:     f.Cone,
			Twist:    Limit{f.Min, f.Max},
		}
		if f.Hinge {
			limbs[i].Kind = Hinge
		}
		if f.Parent >= 0 {
			limbs[i].Neutral = s.transforms[fitted[f.Parent].Bone].Rotation.Conjugate().Mul(f.Neutral)
		}
	}
	return limbs, nil
}

// A skeleton gathers a character's bones, parents first.
type skeleton struct {
	w          *ecs.World
	index      map[ecs.Entity]int // or -1, if the entity is not under the character
	entities   []ecs.Entity
	transforms []geom.TRS // in the character's space
	bones      []rig.Bone
}

func (s *skeleton) append(e ecs.Entity, parent int, at geom.TRS) {
	name, _ := ecs.Get[ecs.Name](s.w, e)
	s.index[e] = len(s.bones)
	s.entities = append(s.entities, e)
	s.transforms = append(s.transforms, at)
	s.bones = append(s.bones, rig.Bone{Name: string(name), Parent: parent, Pose: poseOf(at)})
}

// add adds a bone and its ancestors, and returns its index.
func (s *skeleton) add(e ecs.Entity) int {
	if i, ok := s.index[e]; ok {
		return i
	}
	s.index[e] = -1 // which also ends a cycle
	link, hasParent := ecs.Get[transform.Parent](s.w, e)
	local, hasLocal := ecs.Get[transform.Local](s.w, e)
	if hasParent && hasLocal {
		if parent := s.add(link.Entity); parent >= 0 {
			s.append(e, parent, compose(s.transforms[parent], local.TRS))
		}
	}
	return s.index[e]
}

// addRigid gives the vertices of a mesh to the node that it is part of.
func (s *skeleton) addRigid(e ecs.Entity) {
	model, ok := ecs.Get[skin.Model](s.w, e)
	if !ok || ecs.Has[skin.Skinned](s.w, e) {
		return
	}
	if i := s.add(e); i >= 0 {
		node := &s.bones[max(s.bones[i].Parent, 0)]
		for _, position := range skin.Data(model.Mesh).Positions {
			node.Skin = append(node.Skin, s.transforms[i].MulPoint(position))
		}
	}
}

// addSkinned gives each vertex of a skinned mesh to the bone that moves it most.
func (s *skeleton) addSkinned(e ecs.Entity) {
	model, _ := ecs.Get[skin.Model](s.w, e)
	skinned, _ := ecs.Get[skin.Skinned](s.w, e)
	joints, mesh := ecs.Elements[skin.Joint](s.w, e), skin.Data(model.Mesh)
	if skinned.Skin.IsZero() || len(mesh.Influences) == 0 {
		return
	}
	binds := blob.Slice(skinned.Skin, skinned.Skin.Get().InverseBind)
	names := blob.Slice(skinned.Skin, skinned.Skin.Get().Names)
	stride := len(mesh.Influences) / len(mesh.Positions)
	for v, position := range mesh.Positions {
		j := int(mesh.Influences[v*stride].Joint)
		if j >= len(joints) || j >= len(binds) {
			continue
		}
		if i := s.add(joints[j].Bone); i >= 0 {
			bone := &s.bones[i]
			bone.Skin = append(bone.Skin, s.transforms[i].MulPoint(binds[j].MulPoint(position)))
			if bone.Name == "" && j < len(names) {
				bone.Name = blob.Text(skinned.Skin, names[j])
			}
		}
	}
}
