package neon

import (
	"fmt"
	"math"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

// The encodings are for 32-bit lanes.
var (
	logicOps = map[ir.Op]encoding{
		ir.And: {"and", 0x4e201c00}, ir.AndNot: {"bic", 0x4e601c00}, ir.Or: {"orr", 0x4ea01c00}, ir.Xor: {"eor", 0x6e201c00},
	}
	// A comparison has its operands exchanged: x < y is y > x.
	floatOps = map[ir.Op]encoding{
		ir.Add: {"fadd", 0x4e20d400}, ir.Sub: {"fsub", 0x4ea0d400}, ir.Mul: {"fmul", 0x6e20dc00}, ir.Div: {"fdiv", 0x6e20fc00},
		ir.Min: {"fmin", 0x4ea0f400}, ir.Max: {"fmax", 0x4e20f400}, ir.Sqrt: {"fsqrt", 0x6ea1f800},
		ir.Eq: {"fcmeq", 0x4e20e400}, ir.Le: {"fcmge", 0x6e20e400}, ir.Lt: {"fcmgt", 0x6ea0e400},
		ir.RoundEven: {"frintn", 0x4e218800}, ir.Floor: {"frintm", 0x4e219800},
		ir.Ceil: {"frintp", 0x4ea18800}, ir.Trunc: {"frintz", 0x4ea19800},
	}
	intOps = map[ir.Op]encoding{
		ir.Add: {"add", 0x4ea08400}, ir.Sub: {"sub", 0x6ea08400}, ir.Mul: {"mul", 0x4ea09c00},
		ir.Eq: {"cmeq", 0x6ea08c00}, ir.LeadingZeros: {"clz", 0x6ea04800},
	}
	signedOps = map[ir.Op]encoding{
		ir.Min: {"smin", 0x4ea06c00}, ir.Max: {"smax", 0x4ea06400}, ir.Lt: {"cmgt", 0x4ea03400},
		ir.Shl: {"sshl", 0x4ea04400}, ir.Shr: {"sshr", 0x4f000400},
	}
	unsignedOps = map[ir.Op]encoding{
		ir.Min: {"umin", 0x6ea06c00}, ir.Max: {"umax", 0x6ea06400}, ir.Lt: {"cmhi", 0x6ea03400},
		ir.Shl: {"ushl", 0x6ea04400}, ir.Shr: {"ushr", 0x6f000400},
	}

	shl    = encoding{"shl", 0x4f005400}
	neg    = encoding{"neg", 0x6ea0b800}
	bit    = encoding{"bit", 0x6ea01c00} // inserts the bits of Rn where Rm has ones
	cnt    = encoding{"cnt", 0x4e205800}
	uaddlp = encoding{"uaddlp", 0x6e202800} // adds pairs of bytes
	umull  = encoding{"umull", 0x2ea0c000}
	xtn    = encoding{"xtn", 0x0e212800} // narrows to bytes
	uxtl   = encoding{"uxtl", 0x2f20a400}
	sxtl   = encoding{"sxtl", 0x0f20a400}
	fcvtl  = encoding{"fcvtl", 0x0e617800}
	fcvtn  = encoding{"fcvtn", 0x0e616800}
	fcvtzs = encoding{"fcvtzs", 0x4ea1b800}
	scvtf  = encoding{"scvtf", 0x4e21d800}
	ucvtf  = encoding{"ucvtf", 0x6e21d800}
)

// wider returns an instruction on bytes for lanes that are 1<<log times as large.
func (e encoding) wider(log uint32) encoding { return encoding{e.mnemonic, e.opcode | log<<22} }

// Has implements [mach.ISA].
func (ISA) Has(op ir.Op, t, from ir.Type) bool {
	switch op {
	case ir.Convert:
		return t.IsSigned() || t.IsFloat() && t.Size() >= from.Size()
	case ir.Mul, ir.Min, ir.Max, ir.LeadingZeros:
		return t.IsFloat() || t.Size() == 4
	}
	return true
}

// Op implements [mach.ISA].
func (n ISA) Op(b *mach.Builder, op ir.Op, t ir.Type, args ...*mach.Inst) *mach.Inst {
	if e, ok := logicOps[op]; ok {
		return e.of(b, args...)
	}
	byKind := unsignedOps
	if t.IsFloat() {
		byKind = floatOps
	} else if t.IsSigned() {
		byKind = signedOps
	}
	v, w := args[0], args[len(args)-1]
	switch op {
	case ir.Select:
		return bit.into(b, w, args[1], v)
	case ir.Shl, ir.Shr:
		return shift(b, op, t, byKind, v, w)
	case ir.MulWide:
		return umull.of(b, xtn.wider(2).of(b, v), xtn.wider(2).of(b, w))
	case ir.MulHigh:
		return n.Unzip(b, 4, umull.of(b, v, w), umull.half(1).of(b, v, w), 1)
	case ir.OnesCount:
		v = cnt.of(b, v)
		for log := uint32(0); 1<<log < t.Size(); log++ {
			v = uaddlp.wider(log).of(b, v)
		}
		return v
	case ir.Lt, ir.Le:
		args = []*mach.Inst{w, v}
	}
	for _, ops := range []map[ir.Op]encoding{byKind, intOps} {
		if e, ok := ops[op]; ok {
			return e.sized(t.Size()).of(b, args...)
		}
	}
	panic(mach.Unsupported(op, t))
}

func shift(b *mach.Builder, op ir.Op, t ir.Type, ops map[ir.Op]encoding, v, count *mach.Inst) *mach.Inst {
	bits := uint64(t.Bits())
	switch n, known := count.Splat(t.Size()); {
	case known && op == ir.Shl && n < bits:
		return encoding{shl.mnemonic, shl.opcode | uint32(bits+n)<<16}.of(b, v)
	case known && op == ir.Shr && 0 < n && n <= bits:
		return encoding{ops[op].mnemonic, ops[op].opcode | uint32(2*bits-n)<<16}.of(b, v)
	case op == ir.Shr: // which is a shift to the left by a negative count
		count = neg.sized(t.Size()).of(b, count)
	}
	return ops[ir.Shl].sized(t.Size()).of(b, v, count)
}

// Convert implements [mach.ISA]. It changes the size first, or else last.
func (n ISA) Convert(b *mach.Builder, to, from ir.Type, v []*mach.Inst) (result []*mach.Inst) {
	if to.Size() > from.Size() {
		widen := map[ir.Type]encoding{ir.I32: sxtl, ir.U32: uxtl, ir.F32: fcvtl}[from]
		v = []*mach.Inst{widen.of(b, v[0]), widen.half(1).of(b, v[0])}
		from = map[ir.Type]ir.Type{ir.I32: ir.I64, ir.U32: ir.U64, ir.F32: ir.F64}[from]
	}
	for _, part := range v {
		switch size := from.Size(); {
		case to.IsFloat() == from.IsFloat():
		case from.IsSigned():
			part = scvtf.sized(size).of(b, part)
		case to.IsFloat():
			part = ucvtf.sized(size).of(b, part)
		default:
			// The instruction saturates, and makes zero of a NaN.
			limit := b.Const(size, from.FromFloat(math.Ldexp(1, to.Bits()-1)))
			fits := n.Op(b, ir.Lt, from, n.Op(b, ir.And, from, part, b.Const(size, ^from.SignBit())), limit)
			part = n.Op(b, ir.Select, from, fits, fcvtzs.sized(size).of(b, part), b.Const(size, to.Least()))
		}
		result = append(result, part)
	}
	switch {
	case to.Size() == from.Size():
		return result
	case to.IsFloat():
		return []*mach.Inst{fcvtn.half(1).into(b, fcvtn.of(b, result[0]), result[1])}
	}
	return []*mach.Inst{n.Unzip(b, 4, result[0], result[1], 0)}
}

// AddLane implements [mach.ISA].
func (ISA) AddLane(b *mach.Builder, t ir.Type, sum, v *mach.Inst, offset int) *mach.Inst {
	text := fmt.Sprintf("FMOV%[1]s {1+%[2]d}, F31\nFADD%[1]s F31, {0:F}, {d:F}", letters[t.Size()], offset)
	return b.Inst(mach.Vector, "rs", text, sum, v)
}
