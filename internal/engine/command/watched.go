package command

import (
	"slices"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// This file is playback with observers. They never change what playback does to the store:
// rows move at the same flushes, in the same order.
//
// That takes care with OnRemove, which must see an entity as the earlier commands have left
// it, although their values still wait for the flush. Take this log:
//
//	Set(e, Health{5})   a write, waiting for the flush
//	Remove[Burning](e)  e departs from the set of OnRemove[Burning]
//	Set(e, Health{9})   a write that is held back
//
// The observer is not called at once: departures are gathered, and announced in batches. Just
// before an announcement, the waiting writes are previewed, which means stored in the
// entities' old rows without a stamp. The flush then only has to stamp them. Writes that
// follow a departure are held back ("behind") until it has been announced. So the observer
// reads a health of 5.
//
// Where a batch ends depends on the commands alone, never on which observers exist. Otherwise
// an idle observer would change the order in which another records its commands.

// watched is the state that the player needs when the world has observers.
type watched struct {
	// index finds pending entities. Observers look entities up, so their slots cannot be held.
	index     entity.Map[int32]
	departing []int32 // the pending entities that have lost something since the last announcement
	behind    []int32 // the later writes to those, which must not be previewed before the announcement
	shown     int     // the writes before this one have been previewed, if they can be
	// modified has the Modify commands whose function has run ahead of the flush. None runs twice.
	modified map[writeID]outcome
}

// outcome is the result of a Modify function that ran early. value is nil unless it ran on a temporary copy.
type outcome struct {
	value mem.Ptr
	err   error
}

type writeID struct {
	op    *op
	index int32
}

// tell reports a pending entity's change of table to the observers.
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
		p.writes[i].behind = false
		p.shown = min(p.shown, int(i))
	}
	p.departing, p.behind = p.departing[:0], p.behind[:0]
}

// noteWrite links the newest write into its entity's list, and holds it back if the entity is departing.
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

// Preview implements edit.Previewer. It serves observers of links, which are called at once and not by announce.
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

// PreviewIn implements edit.Previewer. It applies to a stand-in row the writes that the
// entity's real row has no column for.
func (p *Player) PreviewIn(e Entity, standIn *store.Table) {
	for _, w := range p.writesTo(p.pendingOf(e)) {
		if col := standIn.Column(w.op.subject()); col != nil && !w.previewed && !w.behind {
			p.rehearse(w, col, store.Place{Table: standIn})
		}
	}
}

// writesTo returns the waiting writes of values and enabled bits to an entity, oldest first.
func (p *Player) writesTo(pd *pending) (writes []*write) {
	for i := pd.lastWrite; i != 0; i = p.writes[i-1].earlier {
		if w := &p.writes[i-1]; w.kind != renew {
			writes = append(writes, w)
		}
	}
	slices.Reverse(writes)
	return writes
}

// rehearse applies a write to a temporary row, and leaves it waiting to be applied for real.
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

// repeat stores the result of a Modify that has already run in a rehearsal, and reports whether there was one.
func (p *Player) repeat(w *write, col *store.Column, at store.Place) bool {
	value := p.modified[writeID{w.op, w.index}].value
	if value != nil {
		edit.Fill(col, at.Chunk, at.Row, 1, edit.Arg{Type: col.Type, Data: value, Len: 1})
	}
	return value != nil
}

// release announces the remaining departures and forgets the pending entities, ahead of a flush.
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
