package anim

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A poser is one worker's memory for posing players.
type poser struct {
	locals     []*geom.TRS // of the targets; nil for those that have none
	pose, from []geom.TRS
	a, b       []geom.Quat
	_          [64]byte // keeps two workers off one cache line
}

// apply writes the player's pose through s.locals.
func (s *poser) apply(p *Player, targets []Target) {
	clips := [2]blob.Ref[Clip]{p.Clip, p.from.Clip}
	n := len(targets)
	for _, clip := range clips {
		if c := clip.Get(); c != nil {
			n = max(n, int(c.Targets))
		}
	}
	s.pose = resize(s.pose, n)
	pose := s.pose[:len(targets)]
	for i, local := range s.locals {
		if local != nil {
			pose[i] = *local
		}
	}

	if p.applied != clips || p.Fading() {
		for _, clip := range [...]blob.Ref[Clip]{p.applied[0], p.applied[1], clips[0], clips[1]} {
			toRest(pose, clip, targets)
		}
		p.applied = clips
	}
	if p.Fading() {
		s.from = append(s.from[:0], s.pose...)
		p.from.sample(s.from)
		p.sample(s.pose)
		s.blend(pose, s.from, float32(p.faded/p.fade))
	} else {
		p.sample(s.pose)
	}

	for i, local := range s.locals {
		if local != nil {
			*local = pose[i]
		}
	}
}

// toRest sets what the clip animates to the targets' rest pose.
func toRest(pose []geom.TRS, clip blob.Ref[Clip], targets []Target) {
	if clip.IsZero() {
		return
	}
	present := func(columns blob.Array[uint32]) []uint32 {
		all := blob.Slice(clip, columns)
		n, _ := slices.BinarySearch(all, uint32(len(targets)))
		return all[:n]
	}
	for _, s := range blob.Slice(clip, clip.Get().strips) {
		for _, i := range present(s.rotated) {
			pose[i].Rotation = targets[i].Rest.Rotation
		}
		for _, i := range present(s.translated) {
			pose[i].Translation = targets[i].Rest.Translation
		}
		for _, i := range present(s.scaled) {
			pose[i].Scale = targets[i].Rest.Scale
		}
	}
}

// blend sets pose to the share weight of the way from the other to itself. What the two
// agree on keeps its bits.
func (s *poser) blend(pose, from []geom.TRS, weight float32) {
	s.a, s.b = resize(s.a, len(pose)), resize(s.b, len(pose))
	for i := range pose {
		s.a[i], s.b[i] = from[i].Rotation.Normalize(), pose[i].Rotation.Normalize()
	}
	geom.Slerp(s.a, s.a, s.b, weight)
	for i := range pose {
		to := &pose[i]
		to.Translation = from[i].Translation.Lerp(to.Translation, weight)
		to.Scale = from[i].Scale.Lerp(to.Scale, weight)
		if to.Rotation != from[i].Rotation {
			to.Rotation = s.a[i]
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
