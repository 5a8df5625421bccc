package x86

import (
	"fmt"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

// True implements [mach.ISA].
func (x *ISA) True(b *mach.Builder) *mach.Inst {
	if x.evex {
		return b.Bytes(mach.Mask, []byte{0xff, 0xff})
	}
	return b.Const(4, ir.AllOnes)
}

// Resize implements [mach.ISA]. Of a register for eight lanes, the upper bits mean nothing.
func (x *ISA) Resize(b *mach.Builder, mask []*mach.Inst) []*mach.Inst {
	switch {
	case x.evex && len(mask) == 1:
		return []*mach.Inst{mask[0], b.Inst(mach.Mask, "r", "KSHIFTRW $8, {0}, {d}", mask[0])}
	case x.evex:
		return []*mach.Inst{b.Inst(mach.Mask, "rr", "KUNPCKBW {0}, {1}, {d}", mask...)}
	case len(mask) == 1:
		return x.Convert(b, ir.I64, ir.I32, mask)
	}
	return []*mach.Inst{x.Unzip(b, 4, mask[0], mask[1], 0)}
}

// Any implements [mach.ISA].
func (x *ISA) Any(size int, mask *mach.Inst) mach.Branch {
	test := x.either("VTESTPS", map[int]string{4: "KORTESTW", 8: "KORTESTB"}[size])
	return mach.Branch{Test: &mach.Inst{Text: test + " {0}, {0}", Modes: "r", Args: []*mach.Inst{mask}}, Yes: "JNE", No: "JEQ"}
}

// Mark implements [mach.ISA].
func (x *ISA) Mark(b *mach.Builder, offset int, row, mask *mach.Inst) {
	b.Effect("rr", x.either("VMOVMSKPS", "KMOVW")+fmt.Sprintf(` {1}, AX
		SHLXQ {0}, AX, AX
		MOVQ {0}, CX
		SHRQ $6, CX
		ORQ AX, %d(DI)(CX*8)`, offset), row, mask)
}

// permute2 picks any lanes of two vectors, which takes AVX-512.
func permute2(b *mach.Builder, size int, v, w *mach.Inst, from func(lane int) int) *mach.Inst {
	indices := b.Lanes(size, func(lane int) uint64 { return uint64(from(lane)) })
	return b.Inst(mach.Vector, "tmr", "VPERMT2"+suffix(floatOf(size))+" {1}, {2}, {d}", v, w, indices)
}

// swapMiddle exchanges the second and third quarters of a vector. It makes up for
// AVX2's shuffles of two vectors, which work on each half by itself.
func swapMiddle(b *mach.Builder, v *mach.Inst) *mach.Inst {
	if _, uniform := v.Splat(8); uniform {
		return v
	}
	return unary(b, "VPERMPD $0xd8,", v)
}

// Unzip implements [mach.ISA].
func (x *ISA) Unzip(b *mach.Builder, size int, v, w *mach.Inst, odd int) *mach.Inst {
	if x.evex {
		return permute2(b, size, v, w, func(lane int) int { return 2*lane + odd })
	}
	return swapMiddle(b, halves{}.Unzip(b, size, v, w, odd))
}

// Zip implements [mach.ISA].
func (x *ISA) Zip(b *mach.Builder, size int, v, w *mach.Inst, upper int) *mach.Inst {
	if lanes := 64 / size; x.evex {
		return permute2(b, size, v, w, func(lane int) int { return lane%2*lanes + upper*lanes/2 + lane/2 })
	}
	return halves{}.Zip(b, size, swapMiddle(b, v), swapMiddle(b, w), upper)
}

// Permute implements [mach.ISA].
func (x *ISA) Permute(b *mach.Builder, size int, v *mach.Inst, from []int) *mach.Inst {
	if !x.evex && size == 8 {
		return unary(b, fmt.Sprintf("VPERMPD $%#02x,", from[0]|from[1]<<2|from[2]<<4|from[3]<<6), v)
	}
	return binary(b, "VPERM"+suffix(floatOf(size)), b.Lanes(size, func(lane int) uint64 { return uint64(from[lane]) }), v)
}

// Blend implements [mach.ISA].
func (x *ISA) Blend(b *mach.Builder, size int, v, w *mach.Inst, lanes uint) *mach.Inst {
	if x.evex {
		return x.choose(b, size, b.Bytes(mach.Mask, []byte{byte(lanes), byte(lanes >> 8)}), w, v)
	}
	return blend(b, size, v, w, lanes)
}

func blend(b *mach.Builder, size int, v, w *mach.Inst, lanes uint) *mach.Inst {
	return binary(b, fmt.Sprintf("VBLEND%s $%#02x,", suffix(floatOf(size)), byte(lanes)), v, w)
}

// halves is the [mach.Shuffler] for the halves of AVX2's registers.
type halves struct{}

func (h halves) Unzip(b *mach.Builder, size int, v, w *mach.Inst, odd int) *mach.Inst {
	if size == 8 {
		return h.Zip(b, size, v, w, odd) // of two lanes, the odd one is the upper
	}
	return binary(b, [2]string{"VSHUFPS $0x88,", "VSHUFPS $0xdd,"}[odd], v, w)
}

func (halves) Zip(b *mach.Builder, size int, v, w *mach.Inst, upper int) *mach.Inst {
	return binary(b, [2]string{"VUNPCKL", "VUNPCKH"}[upper]+suffix(floatOf(size)), v, w)
}

func (halves) Permute(b *mach.Builder, size int, v *mach.Inst, from []int) *mach.Inst {
	choices, per := 0, size/4
	for word := range 4 {
		choices |= (from[word/per]*per + word%per) << (2 * word)
	}
	return unary(b, fmt.Sprintf("VPSHUFD $%#02x,", choices), v)
}

func (halves) Blend(b *mach.Builder, size int, v, w *mach.Inst, lanes uint) *mach.Inst {
	return blend(b, size, v, w, lanes|lanes<<(16/size))
}
