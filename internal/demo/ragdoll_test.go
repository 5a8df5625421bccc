package demo_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo"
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
	if n := testing.AllocsPerRun(10, func() { step(t, c, 1) }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
	if fallen != 2 {
		t.Errorf("%d fainted, want the two of the outer ring", fallen)
	}
}
