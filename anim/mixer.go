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
	shares, totals         []float32 // by target
}

// posePlayer lays a player's clips over the pose.
func (s *mixer) posePlayer(p *Player) {
	if !p.Fading() {
		s.show(&s.pose, &p.Playback)
		return
	}
	s.copy(&s.clip, &s.pose)
	s.show(&s.clip, &p.from)
	s.show(&s.pose, &p.Playback)

	from, to, share := s.clip.transforms[:s.rows], s.pose.transforms[:s.rows], p.share()
	s.from, s.to = resize(s.from, s.rows), resize(s.to, s.rows)
	unitRotationsVec(s.from, from)
	unitRotationsVec(s.to, to)
	geom.Slerp(s.to, s.from, s.to, share)
	crossFadeVec(to, from, s.to, share)
	geom.Lerp(s.pose.weights, s.clip.weights, s.pose.weights, share)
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
	s.totals = resize(s.totals, s.rows)
	clear(s.totals)
	found := false
	for i := range tracks {
		if t := &tracks[i]; t.overrides(layer) {
			geom.AddScaled32(s.totals, s.masked(t), 1)
			found = true
		}
	}
	if !found {
		return
	}
	s.fit(&s.layer)
	sum := s.layer.transforms[:s.rows]
	startSumVec(sum, s.pose.transforms, s.totals)
	for _, m := range s.morphs {
		clear(m.in(&s.layer))
		geom.AddScaled32(m.in(&s.layer), m.in(&s.pose), max(0, 1-s.totals[m.target]))
	}
	for i := range tracks {
		t := &tracks[i]
		if !t.overrides(layer) {
			continue
		}
		s.copy(&s.clip, &s.pose)
		s.show(&s.clip, &t.Playback)
		shares := s.masked(t)
		addToSumVec(sum, s.clip.transforms, shares, s.totals)
		for _, m := range s.morphs {
			geom.AddScaled32(m.in(&s.layer), m.in(&s.clip), shares[m.target]/max(1, s.totals[m.target]))
		}
	}
	finishSumVec(sum, s.totals)
	s.pose, s.layer = s.layer, s.pose
}

// add applies an additive track to the pose.
func (s *mixer) add(t *Track) {
	s.rest(&s.reference)
	s.sample(&s.reference, cmp.Or(t.Reference, t.Clip), 0, nil)
	s.copy(&s.clip, &s.reference)
	s.sample(&s.clip, t.Clip, float32(t.Time), &t.cursor)
	shares := s.masked(t)
	addDifferenceVec(s.pose.transforms[:s.rows], s.clip.transforms, s.reference.transforms, shares)
	for _, m := range s.morphs {
		geom.AddScaled32(m.in(&s.clip), m.in(&s.reference), -1)
		geom.AddScaled32(m.in(&s.pose), m.in(&s.clip), shares[m.target])
	}
}

// masked returns a track's weight for each target. The slice is good until the next call.
func (s *mixer) masked(t *Track) []float32 {
	s.shares = resize(s.shares, s.rows)
	shares, weight := s.shares, t.weight()
	if t.Mask.IsZero() {
		for i := range shares {
			shares[i] = weight
		}
		return shares
	}
	clear(shares)
	mask := blob.Slice(t.Mask, t.Mask.Get().Weights)
	n := min(len(mask), len(shares))
	geom.AddScaled32(shares[:n], mask[:n], weight)
	return shares
}
