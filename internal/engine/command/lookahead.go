package command

import (
	"slices"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// LookAhead runs call with the held-back writes to e visible in its row, and then undoes them.
// Announcing e's departure early would make them visible too, but would split the batches of
// other observers.
func (p *Player) LookAhead(e Entity, call func()) {
	if pd := p.indexed(e); pd != nil && pd.behind {
		writes := slices.DeleteFunc(p.writesTo(pd), func(w *write) bool { return !w.behind })
		defer p.previewForNow(writes, p.store.Find(e))()
	}
	call()
}

// previewForNow stores held-back writes in a row, and returns the function that undoes that.
func (p *Player) previewForNow(writes []*write, at store.Place) (undo func()) {
	kept := map[*store.Column]func(){}
	for _, w := range writes {
		col := at.Table.Column(w.op.subject())
		w.behind, w.previewed = false, col != nil
		if col == nil {
			continue
		}
		if kept[col] == nil {
			kept[col] = setAside(col, at)
		}
		p.rehearse(w, col, at)
		col.Note(at.Chunk)
	}
	return func() {
		for _, w := range writes {
			w.behind, w.previewed = true, false
		}
		for _, putBack := range kept {
			putBack()
		}
	}
}

// setAside saves a row's value and enabled bit, and leaves the row a deep copy that may be
// overwritten. It returns the function that restores both.
func setAside(col *store.Column, at store.Place) (putBack func()) {
	t, on := col.Type, col.Enabled(at.Chunk, at.Row)
	var value mem.Ptr
	if t.Kind == store.Data || t.Kind == store.Buffer {
		cell := col.Cell(at.Chunk, at.Row)
		value = t.Cell.New(1)
		t.Cell.Copy(value, cell)
		t.Cell.Zero(cell, 1)
		arg := edit.Arg{Type: t, Data: value, Len: 1}
		if t.Kind == store.Buffer {
			header := mem.As[store.BufferHeader](value)
			arg.Data, arg.Len = header.Data(), header.Len()
		}
		edit.Fill(col, at.Chunk, at.Row, 1, arg)
	}
	return func() {
		if value != nil {
			t.Cell.Copy(col.Cell(at.Chunk, at.Row), value)
		}
		if col.Has(store.Enableable) {
			col.Preset(at.Chunk, at.Row, on)
		}
		col.Note(at.Chunk)
	}
}
