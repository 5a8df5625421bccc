package anim

import (
	"iter"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// A Track is one clip of a blend. An entity with a [Target] buffer may have a buffer of any
// number of them, with or without a [Player].
//
// Layers are laid one over another, the lowest over the player's pose, or else the rest pose.
// The tracks of a layer are averaged by weight. Where their weights add up to less than 1,
// what is below shows through, as it does for the channels that a clip lacks. The layer's
// additive tracks are then applied in order.
//
// A track with no weight plays on unseen. What nothing animates any longer goes back to rest.
type Track struct {
	ecs.Element
	Playback

	Weight float32 // in its layer's average; a fade in progress goes on changing it
	Layer  uint8   // higher layers override lower ones

	// Tracks with the same Sync, unless it is 0, stay at the same fraction of their clips, so
	// that the feet of a walk and of a run agree. A cycle takes the weighted mean of their
	// durations, at the weighted mean of their speeds. The first of them in the buffer sets
	// the others' Time, and its Loop holds for all.
	Sync uint8

	// An Additive track adds, times its weight, how its clip differs from the first frame of
	// Reference. If that is zero, it is the clip itself.
	Additive  bool
	Reference blob.Ref[Clip]

	Mask blob.Ref[Mask] // scales the weight for each target; zero leaves it whole

	goal    float32        // of the fade
	left    float64        // seconds of it
	applied blob.Ref[Clip] // the clip, if it had weight in the last update
}

// FadeTo takes the weight to the given one, evenly over some seconds. It replaces any fade
// in progress, so FadeTo(weight, 0) is the way to set a weight that may be fading.
func (t *Track) FadeTo(weight float32, seconds float64) {
	if seconds > 0 {
		t.goal, t.left = weight, seconds
	} else {
		t.Weight, t.goal, t.left = weight, 0, 0
	}
}

// Fading reports whether a fade that [Track.FadeTo] began is in progress.
func (t *Track) Fading() bool { return t.left > 0 }

// maxWeight keeps sums of weights finite.
const maxWeight = 1e9

// weight returns the weight that counts, which is 0 without a clip or a positive Weight.
func (t *Track) weight() float32 {
	switch {
	case t.Clip.IsZero() || !(t.Weight > 0):
		return 0
	case t.Weight > maxWeight:
		return maxWeight
	}
	return t.Weight
}

// shown returns the clip if it has weight.
func (t *Track) shown() (clip blob.Ref[Clip]) {
	if t.weight() > 0 {
		clip = t.Clip
	}
	return clip
}

// overrides reports whether the track is part of a layer's average.
func (t *Track) overrides(layer uint8) bool { return t.Layer == layer && !t.Additive && t.weight() > 0 }

func (t *Track) isMoving() bool { return t.Playback.isMoving() || t.Fading() }

// isSynced is false for a clip of no duration, which has no phase.
func (t *Track) isSynced() bool { return t.Sync != 0 && !t.Clip.IsZero() && t.Clip.Get().Duration > 0 }

func (t *Track) fade(dt float64) {
	if dt >= t.left {
		t.FadeTo(t.goal, 0)
		return
	}
	t.Weight += float32((t.goal - t.Weight) * float32(dt/t.left))
	t.left -= dt
}

// advanceTracks advances the tracks and their fades, and sets the interval that each has played.
func advanceTracks(tracks []Track, intervals []interval, dt float64) {
	for i := range tracks {
		if tracks[i].Fading() {
			tracks[i].fade(dt)
		}
	}
	var done [4]uint64 // a bit for each Sync
	for i := range tracks {
		switch t := &tracks[i]; {
		case !t.isSynced():
			intervals[i] = t.advance(dt)
		case done[t.Sync/64]>>(t.Sync%64)&1 == 0:
			done[t.Sync/64] |= 1 << (t.Sync % 64)
			advanceInSync(tracks[i:], intervals[i:], dt)
		}
	}
}

// advanceInSync advances the first track, the leader, and the others that have its Sync.
func advanceInSync(tracks []Track, intervals []interval, dt float64) {
	leader := &tracks[0]
	follows := func(t *Track) bool { return t.Sync == leader.Sync && t.isSynced() }
	var speeds, durations float64
	for i := range tracks {
		if t := &tracks[i]; follows(t) && t.weight() > 0 {
			speeds += float64(float64(t.weight()) * float64(t.Speed))
			durations += float64(float64(t.weight()) * durationOf(t.Clip))
		}
	}
	cycle, speed := durationOf(leader.Clip), float64(leader.Speed)
	if durations > 0 {
		speed = speeds * (cycle / durations)
	}
	played := leader.moveBy(float64(dt * speed))
	intervals[0] = played
	for i := 1; i < len(tracks); i++ {
		if t := &tracks[i]; follows(t) {
			own := durationOf(t.Clip)
			t.Time = played.to / cycle * own
			intervals[i] = interval{played.from / cycle * own, t.Time, played.laps}
		}
	}
}

// layersOf yields the layers that have a track with weight, lowest first.
func layersOf(tracks []Track) iter.Seq[uint8] {
	return func(yield func(uint8) bool) {
		const none = 256
		for last := -1; ; {
			next := none
			for i := range tracks {
				if t := &tracks[i]; int(t.Layer) > last && t.weight() > 0 {
					next = min(next, int(t.Layer))
				}
			}
			if next == none || !yield(uint8(next)) {
				return
			}
			last = next
		}
	}
}
