package anim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
)

func TestNoInterruptionOfAFadePops(t *testing.T) {
	eachSeed(t, 20, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		const frame, shortest = 1.0 / 512, 0.25
		if r.IntN(2) == 0 {
			ecs.SetBuffer(a.w, a.player, track(s.clips[0], 0.3))
		}
		a.after(0)
		interruptOneIn := pick(r, 1, 5, 40)
		for step := range 150 {
			before := a.pose()
			for again := r.IntN(interruptOneIn) == 0; again; again = r.IntN(4) == 0 {
				a.edit(func(p *anim.Player) { p.CrossFade(s.playback(r), shortest+r.Float64()/8) })
			}
			if step == 100 {
				a = a.reloaded()
			}
			dt := pick(r, frame, frame, 0)
			a.after(dt)
			// Numbers differ by at most 2 between clips, and move by at most 4 a second within one.
			if jump := distance(before, a.pose()); float64(jump) > dt*(2/shortest+4)+1e-5 {
				t.Fatalf("step %d: the pose jumps by %v in %v s", step, jump, dt)
			}
		}
	})
}

func TestAnInterruptedFadeGoesOnFromItsPose(t *testing.T) {
	low, high := newClip(t, slide(0, 0, 0)), newClip(t, slide(0, 8, 8), slide(1, 7, 7))
	p := newPuppet(t, newWorld(t), 2, anim.Play(low))
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(high).Playback, 1) })
	p.after(0.25, 2, 1)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(low).Playback, 1) })
	p.after(0.5, 1, 0)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(high).Playback, 1) })
	p.after(0.5, 4.5, 3.5)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(low).Playback, 0) })
	p.after(0, 0, -1)
}
