package expand

import (
	"math/big"
	"math/bits"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// quotient divides integers, which no vector instruction does. Where the divisor
// is zero the result is of no consequence: that lane has exited, or is not active.
func (e *expander) quotient(x, y *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case t.Size() < 4 && !y.IsConst():
		return e.Convert(t, e.Op(ir.Div, e.Convert(ir.F32, x), e.Convert(ir.F32, y)))
	case fits32Bits(x, y):
		return e.in32Bits(ir.Div, x, y)
	case t.IsSigned() && y.Bounds().Lo > 0 && y.IsConst() && bits.OnesCount64(y.Bits) == 1:
		// A shift rounds down, so first add all but one of the divisor to a negative x.
		return e.With(ir.Shr, e.Op(ir.Add, x, e.With(ir.And, e.signOf(x), y.Bits-1)), uint64(bits.TrailingZeros64(y.Bits)))
	case t == ir.I32 && !y.IsConst():
		// A float64 has so many bits to spare that rounding cannot carry the quotient to the next integer.
		return e.Convert(t, e.Op(ir.Div, e.Convert(ir.F64, x), e.Convert(ir.F64, y)))
	case t == ir.U32 && !y.IsConst():
		return e.Convert(t, e.smallToInt(e.Op(ir.Div, e.Convert(ir.F64, x), e.Convert(ir.F64, y))))
	case t.IsSigned():
		xSign, ySign := e.signOf(x), e.signOf(y)
		q := e.unsignedQuotient(e.unsigned(e.negateIf(xSign, x)), e.unsigned(e.negateIf(ySign, y)), true)
		return e.negateIf(e.Op(ir.Xor, xSign, ySign), e.Bitcast(t, q))
	}
	return e.unsignedQuotient(x, y, inLowerHalf(x))
}

// fits32Bits reports whether a division in another size can be done in 32 bits.
func fits32Bits(x, y *ir.Value) bool {
	return x.Type.Size() < 4 || x.Type.Size() == 8 && x.Bounds().Fits(ir.U32) && y.Bounds().Fits(ir.U32)
}

func (e *expander) in32Bits(op ir.Op, x, y *ir.Value) *ir.Value {
	t := ir.U32
	if x.Type.Held() == ir.I32 {
		t = ir.I32
	}
	return e.Convert(x.Type, e.Op(op, e.Convert(t, x), e.Convert(t, y)))
}

// unsignedQuotient divides x by a constant, or a U64 by anything. With half, x
// is at most half of 2 to the power of its width.
func (e *expander) unsignedQuotient(x, y *ir.Value, half bool) *ir.Value {
	switch {
	case !y.IsConst():
		return e.longQuotient(x, y)
	case bits.OnesCount64(y.Bits) <= 1:
		return e.Op(ir.Div, x, y) // which the builder makes a shift
	}
	// Multiply by the reciprocal, scaled and rounded up (Granlund and Montgomery).
	// With as many more bits than x as the divisor has, its error cannot show.
	width, log := x.Type.Bits(), bits.Len64(y.Bits)
	reciprocal := func(scale int) uint64 {
		m := new(big.Int).Lsh(big.NewInt(1), uint(scale))
		m.Div(m, new(big.Int).SetUint64(y.Bits))
		return m.And(m, new(big.Int).SetUint64(ir.AllOnes)).Uint64() + 1
	}
	if most := uint64(x.Bounds().Hi); width == 32 && x.Bounds().In(0, 1<<16) {
		// For a small x, try for a product that fits.
		for scale := log; scale < width && reciprocal(scale)*most < 1<<32; scale++ {
			if excess := reciprocal(scale)*y.Bits - 1<<scale; excess*most < 1<<scale {
				return e.With(ir.Shr, e.With(ir.Mul, x, reciprocal(scale)), uint64(scale))
			}
		}
	}
	if half {
		return e.With(ir.Shr, e.With(ir.MulHigh, x, reciprocal(width-1+log)), uint64(log-1))
	}
	// The reciprocal has one bit too many, which stands for adding x. Halve the sum without overflow.
	high := e.With(ir.MulHigh, x, reciprocal(width+log))
	return e.With(ir.Shr, e.Op(ir.Add, high, e.With(ir.Shr, e.Op(ir.Sub, x, high), 1)), uint64(log-1))
}

// longQuotient divides two U64. A reciprocal that errs on the low side gives
// some 48 bits of the quotient. Applied to the remainder it gives the others,
// or one too few.
func (e *expander) longQuotient(x, y *ir.Value) *ir.Value {
	reciprocal := e.Op(ir.Div, e.Float(ir.F64, 1-0x1p-49), e.Convert(ir.F64, y))
	estimate := func(x *ir.Value) *ir.Value { return e.Op(ir.Mul, e.Convert(ir.F64, x), reciprocal) }
	remainder := func(q *ir.Value) *ir.Value { return e.Op(ir.Sub, x, e.Op(ir.Mul, q, y)) }
	q := e.Convert(ir.U64, estimate(x))
	q = e.Op(ir.Add, q, e.smallToInt(estimate(remainder(q))))
	return e.Op(ir.Select, e.Op(ir.Lt, remainder(q), y), q, e.With(ir.Add, q, 1))
}
