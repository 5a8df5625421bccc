package store

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// Remapping may run a user's RemapEntities method, in the middle of a change that cannot be
// undone. So a change first rehearses it: a dry run on copies, while the change can still be
// refused. If the method panics only in the real run, the change completes and the guard keeps
// the error for its end.

// Remap replaces the entities in n cells with what to returns for them.
func (t *Type) Remap(cells mem.Ptr, n int, to layout.Rename) {
	if !t.Has(OutOfRow | IndirectRefs) {
		t.Cell.RemapDirect(cells, n, to)
		return
	}
	if t.Kind != Buffer {
		t.remap(t.Cell, cells, n, to)
		return
	}
	for i := 0; i < n && t.Has(Refs); i++ {
		b := mem.As[BufferHeader](t.Cell.At(cells, i))
		t.remap(t.Value, b.Data(), b.Len(), to)
	}
}

// RemapValues is Remap for values that lie outside the tables.
func (t *Type) RemapValues(values mem.Ptr, n int, to layout.Rename) { t.remap(t.Value, values, n, to) }

func (t *Type) remap(l *layout.Layout, p mem.Ptr, n int, to layout.Rename) {
	if !t.Has(IndirectRefs) {
		l.RemapDirect(p, n, to)
		return
	}
	guard := &t.store.Guard
	was := guard.Enter(Callback)
	guard.Postpone(l.Remap(p, n, to))
	guard.Leave(was)
}

// Rehearse returns an error if n values cannot be remapped when the entities that moves accepts get new handles.
func (t *Type) Rehearse(values mem.Ptr, n int, moves func(Entity) bool) error {
	if !t.Has(IndirectRefs) {
		return nil
	}
	guard := &t.store.Guard
	defer guard.Leave(guard.Enter(Callback))
	return t.Value.Rehearse(values, n, moves)
}

// Rehearse is Type.Rehearse for the components of a run, but those with a trait to skip.
func (r Run) Rehearse(skip Traits, moves func(Entity) bool) error {
	for i := 0; r.Table.Has(IndirectRefs) && i < len(r.Table.Cols); i++ {
		col, rows := &r.Table.Cols[i], r.N
		if col.Stride == 0 {
			rows = min(rows, 1)
		}
		for row := r.Lo; col.Has(IndirectRefs) && !col.Has(skip) && row < r.Lo+rows; row++ {
			values, n := col.Values(r.Chunk, row)
			if err := col.Type.Rehearse(values, n, moves); err != nil {
				return err
			}
		}
	}
	return nil
}
