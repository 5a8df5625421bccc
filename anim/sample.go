package anim

import (
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A Cursor remembers where a clip was last sampled, so that playing on takes no search.
// It is only a hint: any Cursor, the zero one included, gives the same pose.
type Cursor struct {
	keys [8]uint32 // of the clip's first strips; few clips have more than three
}

// hint returns the key that the cursor remembers for the i'th strip, or else spare.
func (c *Cursor) hint(i int, spare *uint32) *uint32 {
	if c != nil && i < len(c.keys) {
		return &c.keys[i]
	}
	return spare
}

// Sample writes the clip's transforms at t seconds into pose, which is indexed by target,
// and leaves alone what the clip does not animate. The cursor may be nil. Sample panics
// if pose is shorter than [Clip.Targets].
func Sample(pose []geom.TRS, clip blob.Ref[Clip], t float32, cursor *Cursor) {
	if c := clip.Get(); c != nil && len(pose) < int(c.Targets) {
		panic(fmt.Sprintf("anim: Sample of clip %q into a pose of %d: it needs %d", blob.Text(clip, c.Name), len(pose), c.Targets))
	}
	const batch = 32
	var quats [batch + quatPadding]geom.Quat
	var vectors [batch]geom.Vec3
	strips := stripsOf(clip)
	for i := range strips {
		s := &strips[i]
		if !s.hasTransforms() {
			continue
		}
		at := s.at(clip, t, cursor.hint(i, new(uint32)))
		rotated, translated, scaled := s.targets(clip, Rotation), s.targets(clip, Translation), s.targets(clip, Scale)
		for done := 0; done < len(rotated); done += batch {
			for j, q := range at.rotations(quats[:], done, min(batch, len(rotated)-done)) {
				pose[rotated[done+j]].Rotation = q
			}
		}
		for done := 0; done < len(translated); done += batch {
			for j, v := range at.vectors(vectors[:], Translation, done, min(batch, len(translated)-done)) {
				pose[translated[done+j]].Translation = v
			}
		}
		for done := 0; done < len(scaled); done += batch {
			for j, v := range at.vectors(vectors[:], Scale, done, min(batch, len(scaled)-done)) {
				pose[scaled[done+j]].Scale = v
			}
		}
	}
}

// sampleBone replaces the translation and the rotation of one target, if the clip animates them.
func sampleBone(bone *geom.TRS, clip blob.Ref[Clip], target int, t float32) {
	strips := stripsOf(clip)
	for i := range strips {
		s := &strips[i]
		if !s.hasTransforms() {
			continue
		}
		if column, ok := slices.BinarySearch(s.targets(clip, Rotation), uint32(target)); ok {
			var buffer [1 + quatPadding]geom.Quat
			bone.Rotation = s.at(clip, t, new(uint32)).rotations(buffer[:], column, 1)[0]
		}
		if column, ok := slices.BinarySearch(s.targets(clip, Translation), uint32(target)); ok {
			var buffer [1]geom.Vec3
			bone.Translation = s.at(clip, t, new(uint32)).vectors(buffer[:], Translation, column, 1)[0]
		}
	}
}

// seek returns the last key at or before t, or else the first, and how far t is on the
// way to the next. The fraction is 0 unless there is a next key. It looks first at the key
// that the cursor names and the two after it, and leaves the cursor at the result.
func seek(times []float32, t float32, cursor *uint32) (k int, fraction float32) {
	last := len(times) - 1
	if !(t >= times[0]) {
		*cursor = 0
		return 0, 0
	}
	if t >= times[last] {
		return last, 0
	}
	k = int(min(*cursor, uint32(last)))
	for step := 0; t < times[k] || t >= times[k+1]; step++ {
		if t < times[k] || step == 2 {
			k = search(times, t)
			break
		}
		k++
	}
	*cursor = uint32(k)
	// In float64, where the differences cannot overflow.
	return k, float32((float64(t) - float64(times[k])) / (float64(times[k+1]) - float64(times[k])))
}

// search returns the last key at or before t, which is not before the first.
func search(times []float32, t float32) (k int) {
	for n := len(times); n > 1; n -= n / 2 {
		if times[k+n/2] <= t {
			k += n / 2
		}
	}
	return k
}
