package outfit_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func TestPartsFollowTheirBones(t *testing.T) {
	s := newStage(t)
	character := s.Instantiate(s.body)
	ecs.Set(s.World, character, transform.At(0, 10, 0))
	s.requests.Send(outfit.Request{Character: character, On: s.costume()})
	s.must(s.Update(0)) // no step of physics, and yet all is in place
	s.wantVertex(character, "ring", 0, geom.V3(4, 10, 2))
	s.wantVertex(character, "suit", 0, geom.V3(1.5, 9, 0.05))
	s.wantVertex(character, "suit", 1, geom.V3(6.5, 9, 0.05))
	s.wantHidden(character, "flesh", span(4, 11)...)

	// The suit's right side follows the bob, which lags behind the hand and then catches up.
	hand, bob := s.find(character, "Hand"), s.find(character, "bob")
	for i := range 10 {
		ecs.Set(s.World, hand, transform.At(4, 0, float32(i+1)/10))
		s.apply()
	}
	if at, _ := ecs.Get[transform.Local](s.World, bob); at.Translation.Z > 0.5 {
		t.Errorf("the bob has kept up with the hand: it is at %v", at.Translation)
	}
	for range 400 {
		s.apply()
	}
	s.wantVertex(character, "ring", 0, geom.V3(4, 10, 3))
	s.wantVertex(character, "suit", 0, geom.V3(1.5, 9, 0.05))
	if at, _ := ecs.Get[transform.World](s.World, bob); at.Translation().Sub(geom.V3(4, 8.5, 1)).Len() > 0.1 {
		t.Errorf("the bob hangs at %v", at.Translation())
	} else {
		s.wantVertex(character, "suit", 1, at.MulPoint(geom.V3(2.5, 0.5, 0.05)))
	}
}

func TestPartCanHangFromAnEarlierPart(t *testing.T) {
	s := newStage(t)
	character := s.dressed(s.bake("",
		outfit.Part{Prefab: s.prefab("gun", strip(0, 1, 0), transform.At(1, 0, 0)), Attach: outfit.Parent{Bone: "Hand"}},
		outfit.Part{Prefab: s.prefab("sight", sheet(-0.5, 1.5, 0), transform.At(0, 0, 0.05)), Attach: outfit.Parent{Bone: "gun"}, Cover: outfit.Over(1, 0.1)},
	))
	s.wantVertex(character, "sight", 0, geom.V3(4.5, -1, 0.05))
	s.wantHidden(character, "flesh", 10, 11)
}

func TestBakeRefusesABadDesignAndChangesNothing(t *testing.T) {
	s := newStage(t)
	rigid := func(attach outfit.Attachment) outfit.Part {
		return outfit.Part{Prefab: s.prefab("hat", strip(0, 1, 0)), Attach: attach}
	}
	skinned := func(attach outfit.Skin) outfit.Part {
		return outfit.Part{Prefab: s.prefab("cape", bound(strip(0, 8, 0), hipOrHand)), Attach: attach}
	}
	good, used := s.pendant(), rigid(outfit.Parent{})
	s.bake("", used)
	for want, part := range map[string]outfit.Part{
		`no bone "Head"`:        rigid(outfit.Parent{Bone: "Head"}),
		`no bone "Tail"`:        skinned(outfit.Skin{Bones: []string{"Hip", "Tail"}, InverseBind: inverseBind}),
		`no bone "Foot"`:        {Prefab: s.pendant().Prefab, Attach: outfit.Joint{Bone: "Foot"}},
		`no bone "hat"`:         rigid(outfit.Parent{Bone: "hat"}),
		"no Attach":             rigid(nil),
		"2 bones and 1 inverse": skinned(outfit.Skin{Bones: boneNames, InverseBind: inverseBind[:1]}),
		"names 1 bones":         skinned(outfit.Skin{Bones: boneNames[:1], InverseBind: inverseBind[:1]}),
		"influences of 0":       rigid(outfit.Skin{Bones: boneNames, InverseBind: inverseBind}),
		"nothing to skin":       {Prefab: s.Spawn(ecs.Prefab{}), Attach: outfit.Skin{Bones: boneNames, InverseBind: inverseBind}},
		"not a body":            rigid(outfit.Joint{Bone: "Hip"}),
		"attach it by a Joint":  {Prefab: s.Spawn(ecs.Prefab{}, physics.Dynamic{}), Attach: outfit.Parent{}},
		"not a prefab":          {Prefab: s.Spawn(transform.At(0, 0, 0)), Attach: outfit.Parent{}},
		"outfit already":        used,
		"for each use":          good,
		"distance of 0":         s.cloth("shirt", strip(0, 1, 0), outfit.Over(1, 0)),
	} {
		entities := s.Len()
		_, err := outfit.Bake(s.World, s.body, outfit.Design{Name: "fancy", Parts: []outfit.Part{good, part}})
		wantError(t, err, want, `"fancy"`, "part 1")
		if s.Len() != entities || ecs.Has[transform.World](s.World, good.Prefab) {
			t.Errorf("%s: the world has changed", want)
		}
	}
	s.bake("", good)

	_, err := outfit.Bake(s.World, good.Prefab, outfit.Design{})
	wantError(t, err, "call Prepare")
	wantError(t, outfit.Prepare(s.World, 0), "root of a character")
}

func TestPrepareKeepsTheUsersExports(t *testing.T) {
	s := newStage(t)
	bone := s.Spawn(ecs.Prefab{}, ecs.Name("Hand"), transform.At(3, 0, 0), transform.World{})
	mine := s.Spawn(ecs.Prefab{})
	s.body = s.Spawn(ecs.Prefab{}, transform.At(0, 0, 0), transform.World{}, []ecs.Linked{{Entity: bone}, {Entity: mine}}, []ecs.Export{{Entity: mine}})
	s.must(outfit.Prepare(s.World, s.body))
	s.must(outfit.Prepare(s.World, s.body))
	if got := ecs.Elements[ecs.Export](s.World, s.body); got[0].Entity != mine || len(got) != 3 {
		t.Errorf("the exports are %v, want %v and two more", got, mine)
	}
	ring := s.bake("", outfit.Part{Prefab: s.prefab("ring", strip(0, 1, 0)), Attach: outfit.Parent{Bone: "Hand"}})
	s.wantVertex(s.dressed(ring), "ring", 0, geom.V3(3, 0, 0))
}
