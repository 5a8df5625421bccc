package gltf

import (
	"github.com/weft/weft/anim"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
)

// Types returns the names under which scenes store the components of a baked
// model: those of this package, and of anim, skin and transform.
func Types() scene.Types {
	return scene.Types{"gltf.Clip": Clip{}, "gltf.Extras": Extras{}, "gltf.Source": Source{}}.With(anim.Types(), skin.Types())
}
