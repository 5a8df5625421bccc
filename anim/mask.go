package anim

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/transform"
)

// A Mask says how much of a [Track] each target gets. [NewMask] makes one.
type Mask struct {
	weights blob.Array[float32] // by target, from 0 to 1; targets beyond its end get none
}

// NewMask makes a mask of the weight of each target. It does not keep the slice.
func NewMask(weights []float32) (blob.Ref[Mask], error) {
	var b blob.Builder
	return blob.Build(&b, Mask{blob.NewArray(&b, weights)})
}

// Validate checks the weights. Package blob calls it when a mask is built or loaded.
func (m *Mask) Validate(r blob.Ref[Mask]) error {
	for i, w := range blob.Slice(r, m.weights) {
		if !(w >= 0 && w <= 1) {
			return fmt.Errorf("the weight of target %d is %v; give it one from 0 to 1", i, w)
		}
	}
	return nil
}

// Subtree returns weights for [NewMask]: 1 for those of a character's targets that are the
// given bone or below it, and 0 for the others. The mask suits every copy of the character,
// which may be a prefab.
func Subtree(w *ecs.World, character, bone ecs.Entity) []float32 {
	inside := map[ecs.Entity]bool{bone: true}
	for todo := []ecs.Entity{bone}; len(todo) > 0; todo = todo[1:] {
		for _, child := range transform.Children(w, todo[0]) {
			if !inside[child] {
				inside[child] = true
				todo = append(todo, child)
			}
		}
	}
	targets := ecs.Elements[Target](w, character)
	weights := make([]float32, len(targets))
	for i, t := range targets {
		weights[i] = float32(bit(inside[t.Entity]))
	}
	return weights
}

// maskAt returns the weight of one target in a mask, which may be nil.
func maskAt(mask *blob.Ref[Mask], target int) float32 {
	if mask == nil || mask.IsZero() {
		return 1
	}
	if weights := blob.Slice(*mask, mask.Get().weights); target < len(weights) {
		return weights[target]
	}
	return 0
}
