package outfit

import (
	"errors"
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// A Design is an outfit as it is authored. [Bake] makes it wearable.
type Design struct {
	Name string
	// Slot, unless it is empty, makes the outfit replace any other with the same Slot.
	Slot  string
	Parts []Part
}

// A Part is a prefab and the way in which it is worn.
type Part struct {
	// Prefab is marked [ecs.Prefab], as are the members of its linked group.
	Prefab ecs.Entity
	Attach Attachment
	// Cover applies to all of the prefab's meshes.
	Cover Cover
}

// An Attachment is a [Parent], a [Skin] or a [Joint].
//
// Each names bones. A name is that of a bone of the body or, failing that, the [ecs.Name]
// of an entity in an earlier part. The empty name is the character's root.
type Attachment interface {
	// bake adds the commands for a part, and says where its members and meshes rest.
	bake(b *baker, p *prefab) (fit, error)
}

// A fit is where a part rests.
type fit struct {
	origin anchor   // of the space that its root's Local is in
	joints []anchor // of all its meshes, if the attachment skins them
}

// Parent makes a part follow a bone rigidly, as glasses do. The [transform.Local] of the
// prefab's root, if it has one, places it on the bone.
type Parent struct{ Bone string }

func (a Parent) bake(b *baker, p *prefab) (fit, error) {
	to, err := b.resolve(a.Bone)
	if err != nil {
		return fit{}, err
	}
	root := p.root()
	if ecs.Has[physics.Dynamic](b.w, root) {
		return fit{}, errors.New("its root is a dynamic body, which cannot have a parent; attach it by a Joint")
	}
	b.command(command{Op: opParent}, root, to.target)
	b.later(func() {
		addTransform(b.w, root)
		ecs.Add(b.w, root, transform.Parent{})
	})
	return fit{origin: to.rest}, nil
}

// Skin makes a part's meshes deform with bones, as a shirt does.
type Skin struct {
	// Bones has the bone of each joint that the meshes' influences name.
	Bones []string
	// InverseBind takes a vertex to each bone's space, in the pose that it was modelled in.
	InverseBind []geom.Mat4
}

func (a Skin) bake(b *baker, p *prefab) (fit, error) {
	if len(a.Bones) != len(a.InverseBind) {
		return fit{}, fmt.Errorf("it has %d bones and %d inverse bind matrices; give one for each", len(a.Bones), len(a.InverseBind))
	}
	binding, err := skin.NewSkin(skin.SkinData{InverseBind: a.InverseBind, Names: a.Bones})
	if err != nil {
		return fit{}, err
	}
	f, err := Parent{}.bake(b, p)
	if err != nil {
		return fit{}, err
	}
	targets := make([]target, len(a.Bones))
	for i, name := range a.Bones {
		to, err := b.resolve(name)
		if err != nil {
			return fit{}, err
		}
		targets[i] = to.target
		f.joints = append(f.joints, to.rest.times(a.InverseBind[i]))
	}
	meshes := p.meshes()
	if len(meshes) == 0 {
		return fit{}, errors.New("it has nothing to skin; give it a skin.Model")
	}
	for _, e := range meshes {
		model, _ := ecs.Get[skin.Model](b.w, e)
		if n := model.Mesh.Get().JointBounds.Len(); n == 0 || n > len(targets) {
			return fit{}, fmt.Errorf("its mesh has influences of %d joints, and it names %d bones; name a bone for each, or attach a rigid mesh by Parent", n, len(targets))
		}
		b.command(command{Op: opSkin}, e, targets...)
		b.skinLater(e, binding, len(targets))
	}
	return f, nil
}

func (b *baker) skinLater(e ecs.Entity, binding blob.Ref[skin.Skin], joints int) {
	b.later(func() {
		addTransform(b.w, e)
		ecs.Add(b.w, e, skin.Skinned{Skin: binding})
		ecs.SetBuffer(b.w, e, make([]skin.Joint, joints)...)
	})
}

// Joint hangs a simulated part from a bone, as a chain hangs from a foot. The prefab's root
// is a [physics.Dynamic] body, and further bodies of its group are jointed to that.
type Joint struct {
	Bone string
	// Joint gets the bone as its A and the prefab's root as its B, and has Snap set.
	Joint physics.Joint
}

func (a Joint) bake(b *baker, p *prefab) (fit, error) {
	to, err := b.resolve(a.Bone)
	if err != nil {
		return fit{}, err
	}
	root := p.root()
	fromFrame, ok := p.rest(root, 0).Mul(frameMatrix(a.Joint.FrameB)).Inverse()
	if !ok || !ecs.Has[physics.Dynamic](b.w, root) || !ecs.Has[transform.Local](b.w, root) {
		return fit{}, errors.New("its root is not a body; give it a physics.Dynamic, and a transform.Local with a scale")
	}
	offset := frameMatrix(a.Joint.FrameA).Mul(fromFrame)
	// Snap moves the bodies too, but only in the next step, which may be frames away.
	for _, e := range p.members {
		if ecs.Has[physics.Dynamic](b.w, e) {
			b.command(command{Op: opPlace, Offset: offset.Mul(p.rest(e, 0))}, e, to.target)
			b.later(func() { addTransform(b.w, e) })
		}
	}
	joint := a.Joint
	joint.A = 0
	joint.B = root
	joint.Snap = true
	b.command(command{Op: opJoint}, b.spawn(joint), to.target)
	return fit{origin: to.rest.times(offset)}, nil
}

func frameMatrix(f physics.Frame) geom.Mat4 {
	at := geom.At(f.Position)
	at.Rotation = f.Rotation.Normalize()
	return at.Mat4()
}

func addTransform(w *ecs.World, e ecs.Entity) {
	if !ecs.Has[transform.Local](w, e) {
		ecs.Add(w, e, transform.At(0, 0, 0))
	}
	ecs.Add(w, e, transform.World{})
}
