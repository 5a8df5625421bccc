package anim_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// expected works out the pose from the components, as the manual describes it. The player must not be fading.
func (a actor) expected(s stock) []bone {
	player, _ := ecs.Get[anim.Player](a.w, a.player)
	pose := s.sample(a.rest, player.Clip, player.Time)
	for layer := range 256 {
		var plain, additive []anim.Track
		for _, t := range ecs.Elements[anim.Track](a.w, a.player) {
			switch {
			case int(t.Layer) != layer || t.Clip.IsZero():
			case t.Additive:
				additive = append(additive, t)
			default:
				plain = append(plain, t)
			}
		}
		if plain != nil {
			pose = s.mean(pose, plain)
		}
		for _, t := range additive {
			from := s.sample(a.rest, cmp.Or(t.Reference, t.Clip), 0)
			for i, to := range s.sample(from, t.Clip, t.Time) {
				pose[i].add(from[i], to, weightAt(t, i))
			}
		}
	}
	return pose
}

// maskWeights has what each mask was made of, with a weight for every bone.
var maskWeights = map[blob.Hash][]float32{}

func maskOf(weights ...float32) blob.Ref[anim.Mask] {
	mask := must(anim.NewMask(weights))
	maskWeights[mask.Hash()] = slices.Concat(weights, make([]float32, castBones))
	return mask
}

func weightAt(t anim.Track, target int) float32 {
	if t.Mask.IsZero() {
		return t.Weight
	}
	return t.Weight * maskWeights[t.Mask.Hash()][target]
}

func (s stock) mean(below []bone, tracks []anim.Track) []bone {
	var poses [][]bone
	for _, t := range tracks {
		poses = append(poses, s.sample(below, t.Clip, t.Time))
	}
	mean := slices.Clone(below)
	for i := range mean {
		var total float32
		for _, t := range tracks {
			total += weightAt(t, i)
		}
		for path := range anim.Weights + 1 {
			sum := make([]float32, len(below[i].values(path)))
			add := func(b bone, share float32) {
				if path == anim.Rotation && b.Rotation.Dot(geom.Quat{X: sum[0], Y: sum[1], Z: sum[2], W: sum[3]}) < 0 {
					share = -share
				}
				for j, v := range b.values(path) {
					sum[j] += share * v
				}
			}
			add(below[i], max(0, 1-total))
			for k, t := range tracks {
				add(poses[k][i], weightAt(t, i)/max(1, total))
			}
			mean[i].set(path, sum)
		}
	}
	return mean
}

func (b *bone) add(from, to bone, k float32) {
	b.Translation = b.Translation.AddScaled(to.Translation.Sub(from.Translation), k)
	b.Rotation = b.Rotation.Mul(geom.IdentityQuat().Nlerp(from.Rotation.Conjugate().Mul(to.Rotation), k))
	b.Scale = b.Scale.Mul(geom.V3(1, 1, 1).Lerp(geom.V3(to.Scale.X/from.Scale.X, to.Scale.Y/from.Scale.Y, to.Scale.Z/from.Scale.Z), k))
	for j := range b.weights {
		b.weights[j] += k * (to.weights[j] - from.weights[j])
	}
}

func TestTracksBlendAsDescribed(t *testing.T) {
	eachSeed(t, 20, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		if r.IntN(2) == 0 {
			ecs.Remove[anim.Player](a.w, a.player)
		} else {
			ecs.Set(a.w, a.player, anim.Play(s.clips[0]))
		}
		for round := range 20 {
			ecs.SetBuffer(a.w, a.player, s.tracks(r)...)
			for range 2 {
				a.after(r.Float64())
				if got, want := a.pose(), a.expected(s); distance(got, want) > 2e-5 {
					t.Fatalf("round %d: the pose is\n%v, want\n%v", round, got, want)
				}
			}
		}
	})
}

func TestLayersMasksAndAdditiveTracks(t *testing.T) {
	both := func(x float32) clipRef { return newClip(t, slide(0, x, x), slide(1, x, x)) }
	p := newPuppet(t, newWorld(t), 3, anim.Player{})
	ecs.Set(p.w, p.bones[2], transform.At(42, 0, 0))
	play := func(tracks ...anim.Track) { ecs.SetBuffer(p.w, p.player, tracks...) }
	play(track(both(3), 0.5))
	p.after(0, 1, 1, 42)
	play(track(both(0), 2), track(both(8), 4), track(both(16), 2))
	p.after(0, 8, 8, 42)

	arm := track(both(16), 1)
	arm.Layer, arm.Mask = 1, maskOf(0, 0.5)
	play(arm, track(both(8), 1))
	p.after(0, 8, 12, 42)

	sway := track(newClip(t, slide(0, 100, 108)), 0.5)
	sway.Additive = true
	play(sway, track(both(8), 1))
	p.after(0.5, 10, 8, 42)
}

