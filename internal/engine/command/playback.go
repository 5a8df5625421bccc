package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Player plays buffers back.
//
// It reads the commands in order, so each is judged against the state that the
// earlier ones leave, but it moves no row as it reads. A command that changes
// an entity's table only makes the entity pending, with a note of where it is
// now headed; values for it wait too. A flush then moves each pending entity
// once, in batches, and writes the values. Commands that need to see the
// world as it would be, such as those by query, flush first.
type Player struct {
	Probe Probe // nil unless diagnostics are on

	editor *edit.Editor
	store  *store.Store
	watch  *edit.Watch // the editor's, during a playback
	quick  bool        // the short cuts apply to this playback
	scratch
	idle mem.Idle[scratch]
	watched
	era    uint64 // rises whenever the runs in writes must not be extended any further
	parts  []part
	change edit.Change // gathered for the next ChangeAll
	// defaults caches an Add op for each default value of a required component that playback has given out.
	defaults map[edit.Arg]*op

	buffer *Buffer // being read
	// These are bound once, since making a method value allocates.
	resolve, renameCopy layout.Rename
	renaming            struct{ from, to Entity }

	// pinned is the prefab instantiated last since the last flush, and instance the table of its copies.
	pinned   Entity
	instance *store.Table

	publish  func(Failure) error
	errs     []error
	failures int
}

// scratch is the memory of one playback, which grows with its size.
type scratch struct {
	pending  []pending
	writes   []write
	born     []Entity
	resolved []Entity // the entities of the placeholders of the buffer being read, by serial
}

// NewPlayer returns a player that changes the world through ed. publish makes the errors that users get.
func NewPlayer(ed *edit.Editor, publish func(Failure) error) *Player {
	p := &Player{editor: ed, store: ed.Store, publish: publish}
	p.resolve, p.renameCopy = p.entityFor, p.renamed
	return p
}

// Play carries out the commands of the buffers, in order, and empties them.
// The caller then settles the store.
func (p *Player) Play(buffers ...*Buffer) error {
	was := p.store.Guard.Enter(store.Callback)
	if p.Probe != nil {
		p.Probe.Playing()
	}
	p.watch = p.editor.Watch
	p.quick = store.ShortCuts && p.watch == nil && p.Probe == nil
	p.idle.Resume(&p.scratch)
	commands := 0
	for _, b := range buffers {
		b.shut()
		commands += b.Len()
	}
	for _, b := range buffers {
		p.read(b)
	}
	p.flush()
	if err := p.store.Guard.Postponed(); err != nil {
		p.fail(p.buffer, Instantiate, nil, 0, "%w", err)
	}
	for _, b := range buffers {
		b.Reset()
	}
	p.buffer = nil
	p.idle.Park(&p.scratch, mem.SizeOf[pending](commands), mem.Held(p.pending)+mem.Held(p.writes)+mem.Held(p.born)+mem.Held(p.resolved))
	if p.Probe != nil {
		p.Probe.Played()
	}
	p.store.Guard.Leave(was)
	return p.takeErrors()
}

// Expire hastens the return of spare memory.
func (p *Player) Expire() { p.idle.Expire() }

func (p *Player) read(b *Buffer) {
	p.buffer = b
	p.resolved = mem.Lengthen(p.resolved[:0], int(b.serials.Load()))
	p.parts = b.parts(p.parts[:0])
	for _, part := range p.parts {
		if p.quick {
			p.readQuickly(part.lane, part.ops, part.targets)
		} else {
			p.readOps(part.lane, part.ops, part.targets)
		}
	}
	clear(p.parts)
}

func (p *Player) readOps(l *Lane, ops []op, targets []Entity) {
	for i := range ops {
		o := &ops[i]
		if p.Probe != nil {
			p.runProbed(l, o, targets[:o.n])
		} else {
			p.run(l, o, targets[:o.n])
		}
		targets = targets[o.n:]
	}
}

// entityFor returns the entity for a placeholder, or zero if its creation failed or is yet to come.
func (p *Player) entityFor(e Entity) Entity {
	// Recording has refused those of other buffers.
	if entity.IsPlaceholder(e) && uint(e>>32) < uint(len(p.resolved)) {
		return p.resolved[e>>32]
	}
	return e
}

// resolveValues replaces the placeholders in the values of an op. Where that
// fails it calls drop with the range of the targets that the value was for.
func (p *Player) resolveValues(o *op, drop func(lo, hi int)) {
	if o.count == 0 || len(p.resolved) == 0 || !o.stream.Has(store.Refs) {
		return
	}
	s, n := o.stream, int(o.n)
	switch {
	case o.same:
		if !p.resolves(o, o.values(0), int(o.count)) {
			drop(0, n)
		}
	case s.Has(store.IndirectRefs):
		for i := range n {
			if !p.resolves(o, o.values(i), 1) {
				drop(i, i+1)
			}
		}
	case n > 0:
		p.resolves(o, o.values(0), n)
	}
}

func (p *Player) resolves(o *op, values mem.Ptr, n int) bool {
	err := o.stream.Layout.Remap(values, n, p.resolve)
	if err != nil {
		p.fail(p.buffer, o.kind, o.subject(), 0, "%w", err)
	}
	return err == nil
}

