package command

import (
	"github.com/weft/weft/internal/edit"
	"github.com/weft/weft/internal/mem"
	"github.com/weft/weft/internal/store"
)

// pending is an entity that the next flush has to deal with. Its slot in the
// entity table is held, and carries the index of this record.
type pending struct {
	entity Entity
	to     *store.Table // nil if it has been destroyed
	prefab Entity       // what a newborn is a copy of, if anything
	state  state
}

type state uint8

const (
	moving  state = iota
	newborn       // has no row yet
	pinned        // a prefab that newborns are yet to be copied from
)

// write is a value, or an enabled bit, that waits for its entity to arrive.
type write struct {
	entity Entity
	op     *op
	index  int32 // of the target in the op
	kind   Kind
}

// target is an entity as the commands so far have left it.
type target struct {
	entity  Entity
	table   *store.Table // nil if it is dead
	at      store.Place  // unless it is pending
	pending *pending     // good until the next entity becomes pending
}

func (p *Player) pendingOf(e Entity) *pending {
	if i, held := p.store.Entities.Held(e); held && p.pending[i].entity == e {
		return &p.pending[i]
	}
	return nil
}

// locate finds an entity that a command is about to change.
func (p *Player) locate(e Entity) target {
	if pd := p.pendingOf(e); pd != nil {
		if pd.state != pinned {
			return target{entity: e, table: pd.to, pending: pd}
		}
		p.flush()
	}
	at := p.store.Find(e)
	return target{entity: e, table: at.Table, at: at}
}

func (p *Player) anyPending(entities []Entity) bool {
	for i := 0; i < len(entities) && len(p.pending) > 0; i++ {
		if _, held := p.store.Entities.Held(entities[i]); held {
			return true
		}
	}
	return false
}

func (p *Player) hold(e Entity, to *store.Table, how state) *pending {
	p.store.Entities.Hold(e, len(p.pending))
	p.pending = append(p.pending, pending{})
	pd := &p.pending[len(p.pending)-1]
	pd.entity, pd.to, pd.state = e, to, how
	return pd
}

// send notes that an entity is to end up in a table, or nowhere.
func (p *Player) send(t *target, to *store.Table) {
	if t.pending != nil {
		t.pending.to = to
	} else if to != t.table {
		t.pending = p.hold(t.entity, to, moving)
	}
}

// flush makes the world what the commands so far say that it is.
func (p *Player) flush() {
	if len(p.pending) == 0 {
		return
	}
	s := p.store
	for i := range p.pending {
		if pd := &p.pending[i]; pd.state != newborn {
			s.Batch.AddAt(s.Entities.Release(pd.entity), pd.to)
		}
	}
	p.Editor.Announce()
	s.Batch.Apply()
	p.placeNewborns()
	p.writeAll()
	p.pending, p.writes, p.pinned = p.pending[:0], p.writes[:0], 0
	p.Editor.Notify()
}

func (p *Player) writeAll() {
	s := p.store
	for i := range p.writes {
		w := &p.writes[i]
		at := s.Find(w.entity)
		if o := w.op; w.kind <= Set && !o.same && at.Table != nil {
			if col := at.Table.Column(o.stream.Type); col != nil && col.Plain {
				col.Put(at.Chunk, at.Row, o.stream.At(int(o.value+w.index)), s.Now)
				continue
			}
		}
		p.write(w, at)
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
