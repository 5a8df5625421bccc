package demo_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
)

func TestRagdollsThatFaintLieAndTheOthersWalkOn(t *testing.T) {
	w := ecs.NewWorld()
	defer w.Close()
	c := newCrowd(t, w, demo.Options{Characters: 8, Ragdolls: demo.Mixed})
	step(t, c, 150)
	fallen := 0
	for i, e := range c.Characters {
		fainted := ecs.Has[demo.Faint](c.World, e)
		if fainted {
			fallen++
		}
		for _, vertices := range demo.Vertices(c.World, e) {
			box := geom.BoxOf(vertices...)
			if box.Min.Y < -0.1 || box.Min.Y > 0.1 || fainted && box.Max.Y > 0.9 || !fainted && box.Max.Y < 1.6 {
				t.Errorf("character %d (fainted: %v) reaches from y = %v to %v", i, fainted, box.Min.Y, box.Max.Y)
			}
		}
	}
	if fallen != 2 {
		t.Errorf("%d fainted, want the two of the outer ring", fallen)
	}
}

// It has one worker: each worker's scratch memory grows to the largest island
// that it happens to take, so with several the count depends on timing.
func TestASteadyFrameOfRagdollsAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	c := newCrowd(t, w, demo.Options{Characters: 8, Ragdolls: demo.Mixed})
	step(t, c, 150)
	if n := testing.AllocsPerRun(30, func() { step(t, c, 1) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestTheCapesOfTheFallenLieDown(t *testing.T) {
	w := ecs.NewWorld()
	defer w.Close()
	c := newCrowd(t, w, demo.Options{Characters: 64, Ragdolls: demo.Limp, Outfits: true})
	step(t, c, 220)
	capes, above := 0, float32(0)
	for _, e := range c.Characters {
		var top float32
		for _, vertices := range demo.Vertices(w, e) {
			top = max(top, geom.BoxOf(vertices...).Max.Y)
		}
		for _, member := range ecs.Elements[ecs.Linked](w, ecs.Elements[outfit.Worn](w, e)[0].Instance) {
			if name, _ := ecs.Get[ecs.Name](w, member.Entity); name != "cape" || !ecs.Has[skin.Model](w, member.Entity) {
				continue
			}
			capes++
			vertices, _ := skin.Pose(w, member.Entity, nil, nil)
			box := geom.BoxOf(vertices...)
			above += box.Max.Y - top
			if box.Min.Y < -0.2 {
				t.Errorf("a cape reaches down to y = %v", box.Min.Y)
			}
		}
	}
	if mean := above / float32(capes); capes < 8 || mean > 0.12 {
		t.Errorf("%d capes stand %v m above their figures, on average", capes, mean)
	}
}
