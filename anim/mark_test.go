package anim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
)

// copied returns a copy of the actor in its own world.
func (a actor) copied() actor {
	ecs.SetBuffer(a.w, a.player, ecs.Linked{Entity: a.bones[0]})
	for _, bone := range a.bones[1:] {
		ecs.Append(a.w, a.player, ecs.Linked{Entity: bone})
	}
	original := a.player
	a.player, a.bones = a.w.Instantiate(original), nil
	a.w.Destroy(original)
	for _, target := range ecs.Elements[anim.Target](a.w, a.player) {
		a.bones = append(a.bones, target.Entity)
	}
	return a
}

// No update comes between a change and the move, or between the move and the next change.
func TestNoPoseIsLeftBehindInASceneOrACopy(t *testing.T) {
	eachSeed(t, 10, func(t *testing.T, r *rand.Rand, s stock, _ actor) {
		seed := r.Uint64()
		run := func(move func(actor) actor) (poses [][]bone) {
			own := rand.New(rand.NewPCG(seed, 0))
			a := newActor(t, newWorld(t, ecs.Workers(1)), own)
			ecs.SetBuffer[anim.Track](a.w, a.player)
			for range 8 {
				a.after(0.3)
				poses = append(poses, a.pose())
				a.change(own, s)
				a = move(a)
				a.change(own, s)
			}
			return poses
		}
		stayed := run(func(a actor) actor { return a })
		for name, move := range map[string]func(actor) actor{"loaded": actor.reloaded, "copied": actor.copied} {
			for round, pose := range run(move) {
				if d := distance(pose, stayed[round]); d != 0 {
					t.Fatalf("round %d: the pose of the %s actor is off by %v", round, name, d)
				}
			}
		}
	})
}

func TestACopyKeepsWhatTheGameWroteToOtherBones(t *testing.T) {
	eachSeed(t, 1, func(t *testing.T, r *rand.Rand, _ stock, a actor) {
		want := a.pose()
		want[1] = randomBone(r)
		a.set(1, want[1])
		ecs.SetBuffer(a.w, a.player, track(newClip(t, slide(0, 0, 8)), 1))
		a.after(0.5)
		ecs.SetBuffer[anim.Track](a.w, a.player)
		a = a.copied().reloaded()
		a.after(0)
		if d := distance(a.pose(), want); d != 0 {
			t.Errorf("the pose is off by %v", d)
		}
	})
}
