// Package ir is the intermediate representation that weftvec's stages share.
//
// It has two dialects with the same arithmetic. A function is the user's code
// with every call inlined and every struct taken apart into numbers: it runs row
// by row, and has variables and branches. A kernel is one of its loops with a
// lane for each row: it is in SSA form, and its only control flow is to repeat
// or skip a region for all lanes at once.
package ir

import (
	"go/token"
	"iter"
)

// A Value is an instruction and its result.
type Value struct {
	Op   Op
	Type Type
	Args []*Value
	Bits uint64 // a constant in canonical form, or the number of a part or word
	Pos  token.Pos

	Body, Else []*Value

	// In functions only.
	Var    *Var
	Mem    *Memory
	Addr   *Addr
	Fields []Addr
	Target *Value
	Code   Code

	// In kernels only.
	Place   Place
	Uniform bool // all lanes are known to be equal

	bounds Interval
	scope  *scope // nil for a constant, which belongs everywhere
}

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == Const }

// Is reports whether v is the constant with the given bits, cut to v's type.
func (v *Value) Is(bits uint64) bool { return v.Op == Const && v.Bits == v.Type.Wrap(bits) }

// AllOnes is true, or an integer with every bit set.
const AllOnes = ^uint64(0)

// Invariant reports whether a value of a kernel is computed once, before the first row.
func (v *Value) Invariant() bool { return v.scope == nil || v.scope.parent == nil }

// Region returns the instruction in whose body v is, or nil.
func (v *Value) Region() *Value {
	if v.scope == nil {
		return nil
	}
	return v.scope.region
}

// Within reports whether v is in the body of region, at any depth.
func (v *Value) Within(region *Value) bool {
	for s := v.scope; s != nil; s = s.parent {
		if s.region == region {
			return true
		}
	}
	return false
}

// All yields the instructions of a list and of the regions in it, in order.
func All(list []*Value) iter.Seq[*Value] {
	return func(yield func(*Value) bool) { walk(list, yield) }
}

func walk(list []*Value, yield func(*Value) bool) bool {
	for _, v := range list {
		if !yield(v) || !walk(v.Body, yield) || !walk(v.Else, yield) {
			return false
		}
	}
	return true
}

// A Place is memory as a kernel sees it: a run of words in each row of an array.
//
// The runs of a block's rows, laid end to end, fill as many vectors as a run has
// words. These are the place's parts. With four lanes and three words:
//
//	part 0: x0 y0 z0 x1    part 1: y1 z1 x2 y2    part 2: z2 x3 y3 z3
//
// A word is as large as the type that is loaded or stored. With one word, the
// only part has a row in each lane.
type Place struct {
	// Base is where the frame holds the array's address. If InFrame, it is where
	// the array itself begins. An array of rows begins with the call's first.
	Base    int
	InFrame bool
	Stride  int // bytes from row to row
	Offset  int // bytes from the start of a row to the run
	Words   int
	// Down is set if each block is before the last in memory. The call's first row is
	// then the last of its block there, so the words are in the reverse of the rows' order.
	Down bool
}

// Advance returns the bytes from one block to the block so many rows later.
func (p Place) Advance(rows int) int {
	if p.Down {
		return -rows * p.Stride
	}
	return rows * p.Stride
}

// Start returns the bytes from the array's address to the lowest run of the first block.
func (p Place) Start(lanes int) int { return p.Offset + min(p.Advance(lanes-1), 0) }

// A kernel's one argument is its frame. These are the offsets of the int64
// fields with which every frame begins.
const (
	FrameFirst = 8 * iota // the number of the first row
	FrameCount            // how many rows to do: some whole blocks
	FrameDone             // how many have been done; the kernel sets it
	FrameLanes            // which instruction set to use
	FrameHeader
)

// MaxLanes is the most rows that a block has on any processor.
const MaxLanes = 16

// MaxRows bounds row numbers, and the bytes of a table, so that 32 bits hold them.
const MaxRows = 1 << 30

// Fuel is roughly how many instructions a call of a kernel may spend in inner
// loops. When it runs out the kernel exits, so no Loop has that many rounds.
const Fuel = 1 << 26
