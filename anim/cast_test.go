package anim_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// This file has what the property tests share: random clips and tracks, and a character to play them on.

const castBones = 11

type clipRef = blob.Ref[anim.Clip]

func track(clip clipRef, weight float32) anim.Track {
	return anim.Track{Playback: anim.Play(clip).Playback, Weight: weight}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// signed returns a number between -1 and 1.
func signed(r *rand.Rand) float32 { return 2*r.Float32() - 1 }

// randomTRS is within 70 degrees of the identity, so that any two have one shortest arc between them.
func randomTRS(r *rand.Rand) geom.TRS {
	vector := func() geom.Vec3 { return geom.V3(signed(r), signed(r), signed(r)) }
	q := geom.AxisAngle(vector(), 1.2*signed(r))
	return geom.TRS{Translation: vector(), Rotation: pick(r, q, q.Neg()), Scale: geom.V3(1, 1, 1).AddScaled(vector(), 0.5)}
}

// A bone is all that can be animated of one target.
type bone struct {
	geom.TRS
	weights [2]float32
}

func randomBone(r *rand.Rand) bone { return bone{randomTRS(r), [2]float32{r.Float32(), r.Float32()}} }

func (b bone) values(path anim.Path) []float32 {
	t, q, s := b.Translation, b.Rotation, b.Scale
	return [][]float32{{t.X, t.Y, t.Z}, {q.X, q.Y, q.Z, q.W}, {s.X, s.Y, s.Z}, b.weights[:]}[path]
}

func (b *bone) set(path anim.Path, v []float32) {
	switch path {
	case anim.Translation:
		b.Translation = geom.V3(v[0], v[1], v[2])
	case anim.Rotation:
		b.Rotation = geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Normalize()
	case anim.Scale:
		b.Scale = geom.V3(v[0], v[1], v[2])
	default:
		b.weights = [2]float32(v)
	}
}

// distance returns the largest difference between any numbers of two poses.
func distance(a, b []bone) (most float32) {
	for i := range a {
		x, y := a[i], b[i]
		if x.Rotation.Dot(y.Rotation) < 0 {
			x.Rotation = x.Rotation.Neg()
		}
		for path := range anim.Weights + 1 {
			for j, v := range x.values(path) {
				most = max(most, geom.Abs(v-y.values(path)[j]))
			}
		}
	}
	return most
}

// A stock is clips with their channels.
type stock struct {
	clips    []clipRef
	channels map[clipRef][]anim.Channel
}

// newStock makes clips that each animate some of the paths of some targets, a few of them beyond the cast's.
// They loop smoothly, and no number in them changes by more than 4 a second.
func newStock(t *testing.T, r *rand.Rand) stock {
	t.Helper()
	s := stock{channels: map[clipRef][]anim.Channel{}}
	for range 5 {
		var channels []anim.Channel
		half, density := 0.5+r.Float32(), pick[float32](r, 0.1, 0.5, 1)
		for i := range 4 * (castBones + 2) {
			c, a, b := anim.Channel{Target: i / 4, Path: anim.Path(i % 4), Times: []float32{0, half, 2 * half}}, randomBone(r), randomBone(r)
			c.Values = slices.Concat(a.values(c.Path), pick(r, a, b, b).values(c.Path), a.values(c.Path))
			if r.Float32() < density || i == 1 {
				channels = append(channels, c)
			}
		}
		clip := must(anim.WithCues(newClip(t, channels...), anim.Cue{Time: half, ID: 1}))
		s.clips, s.channels[clip] = append(s.clips, clip), channels
	}
	return s
}

// sample lays a clip over a pose, by the formulas of glTF.
func (s stock) sample(below []bone, clip clipRef, time float64) []bone {
	pose := slices.Clone(below)
	for _, c := range s.channels[clip] {
		var values []float32
		for _, v := range reference(c, float32(time)) {
			values = append(values, float32(v))
		}
		if c.Target < len(pose) {
			pose[c.Target].set(c.Path, values)
		}
	}
	return pose
}

// playback is now and then of no clip.
func (s stock) playback(r *rand.Rand) anim.Playback {
	if r.IntN(10) == 0 {
		return anim.Playback{}
	}
	return anim.Playback{Clip: pick(r, s.clips...), Time: r.Float64(), Speed: pick[float32](r, 1, 1, -1, 0), Loop: r.IntN(3) > 0}
}

func (s stock) tracks(r *rand.Rand) []anim.Track {
	tracks := make([]anim.Track, r.IntN(7))
	for i := range tracks {
		t := anim.Track{Playback: s.playback(r), Weight: pick(r, 0, 1, r.Float32(), r.Float32()), Layer: pick[uint8](r, 0, 0, 3, 255), Sync: pick[uint8](r, 0, 0, 1, 200)}
		if r.IntN(3) == 0 {
			weights := make([]float32, r.IntN(2*castBones))
			for j := range weights {
				weights[j] = pick(r, 0, 1, r.Float32())
			}
			t.Mask = maskOf(weights...)
		}
		if r.IntN(4) == 0 {
			t.Additive, t.Reference = true, pick(r, clipRef{}, pick(r, s.clips...))
		}
		tracks[i] = t
	}
	return tracks
}

// An actor is a puppet whose bones have morph weights, and rest poses of their own. They lie in two archetypes.
type actor struct {
	puppet
	rest []bone
}

func newActor(t *testing.T, w *ecs.World, r *rand.Rand) actor {
	t.Helper()
	a := actor{puppet: puppet{t: t, w: w, player: w.Spawn(anim.Player{})}}
	for range castBones {
		rest := randomBone(r)
		e := a.addBone(rest)
		if r.IntN(4) == 0 {
			ecs.Add(w, e, transform.World{})
		}
		a.bones, a.rest = append(a.bones, e), append(a.rest, rest)
	}
	return a
}

// addBone spawns a target, at rest.
func (a actor) addBone(rest bone) ecs.Entity {
	e := a.w.Spawn(transform.Local{TRS: rest.TRS},
		[]anim.RestWeight{{Weight: rest.weights[0]}, {Weight: rest.weights[1]}},
		[]skin.MorphWeight{{Weight: rest.weights[0]}, {Weight: rest.weights[1]}})
	ecs.Append(a.w, a.player, anim.Target{Entity: e, Rest: rest.TRS})
	return e
}

func (a actor) set(i int, b bone) {
	ecs.Set(a.w, a.bones[i], transform.Local{TRS: b.TRS})
	ecs.SetBuffer(a.w, a.bones[i], skin.MorphWeight{Weight: b.weights[0]}, skin.MorphWeight{Weight: b.weights[1]})
}

func (a actor) pose() (pose []bone) {
	for i := range a.bones {
		pose = append(pose, bone{a.local(i), [2]float32(a.weights(i))})
	}
	return pose
}

func (a actor) tracks() []anim.Track { return slices.Clone(ecs.Elements[anim.Track](a.w, a.player)) }

// reloaded returns the actor in a new world, by way of a scene.
func (a actor) reloaded() actor {
	a.t.Helper()
	ecs.Add(a.w, a.player, ecs.Name("actor"))
	types, path := anim.Types().With(skin.Types()), filepath.Join(a.t.TempDir(), "actor.weft")
	must(scene.Save(path, a.w, types))
	a.w, a.bones = newWorld(a.t, ecs.Workers(1)), nil
	a.player, _ = must(scene.Load(path, a.w, types)).Find("actor")
	for _, target := range ecs.Elements[anim.Target](a.w, a.player) {
		a.bones = append(a.bones, target.Entity)
	}
	return a
}

// changePlayer alters the actor's player, in any of the ways that a game can.
func (a actor) changePlayer(r *rand.Rand, s stock) {
	switch next := s.playback(r); r.IntN(6) {
	case 0:
		a.edit(func(p *anim.Player) { p.CrossFade(next, pick(r, 0, 0.1, 1)) })
	case 1:
		a.edit(func(p *anim.Player) { p.Clip = next.Clip })
	case 2:
		a.edit(func(p *anim.Player) { p.Playback = next })
	case 3:
		ecs.Remove[anim.Player](a.w, a.player)
		a.after(0.01)
		ecs.Add(a.w, a.player, anim.Play(next.Clip))
	default:
		ecs.Set(a.w, a.player, anim.Player{Playback: next})
	}
}

// change alters the actor's player or its tracks.
func (a actor) change(r *rand.Rand, s stock) {
	switch next := s.playback(r); r.IntN(9) {
	case 0, 1, 2, 3, 4:
		a.changePlayer(r, s)
	case 5:
		ecs.SetBuffer(a.w, a.player, s.tracks(r)...)
	case 6:
		ecs.Remove[anim.Track](a.w, a.player)
	default:
		tracks := a.tracks()
		for i := range tracks {
			tracks[i].FadeTo(pick(r, 0, r.Float32()), pick(r, 0, 0.2))
			tracks[i].Clip = pick(r, tracks[i].Clip, tracks[i].Clip, next.Clip)
		}
		ecs.SetBuffer(a.w, a.player, tracks...)
	}
}

// eachSeed runs a property with a stock and an actor for each of some seeds.
func eachSeed(t *testing.T, seeds int, property func(t *testing.T, r *rand.Rand, s stock, a actor)) {
	t.Helper()
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 7))
			property(t, r, newStock(t, r), newActor(t, newWorld(t, ecs.Workers(1)), r))
		})
	}
}
