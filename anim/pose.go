package anim

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A pose is the values of one character's targets. Those that no clip covers mean nothing.
type pose struct {
	transforms []geom.TRS // by target, with room for the channels beyond the last
	weights    []float32  // those of all the morphs, end to end
}

// A morph is the place in a pose of one target's morph weights.
type morph struct{ target, start, end int }

func (m morph) in(p *pose) []float32 { return p.weights[m.start:m.end] }

// A shape is what the poses of the character at hand have in common.
type shape struct {
	targets []Target
	root    *root // or nil

	rows, reach int     // how many transforms are blended, and how many sampled
	morphs      []morph // by ascending target
	restWeights []float32
}

// blockRows is what a pose is padded to a multiple of, since twins do an odd row at a time.
const blockRows = 8

// fit makes room in p, and leaves its values undefined.
func (s *shape) fit(p *pose) {
	p.transforms, p.weights = resize(p.transforms, s.reach), resize(p.weights, len(s.restWeights))
}

// rest makes p the rest pose.
func (s *shape) rest(p *pose) {
	s.fit(p)
	transforms := p.transforms[:len(s.targets)]
	for i := range transforms {
		transforms[i] = s.targets[i].Rest
	}
	copy(p.weights, s.restWeights)
}

func (s *shape) copy(to, from *pose) {
	s.fit(to)
	copy(to.transforms, from.transforms[:s.rows])
	copy(to.weights, from.weights)
}

// sample writes what a clip animates into p.
func (s *shape) sample(p *pose, clip blob.Ref[Clip], t float32, cursor *Cursor) {
	Sample(p.transforms, clip, t, cursor)
	if len(s.morphs) == 0 {
		return
	}
	strips := stripsOf(clip)
	for i := range strips {
		if !strips[i].hasMorphs() {
			continue
		}
		channel := strips[i].morphs(clip)
		if at, ok := slices.BinarySearchFunc(s.morphs, channel.target, func(m morph, target int) int { return m.target - target }); ok {
			channel.sample(s.morphs[at].in(p), t, cursor.hint(i, new(uint32)))
		}
	}
}

// show samples a playback, less its root motion.
func (s *shape) show(p *pose, from *Playback) {
	s.sample(p, from.Clip, float32(from.Time), &from.cursor)
	if s.root != nil {
		s.root.pin(&p.transforms[s.root.target], from)
	}
}

// reachOf returns how long a pose must be to sample a clip, which may be zero.
func reachOf(clip blob.Ref[Clip]) int {
	if clip.IsZero() {
		return 0
	}
	return int(clip.Get().Targets)
}

func (p *Player) reach() int { return max(reachOf(p.Clip), reachOf(p.from.Clip)) }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
