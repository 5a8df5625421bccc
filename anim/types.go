package anim

import (
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// Types returns the names under which scenes store the components and events of this package and of transform.
func Types() scene.Types {
	return scene.Types{
		"anim.Player":     Player{},
		"anim.Target":     Target{},
		"anim.Track":      Track{},
		"anim.RootMotion": RootMotion{},
		"anim.RestWeight": RestWeight{},
		"anim.Event":      Event{},
	}.With(transform.Types())
}
