package anim_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/transform"
)

// A walker is an entity that moves by its root motion. Its hips hang from a node with the given transform.
type walker struct {
	puppet
	armature geom.TRS
	place    geom.TRS
}

func newWalker(t *testing.T, player anim.Player, m anim.RootMotion, armature geom.TRS) *walker {
	t.Helper()
	p := newPuppet(t, newWorld(t, ecs.Workers(1)), 1, player)
	ecs.Add(p.w, p.player, m)
	node := p.w.Spawn(transform.Local{TRS: armature}, transform.Parent{Entity: p.player})
	ecs.Add(p.w, p.bones[0], transform.Parent{Entity: node})
	return &walker{p, armature, geom.IdentityTRS()}
}

func (w *walker) walk(seconds float64) anim.RootMotion {
	w.t.Helper()
	w.after(seconds)
	m, _ := ecs.Get[anim.RootMotion](w.w, w.player)
	m.Apply(&w.place)
	return m
}

// hips returns where they are in the world.
func (w *walker) hips() geom.Mat4 {
	return w.place.Mat4().Mul(w.armature.Mat4()).Mul(w.local(0).Mat4())
}

func nearMatrices(a, b geom.Mat4) bool {
	x, y := a.Array(), b.Array()
	return slices.EqualFunc(x[:], y[:], func(x, y float32) bool { return geom.Abs(x-y) < 2e-3 })
}

// wander returns a clip of a second in which target 0 moves and turns at random.
func wander(t *testing.T, r *rand.Rand) clipRef {
	t.Helper()
	times := []float32{0, 0.3, 0.7, 1}
	move, turn := anim.Channel{Times: times}, anim.Channel{Path: anim.Rotation, Times: times}
	for range times {
		b := randomBone(r)
		move.Values, turn.Values = append(move.Values, b.values(anim.Translation)...), append(turn.Values, b.values(anim.Rotation)...)
	}
	return newClip(t, move, turn)
}

func randomWalker(t *testing.T, seed uint64, player anim.Player) *walker {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 9))
	armature := geom.TRS{Translation: geom.V3(signed(r), 1, 0), Rotation: geom.AxisAngle(geom.V3(1, signed(r), 0), 3*signed(r)), Scale: geom.V3(pick[float32](r, 2, -2), 2, 2)}
	return newWalker(t, player, anim.RootMotion{Vertical: seed&1 == 0, Turning: seed&2 == 0}, pick(r, armature, geom.IdentityTRS()))
}

func TestTheEntityAndItsRootTogetherFollowTheClip(t *testing.T) {
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 10))
		player := anim.Play(wander(t, r))
		player.Loop = false
		w := randomWalker(t, seed, player)
		w.walk(0)
		start := w.hips().Translation()
		for range 12 {
			w.edit(func(p *anim.Player) { p.Speed = pick[float32](r, 1, 1, -1) })
			w.walk(r.Float64() / 3)
			pose := []geom.TRS{geom.IdentityTRS()}
			w.edit(func(p *anim.Player) { anim.Sample(pose, p.Clip, float32(p.Time), nil) })
			if want := w.armature.Mat4().Mul(pose[0].Mat4()); !nearMatrices(w.hips(), want) {
				t.Fatalf("seed %d: the hips are at %v, want %v", seed, w.hips(), want)
			}
			drift := w.armature.MulPoint(w.local(0).Translation).Sub(start)
			if seed&1 != 0 {
				drift.Y = w.place.Translation.Y
			}
			if drift.Len() > 1e-4 || seed&2 != 0 && w.place.Rotation != geom.IdentityQuat() {
				t.Fatalf("seed %d: the hips have drifted by %v from the entity, which is at %v", seed, drift, w.place)
			}
		}
	}
}

func TestRootMotionIsTheSameAtAnyFrameRate(t *testing.T) {
	for seed := range uint64(16) {
		r := rand.New(rand.NewPCG(seed, 11))
		player := anim.Play(wander(t, r))
		player.Time, player.Speed = r.Float64(), pick[float32](r, 1, -1)
		once, often := randomWalker(t, seed, player), randomWalker(t, seed, player)
		once.walk(3.5)
		for range 56 {
			often.walk(1.0 / 16)
		}
		if !nearMatrices(once.place.Mat4(), often.place.Mat4()) {
			t.Errorf("seed %d: one step leads to %v, and many to %v", seed, once.place, often.place)
		}
	}
}

