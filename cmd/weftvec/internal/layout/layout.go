// Package layout decides how a kernel moves structs between memory and lanes.
//
// Masking leaves a load or store for each field, which taken literally costs an
// instruction for each row. This stage covers the fields of an element with runs
// of adjacent words (see [ir.Place]), moves each run whole, and sorts its words
// into lanes with shuffles. If the run is the entire element, a block's runs are
// adjacent too, and plain vector loads and stores will do.
//
// A store puts back the bytes of its run that the loop leaves alone, so a run
// that is stored never covers a pointer.
package layout

import (
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// An array identifies the loads or stores that may share a run.
type array struct {
	op     ir.Op
	base   int
	index  *ir.Value // of a Gather
	stride int
	down   bool
}

func arrayOf(v *ir.Value) array {
	a := array{op: v.Op, base: v.Place.Base, stride: v.Place.Stride, down: v.Place.Down}
	if v.Op == ir.Gather {
		a.index = v.Args[0]
	}
	return a
}

// Rewritable reports whether a kernel may store some bytes of each element of
// the array whose address is at base in the frame.
type Rewritable func(base, from, to int) bool

type arranger struct {
	ir.Rewriter
	runs   map[array][]run
	stores map[array][]*ir.Value
	flats  map[array][]*ir.Value // the new parts of the streams that need no shuffles
}

// Arrange returns a kernel with its loads and stores arranged for so many lanes.
func Arrange(kernel []*ir.Value, lanes int, rewritable Rewritable) []*ir.Value {
	a := &arranger{runs: map[array][]run{}, stores: map[array][]*ir.Value{}, flats: map[array][]*ir.Value{}}
	fields := map[array]map[int]int{} // sizes by offset
	note := func(at array, offset int, t ir.Type) {
		if fields[at] == nil {
			fields[at] = map[int]int{}
		}
		fields[at][offset] = max(fields[at][offset], t.Size())
	}
	var order []array
	for v := range ir.All(kernel) {
		switch at := arrayOf(v); {
		case v.Op == ir.Load || v.Op == ir.Gather:
			note(at, v.Place.Offset, v.Type)
		case v.Op == ir.Store && !v.Place.InFrame:
			note(at, v.Place.Offset, v.Args[0].Type)
			if a.stores[at] == nil {
				order = append(order, at)
			}
			a.stores[at] = append(a.stores[at], v)
		}
	}
	for _, at := range order {
		a.runs[at] = cover(at, fields[at], lanes, func(from, to int) bool { return rewritable(at.base, from, to) })
		// What a store puts back must be loaded.
		loads := at
		loads.op = ir.Load
		for _, r := range a.runs[at] {
			for _, offset := range r.gaps(fields[at]) {
				note(loads, offset, ir.Unsigned(r.unit))
			}
		}
	}
	for at := range fields {
		if at.op != ir.Store {
			a.runs[at] = cover(at, fields[at], lanes, func(int, int) bool { return true })
		}
	}

	return a.Rewrite(kernel, func(old *ir.Value) *ir.Value {
		if len(order) > 0 && startsWith(old, a.stores[order[0]][0]) {
			a.flatten(order)
		}
		switch stores := a.stores[arrayOf(old)]; {
		case old.Op == ir.Load || old.Op == ir.Gather:
			return a.field(arrayOf(old), old.Place.Offset, old.Type)
		case old.Op == ir.Fold:
			return a.fold(ir.Op(old.Bits), a.New(old.Args[0]), lanes)
		case old.Op != ir.Store || old.Place.InFrame:
			return a.Copy(old)
		case old == stores[len(stores)-1]:
			a.store(arrayOf(old))
		}
		return nil
	})
}

// startsWith reports whether v is the instruction of the block itself that is or holds store.
func startsWith(v, store *ir.Value) bool {
	return v.Region() != nil && v.Region().Op == ir.Rows && (v == store || store.Within(v))
}

// parts loads the parts of a run.
func (a *arranger) parts(at array, r run) []*ir.Value {
	parts := make([]*ir.Value, r.words)
	for i := range parts {
		v := ir.Value{Op: at.op, Type: ir.Unsigned(r.unit), Bits: uint64(i), Place: r.place(at)}
		if at.index != nil {
			v.Args = []*ir.Value{a.New(at.index)}
		}
		parts[i] = a.Pure(v)
	}
	return parts
}

// shuffle returns result i of a Weave or Unweave.
func (a *arranger) shuffle(op ir.Op, i int, args []*ir.Value) *ir.Value {
	if len(args) == 1 || op == ir.Weave && args[0].Uniform && len(slices.Compact(slices.Clone(args))) == 1 {
		return args[0]
	}
	return a.Pure(ir.Value{Op: op, Type: args[0].Type, Bits: uint64(i), Args: args})
}

// fold combines the even lanes of x with the odd ones, until each lane has them all.
func (a *arranger) fold(op ir.Op, x *ir.Value, lanes int) *ir.Value {
	for ; lanes > 1; lanes /= 2 {
		twice := []*ir.Value{x, x}
		x = a.Op(op, a.shuffle(ir.Unweave, 0, twice), a.shuffle(ir.Unweave, 1, twice))
	}
	return x
}

// field returns the t at an offset in each row's element.
func (a *arranger) field(at array, offset int, t ir.Type) *ir.Value {
	runs := a.runs[at]
	r := runs[slices.IndexFunc(runs, func(r run) bool { return r.holds(offset) })]
	word := a.shuffle(ir.Unweave, (offset-r.offset)/r.unit, a.parts(at, r))
	return a.extract(word, (offset-r.offset)%r.unit, t)
}

// extract returns the t that begins at some byte of a word.
func (a *arranger) extract(word *ir.Value, at int, t ir.Type) *ir.Value {
	if word.Type.Size() == 8 && t.Size() < 4 {
		return a.extract(a.extract(word, at&^3, ir.U32), at&3, t)
	}
	return a.Bitcast(t, a.Convert(ir.Unsigned(t.Size()), a.With(ir.Shr, word, uint64(8*at))))
}

// store stores all the runs of a stream.
func (a *arranger) store(at array) {
	values := map[int]*ir.Value{}
	for _, s := range a.stores[at] {
		values[s.Place.Offset] = a.New(s.Args[0])
	}
	// Load all that is put back before storing any of it.
	words := make([][]*ir.Value, len(a.runs[at]))
	for i, r := range a.runs[at] {
		for offset := r.offset; offset < r.end() && a.flats[at] == nil; offset += r.unit {
			words[i] = append(words[i], a.assemble(at, offset, r.unit, values))
		}
	}
	for i, r := range a.runs[at] {
		for part := range r.words {
			var v *ir.Value
			if a.flats[at] != nil {
				v = a.flats[at][part]
			} else {
				v = a.shuffle(ir.Weave, part, words[i])
			}
			a.Add(&ir.Value{Op: ir.Store, Bits: uint64(part), Place: r.place(at), Args: []*ir.Value{v}})
		}
	}
}

// assemble returns the new word of some size at an offset, given the fields' new values.
func (a *arranger) assemble(at array, offset, size int, values map[int]*ir.Value) *ir.Value {
	t := ir.Unsigned(size)
	if v := values[offset]; v != nil && v.Type.Size() == size {
		return a.Bitcast(t, v)
	}
	if size == 8 {
		low, high := a.assemble(at, offset, 4, values), a.assemble(at, offset+4, 4, values)
		return a.Op(ir.Or, a.Convert(t, low), a.With(ir.Shl, a.Convert(t, high), 32))
	}
	word, kept := a.Int(t, 0), ir.AllOnes
	for i := range size {
		if v := values[offset+i]; v != nil {
			bits := ir.Unsigned(v.Type.Size())
			word = a.Op(ir.Or, word, a.With(ir.Shl, a.Convert(t, a.Bitcast(bits, v)), uint64(8*i)))
			kept &^= bits.Greatest() << (8 * i)
		}
	}
	if t.Wrap(kept) == 0 {
		return word
	}
	at.op = ir.Load
	return a.Op(ir.Or, word, a.With(ir.And, a.field(at, offset, t), kept))
}
