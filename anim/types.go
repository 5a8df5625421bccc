package anim

import (
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// Types returns the names under which scenes store the components of this package and of transform.
func Types() scene.Types {
	return scene.Types{
		"anim.Player":     Player{},
		"anim.Target":     Target{},
		"anim.Track":      Track{},
		"anim.RootMotion": RootMotion{},
		"anim.RestWeight": RestWeight{},
	}.With(transform.Types())
}
