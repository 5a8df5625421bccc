package skin

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// SkinData is a skin as it is authored.
type SkinData struct {
	InverseBind []geom.Mat4 // for each joint, from the mesh's space to the bone's in the bind pose
	Names       []string    // optional: the name of each joint's bone
}

// A Skin says how a mesh sits on its bones. [NewSkin] makes one.
type Skin struct {
	InverseBind blob.Array[geom.Mat4]
	Names       blob.Array[blob.String] // one a joint, or none
}

// NewSkin checks data and makes a blob of it. It keeps none of the slices.
func NewSkin(data SkinData) (blob.Ref[Skin], error) {
	var b blob.Builder
	names := make([]blob.String, len(data.Names))
	for i, name := range data.Names {
		names[i] = blob.NewString(&b, name)
	}
	return blob.Build(&b, Skin{blob.NewArray(&b, data.InverseBind), blob.NewArray(&b, names)})
}

// Validate checks everything that skinning relies on. Package blob calls it when a skin
// is built or loaded.
func (s *Skin) Validate(r blob.Ref[Skin]) error {
	joints := s.InverseBind.Len()
	if joints == 0 || joints > maxJoints {
		return fmt.Errorf("%d joints: a skin has from 1 to %d", joints, maxJoints)
	}
	if s.Names.Len() != 0 && s.Names.Len() != joints {
		return fmt.Errorf("%d names for %d joints: give one each, or none", s.Names.Len(), joints)
	}
	for i, m := range blob.Slice(r, s.InverseBind) {
		if !m.IsFinite() {
			return fmt.Errorf("the inverse bind matrix of joint %d is not finite", i)
		}
	}
	return nil
}
