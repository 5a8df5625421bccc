package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// write is a value, or an enabled bit, that waits for its entity to reach its new table.
//
// If n is not zero, it stands for a run of n consecutive values of the stream, and waiting is
// where their entities start in Stream.waiting. If those entities end up in consecutive rows,
// one copy writes them all.
type write struct {
	entity     Entity
	op         *op
	index      int32 // of the target in the op
	n, waiting int32
	kind       Kind

	// These are used only with observers. behind is set while the write is held back for an
	// announcement, previewed once its value is in the row, and flipped if that changed the row's
	// enabled bit. earlier is 1 + the index of the previous write to the same entity.
	behind, previewed, flipped bool
	earlier                    int32
}

// later queues a write to a pending entity for the next flush.
func (p *Player) later(w write, pd *pending) {
	p.writes = append(p.writes, w)
	p.era++ // it may be to any type, so no run may reach past it
	if p.watch != nil {
		p.noteWrite(pd)
	}
}

func (p *Player) writeAll() {
	for i := range p.writes {
		if w := &p.writes[i]; w.n == 0 {
			p.write(w, p.store.Find(w.entity))
		} else {
			p.writeRun(w)
		}
	}
}

// write carries out a write, unless a later command has taken its component or its entity away.
func (p *Player) write(w *write, at store.Place) {
	if at.Table == nil {
		return
	}
	if w.kind == Spawn {
		p.writeBundle(w, at)
		at.Table.Note(at.Chunk) // the function of a Modify may have used an index since the row was made
		return
	}
	col, now := at.Table.Column(w.op.subject()), p.store.Now()
	switch {
	case col == nil:
		return
	case w.kind == renew:
		p.store.Renew(col, at)
		return
	case w.flipped:
		col.StampSwitch(at.Chunk, now)
		col.Stamp(at.Chunk, at.Row, 1, now)
	case w.previewed || p.modified != nil && p.repeat(w, col, at):
		p.report(w, p.modified[writeID{w.op, w.index}].err)
	default:
		p.report(w, w.store(col, at, w.op.same))
		if on, switches := w.switches(col); switches {
			col.SwitchRow(at.Chunk, at.Row, on, now)
		}
	}
	if w.kind != Enable && w.kind != Disable {
		p.editor.Written(col, at.Chunk, at.Row)
	}
}

// store puts the write's value, if it has one, in a row: a copy of it, if others are to get it too.
func (w *write) store(col *store.Column, at store.Place, copied bool) error {
	switch arg := w.op.arg(int(w.index)); w.kind {
	case Add, Set:
		put(col, at, arg, copied)
	case Append:
		b := mem.As[store.BufferHeader](col.Cell(at.Chunk, at.Row))
		b.Append(arg.Type, arg.Data, arg.Len)
		if copied && arg.Len > 0 {
			arg.Type.Value.Unshare(arg.Type.Value.At(b.Data(), b.Len()-arg.Len), arg.Len)
		}
	case Modify:
		return modify(arg, col.Cell(at.Chunk, at.Row))
	default:
	}
	return nil
}

// switches reports whether the write sets the row's bit, and to what.
func (w *write) switches(col *store.Column) (on, switches bool) {
	return w.kind != Disable && !w.op.off, col.Has(store.Enableable) && (w.kind == Add || w.kind == Enable || w.kind == Disable)
}

// put stores a value, or a copy of it.
func put(col *store.Column, at store.Place, arg edit.Arg, copied bool) {
	if copied && arg.Type.Value.Deep() {
		edit.Fill(col, at.Chunk, at.Row, 1, arg)
	} else {
		edit.Write(col, at.Chunk, at.Row, arg)
	}
}

func modify(payload edit.Arg, component mem.Ptr) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = layout.Panicked("its function", raised)
		}
	}()
	payload.Type.Apply(payload.Data, component)
	return nil
}

func (p *Player) report(w *write, err error) {
	if err != nil {
		p.fail(w.op.stream.buffer, w.kind, w.op.subject(), w.entity, "%w", err)
	}
}
