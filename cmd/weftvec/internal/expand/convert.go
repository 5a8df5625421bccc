package expand

import (
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// These conversions rest on one fact: the float64 2^52 + n, for an n below 2^52,
// has n itself in its low bits.

// toFloat converts an integer of 32 or 64 bits.
func (e *expander) toFloat(t ir.Type, x *ir.Value) *ir.Value {
	switch {
	case t == ir.F32 && x.Type == ir.U32:
		return e.Convert(t, e.Convert(ir.F64, x))
	case t == ir.F32:
		// Rounding twice could go wrong. So of a number that a float64 cannot hold,
		// replace the low bits by one that says whether any was set.
		const low = 1<<11 - 1
		sticky := e.With(ir.And, e.Op(ir.Or, x, e.With(ir.Add, e.With(ir.And, x, low), low)), ^uint64(low))
		exact := e.With(ir.Lt, x, 1<<53)
		if x.Type.IsSigned() {
			exact = e.With(ir.Lt, e.unsigned(e.With(ir.Add, x, 1<<53)), 1<<54)
		}
		return e.Convert(t, e.Convert(ir.F64, e.Op(ir.Select, exact, x, sticky)))
	case x.Type == ir.U32:
		return e.Op(ir.Sub, e.biased(e.Convert(ir.U64, x), 0x1p52), e.Float(t, 0x1p52))
	}
	// Convert the halves exactly, and round once in adding them.
	bits, bias := e.unsigned(x), 0x1p84+0x1p52
	if x.Type.IsSigned() {
		bits = e.With(ir.Xor, bits, 1<<63)
		bias += 0x1p63
	}
	high := e.Op(ir.Sub, e.biased(e.With(ir.Shr, bits, 32), 0x1p84), e.Float(t, bias))
	return e.Op(ir.Add, high, e.biased(e.With(ir.And, bits, 1<<32-1), 0x1p52))
}

// biased puts n into the low bits of a power of two.
func (e *expander) biased(n *ir.Value, power float64) *ir.Value {
	return e.Bitcast(ir.F64, e.With(ir.Or, n, math.Float64bits(power)))
}

// smallToInt returns the U64 whole part of a float64 from 0 up to 2^52.
func (e *expander) smallToInt(x *ir.Value) *ir.Value {
	return e.With(ir.Xor, e.unsigned(e.Op(ir.Add, e.Op(ir.Trunc, x), e.Float(ir.F64, 0x1p52))), math.Float64bits(0x1p52))
}

// toInt converts a float to a U32, U64 or I64, as package twin does.
func (e *expander) toInt(t ir.Type, x *ir.Value) *ir.Value {
	limit := e.Float(x.Type, 0x1p63)
	switch t {
	case ir.U32:
		return e.Convert(t, e.Convert(ir.I64, x))
	case ir.U64:
		large := e.Op(ir.And, e.Op(ir.Le, limit, x), e.Op(ir.Lt, x, e.Float(x.Type, 0x1p64)))
		// Subtracting 2^64 is exact there, and gives the int64 with the same bits.
		return e.unsigned(e.Convert(ir.I64, e.Op(ir.Select, large, e.Op(ir.Sub, x, e.Float(x.Type, 0x1p64)), x)))
	}
	// Shift the significand down by what the exponent says.
	x = e.Convert(ir.F64, x)
	bits := e.unsigned(x)
	exponent := e.Bitcast(t, e.With(ir.And, e.With(ir.Shr, bits, 52), 0x7ff))
	by := e.Op(ir.Sub, e.Int(t, 1023+63), e.With(ir.Max, exponent, 1022))
	magnitude := e.Op(ir.Shr, e.With(ir.Or, e.With(ir.Shl, bits, 11), 1<<63), e.unsigned(by))
	result := e.negateIf(e.signOf(e.Bitcast(t, bits)), e.Bitcast(t, magnitude))
	return e.Op(ir.Select, e.With(ir.Lt, exponent, 1023+63), result, e.Const(t, t.Least()))
}
