package anim

import (
	"math"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A cross-fade that is interrupted goes on from the pose that it had reached. That pose becomes
// a clip of its own, a frozen pose, so two clips serve however many fades are interrupted.
//
// Freezing the pose takes the rest pose, which only the system has. Until it next runs, the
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

// frozenSeconds is the duration of a frozen pose. It loops, and its root keeps its velocity,
// so that an interruption does not stop a character that moves by [RootMotion].
const frozenSeconds = 1.0 / 64

// freeze replaces what an interrupted player fades from with a frozen pose.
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

	// This fails only for a pose that is not finite, and then the older clip will do.
	if frozen, err := s.frozenClip(covered, &was); err == nil {
		p.from = Playback{Clip: frozen, Speed: 1, Loop: true}
	}
}

// frozenClip makes a clip of the covered channels of the pose, which is that of the given player. It lays
// the strips out itself, since a crowd may be interrupted at once and [NewClip] is far slower.
func (s *poser) frozenClip(covered coverage, was *Player) (blob.Ref[Clip], error) {
	var targets [Weights][]uint32
	for path := range targets {
		targets[path] = make([]uint32, 0, len(covered))
		for i, paths := range covered {
			if paths.has(Path(path)) {
				targets[path] = append(targets[path], uint32(i))
			}
		}
	}
	times := []float32{0}
	if s.root != nil {
		times = append(times, frozenSeconds)
	}
	quats := make([]geom.Quat, 0, len(times)*len(targets[Rotation])+quatPadding)
	var vectors []geom.Vec3
	for key := range times {
		if key > 0 {
			s.root.extrapolate(&s.pose, covered[s.root.target], was, frozenSeconds)
		}
		for _, i := range targets[Rotation] {
			quats = append(quats, s.pose.rotations[i].Normalize())
		}
		for _, i := range targets[Translation] {
			vectors = append(vectors, s.pose.translations[i])
		}
		for _, i := range targets[Scale] {
			vectors = append(vectors, s.pose.scales[i])
		}
	}
	b := &s.builder
	strips := []strip{newStrip(b, Linear, times, targets, quats, vectors)}
	for _, m := range s.morphs {
		strips = append(strips, newMorphStrip(b, Channel{Target: m.target, Path: Weights, Times: times[:1], Values: m.in(&s.pose)}))
	}
	return blob.Build(b, Clip{Duration: frozenSeconds, Targets: uint32(len(covered)), strips: blob.NewArray(b, strips)})
}
