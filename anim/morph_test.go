package anim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/skin"
)

// morphing holds the morph weights of a target at the given values.
func morphing(target int, weights ...float32) anim.Channel {
	return anim.Channel{Target: target, Path: anim.Weights, Times: []float32{0}, Values: weights}
}

func (p puppet) weights(bone int) (weights []float32) {
	for _, w := range ecs.Elements[skin.MorphWeight](p.w, p.bones[bone]) {
		weights = append(weights, w.Weight)
	}
	return weights
}

// weighs updates the world and checks the morph weights of the first bone.
func (p puppet) weighs(seconds float64, want ...float32) {
	p.t.Helper()
	p.after(seconds)
	if got := p.weights(0); !slices.Equal(got, want) {
		p.t.Fatalf("tick %d: the weights are %v, want %v", p.w.Tick(), got, want)
	}
}

func TestWeightsFollowTheSpecification(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for count := 1; count <= 9; count++ {
		for how := range anim.CubicSpline + 1 {
			c := anim.Channel{Path: anim.Weights, Interpolation: how, Times: []float32{0.25, 0.5, 0.5, 1.125}}
			for range len(c.Times) * rows(c) * count {
				c.Values = append(c.Values, r.Float32())
			}
			p := newPuppet(t, newWorld(t), 1, anim.Play(newClip(t, c)))
			ecs.SetBuffer(p.w, p.bones[0], make([]skin.MorphWeight, count)...)
			for step := 1; step < 18; step++ {
				p.after(1.0 / 16)
				for i, want := range reference(c, float32(step)/16) {
					if got := p.weights(0)[i]; math.Abs(float64(got)-want) > 1e-6 {
						t.Fatalf("%d weights, interpolation %d, step %d: weight %d is %v, want %v", count, how, step, i, got, want)
					}
				}
			}
		}
	}
}

func TestWeightsFadeBlendAndReturnToRest(t *testing.T) {
	smile, frown, walk := newClip(t, morphing(0, 1, 0)), newClip(t, morphing(0, 0, 1, 1, 9)), newClip(t, slide(0, 0, 8))
	p := newPuppet(t, newWorld(t), 1, anim.Play(smile))
	ecs.SetBuffer(p.w, p.bones[0], make([]skin.MorphWeight, 3)...)
	ecs.SetBuffer(p.w, p.bones[0], anim.RestWeight{Weight: 0.5})
	p.weighs(0, 1, 0, 0)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(frown).Playback, 1) })
	p.weighs(0.25, 0.75, 0.25, 0.25)
	p.edit(func(p *anim.Player) { p.CrossFade(anim.Play(walk).Playback, 1) })
	p.weighs(0.5, 0.625, 0.125, 0.125)
	p.weighs(0.5, 0.5, 0, 0)

	ecs.SetBuffer(p.w, p.bones[0], skin.MorphWeight{Weight: 7}, skin.MorphWeight{}, skin.MorphWeight{})
	p.weighs(0.5, 7, 0, 0) // no clip has them, so they are the game's

	ecs.SetBuffer(p.w, p.player, track(smile, 3), track(frown, 1))
	p.weighs(0, 0.75, 0.25, 0.25)
	extra := track(frown, 0.5)
	extra.Additive, extra.Reference = true, smile
	ecs.SetBuffer(p.w, p.player, track(smile, 0.5), extra)
	p.weighs(0, 0.25, 0.5, 0.5)
	ecs.Remove[anim.Track](p.w, p.player)
	p.weighs(0, 0.5, 0, 0)
}

func TestWeightsMustFillTheirKeys(t *testing.T) {
	for _, values := range [][]float32{nil, {1}, {1, 2, 3}} {
		_, err := anim.NewClip(anim.ClipData{Channels: []anim.Channel{{Path: anim.Weights, Times: []float32{0, 1}, Values: values}}})
		if err == nil || !strings.Contains(err.Error(), "2 keys of weights need") {
			t.Errorf("%d values: error %v", len(values), err)
		}
	}
}
