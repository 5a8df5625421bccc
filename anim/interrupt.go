package anim

import (
	"math"

	"github.com/weft/weft/geom"
)

// A cross-fade that is interrupted goes on from the pose that it had reached. That pose becomes
// a clip of its own, a still, so two clips serve however many fades pile up.
//
// Making the still takes the rest pose, which only the system has. Until it next runs, the
// player must therefore hold three playbacks, and it has fields for two. The clip that was
// fading in waits in applied, and its numbers in the other's cursor, where any value is harmless.

// The places in the cursor.
const (
	heldTime = iota
	heldSpeed
	heldLoop
	heldShare
	heldMark // has a number that no key can have
)

// interrupt sets aside the clip that is fading in.
func (p *Player) interrupt() {
	p.applied = p.clips()
	p.from.cursor.keys = [...]uint32{
		heldTime:  math.Float32bits(float32(p.Time)),
		heldSpeed: math.Float32bits(p.Speed),
		heldLoop:  uint32(bit(p.Loop)),
		heldShare: math.Float32bits(p.share()),
		heldMark:  math.MaxUint32,
		7:         0,
	}
}

func (p *Player) isInterrupted() bool { return p.from.cursor.keys[heldMark] == math.MaxUint32 }

// interrupted returns the player as it was before the interruption.
func (p *Player) interrupted() Player {
	held := p.from.cursor.keys
	number := func(place int) float32 { return math.Float32frombits(held[place]) }
	was := Player{from: p.from, fade: 1, faded: float64(number(heldShare))}
	was.Playback = Playback{Clip: p.applied[0], Time: float64(number(heldTime)), Speed: number(heldSpeed), Loop: held[heldLoop] != 0}
	return was
}

// stillSeconds is how long a still lasts. It loops, and its root goes on as it was going,
// so that an interruption does not stop a character that moves by [RootMotion].
const stillSeconds = 1.0 / 64

// freeze replaces what an interrupted player fades from with the still.
func (s *poser) freeze(p *Player) {
	was := p.interrupted()
	p.from.cursor = Cursor{}
	covered := s.blank()
	for _, clip := range was.clips() {
		covered.add(clip, nil)
	}
	s.prepare(covered, covered.extent(), was.reach())
	s.copy(&s.pose, s.rest())
	s.posePlayer(&was)

	still := ClipData{Duration: stillSeconds}
	for i, paths := range covered {
		keys := []geom.TRS{s.transform(&s.pose, i, paths)}
		if s.root != nil && s.root.target == i {
			ways := [2]travel{was.Playback.advance(stillSeconds), was.from.advance(stillSeconds)}
			keys = append(keys, s.root.moved(keys[0], s.root.ofPlayer(&was, ways)))
		}
		for path := range Weights {
			if paths.has(path) {
				still.Channels = append(still.Channels, stillChannel(i, path, keys))
			}
		}
	}
	for _, m := range s.morphs {
		still.Channels = append(still.Channels, Channel{Target: m.target, Path: Weights, Times: []float32{0}, Values: m.in(&s.pose)})
	}
	// This fails only for a pose that is not finite, and then the older clip will do.
	if clip, err := NewClip(still); err == nil {
		p.from = Playback{Clip: clip, Speed: 1, Loop: true}
	}
}

func stillChannel(target int, path Path, keys []geom.TRS) Channel {
	c := Channel{Target: target, Path: path, Times: []float32{0, stillSeconds}[:len(keys)]}
	for _, k := range keys {
		switch path {
		case Translation:
			c.Values = append(c.Values, k.Translation.X, k.Translation.Y, k.Translation.Z)
		case Rotation:
			c.Values = append(c.Values, k.Rotation.X, k.Rotation.Y, k.Rotation.Z, k.Rotation.W)
		default:
			c.Values = append(c.Values, k.Scale.X, k.Scale.Y, k.Scale.Z)
		}
	}
	return c
}
