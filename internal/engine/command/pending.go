package command

import (
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/store"
)

// pending is an entity whose move waits for the next flush. Its slot in the entity table is
// held (see entity.Table.Hold), and stores the index of this record.
type pending struct {
	entity Entity
	to     *store.Table    // nil if it has been destroyed
	prefab Entity          // what a newborn is a copy of, if anything
	at     entity.Location // of its row, unless it is a newborn
	state  state
	lost   bool // it has lost a tracked component, which a later command may give back

	// These are used only with observers. departing is set while the entity's departure has yet to
	// be announced, and behind if writes to it are held back until then. lastWrite is 1 + the
	// index of its last write.
	departing, behind bool
	lastWrite         int32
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
	if p.watch != nil {
		return p.indexed(e)
	}
	return p.held(e)
}

func (p *Player) held(e Entity) *pending {
	if i, held := p.store.Entities.Held(e); held && p.pending[i].entity == e {
		return &p.pending[i]
	}
	return nil
}

func (p *Player) indexed(e Entity) *pending {
	if i := p.index.Peek(e); i != nil {
		return &p.pending[*i]
	}
	return nil
}

// locate finds an entity that a command is about to change.
func (p *Player) locate(e Entity) target {
	pd := p.held(e)
	if p.watch != nil {
		pd = p.indexed(e)
	}
	if pd != nil {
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
		if p.pendingOf(entities[i]) != nil {
			return true
		}
	}
	return false
}

// hold makes an entity pending.
func (p *Player) hold(e Entity, to *store.Table, how state) *pending {
	if p.watch == nil {
		return p.holdSlot(e, to, how)
	}
	*p.index.Put(e) = int32(len(p.pending))
	if how == newborn {
		p.watch.Born(to, e)
	}
	return p.push(e, to, how)
}

func (p *Player) holdSlot(e Entity, to *store.Table, how state) *pending {
	p.store.Entities.Hold(e, len(p.pending))
	return p.push(e, to, how)
}

// push appends a record. It writes the fields in place: building the record on the stack and
// copying it would stall store-to-load forwarding.
func (p *Player) push(e Entity, to *store.Table, how state) *pending {
	p.pending = append(p.pending, pending{})
	pd := &p.pending[len(p.pending)-1]
	pd.entity, pd.to, pd.at, pd.state = e, to, p.store.Entities.HeldAt(e), how
	return pd
}

// send notes that an entity is to end up in a table, or nowhere.
func (p *Player) send(t *target, to *store.Table) {
	switch {
	case to == t.table:
		return
	case t.pending == nil && p.watch == nil:
		t.pending = p.holdSlot(t.entity, to, moving)
	case t.pending == nil:
		t.pending = p.hold(t.entity, to, moving)
	default:
		t.pending.to = to
	}
	if p.watch != nil {
		p.tell(t.pending, t.table, to)
	}
}

// flush moves the pending entities, writes their values and notifies the observers.
func (p *Player) flush() {
	p.move()
	p.editor.Notify()
}

func (p *Player) move() {
	if len(p.pending) == 0 {
		return
	}
	if p.watch != nil {
		p.release()
	}
	s, batch := p.store, p.store.NewBatch()
	for i := range p.pending {
		if pd := &p.pending[i]; pd.state != newborn {
			s.Entities.Release(pd.entity)
			batch.AddAt(pd.at, pd.to)
		}
	}
	batch.Apply()
	p.placeNewborns()
	p.writeAll()
	clear(p.writes) // they point into the logs, which would then never be collected
	p.pending = p.pending[:0]
	p.writes = p.writes[:0]
	p.pinned = 0
	p.modified = nil
	p.era++
}
