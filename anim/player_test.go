package anim_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// A puppet is a player whose targets rest at x = -1.
type puppet struct {
	t      *testing.T
	w      *ecs.World
	player ecs.Entity
	bones  []ecs.Entity
}

func newWorld(t *testing.T, options ...ecs.Option) *ecs.World {
	t.Helper()
	w := ecstest.NewWorld(t, options...)
	anim.AddSystems(w.Root())
	return w
}

func newPuppet(t *testing.T, w *ecs.World, bones int, player anim.Player) puppet {
	t.Helper()
	rest := transform.At(-1, 0, 0)
	p := puppet{t, w, w.Spawn(player), w.SpawnN(bones, rest)}
	for _, bone := range p.bones {
		ecs.Append(w, p.player, anim.Target{Entity: bone, Rest: rest.TRS})
	}
	return p
}

func (p puppet) edit(change func(*anim.Player)) {
	player, _ := ecs.Get[anim.Player](p.w, p.player)
	change(&player)
	ecs.Set(p.w, p.player, player)
}

func (p puppet) local(bone int) geom.TRS {
	local, _ := ecs.Get[transform.Local](p.w, p.bones[bone])
	return local.TRS
}

// after updates the world and checks the x of the first bones.
func (p puppet) after(seconds float64, want ...float32) {
	p.t.Helper()
	if err := p.w.Update(time.Duration(seconds * float64(time.Second))); err != nil {
		p.t.Fatal(err)
	}
	for i, x := range want {
		if got := p.local(i).Translation.X; got != x {
			p.t.Fatalf("tick %d: bone %d is at %v, want %v", p.w.Tick(), i, got, x)
		}
	}
}

func TestLoopingSpeedAndSeeking(t *testing.T) {
	p := newPuppet(t, newWorld(t), 1, anim.Play(newClip(t, slide(0, 0, 8))))
	p.after(0.25, 2)
	p.after(100.875, 1)
	p.edit(func(p *anim.Player) { p.Speed = -2 })
	p.after(0.25, 5)
	p.edit(func(p *anim.Player) { p.Time, p.Speed = 0.5, 0 })
	p.after(1, 4)
	p.edit(func(p *anim.Player) { p.Speed, p.Loop = 1, false })
	p.after(9, 8)
	p.edit(func(p *anim.Player) { p.Speed = -1 })
	p.after(0.25, 6)
	p.edit(func(p *anim.Player) { p.Time = math.NaN() })
	p.after(0.25, 0)
}

func TestCrossFadeBlendsAndReturnsTheRestToRest(t *testing.T) {
	walk, wave := newClip(t, slide(0, 0, 8), slide(1, 3, 3)), newClip(t, slide(0, 16, 16), slide(2, 7, 7))
	p := newPuppet(t, newWorld(t), 4, anim.Play(walk))
	ecs.Set(p.w, p.bones[3], transform.At(42, 0, 0))
	p.after(0.25, 2, 3, -1, 42)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(wave).Playback, 1) })
	p.after(0.25, 7, 2, 1, 42)
	p.after(0.25, 11, 1, 3, 42)
	p.after(0.75, 16, -1, 7, 42)
	p.edit(func(p *anim.Player) { p.Clip = walk })
	p.after(0, 2, 3, -1, 42)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Playback{}, 1) })
	p.after(0.5, 2.5, 1, -1, 42)
	p.after(0.5, -1, -1, -1, 42)
}

func TestCrossFadeTurnsAtAnEvenPace(t *testing.T) {
	turned := func(angle float32) geom.TRS {
		trs := transform.At(-1, 0, 0).TRS
		trs.Rotation = geom.AxisAngle(geom.Vec3{Y: 1}, angle)
		return trs
	}
	q := turned(3).Rotation
	var player anim.Player
	player.CrossFade(anim.Play(newClip(t, anim.Channel{Path: anim.Rotation, Times: []float32{0}, Values: []float32{q.X, q.Y, q.Z, q.W}})).Playback, 3)
	p := newPuppet(t, newWorld(t), 1, player)
	if p.after(1); !near(p.local(0), turned(1)) {
		t.Errorf("a third of the way, the bone is %v", p.local(0))
	}
}

func TestMissingTargetsAreSkipped(t *testing.T) {
	p := newPuppet(t, newWorld(t), 2, anim.Play(newClip(t, slide(0, 0, 8), slide(1, 0, 8), slide(50, 0, 8))))
	p.w.Destroy(p.bones[0])
	p.after(0.5, 0, 4)
}

func TestAFinishedPlayerWritesNothing(t *testing.T) {
	player := anim.Play(newClip(t, slide(0, 0, 8)))
	player.Loop = false
	p := newPuppet(t, newWorld(t), 1, player)
	changed := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Changed[transform.Local] `ecs:"optional"`
		_ ecs.Changed[anim.Player]     `ecs:"optional"`
	}](p.w)
	for _, want := range []int{2, 2, 0} {
		changed.Advance()
		if p.after(0.6); changed.Count() != want {
			t.Fatalf("tick %d: %d entities changed, want %d", p.w.Tick(), changed.Count(), want)
		}
	}
}

func TestACrowdIsTheSameForAnyWorkersAndAllocatesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	a, b := newClip(t, randomChannels(r, 10)...), newClip(t, randomChannels(r, 10)...)
	hashes := map[uint64]bool{}
	for _, workers := range []int{1, 2, 8} {
		w := ecs.NewWorld(ecs.Workers(workers))
		anim.AddSystems(w.Root())
		var p puppet
		for i := range 300 {
			player := anim.Play(a)
			player.Time = float64(i) / 100
			player.CrossFade(anim.Play(b).Playback, float64(i%3))
			p = newPuppet(t, w, 10, player)
		}
		if allocs := testing.AllocsPerRun(30, func() { p.after(0.05) }); allocs != 0 {
			t.Errorf("%d workers: %v allocations a frame", workers, allocs)
		}
		hashes[w.Hash()] = true
		w.Close()
	}
	if len(hashes) != 1 {
		t.Errorf("the hashes differ: %v", hashes)
	}
}
