// Package neon is the back end for arm64's Advanced SIMD.
//
// Go's assembler lacks most of its arithmetic, so those instructions are encoded
// here. A line of text that begins with a lower-case mnemonic has an opcode and up
// to three registers, which go into the fields Rd, Rn and Rm. Each word is decoded
// again by golang.org/x/arch, both as a check and for the comment beside it.
package neon

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

// ISA is NEON. R1 holds the fuel, and R4, R5 and V31 are scratch.
type ISA struct{}

var machine = func() mach.Machine {
	m := mach.Machine{
		Name: "NEON", Arch: "arm64", Lanes: 4, Masks: mach.Vector,
		Frame: "R0", Spills: "R3", Pool: mach.Location{Base: "R2"},
	}
	m.Registers[mach.General] = strings.Fields("R6 R7 R8 R9 R10 R11 R12 R13 R14 R15 R19 R20 R21 R22 R23 R24 R25")
	for n := range 31 {
		m.Registers[mach.Vector] = append(m.Registers[mach.Vector], fmt.Sprint("V", n))
	}
	m.Scratch[mach.General], m.Scratch[mach.Vector] = "R4", "V31"
	return m
}()

// Machine describes the registers.
func (ISA) Machine() *mach.Machine { return &machine }

// Function returns the body of a function that runs a kernel, which may be
// missing, and the size of its stack frame.
func Function(code *mach.Code) (lines []string, stack int) {
	lines = []string{
		"MOVD frame+0(FP), R0",
		fmt.Sprintf("MOVD $%d, R1", ir.Fuel),
		"MOVD $" + mach.PoolSymbol + "(SB), R2",
		"ADD $16, RSP, R3", // past the saved link register
	}
	if code != nil {
		lines = append(lines, code.Lines...)
		stack = code.Stack
	}
	return append(lines,
		"pause:", "MOVB ZR, exited+8(FP)", "RET",
		"exit:", "MOVD $1, R4", "MOVB R4, exited+8(FP)", "RET",
	), stack + 16
}

// An encoding is an instruction without its registers.
type encoding struct {
	mnemonic string
	opcode   uint32
}

const (
	doubles uint32 = 1 << 22 // turns most instructions on 32-bit lanes into those on 64-bit lanes
	upper   uint32 = 1 << 30 // makes a widening or narrowing instruction use the upper half
)

// sized returns e for lanes of some size.
func (e encoding) sized(size int) encoding {
	if size == 8 {
		e.opcode |= doubles
	}
	return e
}

// half returns e for the lower or the upper half.
func (e encoding) half(i int) encoding {
	if i == 1 {
		return encoding{e.mnemonic + "2", e.opcode | upper}
	}
	return e
}

func (e encoding) on(registers string) string {
	return fmt.Sprintf("%s %#x %s", e.mnemonic, e.opcode, registers)
}

// of returns the result of e on one or two operands.
func (e encoding) of(b *mach.Builder, args ...*mach.Inst) *mach.Inst {
	return b.Inst(mach.Vector, "rr"[:len(args)], e.on("{d} {0} {1}"[:3+4*len(args)]), args...)
}

// into is like of, for an instruction that also reads its destination.
func (e encoding) into(b *mach.Builder, args ...*mach.Inst) *mach.Inst {
	return b.Inst(mach.Vector, "trr"[:len(args)], e.on("{d} {1} {2}"[:4*len(args)-1]), args...)
}

// Finish implements [mach.ISA].
func (ISA) Finish(line string) string {
	fields := strings.Fields(line)
	if len(fields) == 1 || unicode.IsUpper(rune(line[0])) {
		return line
	}
	word, _ := strconv.ParseUint(fields[1], 0, 32) // decoding checks it
	for i, register := range fields[2:] {
		n, _ := strconv.ParseUint(register[1:], 10, 5)
		word |= n << [...]int{0, 5, 16}[i]
	}
	decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(word)))
	text := arm64asm.GNUSyntax(decoded)
	// Or of a register with itself goes by another name.
	if mnemonic, _, _ := strings.Cut(text, " "); err != nil || mnemonic != fields[0] && fields[0]+mnemonic != "orrmov" {
		panic(fmt.Sprintf("%q is encoded as %q", line, text))
	}
	return fmt.Sprintf("WORD $%#08x // %s", word, text)
}

// Broadcast implements [mach.ISA].
func (ISA) Broadcast(b *mach.Builder, v *mach.Inst) *mach.Inst {
	return b.Inst(mach.Vector, "r", "VDUP {0}, {d}.S4", v)
}

// FirstLane implements [mach.ISA].
func (ISA) FirstLane(b *mach.Builder, v *mach.Inst) *mach.Inst {
	return b.Inst(mach.General, "r", "VMOV {0}.S[0], {d}", v)
}

// Index implements [mach.ISA].
func (ISA) Index(b *mach.Builder, base, index *mach.Inst, stride int) *mach.Inst {
	size := b.Bytes(mach.General, binary.LittleEndian.AppendUint64(nil, uint64(stride)))
	return b.Inst(mach.General, "rrr", "MADD {1}, {0}, {2}, {d}", base, index, size)
}

// Plus implements [mach.ISA].
func (ISA) Plus(b *mach.Builder, v *mach.Inst, n int) *mach.Inst {
	return b.Inst(mach.General, "r", fmt.Sprintf("ADD $%d, {0}, {d}", n), v)
}

// Less implements [mach.ISA].
func (ISA) Less(v, w *mach.Inst) mach.Branch {
	return mach.Branch{Test: &mach.Inst{Text: "CMP {1}, {0}", Modes: "rr", Args: []*mach.Inst{v, w}}, Yes: "BLT", No: "BGE"}
}

// Burn implements [mach.ISA].
func (ISA) Burn(b *mach.Builder, amount, least int, label string) {
	text := fmt.Sprintf("SUBS $%d, R1\n", amount)
	if least != 0 {
		text += fmt.Sprintf("CMP $%d, R1\n", least)
	}
	b.Effect("", text+"BLT "+label)
}

// Move implements [mach.ISA].
func (ISA) Move(class mach.Class, to, from mach.Location) string {
	switch {
	case class == mach.General:
		return fmt.Sprintf("MOVD %v, %v", from, to)
	case to.InMemory():
		return fmt.Sprintf("FMOVQ F%s, %v", from.Register[1:], to)
	case from.InMemory():
		return fmt.Sprintf("FMOVQ %v, F%s", from, to.Register[1:])
	}
	return fmt.Sprintf("VMOV %v.B16, %v.B16", from, to)
}

// Zero implements [mach.ISA].
func (ISA) Zero(class mach.Class, register string) string {
	if class == mach.General {
		return "MOVD ZR, " + register
	}
	return "VMOVI $0, " + register + ".B16"
}

// Jump implements [mach.ISA].
func (ISA) Jump() string { return "B" }
