package anim

import (
	"math"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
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
	return !p.Loop && (p.Speed >= 0 && p.Time >= float64(p.Clip.Get().Duration) || p.Speed < 0 && p.Time <= 0)
}

func (p *Playback) advance(dt float64) {
	if p.Clip.IsZero() {
		return
	}
	t, duration := p.Time+float64(dt*float64(p.Speed)), float64(p.Clip.Get().Duration)
	if p.Loop && (t < 0 || t >= duration) {
		t -= float64(math.Floor(t/duration) * duration)
	}
	if math.IsNaN(t) { // as when looping a clip of no duration
		t = 0
	}
	p.Time = min(max(t, 0), duration)
}

func (p *Playback) sample(pose []geom.TRS) { Sample(pose, p.Clip, float32(p.Time), &p.cursor) }

// A Player is a component that plays a clip on the entities in the [Target] buffer beside
// it. Each update moves it on and then samples it. The zero Player plays nothing.
//
// It writes only what its clips animate. When a clip gives way to another, what only the
// old one animated goes back to rest.
type Player struct {
	Playback

	from        Playback          // what is fading out
	fade, faded float64           // the length of the cross-fade, and how much of it is over
	applied     [2]blob.Ref[Clip] // the clips whose values the targets now hold
}

// Play returns a player that loops a clip at normal speed.
func Play(clip blob.Ref[Clip]) Player {
	return Player{Playback: Playback{Clip: clip, Speed: 1, Loop: true}}
}

// CrossFade blends from what is playing to next over the given number of seconds, while
// both play on. During another cross-fade, it starts from the clip that weighs more.
func (p *Player) CrossFade(next Playback, seconds float64) {
	if !p.Fading() || p.faded >= p.fade/2 {
		p.from = p.Playback
	}
	p.Playback, p.fade, p.faded = next, seconds, 0
}

// Fading reports whether a cross-fade is in progress.
func (p *Player) Fading() bool { return p.faded < p.fade }

// isMoving reports whether time changes the pose.
func (p *Player) isMoving() bool { return p.Speed != 0 && !p.Finished() || p.Fading() }

func (p *Player) advance(dt float64) {
	p.Playback.advance(dt)
	if p.faded += dt; p.Fading() {
		p.from.advance(dt)
	} else {
		p.from, p.fade, p.faded = Playback{}, 0, 0
	}
}

// A Target is an entity that a [Player] animates. [Channel.Target] is its index in the
// buffer. One that is dead or has no Local is skipped, and so are channels beyond the end
// of the buffer. An entity must not be the target of two players.
type Target struct {
	ecs.Element
	Entity ecs.Entity
	Rest   geom.TRS // stands in for the channels that one clip of a cross-fade lacks
}
