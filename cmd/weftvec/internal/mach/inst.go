// Package mach turns a kernel into assembly for any instruction set that
// implements [ISA]. It splits each value into registers, chooses instructions
// through the ISA, and allocates the registers.
package mach

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A Class is a kind of register.
type Class uint8

// The classes. An instruction of class None has an effect, and no result.
const (
	None Class = iota
	General
	Vector
	Mask // only where masks have registers of their own
	classes
)

// An Inst is a machine instruction, or a few, in SSA form, and also its result.
type Inst struct {
	Class Class
	// Text is assembly in which {d} stands for the result, and {0}, {1}, ... for
	// the operands. {0:X} is the register with X for its first letter, and {0+8}
	// is 8 bytes into an operand in memory. {exit} and {pause} are where to go to
	// return true and false.
	Text string
	Args []*Inst
	// Modes has a letter for each operand: r for a register, s for memory, m for
	// either, and t for the register that is to hold the result.
	Modes string

	// Data is set for a constant.
	Data []byte

	kind   kind
	home   *Location // where a constant, or a field of the frame, always is
	body   []*Inst
	branch Branch    // of a skip or loop
	cause  *ir.Value // what it is part of
	depth  int
	id     int
}

type kind uint8

const (
	plain kind = iota
	phi        // Args[0], then Args[1] of the round before
	skip       // body, if the branch's test holds; otherwise its results are zero
	loop       // body, and again while the branch's test holds
)

// Splat returns the number that a constant has in all lanes of some size.
func (in *Inst) Splat(size int) (bits uint64, ok bool) {
	if len(in.Data) < size || !slices.Equal(in.Data[size:], in.Data[:len(in.Data)-size]) {
		return 0, false
	}
	return binary.LittleEndian.Uint64(append(slices.Clone(in.Data[:size]), 0, 0, 0, 0, 0, 0, 0)), true
}

// IsZero reports whether in is a constant with no bit set.
func (in *Inst) IsZero() bool {
	bits, ok := in.Splat(1)
	return ok && bits == 0
}

// A Branch is a test, and the jumps that are taken if it holds and if it fails.
type Branch struct {
	Test    *Inst
	Yes, No string // each lacks only its label
}

// A Location is a register or, if Register is empty, Symbol+Offset(Base).
type Location struct {
	Register     string
	Symbol, Base string
	Offset       int
}

// InMemory reports whether l is not a register.
func (l Location) InMemory() bool { return l.Register == "" }

func (l Location) String() string {
	switch {
	case !l.InMemory():
		return l.Register
	case l.Symbol != "":
		return fmt.Sprintf("%s+%d(%s)", l.Symbol, l.Offset, l.Base)
	}
	return fmt.Sprintf("%d(%s)", l.Offset, l.Base)
}

// A Pool holds the constants of the kernels in one file.
type Pool struct {
	Data    []byte
	offsets map[string]int
}

// PoolSymbol names the pool in assembly.
const PoolSymbol = "constants<>"

func (p *Pool) offset(data []byte) int {
	if p.offsets == nil {
		p.offsets = map[string]int{}
	}
	offset, ok := p.offsets[string(data)]
	if !ok {
		for len(p.Data)%len(data) != 0 {
			p.Data = append(p.Data, 0)
		}
		offset = len(p.Data)
		p.Data = append(p.Data, data...)
		p.offsets[string(data)] = offset
	}
	return offset
}

// A Builder appends instructions. It reuses an equal one that is in scope, and
// puts one that depends on no row before the loop over rows.
type Builder struct {
	machine *Machine
	lists   []*[]*Inst
	known   []map[string]*Inst
	count   int
	cause   *ir.Value
}

