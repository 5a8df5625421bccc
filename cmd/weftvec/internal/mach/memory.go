package mach

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// address returns that of a place, in the element with some index.
func (s *selector) address(at ir.Place, index *Inst) Address {
	a := Address{Base: s.frame(), Offset: at.Base + at.Offset}
	if !at.InFrame {
		a = Address{Base: s.field(at.Base), Offset: at.Start(s.machine.Lanes)}
	}
	if index != nil {
		a.Base = s.isa.Index(s.Builder, a.Base, index, at.Advance(1))
	}
	return a
}

// addresses returns where register i of a part is: at one address if the rows'
// runs are adjacent, and otherwise in a piece for each of some rows.
func (s *selector) addresses(v *ir.Value, t ir.Type, i int) (all []Address) {
	at, perRegister := v.Place, s.machine.Lanes/width(t)
	firstWord := (int(v.Bits)*width(t) + i) * perRegister
	var a Address
	switch v.Op {
	case ir.Gather:
		a = s.address(at, nil)
		a.Offsets = s.of(v.Args[0])[0]
	case ir.Save:
		a = s.address(at, nil)
	default:
		a = s.address(at, s.done)
	}
	if adjacent(v, t) {
		a.Offset += firstWord * t.Size()
		return []Address{a}
	}
	for word := firstWord; word < firstWord+perRegister; word += at.Words {
		piece := a
		if piece.Lane = word / at.Words; v.Op != ir.Gather {
			piece.Offset += piece.Lane * at.Stride
		}
		all = append(all, piece)
	}
	return all
}

// adjacent reports whether a load or store of the type t covers whole elements.
func adjacent(v *ir.Value, t ir.Type) bool {
	return v.Op != ir.Gather && v.Place.Words*t.Size() == v.Place.Stride
}

func (s *selector) load(v *ir.Value) (result regs) {
	t := v.Type
	if v.Op == ir.Splat {
		var index *Inst
		if len(v.Args) > 0 {
			if index = s.rounds[v.Args[0]]; index == nil {
				index = s.isa.FirstLane(s.Builder, s.of(v.Args[0])[0])
			}
		}
		x := s.isa.LoadSplat(s.Builder, t.Size(), s.address(v.Place, index))
		if t.IsSigned() {
			x = s.wrap(t, x)
		}
		return s.both(t, x)
	}
	for i := range width(t) {
		if from := s.addresses(v, t, i); adjacent(v, t) {
			result = append(result, s.isa.Load(s.Builder, t.Size(), from[0]))
		} else {
			result = append(result, s.isa.LoadPieces(s.Builder, v.Place.Words*t.Size(), from))
		}
	}
	return result
}

func (s *selector) store(v *ir.Value) {
	t := v.Args[0].Type
	if v.Op == ir.Save {
		t = t.Held()
	}
	for i, x := range s.of(v.Args[0]) {
		if to := s.addresses(v, t, i); adjacent(v, t) {
			s.isa.Store(s.Builder, t.Size(), to[0], x)
		} else {
			s.isa.StorePieces(s.Builder, v.Place.Words*t.Size(), to, x)
		}
	}
}

// Sorting the words of runs into lanes is a transposition. While a run has an
// even number of words, unzipping neighbouring registers splits the problem in
// two. With an odd number, the rows' copies of one word all fall in different
// lanes, so blends collect them, and one permutation puts them in order:
//
//	x0 y0 z0 x1 | y1 z1 x2 y2 | z2 x3 y3 z3   =>   x0 x3 x2 x1   =>   x0 x1 x2 x3
//
// Weaving is the same backwards. The builder shares the common steps of the words.

func (s *selector) shuffle(v *ir.Value) (result regs) {
	w, n := width(v.Type), len(v.Args)
	t := transposer{s, 4 * w, s.machine.Lanes / w}
	if v.Op == ir.Unweave {
		var parts regs
		for _, part := range v.Args {
			parts = append(parts, s.of(part)...)
		}
		for half := range slices.Chunk(parts, n) {
			result = append(result, t.unweave(half, int(v.Bits)))
		}
		return result
	}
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
	*selector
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
		sources[at%t.lanes], from[row] = parts[at/t.lanes], at%t.lanes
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
