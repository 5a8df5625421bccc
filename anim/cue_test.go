package anim_test

import (
	"bytes"
	"fmt"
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

type listener struct {
	ecs.Query
	Events ecs.Receive[anim.Event]
}

// heard returns the events since the last call.
func (l *listener) heard() []anim.Event {
	defer l.Advance()
	return slices.Clone(l.Events.All())
}

func ids(events []anim.Event) (ids []uint32) {
	for _, e := range events {
		ids = append(ids, e.Cue.ID)
	}
	return ids
}

// passing lists the cues of a clip of one second that are passed between two times, by going over
// every sixteenth of a second between them. Time does not wrap here.
func passing(cues []anim.Cue, from, to int) (ids []uint32) {
	step, start, end := 1, 0, 16
	if to < from {
		cues = slices.Clone(cues)
		slices.Reverse(cues)
		step, start, end = -1, 16, 0
	}
	fire := func(at int) {
		for _, c := range cues {
			if c.Time*16 == float32(at) {
				ids = append(ids, c.ID)
			}
		}
	}
	for now := from; now != to; now += step {
		if now&15 == 0 {
			fire(start)
		}
		if next := (now + step) & 15; next == 0 {
			fire(end)
		} else {
			fire(next)
		}
	}
	return ids
}

func TestEachCueIsSentOnceEachTimeItIsPassed(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	cues := []anim.Cue{{}, {Time: 0.25, ID: 1}, {Time: 0.25, ID: 2}, {Time: 0.9375, ID: 3}, {Time: 1, ID: 4}}
	clip := must(anim.WithCues(lasting(t, 1), cues[3], cues[1], cues[4], cues[2], cues[0]))
	for round := range 8 {
		loop, asTrack := round&1 == 0, round&2 == 0
		p := newPuppet(t, newWorld(t, ecs.Workers(1)), 1, anim.Player{})
		l, playback, now := ecs.NewQuery[listener](p.w), anim.Playback{Clip: clip, Loop: loop}, 0
		for range 200 {
			speed, sixteenths := pick(r, 1, 1, -1, 2, 0), pick(r, 0, 1, 4, 16, r.IntN(60))
			playback.Speed = float32(speed)
			if asTrack {
				ecs.SetBuffer(p.w, p.player, anim.Track{Playback: playback, Weight: 1})
				p.after(float64(sixteenths) / 16)
				playback = ecs.Elements[anim.Track](p.w, p.player)[0].Playback
			} else {
				p.edit(func(p *anim.Player) { p.Playback = playback })
				p.after(float64(sixteenths) / 16)
				p.edit(func(p *anim.Player) { playback = p.Playback })
			}
			next := now + speed*sixteenths
			if !loop {
				next = min(max(next, 0), 16)
			}
			if got, want := ids(l.heard()), passing(cues, now, next); !slices.Equal(got, want) {
				t.Fatalf("round %d: from %d to %d sixteenths, the cues are %v, want %v", round, now, next, got, want)
			}
			now = next
		}
	}
}

func TestCuesKeepTheirOrderAtAnyFrameRate(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	withCues := func(seconds float32) anim.Track {
		track := track(must(anim.WithCues(lasting(t, seconds), anim.Cue{}, anim.Cue{Time: seconds / 3, ID: 1}, anim.Cue{Time: seconds, ID: 2})), 1)
		track.Sync = 1
		return track
	}
	p := newPuppet(t, newWorld(t), 1, anim.Player{})
	ecs.SetBuffer(p.w, p.player, withCues(1.1), withCues(0.7))
	l, counts, elapsed := ecs.NewQuery[listener](p.w), [2]uint32{}, 0.0
	for range 2000 {
		dt := pick(r, 1.0/60, 0.9, 0.3, 3*r.Float64())
		p.after(dt)
		elapsed += dt
		for _, e := range l.heard() {
			if e.Cue.ID != counts[e.Track]%3 {
				t.Fatalf("event %d of track %d is %+v", counts[e.Track], e.Track, e)
			}
			counts[e.Track]++
		}
	}
	if cycles := uint32(elapsed / 0.9); counts[0]/3 != cycles || counts[1]/3 != cycles {
		t.Errorf("%v events in %d cycles", counts, cycles)
	}
}

func TestEventsSayWhereTheyComeFrom(t *testing.T) {
	cue := anim.Cue{Time: 0.25, ID: 7}
	a, b := must(anim.WithCues(lasting(t, 1), cue)), must(anim.WithCues(lasting(t, 2), cue))
	player := anim.Play(a)
	player.CrossFade(anim.Play(b).Playback, 2)
	p := newPuppet(t, newWorld(t), 1, player)
	ecs.SetBuffer(p.w, p.player, track(a, 0), track(b, 0.5))
	l := ecs.NewQuery[listener](p.w)
	p.after(0.5)
	want := []anim.Event{
		{Entity: p.player, Clip: a, Cue: cue, Track: -1, Weight: 0.75},
		{Entity: p.player, Clip: b, Cue: cue, Track: -1, Weight: 0.25},
		{Entity: p.player, Clip: b, Cue: cue, Track: 1, Weight: 0.5},
	}
	if got := l.heard(); !slices.Equal(got, want) {
		t.Errorf("the events are %v, want %v", got, want)
	}
	ecs.Remove[anim.Track](p.w, p.player)
	for _, seek := range []float64{0.1, 0.5, 10.5, -9.5} {
		ecs.Set(p.w, p.player, anim.Player{Playback: anim.Playback{Clip: a, Time: seek, Speed: 1, Loop: true}})
		p.after(0.1)
		if got := l.heard(); len(got) > 0 {
			t.Errorf("seeking to %v s sends %v", seek, got)
		}
	}
	p.edit(func(p *anim.Player) { p.Speed = 1e30 })
	p.after(1)
	if n := len(l.heard()); n < 4095 || n > 4097 {
		t.Errorf("an absurd speed sends %d events", n)
	}
}

func TestWithCuesKeepsTheClip(t *testing.T) {
	clip := newClip(t, append(randomChannels(rand.New(rand.NewPCG(8, 8)), 5), morphing(1, 1, 2))...)
	if back := must(anim.WithCues(must(anim.WithCues(clip, anim.Cue{})))); !bytes.Equal(canonical(back), canonical(clip)) {
		t.Error("adding cues and taking them away changes the clip")
	}
	for _, bad := range []float64{-1, 99, math.NaN()} {
		if _, err := anim.WithCues(clip, anim.Cue{Time: float32(bad)}); err == nil || !strings.Contains(err.Error(), "cue 0 is at") {
			t.Errorf("a cue at %v s gives the error %v", bad, err)
		}
	}
	if _, err := anim.WithCues(clipRef{}); err == nil {
		t.Error("the zero clip takes cues")
	}
}

// canonical describes a clip by its samples.
func canonical(clip clipRef) []byte {
	pose := make([]geom.TRS, clip.Get().Targets)
	anim.Sample(pose, clip, 1.2, nil)
	return fmt.Append(nil, blob.Text(clip, clip.Get().Name), clip.Get().Duration, pose)
}
