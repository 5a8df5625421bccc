package command

import (
	"reflect"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// A loop that does several things to each entity leaves a log of ops with one target each, and
// the general path's set-up for a list would cost more than the work. The short cuts here
// record and play the commonest such ops. Each gives up, having done nothing, if a type is
// store.Special or there is an observer or a probe.

func recentSlot(key uintptr) uint32 { return uint32(key) * 0x9e3779b9 >> 28 }

// recentStream returns the stream of a type, if the lane is open and has used it.
func (l *Lane) recentStream(rt reflect.Type) *Stream {
	if key := mem.TypeKey(rt); store.ShortCuts && l != nil && !l.closed {
		if s := l.recent[recentSlot(key)]; s != nil && s.key == key {
			return s
		}
	}
	return nil
}

// PushQuickly is a short cut through Stream and Push. It returns where the caller
// writes the value, or nil. The caller then calls TakeBack unless
// the entity at each of the offsets in refs is Usable.
func (l *Lane) PushQuickly(kind Kind, rt reflect.Type, e Entity) (value mem.Ptr, refs []uintptr) {
	s := l.recentStream(rt)
	if s == nil || !s.HasRoom() || !l.Usable(e) {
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

// RemoveQuickly is a short cut through Stream and Push for a Remove, and reports whether it was recorded.
func (l *Lane) RemoveQuickly(rt reflect.Type, e Entity) bool {
	s := l.recentStream(rt)
	if s == nil || !l.Usable(e) {
		return false
	}
	if o := l.last(); o != nil && o.stream == s && o.kind == Remove {
		o.n++
	} else {
		l.push(Remove, s)
	}
	l.targets = append(l.targets, e)
	return true
}

// SpawnQuickly is a short cut through SpawnBundles for one more of the bundle that the last
// command spawned. It returns where the caller writes the value, or nil, and a placeholder.
func (l *Lane) SpawnQuickly(b *edit.Bundle) (value mem.Ptr, e Entity) {
	if !store.ShortCuts || l == nil || l.closed {
		return nil, 0
	}
	o := l.last()
	if o == nil || o.kind != Spawn || o.same || o.stream == nil || o.stream.Bundle != b ||
		o.stream.Has(store.Refs) || o.stream.Layout.Deep() || !o.stream.HasRoom() {
		return nil, 0
	}
	o.n++
	e = l.Placeholder()
	l.targets = append(l.targets, e)
	return o.stream.Push(), e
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
		if list := targets[next-int(o.n) : next]; o.sends() {
			p.byEntity(o, list)
		} else {
			p.run(l, o, list)
		}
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

// sends reports whether an op is of a kind that may only move its targets to another table, with plain values.
func (o *op) sends() bool {
	return o.kind == Destroy || (o.kind == Add || o.kind == Remove) && !o.stream.Has(store.Checked)
}

// sendQuickly plays such an op for its targets from first on. It stops at one that is already
// pending or that would not move, and returns the index of that one.
func (p *Player) sendQuickly(o *op, targets []Entity, first int) int {
	if !o.sends() {
		return first
	}
	s, i := p.store, first
	var step store.Step
	for ; i < len(targets); i++ {
		at, alive := s.Entities.Locate(targets[i])
		if !alive || at%store.Rows == 0 && len(targets)-i > store.Rows/2 { // which may begin a whole chunk
			break
		}
		if from := s.PlaceOf(at).Table; from != step.From && !p.stepFrom(o, from, &step) {
			break
		}
		p.holdSlot(targets[i], step.To, moving)
	}
	if o.kind == Add && i > first {
		p.postpone(o, first, i-first)
		o.stream.waiting = append(o.stream.waiting, targets[first:i]...)
	}
	return i
}

// stepFrom finds where an op sends the entities of a table, and reports whether that is all that it does.
func (p *Player) stepFrom(o *op, from *store.Table, step *store.Step) bool {
	if o.kind == Destroy {
		step.From = from
		return p.editor.AllAlone(from)
	}
	t := o.stream.Type
	known := &t.Gain
	if o.kind == Remove {
		known = &t.Loss
	}
	if known.From != from && !p.store.Learn(t, from, o.kind == Remove) {
		return false
	}
	step.From, step.To = from, known.To
	return true
}

// assignQuickly plays an Add or a Set for one entity, and reports whether it could.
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
			p.postponeOne(o, e)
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
	p.postponeOne(o, e)
	return true
}

// postponeOne is postpone for an op with one target, which is now known to be e.
func (p *Player) postponeOne(o *op, e Entity) {
	s := o.stream
	if s.continues(p.era, o, 0) {
		p.writes[s.run.write].n++
		s.run.next++
	} else {
		p.postpone(o, 0, 1)
	}
	s.waiting = append(s.waiting, e)
}

// postpone is like Player.later for the values of n targets of an op, from i on. It extends
// the stream's run of writes if it can. The caller appends the entities to the stream's
// waiting list.
func (p *Player) postpone(o *op, i, n int) {
	s := o.stream
	if !s.continues(p.era, o, i) {
		s.run.era, s.run.write, s.run.kind = p.era, len(p.writes), o.kind
		p.writes = append(p.writes, write{op: o, index: int32(i), waiting: int32(len(s.waiting)), kind: o.kind})
	}
	p.writes[s.run.write].n += int32(n)
	s.run.next = o.value + int32(i+n)
	if o.same {
		s.run.next = -1 // no value extends it
	}
}

// continues reports whether the value of an op's target i can extend the stream's run of writes.
func (s *Stream) continues(era uint64, o *op, i int) bool {
	return s.run.era == era && s.run.next == o.value+int32(i) && s.run.kind == o.kind && !o.same
}

func (p *Player) writeRun(w *write) {
	o, entities := w.op, w.op.stream.waiting[w.waiting:][:w.n]
	for i := 0; i < len(entities); {
		run, index := p.store.RunOf(entities[i:]), int(w.index)+i
		if run.Table == nil {
			i++
			continue
		}
		i += run.N
		col := run.Table.Column(o.stream.Type)
		if col == nil || col.Has(store.NotBytes) {
			for k := range run.N {
				p.write(&write{op: o, index: int32(index + k), kind: w.kind}, store.Place{Table: run.Table, Chunk: run.Chunk, Row: run.Lo + k})
			}
			continue
		}
		col.Stamp(run.Chunk, run.Lo, run.N, p.store.Now())
		if o.same {
			mem.Repeat(col.Cell(run.Chunk, run.Lo), o.values(0), col.Stride, run.N)
		} else {
			col.Type.Cell.CopyN(col.Cell(run.Chunk, run.Lo), o.values(index), run.N)
		}
	}
}
