package ir

import (
	"math"
	"math/bits"

	"github.com/weft/weft/twin"
)

// Eval defines arithmetic: it returns the result, of type t, of an operation on
// numbers in canonical form. The first operand has the type from. Constant
// folding and the interpreter both use it.
func Eval(op Op, t, from Type, x, y, z uint64) uint64 {
	switch {
	case op == Select && x != 0:
		return y
	case op == Select:
		return z
	case op == Bitcast:
		return t.Wrap(x)
	case op == Convert:
		return t.Wrap(convert(t, from, x))
	case op.IsComparison() && from.IsFloat():
		return compare(op, from.Float(x), from.Float(y))
	case op.IsComparison() && from.IsSigned():
		return compare(op, int64(x), int64(y))
	case op.IsComparison():
		return compare(op, x, y)
	case t.IsFloat():
		return evalFloat(op, t, x, y)
	}
	return t.Wrap(evalInt(op, t, x, y))
}

func compare[N int64 | uint64 | float64](op Op, x, y N) uint64 {
	if op != Lt && x == y || op != Eq && x < y {
		return 1
	}
	return 0
}

func convert(to, from Type, x uint64) uint64 {
	switch {
	case from.IsFloat() && to.IsFloat():
		return to.FromFloat(from.Float(x))
	case from.IsFloat() && to == U64:
		return twin.Uint64(from.Float(x))
	case from.IsFloat() && (to == I64 || to == U32):
		return uint64(twin.Int64(from.Float(x)))
	case from.IsFloat():
		return uint64(twin.Int32(from.Float(x)))
	case to == F32 && from.IsSigned():
		return uint64(math.Float32bits(float32(int64(x))))
	case to == F32:
		return uint64(math.Float32bits(float32(x)))
	case to == F64 && from.IsSigned():
		return math.Float64bits(float64(int64(x)))
	case to == F64:
		return math.Float64bits(float64(x))
	}
	return x
}

// evalFloat works in float64. For these operations, rounding that again gives
// the correctly rounded float32.
func evalFloat(op Op, t Type, xBits, yBits uint64) uint64 {
	x, y := t.Float(xBits), t.Float(yBits)
	switch op {
	case Neg:
		return xBits ^ t.SignBit()
	case Abs:
		return xBits &^ t.SignBit()
	case Copysign:
		return xBits&^t.SignBit() | yBits&t.SignBit()
	case Add:
		x += y
	case Sub:
		x -= y
	case Mul:
		x *= y
	case Div:
		x /= y
	case Rem:
		x = math.Mod(x, y)
	case Min:
		x = min(x, y)
	case Max:
		x = max(x, y)
	case Sqrt:
		x = math.Sqrt(x)
	case Floor:
		x = math.Floor(x)
	case Ceil:
		x = math.Ceil(x)
	case Trunc:
		x = math.Trunc(x)
	case RoundEven:
		x = math.RoundToEven(x)
	default:
		panic("ir: " + op.String() + " of floats")
	}
	return t.FromFloat(x)
}

func evalInt(op Op, t Type, x, y uint64) uint64 {
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case AndNot:
		return x &^ y
	case Shl:
		return x << y
	case Neg:
		return -x
	case Not:
		return ^x
	case MulWide:
		return uint64(uint32(x)) * uint64(uint32(y))
	case MulHigh:
		return mulHigh(t, x, y)
	case OnesCount:
		return uint64(bits.OnesCount64(x))
	case LeadingZeros:
		return uint64(t.Bits() - bits.Len64(x))
	}
	if t.IsSigned() {
		return uint64(evalOrdered(op, int64(x), int64(y)))
	}
	return evalOrdered(op, x, y)
}

// evalOrdered has the operations that depend on signedness.
func evalOrdered[N int64 | uint64](op Op, x, y N) N {
	switch {
	case op == Shr:
		return x >> uint64(y)
	case op == Min:
		return min(x, y)
	case op == Max:
		return max(x, y)
	case y == 0:
		return 0
	case op == Div:
		return x / y
	case op == Rem:
		return x % y
	}
	panic("ir: " + op.String() + " of integers")
}

func mulHigh(t Type, x, y uint64) uint64 {
	if t.Size() < 8 {
		return x * y >> t.Bits()
	}
	high, _ := bits.Mul64(x, y)
	if t.IsSigned() {
		high -= uint64(int64(x)>>63)&y + uint64(int64(y)>>63)&x
	}
	return high
}
