package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/weft/weft/geom"
)

func (d *decoder) animations(m *Model) error {
	for i := range d.doc.Animations {
		src := &d.doc.Animations[i]
		a := Animation{Name: src.Name}
		earlier := map[[2]int]int{} // by node and property, the index in a.Channels
		for j, ch := range src.Channels {
			where := fmt.Sprintf("animations[%d].channels[%d]", i, j)
			keys := src.Samplers[*ch.Sampler]
			times, err := d.times(*keys.Input)
			if err != nil {
				return fmt.Errorf("%s: input: %w", where, err)
			}
			a.Duration = max(a.Duration, times[len(times)-1])

			property := slices.Index(propertyNames[:], ch.Target.Path)
			if property < 0 || ch.Target.Node == nil {
				d.warnings.add(where, "%s is left out", describeTarget(ch))
				continue
			}
			c := Channel{Node: int(*ch.Target.Node), Property: Property(property), Times: times}
			if err := d.values(&c, keys); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
			target := [2]int{c.Node, property}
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
	case slices.Contains(propertyNames[:], ch.Target.Path):
		return "a channel with no node"
	}
	return fmt.Sprintf("animation of %.40q", ch.Target.Path)
}

// times reads key times. Exporters mark a jump by repeating one, which the format
// forbids: the repeat moves to the next float32, and the jump stays.
func (d *decoder) times(accessor integer) ([]float32, error) {
	times, err := readFloats(d, accessor, 1, toScalar)
	if err != nil {
		return nil, err
	}
	if times[0] < 0 || !slices.IsSorted(times) {
		return nil, fmt.Errorf("accessors[%d]: key times must increase from 0 or later", accessor)
	}
	for i := 1; i < len(times); i++ {
		times[i] = max(times[i], math.Nextafter32(times[i-1], math.MaxFloat32))
	}
	return times, nil
}

// values fills in the interpolation and values of c.
func (d *decoder) values(c *Channel, keys docKeys) (err error) {
	mode := slices.Index(interpolationNames[:], cmp.Or(keys.Interpolation, interpolationNames[Linear]))
	if mode < 0 {
		return fmt.Errorf("interpolation %.20q is unknown", keys.Interpolation)
	}
	c.Interpolation = Interpolation(mode)
	if c.Property == Rotation {
		c.Values, err = readFloats(d, *keys.Output, 4, toVec4)
	} else {
		c.Values, err = readFloats(d, *keys.Output, 3, func(f []float32) geom.Vec4 { return toVec3(f).Vec4(0) })
	}
	if err != nil {
		return fmt.Errorf("output: %w", err)
	}
	if c.Interpolation == CubicSpline && len(c.Times) == 1 && len(c.Values) == 3 {
		c.Interpolation, c.Values = Step, c.Values[1:2]
	}
	c.normalizeRotations()
	return c.validate(len(d.doc.Nodes))
}

// normalizeRotations gives length 1 to rotation keys, but not to their tangents.
func (c *Channel) normalizeRotations() {
	for i, v := range c.Values {
		if c.Property == Rotation && (c.Interpolation != CubicSpline || i%3 == 1) {
			c.Values[i] = unit(v)
		}
	}
}
