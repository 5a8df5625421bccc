package anim_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
)

// A troupe is actors in one world, whose clips keep changing.
type troupe struct {
	actors []actor
	stock  stock
	events *listener
}

func newTroupe(t *testing.T, workers int) troupe {
	t.Helper()
	r, w := rand.New(rand.NewPCG(12, 12)), ecs.NewWorld(ecs.Workers(workers))
	t.Cleanup(w.Close)
	anim.AddSystems(w.Root())
	c := troupe{stock: newStock(t, r), events: ecs.NewQuery[listener](w)}
	for range 70 {
		a := newActor(t, w, r)
		ecs.Set(w, a.player, anim.Player{Playback: c.stock.playback(r)})
		if r.IntN(2) == 0 {
			ecs.SetBuffer(w, a.player, c.stock.tracks(r)...)
			ecs.Add(w, a.player, anim.RootMotion{Turning: true})
		}
		c.actors = append(c.actors, a)
	}
	return c
}

// perform runs some frames, and describes the world after each and the events in it.
func (c troupe) perform(seed uint64) (story []string) {
	r := rand.New(rand.NewPCG(seed, 13))
	for range 20 {
		c.actors[0].after(pick(r, 0, 0.05, 0.4))
		for range 10 {
			pick(r, c.actors...).change(r, c.stock)
			pick(r, c.actors...).set(r.IntN(castBones), randomBone(r))
		}
		story = append(story, fmt.Sprint(c.actors[0].w.Hash(), c.events.heard()))
	}
	return story
}

func TestAnyWorkersAndEveryReplayGiveOneResult(t *testing.T) {
	var first []string
	for _, workers := range []int{1, 2, 8} {
		c := newTroupe(t, workers)
		c.perform(1)
		w := c.actors[0].w
		saved := must(w.Snapshot())
		story := c.perform(2)
		if first == nil {
			first = story
		}
		c.perform(3)
		w.Restore(saved)
		c.events.heard()
		if replay := c.perform(2); !slices.Equal(story, first) || !slices.Equal(replay, first) {
			t.Errorf("%d workers: the run or its replay differs", workers)
		}
	}
}

func TestASavedCharacterPlaysOnAsBefore(t *testing.T) {
	eachSeed(t, 10, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		ecs.Add(a.w, a.player, anim.RootMotion{Turning: true})
		for range 8 {
			a.change(r, s)
			a.after(0.05)
		}
		loaded := a.reloaded()
		for step := range 10 {
			a.after(0.07)
			loaded.after(0.07)
			m, _ := ecs.Get[anim.RootMotion](a.w, a.player)
			if n, _ := ecs.Get[anim.RootMotion](loaded.w, loaded.player); m != n || !slices.Equal(a.pose(), loaded.pose()) {
				t.Fatalf("step %d: the loaded one differs", step)
			}
		}
	})
}

func TestBlendingAllocatesNothing(t *testing.T) {
	c := newTroupe(t, 1)
	frame := func() {
		c.actors[0].after(0.3)
		c.events.Advance()
	}
	for range 30 {
		frame()
	}
	if allocs := testing.AllocsPerRun(30, frame); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
	pose := make([]geom.TRS, castBones+2)
	if allocs := testing.AllocsPerRun(3, func() { anim.Sample(pose, c.stock.clips[0], 0.1, nil) }); allocs != 0 {
		t.Errorf("%v allocations a sample", allocs)
	}
}

func TestACheckpointResumesAsTheRunGoesOn(t *testing.T) {
	run, resumed := newTroupe(t, 1), newTroupe(t, 2)
	run.perform(1)
	types, path := anim.Types().With(skin.Types()), filepath.Join(t.TempDir(), "troupe.weft")
	if err := cmp.Or(scene.SaveCheckpoint(path, run.actors[0].w, types), scene.LoadCheckpoint(path, resumed.actors[0].w, types)); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(run.perform(2), resumed.perform(2)) {
		t.Error("the resumed run differs")
	}
}
