package codec

import (
	"fmt"
	"math"
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// digits returns how many bits of a whole number's magnitude a kind holds exactly.
func digits(k shape.Kind) int {
	switch bits := 8 * shape.Of(k).Size; {
	case k == shape.Float32:
		return 24
	case k == shape.Float64:
		return 53
	case k.IsSigned():
		return bits - 1
	default:
		return bits
	}
}

// widens reports whether every number of one kind is also one of another.
func widens(from, to shape.Kind) bool {
	fits := to.IsFloat() || !from.IsFloat() && (to.IsSigned() || !from.IsSigned())
	return fits && digits(from) <= digits(to)
}

// readNumber returns the step that converts a number. One that is out of range
// becomes the nearest that is not, which is an error if exact is set: that
// happens when an int is too large for a 32-bit platform.
func readNumber(s *shape.Shape, t reflect.Type, exact bool, path string) func(*Decoder, mem.Ptr) {
	return func(d *Decoder, p mem.Ptr) {
		v := mem.Value(t, p)
		switch {
		case v.CanFloat() && s.Kind.IsFloat():
			f := d.In.Float(s.Size)
			if v.OverflowFloat(f) {
				f = math.Copysign(math.MaxFloat32, f)
			}
			v.SetFloat(f)
		case v.CanFloat() && s.Kind.IsSigned():
			v.SetFloat(float64(d.In.Int(s.Size)))
		case v.CanFloat():
			v.SetFloat(float64(d.In.Uint(s.Size)))
		default:
			if negative, magnitude := readWhole(&d.In, s); !setClamped(v, negative, magnitude) && exact {
				d.fail(path, fmt.Errorf("a value does not fit this platform's %v; use a 64-bit type", t.Kind()))
			}
		}
	}
}

// readWhole reads a number and drops its fraction. NaN is zero.
func readWhole(in *shape.Cursor, s *shape.Shape) (negative bool, magnitude uint64) {
	switch {
	case s.Kind.IsFloat():
		f := in.Float(s.Size)
		if math.Abs(f) < 1<<64 {
			return f < 0, uint64(math.Abs(f))
		}
		if math.IsNaN(f) {
			return false, 0
		}
		return f < 0, math.MaxUint64
	case s.Kind.IsSigned():
		n := in.Int(s.Size)
		if n < 0 {
			return true, -uint64(n)
		}
		return false, uint64(n)
	default:
		return false, in.Uint(s.Size)
	}
}

// setClamped stores the nearest integer that v can hold, and reports whether that is the number itself.
func setClamped(v reflect.Value, negative bool, magnitude uint64) bool {
	most := uint64(math.MaxUint64) >> (64 - v.Type().Bits())
	switch {
	case v.CanUint() && negative:
		most = 0
		v.SetUint(0)
	case v.CanUint():
		v.SetUint(min(magnitude, most))
	case negative:
		most = most/2 + 1
		v.SetInt(int64(-min(magnitude, most)))
	default:
		most /= 2
		v.SetInt(int64(min(magnitude, most)))
	}
	return magnitude <= most
}
