package main

import (
	"fmt"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// benchCharacters times a frame of sampling, blending, propagation and skinning matrices on one
// thread, for two skeletons: with one clip, with two tracks, and in the middle of a cross-fade.
func benchCharacters(b *bench) {
	for _, parents := range [][]int{smallSkeleton(), largeSkeleton()} {
		rig := newSkinningRig(b, parents)
		run := func(variant string, t target, blend graphBlend, start func(*ecs.World, []ecs.Entity, graphCrowd)) {
			w := ecs.NewWorld(ecs.Workers(1))
			defer w.Close()
			characters, graph := rig.populate(w), rig.newGraphCrowd(blend)
			if start != nil {
				start(w, characters, graph)
			}
			graph.check(b, w, characters)
			// Not in alternation, or the two crowds would compete for the cache.
			frame := timing{name: fmt.Sprintf("%d-bones-%s", len(parents), variant), target: t, run: func() { b.must(w.Update(skinningStep)) }}
			baseline := graph.timing()
			b.report(frame, b.medians([]timing{frame})[0], baseline.name, b.medians([]timing{baseline})[0])
		}
		run("one-clip", peer("ahead of ozz-animation"), nil, nil)
		run("two-clips", peer("1.3x faster than ozz-animation"), geom.Quat.Nlerp, func(w *ecs.World, characters []ecs.Entity, _ graphCrowd) {
			rig.blendTracks(w, characters)
		})
		run("cross-fade", peer("1.3x faster than ozz-animation"), fadeSlerp, func(w *ecs.World, characters []ecs.Entity, graph graphCrowd) {
			// So long a fade stays where it is while it is timed.
			const fade = 1e7 * time.Second
			rig.crossFade(w, characters, fade.Seconds())
			b.must(w.Update(fade / 10 * (10 * secondShare)))
			graph.update(fade / 10 * (10 * secondShare))
		})
	}
}

// second returns the second clip, as far in as the player's is.
func (r *skinningRig) second(p anim.Player) anim.Playback {
	return anim.Playback{Clip: r.clips[1].clip, Time: p.Time, Speed: 1, Loop: true}
}

// blendTracks replaces each character's player with a track for each clip.
func (r *skinningRig) blendTracks(w *ecs.World, characters []ecs.Entity) {
	for _, e := range characters {
		p, _ := ecs.Get[anim.Player](w, e)
		ecs.Set(w, e, anim.Player{})
		ecs.SetBuffer(w, e, anim.Track{Playback: p.Playback, Weight: 1 - secondShare}, anim.Track{Playback: r.second(p), Weight: secondShare})
	}
}

func (r *skinningRig) crossFade(w *ecs.World, characters []ecs.Entity, seconds float64) {
	for _, e := range characters {
		p, _ := ecs.Get[anim.Player](w, e)
		p.CrossFade(r.second(p), seconds)
		ecs.Set(w, e, p)
	}
}

func fadeSlerp(a, b geom.Quat, share float32) geom.Quat {
	return graphSlerp(geom.Vec4(a), geom.Vec4(b), share)
}
