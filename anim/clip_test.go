package anim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

func newClip(t testing.TB, channels ...anim.Channel) blob.Ref[anim.Clip] {
	t.Helper()
	clip, err := anim.NewClip(anim.ClipData{Name: "test", Channels: channels})
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// randomChannels mixes shared and private key times, jumps, constants and every interpolation.
func randomChannels(r *rand.Rand, targets int) (channels []anim.Channel) {
	times := func() []float32 {
		ts := []float32{r.Float32()}
		for range r.IntN(12) {
			ts = append(ts, ts[len(ts)-1]+float32(min(r.IntN(40), 1))*(0.05+r.Float32()/3))
		}
		return ts
	}
	shared, sharing := times(), r.Float32()
	for i := range 3 * targets {
		c := anim.Channel{Target: i / 3, Path: anim.Path(i % 3), Interpolation: anim.Interpolation(r.IntN(5) % 3), Times: shared}
		if r.Float32() > sharing {
			c.Times = times()
		}
		for range len(c.Times) * rows(c) {
			q := geom.Quat{X: r.Float32() - 0.5, Y: r.Float32() - 0.5, Z: r.Float32() - 0.5, W: r.Float32() - 0.5}.Normalize()
			c.Values = append(c.Values, []float32{q.X, q.Y, q.Z, q.W}[:width(c)]...)
		}
		if r.IntN(8) > 0 {
			channels = append(channels, c)
		}
	}
	return channels
}

func width(c anim.Channel) int {
	if c.Path == anim.Weights {
		return len(c.Values) / (len(c.Times) * rows(c))
	}
	return 3 + int(c.Path)%2
}

func rows(c anim.Channel) int { return 1 + 2*(int(c.Interpolation)/2) }

// reference evaluates a channel by the formulas of the glTF specification, in float64.
func reference(c anim.Channel, time float32) []float64 {
	k := 0
	for k+1 < len(c.Times) && c.Times[k+1] <= time {
		k++
	}
	value := func(key int) int { return key*rows(c) + rows(c)/2 }
	weights := map[int]float64{value(k): 1}
	if time > c.Times[k] && k+1 < len(c.Times) {
		span := float64(c.Times[k+1]) - float64(c.Times[k])
		u := (float64(time) - float64(c.Times[k])) / span
		switch {
		case c.Interpolation == anim.CubicSpline:
			weights = map[int]float64{
				value(k): 2*u*u*u - 3*u*u + 1, value(k) + 1: span * (u*u*u - 2*u*u + u),
				value(k + 1): -2*u*u*u + 3*u*u, value(k+1) - 1: span * (u*u*u - u*u),
			}
		case c.Interpolation == anim.Linear && c.Path == anim.Rotation:
			var cos float64
			for i := range 4 {
				cos += float64(c.Values[4*k+i]) * float64(c.Values[4*k+4+i])
			}
			arc := math.Acos(math.Abs(cos))
			weights = map[int]float64{k: math.Sin((1 - u) * arc), k + 1: math.Copysign(math.Sin(u*arc), cos)}
		case c.Interpolation == anim.Linear:
			weights = map[int]float64{k: 1 - u, k + 1: u}
		}
	}
	sum := make([]float64, width(c))
	for row, w := range weights {
		for i := range sum {
			sum[i] += w * float64(c.Values[row*len(sum)+i])
		}
	}
	return sum
}

func TestSampleFollowsTheSpecification(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 40 {
		targets := 1 + round*round/8
		channels := randomChannels(r, targets)
		clip := newClip(t, channels...)
		var cursor anim.Cursor
		for step := range 30 {
			time := float32(step)/8 - 0.2
			if step%7 == 6 && len(channels) > 0 { // seek, onto a key
				times := channels[r.IntN(len(channels))].Times
				time = times[r.IntN(len(times))]
			}
			pose, searched, want := make([]geom.TRS, targets), make([]geom.TRS, targets), make([]geom.TRS, targets)
			anim.Sample(pose, clip, time, &cursor)
			anim.Sample(searched, clip, time, nil)
			if !slices.Equal(pose, searched) {
				t.Fatalf("round %d: the cursor changed the pose at %v s", round, time)
			}
			for _, c := range channels {
				v := reference(c, time)
				xyz := geom.V3(float32(v[0]), float32(v[1]), float32(v[2]))
				switch c.Path {
				case anim.Translation:
					want[c.Target].Translation = xyz
				case anim.Scale:
					want[c.Target].Scale = xyz
				case anim.Rotation:
					want[c.Target].Rotation = geom.Quat(xyz.Vec4(float32(v[3]))).Normalize()
				}
			}
			for i := range pose {
				if !near(pose[i], want[i]) {
					t.Fatalf("round %d: target %d at %v s is %v, want %v", round, i, time, pose[i], want[i])
				}
			}
		}
	}
}

func near(a, b geom.TRS) bool {
	if a.Rotation.Dot(b.Rotation) < 0 {
		a.Rotation = a.Rotation.Neg()
	}
	turn := geom.Vec4(a.Rotation).Sub(geom.Vec4(b.Rotation))
	return max(a.Translation.Sub(b.Translation).Len(), a.Scale.Sub(b.Scale).Len(), geom.Sqrt(turn.Dot(turn))) < 5e-6
}

func TestUnalignedKeysDoNotBlowUpAClip(t *testing.T) {
	channels := make([]anim.Channel, 500)
	for i := range channels {
		channels[i].Target = i
		for k := range 20 {
			channels[i].Times = append(channels[i].Times, float32(k*len(channels)+i))
			channels[i].Values = append(channels[i].Values, float32(k), 0, 0)
		}
	}
	if size, authored := len(newClip(t, channels...).Bytes()), len(channels)*20*16; size > 8*authored {
		t.Errorf("%d bytes of keys made a clip of %d", authored, size)
	}
}

func TestNewClipRefusesBadChannels(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*anim.Channel){
		"target -1":             func(c *anim.Channel) { c.Target = -1 },
		"unknown path":          func(c *anim.Channel) { c.Path = 4 },
		"unknown interpolation": func(c *anim.Channel) { c.Interpolation = 3 },
		"no keys":               func(c *anim.Channel) { c.Times = nil },
		"sort the keys":         func(c *anim.Channel) { c.Times[0] = 2 },
		"key 1 is NaN":          func(c *anim.Channel) { c.Times[1] = nan },
		"value 4 is NaN":        func(c *anim.Channel) { c.Values[4] = nan },
		"need 8 floats, not 6":  func(c *anim.Channel) { c.Path = anim.Rotation },
		"both animate the translation of target 0": func(c *anim.Channel) { c.Target = 0 },
	} {
		bad := slide(1, 0, 1)
		spoil(&bad)
		_, err := anim.NewClip(anim.ClipData{Channels: []anim.Channel{slide(0, 0, 1), bad}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

// slide moves a target along x in one second.
func slide(target int, from, to float32) anim.Channel {
	return anim.Channel{Target: target, Times: []float32{0, 1}, Values: []float32{from, 0, 0, to, 0, 0}}
}

func TestCorruptClipsAreRefusedOrSafeToSample(t *testing.T) {
	channels := append(randomChannels(rand.New(rand.NewPCG(2, 2)), 3), morphing(0, 1, 2, 3, 4, 5))
	good, refused := must(anim.WithCues(newClip(t, channels...), anim.Cue{Time: 0.5})).Bytes(), 0
	a := newActor(t, newWorld(t, ecs.Workers(1)), rand.New(rand.NewPCG(2, 2)))
	ecs.Add(a.w, a.player, anim.RootMotion{Turning: true})
	for i := range good {
		for _, flip := range []byte{1, 0x7f} {
			data := slices.Clone(good)
			data[i] ^= flip
			clip, err := blob.Load[anim.Clip](data)
			if err != nil {
				refused++
				continue
			}
			ecs.Set(a.w, a.player, anim.Play(clip))
			a.after(1.5)
			pose := make([]geom.TRS, clip.Get().Targets)
			for _, time := range []float32{-1, 0.5, 1, 1.5, 9, float32(math.NaN())} {
				anim.Sample(pose, clip, time, nil)
			}
		}
	}
	if refused == 0 {
		t.Error("no corruption was noticed")
	}
}
