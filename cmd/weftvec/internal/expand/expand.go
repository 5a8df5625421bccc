// Package expand replaces the arithmetic that an instruction set lacks with
// arithmetic that it has. Every replacement gives exactly the same bits, so the
// back ends stay small, and the interpreter can check the tricks.
package expand

import (
	"math/bits"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Has reports whether an instruction set has an operation that gives a t, and
// whose first operand is a from. Both types are as lanes hold them.
type Has func(op ir.Op, t, from ir.Type) bool

type expander struct {
	ir.Rewriter
	has Has
}

// Kernel returns a kernel that uses only the arithmetic that has allows.
func Kernel(kernel []*ir.Value, has Has) []*ir.Value {
	e := expander{has: has}
	for again := true; again; { // since a replacement may need replacing
		again = false
		kernel = e.Rewrite(kernel, func(old *ir.Value) *ir.Value {
			if native(old, has) {
				return e.Copy(old)
			}
			again = true
			if old.Op == ir.Convert && old.Type.IsFloat() && old.Args[0].Bounds().Fits(ir.I32) {
				// Ask the old operand: its replacement may have looser bounds.
				return e.Convert(old.Type, e.Bitcast(ir.I32, e.Convert(ir.U32, e.New(old.Args[0]))))
			}
			return e.expand(old.Op, old.Type, e.NewArgs(old))
		})
	}
	return kernel
}

// native reports whether v can stay. Much is asked of every back end.
func native(v *ir.Value, has Has) bool {
	if !v.Op.IsArithmetic() {
		return true
	}
	t, from := v.Type, v.Args[0].Type
	switch v.Op {
	case ir.Neg, ir.Abs, ir.Copysign, ir.Rem:
		return false
	case ir.Div:
		return t.IsFloat()
	case ir.MulHigh:
		return t == ir.U32
	case ir.OnesCount, ir.LeadingZeros:
		return t.Size() >= 4 && has(v.Op, t, from)
	case ir.Convert:
		if t.IsInt() == from.IsInt() {
			return true
		}
		if from.IsInt() && from.Size() >= 4 && from != ir.I32 && v.Args[0].Bounds().Fits(ir.I32) {
			return false // there is a cheaper way
		}
		return has(v.Op, t.Converted(), from.Converted())
	case ir.Mul:
		_, _, short := shiftAndAdd(v.Args[1])
		return !short && has(v.Op, t.Held(), from.Held())
	case ir.Shr, ir.Min, ir.Max, ir.Lt:
		return has(v.Op, t.Held(), from.Held())
	}
	return true
}

func (e *expander) expand(op ir.Op, t ir.Type, args []*ir.Value) *ir.Value {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == ir.Convert && t.IsFloat():
		return e.toFloat(t, x)
	case op == ir.Convert:
		return e.toInt(t, x)
	case t.IsFloat():
		return e.signOp(op, x, y)
	}
	switch op {
	case ir.Neg:
		return e.Op(ir.Sub, e.Int(t, 0), x)
	case ir.Div:
		return e.quotient(x, y)
	case ir.Rem:
		if fits32Bits(x, y) {
			return e.in32Bits(op, x, y)
		}
		return e.Op(ir.Sub, x, e.Op(ir.Mul, e.Op(ir.Div, x, y), y))
	case ir.Mul:
		if shift, op, ok := shiftAndAdd(y); ok {
			return e.Op(op, e.With(ir.Shl, x, shift), x)
		}
		return e.Bitcast(t, e.product(e.Bitcast(ir.U64, x), e.Bitcast(ir.U64, y)))
	case ir.MulHigh:
		return e.productHigh(x, y)
	case ir.Shr: // of a signed number
		sign := e.signOf(x)
		return e.Op(ir.Xor, e.Bitcast(t, e.Op(ir.Shr, e.unsigned(e.Op(ir.Xor, x, sign)), e.unsigned(y))), sign)
	case ir.Min:
		return e.Op(ir.Select, e.Op(ir.Lt, x, y), x, y)
	case ir.Max:
		return e.Op(ir.Select, e.Op(ir.Lt, x, y), y, x)
	case ir.Lt: // of unsigned numbers
		signed := func(v *ir.Value) *ir.Value {
			if !inLowerHalf(x) || !inLowerHalf(y) {
				v = e.With(ir.Xor, v, v.Type.SignBit())
			}
			return e.Bitcast(ir.Signed(v.Type.Held().Size()), e.Convert(v.Type.Held(), v))
		}
		return e.Op(ir.Lt, signed(x), signed(y))
	case ir.OnesCount:
		return e.Convert(t, e.onesCount(e.Convert(t.Held(), x)))
	}
	return e.leadingZeros(x)
}

