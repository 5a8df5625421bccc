package mach

import "github.com/weft/weft/cmd/weftvec/internal/ir"

// A Machine describes an instruction set's registers.
type Machine struct {
	Name  string // as people write it
	Arch  string // as GOARCH has it
	Lanes int    // of 32 bits in a vector

	Masks     Class             // of the registers that hold masks
	Registers [classes][]string // those that may be allocated
	Scratch   [classes]string   // for moves, and within an Inst

	Frame  string   // the register that points to the frame
	Spills string   // and the one that points to the spilled values
	Pool   Location // of the first constant

	// Halves, if set, shuffles both halves of a register alike, each as a vector of its
	// own. It is for instruction sets in which that is quicker than shuffling the whole.
	Halves Shuffler
}

// An Address is Base + Offset, plus one lane of Offsets if that is set.
type Address struct {
	Base    *Inst
	Offset  int
	Offsets *Inst
	Lane    int
}

// A Shuffler moves lanes of some size about.
type Shuffler interface {
	// Unzip returns the even or the odd lanes of x and then y.
	Unzip(b *Builder, size int, x, y *Inst, odd int) *Inst
	// Zip alternates the lanes of the lower or the upper halves of x and y.
	Zip(b *Builder, size int, x, y *Inst, upper int) *Inst
	// Permute returns the given lanes of x.
	Permute(b *Builder, size int, x *Inst, from []int) *Inst
	// Blend returns x, with the lanes of y for which a bit is set.
	Blend(b *Builder, size int, x, y *Inst, lanes uint) *Inst
}

// An ISA is a back end. Its methods deal in single registers, and in types of 32
// or 64 bits. A size is that of a lane in bytes, unless a comment says otherwise.
type ISA interface {
	Machine() *Machine
	// Has is as package expand describes it.
	Has(op ir.Op, t, from ir.Type) bool

	// Op does arithmetic on operands of type t, other than conversions and Not.
	// Masks have the type Bool, and lanes of the size of what was compared.
	Op(b *Builder, op ir.Op, t ir.Type, args ...*Inst) *Inst
	// Convert converts to or from a float, or widens an integer. A type of 64
	// bits takes two registers.
	Convert(b *Builder, to, from ir.Type, x []*Inst) []*Inst
	// AddLane adds the float at an offset in x to the first lane of sum.
	AddLane(b *Builder, t ir.Type, sum, x *Inst, offset int) *Inst

	// True returns the mask of all lanes.
	True(b *Builder) *Inst
	// Resize turns one mask of 32-bit lanes into two of 64-bit lanes, or back.
	Resize(b *Builder, mask []*Inst) []*Inst
	// Any tests whether a mask has any lane.
	Any(size int, mask *Inst) Branch
	// Mark sets bits of the array at an offset in the frame, from bit row on.
	Mark(b *Builder, offset int, row, mask *Inst)

	Shuffler

	// Load fills a vector from adjacent words of some size. Those of 1 or 2 bytes
	// are zero-extended to 4, and Store cuts them down again.
	Load(b *Builder, size int, from Address) *Inst
	Store(b *Builder, size int, to Address, x *Inst)
	// LoadPieces and StorePieces are the same for pieces of up to 16 bytes, each at its own address.
	LoadPieces(b *Builder, size int, from []Address) *Inst
	StorePieces(b *Builder, size int, to []Address, x *Inst)
	// LoadSplat loads one word into all lanes.
	LoadSplat(b *Builder, size int, from Address) *Inst

	// Broadcast and FirstLane move 32 bits from and to a general register.
	Broadcast(b *Builder, x *Inst) *Inst
	FirstLane(b *Builder, x *Inst) *Inst
	// Index returns base + index*stride, and Plus x + n.
	Index(b *Builder, base, index *Inst, stride int) *Inst
	Plus(b *Builder, x *Inst, n int) *Inst
	// Less tests whether x < y.
	Less(x, y *Inst) Branch
	// Burn takes some fuel, and jumps to a label if less than least is left.
	Burn(b *Builder, fuel, least int, label string)

	// Move copies a value. At most one side is in memory.
	Move(class Class, to, from Location) string
	// Zero clears a register.
	Zero(class Class, register string) string
	// Jump returns an unconditional jump that lacks only its label.
	Jump() string
	// Finish returns the line of Go assembly for a line of an Inst's text.
	Finish(line string) string
}
