package anim

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A pose is the values of one character's targets, a column for each path. Those that no clip
// covers mean nothing. The columns have room for the channels beyond the last target.
type pose struct {
	rotations            []geom.Quat
	translations, scales []geom.Vec3
	weights              []float32 // those of all the morphs, end to end
}

// A morph is the place in a pose of one target's morph weights.
type morph struct{ target, start, end int }

func (m morph) in(p *pose) []float32 { return p.weights[m.start:m.end] }

// A shape is the layout that all the poses of the current character share.
type shape struct {
	targets    []Target
	restDigest digest
	root       *root // or nil

	// How much of each column is blended. Most clips move the hips alone, and scale nothing.
	rotations, translations, scales int
	reach                           int     // how long the columns must be
	morphs                          []morph // by ascending target
	restWeights                     []float32

	rests [8]restPose // by digest: all copies of a model have the same
	buffers
}

// buffers are where an [instant] puts its values.
type buffers struct {
	quats   []geom.Quat
	vectors []geom.Vec3
}

func (b *buffers) grow(n int) {
	if len(b.quats) < n {
		b.quats = make([]geom.Quat, n)
		b.vectors = make([]geom.Vec3, n)
	}
}

type restPose struct {
	pose
	digest digest
}

// padded rounds a number of rows up to whole vectors, since twins do the odd ones singly.
func padded(rows int) int { return (rows + 7) &^ 7 }

func paddedVectors(rows int) int {
	if rows < fewVectors {
		return rows
	}
	return padded(rows)
}

// fit makes room in p, and leaves its values undefined.
func (s *shape) fit(p *pose) {
	if len(p.rotations) < s.reach {
		p.rotations = make([]geom.Quat, s.reach)
		p.translations = make([]geom.Vec3, s.reach)
		p.scales = make([]geom.Vec3, s.reach)
	}
	if len(p.weights) != len(s.restWeights) {
		p.weights = resize(p.weights, len(s.restWeights))
	}
}

// rest returns the rest pose, which must not be changed.
func (s *shape) rest() *pose {
	r := &s.rests[uint64(s.restDigest)%uint64(len(s.rests))]
	if r.digest != s.restDigest {
		n := padded(len(s.targets))
		r.digest = s.restDigest
		r.rotations = resize(r.rotations, n)
		r.translations = resize(r.translations, n)
		r.scales = resize(r.scales, n)
		for i, t := range s.targets {
			r.rotations[i] = t.Rest.Rotation
			r.translations[i] = t.Rest.Translation
			r.scales[i] = t.Rest.Scale
		}
	}
	r.weights = s.restWeights
	return &r.pose
}

func (s *shape) copy(to, from *pose) {
	s.fit(to)
	copy(to.rotations, from.rotations[:s.rotations])
	if s.translations == 1 {
		to.translations[0] = from.translations[0]
	} else {
		copy(to.translations, from.translations[:s.translations])
	}
	if s.scales > 0 {
		copy(to.scales, from.scales[:s.scales])
	}
	if len(s.morphs) > 0 {
		copy(to.weights, from.weights)
	}
}

// show samples a playback, and removes its root motion.
func (s *shape) show(p *pose, from *Playback) {
	if from.Clip.IsZero() {
		return
	}
	s.sample(p, from.Clip, float32(from.Time), &from.cursor)
	if s.root != nil {
		s.root.pin(p, from)
	}
}

// sample writes what a clip animates into p.
func (s *shape) sample(p *pose, clip blob.Ref[Clip], t float32, cursor *Cursor) {
	strips := stripsOf(clip)
	for i := range strips {
		switch strip, hint := &strips[i], cursor.hint(i, new(uint32)); {
		case strip.hasTransforms():
			s.sampleTransforms(p, strip.at(clip, t, hint))
		case strip.hasMorphs():
			channel := strip.morphs(clip)
			if at, ok := slices.BinarySearchFunc(s.morphs, channel.target, func(m morph, target int) int { return m.target - target }); ok {
				channel.sample(s.morphs[at].in(p), t, hint)
			}
		}
	}
}

func (s *shape) sampleTransforms(p *pose, at instant) {
	if targets := blob.Slice(at.clip, at.rotated); len(targets) > 0 {
		scatter(p.rotations, at.rotations(s.quats, 0, len(targets)), targets)
	}
	if targets := blob.Slice(at.clip, at.translated); len(targets) > 0 {
		scatter(p.translations, at.vectors(s.vectors, Translation, 0, len(targets)), targets)
	}
	if targets := blob.Slice(at.clip, at.scaled); len(targets) > 0 {
		scatter(p.scales, at.vectors(s.vectors, Scale, 0, len(targets)), targets)
	}
}

// scatter puts each value in the column at its target. The targets ascend.
func scatter[V geom.Quat | geom.Vec3](column, values []V, targets []uint32) {
	if first, n := targets[0], len(targets); n > 2 && int(targets[n-1]-first) == n-1 {
		copy(column[first:], values)
		return
	}
	for i, target := range targets {
		column[target] = values[i]
	}
}

// reachOf returns how many targets a pose needs for sampling a clip, which may be zero.
func reachOf(clip blob.Ref[Clip]) int {
	if clip.IsZero() {
		return 0
	}
	return int(clip.Get().Targets)
}

func (p *Player) reach() int { return max(reachOf(p.Clip), reachOf(p.from.Clip)) }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
