package anim

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// A Cursor remembers where a clip was last sampled, so that playing on takes no search.
// It is only a hint: any Cursor, the zero one included, gives the same pose.
type Cursor struct {
	keys [8]uint32 // of the clip's first strips; few clips have more than three
}

// Sample writes the clip's channels at t seconds into pose, which is indexed by target,
// and leaves alone what the clip does not animate. The cursor may be nil. Sample panics
// if pose is shorter than [Clip.Targets].
func Sample(pose []geom.TRS, clip blob.Ref[Clip], t float32, cursor *Cursor) {
	c := clip.Get()
	if c == nil {
		return
	}
	if len(pose) < int(c.Targets) {
		panic(fmt.Sprintf("anim: Sample of clip %q into a pose of %d: it needs %d", blob.Text(clip, c.Name), len(pose), c.Targets))
	}
	strips := blob.Slice(clip, c.strips)
	for i := range strips {
		s, hint := &strips[i], new(uint32)
		if cursor != nil && i < len(cursor.keys) {
			hint = &cursor.keys[i]
		}
		times := blob.Slice(clip, s.times)
		k, fraction := seek(times, t, hint)
		cols := columns{
			blob.Slice(clip, s.rotated), blob.Slice(clip, s.translated), blob.Slice(clip, s.scaled),
			blob.Slice(clip, s.quats), blob.Slice(clip, s.vectors),
		}
		switch {
		case s.interpolation == CubicSpline && fraction == 0:
			cols.spline(pose, hermite{from: 1}, [4]int{3*k + 1, 0, 0, 0})
		case s.interpolation == CubicSpline:
			cols.spline(pose, hermiteValue(fraction, times[k+1]-times[k]), [4]int{3*k + 1, 3*k + 2, 3*k + 4, 3*k + 3})
		case s.interpolation == Step || fraction == 0:
			cols.hold(pose, k)
		default:
			cols.linear(pose, k, fraction)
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

// columns is a strip's arrays as slices.
type columns struct {
	rotated, translated, scaled []uint32
	quats                       []geom.Quat
	vectors                     []geom.Vec3
}

// row returns the rotations, translations and scales from row i on.
func (c *columns) row(i int) (rotations []geom.Quat, translations, scales []geom.Vec3) {
	translations = c.vectors[i*(len(c.translated)+len(c.scaled)):]
	return c.quats[i*len(c.rotated):], translations, translations[len(c.translated):]
}

func (c *columns) hold(pose []geom.TRS, k int) {
	rotations, translations, scales := c.row(k)
	for i, target := range c.rotated {
		pose[target].Rotation = rotations[i]
	}
	for i, target := range c.translated {
		pose[target].Translation = translations[i]
	}
	for i, target := range c.scaled {
		pose[target].Scale = scales[i]
	}
}

func (c *columns) linear(pose []geom.TRS, k int, fraction float32) {
	r0, t0, s0 := c.row(k)
	r1, t1, s1 := c.row(k + 1)
	var batch [32]geom.Quat
	for done := 0; done < len(c.rotated); done += len(batch) {
		targets := c.rotated[done:min(done+len(batch), len(c.rotated))]
		n := (len(targets) + quatPadding) &^ quatPadding
		geom.Slerp(batch[:n], r0[done:][:n], r1[done:][:n], fraction)
		for i, target := range targets {
			pose[target].Rotation = batch[i]
		}
	}
	for i, target := range c.translated {
		pose[target].Translation = t0[i].Lerp(t1[i], fraction)
	}
	for i, target := range c.scaled {
		pose[target].Scale = s0[i].Lerp(s1[i], fraction)
	}
}

// spline weighs four rows, given in the order of the weights.
func (c *columns) spline(pose []geom.TRS, h hermite, rows [4]int) {
	r0, t0, s0 := c.row(rows[0])
	r1, t1, s1 := c.row(rows[1])
	r2, t2, s2 := c.row(rows[2])
	r3, t3, s3 := c.row(rows[3])
	for i, target := range c.rotated {
		q := h.of(geom.Vec4(r0[i]), geom.Vec4(r1[i]), geom.Vec4(r2[i]), geom.Vec4(r3[i]))
		pose[target].Rotation = geom.Quat(q).Normalize()
	}
	for i, target := range c.translated {
		pose[target].Translation = h.of(t0[i].Vec4(0), t1[i].Vec4(0), t2[i].Vec4(0), t3[i].Vec4(0)).Vec3()
	}
	for i, target := range c.scaled {
		pose[target].Scale = h.of(s0[i].Vec4(0), s1[i].Vec4(0), s2[i].Vec4(0), s3[i].Vec4(0)).Vec3()
	}
}