// Inst returns the result of an instruction that has no effect.
func (b *Builder) Inst(class Class, modes, text string, args ...*Inst) *Inst {
	key, depth := []byte(text), 0
	for _, a := range args {
		key = strconv.AppendInt(append(key, ' '), int64(a.id), 10)
		depth = max(depth, a.depth)
	}
	for _, known := range b.known {
		if in := known[string(key)]; in != nil {
			return in
		}
	}
	if depth > 0 {
		depth = len(b.lists) - 1
	}
	in := b.add(&Inst{Class: class, Text: text, Modes: modes, Args: args}, depth)
	b.known[depth][string(key)] = in
	return in
}

// Effect appends an instruction that has no result.
func (b *Builder) Effect(modes, text string, args ...*Inst) {
	b.add(&Inst{Text: text, Modes: modes, Args: args}, len(b.lists)-1)
}

func (b *Builder) add(in *Inst, depth int) *Inst {
	b.count++
	in.id, in.depth, in.cause = b.count, depth, b.cause
	*b.lists[depth] = append(*b.lists[depth], in)
	return in
}

// resident returns a value that needs no instruction, because it is somewhere already.
func (b *Builder) resident(key string, in *Inst) *Inst {
	key = fmt.Sprint(in.Class, key)
	if b.known[0][key] == nil {
		b.count++
		in.id = b.count
		b.known[0][key] = in
	}
	return b.known[0][key]
}

// Bytes returns a constant.
func (b *Builder) Bytes(class Class, data []byte) *Inst {
	return b.resident("="+string(data), &Inst{Class: class, Data: data})
}

// Lanes returns a constant vector, given its lanes of some size.
func (b *Builder) Lanes(size int, lane func(i int) uint64) *Inst {
	var data []byte
	for i := range 4 * b.machine.Lanes / size {
		data = binary.LittleEndian.AppendUint64(data, lane(i))[:len(data)+size]
	}
	return b.Bytes(Vector, data)
}

// Const returns a vector with the same bits in all lanes of some size.
func (b *Builder) Const(size int, bits uint64) *Inst {
	return b.Lanes(size, func(int) uint64 { return bits })
}

// field returns an int64 or pointer in the frame.
func (b *Builder) field(offset int) *Inst {
	return b.resident(fmt.Sprint("field ", offset), &Inst{Class: General, home: &Location{Base: b.machine.Frame, Offset: offset}})
}

// frame returns the address of the frame.
func (b *Builder) frame() *Inst {
	return b.resident("frame", &Inst{Class: General, home: &Location{Register: b.machine.Frame}})
}

// region appends a skip or loop. build fills its body, and returns its branch.
func (b *Builder) region(k kind, build func() Branch) {
	in := &Inst{kind: k}
	b.lists = append(b.lists, &in.body)
	b.known = append(b.known, map[string]*Inst{})
	in.branch = build()
	b.lists, b.known = b.lists[:len(b.lists)-1], b.known[:len(b.known)-1]
	b.add(in, len(b.lists)-1)
}

// phi appends a value that goes round a loop. Its second operand is yet to come.
func (b *Builder) phi(first *Inst) *Inst {
	return b.add(&Inst{kind: phi, Class: first.Class, Args: []*Inst{first}}, len(b.lists)-1)
}

// sweep removes the instructions whose results are not needed.
func sweep(list []*Inst) []*Inst {
	live := map[*Inst]bool{}
	var work []*Inst
	each(list, func(in *Inst) {
		if in.Class == None {
			work = append(work, in)
		}
	})
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		if !live[in] {
			live[in] = true
			work = append(work, in.Args...)
			if test := in.branch.Test; test != nil {
				work = append(work, test.Args...)
			}
		}
	}
	dead := func(in *Inst) bool { return !live[in] }
	each(list, func(in *Inst) { in.body = slices.DeleteFunc(in.body, dead) })
	return slices.DeleteFunc(list, dead)
}

// each visits the instructions of a list and of the regions in it, in order.
func each(list []*Inst, visit func(*Inst)) {
	for _, in := range list {
		visit(in)
		each(in.body, visit)
	}
}
