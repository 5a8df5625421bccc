package demo_test

import (
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/transform"
)

func newCrowd(t *testing.T, w *ecs.World, o demo.Options) *demo.Crowd {
	t.Helper()
	prefab, err := gltf.Bake(w, figure.New())
	if err != nil {
		t.Fatal(err)
	}
	c, err := demo.NewCrowd(w, prefab, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func step(t *testing.T, c *demo.Crowd, frames int) {
	t.Helper()
	for range frames {
		if err := c.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 2} {
		w := ecs.NewWorld(ecs.Workers(workers))
		defer w.Close()
		c := newCrowd(t, w, demo.Options{Characters: 300})
		step(t, c, 5)
		before := c.Hash()
		if n := testing.AllocsPerRun(20, func() { step(t, c, 1) }); n != 0 || c.Hash() == before {
			t.Errorf("%d workers: %v allocations a frame; the pose changed: %v", workers, n, c.Hash() != before)
		}
	}
}

func TestEachCharacterWalksForwardsInItsOwnPlaceAndPhase(t *testing.T) {
	c := newCrowd(t, ecstest.NewWorld(t), demo.Options{Characters: 40})
	placed := func(e ecs.Entity) geom.Mat4 {
		m, _ := ecs.Get[transform.World](c.World, e)
		return m.Mat4
	}
	var before []geom.Mat4
	for _, e := range c.Characters {
		before = append(before, placed(e))
	}
	step(t, c, 1)

	phases := map[float64]bool{}
	for i, e := range c.Characters {
		player, _ := ecs.Get[anim.Player](c.World, e)
		phases[player.Time] = true
		at := placed(e).Translation()
		velocity := at.Sub(before[i].Translation()).Scale(1 / float32(demo.FrameTime.Seconds()))
		if want := before[i].MulDir(geom.V3(0, 0, figure.Speed*player.Speed)); velocity.Sub(want).Len() > 0.05 {
			t.Errorf("character %d moves at %v, but its feet at %v", i, velocity, want)
		}
		for j, other := range c.Characters[:i] {
			if d := at.Sub(placed(other).Translation()).Len(); d < 1 {
				t.Errorf("characters %d and %d are %v m apart", i, j, d)
			}
		}
	}
	if len(phases) != len(c.Characters) {
		t.Errorf("%d phases", len(phases))
	}
}
