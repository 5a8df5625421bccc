package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

// access completes an instruction in which @ stands for an address. Its other
// operands are in registers.
func access(text string, at mach.Address, args []*mach.Inst) (modes, full string, all []*mach.Inst) {
	n := len(args)
	modes = strings.Repeat("r", n+1)
	all = append(slices.Clip(args), at.Base)
	operand := fmt.Sprintf("%d({%d})", at.Offset, n)
	if at.Offsets != nil {
		text = fmt.Sprintf("MOVL {%d+%d}, CX\n", n+1, 4*at.Lane) + text
		modes += "s"
		operand += "(CX*1)"
		all = append(all, at.Offsets)
	}
	return modes, strings.Replace(text, "@", operand, 1), all
}

func load(b *mach.Builder, text string, from mach.Address, args ...*mach.Inst) *mach.Inst {
	modes, text, args := access(text, from, args)
	return b.Inst(mach.Vector, modes, text, args...)
}

func store(b *mach.Builder, text string, to mach.Address, v *mach.Inst) {
	modes, text, args := access(text, to, []*mach.Inst{v})
	b.Effect(modes, text, args...)
}

// letters name the sizes of integers in mnemonics.
var letters = map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}

// firstPiece moves some bytes to or from the start of a vector.
var firstPiece = map[int]string{4: "VMOVSS", 8: "VMOVSD", 16: "VMOVUPS"}

// Load implements [mach.ISA].
func (*ISA) Load(b *mach.Builder, size int, from mach.Address) *mach.Inst {
	if size < 4 {
		return load(b, "VPMOVZX"+letters[size]+"D @, {d}", from)
	}
	return load(b, "VMOVUPS @, {d}", from)
}

// Store implements [mach.ISA].
func (x *ISA) Store(b *mach.Builder, size int, to mach.Address, v *mach.Inst) {
	switch {
	case size >= 4:
		store(b, "VMOVUPS {0}, @", to, v)
	case x.evex:
		store(b, "VPMOVD"+letters[size]+" {0}, @", to, v)
	default:
		// Pack each half into its own first bytes, then bring the two together.
		packed := binary(b, "VPSHUFB", v, b.Lanes(1, func(i int) uint64 { return uint64(i/size%4*4 + i%size) }))
		packed = x.Permute(b, 4, packed, map[int][]int{1: {0, 4, 0, 0, 0, 0, 0, 0}, 2: {0, 1, 4, 5, 0, 0, 0, 0}}[size])
		store(b, map[int]string{1: "VMOVQ", 2: "VMOVUPS"}[size]+" {0:X}, @", to, packed)
	}
}

// LoadSplat implements [mach.ISA].
func (*ISA) LoadSplat(b *mach.Builder, size int, from mach.Address) *mach.Inst {
	if size < 4 {
		return load(b, "MOV"+letters[size]+"LZX @, AX\nVMOVD AX, {d:X}\nVPBROADCASTD {d:X}, {d}", from)
	}
	return load(b, "VBROADCASTS"+suffix(floatOf(size))[1:]+" @, {d}", from)
}

// LoadPieces implements [mach.ISA]. It fills 16 bytes at a time with plain loads.
// The gather instructions are no faster, and on many processors much slower.
func (x *ISA) LoadPieces(b *mach.Builder, size int, from []mach.Address) (v *mach.Inst) {
	slot := max(size, 4)
	for i, pieces := range slices.Collect(slices.Chunk(from, 16/slot)) {
		insert := fmt.Sprintf("%s $%d,", x.either("VINSERTF128", "VINSERTF32X4"), i)
		if size == 16 && i > 0 {
			v = load(b, insert+" @, {0}, {d}", pieces[0], v)
			continue
		}
		quarter := b.Const(4, 0)
		for j, at := range pieces {
			if j == 0 && size >= 4 {
				quarter = load(b, firstPiece[size]+" @, {d:X}", at)
			} else {
				quarter = load(b, fmt.Sprintf("VPINSR%s $%d, @, {0:X}, {d:X}", letters[size], j*slot/size), at, quarter)
			}
		}
		if i > 0 {
			quarter = b.Inst(mach.Vector, "rm", insert+" {1:X}, {0}, {d}", v, quarter)
		}
		v = quarter
	}
	return v
}

// StorePieces implements [mach.ISA].
func (x *ISA) StorePieces(b *mach.Builder, size int, to []mach.Address, v *mach.Inst) {
	slot := max(size, 4)
	for i, pieces := range slices.Collect(slices.Chunk(to, 16/slot)) {
		extract, quarter := fmt.Sprintf("%s $%d, {0},", x.either("VEXTRACTF128", "VEXTRACTF32X4"), i), v
		if size == 16 && i > 0 && !x.evex {
			store(b, extract+" @", pieces[0], v)
			continue
		}
		if i > 0 {
			quarter = b.Inst(mach.Vector, "r", extract+" {d:X}", v)
		}
		for j, at := range pieces {
			switch {
			case j == 0 && size >= 4:
				store(b, firstPiece[size]+" {0:X}, @", at, quarter)
			case size == 8:
				store(b, "VMOVHPS {0:X}, @", at, quarter)
			default:
				store(b, fmt.Sprintf("VPEXTR%s $%d, {0:X}, @", letters[size], j*slot/size), at, quarter)
			}
		}
	}
}
