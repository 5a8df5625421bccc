package ir

import "math/bits"

// simplify returns a cheaper value with the very same bits as an operation, or
// nil. A constant operand of a commutative operation is the second.
func (b *Builder) simplify(op Op, t Type, args []*Value) *Value {
	x, y := args[0], args[len(args)-1]
	switch {
	case op == Select:
		return b.simplifySelect(x, args[1], y)
	case op == Convert:
		return b.simplifyConvert(t, x)
	case op == Bitcast && x.Type == t:
		return x
	case op == Bitcast && x.Op == Bitcast:
		return b.Bitcast(t, x.Args[0])
	case op == Bitcast:
		return nil
	case (op == Not || op == Neg) && x.Op == op:
		return x.Args[0]
	case x.Type.IsFloat():
		return b.simplifyFloat(op, args)
	case len(args) == 1:
		return nil
	case op.IsComparison():
		return b.simplifyComparison(op, x, y)
	}
	if v := b.simplifyLogic(op, x, y); v != nil || t == Bool {
		return v
	}
	if v := b.simplifyInt(op, x, y); v != nil {
		return v
	}
	return b.narrow(op, x, y)
}

func (b *Builder) simplifySelect(cond, yes, no *Value) *Value {
	switch {
	case cond.Is(1) || yes == no:
		return yes
	case cond.Is(0):
		return no
	case cond.Op == Not:
		return b.Op(Select, cond.Args[0], no, yes)
	case yes.Op == Select && yes.Args[0] == cond:
		return b.Op(Select, cond, yes.Args[1], no)
	case no.Op == Select && no.Args[0] == cond:
		return b.Op(Select, cond, yes, no.Args[2])
	case yes.Type == Bool:
		switch {
		case yes.Is(1):
			return b.Op(Or, cond, no)
		case no.Is(1):
			return b.Op(Or, b.Op(Not, cond), yes)
		}
		return b.Op(Or, b.Op(And, cond, yes), b.Op(AndNot, no, cond))
	case b.kernel && isExtended(yes) && isExtended(no):
		return b.Convert(yes.Type, b.Op(Select, cond, b.Convert(I32, yes), b.Convert(I32, no)))
	}
	return nil
}

func (b *Builder) simplifyConvert(t Type, x *Value) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Type.IsFloat():
		switch {
		case t == F32 && isWidened(x):
			return x.Args[0]
		case t == F32 && x.Op == Sqrt && isWidened(x.Args[0]):
			return b.Op(Sqrt, x.Args[0].Args[0])
		case t.IsInt() && isWidened(x):
			return b.Convert(t, x.Args[0])
		}
	case x.Op == Convert && x.Args[0].Type.IsInt():
		// The conversion in between kept the number, or all the bits that are wanted.
		inner := x.Args[0]
		kept := inner.bounds.Fits(x.Type) && inner.bounds.Fits(inner.Type)
		if kept || t.IsInt() && t.Size() <= x.Type.Size() {
			return b.Convert(t, inner)
		}
	case b.kernel && t.IsInt() && t.Size() <= 4 && x.Type.Size() == 8:
		// The low half of these depends only on the low halves of their operands.
		switch x.Op {
		case Add, Sub, Mul, And, Or, Xor:
			if isExtended(x.Args[0]) || isExtended(x.Args[1]) && x.Args[0].Op != x.Op {
				return b.Convert(t, b.Op(x.Op, b.Convert(I32, x.Args[0]), b.Convert(I32, x.Args[1])))
			}
		}
	}
	return nil
}

// isWidened reports whether x is an F32 converted to F64.
func isWidened(x *Value) bool { return x.Op == Convert && x.Type == F64 && x.Args[0].Type == F32 }

// simplifyFloat keeps to float32 the exact operations that package math offers
// only for float64.
func (b *Builder) simplifyFloat(op Op, args []*Value) *Value {
	x, y := args[0], args[len(args)-1]
	if op == Div && y.IsConst() {
		// The reciprocal of a power of two is exact.
		t := y.Type
		mantissa := uint64(1)<<map[Type]int{F32: 23, F64: 52}[t] - 1
		if size := t.Float(y.Bits &^ t.SignBit()); y.Bits&mantissa == 0 && 0x1p-100 < size && size < 0x1p100 {
			return b.Op(Mul, x, b.Float(t, 1/t.Float(y.Bits)))
		}
	}
	switch op {
	case Neg, Abs, Floor, Ceil, Trunc, RoundEven, Copysign, Min, Max, Eq, Lt, Le:
	default:
		return nil
	}
	var singles []*Value
	for _, a := range args {
		exact := a.IsConst() && a.Type == F64 && F32.Float(F32.FromFloat(F64.Float(a.Bits))) == F64.Float(a.Bits)
		if !isWidened(a) && !exact {
			return nil
		}
		singles = append(singles, b.Convert(F32, a))
	}
	if op.IsComparison() {
		return b.Op(op, singles...)
	}
	return b.Convert(F64, b.Op(op, singles...))
}

