package outfit_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// sliding returns a prefab with one morph target, which moves all of its mesh along x.
func (s *stage) sliding(name string, d skin.MeshData, weight float32) ecs.Entity {
	var slide skin.MorphTarget
	for v := range d.Positions {
		slide.Positions = append(slide.Positions, skin.Offset{Vertex: uint32(v), By: geom.V3(1, 0, 0)})
	}
	morph, err := skin.NewMorph(len(d.Positions), []skin.MorphTarget{slide})
	s.must(err)
	return s.prefab(name, d, transform.At(0, 0, 0), transform.World{}, skin.Morphed{Morph: morph}, []skin.MorphWeight{{Weight: weight}})
}

func TestTheRestPoseHasItsMorphWeights(t *testing.T) {
	studio, game := stageIn(t, ecstest.NewWorld(t)), stageIn(t, ecstest.NewWorld(t))
	// One stage throughout, so that looks which differ only by a weight could be confused.
	for _, c := range []struct {
		body, cloth float32
		hidden      []int
	}{{0, 0, span(4, 9)}, {0, 2, span(8, 13)}, {1, 2, span(6, 11)}, {1, 0, span(2, 7)}} {
		studio.body = studio.Spawn(ecs.Prefab{}, ecs.Name("body"), transform.At(0, 0, 0), transform.World{})
		ecs.Append(studio.World, studio.body, ecs.Linked{Entity: studio.sliding("flesh", strip(0, 8, 0), c.body)})
		studio.must(outfit.Prepare(studio.World, studio.body))
		shirt := studio.sliding("shirt", sheet(1.5, 5.5, 0.05), c.cloth)
		clothes := studio.bake("clothes", outfit.Part{Prefab: shirt, Attach: outfit.Parent{}, Cover: outfit.Over(1, 0.1)})

		game.body = game.load(studio.save(scene.Only(studio.body)), "body")
		character := game.dressed()
		ecs.SetBuffer(game.World, game.find(character, "flesh"), skin.MorphWeight{Weight: 50}) // as an animation may
		game.apply(outfit.Request{Character: character, On: game.load(studio.save(scene.Only(clothes)), "clothes")})
		game.wantHidden(character, "flesh", c.hidden...)
		game.wantVertex(character, "shirt", 0, geom.V3(1.5+c.cloth, -1, 0.05))
	}
}
