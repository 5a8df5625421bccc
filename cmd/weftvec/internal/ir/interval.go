package ir

import (
	"math"
	"math/bits"
)

// An Interval bounds an integer, both ends included. The unsigned numbers from
// 1<<63 up count as negative, so all that is known of most U64 is everything.
type Interval struct{ Lo, Hi int64 }

var everything = Interval{math.MinInt64, math.MaxInt64}

// Bounds returns what is known of an integer. Unless v is a constant, that
// includes zero, which is the value of whatever a kernel has skipped.
func (v *Value) Bounds() Interval { return v.bounds }

// MayWrap reports whether the exact result of some arithmetic may not fit its type.
func (v *Value) MayWrap() bool { return !exact(v.Op, v.Type, v.Args).Fits(v.Type) }

// In reports whether all of i is from lo to hi.
func (i Interval) In(lo, hi int64) bool { return lo <= i.Lo && i.Hi <= hi }

// Fits reports whether the type t holds all of i.
func (i Interval) Fits(t Type) bool {
	if t == U64 {
		return i.Lo >= 0
	}
	return i.In(int64(t.Least()), int64(t.Greatest()))
}

// small reports whether sums and products of such numbers cannot overflow an int64.
func (i Interval) small() bool { return i.In(math.MinInt32, math.MaxInt32) }

func (i Interval) hull(j Interval) Interval { return Interval{min(i.Lo, j.Lo), max(i.Hi, j.Hi)} }

func infer(v *Value) Interval {
	switch {
	case !v.Type.IsInt():
		return everything
	case v.IsConst():
		return Interval{int64(v.Bits), int64(v.Bits)}
	}
	if i := exact(v.Op, v.Type, v.Args); i.Fits(v.Type) {
		return i.hull(Interval{})
	}
	if v.Type == U64 {
		return everything
	}
	return Interval{int64(v.Type.Least()), int64(v.Type.Greatest())}
}

// exact bounds the result of an operation as if it did not wrap around.
func exact(op Op, t Type, args []*Value) Interval {
	var x, y Interval
	if len(args) > 0 {
		x, y = args[0].bounds, args[len(args)-1].bounds
	}
	switch op {
	case Row, FirstRow:
		return Interval{0, MaxRows}
	case Loop:
		return Interval{0, Fuel}
	case For:
		return Interval{x.Lo, max(y.Hi, 1) - 1}
	case Len, Cap:
		return Interval{0, math.MaxInt64}
	case OnesCount, LeadingZeros:
		return Interval{0, int64(t.Bits())}
	case Select:
		return args[1].bounds.hull(y)
	case Convert, Bitcast:
		return x
	case And:
		return both(x, y)
	case Min:
		if !t.IsSigned() {
			return both(x, y)
		}
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case Shr:
		return shiftedRight(t, x, y)
	case Rem:
		switch {
		case y.Lo < 0:
		case x.Lo >= 0 || !t.IsSigned():
			return Interval{0, max(y.Hi-1, 0)}
		default:
			return Interval{-y.Hi, y.Hi}
		}
	}
	if len(args) != 2 || !x.small() || !y.small() || t == U64 && (op == Max || op == Div) && min(x.Lo, y.Lo) < 0 {
		return everything
	}
	return ofSmall(op, x, y)
}

// both bounds a result that is no greater than either operand that is not negative.
func both(x, y Interval) Interval {
	switch {
	case x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, min(x.Hi, y.Hi)}
	case x.Lo >= 0:
		return Interval{0, x.Hi}
	case y.Lo >= 0:
		return Interval{0, y.Hi}
	}
	return everything
}

func shiftedRight(t Type, x, count Interval) Interval {
	switch {
	case count.Lo < 0:
		return everything
	case t.IsSigned() || x.Lo >= 0:
		return Interval{min(x.Lo>>count.Lo, 0), max(x.Hi>>count.Lo, 0)}
	case count.Lo > 0:
		return Interval{0, int64(AllOnes >> count.Lo)}
	}
	return everything
}

func ofSmall(op Op, x, y Interval) Interval {
	switch {
	case op == Add:
		return Interval{x.Lo + y.Lo, x.Hi + y.Hi}
	case op == Sub:
		return Interval{x.Lo - y.Hi, x.Hi - y.Lo}
	case op == Mul:
		a, b, c, d := x.Lo*y.Lo, x.Lo*y.Hi, x.Hi*y.Lo, x.Hi*y.Hi
		return Interval{min(a, b, c, d), max(a, b, c, d)}
	case op == Max:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case op == Shl && y.In(0, 31):
		return Interval{min(x.Lo<<y.Hi, 0), max(x.Hi<<y.Hi, 0)}
	case op == Div && y.Lo >= 0:
		return Interval{min(x.Lo/max(y.Lo, 1), 0), max(x.Hi/max(y.Lo, 1), 0)}
	case (op == Or || op == Xor) && x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, 1<<bits.Len64(uint64(x.Hi|y.Hi)) - 1}
	}
	return everything
}
