package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/anim"
)

func (d *decoder) animations(m *Model) error {
	for i := range d.doc.Animations {
		src := &d.doc.Animations[i]
		a := anim.ClipData{Name: src.Name}
		earlier := map[[2]int]int{} // by node and path, the index in a.Channels
		for j, ch := range src.Channels {
			where := fmt.Sprintf("animations[%d].channels[%d]", i, j)
			keys := src.Samplers[*ch.Sampler]
			times, err := readFloats(d, *keys.Input, 1, toScalar)
			if err != nil {
				return fmt.Errorf("%s: input: %w", where, err)
			}
			a.Duration = max(a.Duration, times[len(times)-1])

			path := slices.Index(pathNames[:], ch.Target.Path)
			if path < 0 || ch.Target.Node == nil {
				d.warnings.add(where, "%s is left out", describeTarget(ch))
				continue
			}
			c := anim.Channel{Target: int(*ch.Target.Node), Path: anim.Path(path), Times: times}
			if err := d.values(&c, keys); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
			target := [2]int{c.Target, path}
			if k, ok := earlier[target]; ok {
				d.warnings.add(where, "an earlier channel with the same target is left out")
				a.Channels[k] = c
				continue
			}
			earlier[target] = len(a.Channels)
			a.Channels = append(a.Channels, c)
		}
		m.Animations = append(m.Animations, a)
	}
	return nil
}

func describeTarget(ch docChannel) string {
	switch {
	case ch.Target.Path == "weights":
		return "animation of morph target weights"
	case slices.Contains(pathNames[:], ch.Target.Path):
		return "a channel with no node"
	}
	return fmt.Sprintf("animation of %.40q", ch.Target.Path)
}

// values fills in the interpolation and values of c.
func (d *decoder) values(c *anim.Channel, keys docKeys) error {
	mode := slices.Index(interpolationNames[:], cmp.Or(keys.Interpolation, interpolationNames[anim.Linear]))
	if mode < 0 {
		return fmt.Errorf("interpolation %.20q is unknown", keys.Interpolation)
	}
	c.Interpolation = anim.Interpolation(mode)
	width := valueWidth(*c)
	values, err := readFloats(d, *keys.Output, width, func(f []float32) (v [4]float32) {
		copy(v[:], f)
		return v
	})
	if err != nil {
		return fmt.Errorf("output: %w", err)
	}
	c.Values = make([]float32, 0, width*len(values))
	for _, v := range values {
		c.Values = append(c.Values, v[:width]...)
	}
	if err := validateChannel(*c, len(d.doc.Nodes)); err != nil {
		return err
	}
	tidy(c)
	return nil
}

// tidy gives length 1 to rotation keys, though not to their tangents, and makes a
// step of a spline that has only one key.
func tidy(c *anim.Channel) {
	width := valueWidth(*c)
	if c.Interpolation == anim.CubicSpline && len(c.Times) == 1 {
		c.Interpolation, c.Values = anim.Step, c.Values[width:2*width]
	}
	if c.Path != anim.Rotation {
		return
	}
	for key := range slices.Chunk(c.Values, width*valuesPerKey(*c)) {
		v := key[(len(key)-width)/2:]
		q := unit(toVec4(v))
		v[0], v[1], v[2], v[3] = q.X, q.Y, q.Z, q.W
	}
}

func valueWidth(c anim.Channel) int {
	if c.Path == anim.Rotation {
		return 4
	}
	return 3
}

func valuesPerKey(c anim.Channel) int {
	if c.Interpolation == anim.CubicSpline {
		return 3 // in-tangent, value, out-tangent
	}
	return 1
}
