package mask

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// bitSet simplifies the steps of testing a row's bit in an array of words:
//
//	on[i/64]>>(i%64)&1 == 1    or    on[i/64]&(1<<(i%64)) != 0
//
// If blocks begin at multiples of their size, all their rows have the same word,
// and the same 16 bits of it. For any other operation it returns nil.
func (m *masker) bitSet(op ir.Op, args []*ir.Value) *ir.Value {
	if start := m.loop.Args[0]; !start.IsConst() || start.Bits%ir.MaxLanes != 0 || len(args) != 2 {
		return nil
	}
	x, y := args[0], args[1]
	switch {
	case op == ir.Shr && unextended(x).Op == ir.Row && y.IsConst() && 4 <= y.Bits && y.Bits < 32:
		return m.With(ir.Shr, m.firstRow(), y.Bits)
	case op == ir.And && x.Op == ir.Shr && y.Is(1):
		return m.rowBit(x.Args[0], x.Args[1])
	case op == ir.Eq && x.Op == ir.And && y.Is(0):
		for i, shift := range x.Args {
			if shift.Op != ir.Shl || !shift.Args[0].Is(1) {
				continue
			}
			if bit := m.rowBit(x.Args[1-i], shift.Args[1]); bit != nil {
				return m.With(ir.Eq, bit, 0)
			}
		}
	}
	return nil
}

func (m *masker) firstRow() *ir.Value { return m.Pure(ir.Value{Op: ir.FirstRow, Type: ir.I32}) }

// unextended returns what has been converted to give the integer v, if that kept its value.
func unextended(v *ir.Value) *ir.Value {
	if v.Op == ir.Convert && v.Type.IsInt() && v.Args[0].Type.IsInt() && v.Args[0].Bounds().Fits(v.Type) {
		return v.Args[0]
	}
	return v
}

// rowBit returns bit n of a word as a U32, if all rows have one word and n is the row modulo 64.
func (m *masker) rowBit(word, n *ir.Value) *ir.Value {
	n = unextended(n)
	if !word.Uniform || word.Type != ir.U64 || n.Op != ir.And || n.Args[0].Op != ir.Row || !n.Args[1].Is(63) {
		return nil
	}
	row := m.Bitcast(ir.U32, n.Args[0])
	if word.Op == ir.Splat && len(word.Args) == 1 && word.Place.Stride == 8 {
		// Loading the right half of the word saves working in 64 bits.
		half := ir.Value{Op: ir.Splat, Type: ir.U32, Place: word.Place}
		half.Place.Stride = 4
		half.Args = []*ir.Value{m.Op(ir.Add, m.With(ir.Shl, word.Args[0], 1), m.With(ir.And, m.With(ir.Shr, m.firstRow(), 5), 1))}
		return m.With(ir.And, m.Op(ir.Shr, m.Pure(half), m.With(ir.And, row, 31)), 1)
	}
	window := m.Op(ir.Shr, word, m.Convert(ir.U64, m.With(ir.And, m.firstRow(), 48)))
	return m.With(ir.And, m.Op(ir.Shr, m.Convert(ir.U32, window), m.With(ir.And, row, 15)), 1)
}
