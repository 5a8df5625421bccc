package anim

import (
	"cmp"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A mixer blends clips into one pose.
type mixer struct {
	shape
	pose pose

	layer, clip, reference pose
	from, to               []geom.Quat
	totals, mask, ones     []float32 // by target
	members                []int     // the tracks of a layer
}

// posePlayer samples a player's clips into the pose, and cross-fades them.
func (s *mixer) posePlayer(p *Player) {
	if !p.Fading() {
		s.show(&s.pose, &p.Playback)
		return
	}
	from, to, share := &s.clip, &s.pose, p.share()
	s.copy(from, to)
	s.show(from, &p.from)
	s.show(to, &p.Playback)

	s.from = resize(s.from, s.rotations)
	s.to = resize(s.to, s.rotations)
	normalizeBothVec(s.from, s.to, from.rotations, to.rotations)
	geom.Slerp(s.to, s.from, s.to, share)
	replaceDifferentVec(to.rotations[:s.rotations], from.rotations, s.to)
	lerpInto(to.translations[:s.translations], from.translations, share)
	lerpInto(to.scales[:s.scales], from.scales, share)
	if len(to.weights) > 0 {
		geom.Lerp(to.weights, from.weights, to.weights, share)
	}
}

func lerpInto(to, from []geom.Vec3, share float32) {
	if len(to) >= fewVectors {
		geom.Lerp(to, from[:len(to)], to, share)
		return
	}
	for i := range to {
		to[i] = from[i].Lerp(to[i], share)
	}
}

// poseTracks blends the tracks into the pose, layer by layer.
func (s *mixer) poseTracks(tracks []Track) {
	for layer := range layersOf(tracks) {
		s.override(tracks, layer)
		for i := range tracks {
			if t := &tracks[i]; t.Layer == layer && t.Additive && t.weight() > 0 {
				s.add(t)
			}
		}
	}
}

// override replaces the pose with the weighted mean of a layer's tracks and, if their weights sum to less than 1, itself.
func (s *mixer) override(tracks []Track, layer uint8) {
	s.members = s.members[:0]
	var total float32
	masked := false
	for i := range tracks {
		if t := &tracks[i]; t.overrides(layer) {
			s.members = append(s.members, i)
			total += t.weight()
			masked = masked || !t.Mask.IsZero()
		}
	}
	switch {
	case masked:
		s.sumMasked(tracks)
	case len(s.members) == 1 && total >= 1:
		s.show(&s.pose, &tracks[s.members[0]].Playback)
	case len(s.members) > 0:
		s.sumEvenly(tracks, total)
	}
}

// sumMasked is override for weights that differ from target to target.
func (s *mixer) sumMasked(tracks []Track) {
	s.totals = resize(s.totals, padded(len(s.targets)))
	clear(s.totals)
	for _, i := range s.members {
		geom.AddScaled32(s.totals, s.maskOf(&tracks[i]), tracks[i].weight())
	}
	sum, clip := &s.layer, &s.clip
	s.copy(sum, &s.pose)
	for n, i := range s.members {
		t := &tracks[i]
		s.copy(clip, &s.pose)
		s.show(clip, &t.Playback)
		mask, next := s.maskOf(t), maskedTerm{weight: t.weight(), isFirst: n == 0, isLast: n == len(s.members)-1}
		sumMaskedRotationsVec(sum.rotations[:s.rotations], clip.rotations, mask, s.totals, next)
		sumMaskedVectorsVec(sum.translations[:s.translations], clip.translations, mask, s.totals, next)
		sumMaskedVectorsVec(sum.scales[:s.scales], clip.scales, mask, s.totals, next)
		for _, m := range s.morphs {
			sumWeights(m.in(sum), m.in(clip), next.at(mask[m.target], s.totals[m.target]))
		}
	}
	s.pose, s.layer = s.layer, s.pose
}

// sumEvenly is override for weights that are the same for all targets, and have the given total.
func (s *mixer) sumEvenly(tracks []Track, total float32) {
	sum, clip, members, keep := &s.layer, &s.clip, s.members, 1-total
	s.copy(sum, &s.pose)
	if total >= 1 { // nothing shows through, so the sum can start as the first track
		first := &tracks[members[0]]
		s.show(sum, &first.Playback)
		members = members[1:]
		keep = first.weight() / total
	} else {
		total = 1
	}
	for n, i := range members {
		s.copy(clip, &s.pose)
		s.show(clip, &tracks[i].Playback)
		next := term{keep: keep, share: tracks[i].weight() / total, isLast: n == len(members)-1}
		sumRotationsVec(sum.rotations[:s.rotations], clip.rotations, next)
		sumAllVectors(sum.translations[:s.translations], clip.translations, next)
		sumAllVectors(sum.scales[:s.scales], clip.scales, next)
		sumWeights(sum.weights, clip.weights, next)
		keep = 1
	}
	s.pose, s.layer = s.layer, s.pose
}

func sumAllVectors(sum, clip []geom.Vec3, t term) {
	if len(sum) < fewVectors {
		sumVectors(sum, clip, t)
	} else {
		sumVectorsVec(sum, clip, t)
	}
}

// add applies an additive track to the pose.
func (s *mixer) add(t *Track) {
	to, clip, reference := &s.pose, &s.clip, &s.reference
	s.copy(reference, s.rest())
	s.sample(reference, cmp.Or(t.Reference, t.Clip), 0, nil)
	s.copy(clip, reference)
	s.sample(clip, t.Clip, float32(t.Time), &t.cursor)

	mask, weight := s.maskOf(t), t.weight()
	addRotationsVec(to.rotations[:s.rotations], clip.rotations, reference.rotations, mask, weight)
	addTranslationsVec(to.translations[:s.translations], clip.translations, reference.translations, mask, weight)
	addScalesVec(to.scales[:s.scales], clip.scales, reference.scales, mask, weight)
	for _, m := range s.morphs {
		geom.AddScaled32(m.in(clip), m.in(reference), -1)
		geom.AddScaled32(m.in(to), m.in(clip), mask[m.target]*weight)
	}
}

// maskOf returns a track's mask with a weight for each target, padded. The slice is good until the next call.
func (s *mixer) maskOf(t *Track) []float32 {
	n := padded(len(s.targets))
	if t.Mask.IsZero() {
		for len(s.ones) < n {
			s.ones = append(s.ones, 1)
		}
		return s.ones[:n]
	}
	s.mask = resize(s.mask, n)
	given := copy(s.mask, blob.Slice(t.Mask, t.Mask.Get().weights))
	clear(s.mask[given:])
	return s.mask
}
