// Package irtest makes random arithmetic, for testing the stages that rewrite it.
package irtest

import (
	"math"
	"math/rand/v2"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Number returns the bits of a random t, often at or near an edge.
func Number(r *rand.Rand, t ir.Type) uint64 {
	bits := []uint64{r.Uint64(), r.Uint64() >> r.IntN(64), 1<<r.IntN(64) + r.Uint64N(3) - 1, r.Uint64N(12)}[r.IntN(4)]
	if r.IntN(3) == 0 {
		bits = -bits
	}
	if t.IsFloat() {
		x := float64(int64(bits))
		return t.FromFloat([]float64{x, x / 2, 2 * x, -x, math.Float64frombits(r.Uint64()), x / float64(r.IntN(2)), 0 * x}[r.IntN(7)])
	}
	return t.Wrap(bits)
}

// An Expr is a value, and what it must come to.
type Expr struct {
	*ir.Value
	Want uint64
}

// A Maker builds expressions. Input returns a value that is not constant, and
// that will have some bits.
type Maker struct {
	*rand.Rand
	Builder *ir.Builder
	Input   func(t ir.Type, bits uint64) *ir.Value
}

// Type returns a random type of number.
func (m Maker) Type() ir.Type { return ir.I8 + ir.Type(m.IntN(int(ir.F64-ir.Bool))) }

func (m Maker) constant(t ir.Type, bits uint64) Expr {
	return Expr{m.Builder.Const(t, bits), t.Wrap(bits)}
}

func (m Maker) apply(op ir.Op, t ir.Type, args ...Expr) Expr {
	var values []*ir.Value
	var want [3]uint64
	for i, a := range args {
		values = append(values, a.Value)
		want[i] = a.Want
	}
	return Expr{m.Builder.Arithmetic(op, t, values...), ir.Eval(op, t, args[0].Type, want[0], want[1], want[2])}
}

// Expr returns a random expression of type t. Its value is defined, but for the bits of a NaN.
func (m Maker) Expr(t ir.Type, depth int) Expr {
	bits := Number(m.Rand, t)
	switch {
	case m.IntN(5) == 0:
		return m.constant(t, bits)
	case depth == 0:
		return Expr{m.Input(t, bits), bits}
	}
	operand := func(t ir.Type) Expr { return m.Expr(t, depth-1) }
	among := func(ops ...ir.Op) ir.Op { return ops[m.IntN(len(ops))] }
	switch choice := m.IntN(10); {
	case choice == 0:
		return m.apply(ir.Select, t, operand(ir.Bool), operand(t), operand(t))
	case t == ir.Bool && choice < 6:
		of := m.Type()
		return m.apply(among(ir.Eq, ir.Lt, ir.Le), t, operand(of), operand(of))
	case t == ir.Bool:
		return m.apply(among(ir.And, ir.Or, ir.Xor, ir.AndNot), t, m.apply(ir.Not, t, operand(t)), operand(t))
	case choice < 4:
		return m.apply(ir.Convert, t, operand(m.Type()))
	case t.IsFloat() && choice < 6:
		return m.apply(among(ir.Neg, ir.Abs, ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven), t, operand(t))
	case t.IsFloat():
		return m.apply(among(ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Min, ir.Max), t, operand(t), operand(t))
	case choice == 4 && !t.IsSigned():
		return m.apply(among(ir.OnesCount, ir.LeadingZeros, ir.Not, ir.Neg), t, operand(t))
	case choice == 5:
		count := m.apply(ir.Min, ir.U64, m.apply(ir.And, ir.U64, operand(ir.U64), m.constant(ir.U64, 127)), m.constant(ir.U64, uint64(t.Bits())))
		return m.apply(among(ir.Shl, ir.Shr), t, operand(t), m.apply(ir.Convert, t, count))
	case choice < 8:
		if y := operand(t); y.Want != 0 {
			return m.apply(among(ir.Div, ir.Rem), t, operand(t), y)
		}
	case choice == 8 && (t == ir.U32 || t == ir.U64):
		return m.apply(ir.MulHigh, t, operand(t), operand(t))
	}
	return m.apply(among(ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Min, ir.Max), t, operand(t), operand(t))
}

// Evaluate returns the bits of v, given those of its inputs. It adds all that it computes to known.
func Evaluate(v *ir.Value, known map[*ir.Value]uint64) uint64 {
	if _, ok := known[v]; !ok && v.IsConst() {
		known[v] = v.Bits
	} else if !ok {
		var x [3]uint64
		for i, a := range v.Args {
			x[i] = Evaluate(a, known)
		}
		known[v] = ir.Eval(v.Op, v.Type, v.Args[0].Type, x[0], x[1], x[2])
	}
	return known[v]
}

// Same reports whether two numbers are, with all NaNs alike.
func Same(t ir.Type, x, y uint64) bool {
	return x == y || t.IsFloat() && math.IsNaN(t.Float(x)) && math.IsNaN(t.Float(y))
}
