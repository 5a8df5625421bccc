package command

import (
	"cmp"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// A loop that does several things to each entity leaves a log of ops with one
// target each, and setting up for a list would cost more than the work. The
// short cuts here take the commonest of those. Each does nothing, and says so,
// unless the case is wholly ordinary.

func (p *Player) readOps(l *Lane, ops []op, targets []Entity) {
	next := 0 // target
	p.era++   // another lane has other streams for the same types
	for i := range ops {
		o := &ops[i]
		if next += int(o.n); o.n == 1 {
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
				p.copyPinned(e)
				continue
			}
		}
		p.run(l, o, targets[next-int(o.n):next])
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
	if !s.plain || o.same || p.Editor.Watcher != nil {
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
		if pd := &p.pending[n]; pd.entity == e && pd.to == s.edge.from && pd.to != nil && pd.state != pinned {
			pd.to = s.edge.to
			p.postpone(o, e)
			return true
		}
	}
	if at := p.store.Find(e); at.Table != nil {
		if col := at.Table.Column(s.Type); col != nil && col.Plain {
			col.Put(at.Chunk, at.Row, s.At(int(o.value)), p.store.Now)
			return true
		}
	}
	return p.assignMoving(o, e)
}

func (p *Player) assignMoving(o *op, e Entity) bool {
	t := p.locate(e)
	to := p.withType(t.table, o)
	if p.send(&t, cmp.Or(to, t.table)); to == nil || t.pending == nil {
		return false
	}
	p.postpone(o, e)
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