func (p *Player) run(l *Lane, o *op, targets []Entity) {
	if o.kind == Spawn {
		p.spawn(o, targets)
		return
	}
	dropped := false
	p.resolveValues(o, func(lo, hi int) {
		clear(targets[lo:hi])
		p.buffer.Skipped -= hi - lo // they are about to be counted as dead
		dropped = true
	})
	switch o.kind {
	case Instantiate:
		p.instantiate(p.entityFor(o.other), targets)
	case Activate, Deactivate:
		p.editor.SetActive(p.selectLiving(o.kind, targets), o.kind == Activate)
		p.editor.Notify()
	case PartAdd:
		if !dropped {
			p.change.Add = append(p.change.Add, o.arg(0))
		}
	case PartRemove:
		p.change.Remove = append(p.change.Remove, o.stream.Type)
	case ChangeAll, DestroyAll, EnableAll, DisableAll:
		p.byQuery(l, o)
	default:
		p.byEntity(o, targets)
	}
}

func (p *Player) byQuery(l *Lane, o *op) {
	p.flush()
	f := l.queries[o.other]
	batch := f.query.SelectFrozen(l.settings[f.settings:], f.since)
	switch o.kind {
	case ChangeAll:
		p.editor.Change(batch, p.change)
		clear(p.change.Add)
		p.change = edit.Change{Add: p.change.Add[:0], Remove: p.change.Remove[:0]}
	case DestroyAll:
		p.editor.Destroy(batch)
	default:
		p.editor.Switch(batch, o.stream.Type, o.kind == EnableAll)
	}
	p.editor.Notify()
}

// selectLiving flushes, and selects the targets that are still alive.
func (p *Player) selectLiving(kind Kind, targets []Entity) *store.Batch {
	p.flush()
	batch := p.store.NewBatch()
	for _, e := range targets {
		at := p.store.Find(p.entityFor(e))
		if at.Table == nil || at.Table.Has(store.Lingering) {
			p.buffer.Skipped++
		} else if fresh := batch.Add(at, nil); !fresh && kind == Destroy {
			p.buffer.Skipped++
		}
	}
	return batch
}

func (p *Player) byEntity(o *op, targets []Entity) {
	for i := 0; i < len(targets); i++ {
		if p.quick {
			i = p.sendQuickly(o, targets, i)
		}
		if i == len(targets) {
			return
		}
		t := p.locate(p.entityFor(targets[i]))
		if t.table == nil {
			p.buffer.Skipped++
			continue
		}
		if len(targets)-i > store.Rows/2 && t.at.Row == 0 && t.pending == nil {
			if n := p.wholeChunk(o, t.at, targets, i); n > 0 {
				i += n - 1
				continue
			}
		}
		switch o.kind {
		case Destroy:
			if !p.editor.AllAlone(t.table) && !p.editor.Alone(t.entity, t.table) {
				// Others may die with it. Take the rest of the run along in one batch.
				p.editor.Destroy(p.selectLiving(o.kind, targets[i:]))
				p.editor.Notify()
				return
			}
			p.send(&t, nil)
		case Remove:
			if t.table.Column(o.stream.Type) != nil {
				p.send(&t, p.store.Without(t.table, o.stream.Type))
				t.pending.lost = t.pending.lost || o.stream.Has(store.Tracked)
			}
		case Relate, Unrelate:
			p.link(o, i, t)
		default:
			p.assign(o, i, &t)
		}
	}
}

// assign carries out a command that writes to a component, and may add it.
func (p *Player) assign(o *op, i int, t *target) {
	w := write{entity: t.entity, op: o, index: int32(i), kind: o.kind}
	typ := o.subject()
	switch has := t.table.Column(typ) != nil; {
	case !has && t.table.Has(store.Lingering):
		p.buffer.Skipped++
		return
	case !has && o.kind != Add && o.kind != Append:
		p.fail(p.buffer, o.kind, typ, t.entity, "it has no %s; use Add", typ.Name)
		return
	case !has && typ.Has(store.Requires):
		w.kind = Add
		p.gain(t, o.arg(i))
		p.renewIfLost(t, o)
	case !has && typ.Kind != store.Shared:
		w.kind = Add // to append to a new buffer is to set it
		p.send(t, p.store.Toggle(t.table, typ))
		p.renewIfLost(t, o)
	case typ.Kind == store.Shared && o.kind <= Set:
		p.send(t, p.editor.With(t.table, o.arg(i)))
	}
	if t.pending != nil {
		p.later(w, t.pending)
	} else {
		p.write(&w, t.at)
	}
}

// renewIfLost handles an op that gives a pending entity a tracked component which it has just
// lost. The row keeps that column, so the removal and the addition have to be recorded
// explicitly.
func (p *Player) renewIfLost(t *target, o *op) {
	if t.pending.lost && o.stream.Has(store.Tracked) && p.hadAtFirst(t.pending, o.stream.Type) {
		p.later(write{entity: t.entity, op: o, kind: renew}, t.pending)
	}
}

// hadAtFirst reports whether the row of a pending entity, which has yet to move, has a type.
func (p *Player) hadAtFirst(pd *pending, t *store.Type) bool {
	return pd.state == moving && p.store.PlaceOf(pd.at).Table.Column(t) != nil
}

func (p *Player) link(o *op, i int, source target) {
	other := p.locate(p.entityFor(o.other))
	if other.table == nil || other.table.Has(store.Lingering) || source.table.Has(store.Lingering) {
		p.buffer.Skipped++
		return
	}
	links := p.editor.Links.Of(o.stream.Type)
	if o.kind == Relate {
		o.stream.Layout.Copy(links.Relate(source.entity, other.entity), o.values(i))
	} else {
		links.Remove(links.Find(source.entity, other.entity))
	}
}
