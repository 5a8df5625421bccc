package x86

import (
	"fmt"
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

// Has implements [mach.ISA].
func (x *ISA) Has(op ir.Op, t, from ir.Type) bool {
	switch op {
	case ir.Convert:
		c, ok := conversions[[2]ir.Type{from, t}]
		return ok && (x.evex || !c.evex)
	case ir.OnesCount:
		return false
	case ir.LeadingZeros:
		return x.evex
	case ir.Shr:
		return x.evex || t != ir.I64
	case ir.Lt:
		return x.evex || from.IsFloat() || from.IsSigned()
	}
	return x.evex || t.IsFloat() || t.Size() == 4
}

// suffix returns the letters by which a mnemonic names a type.
func suffix(t ir.Type) string {
	return [...]string{ir.I32: "D", ir.U32: "D", ir.I64: "Q", ir.U64: "Q", ir.F32: "PS", ir.F64: "PD"}[t]
}

func unary(b *mach.Builder, mnemonic string, v *mach.Inst) *mach.Inst {
	return b.Inst(mach.Vector, "m", mnemonic+" {0}, {d}", v)
}

func binary(b *mach.Builder, mnemonic string, v, w *mach.Inst) *mach.Inst {
	return b.Inst(mach.Vector, "rm", mnemonic+" {1}, {0}, {d}", v, w)
}

var (
	floatOps = map[ir.Op]string{ir.Add: "VADD", ir.Sub: "VSUB", ir.Mul: "VMUL", ir.Div: "VDIV"}
	intOps   = map[ir.Op]string{ir.Add: "VPADD", ir.Sub: "VPSUB", ir.Mul: "VPMULL", ir.Min: "VPMIN", ir.Max: "VPMAX"}
	logicOps = map[ir.Op]string{ir.And: "AND", ir.Or: "OR", ir.Xor: "XOR", ir.AndNot: "ANDN"}
	// These also keep the rounding from raising the inexact flag.
	roundings = map[ir.Op]int{ir.RoundEven: 8, ir.Floor: 9, ir.Ceil: 10, ir.Trunc: 11}
)

// Op implements [mach.ISA].
func (x *ISA) Op(b *mach.Builder, op ir.Op, t ir.Type, args ...*mach.Inst) *mach.Inst {
	v, w := args[0], args[len(args)-1]
	switch op {
	case ir.And, ir.Or, ir.Xor, ir.AndNot:
		if op == ir.AndNot {
			v, w = w, v // the instruction inverts its first operand
		}
		if t == ir.Bool && x.evex {
			return b.Inst(mach.Mask, "rr", "K"+logicOps[op]+"W {1}, {0}, {d}", v, w)
		}
		return binary(b, "VP"+logicOps[op]+x.either("", "D"), v, w)
	case ir.Eq, ir.Lt, ir.Le:
		return x.compare(b, op, t, v, w)
	case ir.Select:
		return x.choose(b, t.Size(), v, args[1], w)
	case ir.Shl, ir.Shr:
		return shift(b, op, t, v, w)
	case ir.Sqrt:
		return unary(b, "VSQRT"+suffix(t), v)
	case ir.RoundEven, ir.Floor, ir.Ceil, ir.Trunc:
		return unary(b, fmt.Sprintf("%s%s $%d,", x.either("VROUND", "VRNDSCALE"), suffix(t), roundings[op]), v)
	case ir.LeadingZeros:
		return unary(b, "VPLZCNT"+suffix(t), v)
	case ir.MulWide:
		return binary(b, "VPMULUDQ", v, w)
	case ir.MulHigh:
		// The multiplication takes the even lanes, so do it twice.
		odd := func(v *mach.Inst) *mach.Inst { return unary(b, "VPSHUFD $0xf5,", v) }
		return x.Blend(b, 4, odd(binary(b, "VPMULUDQ", v, w)), binary(b, "VPMULUDQ", odd(v), odd(w)), 0xaaaa)
	case ir.Min, ir.Max:
		if t.IsFloat() {
			return x.extreme(b, op, t, v, w)
		}
		return binary(b, intOps[op]+map[bool]string{true: "S", false: "U"}[t.IsSigned()]+suffix(t), v, w)
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		if t.IsFloat() {
			return binary(b, floatOps[op]+suffix(t), v, w)
		}
		return binary(b, intOps[op]+suffix(t), v, w)
	}
	panic(mach.Unsupported(op, t))
}

func shift(b *mach.Builder, op ir.Op, t ir.Type, v, count *mach.Inst) *mach.Inst {
	mnemonic := "VPSRL"
	if op == ir.Shl {
		mnemonic = "VPSLL"
	} else if t.IsSigned() {
		mnemonic = "VPSRA"
	}
	if n, ok := count.Splat(t.Size()); ok {
		return b.Inst(mach.Vector, "r", fmt.Sprintf("%s%s $%d, {0}, {d}", mnemonic, suffix(t), min(n, 64)), v)
	}
	return binary(b, mnemonic+"V"+suffix(t), v, count)
}

// The predicates of a comparison of floats. None signals on a NaN.
var predicates = map[ir.Op]int{ir.Eq: 0x00, ir.Lt: 0x11, ir.Le: 0x12}

const unordered = 0x03

func (x *ISA) compareFloats(b *mach.Builder, predicate int, t ir.Type, v, w *mach.Inst) *mach.Inst {
	return b.Inst(x.machine.Masks, "rm", fmt.Sprintf("VCMP%s $%#02x, {1}, {0}, {d}", suffix(t), predicate), v, w)
}

func (x *ISA) compare(b *mach.Builder, op ir.Op, t ir.Type, v, w *mach.Inst) *mach.Inst {
	switch {
	case t.IsFloat():
		return x.compareFloats(b, predicates[op], t, v, w)
	case op == ir.Eq:
		return b.Inst(x.machine.Masks, "rm", "VPCMPEQ"+suffix(t)+" {1}, {0}, {d}", v, w)
	case t.IsSigned():
		return b.Inst(x.machine.Masks, "mr", "VPCMPGT"+suffix(t)+" {0}, {1}, {d}", v, w)
	}
	return b.Inst(mach.Mask, "rm", "VPCMPU"+suffix(t)+" $1, {1}, {0}, {d}", v, w)
}

func (x *ISA) choose(b *mach.Builder, size int, mask, yes, no *mach.Inst) *mach.Inst {
	bits, _ := yes.Splat(1)
	switch {
	case x.evex && no.IsZero():
		return b.Inst(mach.Vector, "rm", "VMOVU"+suffix(floatOf(size))+".Z {1}, {0}, {d}", mask, yes)
	case x.evex:
		return b.Inst(mach.Vector, "rmr", "VBLENDM"+suffix(floatOf(size))+" {1}, {2}, {0}, {d}", mask, yes, no)
	case no.IsZero() && bits == 0xff:
		return mask
	case no.IsZero():
		return x.Op(b, ir.And, ir.U32, mask, yes)
	case yes.IsZero():
		return x.Op(b, ir.AndNot, ir.U32, no, mask)
	}
	return b.Inst(mach.Vector, "rmr", "VBLENDV"+suffix(floatOf(size))+" {0}, {1}, {2}, {d}", mask, yes, no)
}

func floatOf(size int) ir.Type { return map[int]ir.Type{4: ir.F32, 8: ir.F64}[size] }

// extreme is Go's min or max of floats, for which a NaN wins and -0 is less than 0.
// The instructions return their second operand on a tie or a NaN.
func (x *ISA) extreme(b *mach.Builder, op ir.Op, t ir.Type, v, w *mach.Inst) *mach.Inst {
	mnemonic := map[ir.Op]string{ir.Min: "VMIN", ir.Max: "VMAX"}[op] + suffix(t)
	one, other := binary(b, mnemonic, w, v), binary(b, mnemonic, v, w)
	switch bits, known := w.Splat(t.Size()); {
	case known && bits == 0 && op == ir.Max:
		return x.Op(b, ir.Add, t, one, w) // which turns -0 into 0
	case known && bits != t.SignBit() && !math.IsNaN(t.Float(bits)):
		return one
	case op == ir.Min:
		return x.Op(b, ir.Or, t, one, other)
	}
	return x.choose(b, t.Size(), x.compareFloats(b, unordered, t, v, w), b.Const(4, ir.AllOnes), x.Op(b, ir.And, t, one, other))
}

var conversions = map[[2]ir.Type]struct {
	mnemonic string
	evex     bool
}{
	{ir.I32, ir.F32}: {"VCVTDQ2PS", false},
	{ir.I32, ir.F64}: {"VCVTDQ2PD", false},
	{ir.F32, ir.I32}: {"VCVTTPS2DQ", false},
	{ir.F64, ir.I32}: {"VCVTTPD2DQ", false},
	{ir.F32, ir.F64}: {"VCVTPS2PD", false},
	{ir.F64, ir.F32}: {"VCVTPD2PS", false},
	{ir.I32, ir.I64}: {"VPMOVSXDQ", false},
	{ir.I32, ir.U64}: {"VPMOVSXDQ", false},
	{ir.U32, ir.I64}: {"VPMOVZXDQ", false},
	{ir.U32, ir.U64}: {"VPMOVZXDQ", false},
	{ir.U32, ir.F32}: {"VCVTUDQ2PS", true},
	{ir.U32, ir.F64}: {"VCVTUDQ2PD", true},
	{ir.I64, ir.F32}: {"VCVTQQ2PS", true},
	{ir.I64, ir.F64}: {"VCVTQQ2PD", true},
	{ir.U64, ir.F32}: {"VCVTUQQ2PS", true},
	{ir.U64, ir.F64}: {"VCVTUQQ2PD", true},
	{ir.F32, ir.I64}: {"VCVTTPS2QQ", true},
	{ir.F64, ir.I64}: {"VCVTTPD2QQ", true},
}

// Convert implements [mach.ISA].
func (x *ISA) Convert(b *mach.Builder, to, from ir.Type, v []*mach.Inst) (result []*mach.Inst) {
	mnemonic, half := conversions[[2]ir.Type{from, to}].mnemonic, x.either("X", "Y")
	switch {
	case to.Size() > from.Size():
		upper := b.Inst(mach.Vector, "r", x.either("VEXTRACTF128", "VEXTRACTF64X4")+" $1, {0}, {d:"+half+"}", v[0])
		for _, part := range []*mach.Inst{v[0], upper} {
			result = append(result, b.Inst(mach.Vector, "m", mnemonic+" {0:"+half+"}, {d}", part))
		}
	case to.Size() < from.Size():
		for _, part := range v {
			result = append(result, b.Inst(mach.Vector, "m", mnemonic+x.either("Y", "")+" {0}, {d:"+half+"}", part))
		}
		return []*mach.Inst{b.Inst(mach.Vector, "rm", x.either("VINSERTF128", "VINSERTF64X4")+" $1, {1:"+half+"}, {0}, {d}", result...)}
	default:
		for _, part := range v {
			result = append(result, unary(b, mnemonic, part))
		}
	}
	return result
}

// AddLane implements [mach.ISA].
func (*ISA) AddLane(b *mach.Builder, t ir.Type, sum, v *mach.Inst, offset int) *mach.Inst {
	return b.Inst(mach.Vector, "rs", fmt.Sprintf("VADDS%s {1+%d}, {0:X}, {d:X}", suffix(t)[1:], offset), sum, v)
}
