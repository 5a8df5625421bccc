package anim

import (
	"cmp"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// Inserting a key on a curve does not change the curve, so any channels with one
// interpolation can share a strip whose times are the union of theirs. That trades
// memory for speed, within these bounds.
const (
	maxGrowth   = 8 // a strip holds at most this many times the keys that were authored
	groupsTried = 4 // how many recent groups a channel is offered to, to keep baking linear
)

// A group is a strip in the making.
type group struct {
	interpolation Interpolation
	times         []float32
	channels      []Channel
	authored      int  // keys in the channels
	hasJumps      bool // times has duplicates, which a union would lose
}

// groupChannels groups those of the channels that animate transforms.
func groupChannels(channels []Channel) []*group {
	channels = slices.DeleteFunc(slices.Clone(channels), func(c Channel) bool { return c.Path == Weights })
	constants := &group{interpolation: Step, times: []float32{0}}
	slices.SortStableFunc(channels, func(a, b Channel) int {
		return cmp.Or(cmp.Compare(a.Interpolation, b.Interpolation), cmp.Compare(len(b.Times), len(a.Times)))
	})
	var groups []*group
	for _, c := range channels {
		if c.isConstant() {
			constants.channels = append(constants.channels, c)
			continue
		}
		recent := groups[max(0, len(groups)-groupsTried):]
		if !slices.ContainsFunc(recent, func(g *group) bool { return g.admit(c) }) {
			groups = append(groups, &group{c.Interpolation, c.Times, []Channel{c}, len(c.Times), c.hasJumps()})
		}
	}
	if len(constants.channels) > 0 {
		groups = append(groups, constants)
	}
	return groups
}

// admit adds c to the group and reports true, if it fits.
func (g *group) admit(c Channel) bool {
	authored := g.authored + len(c.Times)
	maxKeys := maxGrowth * authored / (len(g.channels) + 1)
	if c.Interpolation != g.interpolation || len(g.times) > maxKeys {
		return false
	}
	if !slices.Equal(c.Times, g.times) {
		if g.hasJumps || c.hasJumps() {
			return false
		}
		union := slices.Concat(g.times, c.Times)
		slices.Sort(union)
		union = slices.Compact(union)
		if len(union) > maxKeys {
			return false
		}
		g.times = union
	}
	g.channels = append(g.channels, c)
	g.authored = authored
	return true
}

func (g *group) build(b *blob.Builder) strip {
	slices.SortFunc(g.channels, func(a, b Channel) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Target, b.Target))
	})
	var targets [Weights][]uint32
	for _, c := range g.channels {
		targets[c.Path] = append(targets[c.Path], uint32(c.Target))
	}

	var quats []geom.Quat
	var vectors []geom.Vec3
	keys, cursors := make([]key, len(g.channels)), make([]uint32, len(g.channels))
	addRow := func(part func(key) geom.Vec4) {
		for i, c := range g.channels {
			if v := part(keys[i]); c.Path == Rotation {
				quats = append(quats, geom.Quat(v))
			} else {
				vectors = append(vectors, v.Vec3())
			}
		}
	}
	for k, t := range g.times {
		for i := range g.channels {
			if c := &g.channels[i]; g.hasJumps {
				keys[i] = c.key(k)
			} else {
				keys[i] = c.keyAt(t, &cursors[i])
			}
		}
		if g.interpolation == CubicSpline {
			addRow(func(k key) geom.Vec4 { return k.in })
		}
		addRow(func(k key) geom.Vec4 { return k.value })
		if g.interpolation == CubicSpline {
			addRow(func(k key) geom.Vec4 { return k.out })
		}
	}
	if g.interpolation == Step {
		for i, q := range quats {
			quats[i] = q.Normalize() // a constant spline's value need not have length 1
		}
	}
	return newStrip(b, g.interpolation, g.times, targets, quats, vectors)
}

// newStrip stores a strip of transforms, given the targets of each path.
func newStrip(b *blob.Builder, how Interpolation, times []float32, targets [Weights][]uint32, quats []geom.Quat, vectors []geom.Vec3) strip {
	return strip{
		interpolation: how,
		times:         blob.NewArray(b, times),
		rotated:       blob.NewArray(b, targets[Rotation]),
		translated:    blob.NewArray(b, targets[Translation]),
		scaled:        blob.NewArray(b, targets[Scale]),
		quats:         blob.NewArray(b, append(quats, slices.Repeat([]geom.Quat{geom.IdentityQuat()}, quatPadding)...)),
		vectors:       blob.NewArray(b, vectors),
	}
}
