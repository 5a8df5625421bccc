package anim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// maxTargets bounds the pose that a clip from a file can make a player allocate.
const maxTargets = 1 << 20

// ClipData is a clip as it is authored.
type ClipData struct {
	Name     string
	Channels []Channel

	// Duration, in seconds, makes the clip last beyond its last key. It may be left zero.
	Duration float32
}

// A Clip is an animation laid out for sampling. [NewClip] makes one.
type Clip struct {
	Name     blob.String
	Duration float32 // in seconds
	Targets  uint32  // one more than the highest target of any channel

	strips blob.Array[strip]
}

// A strip is channels that share their key times and interpolation, stored key by key.
// One search then serves them all, and one kernel call blends two adjacent rows.
//
// Stored clips are tied to the names and types of these fields. So what a clip holds besides
// transforms is in strips too, which a flag in the interpolation tells apart: see
// [morphStrip] and [cueStrip].
type strip struct {
	interpolation Interpolation
	times         blob.Array[float32]

	// The target of each column of the rows below, in ascending order.
	rotated, translated, scaled blob.Array[uint32]

	// One row a key, or three for a spline. A row of vectors has the translations, then
	// the scales. quatPadding more quaternions follow the last row.
	quats   blob.Array[geom.Quat]
	vectors blob.Array[geom.Vec3]
}

// The flags of the strips that hold no transforms.
const (
	morphFlag Interpolation = 1 << (8 + iota)
	cueFlag
)

func (s *strip) hasTransforms() bool { return s.interpolation <= CubicSpline }

// targets returns those that have a path in a strip of transforms.
func (s *strip) targets(clip blob.Ref[Clip], path Path) []uint32 {
	columns := s.rotated
	switch path {
	case Translation:
		columns = s.translated
	case Scale:
		columns = s.scaled
	}
	return blob.Slice(clip, columns)
}

// quatPadding lets any row be read up to the next multiple of 8, which suits [geom.Slerp].
const quatPadding = 7

// NewClip checks data and lays it out as a blob. It keeps none of the slices.
func NewClip(data ClipData) (blob.Ref[Clip], error) {
	clip, err := newClip(data)
	if err != nil {
		return clip, fmt.Errorf("anim: clip %q: %w", data.Name, err)
	}
	return clip, nil
}

func newClip(data ClipData) (none blob.Ref[Clip], _ error) {
	type part struct {
		target int
		path   Path
	}
	clip, animatedBy := Clip{Duration: data.Duration}, map[part]int{}
	for i, c := range data.Channels {
		if err := c.validate(); err != nil {
			return none, fmt.Errorf("channel %d: %w", i, err)
		}
		if other, ok := animatedBy[part{c.Target, c.Path}]; ok {
			return none, fmt.Errorf("channels %d and %d both animate the %v of target %d: drop one", other, i, c.Path, c.Target)
		}
		animatedBy[part{c.Target, c.Path}] = i
		clip.Duration = max(clip.Duration, c.Times[len(c.Times)-1])
		clip.Targets = max(clip.Targets, uint32(c.Target)+1)
	}

	var b blob.Builder
	var strips []strip
	for _, g := range groupChannels(data.Channels) {
		strips = append(strips, g.build(&b))
	}
	for _, c := range data.Channels {
		if c.Path == Weights {
			strips = append(strips, newMorphStrip(&b, c))
		}
	}
	clip.Name = blob.NewString(&b, data.Name)
	clip.strips = blob.NewArray(&b, strips)
	return blob.Build(&b, clip)
}

// Validate checks everything that sampling relies on. Package blob calls it when a
// clip is built or loaded.
func (c *Clip) Validate(r blob.Ref[Clip]) error {
	if !geom.IsFinite(c.Duration) || c.Duration < 0 {
		return fmt.Errorf("the duration is %v", c.Duration)
	}
	if c.Targets > maxTargets {
		return fmt.Errorf("%d targets are more than the limit of %d", c.Targets, maxTargets)
	}
	// Strips could all point at one large array, and make a small file slow to check and play.
	budget := len(r.Bytes()) / 4
	for i, s := range blob.Slice(r, c.strips) {
		budget -= s.times.Len() + s.quats.Len() + s.vectors.Len()
		if budget < 0 {
			return errors.New("the strips hold more keys than the clip has room for")
		}
		if err := s.validate(r); err != nil {
			return fmt.Errorf("strip %d: %w", i, err)
		}
	}
	return nil
}

func (s *strip) validate(r blob.Ref[Clip]) error {
	if err := validateTimes(blob.Slice(r, s.times)); err != nil {
		return err
	}
	if slices.ContainsFunc(blob.Slice(r, s.quats), func(q geom.Quat) bool { return !q.IsFinite() }) ||
		slices.ContainsFunc(blob.Slice(r, s.vectors), func(v geom.Vec3) bool { return !v.IsFinite() }) {
		return errors.New("a value is not finite")
	}
	switch {
	case s.hasTransforms():
		return s.validateTransforms(r)
	case s.hasMorphs():
		return s.validateMorphs(r)
	case s.hasCues():
		return s.validateCues(r)
	}
	return fmt.Errorf("unknown interpolation %d", s.interpolation)
}

func (s *strip) validateTransforms(r blob.Ref[Clip]) error {
	rows := int64(s.times.Len()) * int64(s.interpolation.rows())
	if int64(s.quats.Len()) != rows*int64(s.rotated.Len())+quatPadding ||
		int64(s.vectors.Len()) != rows*int64(s.translated.Len()+s.scaled.Len()) {
		return errors.New("the number of values does not match its keys and channels")
	}
	for _, columns := range []blob.Array[uint32]{s.rotated, s.translated, s.scaled} {
		targets := blob.Slice(r, columns)
		if !isAscending(targets) || len(targets) > 0 && targets[len(targets)-1] >= r.Get().Targets {
			return fmt.Errorf("its targets are out of order, or beyond the clip's %d", r.Get().Targets)
		}
	}
	return nil
}

func isAscending(targets []uint32) bool {
	for i := 1; i < len(targets); i++ {
		if targets[i] <= targets[i-1] {
			return false
		}
	}
	return true
}

// stripsOf returns the strips of a clip, which may be zero.
func stripsOf(clip blob.Ref[Clip]) []strip {
	if clip.IsZero() {
		return nil
	}
	return blob.Slice(clip, clip.Get().strips)
}
