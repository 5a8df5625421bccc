package anim

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// columns is the arrays of a strip of transforms, as slices.
type columns struct {
	rotated, translated, scaled []uint32
	quats                       []geom.Quat
	vectors                     []geom.Vec3

	quatsPerRow, vectorsPerRow int
	translations, scales       int // where in a row of vectors they start
}

func (c *columns) open(clip blob.Ref[Clip], s *strip) {
	c.rotated, c.translated, c.scaled = blob.Slice(clip, s.rotated), blob.Slice(clip, s.translated), blob.Slice(clip, s.scaled)
	c.quats, c.vectors = blob.Slice(clip, s.quats), blob.Slice(clip, s.vectors)
	c.quatsPerRow, c.vectorsPerRow, c.scales = len(c.rotated), len(c.translated)+len(c.scaled), len(c.translated)
}

var targetZero = []uint32{0}

// narrow keeps the columns of one target, as target 0, and reports whether there are any.
func (c *columns) narrow(target uint32) (found bool) {
	keep := func(targets *[]uint32) int {
		i, ok := slices.BinarySearch(*targets, target)
		if !ok {
			*targets = nil
			return 0
		}
		*targets, found = targetZero, true
		return i
	}
	c.quats = c.quats[keep(&c.rotated):]
	c.translations += keep(&c.translated)
	c.scales += keep(&c.scaled)
	return found
}

// row returns the rotations, translations and scales from row i on.
func (c *columns) row(i int) (rotations []geom.Quat, translations, scales []geom.Vec3) {
	vectors := c.vectors[i*c.vectorsPerRow:]
	return c.quats[i*c.quatsPerRow:], vectors[c.translations:], vectors[c.scales:]
}

// sample writes the columns' values at time t. The cursor is that of [seek].
func (c *columns) sample(pose []geom.TRS, how Interpolation, times []float32, t float32, cursor *uint32) {
	switch k, fraction := seek(times, t, cursor); {
	case how == CubicSpline:
		h, rows := splineAt(times, k, fraction)
		c.spline(pose, h, rows)
	case how == Step || fraction == 0:
		c.hold(pose, k)
	default:
		c.linear(pose, k, fraction)
	}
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
