package outfit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A blob cannot hold entities. The blobs here name them by their places in an ecs.Export
// buffer, which instantiating a prefab and loading a scene both remap.

// A plan is a baked outfit.
type plan struct {
	Slot     blob.String
	Bones    blob.Array[blob.String] // the names of those that it needs of a body
	Commands blob.Array[command]
	Surfaces blob.Array[surface]
	Exports  uint32
}

// A command ties one entity of an outfit to others.
type command struct {
	Op      op
	Subject uint32             // an export
	To      blob.Array[target] // one, except for opSkin
	Offset  geom.Mat4          // for opPlace
}

type op uint32

const (
	opParent op = iota // make the subject a child of the target
	opSkin             // make the targets the subject's joints
	opJoint            // make the target end A of the subject's physics.Joint
	opPlace            // move the subject, which has no parent, to an offset from the target
	ops
)

// A target is the index of one of a plan's bones or, if negative, the bitwise complement of
// the index of an export.
type target int32

// A surface is a mesh that can hide or be hidden.
type surface struct {
	Export  uint32
	Cover   Cover
	Anchors blob.Array[anchor] // one a joint, or one for a rigid mesh
}

// An anchor is a resting place relative to a bone. What is simulated has one too, at the
// place where it hangs before anything has moved.
type anchor struct {
	Bone   uint32
	Offset geom.Mat4
}

func (a anchor) times(m geom.Mat4) anchor { return anchor{a.Bone, a.Offset.Mul(m)} }

func (p *plan) Validate(r blob.Ref[plan]) error {
	for i, c := range blob.Slice(r, p.Commands) {
		unknown := func(t target) bool { return int(t) >= p.Bones.Len() || t < 0 && uint32(^t) >= p.Exports }
		switch {
		case c.Op >= ops || c.Op != opSkin && c.To.Len() != 1 || !c.Offset.IsFinite():
			return fmt.Errorf("command %d is malformed", i)
		case c.Subject >= p.Exports || slices.ContainsFunc(blob.Slice(r, c.To), unknown):
			return fmt.Errorf("command %d names an entity that the outfit lacks", i)
		}
	}
	return validateSurfaces(r, p.Surfaces, p.Bones.Len(), p.Exports)
}

// A rig is what dressing needs to know of a body.
type rig struct {
	Bones    blob.Array[bone] // sorted by name; the first is the root, whose name is empty
	Surfaces blob.Array[surface]
	Exports  uint32
}

type bone struct {
	Name   blob.String
	Export uint32
	Rest   geom.Mat4 // to the character's own space
}

func (g *rig) Validate(r blob.Ref[rig]) error {
	if g.Bones.Len() == 0 {
		return errors.New("it has no root")
	}
	for i, b := range blob.Slice(r, g.Bones) {
		if b.Export >= g.Exports {
			return fmt.Errorf("bone %d names an entity that the body lacks", i)
		}
	}
	return validateSurfaces(r, g.Surfaces, 1, g.Exports)
}

// findBone returns nil if the rig has no bone of that name.
func findBone(r blob.Ref[rig], name string) *bone {
	bones := blob.Slice(r, r.Get().Bones)
	i, ok := slices.BinarySearchFunc(bones, name, func(b bone, name string) int { return strings.Compare(blob.Text(r, b.Name), name) })
	if !ok {
		return nil
	}
	return &bones[i]
}

// appendBones appends the rig's bone for each one that the plan needs.
func appendBones(dst []*bone, p blob.Ref[plan], r blob.Ref[rig]) ([]*bone, error) {
	for _, name := range blob.Slice(p, p.Get().Bones) {
		b := findBone(r, blob.Text(p, name))
		if b == nil {
			return dst, missingBone(blob.Text(p, name))
		}
		dst = append(dst, b)
	}
	return dst, nil
}

func missingBone(name string) error {
	return fmt.Errorf("the body has no bone %q; an outfit must use the body's bone names", name)
}

func validateSurfaces[T any](r blob.Ref[T], surfaces blob.Array[surface], bones int, exports uint32) error {
	unknown := func(a anchor) bool { return uint64(a.Bone) >= uint64(bones) }
	for i, s := range blob.Slice(r, surfaces) {
		if s.Export >= exports || s.Anchors.Len() == 0 || slices.ContainsFunc(blob.Slice(r, s.Anchors), unknown) {
			return fmt.Errorf("surface %d names an entity or a bone that is not there", i)
		}
		if err := s.Cover.validate(); err != nil {
			return fmt.Errorf("surface %d: %w", i, err)
		}
	}
	return nil
}
