package main

import (
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, workers int) *game {
	g, err := newGame(ecs.Workers(workers))
	must(t, err)
	t.Cleanup(g.Close)
	return g
}

func get[T any](g *game, e ecs.Entity) T {
	value, _ := ecs.Get[T](g.World, e)
	return value
}

func TestTheStory(t *testing.T) {
	g := start(t, 1)
	const frame = time.Second / 144
	head := ecs.Elements[physics.Limb](g.World, g.hero)[1].Bone
	lowest, longest := float32(9), float32(0)
	for i := 0; get[Hero](g, g.hero).State != gone; i++ {
		from := get[transform.World](g, head).Translation()
		must(t, g.Update(frame))
		to, state := get[transform.World](g, head).Translation(), get[Hero](g, g.hero).State
		if state == down {
			lowest = min(lowest, to.Y-landing)
		}
		if i > 0 {
			longest = max(longest, to.Sub(from).Len())
		}
		if i > 10 && state == walking && get[physics.Controller](g, g.hero).Ground == 0 || i > 60*144 {
			t.Fatalf("frame %d: the hero is in the air or lost, at %v, after %v", i, to, g.deeds())
		}
	}
	var story []string
	for _, deed := range g.deeds() {
		story = append(story, deed.What)
	}
	want := []string{"picks up the crossbow", "shoots through the doorway", "the bolt hits the vase", "trips a wire", "is knocked down", "is back on two feet", "leaves"}
	if !slices.Equal(story, want) {
		t.Errorf("the story is %q, want %q", story, want)
	}
	if lowest > 0.3 || lowest < 0 {
		t.Errorf("the head came down to %v m over the floor", lowest)
	}
	if longest > 0.08 {
		t.Errorf("the head jumped by %v m in one frame", longest)
	}
	vases := ecs.NewQuery[struct {
		ecs.Query
		Local ecs.Read[transform.Local]
		_     ecs.With[Vase]
	}](g.World)
	if vase, _ := vases.Local.Single(); vase.Translation.Y > landing+0.35 {
		t.Errorf("the vase is at %v, want it off its plinth", vase.Translation)
	}
}

func TestTheGameDependsOnNeitherFramesNorWorkersAndRollsBack(t *testing.T) {
	ending := func(g *game) (geom.Vec3, []Deed) {
		return get[transform.Local](g, g.hero).Translation, g.deeds()
	}
	first := start(t, 1)
	must(t, first.play(time.Second/60))
	wantPlace, want := ending(first)

	g := start(t, 3)
	var snapshots []ecs.Snapshot
	for i := range 1200 {
		if i%200 == 0 {
			snapshot, err := g.Snapshot()
			must(t, err)
			snapshots = append(snapshots, snapshot)
		}
		must(t, g.Update(time.Second/120))
	}
	for i, snapshot := range snapshots {
		g.Restore(snapshot)
		must(t, g.play(time.Second/time.Duration(70+50*i)))
		if place, deeds := ending(g); place != wantPlace || !slices.Equal(deeds, want) {
			t.Errorf("from snapshot %d it ends at %v after %v, want %v after %v", i, place, deeds, wantPlace, want)
		}
	}
}
