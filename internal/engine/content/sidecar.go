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

// An inferrer works out sidecars from the components beside them.
type inferrer struct {
	at  store.Place
	row sidecar.Row // at that place
}

// newInferrer returns one that sees only the given types.
func newInferrer(visible []Type) *inferrer {
	in := new(inferrer)
	in.row = func(rt reflect.Type) any {
		for _, t := range visible {
			if t.t.Kind == store.Data && t.Layout().Type == rt {
				return reflect.NewAt(rt, in.at.Table.Column(t.t).Cell(in.at.Chunk, in.at.Row)).Interface()
			}
		}
		return nil
	}
	return in
}

// infer overwrites the sidecar at p with the one that row i of a run implies.
func (in *inferrer) infer(t *store.Type, p mem.Ptr, run store.Run, i int) {
	in.at = store.Place{Table: run.Table, Chunk: run.Chunk, Row: run.Lo + i}
	t.Value.Zero(p, 1)
	reflect.NewAt(t.Value.Type, p).Interface().(sidecar.Value).Infer(in.row)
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

// inferSidecars gives new rows the sidecars that are not among the columns which have filled them.
func inferSidecars(run store.Run, columns []Column) {
	if !run.Table.Has(store.Hidden) {
		return
	}
	var given []Type
	for _, c := range columns {
		given = append(given, c.Type)
	}
	in := newInferrer(given)
	for _, owner := range given {
		t := owner.t.Sidecar
		if t == nil || slices.Contains(given, Type{t}) {
			continue
		}
		for i := range run.N {
			in.infer(t, run.Table.Column(t).Cell(run.Chunk, run.Lo+i), run, i)
		}
	}
}
