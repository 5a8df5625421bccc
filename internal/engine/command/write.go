package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// write is a value, or an enabled bit, that waits for its entity to arrive.
//
// If n is not zero it stands for n values instead, which lie one after another
// from the op's on, and index is where their entities start in the stream's
// waiting list. When those entities end up as neighbours, one copy does them all.
type write struct {
	entity Entity
	op     *op
	index  int32 // of the target in the op
	n      int32
	kind   Kind
}

// later leaves a write for the next flush.
func (p *Player) later(w write) {
	p.writes = append(p.writes, w)
	p.era++ // it may be to any type, so no run may reach past it
}

// postpone is later for the value of an op that has one target.
func (p *Player) postpone(o *op, e Entity) {
	s := o.stream
	if run := &s.run; run.era == p.era && run.next == o.value && run.kind == o.kind {
		p.writes[run.write].n++
	} else {
		run.era, run.write, run.kind = p.era, len(p.writes), o.kind
		p.writes = append(p.writes, write{op: o, index: int32(len(s.waiting)), n: 1, kind: o.kind})
	}
	s.run.next, s.waiting = o.value+1, append(s.waiting, e)
}

func (p *Player) writeAll() {
	for i := range p.writes {
		if w := &p.writes[i]; w.n == 0 {
			p.write(w, p.store.Find(w.entity))
		} else {
			p.writeRun(w.op, w.kind, w.op.stream.waiting[w.index:][:w.n])
		}
	}
}

// writeDoomed carries out the writes to components that are about to go, since observers will read them.
func (p *Player) writeDoomed() {
	for i := range p.writes {
		w := &p.writes[i]
		if pd := p.pendingOf(w.entity); pd.state == moving && (pd.to == nil || pd.to.Column(w.op.subject()) == nil) {
			p.write(w, p.store.PlaceOf(p.store.Entities.HeldAt(w.entity)))
		}
	}
}

func (p *Player) writeRun(o *op, kind Kind, entities []Entity) {
	for i := 0; i < len(entities); {
		run := p.store.RunOf(entities[i:])
		if run.Table == nil {
			i++
			continue
		}
		if col := run.Table.Column(o.stream.Type); col != nil && col.Plain {
			col.Blocks[run.Chunk].Version = p.store.Now
			col.Type.Cell.CopyN(col.Cell(run.Chunk, run.Lo), o.values(i), run.N)
		} else {
			for k := range run.N {
				p.write(&write{op: o, index: int32(i + k), kind: kind}, store.Place{Table: run.Table, Chunk: run.Chunk, Row: run.Lo + k})
			}
		}
		i += run.N
	}
}

// write carries out a write, unless a later command has taken its component or its entity away.
func (p *Player) write(w *write, at store.Place) {
	if at.Table == nil {
		return
	}
	o := w.op
	if w.kind == Spawn {
		p.writeBundle(w, at)
		return
	}
	col := at.Table.Column(o.subject())
	if col == nil {
		return
	}
	switch arg := o.arg(int(w.index)); w.kind {
	case Enable, Disable:
		col.SwitchRow(at.Chunk, at.Row, w.kind == Enable, p.store.Now)
		return
	case Modify:
		p.modify(w, arg.Data, col.Cell(at.Chunk, at.Row))
	case Append:
		b := mem.As[store.BufferHeader](col.Cell(at.Chunk, at.Row))
		b.Append(arg.Type, arg.Data, arg.Len)
	default:
		put(col, at, arg, o.same)
	}
	p.Editor.Written(col, at.Chunk, at.Row, w.kind == Add)
}

// put stores a value, or a copy of it if other entities get it too.
func put(col *store.Column, at store.Place, arg edit.Arg, shared bool) {
	if shared && arg.Type.Value.Deep {
		edit.Fill(col, at.Chunk, at.Row, 1, arg)
	} else {
		edit.Write(col, at.Chunk, at.Row, arg)
	}
}

func (p *Player) modify(w *write, payload, component mem.Ptr) {
	defer func() {
		if r := recover(); r != nil {
			p.fail(*w.op.stream.owner, "Modify["+w.op.subject().Name+"]", w.entity, "its function panicked: %v", r)
		}
	}()
	w.op.stream.Type.Apply(payload, component)
}
