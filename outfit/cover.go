package outfit

import (
	"fmt"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// BodyLayer is the layer of a character's own meshes. The other 31 are the user's.
const BodyLayer collide.Layers = 1

// A Cover says what a mesh hides, and what can hide it. With the zero value it does neither.
//
// A vertex is covered if a ray along its normal meets, within that mesh's Distance, another
// mesh whose Hides has one of its layers. Either side of a triangle counts. All meshes are
// in the body's rest pose for this, so the result does not depend on the animation.
type Cover struct {
	On, Hides collide.Layers
	// Distance is in the units of the character's own space.
	Distance float32
}

// Over returns the Cover of a mesh that is on the given layer, from 1 to 31, and hides all
// the lower ones: Over(1, d) for a shirt, and Over(2, d) for the coat on top.
func Over(layer int, distance float32) Cover {
	if layer < 1 || layer > 31 {
		panic(fmt.Sprintf("outfit: Over layer %d: pass one from 1 to 31; the body is on 0", layer))
	}
	return Cover{On: 1 << layer, Hides: 1<<layer - 1, Distance: distance}
}

func (c Cover) validate() error {
	if c.Hides != 0 && (c.Distance <= 0 || !geom.IsFinite(c.Distance)) {
		return fmt.Errorf("it hides to a distance of %v; give a positive one", c.Distance)
	}
	return nil
}

// A Rule says when a triangle is hidden.
type Rule uint8

const (
	// AllCovered hides a triangle if all its vertices are covered. It leaves no holes at a hem.
	AllCovered Rule = iota
	// AnyCovered hides a triangle if any of its vertices is. It leaves nothing to poke through.
	AnyCovered
)

func (r Rule) hides(a, b, c bool) bool {
	if r == AnyCovered {
		return a || b || c
	}
	return a && b && c
}
