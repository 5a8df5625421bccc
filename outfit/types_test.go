package outfit_test

import (
	"path/filepath"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/scene"
)

func (s *stage) save(selections ...scene.Selection) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "outfit.weft")
	dangling, err := scene.Save(path, s.World, outfit.Types(), selections...)
	if s.must(err); len(dangling) > 0 {
		s.t.Errorf("the scene refers to what it lacks: %v", dangling)
	}
	return path
}

func (s *stage) load(path, name string) ecs.Entity {
	s.t.Helper()
	loaded, err := scene.Load(path, s.World, outfit.Types())
	s.must(err)
	e, _ := loaded.Find(name)
	return e
}

func TestOutfitFromASceneFitsABodyInAnotherWorld(t *testing.T) {
	studio, game := newStage(t), newStage(t)
	game.dressed() // so that the ids differ
	c := game.dressed(game.load(studio.save(scene.Only(studio.costume())), "clothes"))
	game.wantHidden(c, "flesh", span(4, 11)...)
	game.wantVertex(c, "ring", 0, geom.V3(4, 0, 2))
	game.wantVertex(c, "suit", 1, geom.V3(6.5, -1, 0.05))
}

func TestDressedCharacterSurvivesASave(t *testing.T) {
	before, after := newStage(t), stageIn(t, ecstest.NewWorld(t))
	ecs.Add(before.World, before.dressed(before.costume()), ecs.Name("player"))
	c := after.load(before.save(), "player")
	after.apply()
	after.wantHidden(c, "flesh", span(4, 11)...)
	after.wantVertex(c, "suit", 1, geom.V3(6.5, -1, 0.05))

	after.apply(outfit.Request{Character: c, Off: ecs.Elements[outfit.Worn](after.World, c)[0].Outfit})
	after.wantHidden(c, "flesh")
	after.wantWorn(c)
}
