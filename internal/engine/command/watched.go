package command

import (
	"slices"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Observers do not change what playback does to the store, only what it says.
//
// One that sees entities leave must read the values that the commands up to then
// have given them, and those may still be waiting for the flush. So just before it
// is called they are stored in their rows' old places, without a stamp: a preview.
// The flush then owes them only the stamp. An entity that has been said to leave
// keeps its values until that has been announced, so that announcements can wait,
// and gather into runs.
//
// Where a run ends depends on the commands alone, never on who listens. Otherwise
// an idle observer would change the order in which another records its commands.

// watched is the player's state under a watch.
type watched struct {
	// index finds pending entities. Observers look entities up, so their slots cannot be held.
	index     entity.Map[int32]
	departing []int32 // the pending entities that have lost something since the last announcement
	behind    []int32 // the writes to those, which must not be previewed before it
	shown     int     // the writes before this one have been previewed, if they can be
	// modified has the Modify commands whose function has run ahead of the flush. None runs twice.
	modified map[writeID]outcome
}

// outcome is what the function of a Modify has made of a stand-in's cell, if it ran on one.
type outcome struct {
	value mem.Ptr
	err   error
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
	p.watch.LinksHeaded(pd.entity, from, to)
	if leaves && !pd.departing {
		i, _ := p.index.Get(pd.entity)
		pd.departing = true
		p.departing = append(p.departing, i)
	}
}

// announce calls the observers that are waiting to see entities leave.
func (p *Player) announce() {
	if p.watch.Waiting() {
		p.previewAll()
		p.watch.Announce(p)
	}
	for _, i := range p.departing {
		p.pending[i].departing, p.pending[i].behind = false, false
	}
	for _, i := range p.behind {
		p.writes[i].behind, p.shown = false, min(p.shown, int(i))
	}
	p.departing, p.behind = p.departing[:0], p.behind[:0]
}

// noteWrite sees to the last write, which is to a pending entity.
func (p *Player) noteWrite(pd *pending) {
	if pd.state != moving {
		return
	}
	i := int32(len(p.writes) - 1)
	p.writes[i].earlier = pd.lastWrite
	pd.lastWrite = i + 1
	if pd.departing {
		pd.behind = true
		p.writes[i].behind = true
		p.behind = append(p.behind, i)
	}
}

func (p *Player) previewAll() {
	for i := p.shown; i < len(p.writes); i++ {
		if w := &p.writes[i]; !w.behind && !w.previewed && w.kind != Spawn && w.kind != renew {
			p.preview(w)
		}
	}
	p.shown = len(p.writes)
}

// Preview is for an observer of links, which is called at once and not by announce.
func (p *Player) Preview(e Entity) *store.Table {
	p.previewAll()
	if pd := p.indexed(e); pd != nil && pd.state == moving {
		return pd.to
	}
	return nil
}

func (p *Player) preview(w *write) {
	at := p.store.Find(w.entity)
	if at.Table == nil || at.Table.Column(w.op.subject()) == nil {
		return
	}
	col := at.Table.Column(w.op.subject())
	if !p.repeat(w, col, at) {
		if err := w.store(col, at, w.op.same); err != nil {
			p.noteOutcome(w, outcome{err: err})
		}
	}
	if on, switches := w.switches(col); switches && on != col.Enabled(at.Chunk, at.Row) {
		col.Preset(at.Chunk, at.Row, on)
		w.flipped = true
	}
	col.Note(at.Chunk)
	w.previewed = true
}

// Foretell makes an entity's writes that could not be previewed in a stand-in for its row.
func (p *Player) Foretell(e Entity, standIn *store.Table) {
	for _, w := range p.writesTo(p.pendingOf(e)) {
		if col := standIn.Column(w.op.subject()); col != nil && !w.previewed && !w.behind {
			p.rehearse(w, col, store.Place{Table: standIn})
		}
	}
}

// writesTo returns those that wait to give an entity a value or a bit, in order.
func (p *Player) writesTo(pd *pending) (writes []*write) {
	for i := pd.lastWrite; i != 0; i = p.writes[i-1].earlier {
		if w := &p.writes[i-1]; w.kind != renew {
			writes = append(writes, w)
		}
	}
	slices.Reverse(writes)
	return writes
}

// rehearse makes a write in a row that will not keep it, and leaves it to be made again.
func (p *Player) rehearse(w *write, col *store.Column, at store.Place) {
	if !p.repeat(w, col, at) {
		err := w.store(col, at, true)
		if w.kind == Modify {
			p.noteOutcome(w, outcome{col.Type.Value.Clone(col.Cell(at.Chunk, at.Row)), err})
		}
	}
	if on, switches := w.switches(col); switches {
		col.Preset(at.Chunk, at.Row, on)
	}
}

func (p *Player) noteOutcome(w *write, o outcome) {
	if p.modified == nil {
		p.modified = map[writeID]outcome{}
	}
	p.modified[writeID{w.op, w.index}] = o
}

// repeat gives a row what a Modify has already made of a stand-in, and reports whether it has.
func (p *Player) repeat(w *write, col *store.Column, at store.Place) bool {
	value := p.modified[writeID{w.op, w.index}].value
	if value != nil {
		edit.Fill(col, at.Chunk, at.Row, 1, edit.Arg{Type: col.Type, Data: value, Len: 1})
	}
	return value != nil
}

// release ends the watch's account of the pending entities.
func (p *Player) release() {
	p.announce()
	p.shown = 0
	for i := range p.pending {
		p.index.Delete(p.pending[i].entity)
	}
	if mem.Held(p.departing)+mem.Held(p.behind) > mem.Small {
		p.departing, p.behind = nil, nil
	}
}
