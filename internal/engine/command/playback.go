package command

import (
	"errors"
	"fmt"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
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
	Editor *edit.Editor
	Probe  Probe // nil unless diagnostics are on

	store   *store.Store
	pending []pending
	writes  []write
	era     uint64   // rises when the runs in writes can be extended no further
	born    []Entity // scratch
	parts   []part
	change  edit.Change // gathered for the next ChangeAll

	buffer   *Buffer  // being read
	resolved []Entity // its placeholders' entities, by serial
	// These are bound once, since making a method value allocates.
	resolve, renameCopy func(Entity) Entity
	renaming            struct{ from, to Entity }

	copyable *store.Table // known to hold prefabs that need no more than a row copied
	// pinned is the prefab instantiated last since the last flush, and instance the table of its copies.
	pinned   Entity
	instance *store.Table
	errs     []error
	failures int
	peak     int // the most commands in one buffer since Trim
}

// maxErrors bounds the errors of one playback: a loop can fail a million times.
const maxErrors = 16

// NewPlayer returns a player that changes the world through ed.
func NewPlayer(ed *edit.Editor) *Player {
	p := &Player{Editor: ed, store: ed.Store}
	p.resolve, p.renameCopy = p.entityFor, p.renamed
	return p
}

// Play carries out the commands of the buffers, in order, and empties them.
// The caller then settles the store.
func (p *Player) Play(buffers ...*Buffer) error {
	if p.Probe != nil {
		p.Probe.Playing()
		defer p.Probe.Played()
	}
	for _, b := range buffers {
		p.read(b)
	}
	p.flush()
	for _, b := range buffers {
		b.Reset()
	}
	if p.failures > maxErrors {
		p.errs = append(p.errs, fmt.Errorf("ecs: %d more commands failed", p.failures-maxErrors))
	}
	err := errors.Join(p.errs...)
	p.errs, p.failures, p.buffer, p.copyable = nil, 0, nil, nil
	return err
}

// Trim gives back scratch memory that a large playback left behind.
func (p *Player) Trim() {
	if cap(p.pending)+cap(p.writes)+cap(p.resolved) > 1<<18 && p.peak < 1<<12 {
		p.pending, p.writes, p.resolved, p.born = nil, nil, nil, nil
	}
	p.peak = 0
}

func (p *Player) read(b *Buffer) {
	p.buffer, p.peak = b, max(p.peak, b.Len())
	p.resolved = mem.Lengthen(p.resolved[:0], int(b.serials.Load()))
	p.parts = b.parts(p.parts[:0])
	for _, part := range p.parts {
		if p.Probe != nil {
			p.runProbed(part)
			continue
		}
		p.readOps(part.lane, part.ops, part.targets)
	}
	clear(p.parts)
}

// entityFor returns the entity for a placeholder, or zero if its creation failed or is yet to come.
func (p *Player) entityFor(e Entity) Entity {
	// Recording has refused those of other buffers.
	if entity.IsPlaceholder(e) && uint(e>>32) < uint(len(p.resolved)) {
		return p.resolved[e>>32]
	}
	return e
}

func (p *Player) resolveValues(o *op) {
	if o.count > 0 && (o.n > 0 || o.same) && len(p.resolved) > 0 && o.stream.Layout.Refs {
		n := o.n
		if o.same {
			n = o.count
		}
		o.stream.Layout.Remap(o.values(0), int(n), p.resolve)
	}
}

func (p *Player) run(l *Lane, o *op, targets []Entity) {
	if o.kind == Spawn {
		p.spawn(o, targets)
		return
	}
	p.resolveValues(o)
	switch o.kind {
	case Instantiate:
		p.instantiate(p.entityFor(o.other), targets)
	case Activate, Deactivate:
		p.selectLiving(o.kind, targets)
		p.Editor.SetActive(o.kind == Activate)
		p.Editor.Notify()
	case PartAdd:
		p.change.Add = append(p.change.Add, o.arg(0))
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
	f.query.SelectFrozen(l.settings[f.settings:], f.since)
	switch o.kind {
	case ChangeAll:
		p.Editor.Change(p.change)
		clear(p.change.Add)
		p.change = edit.Change{Add: p.change.Add[:0], Remove: p.change.Remove[:0]}
	case DestroyAll:
		p.Editor.Destroy()
	default:
		p.Editor.Switch(o.stream.Type, o.kind == EnableAll)
	}
	p.Editor.Notify()
}

// selectLiving flushes, and puts the targets that are still alive in the store's batch.
func (p *Player) selectLiving(kind Kind, targets []Entity) {
	p.flush()
	for _, e := range targets {
		at := p.store.Find(p.entityFor(e))
		if at.Table == nil || at.Table.Lingering || !p.store.Batch.Add(at, nil) && kind == Destroy {
			p.buffer.Skipped++
		}
	}
}

func (p *Player) byEntity(o *op, targets []Entity) {
	for i := 0; i < len(targets); i++ {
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
			if t.table.Special || p.Editor.Links.Involves(t.entity) {
				// Others may die with it. Take the rest of the run along in one batch.
				p.selectLiving(o.kind, targets[i:])
				p.Editor.Destroy()
				p.Editor.Notify()
				return
			}
			p.send(&t, nil)
		case Remove:
			if t.table.Column(o.stream.Type) != nil {
				p.send(&t, p.store.Without(t.table, o.stream.Type))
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
	case !has && t.table.Lingering:
		p.buffer.Skipped++
		return
	case !has && o.kind != Add && o.kind != Append:
		p.fail(p.buffer.Owner, o.kind.String()+"["+typ.Name+"]", t.entity, "it has no %s; use Add", typ.Name)
		return
	case !has && typ.Kind != store.Shared:
		w.kind = Add // to append to a new buffer is to set it
		p.send(t, p.store.Toggle(t.table, typ))
	case typ.Kind == store.Shared && o.kind <= Set:
		p.send(t, p.Editor.With(t.table, o.arg(i)))
	}
	if t.pending != nil {
		p.later(w)
	} else {
		p.write(&w, t.at)
	}
}

func (p *Player) link(o *op, i int, source target) {
	other := p.locate(p.entityFor(o.other))
	if other.table == nil || other.table.Lingering || source.table.Lingering {
		p.buffer.Skipped++
		return
	}
	links := p.Editor.Links.Of(o.stream.Type)
	if o.kind == Relate {
		o.stream.Layout.Copy(links.Relate(source.entity, other.entity), o.values(i))
	} else {
		links.Remove(links.Find(source.entity, other.entity))
	}
}

func (p *Player) fail(where, op string, e Entity, remedy string, args ...any) {
	if p.failures++; p.failures <= maxErrors {
		err := misuse.New(op+" on "+p.store.Describe(e), remedy, args...)
		err.Where = where
		p.errs = append(p.errs, err)
	}
}
