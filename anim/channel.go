package anim

import (
	"errors"
	"fmt"

	"github.com/weft/weft/geom"
)

// A Path names the part of a target that a channel animates.
type Path uint32

// The parts of a transform, and the morph weights. Weights writes the target's buffer of
// [skin.MorphWeight], as far as both go; at rest they are its [RestWeight] buffer.
const (
	Translation Path = iota
	Rotation
	Scale
	Weights
)

// String returns the path's name in glTF.
func (p Path) String() string {
	if p > Weights {
		return fmt.Sprintf("Path(%d)", uint32(p))
	}
	return [...]string{"translation", "rotation", "scale", "weights"}[p]
}

// An Interpolation says how a channel goes from one key to the next, as glTF defines it.
type Interpolation uint32

// The interpolations. Linear moves rotations along the shorter arc at an even pace.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

// rows returns the number of values in a key.
func (i Interpolation) rows() int {
	if i == CubicSpline {
		return 3
	}
	return 1
}

// A Channel animates one part of one target. Before its first key and after its
// last, it holds that key's value.
type Channel struct {
	Target        int // an index into the pose, or into a player's [Target] buffer
	Path          Path
	Interpolation Interpolation

	// Times has each key's time in seconds, in order. Two keys at one time make a jump.
	Times []float32

	// Values has three floats a key, four (x, y, z, w) for a rotation, or one for each
	// morph target. A CubicSpline key has three times as many: in-tangent, value, out-tangent.
	Values []float32
}

// width returns the number of floats in a value. The channel must have keys.
func (c *Channel) width() int {
	switch c.Path {
	case Rotation:
		return 4
	case Weights:
		return max(1, len(c.Values)/(len(c.Times)*c.Interpolation.rows()))
	}
	return 3
}

func (c *Channel) validate() error {
	switch {
	case c.Target < 0 || c.Target >= maxTargets:
		return fmt.Errorf("target %d is outside 0 to %d", c.Target, maxTargets-1)
	case c.Path > Weights:
		return fmt.Errorf("unknown path %d", c.Path)
	case c.Interpolation > CubicSpline:
		return fmt.Errorf("unknown interpolation %d", c.Interpolation)
	}
	if err := validateTimes(c.Times); err != nil {
		return err
	}
	if want := len(c.Times) * c.Interpolation.rows() * c.width(); len(c.Values) != want {
		return fmt.Errorf("%d keys of %v need %d floats, not %d", len(c.Times), c.Path, want, len(c.Values))
	}
	for i, v := range c.Values {
		if !geom.IsFinite(v) {
			return fmt.Errorf("value %d is %v", i, v)
		}
	}
	return nil
}

func validateTimes(times []float32) error {
	if len(times) == 0 {
		return errors.New("there are no keys")
	}
	for i, t := range times {
		if !geom.IsFinite(t) {
			return fmt.Errorf("the time of key %d is %v", i, t)
		}
		if i > 0 && t < times[i-1] {
			return fmt.Errorf("key %d, at %v s, follows one at %v s: sort the keys by time", i, t, times[i-1])
		}
	}
	return nil
}

// row returns the i'th value or tangent.
func (c *Channel) row(i int) geom.Vec4 {
	v := c.Values[i*c.width():]
	if c.Path != Rotation {
		return geom.Vec4{X: v[0], Y: v[1], Z: v[2]}
	}
	q := geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}
	if c.Interpolation != CubicSpline {
		q = q.Normalize()
	}
	return geom.Vec4(q)
}

// A key is a value with the slopes that lead into and out of it. Only splines have slopes.
type key struct{ in, value, out geom.Vec4 }

func (c *Channel) key(k int) key {
	if c.Interpolation == CubicSpline {
		return key{c.row(3 * k), c.row(3*k + 1), c.row(3*k + 2)}
	}
	return key{value: c.row(k)}
}

// keyAt returns a key that can be inserted at time t without changing the curve.
// The cursor is that of [seek].
func (c *Channel) keyAt(t float32, cursor *uint32) key {
	k, fraction := seek(c.Times, t, cursor)
	a, last := c.key(k), k == len(c.Times)-1
	switch {
	case t == c.Times[k]:
		// The curve is level outside its own keys, whatever their outer tangents say.
		if k == 0 {
			a.in = geom.Vec4{}
		}
		if last {
			a.out = geom.Vec4{}
		}
		return a
	case t < c.Times[k] || last || c.Interpolation == Step:
		return key{value: a.value}
	}
	b := c.key(k + 1)
	switch {
	case c.Interpolation == CubicSpline:
		span := c.Times[k+1] - c.Times[k]
		slope := hermiteSlope(fraction, span).of(a.value, a.out, b.value, b.in)
		return key{slope, hermiteValue(fraction, span).of(a.value, a.out, b.value, b.in), slope}
	case c.Path == Rotation:
		return key{value: geom.Vec4(geom.Quat(a.value).Slerp(geom.Quat(b.value), fraction))}
	default:
		return key{value: a.value.Lerp(b.value, fraction)}
	}
}

// isConstant reports whether the channel has one value at all times.
func (c *Channel) isConstant() bool {
	level := key{value: c.key(0).value}
	for k := range c.Times {
		if c.key(k) != level {
			return false
		}
	}
	return true
}

// hasJumps reports whether two keys share a time.
func (c *Channel) hasJumps() bool {
	for k := 1; k < len(c.Times); k++ {
		if c.Times[k] == c.Times[k-1] {
			return true
		}
	}
	return false
}
