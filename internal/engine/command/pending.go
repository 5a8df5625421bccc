package command

import (
	"github.com/weft/weft/internal/engine/store"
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
	if p.Editor.Watcher != nil {
		p.writeDoomed()
	}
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
	p.era++
	p.Editor.Notify()
}
