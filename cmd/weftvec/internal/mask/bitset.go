package mask

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// bitSet simplifies the steps of testing a row's bit in an array of words:
//
//	on[i/64]>>(i%64)&1 == 1    or    on[i/64]&(1<<(i%64)) != 0
//
// If blocks begin at multiples of their size, all their rows have the same word,
// and the same 16 bits of it. It returns any other value as it is.
func (m *masker) bitSet(v *ir.Value) *ir.Value {
	if start := m.loop.Args[0]; !start.IsConst() || start.Bits%ir.MaxLanes != 0 {
		return v
	}
	if shift := unextended(v); shift.Op == ir.Shr && shift.Args[0].Op == ir.Row && shift.Args[1].Bounds().Lo >= 4 {
		return m.Convert(v.Type, m.Op(ir.Shr, m.firstRow(), shift.Args[1]))
	}
	if one, shift := operands(v, ir.And, ir.Shr); one != nil && one.Is(1) {
		if bit := m.rowBit(shift.Args[0], shift.Args[1]); bit != nil {
			return m.Convert(v.Type, bit)
		}
	}
	if v.Op == ir.Eq && v.Args[1].Is(0) {
		if word, shift := operands(v.Args[0], ir.And, ir.Shl); word != nil && shift.Args[0].Is(1) {
			if bit := m.rowBit(word, shift.Args[1]); bit != nil {
				return m.With(ir.Eq, bit, 0)
			}
		}
	}
	return v
}

func (m *masker) firstRow() *ir.Value { return m.Pure(ir.Value{Op: ir.FirstRow, Type: ir.I32}) }

// unextended returns what has been converted to give the integer v, if that kept its value.
func unextended(v *ir.Value) *ir.Value {
	if v.Op == ir.Convert && v.Type.IsInt() && v.Args[0].Type.IsInt() && v.Args[0].Bounds().Fits(v.Type) {
		return v.Args[0]
	}
	return v
}

// operands matches v with outer(other, inner(...)), in either order.
func operands(v *ir.Value, outer, inner ir.Op) (other, matched *ir.Value) {
	for i := 0; v.Op == outer && i < 2; i++ {
		if v.Args[i].Op == inner {
			return v.Args[1-i], v.Args[i]
		}
	}
	return nil, nil
}

// rowBit returns bit n of a word as a U32, if all rows have one word and n is the row modulo 64.
func (m *masker) rowBit(word, n *ir.Value) *ir.Value {
	n = unextended(n)
	if !word.Uniform || word.Type != ir.U64 || n.Op != ir.And || n.Args[0].Op != ir.Row || !n.Args[1].Is(63) {
		return nil
	}
	window := m.Op(ir.Shr, word, m.Convert(ir.U64, m.With(ir.And, m.firstRow(), 48)))
	return m.With(ir.And, m.Op(ir.Shr, m.Convert(ir.U32, window), m.Bitcast(ir.U32, m.With(ir.And, n.Args[0], 15))), 1)
}
