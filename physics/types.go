package physics

import (
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// Types returns the names under which scenes store the components of this package and of
// transform, and checkpoints the simulation and its events.
func Types() scene.Types {
	return scene.Types{
		"physics.Collider":     Collider{},
		"physics.Material":     Material{},
		"physics.Dynamic":      Dynamic{},
		"physics.Kinematic":    Kinematic{},
		"physics.Lock":         Lock{},
		"physics.Trigger":      Trigger{},
		"physics.Monitor":      Monitor{},
		"physics.Controller":   Controller{},
		"physics.Joint":        Joint{},
		"physics.Ragdoll":      Ragdoll{},
		"physics.RagdollMass":  RagdollMass{},
		"physics.RagdollBlend": RagdollBlend{},
		"physics.Limb":         Limb{},
		"physics.Part":         Part{},
		"physics.Muscle":       muscle{},
		"physics.Guide":        guide{},
		"physics.World":        World{},
		"physics.ContactEvent": ContactEvent{},
		"physics.TriggerEvent": TriggerEvent{},
	}.With(transform.Types())
}
