package outfit_test

import (
	"math"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// span returns the numbers from first to last.
func span(first, last int) (all []int) {
	for i := first; i <= last; i++ {
		all = append(all, i)
	}
	return all
}

func TestRulesHideExactlyTheCoveredTriangles(t *testing.T) {
	inside := sheet(1.5, 5.5, 0.05)
	slices.Reverse(inside.Indices)
	corner := skin.MeshData{ // over the vertex (3, 1) alone
		Positions: []geom.Vec3{geom.V3(2.5, 0.5, 0.05), geom.V3(3.5, 0.5, 0.05), geom.V3(3, 2, 0.05)},
		Indices:   []uint32{0, 1, 2},
	}
	for name, c := range map[string]struct {
		cloth    skin.MeshData
		all, any []int
	}{
		"over the middle":   {sheet(1.5, 5.5, 0.05), span(4, 9), span(2, 11)},
		"inside out":        {inside, span(4, 9), span(2, 11)},
		"over everything":   {sheet(-1, 9, 0.05), span(0, 15), span(0, 15)},
		"over one vertex":   {corner, nil, []int{5, 6, 7}},
		"on the skin":       {sheet(1.5, 5.5, 0), span(4, 9), span(2, 11)},
		"just within reach": {sheet(1.5, 5.5, 0.0999), span(4, 9), span(2, 11)},
		"just out of reach": {sheet(1.5, 5.5, 0.1001), nil, nil},
		"under the skin":    {sheet(1.5, 5.5, -0.001), nil, nil},
		"between vertices":  {sheet(2.2, 2.8, 0.05), nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			shirt := s.bake("", s.cloth("shirt", c.cloth, outfit.Over(1, 0.1)))
			s.wantHidden(s.dressed(shirt), "flesh", c.all...)
			s.dresser.Rule = outfit.AnyCovered
			character := s.dressed(shirt)
			s.wantHidden(character, "flesh", c.any...)
			s.wantHidden(character, "shirt")
		})
	}
}

func TestLayersHideOnlyWhatLiesBelowThem(t *testing.T) {
	s := newStage(t)
	// The shirt is as high as the body, so it needs to be wider to cover it.
	tall := strip(1, 5, 0.03)
	for i := range tall.Positions {
		tall.Positions[i] = tall.Positions[i].Mul(geom.V3(1, 2, 1)).Add(geom.V3(-0.25, -0.5, 0))
	}
	shirt := s.bake("", s.cloth("shirt", tall, outfit.Over(1, 0.1))) // from x = 0.75 to 4.75
	coat := s.bake("", s.cloth("coat", sheet(2.5, 7.5, 0.06), outfit.Over(2, 0.1)))

	for _, character := range []ecs.Entity{s.dressed(shirt, coat), s.dressed(coat, shirt)} {
		// The square from 2 to 3 is under the shirt, and that from 4 to 5 under both together.
		s.wantHidden(character, "flesh", span(2, 13)...)
		s.wantHidden(character, "shirt", span(4, 7)...)
		s.wantHidden(character, "coat")

		s.apply(outfit.Request{Character: character, Off: coat})
		s.wantHidden(character, "flesh", span(2, 7)...)
		s.wantHidden(character, "shirt")
	}

	s.dresser.Rule = outfit.AnyCovered
	character := s.dressed(shirt, coat)
	s.wantHidden(character, "flesh", span(0, 15)...)
	s.wantHidden(character, "shirt", span(2, 7)...)
}

func TestRaysPassThroughWhatMayNotHide(t *testing.T) {
	s := newStage(t)
	const veils, belts = 1 << 5, 1 << 6
	character := s.dressed(s.bake("",
		s.cloth("cape", sheet(-1, 9, 0.01), outfit.Cover{}),
		s.cloth("veil", sheet(-1, 9, 0.02), outfit.Cover{On: veils, Hides: belts, Distance: 1}),
		s.cloth("tights", sheet(-1, 9, 0.03), outfit.Cover{Hides: outfit.BodyLayer, Distance: 0.02}),
		s.cloth("armour", sheet(-0.5, 2.5, 0.4), outfit.Cover{Hides: outfit.BodyLayer, Distance: 0.5}),
		s.cloth("belt", sheet(0, 1, 0.015), outfit.Cover{On: belts, Hides: belts, Distance: 1}),
	))
	s.wantHidden(character, "flesh", span(0, 3)...)
	s.wantHidden(character, "belt", 0, 1)
	for _, name := range []string{"cape", "veil", "tights", "armour"} {
		s.wantHidden(character, name)
	}
}

