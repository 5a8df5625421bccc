package skin

import (
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// Types returns the names under which scenes store the components of this package and of
// transform, and checkpoints the [Buffer].
func Types() scene.Types {
	return scene.Types{
		"skin.Buffer":      Buffer{},
		"skin.Model":       Model{},
		"skin.Skinned":     Skinned{},
		"skin.Joint":       Joint{},
		"skin.Surface":     Surface{},
		"skin.Morphed":     Morphed{},
		"skin.MorphWeight": MorphWeight{},
		"skin.Drives":      scene.Type{Value: Drives{}, Transient: true}, // the system makes it again
	}.With(transform.Types())
}
