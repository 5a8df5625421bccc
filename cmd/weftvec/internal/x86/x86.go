// Package x86 is the back end for AVX2 and AVX-512.
//
// The two differ mainly in their masks. AVX2 keeps one in a vector, with all bits
// of a lane alike; AVX-512 has registers with a bit for each lane. Go's assembler
// writes operands in the reverse of Intel's order, with the result last.
package x86

import (
	"fmt"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

// An ISA is AVX2 or AVX-512.
type ISA struct {
	machine mach.Machine
	evex    bool // it is AVX-512
}

// The instruction sets. AVX2 also needs BMI2, and AVX-512 means F, CD, BW, DQ and VL.
var (
	AVX2   = newISA("AVX2", 8, "Y", 16)
	AVX512 = newISA("AVX-512", 16, "Z", 32)
)

// fuel is the register that holds it. AX and CX are scratch.
const fuel = "R8"

func newISA(name string, lanes int, letter string, vectors int) *ISA {
	m := mach.Machine{
		Name: name, Arch: "amd64", Lanes: lanes, Masks: mach.Vector,
		Frame: "DI", Spills: "BX", Pool: mach.Location{Symbol: mach.PoolSymbol, Base: "SB"},
	}
	m.Registers[mach.General] = strings.Fields("DX SI R9 R10 R11 R12 R13")
	for n := range vectors - 1 {
		m.Registers[mach.Vector] = append(m.Registers[mach.Vector], fmt.Sprint(letter, n))
	}
	m.Scratch[mach.General], m.Scratch[mach.Vector] = "AX", fmt.Sprint(letter, vectors-1)
	if lanes == 16 {
		m.Masks = mach.Mask
		m.Registers[mach.Mask], m.Scratch[mach.Mask] = strings.Fields("K1 K2 K3 K4 K5 K6 K7"), "K0"
	} else {
		m.Halves = halves{}
	}
	return &ISA{m, lanes == 16}
}

// Machine describes the registers.
func (x *ISA) Machine() *mach.Machine { return &x.machine }

// either returns what is right for AVX2 or for AVX-512.
func (x *ISA) either(vex, evex string) string {
	if x.evex {
		return evex
	}
	return vex
}

// Function returns the body of a function that runs one of two kernels, as the
// frame says, and the size of its stack frame. Either kernel may be missing.
func Function(avx512, avx2 *mach.Code) (lines []string, stack int) {
	lines = []string{
		"MOVQ frame+0(FP), DI",
		"LEAQ 63(SP), BX",
		"ANDQ $~63, BX",
		fmt.Sprintf("MOVQ $%d, %s", ir.Fuel, fuel),
	}
	if avx512 != nil && avx2 != nil {
		lines = append(lines, fmt.Sprintf("CMPQ %d(DI), $16", ir.FrameLanes), "JNE avx2")
	}
	for i, code := range []*mach.Code{avx512, avx2} {
		if code == nil {
			continue
		}
		name := [...]string{"avx512", "avx2"}[i]
		lines = append(lines, name+":")
		stack = max(stack, code.Stack)
		if code.Paired != nil {
			lines = append(lines, fmt.Sprintf("TESTQ $%d, %d(DI)", 16>>i, ir.FrameCount), "JNE "+name+"_single")
			lines = append(append(lines, code.Paired.Lines...), name+"_single:")
			stack = max(stack, code.Paired.Stack)
		}
		lines = append(lines, code.Lines...)
	}
	for i, label := range []string{"pause", "exit"} {
		lines = append(lines, label+":", "VZEROUPPER", fmt.Sprintf("MOVB $%d, exited+8(FP)", i), "RET")
	}
	return lines, stack + 64
}

// Broadcast implements [mach.ISA].
func (x *ISA) Broadcast(b *mach.Builder, v *mach.Inst) *mach.Inst {
	return b.Inst(mach.Vector, "r", x.either("VMOVD {0}, {d:X}\nVPBROADCASTD {d:X}, {d}", "VPBROADCASTD {0}, {d}"), v)
}

// FirstLane implements [mach.ISA].
func (*ISA) FirstLane(b *mach.Builder, v *mach.Inst) *mach.Inst {
	return b.Inst(mach.General, "r", "VMOVD {0:X}, {d}", v)
}

// Index implements [mach.ISA].
func (*ISA) Index(b *mach.Builder, base, index *mach.Inst, stride int) *mach.Inst {
	if stride == 1 || stride == 2 || stride == 4 || stride == 8 {
		return b.Inst(mach.General, "rr", fmt.Sprintf("LEAQ ({0})({1}*%d), {d}", stride), base, index)
	}
	return b.Inst(mach.General, "mm", fmt.Sprintf("IMUL3Q $%d, {1}, {d}\nADDQ {0}, {d}", stride), base, index)
}

// Plus implements [mach.ISA].
func (*ISA) Plus(b *mach.Builder, v *mach.Inst, n int) *mach.Inst {
	return b.Inst(mach.General, "r", fmt.Sprintf("LEAQ %d({0}), {d}", n), v)
}

// Less implements [mach.ISA].
func (*ISA) Less(v, w *mach.Inst) mach.Branch {
	return mach.Branch{Test: &mach.Inst{Text: "CMPQ {0}, {1}", Modes: "rm", Args: []*mach.Inst{v, w}}, Yes: "JLT", No: "JGE"}
}

// Burn implements [mach.ISA].
func (*ISA) Burn(b *mach.Builder, amount, least int, label string) {
	text := fmt.Sprintf("SUBQ $%d, %s\n", amount, fuel)
	if least != 0 {
		text += fmt.Sprintf("CMPQ %s, $%d\n", fuel, least)
	}
	b.Effect("", text+"JLT "+label)
}

// Move implements [mach.ISA].
func (*ISA) Move(class mach.Class, to, from mach.Location) string {
	return fmt.Sprintf("%s %v, %v", [...]string{mach.General: "MOVQ", mach.Vector: "VMOVUPS", mach.Mask: "KMOVW"}[class], from, to)
}

// Zero implements [mach.ISA].
func (*ISA) Zero(class mach.Class, register string) string {
	switch class {
	case mach.General:
		return "MOVL $0, " + register
	case mach.Mask:
		return fmt.Sprintf("KXORW %[1]s, %[1]s, %[1]s", register)
	}
	return fmt.Sprintf("VXORPS %[1]s, %[1]s, %[1]s", "X"+register[1:])
}

// Jump implements [mach.ISA].
func (*ISA) Jump() string { return "JMP" }

// Finish implements [mach.ISA].
func (*ISA) Finish(line string) string { return line }