func TestRootMotionIsBlended(t *testing.T) {
	slow, fast, wave := newClip(t, slide(0, 0, 2)), newClip(t, slide(0, 0, 8)), newClip(t, slide(1, 0, 1))
	w := newWalker(t, anim.Play(slow), anim.RootMotion{}, geom.IdentityTRS())
	steps := func(seconds float64, want float32) {
		t.Helper()
		if m := w.walk(seconds); geom.Abs(m.Step.X-want) > 1e-5 || geom.Abs(w.local(0).Translation.X) > 1e-5 {
			t.Errorf("tick %d: the step is %v, want %v, with the hips at %v", w.w.Tick(), m.Step, want, w.local(0).Translation)
		}
	}
	steps(2.5, 5)
	steps(0, 0)
	w.edit(func(p *anim.Player) { p.CrossFade(anim.Play(fast).Playback, 1) })
	steps(0.5, 2.5)
	w.edit(func(p *anim.Player) { p.CrossFade(anim.Play(slow).Playback, 1) })
	steps(0.25, 0.25*(0.75*5+0.25*2)) // the interrupted fade keeps its pace

	ecs.Set(w.w, w.player, anim.Play(slow))
	arms, shake := track(fast, 1), track(fast, 1)
	arms.Layer, arms.Mask = 1, maskOf(0, 1)
	shake.Additive, shake.Speed = true, 0
	ecs.SetBuffer(w.w, w.player, track(fast, 0.25), track(wave, 0.25), arms, shake)
	steps(1.5, 1.5*(0.25*8+0.75*2))
	ecs.SetBuffer(w.w, w.player, track(fast, 3), track(slow, 1))
	steps(1, 6.5)

	ecs.Remove[anim.Track](w.w, w.player)
	ecs.Set(w.w, w.player, anim.Player{Playback: anim.Playback{Clip: fast, Speed: 1}})
	steps(9, 8)
	steps(1, 0)
}

func TestAnInterruptionKeepsTheRootMotionAndThePose(t *testing.T) {
	for seed := range uint64(16) {
		r := rand.New(rand.NewPCG(seed, 14))
		player := anim.Play(wander(t, r))
		player.CrossFade(anim.Play(wander(t, r)).Playback, 1)
		steady, interrupted := randomWalker(t, seed, player), randomWalker(t, seed, player)
		steady.walk(0.4)
		interrupted.walk(0.4)
		interrupted.edit(func(p *anim.Player) { p.CrossFade(anim.Playback{}, 1000) })
		interrupted.walk(0)
		if !nearMatrices(interrupted.hips(), steady.hips()) {
			t.Errorf("seed %d: the hips jump from %v to %v", seed, steady.hips(), interrupted.hips())
		}
		want, got := steady.walk(1.0/64), interrupted.walk(1.0/64)
		if got.Step.Sub(want.Step).Len() > 0.005 || geom.Abs(got.Turn-want.Turn) > 0.005 || want.Step.Len() < 0.005 {
			t.Errorf("seed %d: the motion is %+v, want %+v", seed, got, want)
		}
	}
}

func TestRootMotionNeedsABone(t *testing.T) {
	for _, target := range []int32{-1, 1, 2} {
		p := newPuppet(t, newWorld(t), 1, anim.Play(lasting(t, 1)))
		ecs.Append(p.w, p.player, anim.Target{Entity: p.player})
		ecs.Add(p.w, p.player, anim.RootMotion{Target: target})
		if err := p.w.Update(time.Second / 2); err == nil || !strings.Contains(err.Error(), "name a bone") || p.local(0).Translation.X != 4 {
			t.Errorf("target %d: the error is %v, and the bone at %v", target, err, p.local(0))
		}
	}
}

func TestOneStepMayTurnByMoreThanHalfACircle(t *testing.T) {
	spin := anim.Channel{Path: anim.Rotation}
	for key := range 6 { // 5 radians in a second
		q := geom.AxisAngle(geom.V3(0, 1, 0), float32(key))
		spin.Times, spin.Values = append(spin.Times, float32(key)/5), append(spin.Values, q.X, q.Y, q.Z, q.W)
	}
	for _, speed := range []float32{1, -1} {
		for _, seconds := range []float32{0.1, 0.9, 2.5} {
			w := newWalker(t, anim.Player{}, anim.RootMotion{Turning: true}, geom.IdentityTRS())
			half := track(newClip(t, spin), 0.5)
			half.Speed = speed
			ecs.SetBuffer(w.w, w.player, half)
			if got, want := w.walk(float64(seconds)).Turn, 2.5*speed*seconds; geom.Abs(got-want) > 1e-4 {
				t.Errorf("%v s at speed %v: the turn is %v, want %v", seconds, speed, got, want)
			}
		}
	}
}
