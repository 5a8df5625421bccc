package demo_test

import (
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/transform"
)

func TestTheDressedCrowdStandsWalksRunsAndSwings(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	c := newCrowd(t, w, demo.Options{Characters: 6, Outfits: true})
	at := func(e ecs.Entity) geom.Vec3 {
		m, _ := ecs.Get[transform.World](w, e)
		return m.Translation()
	}
	hero, bones := c.Characters[0], map[ecs.Name]ecs.Entity{}
	for _, member := range ecs.Elements[ecs.Linked](w, hero) {
		name, _ := ecs.Get[ecs.Name](w, member.Entity)
		bones[name] = member.Entity
	}
	style, _ := ecs.Get[demo.Style](w, hero)
	style.Weapon.Left = 60 // it starts with a sword
	ecs.Set(w, hero, style)
	seen := map[string]int{}
	for frame := range 20 * 60 {
		was, hand := at(hero), at(bones["RightHand"])
		step(t, c, 1)
		switch speed := at(hero).Sub(was).Len() * 60; {
		case speed == 0:
			seen["standing"]++
		case speed > 2.5:
			seen["running"]++
		case speed > 1 && speed < 1.3 && hand.Y > at(bones["Head"]).Y:
			seen["swinging"]++
		case speed > 1 && speed < 1.3:
			seen["walking"]++
		}
		if jump := at(bones["RightHand"]).Sub(hand).Len(); jump > 0.2 {
			t.Fatalf("frame %d: the hand jumps by %v m", frame, jump)
		}
		if gap := at(hero).Sub(at(c.Characters[1])).Len(); gap < 1 {
			t.Fatalf("frame %d: neighbours are %v m apart", frame, gap)
		}
	}
	if min(seen["standing"], seen["walking"], seen["running"], seen["swinging"]) < 15 {
		t.Errorf("frames: %v", seen)
	}
}
