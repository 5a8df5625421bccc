package anim

import (
	"errors"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A RestWeight is to a morph weight what [Target.Rest] is to a transform. A target may have
// a buffer of them beside its buffer of [skin.MorphWeight]. Those that it lacks are zero.
type RestWeight struct {
	ecs.Element
	Weight float32 // of the morph target with this element's index
}

// A morphStrip is one channel of [Weights]. It is stored as a strip whose rotated has the
// target and the number of weights, and whose quats have the weights, four to each.
type morphStrip struct {
	interpolation Interpolation
	target, count int
	times         []float32
	quads         []geom.Quat
}

func (s *strip) hasMorphs() bool { return s.interpolation^morphFlag <= CubicSpline }

func (s *strip) morphs(clip blob.Ref[Clip]) morphStrip {
	head := blob.Slice(clip, s.rotated)
	return morphStrip{s.interpolation ^ morphFlag, int(head[0]), int(head[1]), blob.Slice(clip, s.times), blob.Slice(clip, s.quats)}
}

func newMorphStrip(b *blob.Builder, c Channel) strip {
	var quads []geom.Quat
	count := c.width()
	for at := 0; at < len(c.Values); at += count {
		for i := 0; i < count; i += 4 {
			var q [4]float32
			copy(q[:], c.Values[at+i:at+count])
			quads = append(quads, geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]})
		}
	}
	return strip{
		interpolation: c.Interpolation | morphFlag,
		times:         blob.NewArray(b, c.Times),
		rotated:       blob.NewArray(b, []uint32{uint32(c.Target), uint32(count)}),
		quats:         blob.NewArray(b, quads),
	}
}

func (s *strip) validateMorphs(r blob.Ref[Clip]) error {
	head := blob.Slice(r, s.rotated)
	if len(head) != 2 || head[0] >= r.Get().Targets {
		return errors.New("its morph weights have no target in the clip")
	}
	rows := int64(s.times.Len()) * int64((s.interpolation ^ morphFlag).rows())
	if int64(s.quats.Len()) != rows*((int64(head[1])+3)/4) {
		return errors.New("the number of morph weights does not match its keys")
	}
	return nil
}

// sample writes as many of the weights at time t as there is room for. The cursor is that of [seek].
func (m *morphStrip) sample(weights []float32, t float32, cursor *uint32) {
	weights = weights[:min(len(weights), m.count)]
	k, fraction := seek(m.times, t, cursor)
	perRow := (m.count + 3) / 4
	for i := 0; i < len(weights); i += 4 {
		row := func(r int) geom.Vec4 { return geom.Vec4(m.quads[r*perRow+i/4]) }
		var v geom.Vec4
		switch {
		case m.interpolation == CubicSpline:
			h, rows := splineAt(m.times, k, fraction)
			v = h.of(row(rows[0]), row(rows[1]), row(rows[2]), row(rows[3]))
		case m.interpolation == Step || fraction == 0:
			v = row(k)
		default:
			v = row(k).Lerp(row(k+1), fraction)
		}
		copy(weights[i:], []float32{v.X, v.Y, v.Z, v.W})
	}
}
