package edit

import (
	"github.com/weft/weft/internal/engine/store"
)

// Absorb moves everything from another world's editor here, by handing over
// its chunks. It returns the function that translates old handles to new, or
// to zero if they named no entity. On an error nothing has changed.
func (ed *Editor) Absorb(other *Editor) (func(Entity) Entity, error) {
	if err := other.movable(other.Store.Tables); err != nil {
		return nil, err
	}
	translate := ed.Store.Absorb(other.Store, func(run store.Run) { ed.Arrive(nil, run.Entities()) })
	ed.takeLinks(other, translate)
	other.Links.Reset()
	return translate, nil
}

// Take moves the selection of another world's editor here, with its linked
// groups, and empties that editor's batch. It returns what Absorb does; links
// and references to entities that stay behind are dropped.
func (ed *Editor) Take(other *Editor) (func(Entity) Entity, error) {
	other.SelectDependents(false)
	batch := &other.Store.Batch
	var tables []*store.Table
	var old []Entity
	for i := range batch.Groups {
		g := &batch.Groups[i]
		tables = append(tables, g.Table)
		for lo, n := range g.Rows.Runs {
			old = append(old, g.Table.Chunks[g.Chunk].Entities()[lo:lo+n]...)
		}
	}
	if err := other.movable(tables); err != nil {
		batch.Reset()
		return nil, err
	}
	other.Announce()
	fresh := make([]Entity, len(old))
	ed.Store.Entities.IssueMany(fresh)
	ed.Arrive(nil, fresh)
	names := make(map[Entity]Entity, len(old))
	for i, e := range old {
		names[e] = fresh[i]
	}
	translate := func(e Entity) Entity { return names[e] }
	for i := range batch.Groups {
		fresh = ed.takeGroup(&batch.Groups[i], fresh, translate)
	}
	ed.takeLinks(other, translate)
	other.Links.Drop(old)
	batch.Apply()
	return translate, nil
}

func (ed *Editor) movable(tables []*store.Table) error {
	for _, t := range tables {
		for i := range t.Cols {
			if typ := t.Cols[i].Type; typ.Value.Hidden != "" && t.Len > 0 {
				return HiddenError(typ)
			}
		}
	}
	for _, links := range ed.Links.Kinds {
		if links.Type.Value.Hidden != "" && links.Len() > 0 {
			return HiddenError(links.Type)
		}
	}
	return nil
}

// takeGroup copies a group's rows here as the first of the given entities, and returns the rest.
func (ed *Editor) takeGroup(g *store.Group, entities []Entity, translate func(Entity) Entity) []Entity {
	table := ed.Store.Counterpart(g.Table, translate)
	for lo, n := range g.Rows.Runs {
		for n > 0 {
			run := ed.Store.Insert(table, entities[:n])
			for i := range g.Table.Cols {
				if src := &g.Table.Cols[i]; src.Type.Kind != store.Ticks {
					takeRows(run, table.Column(ed.Store.Types.Of(src.Type.Value.Type)), src, g.Chunk, lo, translate)
				}
			}
			entities, lo, n = entities[run.N:], lo+run.N, n-run.N
		}
	}
	return entities
}

func takeRows(run store.Run, col, src *store.Column, chunk, lo int, translate func(Entity) Entity) {
	if cells := col.Cell(run.Chunk, run.Lo); col.Stride > 0 {
		col.Type.Cell.CopyN(cells, src.Cell(chunk, lo), run.N)
		col.Type.Remap(cells, run.N, translate)
	}
	for i := 0; col.Type.Enableable && i < run.N; i++ {
		col.Flags[run.Chunk].On.Put(run.Lo+i, src.Enabled(chunk, lo+i))
	}
}

func (ed *Editor) takeLinks(other *Editor, translate func(Entity) Entity) {
	for _, links := range other.Links.Kinds {
		for _, at := range links.All() {
			CopyLink(ed.Links.Of(ed.Store.Types.Of(links.Type.Value.Type)), links, at, translate)
		}
	}
}
