package command

import (
	"github.com/weft/weft/internal/mem"
	"github.com/weft/weft/internal/store"
)

// A loop that does several things to each entity leaves a log of ops with one
// target each, and setting up for a list would cost more than the work. The
// short cuts here take the commonest of those. Each does nothing, and says so,
// unless the case is wholly ordinary.

func (p *Player) readPart(part part) {
	targets := part.targets
	for i := range part.ops {
		o := &part.ops[i]
		done := false
		switch {
		case o.n != 1:
		case o.kind <= Set:
			done = p.assignQuickly(o, p.entityFor(targets[0]))
		case o.kind == Destroy:
			done = p.destroyQuickly(targets[0])
		case o.kind == Instantiate && o.other == p.pinned && p.pinned != 0:
			p.copyPinned(targets[0])
			done = true
		}
		if !done {
			p.run(part.lane, o, targets[:o.n])
		}
		targets = targets[o.n:]
	}
}

func (p *Player) destroyQuickly(e Entity) bool {
	at := p.store.Find(e)
	if at.Table == nil || at.Table.Special || !p.Editor.Links.Empty() {
		return false
	}
	p.hold(e, nil, moving)
	return true
}

// assignQuickly takes an Add or a Set of plain data.
func (p *Player) assignQuickly(o *op, e Entity) bool {
	s := o.stream
	if !s.plain || o.same {
		return false
	}
	value := s.At(int(o.value))
	for _, offset := range s.refs {
		ref := mem.As[Entity](mem.Add(value, offset))
		*ref = p.entityFor(*ref)
	}
	if pd := p.pendingOf(e); pd != nil {
		to := s.edge.to
		if pd.to != s.edge.from || o.kind != Add {
			to = p.withType(pd.to, o)
		}
		if to == nil || pd.state == pinned {
			return false
		}
		pd.to = to
	} else if at := p.store.Find(e); at.Table == nil {
		return false
	} else if col := at.Table.Column(s.Type); col != nil {
		if col.Plain {
			col.Put(at.Chunk, at.Row, value, p.store.Now)
		}
		return col.Plain
	} else if to := p.withType(at.Table, o); to != nil {
		p.hold(e, to, moving)
	} else {
		return false
	}
	p.writes = append(p.writes, write{})
	w := &p.writes[len(p.writes)-1]
	w.entity, w.op, w.kind = e, o, o.kind
	return true
}

// withType returns where an op leaves an entity of table t, or nil if the op fails there.
func (p *Player) withType(t *store.Table, o *op) *store.Table {
	s := o.stream
	switch {
	case t == nil || t.Lingering:
		return nil
	case t.Column(s.Type) != nil:
		return t
	case o.kind == Set:
		return nil
	}
	s.edge.from, s.edge.to = t, p.store.Toggle(t, s.Type)
	return s.edge.to
}
