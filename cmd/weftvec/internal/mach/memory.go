package mach

import (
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

// addresses returns where count words of a block's runs are, from the word first on:
// at one address if the runs are adjacent, and otherwise in a piece for each of some rows.
func (s *selector) addresses(v *ir.Value, t ir.Type, first, count int) (all []Address) {
	at := v.Place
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
		a.Offset += first * t.Size()
		return []Address{a}
	}
	for word := first; word < first+count; word += at.Words {
		piece := a
		piece.Lane = word / at.Words
		if v.Op != ir.Gather {
			piece.Offset += piece.Lane * at.Stride
		}
		all = append(all, piece)
	}
	return all
}

// register returns the addresses of register i of a part.
func (s *selector) register(v *ir.Value, t ir.Type, i int) []Address {
	words := s.machine.Lanes / width(t)
	return s.addresses(v, t, (int(v.Bits)*width(t)+i)*words, words)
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
			index = s.rounds[v.Args[0]]
			if index == nil {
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
		if from := s.register(v, t, i); adjacent(v, t) {
			result = append(result, s.isa.Load(s.Builder, t.Size(), from[0]))
		} else {
			result = append(result, s.isa.LoadPieces(s.Builder, v.Place.Words*t.Size(), from))
		}
		if s.splits(v, t) {
			// Whichever of the two is not used is swept away.
			size, from := s.splitRegister(v, t, i)
			s.split[v] = append(s.split[v], s.isa.LoadPieces(s.Builder, size, from))
		}
	}
	return result
}

func (s *selector) store(v *ir.Value) {
	t := v.Args[0].Type
	if v.Op == ir.Save {
		t = t.Held()
	}
	if weave := v.Args[0]; s.splits(v, t) && weave.Op == ir.Weave {
		for i, x := range s.weave(weave, s.halves(t)) {
			size, to := s.splitRegister(v, t, i)
			s.isa.StorePieces(s.Builder, size, to, x)
		}
		return
	}
	for i, x := range s.of(v.Args[0]) {
		if to := s.register(v, t, i); adjacent(v, t) {
			s.isa.Store(s.Builder, t.Size(), to[0], x)
		} else {
			s.isa.StorePieces(s.Builder, v.Place.Words*t.Size(), to, x)
		}
	}
}
