package content

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/sidecar"
	"github.com/weft/weft/internal/engine/store"
)

// Sidecar returns the type of the hidden column beside t, or zero.
func (t Type) Sidecar() Type { return Type{t.t.Sidecar} }

// IsSidecar reports whether t is the type of such a column.
func (t Type) IsSidecar() bool { return t.t.Has(store.Hidden) }

func asSidecar(t *store.Type, p mem.Ptr) sidecar.Value {
	return reflect.NewAt(t.Value.Type, p).Interface().(sidecar.Value)
}

// Skipped returns, as a slice with one for each row, the values of a plain component that a span
// stores and that is not being loaded. The result is the zero Value for any other type.
type Skipped func(reflect.Type) reflect.Value

// An inferrer shows a sidecar some of the components beside it.
type inferrer struct {
	visible []Type
	at      store.Place
	row     sidecar.Row // at that place

	skipped Skipped // or nil
	decoded map[reflect.Type]reflect.Value
	index   int // of that place in its span
}

func newInferrer(visible []Type) *inferrer {
	in := &inferrer{visible: visible}
	in.row = in.values
	return in
}

func (in *inferrer) values(rt reflect.Type) (first mem.Ptr, n int) {
	for _, t := range in.visible {
		if col := in.at.Table.Column(t.t); col != nil && t.Layout().Type == rt {
			return col.Values(in.at.Chunk, in.at.Row)
		}
	}
	if in.skipped == nil {
		return nil, 0
	}
	all, known := in.decoded[rt]
	if !known {
		all = in.skipped(rt)
		in.decoded[rt] = all
	}
	if !all.IsValid() {
		return nil, 0
	}
	return all.Index(in.index).Addr().UnsafePointer(), 1
}

// infer overwrites the sidecar at p with the one that row i of a run implies.
func (in *inferrer) infer(t *store.Type, p mem.Ptr, run store.Run, i int) {
	in.at = store.Place{Table: run.Table, Chunk: run.Chunk, Row: run.Lo + i}
	t.Value.Zero(p, 1)
	asSidecar(t, p).Infer(in.row)
}

// Imply reports whether each of the rows' sidecars is zero, or follows from the given ones of their types.
func (r Rows) Imply(t Type, stored []Type) bool {
	col, in, inferred := r.table.Column(t.t), newInferrer(stored), t.Layout().New(1)
	for _, run := range r.runs {
		for i := range run.N {
			cell := col.Cell(run.Chunk, run.Lo+i)
			in.infer(t.t, inferred, run, i)
			if !t.Layout().IsZero(cell) && !t.Layout().Equal(cell, inferred) {
				return false
			}
		}
	}
	return true
}

// spanInferrer returns the inferrer for a span that is loaded into a table, or nil if that can have no sidecar.
func spanInferrer(table *store.Table, columns []Column, skipped Skipped) *inferrer {
	if !table.Has(store.Hidden) {
		return nil
	}
	in := newInferrer(nil)
	for _, c := range columns {
		in.visible = append(in.visible, c.Type)
	}
	in.skipped = skipped
	in.decoded = map[reflect.Type]reflect.Value{}
	return in
}

// fill gives a run the sidecars that its span does not store. The run starts at the given row of the span.
func (in *inferrer) fill(run store.Run, first int) {
	for _, owner := range in.visible {
		t := owner.t.Sidecar
		if t == nil || slices.Contains(in.visible, Type{t}) {
			continue
		}
		for i := range run.N {
			in.index = first + i
			in.infer(t, run.Table.Column(t).Cell(run.Chunk, run.Lo+i), run, i)
		}
	}
}

// Received brings the sidecars of a row up to date, once it has been given all its values.
func (p *Patch) Received(r Row) {
	for _, t := range p.sidecars {
		col := r.at.Table.Column(t)
		if col == nil {
			continue
		}
		p.inferrer.at = r.at
		if asSidecar(t, col.Cell(r.at.Chunk, r.at.Row)).Receive(p.inferrer.row) {
			col.Stamp(r.at.Chunk, r.at.Row, 1, p.world.store().Now())
		}
	}
}
