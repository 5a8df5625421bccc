// Gen writes the AVX2 kernels of package bvh. Each kernel fooAVX2 does the
// arithmetic of fooGo there, which is the place to read why.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	. "github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes.
const (
	word = 4
	half = 16 // an XMM register
	row  = 32 // a YMM register
)

// Predicates of VCMPPS, all false for NaN.
const (
	less           = U8(0x11)
	lessOrEqual    = U8(0x12)
	greaterOrEqual = U8(0x1d)
)

func main() {
	ConstraintExpr("!purego")
	pass.Compile = pass.Concat(pass.Func(includeLayouts), pass.Compile, pass.InstructionPass(refuseHighRegisters))

	measure()
	search()
	partition()
	rayLeaf()
	rayPacket()
	boxLeaf()
	Generate()
}

// includeLayouts has the compiler supply field offsets, so that the assembly
// follows the Go structs.
func includeLayouts(f *ir.File) error {
	f.Includes = append(f.Includes, "go_asm.h")
	return nil
}

// refuseHighRegisters fails a kernel that needs more than the 16 vector registers of
// AVX2. The allocator would go on to those that only AVX-512 has.
func refuseHighRegisters(i *ir.Instruction) error {
	for _, r := range i.Registers() {
		if p := ToPhysical(r); p != nil && p.Kind() == KindVector && p.PhysicalIndex() >= 16 {
			return fmt.Errorf("%s uses %s, which AVX2 lacks: keep fewer vectors live", i.Opcode, p.Asm())
		}
	}
	return nil
}

// field addresses a field, named Type_field, of the struct that base points to.
func field(base Register, name string) Mem { return Mem{Symbol: Symbol{Name: name}, Base: base} }

// A Ref is twice an index, so these turn one into an offset.
const (
	halfNode   = U32(7 * row / 2)
	halfPacket = U32(10 * row / 2)
)

var constants = map[string]Mem{}

// constant returns read-only words, which it declares on first use.
func constant(name string, words ...uint32) Mem {
	if _, ok := constants[name]; !ok {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for i, w := range words {
			DATA(i*word, U32(w))
		}
	}
	return constants[name]
}

func splat(name string, w uint32) Mem { return constant(name, w, w, w, w) }
func bitsOf(x float64) uint32         { return math.Float32bits(float32(x)) }
func infinities() VecVirtual          { return broadcast(constant("infinity", bitsOf(math.Inf(1)))) }

func pointer(param string) Register { return Load(Param(param), GP64()) }
func base(param string) Register    { return Load(Param(param).Base(), GP64()) }

// items returns the bounds of a slice of Items.
func items(param string) (start, end Register) {
	start, end = base(param), Load(Param(param).Len(), GP64())
	SHLQ(U8(5), end)
	ADDQ(start, end)
	return start, end
}

// An instruction takes its sources, the last one first, and then its destination.
type instruction func(...Op)

// ymm and xmm emit "a op b" into a new register. Only b may be in memory.
func ymm(a Op, op instruction, b Op) VecVirtual { return into(YMM(), a, op, b) }
func xmm(a Op, op instruction, b Op) VecVirtual { return into(XMM(), a, op, b) }

func into(dst VecVirtual, a Op, op instruction, b Op) VecVirtual {
	op(b, a, dst)
	return dst
}

func compare(predicate U8) instruction {
	return func(ops ...Op) { VCMPPS(append([]Op{predicate}, ops...)...) }
}

// three adapts the instructions for which avo has no variadic form.
func three(op func(a, b, c Op)) instruction { return func(o ...Op) { op(o[0], o[1], o[2]) } }

func load(dst VecVirtual, m Mem) VecVirtual {
	VMOVUPS(m, dst)
	return dst
}

func broadcast(m Mem) VecVirtual {
	v := YMM()
	VBROADCASTSS(m, v)
	return v
}

func zero(v VecVirtual) VecVirtual {
	VPXOR(v, v, v)
	return v
}

func upperHalf(v VecVirtual) VecVirtual {
	x := XMM()
	VEXTRACTF128(U8(1), v, x)
	return x
}

func ret() {
	VZEROUPPER()
	RET()
}
