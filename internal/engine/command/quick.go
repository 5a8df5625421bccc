package command

import (
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// A loop that does several things to each entity leaves a log of ops with one
// target each, and setting up for a list would cost more than the work. The short
// cuts here record and play the commonest of those. Each gives up, having done
// nothing, if a type is store.Special or anyone is watching.

func recentSlot(key uintptr) uint32 { return uint32(key) * 0x9e3779b9 >> 28 }

// PushQuickly is a short cut through Stream and Push. It returns where the caller
// writes the value, or nil. The caller then calls TakeBack unless
// the entity at each of the offsets in refs is Usable.
func (l *Lane) PushQuickly(kind Kind, rt reflect.Type, e Entity) (value mem.Ptr, refs []uintptr) {
	if !store.ShortCuts || l == nil || l.closed {
		return nil, nil
	}
	key := mem.TypeKey(rt)
	s := l.recent[recentSlot(key)]
	if s == nil || s.key != key || !s.HasRoom() || !l.Usable(e) {
		return nil, nil
	}
	if o := l.last(); o != nil && o.stream == s && o.kind == kind && !o.same {
		o.n++
	} else {
		l.push(kind, s).setValues(s.Len(), 1)
	}
	l.targets = append(l.targets, e)
	return s.Push(), s.refs
}

// TakeBack undoes PushQuickly for a value that holds another buffer's placeholder, and panics.
func (l *Lane) TakeBack() {
	o := &l.ops[len(l.ops)-1]
	o.n--
	l.targets = l.targets[:len(l.targets)-1]
	l.vet(o.kind, o.stream, 1)
}

// readQuickly is readOps with the short cuts.
func (p *Player) readQuickly(l *Lane, ops []op, targets []Entity) {
	next := 0 // target
	p.era++   // another lane has other streams for the same types
	for i := range ops {
		o := &ops[i]
		next += int(o.n)
		if o.n == 1 {
			switch e := targets[next-1]; {
			case o.kind <= Set:
				if p.assignQuickly(o, e) {
					continue
				}
			case o.kind == Destroy:
				if p.destroyQuickly(e) {
					continue
				}
			case o.kind == Instantiate && o.other == p.pinned && p.pinned != 0:
				p.holdSlot(p.issueOne(e), p.instance, newborn).prefab = p.pinned
				continue
			}
		}
		p.run(l, o, targets[next-int(o.n):next])
	}
}

func (p *Player) destroyQuickly(e Entity) bool {
	at := p.store.Find(e)
	if at.Table == nil || !p.editor.AllAlone(at.Table) {
		return false
	}
	p.holdSlot(e, nil, moving)
	return true
}

// assignQuickly takes an Add or a Set.
func (p *Player) assignQuickly(o *op, e Entity) bool {
	s := o.stream
	if s.Has(store.Special) || o.same {
		return false
	}
	for _, offset := range s.refs {
		if ref := mem.As[Entity](mem.Add(s.At(int(o.value)), offset)); entity.IsPlaceholder(*ref) {
			*ref = p.entityFor(*ref)
		}
	}
	e = p.entityFor(e)
	// Most often it is one more component for the entity that the command before was about.
	if n := len(p.pending) - 1; n >= 0 && o.kind == Add {
		if pd := &p.pending[n]; pd.entity == e && pd.to == s.edge.from && pd.to != nil && pd.state != pinned && !pd.lost {
			pd.to = s.edge.to
			p.postpone(o, e)
			return true
		}
	}
	if at := p.store.Find(e); at.Table != nil {
		if col := at.Table.Column(s.Type); col != nil && !col.Has(store.NotBytes) {
			col.Put(at.Chunk, at.Row, s.At(int(o.value)), p.store.Now())
			return true
		}
	}
	return p.assignMoving(o, e)
}

func (p *Player) assignMoving(o *op, e Entity) bool {
	t, s := p.locate(e), o.stream
	switch {
	case t.table == nil || t.table.Has(store.Lingering) || t.pending != nil && t.pending.lost:
		return false
	case t.table.Column(s.Type) == nil && o.kind == Add:
		s.edge = edge{t.table, p.store.Toggle(t.table, s.Type)}
		p.send(&t, s.edge.to)
	case t.table.Column(s.Type) == nil || t.pending == nil:
		return false
	}
	p.postpone(o, e)
	return true
}

// postpone is later for the value of an op that has one target. It extends the stream's run of writes if it can.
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

func (p *Player) writeRun(o *op, kind Kind, entities []Entity) {
	for i := 0; i < len(entities); {
		run := p.store.RunOf(entities[i:])
		if run.Table == nil {
			i++
			continue
		}
		if col := run.Table.Column(o.stream.Type); col != nil && !col.Has(store.NotBytes) {
			col.Blocks[run.Chunk].Stamp(p.store.Now())
			col.Type.Cell.CopyN(col.Cell(run.Chunk, run.Lo), o.values(i), run.N)
		} else {
			for k := range run.N {
				p.write(&write{op: o, index: int32(i + k), kind: kind}, store.Place{Table: run.Table, Chunk: run.Chunk, Row: run.Lo + k})
			}
		}
		i += run.N
	}
}
