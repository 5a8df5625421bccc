package edit

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Absorb moves everything from another world's editor here, by handing over
// its chunks. It returns the function that translates old handles to new, or
// to zero if they named no entity. On an error nothing has changed.
func (ed *Editor) Absorb(other *Editor) (layout.Rename, error) {
	all := other.Store.SelectAll()
	links := make([][]relation.Link, len(other.Links.Kinds))
	for i, kind := range other.Links.Kinds {
		links[i] = kind.All()
	}
	if err := other.movable(all, links); err != nil {
		return nil, err
	}
	other.announce(all)
	translate := ed.Store.Absorb(other.Store, ed.Born)
	ed.takeLinks(other, links, translate)
	other.Links.Reset()
	return translate, nil
}

// Take moves a selection of another world's editor here, with its linked groups.
// It returns what Absorb does; links and references to entities that stay behind are dropped.
func (ed *Editor) Take(other *Editor, b *store.Batch) (layout.Rename, error) {
	other.SelectDependents(b, false)
	var old []Entity
	for i := range b.Groups {
		for entities := range b.Groups[i].Entities {
			old = append(old, entities...)
		}
	}
	links := make([][]relation.Link, len(other.Links.Kinds))
	for i, kind := range other.Links.Kinds {
		links[i] = kind.AppendFrom(nil, old)
	}
	if err := other.movable(b, links); err != nil {
		return nil, err
	}
	other.announce(b)
	fresh := make([]Entity, len(old))
	ed.Store.Entities.IssueMany(fresh)
	names := make(map[Entity]Entity, len(old))
	for i, e := range old {
		names[e] = fresh[i]
	}
	translate := func(e Entity) Entity { return names[e] }
	for i := range b.Groups {
		fresh = ed.takeGroup(&b.Groups[i], fresh, translate)
	}
	ed.takeLinks(other, links, translate)
	other.Links.Drop(old)
	b.Apply()
	return translate, nil
}

// movable returns an error if a selection, or the links of each kind, cannot be remapped for another world.
func (ed *Editor) movable(b *store.Batch, links [][]relation.Link) error {
	moves := func(e Entity) bool { return e != 0 }
	for i := range b.Groups {
		g := &b.Groups[i]
		for lo, n := range g.Rows.Runs {
			if err := (store.Run{Table: g.Table, Chunk: g.Chunk, Lo: lo, N: n}).Rehearse(0, moves); err != nil {
				return err
			}
		}
	}
	for i, kind := range ed.Links.Kinds {
		if err := kind.Rehearse(links[i], moves); err != nil {
			return err
		}
	}
	return nil
}

// takeGroup copies a group's rows here as the first of the given entities, and returns the rest.
func (ed *Editor) takeGroup(g *store.Group, entities []Entity, translate layout.Rename) []Entity {
	table := ed.Store.Counterpart(g.Table, translate)
	for lo, n := range g.Rows.Runs {
		for n > 0 {
			run := ed.Store.Insert(table, entities[:n])
			for i := range g.Table.Cols {
				if src := &g.Table.Cols[i]; src.Type.Kind != store.Ticks {
					takeRows(run, table.Column(ed.Store.Types.Of(src.Type.Value.Type)), src, g.Chunk, lo, translate)
				}
			}
			ed.Born(run)
			entities = entities[run.N:]
			lo += run.N
			n -= run.N
		}
	}
	return entities
}

func takeRows(run store.Run, col, src *store.Column, chunk, lo int, translate layout.Rename) {
	if cells := col.Cell(run.Chunk, run.Lo); col.Stride > 0 {
		col.Type.Cell.CopyN(cells, src.Cell(chunk, lo), run.N)
		col.Type.Remap(cells, run.N, translate)
	}
	for i := 0; col.Has(store.Enableable) && i < run.N; i++ {
		col.Preset(run.Chunk, run.Lo+i, src.Enabled(chunk, lo+i))
	}
}

func (ed *Editor) takeLinks(other *Editor, links [][]relation.Link, translate layout.Rename) {
	for i, kind := range other.Links.Kinds {
		for _, at := range links[i] {
			CopyLink(ed.Links.Of(ed.Store.Types.Of(kind.Type.Value.Type)), kind, at, translate)
		}
	}
}