func TestWeightsThatMakeNoSenseCountAsNone(t *testing.T) {
	p := newPuppet(t, newWorld(t), 1, anim.Player{})
	low, high := newClip(t, slide(0, 2, 2)), newClip(t, slide(0, 8, 8))
	for _, weight := range []float64{-1, math.NaN(), math.Inf(-1)} {
		ecs.SetBuffer(p.w, p.player, track(low, 1), track(high, float32(weight)), track(clipRef{}, 1))
		p.after(0.1, 2)
	}
	ecs.SetBuffer(p.w, p.player, track(low, float32(math.Inf(1))), track(high, float32(math.Inf(1))))
	p.after(0.1, 5)
}

func TestFadeToIsEvenAndEndsExactly(t *testing.T) {
	in, out := track(newClip(t, slide(0, 8, 8)), 0), track(newClip(t, slide(0, 0, 0)), 1)
	in.Speed, out.Speed = 0, 0
	in.FadeTo(1, 1)
	out.FadeTo(0, 1)
	p := newPuppet(t, newWorld(t), 1, anim.Player{})
	ecs.SetBuffer(p.w, p.player, in, out)
	p.after(0.5, 4)
	p.after(0.25, 6)
	p.after(0.3, 8)
	if tracks := ecs.Elements[anim.Track](p.w, p.player); tracks[0].Fading() || tracks[0].Weight != 1 || tracks[1].Weight != 0 {
		t.Errorf("the tracks end as %+v", tracks)
	}
}

// lasting returns a clip that takes target 0 from x = 0 to 8 in the given time.
func lasting(t *testing.T, seconds float32) clipRef {
	t.Helper()
	c := slide(0, 0, 8)
	c.Times[1] = seconds
	return newClip(t, c)
}

func TestSyncedTracksShareAPhase(t *testing.T) {
	walk, run, idle := track(lasting(t, 3), 1), track(lasting(t, 1), 1), track(lasting(t, 8), 0)
	walk.Sync, run.Sync, run.Time = 1, 1, 0.9
	p := newPuppet(t, newWorld(t), 1, anim.Player{})
	ecs.SetBuffer(p.w, p.player, walk, idle, run)
	times := func(want ...float64) {
		t.Helper()
		for i, track := range ecs.Elements[anim.Track](p.w, p.player) {
			if track.Time != want[i] {
				t.Errorf("tick %d: track %d is at %v s, want %v", p.w.Tick(), i, track.Time, want[i])
			}
		}
	}
	p.after(0.5, 2) // a cycle takes 2 s
	times(0.75, 0.5, 0.25)
	p.after(4.5, 4)
	times(1.5, 5, 0.5)

	tracks := slices.Clone(ecs.Elements[anim.Track](p.w, p.player))
	tracks[0].Weight = 0 // and now the run's 1 s
	ecs.SetBuffer(p.w, p.player, tracks...)
	p.after(0.25, 6)
	times(2.25, 5.25, 0.75)
}

func TestMasks(t *testing.T) {
	for _, bad := range []float64{-0.1, 1.1, math.NaN()} {
		if _, err := anim.NewMask([]float32{1, float32(bad)}); err == nil || !strings.Contains(err.Error(), "target 1") {
			t.Errorf("a weight of %v gives the error %v", bad, err)
		}
	}
	p := newPuppet(t, newWorld(t), 4, anim.Player{})
	between := p.w.Spawn(transform.Parent{Entity: p.bones[1]}, ecs.Prefab{})
	ecs.Add(p.w, p.bones[1], transform.Parent{Entity: p.bones[0]})
	ecs.Add(p.w, p.bones[3], transform.Parent{Entity: between})
	if got := anim.Subtree(p.w, p.player, p.bones[1]); !slices.Equal(got, []float32{0, 1, 0, 1}) {
		t.Errorf("the subtree is %v", got)
	}
}
