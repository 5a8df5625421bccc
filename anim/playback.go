package anim

import (
	"iter"
	"math"

	"github.com/weft/weft/blob"
)

// A Playback is a clip in progress.
type Playback struct {
	Clip  blob.Ref[Clip]
	Time  float64 // seconds into the clip; set it to seek
	Speed float32 // 1 is normal, 0 holds the pose, and below 0 plays backwards
	Loop  bool    // start over at the end; otherwise Time stops there

	cursor Cursor
}

// Finished reports whether a clip that does not loop has reached the end it was heading for.
func (p *Playback) Finished() bool {
	if p.Clip.IsZero() {
		return true
	}
	return !p.Loop && (p.Speed >= 0 && p.Time >= durationOf(p.Clip) || p.Speed < 0 && p.Time <= 0)
}

// isMoving reports whether time changes the pose.
func (p *Playback) isMoving() bool { return p.Speed != 0 && !p.Finished() }

func (p *Playback) advance(dt float64) interval { return p.moveBy(float64(dt * float64(p.Speed))) }

// moveBy advances the time by some seconds of the clip, which may be negative.
func (p *Playback) moveBy(step float64) interval {
	if p.Clip.IsZero() {
		return interval{}
	}
	duration := durationOf(p.Clip)
	from, t, laps := p.Time, p.Time+step, 0.0
	if t > 0 && t < duration && from >= 0 && from <= duration {
		p.Time = t
		return interval{from: from, to: t}
	}
	if p.Loop && (t < 0 || t >= duration) {
		laps = math.Floor(t / duration)
		t -= float64(laps * duration)
	}
	if p.Loop && (from < 0 || from > duration) { // a seek beyond the clip, which is not played through
		skipped := math.Floor(from / duration)
		from -= float64(skipped * duration)
		laps -= skipped
	}
	if math.IsNaN(t) { // as when looping a clip of no duration
		p.Time = 0
		return interval{}
	}
	p.Time = min(max(t, 0), duration)
	return interval{min(max(from, 0), duration), p.Time, int(min(max(laps, -maxLaps), maxLaps))}
}

func durationOf(clip blob.Ref[Clip]) float64 { return float64(clip.Get().Duration) }

// maxLaps bounds the events and the root motion that an absurd speed makes in one update.
const maxLaps = 4096

// An interval is the part of its timeline that a playback has played through in one update.
type interval struct {
	from, to float64
	laps     int // how often it wrapped around; negative if backwards
}

// segments splits the interval where it wraps around, and yields the ends of each part.
func (t interval) segments(duration float64) iter.Seq2[float64, float64] {
	return func(yield func(from, to float64) bool) {
		start, end := 0.0, duration
		if t.laps < 0 {
			start, end = end, start
		}
		from := t.from
		for range max(t.laps, -t.laps) {
			if !yield(from, end) {
				return
			}
			from = start
		}
		yield(from, t.to)
	}
}
