// Package interp runs a kernel one lane at a time. It is slow and plain, and says
// what a kernel means: the back ends must agree with it, and it with the Go
// function, both before and after a kernel is arranged and expanded.
package interp

import (
	"encoding/binary"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Memory is what a kernel reads and writes.
type Memory interface {
	// Bytes returns some of the array at a place, which the kernel will change if storing.
	Bytes(at ir.Place, offset, size int, storing bool) []byte
}

type vector [ir.MaxLanes]uint64

type machine struct {
	lanes  int
	memory Memory
	values map[*ir.Value]vector
	done   int // rows, before the present block
}

// Run is a call of a kernel. It reports whether the kernel exited.
func Run(kernel []*ir.Value, lanes int, memory Memory) (exited bool) {
	m := &machine{lanes: lanes, memory: memory, values: map[*ir.Value]vector{}}
	return !m.list(kernel)
}

func (m *machine) get(v *ir.Value) vector {
	if v.IsConst() {
		return m.each(func(int) uint64 { return v.Bits })
	}
	return m.values[v]
}

func (m *machine) each(f func(lane int) uint64) (result vector) {
	for lane := range m.lanes {
		result[lane] = f(lane)
	}
	return result
}

func (m *machine) load(t ir.Type, at ir.Place, offset int) uint64 {
	var word [8]byte
	copy(word[:], m.memory.Bytes(at, at.Offset+offset, t.Size(), false))
	return t.Wrap(binary.LittleEndian.Uint64(word[:]))
}

func (m *machine) store(t ir.Type, at ir.Place, offset int, bits uint64) {
	copy(m.memory.Bytes(at, at.Offset+offset, t.Size(), true), binary.LittleEndian.AppendUint64(nil, bits))
}

func header(offset int) ir.Place { return ir.Place{Base: offset, InFrame: true} }

// list runs some instructions, and reports whether it came to their end.
func (m *machine) list(list []*ir.Value) bool {
	for _, v := range list {
		var args [3]vector
		for i, a := range v.Args[:min(len(v.Args), len(args))] {
			args[i] = m.get(a)
		}
		switch some := args[0] != (vector{}); {
		case v.Op == ir.Exit && some, v.Op == ir.Skip && some && !m.list(v.Body):
			return false
		case v.Op == ir.Skip && !some:
			for skipped := range ir.All(v.Body) {
				m.values[skipped] = vector{}
			}
		case v.Op == ir.Rows || v.Op == ir.Loop:
			if !m.loop(v) {
				return false
			}
		case v.Op.IsArithmetic():
			m.values[v] = m.each(func(l int) uint64 {
				return ir.Eval(v.Op, v.Type, v.Args[0].Type, args[0][l], args[1][l], args[2][l])
			})
		case v.Type == ir.Void:
			m.effect(v, args[0])
		case v.Op != ir.Phi:
			m.values[v] = m.each(func(lane int) uint64 { return m.lane(v, args[0], lane) })
		}
	}
	return true
}

func (m *machine) loop(v *ir.Value) bool {
	phis := slices.DeleteFunc(slices.Clone(v.Body), func(p *ir.Value) bool { return p.Op != ir.Phi })
	for round := 0; ; round++ {
		var values []vector
		for _, phi := range phis {
			values = append(values, m.get(phi.Args[min(round, 1)]))
		}
		for i, phi := range phis {
			m.values[phi] = values[i]
		}
		m.values[v] = m.each(func(int) uint64 { return uint64(round) })
		if !m.list(v.Body) {
			return false
		}
		var again bool
		switch {
		case v.Op == ir.Rows:
			m.done += m.lanes << v.Bits
			m.store(ir.I64, header(ir.FrameDone), 0, uint64(m.done))
			again = uint64(m.done) < m.load(ir.I64, header(ir.FrameCount), 0)
		case len(v.Args) > 0:
			again = uint64(round+1) < m.get(v.Args[0])[0]
		default:
			again = m.get(v.Body[len(v.Body)-1].Args[0]) != vector{}
		}
		if !again {
			return true
		}
	}
}

// word returns which row and which word of its run are in a lane of a part.
func (m *machine) word(v *ir.Value, words, lane int) (row, word int) {
	n := int(v.Bits)*m.lanes + lane
	return n / words, n % words
}

// offset returns that of the present block's nth run in memory, less the place's own.
func (m *machine) offset(at ir.Place, n int) int {
	return at.Start(m.lanes) - at.Offset + at.Advance(m.done) + n*at.Stride
}

// lane returns one lane of a value that is not arithmetic. x is its first operand.
func (m *machine) lane(v *ir.Value, x vector, lane int) uint64 {
	at, t := v.Place, v.Type
	switch v.Op {
	case ir.FirstRow:
		return m.load(ir.I64, header(ir.FrameFirst), 0) + uint64(m.done)
	case ir.Row:
		return m.load(ir.I64, header(ir.FrameFirst), 0) + uint64(m.done+lane)
	case ir.Splat:
		return m.load(t, at, int(x[0])*at.Stride)
	case ir.Gather:
		row, word := m.word(v, at.Words, lane)
		return m.load(t, at, int(x[row])+word*t.Size())
	case ir.Load:
		row, word := m.word(v, at.Words, lane)
		return m.load(t, at, m.offset(at, row)+word*t.Size())
	case ir.Reverse:
		return x[m.lanes-1-lane]
	case ir.Weave:
		row, word := m.word(v, len(v.Args), lane)
		return m.get(v.Args[word])[row]
	case ir.Unweave:
		n := lane*len(v.Args) + int(v.Bits)
		return m.get(v.Args[n/m.lanes])[n%m.lanes]
	case ir.Fold:
		total := x[0]
		for _, bits := range x[1:m.lanes] {
			total = ir.Eval(ir.Op(v.Bits), t, t, total, bits, 0)
		}
		return total
	}
	sum := x[0] // of AddLanes
	for lane := range m.lanes {
		for _, term := range v.Args[1:] {
			sum = ir.Eval(ir.Add, t, t, sum, m.get(term)[lane], 0)
		}
	}
	return sum
}

func (m *machine) effect(v *ir.Value, x vector) {
	at, t := v.Place, v.Args[0].Type
	for lane, bits := range x[:m.lanes] {
		switch v.Op {
		case ir.Store:
			row, word := m.word(v, at.Words, lane)
			m.store(t, at, m.offset(at, row)+word*t.Size(), bits)
		case ir.Save:
			m.store(t.Held(), at, lane*at.Stride, bits)
		case ir.Mark:
			row := m.done + lane + int(v.Bits)
			m.store(ir.U8, at, row/8, m.load(ir.U8, at, row/8)|bits<<(row%8))
		}
	}
}
