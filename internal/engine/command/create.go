package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/store"
)

// bulk is the length from which a run of creations is carried out at once.
// Shorter ones wait for later commands, so that they are born in their final table.
const bulk = 64

func (p *Player) atOnce(n int) bool { return n >= bulk && p.Editor.Watcher == nil }

// issue returns an entity for each placeholder. The result lasts until the next call, or flush.
func (p *Player) issue(placeholders []Entity) []Entity {
	p.born = append(p.born[:0], placeholders...)
	if len(p.born) == 1 {
		p.born[0] = p.store.Entities.Issue()
	} else {
		p.store.Entities.IssueMany(p.born)
	}
	p.bind(placeholders, p.born)
	return p.born
}

func (p *Player) bind(placeholders, entities []Entity) {
	for i, e := range placeholders {
		p.resolved[e.Index()] = entities[i]
	}
}

func (p *Player) spawn(o *op, placeholders []Entity) {
	entities := p.issue(placeholders)
	if o.stream == nil {
		for _, e := range entities {
			p.hold(e, p.store.Root, newborn)
		}
		return
	}
	p.resolveValues(o)
	b := o.stream.Bundle
	switch {
	case !p.atOnce(len(entities)):
		for i, e := range entities {
			p.hold(e, p.Editor.BundleTable(b, o.values(i)), newborn)
			p.later(write{entity: e, op: o, index: int32(i), kind: Spawn})
		}
	case o.same:
		p.Editor.SpawnCopies(p.Editor.BundleTable(b, o.values(0)), b.Args(o.values(0)), entities)
	default:
		p.Editor.SpawnBundles(b, o.values(0), len(entities), entities)
	}
}

func (p *Player) writeBundle(w *write, at store.Place) {
	values := w.op.values(int(w.index))
	for i := range w.op.stream.Bundle.Fields {
		f := &w.op.stream.Bundle.Fields[i]
		if col := at.Table.Column(f.Type); col != nil {
			put(col, at, f.Arg(values), w.op.same)
		}
	}
}

func (p *Player) instantiate(prefab Entity, placeholders []Entity) {
	pd := p.pendingOf(prefab)
	if pd != nil && pd.state != pinned {
		p.flush()
		pd = nil
	}
	table := p.store.Find(prefab).Table
	if pd != nil {
		table = pd.to
	}
	if table == nil || table.Lingering {
		p.buffer.Skipped += len(placeholders)
		return
	}
	if p.atOnce(len(placeholders)) || !p.isPlain(table) || p.Editor.Links.Involves(prefab) {
		p.flush()
		roots, err := p.Editor.Instantiate(prefab, len(placeholders))
		if err != nil {
			p.fail(p.buffer.Owner, "Instantiate", prefab, "%v", err)
			return
		}
		p.bind(placeholders, roots)
		p.Editor.Notify()
		return
	}
	if pd == nil {
		p.hold(prefab, table, pinned)
	}
	p.pinned, p.instance = prefab, p.store.Instance(table)
	for _, placeholder := range placeholders {
		p.copyPinned(placeholder)
	}
}

// copyPinned makes a newborn copy of the prefab that was instantiated last.
func (p *Player) copyPinned(placeholder Entity) {
	e := p.store.Entities.Issue()
	p.resolved[placeholder.Index()] = e
	p.hold(e, p.instance, newborn).prefab = p.pinned
}

// isPlain reports whether copying a row of t is all that instantiating it takes.
func (p *Player) isPlain(t *store.Table) bool {
	if t != p.copyable && (t.Column(p.store.Types.Linked) != nil || edit.SharesEntities(t) || edit.Uncopyable(t) != nil) {
		return false
	}
	p.copyable = t
	return true
}

// placeNewborns gives rows to the new entities, a run of like ones at a time.
func (p *Player) placeNewborns() {
	var like *pending
	p.born = p.born[:0]
	for i := range p.pending {
		pd := &p.pending[i]
		if pd.state != newborn {
			continue
		}
		if like != nil && (pd.to != like.to || pd.prefab != like.prefab) {
			p.place(like)
		}
		like, p.born = pd, append(p.born, pd.entity)
	}
	if like != nil {
		p.place(like)
	}
}

func (p *Player) place(like *pending) {
	entities := p.born
	p.born = p.born[:0]
	if like.to == nil {
		p.store.Entities.Free(entities...)
		return
	}
	p.Editor.Arrive(nil, entities)
	prefab := p.store.Find(like.prefab)
	for len(entities) > 0 {
		run := p.store.Insert(like.to, entities)
		for i := 0; prefab.Table != nil && i < len(like.to.Cols); i++ {
			col := &like.to.Cols[i]
			if src := prefab.Table.Column(col.Type); src != nil {
				edit.CopyRow(run, col, src, prefab)
				p.renameCopies(run, col, like.prefab)
			}
		}
		entities = entities[run.N:]
	}
}

// renameCopies makes what referred to the prefab refer to each copy itself.
func (p *Player) renameCopies(run store.Run, col *store.Column, prefab Entity) {
	if col.Type.Value.Refs && col.Stride > 0 {
		for i, e := range run.Entities() {
			p.renaming.from, p.renaming.to = prefab, e
			col.Type.Remap(col.Cell(run.Chunk, run.Lo+i), 1, p.renameCopy)
		}
	}
}

func (p *Player) renamed(e Entity) Entity {
	if e == p.renaming.from {
		return p.renaming.to
	}
	return e
}
