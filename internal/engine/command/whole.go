package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/store"
)

// wholeChunk carries out an op at once if its targets from i on begin with a whole chunk, and
// returns how many targets that covers. The chunk is relabelled without copying a row, so
// waiting for later commands would gain nothing.
//
// This decides the order of rows, so it applies even when short cuts are off.
func (p *Player) wholeChunk(o *op, at store.Place, targets []Entity, i int) int {
	from := at.Table
	n := from.Chunks[at.Chunk].Covered(targets[i:])
	if n <= store.Rows/2 || from.Has(store.Lingering) || p.anyPending(targets[i:i+n]) {
		return 0
	}
	if o.kind == Destroy && p.editor.AllAlone(from) {
		p.relabel(at, nil)
		return n
	}
	if o.stream == nil {
		return 0
	}
	typ, rows := o.stream.Type, store.First(n)
	col := from.Column(typ)
	switch {
	case o.kind == Remove:
		if col != nil {
			p.relabel(at, p.store.Without(from, typ))
		}
	case (o.kind == Enable || o.kind == Disable) && col != nil:
		col.Switch(at.Chunk, &rows, o.kind == Enable, p.store.Now())
	case (o.kind == Add || o.kind == Set && col != nil) && (typ.Kind == store.Data || o.same):
		p.assignChunk(o, i, at, &rows)
	default:
		return 0
	}
	return n
}

func (p *Player) relabel(at store.Place, to *store.Table) int {
	if p.watch != nil {
		p.announce()
	}
	if p.watch != nil && p.watch.SeesLeave(at.Table, to) {
		p.previewAll()
	}
	return p.editor.Relabel(at.Table, at.Chunk, to)
}

func (p *Player) assignChunk(o *op, i int, at store.Place, rows *store.Mask) {
	arg, n, chunk := o.arg(i), rows.Count(), at.Chunk
	to := p.editor.With(at.Table, arg)
	if arg.Type.Has(store.Requires) && at.Table.Column(arg.Type) == nil {
		to, chunk = p.relabelGaining(at, arg)
	} else if to != at.Table {
		chunk = p.relabel(at, to)
	}
	col := to.Column(arg.Type)
	if o.same {
		edit.Fill(col, chunk, 0, n, arg)
	} else {
		arg.Type.Cell.CopyN(col.Cell(chunk, 0), arg.Data, n)
	}
	if k := arg.Type.Kind; k == store.Data || k == store.Buffer {
		col.Stamp(chunk, 0, n, p.store.Now())
	}
	if o.kind == Add && col.Has(store.Enableable) {
		col.Switch(chunk, rows, !o.off, p.store.Now())
	}
}