func TestLongRaysDoNotLookBackwards(t *testing.T) {
	s := newStage(t)
	far := outfit.Over(1, math.MaxFloat32)
	character := s.dressed(s.bake("", s.cloth("behind", sheet(-1, 9, -0.001), far), s.cloth("ahead", sheet(-0.5, 1.5, 1000), far)))
	s.wantHidden(character, "flesh", 0, 1)
}

func TestMeshDoesNotHideItself(t *testing.T) {
	s := newStage(t)
	s.wantHidden(s.dressed(s.bake("", s.cloth("belt", strip(0, 2, 1), outfit.Cover{On: 2, Hides: 2, Distance: 1}))), "belt")
}

func TestHidingIgnoresThePoseOfTheMoment(t *testing.T) {
	s := newStage(t)
	// In the hand's space, so from x = 5.5 to 8.5 at rest.
	glove := s.bake("", outfit.Part{
		Prefab: s.prefab("glove", sheet(0.5, 3.5, 0.05), transform.At(1, 0, 0)),
		Attach: outfit.Parent{Bone: "Hand"},
		Cover:  outfit.Over(1, 0.1),
	})
	character := s.Instantiate(s.body)
	turned := transform.At(30, 0, 7)
	turned.Rotation, turned.Scale = geom.AxisAngle(geom.V3(0, 1, 0), math.Pi/2), geom.V3(5, 5, 5)
	ecs.Set(s.World, character, turned)
	ecs.Set(s.World, s.find(character, "Hand"), turned)
	s.apply(outfit.Request{Character: character, On: glove})
	s.wantHidden(character, "flesh", span(12, 15)...)
}

func TestVertexWithNoNormalStaysUncovered(t *testing.T) {
	s := newStage(t)
	lining := strip(0, 2, 0.02)
	lining.Normals = slices.Repeat([]geom.Vec3{{Z: 1}}, len(lining.Positions))
	lining.Normals[0] = geom.Vec3{}
	character := s.dressed(s.bake("", s.cloth("lining", lining, outfit.Cover{On: 2}), s.cloth("coat", sheet(-1, 9, 0.05), outfit.Over(2, 0.1))))
	s.wantHidden(character, "lining", 1, 2, 3)
}

func TestIndicesOfAnotherMeshAreNotUsed(t *testing.T) {
	s := newStage(t)
	character := s.dressed(s.bake("", s.cloth("coat", sheet(-1, 9, 0.05), outfit.Over(1, 0.1))))
	ecs.Set(s.World, s.find(character, "flesh"), s.model(bound(strip(0, 8, 1), hipOrHand)))
	s.wantHidden(character, "flesh")
}

func TestClothBeyondAllBoundsIsAnError(t *testing.T) {
	s := newStage(t)
	character := s.Instantiate(s.body)
	s.requests.Send(outfit.Request{Character: character, On: s.bake("", s.cloth("tent", sheet(-1e20, 1e20, 0.05), outfit.Over(1, 0.1)))})
	wantError(t, s.Update(frame), "nothing is hidden", "vertex 0")
	s.wantHidden(character, "flesh")
}

func TestCharactersDressedAlikeShareTheWork(t *testing.T) {
	s := newStage(t)
	shirt := s.bake("top", s.cloth("shirt", sheet(1.5, 5.5, 0.05), outfit.Over(1, 0.1)))
	vest := s.bake("top", s.cloth("vest", sheet(1.5, 3.5, 0.05), outfit.Over(1, 0.1)))
	sword := s.bake("", outfit.Part{Prefab: s.prefab("sword", strip(0, 1, 0)), Attach: outfit.Parent{Bone: "Hand"}})
	wantLooks := func(want int64) {
		t.Helper()
		if got := s.dresser.Stats(); got != (outfit.Stats{Looks: want, Rays: 18 * want}) {
			t.Errorf("%+v, want %d looks of 18 rays", got, want)
		}
	}
	s.dresser.Remember = 1
	a, b := s.Instantiate(s.body), s.Instantiate(s.body)
	s.apply(outfit.Request{Character: a, On: shirt}, outfit.Request{Character: b, On: shirt})
	s.dressed(sword, shirt)
	wantLooks(1)
	s.apply(outfit.Request{Character: a, On: vest})
	s.apply(outfit.Request{Character: b, On: sword})
	wantLooks(2)
	s.apply(outfit.Request{Character: a, On: shirt}) // forgotten by now
	wantLooks(3)
	s.wantHidden(a, "flesh", span(4, 9)...)
}