// inLowerHalf reports whether the top bit of the lane that holds x is surely clear.
func inLowerHalf(x *ir.Value) bool {
	return x.Bounds().In(0, int64(ir.Signed(x.Type.Held().Size()).Greatest()))
}

func (e *expander) unsigned(x *ir.Value) *ir.Value { return e.Bitcast(ir.Unsigned(x.Type.Size()), x) }

// signOf returns -1 for a negative integer, and otherwise 0.
func (e *expander) signOf(x *ir.Value) *ir.Value {
	if !e.has(ir.Shr, x.Type.Held(), x.Type.Held()) {
		return e.Op(ir.Select, e.With(ir.Lt, x, 0), e.Int(x.Type, -1), e.Int(x.Type, 0))
	}
	return e.With(ir.Shr, x, uint64(x.Type.Bits()-1))
}

// negateIf returns -x where sign is -1, and x where it is 0.
func (e *expander) negateIf(sign, x *ir.Value) *ir.Value {
	return e.Op(ir.Sub, e.Op(ir.Xor, x, sign), sign)
}

// signOp is Neg, Abs or Copysign of floats.
func (e *expander) signOp(op ir.Op, x, y *ir.Value) *ir.Value {
	t, bits := x.Type, e.unsigned(x)
	switch magnitude := e.With(ir.And, bits, ^t.SignBit()); op {
	case ir.Neg:
		bits = e.With(ir.Xor, bits, t.SignBit())
	case ir.Abs:
		bits = magnitude
	default:
		bits = e.Op(ir.Or, magnitude, e.With(ir.And, e.unsigned(y), t.SignBit()))
	}
	return e.Bitcast(t, bits)
}

// shiftAndAdd recognises a factor that is next to a power of two, for which a
// shift and an Add or Sub are quicker than multiplying.
func shiftAndAdd(factor *ir.Value) (shift uint64, op ir.Op, ok bool) {
	switch c := factor.Bits; {
	case !factor.IsConst() || !factor.Type.IsInt() || factor.Type.Size() < 4 || c < 3 || c > 1<<30:
	case bits.OnesCount64(c-1) == 1:
		return uint64(bits.TrailingZeros64(c - 1)), ir.Add, true
	case bits.OnesCount64(c+1) == 1:
		return uint64(bits.TrailingZeros64(c + 1)), ir.Sub, true
	}
	return 0, 0, false
}

// product multiplies two U64 by halves.
func (e *expander) product(x, y *ir.Value) *ir.Value {
	cross := e.Op(ir.Add, e.Op(ir.MulWide, e.With(ir.Shr, x, 32), y), e.Op(ir.MulWide, x, e.With(ir.Shr, y, 32)))
	return e.Op(ir.Add, e.Op(ir.MulWide, x, y), e.With(ir.Shl, cross, 32))
}

// productHigh is the long multiplication of two U64, with digits of 32 bits.
func (e *expander) productHigh(x, y *ir.Value) *ir.Value {
	high := func(v *ir.Value) *ir.Value { return e.With(ir.Shr, v, 32) }
	first := e.Op(ir.Add, e.Op(ir.MulWide, high(x), y), high(e.Op(ir.MulWide, x, y)))
	second := e.Op(ir.Add, e.Op(ir.MulWide, x, high(y)), e.With(ir.And, first, 1<<32-1))
	return e.Op(ir.Add, e.Op(ir.Add, e.Op(ir.MulWide, high(x), high(y)), high(first)), high(second))
}

// onesCount adds up neighbouring bits, then neighbouring pairs, and so on.
func (e *expander) onesCount(x *ir.Value) *ir.Value {
	x = e.Op(ir.Sub, x, e.With(ir.And, e.With(ir.Shr, x, 1), 0x5555555555555555))
	x = e.Op(ir.Add, e.With(ir.And, x, 0x3333333333333333), e.With(ir.And, e.With(ir.Shr, x, 2), 0x3333333333333333))
	x = e.With(ir.And, e.Op(ir.Add, x, e.With(ir.Shr, x, 4)), 0x0f0f0f0f0f0f0f0f)
	for by := 8; by < x.Type.Bits(); by *= 2 {
		x = e.Op(ir.Add, x, e.With(ir.Shr, x, uint64(by)))
	}
	return e.With(ir.And, x, 0x7f)
}

func (e *expander) leadingZeros(x *ir.Value) *ir.Value {
	t := x.Type
	if t.Size() < 4 {
		return e.Convert(t, e.With(ir.Sub, e.Op(ir.LeadingZeros, e.Convert(ir.U32, x)), uint64(32-t.Bits())))
	}
	for by := 1; by < t.Bits(); by *= 2 { // set every bit below the highest
		x = e.Op(ir.Or, x, e.With(ir.Shr, x, uint64(by)))
	}
	return e.Op(ir.OnesCount, e.Op(ir.Not, x))
}
