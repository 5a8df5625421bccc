package mach

import (
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Code is a kernel's assembly, without the entry and the returns. It expects the
// machine's Frame and Spills to be set, and ends by jumping to the label pause,
// or to exit.
type Code struct {
	Lines []string
	// Paired, if set, is the same for an even number of blocks, two at a time.
	Paired *Code
	Spills int // how many values went to the stack
	Stack  int // and the bytes that they take
	// Cost estimates the time of a block, in simple instructions.
	Cost float64
	// Least is the same if all that can be skipped is, and inner loops have one round.
	Least float64
	// Costs divides Cost among the kernel's instructions. nil stands for spilling.
	Costs map[*ir.Value]float64
}

// Compile translates a kernel that has been arranged and expanded for an
// instruction set. Its constants go to pool.
func Compile(isa ISA, kernel []*ir.Value, pool *Pool) Code {
	list, machine := selectInsts(isa, kernel), isa.Machine()
	a := &allocator{
		liveness: analyse(list),
		isa:      isa,
		machine:  machine,
		pool:     pool,
		prefix:   strings.ToLower(strings.ReplaceAll(machine.Name, "-", "")),
		blanks:   map[*Inst]blank{},
		slots:    map[*Inst]Location{},
		costs:    map[*ir.Value]float64{},
		hints:    map[*Inst]int{},
	}
	if slices.ContainsFunc(kernel, func(v *ir.Value) bool { return v.Op == ir.Rows && v.Bits != 0 }) {
		a.prefix += "_paired"
	}
	for class, registers := range machine.Registers {
		a.held[class] = make([]*Inst, len(registers))
	}
	a.list(list)
	a.emit(isa.Jump() + " pause")

	code := Code{Spills: len(a.slots), Stack: len(a.slots) * 4 * machine.Lanes, Cost: a.cost, Least: a.least, Costs: a.costs}
	for _, text := range append(a.lines, a.cold...) {
		for line := range strings.Lines(text) {
			code.Lines = append(code.Lines, isa.Finish(strings.TrimSpace(line)))
		}
	}
	return code
}

// costOf estimates the time of some lines. Most instructions take about the same.
// Moving one lane takes more, and the unit that divides works through the lanes.
func costOf(text string, lanes int) (cost float64) {
	for line := range strings.Lines(strings.ToUpper(text)) {
		mnemonic, _, _ := strings.Cut(line, " ")
		has := func(part string) bool { return strings.Contains(mnemonic, part) }
		switch {
		case has("DIV") || has("SQRT"):
			cost += float64(1 + lanes)
		case has("F128") && strings.Contains(line, "("): // a load or store of half a register
			cost++
		case has("EXTR") || has("VST1") || has("MOVHPS"):
			cost += 3
		case has("INS") || has("VLD1"):
			cost += 2
		default:
			cost++
		}
	}
	return cost
}
