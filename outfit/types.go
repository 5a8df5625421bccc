package outfit

import (
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
)

// Types returns the names under which scenes store outfits and dressed characters: the
// components of this package, and of physics, skin and transform. Checkpoints also store the [Dresser] and the requests.
func Types() scene.Types {
	return scene.Types{
		"outfit.Body":    body{},
		"outfit.Dresser": Dresser{},
		"outfit.Request": Request{},
		"outfit.Garment": garment{},
		"outfit.Resting": resting{},
		"outfit.Taken":   taken{},
		"outfit.Visible": Visible{},
		"outfit.Worn":    Worn{},
	}.With(physics.Types(), skin.Types())
}
