package command

import (
	"slices"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Observers do not change what playback does to the store, only what it says.
//
// One that sees entities leave must read the values that the commands up to then
// have given them, and those may still be waiting for the flush. So under a watch
// such a value is also stored at once, in the row's old place and without a stamp:
// a preview. The flush then owes it only the stamp. An entity that has been said
// to leave keeps its values until that has been announced, so that announcements
// can wait, and gather into runs.
//
// Where a run ends depends on the commands alone, never on who listens. Otherwise
// an idle observer would change the order in which another records its commands.

// watched is the player's state under a watch.
type watched struct {
	// index finds pending entities. Observers look entities up, so their slots cannot be held.
	index     entity.Map[int32]
	departing []int32 // the pending entities that have lost something since the last announcement
	behind    []int32 // the writes to those, which are previewed after it
	// failed has the previews that have failed. They count only if the flush would have made the write.
	failed map[writeID]error
}

type writeID struct {
	op    *op
	index int32
}

// tell reports a step that a pending entity takes.
func (p *Player) tell(pd *pending, from, to *store.Table) {
	leaves := pd.state == moving && p.watch.Loses(from, to)
	if leaves && pd.behind {
		p.announce()
	}
	p.watch.Headed(pd.entity, from, to)
	if leaves && !pd.departing {
		i, _ := p.index.Get(pd.entity)
		pd.departing, p.departing = true, append(p.departing, i)
	}
}

// announce calls the observers that are waiting to see entities leave.
func (p *Player) announce() {
	p.watch.Announce(p)
	for _, i := range p.departing {
		p.pending[i].departing, p.pending[i].behind = false, false
	}
	for _, i := range p.behind {
		p.writes[i].behind = false
		p.preview(&p.writes[i])
	}
	p.departing, p.behind = p.departing[:0], p.behind[:0]
}

// noteWrite sees to the last write, which is to a pending entity.
func (p *Player) noteWrite(pd *pending) {
	if pd.state != moving {
		return
	}
	i := int32(len(p.writes) - 1)
	p.writes[i].earlier, pd.lastWrite = pd.lastWrite, i+1
	if pd.departing {
		pd.behind, p.writes[i].behind, p.behind = true, true, append(p.behind, i)
	} else {
		p.preview(&p.writes[i])
	}
}

func (p *Player) preview(w *write) {
	at := p.store.Find(w.entity)
	col := at.Table.Column(w.op.subject())
	if col == nil || w.kind == renew {
		return
	}
	if err := w.store(col, at, w.op.same); err != nil {
		if p.failed == nil {
			p.failed = map[writeID]error{}
		}
		p.failed[writeID{w.op, w.index}] = err
	}
	if on, switches := w.switches(col); switches && on != col.Enabled(at.Chunk, at.Row) {
		col.Preset(at.Chunk, at.Row, on)
		w.flipped = true
	}
	w.previewed = true
}

// Foretell makes an entity's writes that could not be previewed in a stand-in for its row.
func (p *Player) Foretell(e Entity, standIn *store.Table) {
	var writes []*write
	for i := p.pendingOf(e).lastWrite; i != 0; i = p.writes[i-1].earlier {
		writes = append(writes, &p.writes[i-1])
	}
	at := store.Place{Table: standIn}
	for _, w := range slices.Backward(writes) {
		col := standIn.Column(w.op.subject())
		if col == nil || w.previewed || w.behind || w.kind == renew {
			continue
		}
		_ = w.store(col, at, true) // the flush makes it again, and reports a failure
		if on, switches := w.switches(col); switches {
			col.Preset(0, 0, on)
		}
	}
}

// release ends the watch's account of the pending entities.
func (p *Player) release() {
	p.announce()
	for i := range p.pending {
		p.index.Delete(p.pending[i].entity)
	}
	if mem.Held(p.departing)+mem.Held(p.behind) > mem.Small {
		p.departing, p.behind = nil, nil
	}
}
