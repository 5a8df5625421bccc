package mach

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Sorting the words of runs into lanes is a transposition. While a run has an
// even number of words, unzipping neighbouring registers splits the problem in
// two. With an odd number, the rows' copies of one word all fall in different
// lanes, so blends collect them, and one permutation puts them in order:
//
//	x0 y0 z0 x1 | y1 z1 x2 y2 | z2 x3 y3 z3   =>   x0 x3 x2 x1   =>   x0 x1 x2 x3
//
// Weaving is the same backwards. The builder shares the common steps of the words.

// Where shuffles across the halves of a register are slow, the loads and stores
// do that work. Each register of a run is split: its lower half is of the first
// rows, and its upper half of the last. The halves are then transposed side by side:
//
//	x0 y0 x1 y1 : x4 y4 x5 y5 | x2 y2 x3 y3 : x6 y6 x7 y7   =>   x0 x1 x2 x3 : x4 x5 x6 x7

// splits reports whether a load or store of the type t can be of split registers.
func (s *selector) splits(v *ir.Value, t ir.Type) bool {
	return s.machine.Halves != nil && v.Place.Words > 1 && t.Size() >= 4
}

// splitRegister returns the pieces of split register i of a part, and their size.
func (s *selector) splitRegister(v *ir.Value, t ir.Type, i int) (size int, pieces []Address) {
	n, half := v.Place.Words, s.machine.Lanes/width(t)/2
	register := int(v.Bits)*width(t) + i
	lower := register/n*2*n + register%n
	size = n * t.Size()
	if adjacent(v, t) {
		size = half * t.Size()
	}
	return size, append(s.addresses(v, t, lower*half, half), s.addresses(v, t, (lower+n)*half, half)...)
}

func (s *selector) whole(t ir.Type) transposer {
	return transposer{s.Builder, s.isa, 4 * width(t), s.machine.Lanes / width(t)}
}

func (s *selector) halves(t ir.Type) transposer {
	return transposer{s.Builder, s.machine.Halves, 4 * width(t), s.machine.Lanes / width(t) / 2}
}

func (s *selector) unweave(v *ir.Value) (result regs) {
	var parts, split regs
	for i, part := range v.Args {
		parts = append(parts, s.of(part)...)
		if int(part.Bits) == i && part.Place.Words == len(v.Args) {
			split = append(split, s.split[part]...)
		}
	}
	t := s.whole(v.Type)
	if len(split) == len(parts) {
		parts, t = split, s.halves(v.Type)
	}
	for rows := range slices.Chunk(parts, len(v.Args)) {
		result = append(result, t.unweave(rows, int(v.Bits)))
	}
	return result
}

func (s *selector) weave(v *ir.Value, t transposer) (result regs) {
	w, n := width(v.Type), len(v.Args)
	for i := int(v.Bits) * w; len(result) < w; i++ {
		var words regs
		for _, word := range v.Args {
			words = append(words, s.of(word)[i/n])
		}
		result = append(result, t.weave(words, i%n))
	}
	return result
}

func (s *selector) reverse(v *ir.Value) (result regs) {
	w := width(v.Type)
	from := make([]int, s.machine.Lanes/w)
	for lane := range from {
		from[lane] = len(from) - 1 - lane
	}
	for _, x := range slices.Backward(s.of(v.Args[0])) {
		result = append(result, s.isa.Permute(s.Builder, 4*w, x, from))
	}
	return result
}

type transposer struct {
	*Builder
	isa         Shuffler
	size, lanes int
}

func (t transposer) unweave(parts regs, word int) *Inst {
	n := len(parts)
	if n%2 == 0 {
		var half regs
		for pair := range slices.Chunk(parts, 2) {
			half = append(half, t.isa.Unzip(t.Builder, t.size, pair[0], pair[1], word%2))
		}
		return t.unweave(half, word/2)
	}
	sources, from := make(regs, t.lanes), make([]int, t.lanes)
	for row := range t.lanes {
		at := row*n + word
		sources[at%t.lanes] = parts[at/t.lanes]
		from[row] = at % t.lanes
	}
	return t.permute(t.blend(sources), from)
}

func (t transposer) weave(words regs, part int) *Inst {
	n := len(words)
	if n%2 == 0 {
		var halves [2]regs
		for i, word := range words {
			halves[i%2] = append(halves[i%2], word)
		}
		return t.isa.Zip(t.Builder, t.size, t.weave(halves[0], part/2), t.weave(halves[1], part/2), part%2)
	}
	sources := make(regs, t.lanes)
	for lane := range sources {
		word, from := (part*t.lanes+lane)%n, make([]int, t.lanes)
		for row := range t.lanes {
			from[(row*n+word)%t.lanes] = row
		}
		sources[lane] = t.permute(words[word], from)
	}
	return t.blend(sources)
}

// blend takes each lane from its own source.
func (t transposer) blend(sources regs) *Inst {
	result := sources[0]
	for i, source := range sources {
		if i == 0 || slices.Contains(sources[:i], source) {
			continue
		}
		var lanes uint
		for lane, other := range sources {
			if other == source {
				lanes |= 1 << lane
			}
		}
		result = t.isa.Blend(t.Builder, t.size, result, source, lanes)
	}
	return result
}

func (t transposer) permute(x *Inst, from []int) *Inst {
	if _, uniform := x.Splat(t.size); uniform || slices.IsSorted(from) {
		return x
	}
	return t.isa.Permute(t.Builder, t.size, x, from)
}
