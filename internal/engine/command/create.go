package command

import (
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/store"
)

// bulk is the length from which a run of creations is carried out at once. Shorter runs wait
// for later commands, so that their entities are created directly in their final table. Like
// wholeChunk, this decides ids and the order of rows, so it applies even when short cuts are
// off.
const bulk = 64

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

func (p *Player) issueOne(placeholder Entity) Entity {
	e := p.store.Entities.Issue()
	p.resolved[placeholder.Index()] = e
	return e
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
	p.resolveValues(o, func(_, _ int) {}) // later commands count on the entity, so it is made all the same
	b := o.stream.Bundle
	switch {
	case len(entities) < bulk:
		for i, e := range entities {
			pd := p.hold(e, p.editor.BundleTable(b, o.values(i)), newborn)
			p.later(write{entity: e, op: o, index: int32(i), kind: Spawn}, pd)
		}
	case o.same:
		p.editor.SpawnCopies(p.editor.BundleTable(b, o.values(0)), b.Args(o.values(0)), entities)
	default:
		p.editor.SpawnBundles(b, o.values(0), len(entities), entities)
	}
}

func (p *Player) writeBundle(w *write, at store.Place) {
	values := w.op.values(int(w.index))
	for i := range w.op.stream.Bundle.Fields {
		f := &w.op.stream.Bundle.Fields[i]
		if col := at.Table.Column(f.Type); col != nil {
			put(col, at, f.Arg(values), w.op.same)
			if f.Off {
				col.Preset(at.Chunk, at.Row, false)
			}
		}
	}
	for i, d := range w.op.stream.Bundle.Defaults {
		if at.Table.Column(d.Type) != nil {
			edit.SupplyRow(at, w.op.stream.Bundle.Defaults[i:i+1])
		}
	}
}

func (p *Player) instantiate(prefab Entity, placeholders []Entity) {
	pd := p.pendingOf(prefab)
	if pd != nil && pd.state != pinned {
		p.flush()
		pd = nil
	}
	at := p.store.Find(prefab)
	table := at.Table
	if pd != nil {
		table = pd.to
	}
	if table == nil || table.Has(store.Lingering) {
		p.buffer.Skipped += len(placeholders)
		return
	}
	if len(placeholders) >= bulk || !p.copiesByRow(prefab, table) {
		p.instantiateNow(prefab, placeholders)
		return
	}
	if pd == nil {
		if err := edit.Copyable(at, func(e Entity) bool { return e == prefab }); err != nil {
			p.fail(p.buffer, Instantiate, nil, prefab, "%w", err)
			return
		}
		p.hold(prefab, table, pinned)
	}
	p.pinned, p.instance = prefab, p.store.Instance(table)
	for _, placeholder := range placeholders {
		p.hold(p.issueOne(placeholder), p.instance, newborn).prefab = prefab
	}
}

// copiesByRow reports whether copying its row is all that instantiating an entity of table t takes.
func (p *Player) copiesByRow(prefab Entity, t *store.Table) bool {
	return !t.Has(store.Linked) && !edit.SharesEntities(t) && !p.editor.Links.Involves(prefab)
}

func (p *Player) instantiateNow(prefab Entity, placeholders []Entity) {
	p.move()
	roots, err := p.editor.Instantiate(prefab, len(placeholders))
	if err != nil {
		p.fail(p.buffer, Instantiate, nil, prefab, "%w", err)
		return
	}
	p.bind(placeholders, roots)
}

// placeNewborns gives rows to the new entities, creating runs of similar ones together.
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
		like = pd
		p.born = append(p.born, pd.entity)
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

// renameCopies remaps references to the prefab, so that each copy refers to itself.
func (p *Player) renameCopies(run store.Run, col *store.Column, prefab Entity) {
	if col.Has(store.Refs) && col.Stride > 0 {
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
