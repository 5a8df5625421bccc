package anim_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/transform"
)

func TestNoChangeOfClipLeavesAPoseBehind(t *testing.T) {
	eachSeed(t, 30, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		for round := range 12 {
			for range 1 + r.IntN(4) {
				a.change(r, s)
				if r.IntN(3) > 0 {
					a.after(r.Float64() / 4)
				}
			}
			if r.IntN(3) == 0 { // a rollback in the middle of the change
				saved := must(a.w.Snapshot())
				a.after(2)
				a.w.Restore(saved)
			}
			a.after(2) // every fade is over
			if got, want := a.pose(), a.expected(s); distance(got, want) > 2e-5 {
				t.Fatalf("round %d: the pose is\n%v, want\n%v", round, got, want)
			}
		}
	})
}

func TestOnlyWhatWasAnimatedReturnsToRest(t *testing.T) {
	p := newPuppet(t, newWorld(t), 3, anim.Play(newClip(t, slide(0, 0, 8))))
	ecs.Set(p.w, p.bones[2], transform.At(42, 0, 0))
	p.after(0.5, 4, -1, 42)
	ecs.Set(p.w, p.player, anim.Play(newClip(t, slide(1, 0, 8))))
	p.after(0.25, -1, 2, 42)
	ecs.Set(p.w, p.bones[0], transform.At(9, 0, 0))
	ecs.Set(p.w, p.player, anim.Player{})
	p.after(0.25, 9, -1, 42)
}

func TestASceneRemembersWhatMustReturnToRest(t *testing.T) {
	eachSeed(t, 10, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		ecs.Set(a.w, a.player, anim.Play(s.clips[0]))
		ecs.SetBuffer(a.w, a.player, s.tracks(r)...)
		a.after(0.3)
		tracks := a.tracks()
		for i := range tracks {
			tracks[i].Weight = 0
		}
		ecs.SetBuffer(a.w, a.player, tracks...)
		a.edit(func(p *anim.Player) { p.Clip = clipRef{} })
		a = a.reloaded()
		a.after(0)
		if d := distance(a.pose(), a.rest); d != 0 {
			t.Errorf("the pose is %v from rest", d)
		}
	})
}

// The game writes to the bones too, so the two actors agree only if they are posed in the same updates.
func TestNeighboursMakeNoDifference(t *testing.T) {
	eachSeed(t, 20, func(t *testing.T, r *rand.Rand, s stock, _ actor) {
		seed := r.Uint64()
		run := func(neighbours int) (poses [][]bone) {
			w, own := newWorld(t, ecs.Workers(1)), rand.New(rand.NewPCG(seed, 0))
			var others []actor
			for range neighbours {
				others = append(others, newActor(t, w, r))
			}
			a := newActor(t, w, own)
			for range 100 {
				if own.IntN(6) == 0 {
					a.change(own, s)
				}
				a.set(own.IntN(castBones), randomBone(own))
				if neighbours > 0 && r.IntN(2) == 0 {
					i := r.IntN(neighbours)
					w.Destroy(append(others[i].bones, others[i].player)...)
					others[i] = newActor(t, w, r)
					ecs.Set(w, others[i].player, anim.Player{Playback: s.playback(r)})
					if r.IntN(2) == 0 {
						ecs.SetBuffer(w, others[i].player, s.tracks(r)...)
					}
				}
				a.after(pick(own, 0, 0.5))
				poses = append(poses, a.pose())
			}
			return poses
		}
		alone, among := run(0), run(3)
		for step := range alone {
			if !slices.Equal(alone[step], among[step]) {
				t.Fatalf("step %d: alone, the pose is\n%v, and among others\n%v", step, alone[step], among[step])
			}
		}
	})
}

func TestAPausedPlayerFollowsItsTargets(t *testing.T) {
	p := newPuppet(t, newWorld(t), 2, anim.Player{Playback: anim.Playback{Clip: newClip(t, slide(0, 0, 8)), Time: 0.5}})
	p.after(1, 4, -1)
	ecs.SetBuffer(p.w, p.player, anim.Target{Entity: p.bones[1]})
	p.after(1, 4, 4)
}

func TestBonesAreFoundWhereverTheyMove(t *testing.T) {
	eachSeed(t, 5, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		ecs.Set(a.w, a.player, anim.Play(s.clips[0]))
		for step := range 60 {
			switch i := r.IntN(castBones); r.IntN(3) {
			case 0:
				ecs.Add(a.w, a.bones[i], transform.World{})
			case 1:
				ecs.Remove[transform.World](a.w, a.bones[i])
			default:
				ecs.Remove[transform.Local](a.w, a.bones[i])
				a.after(0.1)
				ecs.Add(a.w, a.bones[i], transform.Local{TRS: a.rest[i].TRS})
			}
			a.after(0.1)
			if d := distance(a.pose(), a.expected(s)); d > 2e-5 {
				t.Fatalf("step %d: the pose is off by %v", step, d)
			}
		}
	})
}

func TestTheDeadAreForgottenAndTheLivingAreNot(t *testing.T) {
	w, first, second := newWorld(t, ecs.Workers(1)), newClip(t, slide(0, 0, 8)), newClip(t, slide(1, 0, 8))
	p := newPuppet(t, w, 2, anim.Play(first))
	crowd := w.SpawnN(500, anim.Play(first), []anim.Target{{}})
	p.after(0.5, 4, -1)
	ecs.SetActive(w, false, p.player)
	w.Destroy(crowd...)
	p.after(0.5, 4, -1)
	ecs.Set(w, p.player, anim.Play(second))
	ecs.SetActive(w, true, p.player)
	p.after(0.5, -1, 4)

	w.Reset(0) // the same handles come again
	p = newPuppet(t, w, 2, anim.Play(first))
	ecs.Set(w, p.bones[1], transform.At(42, 0, 0))
	p.after(0.5, 4, 42)
}