func (b *Builder) simplifyComparison(op Op, x, y *Value) *Value {
	i, j := x.bounds, y.bounds
	switch {
	case x.Type == Bool:
		return b.Op(Not, b.Op(Xor, x, y))
	case op == Le:
		return b.Op(Not, b.Op(Lt, y, x))
	case x == y:
		return b.Bool(op == Eq)
	case op == Eq && y.Is(0) && x.Op == Rem && x.Args[1].IsConst() && bits.OnesCount64(x.Args[1].Bits) == 1:
		return b.Op(Eq, b.With(And, x.Args[0], x.Args[1].Bits-1), y)
	case op == Lt && !x.Type.IsSigned() && y.Is(0):
		return b.Bool(false)
	case !i.Fits(x.Type) || !j.Fits(x.Type):
		// Large U64 are not in the order of their bounds.
	case i.Hi < j.Lo:
		return b.Bool(op == Lt)
	case i.Lo > j.Hi || op == Lt && i.Lo == j.Hi:
		return b.Bool(false)
	}
	if b.kernel && isExtended(x) && isExtended(y) {
		// Sign extension keeps the unsigned order too.
		t := U32
		if x.Type.IsSigned() {
			t = I32
		}
		return b.Op(op, b.Convert(t, x), b.Convert(t, y))
	}
	return nil
}

// simplifyLogic has the rules that hold for both masks and integers.
func (b *Builder) simplifyLogic(op Op, x, y *Value) *Value {
	switch {
	case op == And && (x == y || y.Is(AllOnes)), op == Or && (x == y || y.Is(0)), (op == Xor || op == AndNot) && y.Is(0):
		return x
	case op == And && y.Is(0), op == Or && y.Is(AllOnes):
		return y
	case (op == Xor || op == AndNot) && x == y, op == AndNot && x.Is(0):
		return b.Const(x.Type, 0)
	case op == Xor && y.Is(AllOnes):
		return b.Op(Not, x)
	case op == AndNot && x.Is(AllOnes):
		return b.Op(Not, y)
	case op == AndNot && (y.IsConst() || y.Op == Not):
		return b.Op(And, x, b.Op(Not, y))
	case op == And && y.Op == Not:
		return b.Op(AndNot, x, y.Args[0])
	case op == And && x.Op == Not:
		return b.Op(AndNot, y, x.Args[0])
	case op == AndNot && x.Op == Not:
		return b.Op(Not, b.Op(Or, x.Args[0], y))
	}
	return nil
}

func (b *Builder) simplifyInt(op Op, x, y *Value) *Value {
	i, j := x.bounds, y.bounds
	if ordered := i.Fits(x.Type) && j.Fits(x.Type); ordered && (op == Min && i.Hi <= j.Lo || op == Max && i.Lo >= j.Hi) {
		return x
	}
	if !y.IsConst() {
		return nil
	}
	c, t := y.Bits, x.Type
	power := bits.OnesCount64(c) == 1 && (j.Lo > 0 || !t.IsSigned())
	natural := i.Lo >= 0 || !t.IsSigned()
	switch {
	case c == 0 && (op == Add || op == Sub || op == Shl || op == Shr), c == 1 && (op == Mul || op == Div):
		return x
	case c == 0 && (op == Mul || op == Div || op == Rem || op == MulHigh || op == MulWide):
		return y
	case op == Sub:
		return b.With(Add, x, -c)
	case op == Add && x.Op == Add && x.Args[1].IsConst():
		return b.With(Add, x.Args[0], c+x.Args[1].Bits)
	case op == Shr && i.Lo >= 0 && i.Hi>>c == 0:
		return b.Const(t, 0)
	case op == Shr && t.IsSigned() && c >= uint64(t.Bits()):
		return b.With(Shr, x, uint64(t.Bits()-1))
	case (op == Shl || op == Shr) && c >= uint64(t.Bits()):
		return b.Const(t, 0)
	case op == Mul && power:
		return b.With(Shl, x, uint64(bits.TrailingZeros64(c)))
	case op == Div && power && natural:
		return b.With(Shr, x, uint64(bits.TrailingZeros64(c)))
	case op == Rem && power && natural:
		return b.With(And, x, c-1)
	case op == And && c&(c+1) == 0 && i.In(0, int64(c)):
		return x
	}
	return nil
}

// isExtended reports whether x is a 64-bit integer that costs nothing as an I32.
func isExtended(x *Value) bool {
	return x.Type.IsInt() && x.Type.Size() == 8 && x.bounds.Fits(I32) &&
		(x.IsConst() || x.Op == Convert && x.Args[0].Type.IsInt() && x.Args[0].Type.Size() <= 4)
}

// narrow does 64-bit arithmetic in 32 bits where the bounds allow. Go programs
// compute in int, and a kernel needs two registers for each.
func (b *Builder) narrow(op Op, x, y *Value) *Value {
	t := x.Type
	if !b.kernel || !isExtended(y) || op == MulHigh || op == MulWide {
		return nil
	}
	switch {
	case !exact(op, t, []*Value{x, y}).Fits(I32):
		return nil
	case op == And:
	case !isExtended(x), t == U64 && (x.bounds.Lo < 0 || y.bounds.Lo < 0):
		return nil
	case (op == Shl || op == Shr) && !y.bounds.In(0, 32):
		return nil
	}
	return b.Convert(t, b.Op(op, b.Convert(I32, x), b.Convert(I32, y)))
}
