package neon

import (
	"fmt"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mach"
)

var (
	uzp   = [2]encoding{{"uzp1", 0x4e801800}, {"uzp2", 0x4e805800}}
	zip   = [2]encoding{{"zip1", 0x4e803800}, {"zip2", 0x4e807800}}
	tbl   = encoding{"tbl", 0x4e000000}
	umaxp = encoding{"umaxp", 0x6ea0a400}
	addv  = encoding{"addv", 0x4eb1b800}

	widenBytes  = encoding{"uxtl", 0x2f08a400}
	widenHalves = encoding{"uxtl", 0x2f10a400}
)

// letters name the sizes of lanes and loads.
var letters = map[int]string{1: "B", 2: "H", 4: "S", 8: "D", 16: "Q"}

// True implements [mach.ISA].
func (ISA) True(b *mach.Builder) *mach.Inst { return b.Const(4, ir.AllOnes) }

// Resize implements [mach.ISA].
func (n ISA) Resize(b *mach.Builder, mask []*mach.Inst) []*mach.Inst {
	if len(mask) == 1 {
		return n.Convert(b, ir.I64, ir.I32, mask)
	}
	return []*mach.Inst{n.Unzip(b, 4, mask[0], mask[1], 0)}
}

// Any implements [mach.ISA].
func (ISA) Any(_ int, mask *mach.Inst) mach.Branch {
	test := &mach.Inst{Text: umaxp.on("V31 {0} {0}") + "\nFMOVD F31, R4", Modes: "r", Args: []*mach.Inst{mask}}
	return mach.Branch{Test: test, Yes: "CBNZ R4,", No: "CBZ R4,"}
}

// Mark implements [mach.ISA].
func (n ISA) Mark(b *mach.Builder, offset int, row, mask *mach.Inst) {
	weights := b.Lanes(4, func(lane int) uint64 { return 1 << lane })
	bits := n.FirstLane(b, addv.of(b, n.Op(b, ir.And, ir.U32, mask, weights)))
	b.Effect("rr", fmt.Sprintf(`LSR $6, {0}, R4
		ADD R4<<3, R0, R4
		MOVD %[1]d(R4), R5
		ORR {1}, R5
		MOVD R5, %[1]d(R4)`, offset), row, b.Inst(mach.General, "rr", "LSL {0}, {1}, {d}", row, bits))
}

// Unzip implements [mach.ISA].
func (ISA) Unzip(b *mach.Builder, size int, v, w *mach.Inst, odd int) *mach.Inst {
	return uzp[odd].sized(size).of(b, v, w)
}

// Zip implements [mach.ISA].
func (ISA) Zip(b *mach.Builder, size int, v, w *mach.Inst, upper int) *mach.Inst {
	return zip[upper].sized(size).of(b, v, w)
}

// Permute implements [mach.ISA].
func (ISA) Permute(b *mach.Builder, size int, v *mach.Inst, from []int) *mach.Inst {
	return tbl.of(b, v, b.Lanes(1, func(i int) uint64 { return uint64(from[i/size]*size + i%size) }))
}

// Blend implements [mach.ISA].
func (ISA) Blend(b *mach.Builder, size int, v, w *mach.Inst, lanes uint) *mach.Inst {
	return bit.into(b, v, w, b.Lanes(size, func(lane int) uint64 { return -uint64(lanes >> lane & 1) }))
}

// access completes an instruction in which @ stands for an address. Those on
// single lanes, whose mnemonics begin with V, take no offset.
func access(modes, text string, at mach.Address, args []*mach.Inst) (allModes, full string, all []*mach.Inst) {
	base, before := fmt.Sprintf("{%d}", len(args)), ""
	modes += "r"
	args = append(args, at.Base)
	if at.Offsets != nil {
		before = fmt.Sprintf("MOVWU {%d+%d}, R5\nADD %s, R5\n", len(args), 4*at.Lane, base)
		base = "R5"
		modes += "s"
		args = append(args, at.Offsets)
	}
	operand := fmt.Sprintf("%d(%s)", at.Offset, base)
	if text[0] == 'V' {
		before += fmt.Sprintf("ADD $%d, %s, R5\n", at.Offset, base)
		operand = "(R5)"
	}
	return modes, before + strings.Replace(text, "@", operand, 1), args
}

func load(b *mach.Builder, modes, text string, from mach.Address, args ...*mach.Inst) *mach.Inst {
	modes, text, args = access(modes, text, from, args)
	return b.Inst(mach.Vector, modes, text, args...)
}

func store(b *mach.Builder, text string, to mach.Address, v *mach.Inst) {
	modes, text, args := access("r", text, to, []*mach.Inst{v})
	b.Effect(modes, text, args...)
}

// Load implements [mach.ISA].
func (ISA) Load(b *mach.Builder, size int, from mach.Address) *mach.Inst {
	v := load(b, "", "FMOV"+letters[4*min(size, 4)]+" @, {d:F}", from)
	if size == 1 {
		v = widenBytes.of(b, v)
	}
	if size <= 2 {
		v = widenHalves.of(b, v)
	}
	return v
}

// Store implements [mach.ISA].
func (ISA) Store(b *mach.Builder, size int, to mach.Address, v *mach.Inst) {
	if size <= 2 {
		v = xtn.wider(1).of(b, v)
	}
	if size == 1 {
		v = xtn.of(b, v)
	}
	store(b, "FMOV"+letters[4*min(size, 4)]+" {0:F}, @", to, v)
}

// LoadSplat implements [mach.ISA].
func (ISA) LoadSplat(b *mach.Builder, size int, from mach.Address) *mach.Inst {
	if size < 4 {
		return load(b, "", "MOV"+letters[size]+"U @, R4\nVDUP R4, {d}.S4", from)
	}
	return load(b, "", fmt.Sprintf("VLD1R @, [{d}.%s%d]", letters[size], 16/size), from)
}

// LoadPieces implements [mach.ISA].
func (ISA) LoadPieces(b *mach.Builder, size int, from []mach.Address) *mach.Inst {
	v := b.Const(4, 0)
	for i, at := range from {
		if i == 0 && size >= 4 {
			v = load(b, "", "FMOV"+letters[size]+" @, {d:F}", at)
		} else {
			v = load(b, "t", fmt.Sprintf("VLD1 @, {d}.%s[%d]", letters[size], i*max(size, 4)/size), at, v)
		}
	}
	return v
}

// StorePieces implements [mach.ISA].
func (ISA) StorePieces(b *mach.Builder, size int, to []mach.Address, v *mach.Inst) {
	for i, at := range to {
		if i == 0 && size >= 4 {
			store(b, "FMOV"+letters[size]+" {0:F}, @", at, v)
		} else {
			store(b, fmt.Sprintf("VST1 {0}.%s[%d], @", letters[size], i*max(size, 4)/size), at, v)
		}
	}
}
