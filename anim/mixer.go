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

// posePlayer lays a player's clips over the pose.
func (s *mixer) posePlayer(p *Player) {
	if !p.Fading() {
		s.show(&s.pose, &p.Playback)
		return
	}
	from, to, share := &s.clip, &s.pose, p.share()
	s.copy(from, to)
	s.show(from, &p.from)
	s.show(to, &p.Playback)

	s.from, s.to = resize(s.from, s.rotations), resize(s.to, s.rotations)
	normalizeBothVec(s.from, s.to, from.rotations, to.rotations)
	geom.Slerp(s.to, s.from, s.to, share)
	replaceDifferentVec(to.rotations[:s.rotations], from.rotations, s.to)
	lerpInto(to.translations[:s.translations], from.translations, share)
	lerpInto(to.scales[:s.scales], from.scales, share)
	lerpInto(to.weights, from.weights, share)
}

func lerpInto[V geom.Vector32](to, from []V, share float32) {
	if len(to) > 0 {
		geom.Lerp(to, from[:len(to)], to, share)
	}
}

// poseTracks lays the tracks over the pose.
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

// override replaces the pose with the weighted mean of a layer's tracks and, if they leave room, itself.
func (s *mixer) override(tracks []Track, layer uint8) {
	s.totals, s.members = resize(s.totals, padded(len(s.targets))), s.members[:0]
	clear(s.totals)
	var total float32
	masked := false
	for i := range tracks {
		if t := &tracks[i]; t.overrides(layer) {
			geom.AddScaled32(s.totals, s.maskOf(t), t.weight())
			s.members, total, masked = append(s.members, i), total+t.weight(), masked || !t.Mask.IsZero()
		}
	}
	s.copy(&s.layer, &s.pose)
	members, next := s.members, term{keep: keepRoom}
	if total >= 1 && !masked { // nothing shows through, so the sum can start as the first track
		first := &tracks[members[0]]
		s.show(&s.layer, &first.Playback)
		members, next.keep = members[1:], first.weight()/total
	}
	for n, i := range members {
		t := &tracks[i]
		s.copy(&s.clip, &s.pose)
		s.show(&s.clip, &t.Playback)
		next.weight, next.isLast = t.weight(), n == len(members)-1
		s.sum(next, s.maskOf(t))
		next.keep = 1
	}
	s.pose, s.layer = s.layer, s.pose
}

// sum gives the layer its share of the clip.
func (s *mixer) sum(t term, mask []float32) {
	sum, clip := &s.layer, &s.clip
	sumRotationsVec(sum.rotations[:s.rotations], clip.rotations, mask, s.totals, t)
	sumVectorsVec(sum.translations[:s.translations], clip.translations, mask, s.totals, t)
	if s.scales > 0 {
		sumVectorsVec(sum.scales[:s.scales], clip.scales, mask, s.totals, t)
	}
	for _, m := range s.morphs {
		keep, share := t.at(mask[m.target], s.totals[m.target])
		for i := m.start; i < m.end; i++ {
			sum.weights[i] = float32(sum.weights[i]*keep) + float32(clip.weights[i]*share)
		}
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
	given := copy(s.mask, blob.Slice(t.Mask, t.Mask.Get().Weights))
	clear(s.mask[given:])
	return s.mask
}
