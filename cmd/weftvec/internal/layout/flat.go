package layout

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Code that treats all fields alike needs no shuffles. In
//
//	pos[i].X += vel[i].X * dt
//	pos[i].Y += vel[i].Y * dt
//
// it does not matter which lane holds an X and which a Y, so the arithmetic can
// work on the parts just as they are in memory.

// flatten computes the new parts of each stream for which that can be done. It
// comes before any store, since it may load from one stream for another.
func (a *arranger) flatten(streams []array) {
	for _, at := range streams {
		r, stores := a.runs[at][0], a.stores[at]
		if r.words < 2 || r.words*r.unit != at.stride || len(stores) != r.words || len(r.gaps(sizes(stores))) > 0 || stores[0].Region().Op != ir.Rows {
			continue
		}
		words := make([]*ir.Value, r.words)
		for _, s := range stores {
			words[s.Place.Offset/r.unit] = s.Args[0]
		}
		f := flattener{a, r, map[tuple][]*ir.Value{}}
		for _, part := range f.parts(words) {
			a.flats[at] = append(a.flats[at], a.Bitcast(ir.Unsigned(r.unit), part))
		}
	}
}

func sizes(stores []*ir.Value) map[int]int {
	sizes := map[int]int{}
	for _, s := range stores {
		sizes[s.Place.Offset] = s.Args[0].Type.Size()
	}
	return sizes
}

type tuple [ir.MaxWords]*ir.Value

type flattener struct {
	*arranger
	run   run
	known map[tuple][]*ir.Value
}

// parts returns the woven form of some old values, or nil if it would take shuffles in the loop.
func (f flattener) parts(words []*ir.Value) []*ir.Value {
	var key tuple
	copy(key[:], words)
	parts, ok := f.known[key]
	if !ok {
		parts = f.compute(words)
		f.known[key] = parts
	}
	return parts
}

func (f flattener) compute(words []*ir.Value) (parts []*ir.Value) {
	first := words[0]
	all := func(is func(i int, v *ir.Value) bool) bool {
		for i, v := range words {
			if v.Type != first.Type || !is(i, v) {
				return false
			}
		}
		return true
	}
	loaded := arrayOf(first)
	switch {
	case all(func(_ int, v *ir.Value) bool { return v.Invariant() && (v.Type != ir.Bool || v == first) }):
		var news []*ir.Value
		for _, v := range words {
			news = append(news, f.New(v))
		}
		for i := range words {
			parts = append(parts, f.shuffle(ir.Weave, i, news))
		}
	case first.Op == ir.Load && slices.Equal(f.runs[loaded], []run{f.run}) && loaded.stride == f.run.end() && first.Type.Size() == f.run.unit &&
		all(func(i int, v *ir.Value) bool { return arrayOf(v) == loaded && v.Place.Offset == i*f.run.unit }):
		for _, part := range f.arranger.parts(loaded, f.run) {
			parts = append(parts, f.Bitcast(first.Type, part))
		}
	case first.Op.IsArithmetic() && all(func(_ int, v *ir.Value) bool {
		return v.Op == first.Op && v.Region() != nil && v.Region().Op == ir.Rows
	}):
		parts = f.arithmetic(words)
	}
	return parts
}

// arithmetic weaves the operands of like operations, and applies one to each part.
func (f flattener) arithmetic(words []*ir.Value) (parts []*ir.Value) {
	first := words[0]
	args := make([][]*ir.Value, len(words))
	for n := range first.Args {
		var operands []*ir.Value
		for _, v := range words {
			operands = append(operands, v.Args[n])
		}
		woven := f.parts(operands)
		if woven == nil {
			return nil
		}
		for i, part := range woven {
			args[i] = append(args[i], part)
		}
	}
	for _, operands := range args {
		parts = append(parts, f.Arithmetic(first.Op, first.Type, operands...))
	}
	return parts
}
