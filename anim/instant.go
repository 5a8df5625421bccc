package anim

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// An instant is a strip of transforms at one time. Its methods evaluate any stretch of the
// strip's columns. They return either the buffer that they are given or a part of the clip.
type instant struct {
	clip blob.Ref[Clip]
	*strip
	key      int
	fraction float32
}

// at finds a time in a strip of transforms. The cursor is that of [seek].
func (s *strip) at(clip blob.Ref[Clip], t float32, cursor *uint32) instant {
	k, fraction := seek(blob.Slice(clip, s.times), t, cursor)
	return instant{clip, s, k, fraction}
}

func (at instant) isHeld() bool {
	return at.interpolation == Step || at.interpolation == Linear && at.fraction == 0
}

// rotations returns n of them from the given column on. The buffer needs room for quatPadding more.
func (at instant) rotations(buffer []geom.Quat, column, n int) []geom.Quat {
	quats, perRow := blob.Slice(at.clip, at.quats)[column:], at.rotated.Len()
	switch {
	case at.isHeld():
		return quats[at.key*perRow:][:n]
	case at.interpolation == Linear:
		from, padded := quats[at.key*perRow:], (n+quatPadding)&^quatPadding
		geom.Slerp(buffer[:padded], from[:padded], from[perRow:][:padded], at.fraction)
	default:
		h, rows := splineAt(blob.Slice(at.clip, at.times), at.key, at.fraction)
		for i := range n {
			row := func(r int) geom.Vec4 { return geom.Vec4(quats[rows[r]*perRow+i]) }
			buffer[i] = geom.Quat(h.of(row(0), row(1), row(2), row(3))).Normalize()
		}
	}
	return buffer[:n]
}

// fewVectors is the number below which a kernel does not repay its call.
const fewVectors = 4

// vectors returns n translations or scales from the given one on.
func (at instant) vectors(buffer []geom.Vec3, path Path, column, n int) []geom.Vec3 {
	if path == Scale {
		column += at.translated.Len()
	}
	vectors, perRow := blob.Slice(at.clip, at.strip.vectors)[column:], at.translated.Len()+at.scaled.Len()
	buffer = buffer[:n]
	switch {
	case at.isHeld():
		return vectors[at.key*perRow:][:n]
	case at.interpolation == Linear && n < fewVectors:
		from := vectors[at.key*perRow:]
		for i := range buffer {
			buffer[i] = from[i].Lerp(from[perRow+i], at.fraction)
		}
	case at.interpolation == Linear:
		from := vectors[at.key*perRow:]
		geom.Lerp(buffer, from[:n], from[perRow:][:n], at.fraction)
	default:
		h, rows := splineAt(blob.Slice(at.clip, at.times), at.key, at.fraction)
		for i := range buffer {
			row := func(r int) geom.Vec4 { return vectors[rows[r]*perRow+i].Vec4(0) }
			buffer[i] = h.of(row(0), row(1), row(2), row(3)).Vec3()
		}
	}
	return buffer
}
