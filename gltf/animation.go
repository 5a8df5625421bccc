package gltf

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/weft/weft/anim"
)

func (d *decoder) animations(m *Model) error {
	for i := range d.doc.Animations {
		src := &d.doc.Animations[i]
		d.leaveOutExtras(src.Extras, place("animations", i, src.Name))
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

			c, unusable := d.channel(ch)
			if unusable != "" {
				d.warnings.add(where, "%s is left out", unusable)
				continue
			}
			c.Times = times
			if err := d.values(&c, keys); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
			for _, c.Target = range d.movedBy(c) {
				target := [2]int{c.Target, int(c.Path)}
				if k, ok := earlier[target]; ok {
					d.warnings.add(where, "an earlier channel with the same target is left out")
					a.Channels[k] = c
					continue
				}
				earlier[target] = len(a.Channels)
				a.Channels = append(a.Channels, c)
			}
		}
		m.Animations = append(m.Animations, a)
	}
	return nil
}

// nodePointer matches what KHR_animation_pointer can say that a plain channel can too.
var nodePointer = regexp.MustCompile(`^/nodes/(\d+)/(\w+)$`)

// channel returns a channel with its target and path, or else says what cannot be animated.
func (d *decoder) channel(ch docChannel) (c anim.Channel, unusable string) {
	node, name := int(valueOr(ch.Target.Node, -1)), ch.Target.Path
	pointer := ch.Target.Extensions.Pointer.Pointer
	if parts := nodePointer.FindStringSubmatch(pointer); name == "pointer" && parts != nil {
		node, _ = strconv.Atoi(parts[1]) // one too large is out of range
		name = parts[2]
	}
	path := slices.Index(pathNames[:], name)
	switch {
	case path < 0:
		return c, fmt.Sprintf("animation of %.60q", cmp.Or(pointer, name))
	case node < 0 || node >= len(d.doc.Nodes):
		return c, "a channel with no node"
	case anim.Path(path) == anim.Weights && d.morphsOf(node).targets == 0:
		return c, "animation of morph target weights, on a node with no targets,"
	}
	return anim.Channel{Target: node, Path: anim.Path(path)}, ""
}

func (d *decoder) morphsOf(node int) morphCount { return d.morphs[valueOr(d.doc.Nodes[node].Mesh, -1)] }

// movedBy returns a channel's node, or its instances if they have the weights in its place.
func (d *decoder) movedBy(c anim.Channel) []int {
	if instances := d.instanced[c.Target]; c.Path == anim.Weights && instances != nil {
		return instances
	}
	return []int{c.Target}
}

// values fills in the interpolation and values of c.
func (d *decoder) values(c *anim.Channel, keys docKeys) (err error) {
	mode := slices.Index(interpolationNames[:], cmp.Or(keys.Interpolation, interpolationNames[anim.Linear]))
	if mode < 0 {
		return fmt.Errorf("interpolation %.20q is unknown", keys.Interpolation)
	}
	c.Interpolation = anim.Interpolation(mode)
	if c.Path == anim.Weights {
		c.Values, err = d.weightKeys(*c, *keys.Output)
	} else {
		c.Values, err = d.vectorKeys(*c, *keys.Output)
	}
	if err != nil {
		return fmt.Errorf("output: %w", err)
	}
	if err := validateChannel(*c, len(d.doc.Nodes)); err != nil {
		return err
	}
	tidy(c)
	return nil
}

func (d *decoder) vectorKeys(c anim.Channel, output integer) ([]float32, error) {
	width := valueWidth(c)
	vectors, err := readFloats(d, output, width, func(f []float32) (v [4]float32) {
		copy(v[:], f)
		return v
	})
	values := make([]float32, 0, width*len(vectors))
	for _, v := range vectors {
		values = append(values, v[:width]...)
	}
	return values, err
}

func (d *decoder) weightKeys(c anim.Channel, output integer) ([]float32, error) {
	values, err := readFloats(d, output, 1, toScalar)
	if err != nil {
		return nil, err
	}
	morphs := d.morphsOf(c.Target)
	if want := int64(len(c.Times)) * int64(valuesPerKey(c)) * int64(morphs.targets); int64(len(values)) != want {
		return nil, fmt.Errorf("it has %d weights, where %d keys of %d morph targets need %d", len(values), len(c.Times), morphs.targets, want)
	}
	// Baking gives each primitive of each instance a channel of its own.
	const channelCost = 128
	size := int64(morphs.primitives) * (channelCost + 4*int64(len(values)+len(c.Times)))
	for range d.movedBy(c) {
		if err := d.spend(size); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// tidy gives length 1 to rotation keys, though not to their tangents, and makes a
// step of a spline that has only one key.
func tidy(c *anim.Channel) {
	width := valueWidth(*c)
	if c.Interpolation == anim.CubicSpline && len(c.Times) == 1 {
		c.Interpolation = anim.Step
		c.Values = c.Values[width : 2*width]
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
	switch c.Path {
	case anim.Rotation:
		return 4
	case anim.Weights:
		return max(len(c.Values)/max(len(c.Times)*valuesPerKey(c), 1), 1)
	}
	return 3
}

func valuesPerKey(c anim.Channel) int {
	if c.Interpolation == anim.CubicSpline {
		return 3 // in-tangent, value, out-tangent
	}
	return 1
}
