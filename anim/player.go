package anim

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A Player is a component that plays a clip on the entities in the [Target] buffer beside
// it. Each update moves it on and then samples it. The zero Player plays nothing.
//
// It writes only what its clips animate. When a clip gives way to another, also by the
// whole component being replaced, what only the old one animated goes back to rest.
type Player struct {
	Playback

	// These are part of every world's hash, so none can be added.
	from        Playback          // what is fading out
	fade, faded float64           // the length of the cross-fade, and how much of it is over
	applied     [2]blob.Ref[Clip] // the clips whose values the targets now hold
}

// Play returns a player that loops a clip at normal speed.
func Play(clip blob.Ref[Clip]) Player {
	return Player{Playback: Playback{Clip: clip, Speed: 1, Loop: true}}
}

// CrossFade blends from what is playing to next over the given number of seconds, while
// both play on. During another cross-fade, it blends from the pose that that has reached.
func (p *Player) CrossFade(next Playback, seconds float64) {
	switch {
	case !p.Fading():
		p.from = p.Playback
	case p.faded > 0: // or else nothing shows yet of the clip that is given up
		p.interrupt()
	}
	p.Playback = next
	p.fade = seconds
	p.faded = 0
}

// Fading reports whether a cross-fade is in progress.
func (p *Player) Fading() bool { return p.faded < p.fade }

// share returns the blend weight of the clip that is fading in.
func (p *Player) share() float32 {
	if !p.Fading() {
		return 1
	}
	return float32(p.faded / p.fade)
}

// isMoving reports whether time changes the pose.
func (p *Player) isMoving() bool { return p.Playback.isMoving() || p.Fading() }

// clips returns what is fading in, and what is fading out.
func (p *Player) clips() [2]blob.Ref[Clip] { return [2]blob.Ref[Clip]{p.Clip, p.from.Clip} }

// advance advances both playbacks and the fade. It returns the intervals played, in the order of clips.
func (p *Player) advance(dt float64) (intervals [2]interval) {
	intervals[0] = p.Playback.advance(dt)
	p.faded += dt
	if p.Fading() {
		intervals[1] = p.from.advance(dt)
	} else {
		p.from = Playback{}
		p.fade = 0
		p.faded = 0
	}
	return intervals
}

// A Target is an entity that a [Player] or a [Track] animates. [Channel.Target] is its index
// in the buffer. One that is dead or has no Local is skipped, and so are channels beyond the
// end of the buffer. An entity must not be the target of two players.
type Target struct {
	ecs.Element
	Entity ecs.Entity
	Rest   geom.TRS // stands in for the channels that some clips of a blend lack
}
