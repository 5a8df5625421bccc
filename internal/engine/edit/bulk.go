package edit

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// The operations here act on a selection: a batch in which a query or a list
// has put rows, with no destination yet. Each uses it up.

// Change is a set of components to remove and then to add, in one move.
type Change struct {
	Remove []*store.Type
	Add    []Arg
}

// target returns where the entities of t go. Those that only linger for their cleanup gain no component.
func (ed *Editor) target(t *store.Table, change Change) *store.Table {
	for _, typ := range change.Remove {
		if t.Column(typ) != nil {
			t = ed.Store.Without(t, typ)
			if t == nil {
				return nil
			}
		}
	}
	for _, arg := range change.Add {
		if !t.Has(store.Lingering) || t.Column(arg.Type) != nil {
			t = ed.With(t, arg)
		}
	}
	return t
}

// Change applies a change to a selection.
func (ed *Editor) Change(batch *store.Batch, change Change) {
	var from, to *store.Table
	for i := range batch.Groups {
		g := &batch.Groups[i]
		if g.Table != from {
			from, to = g.Table, ed.target(g.Table, change)
		}
		g.To = to
	}
	defaults := ed.complete(batch, change)
	if ed.Watch != nil {
		ed.Watch.movingVia(batch.Groups, func(t *store.Table) *store.Table { return ed.target(t, Change{Remove: change.Remove}) })
	}
	for i := range batch.Groups {
		g := &batch.Groups[i]
		ed.replace(g, change.Add, change.Remove)
		if defaults != nil {
			ed.replace(g, defaults[g.Table], change.Remove)
		}
	}
	var arrivals []store.Arrival
	if defaults != nil && len(change.Remove) > 0 {
		arrivals = ed.applyAndFind(batch)
	} else {
		arrivals = batch.Apply()
	}
	for _, a := range arrivals {
		supplyGained(a, change.Add)
		if defaults != nil {
			supplyGained(a, defaults[a.From])
		}
	}
}

// replace overwrites those of the components that the rows of a group have already, even if
// the same change removes them first.
func (ed *Editor) replace(g *store.Group, args []Arg, removed []*store.Type) {
	for _, arg := range args {
		if arg.Type.Ticks != nil && slices.Contains(removed, arg.Type) {
			ed.renew(g, arg.Type)
		}
		ed.overwrite(g, arg)
	}
}

// supplyGained writes those of some components that rows have gained by a move.
func supplyGained(a store.Arrival, args []Arg) {
	for _, arg := range args {
		if col := a.Table.Column(arg.Type); col != nil && a.From.Column(arg.Type) == nil {
			Fill(col, a.Chunk, a.Lo, a.N, arg)
			arg.begin(col, a.Chunk, a.Lo, a.N)
		}
	}
}

// renew makes a tracked type count as removed and added again, in the rows of a group that have it before and after.
func (ed *Editor) renew(g *store.Group, t *store.Type) {
	col := g.Table.Column(t)
	if col == nil || g.To == nil || g.To.Column(t) == nil {
		return
	}
	var rows [store.Rows]uint8
	for _, row := range g.Rows.List(&rows) {
		ed.Store.Renew(col, store.Place{Table: g.Table, Chunk: g.Chunk, Row: int(row)})
	}
}

// overwrite sets a component in the rows of a group, if they have it already.
func (ed *Editor) overwrite(g *store.Group, arg Arg) {
	col := g.Table.Column(arg.Type)
	if col == nil {
		return
	}
	if k := arg.Type.Kind; k == store.Data || k == store.Buffer {
		for lo, n := range g.Rows.Runs {
			Fill(col, g.Chunk, lo, n, arg)
			col.Stamp(g.Chunk, lo, n, ed.Store.Now())
		}
	}
	if arg.Type.Has(store.Enableable) {
		col.Switch(g.Chunk, &g.Rows, !arg.Off, ed.Store.Now())
	}
}

// Switch turns a type on or off in those rows of a selection that have it.
func (ed *Editor) Switch(batch *store.Batch, t *store.Type, on bool) {
	for i := range batch.Groups {
		g := &batch.Groups[i]
		if col := g.Table.Column(t); col != nil {
			col.Switch(g.Chunk, &g.Rows, on, ed.Store.Now())
		}
	}
}

// SetActive activates or deactivates a selection and its linked groups.
func (ed *Editor) SetActive(batch *store.Batch, active bool) {
	ed.SelectDependents(batch, false)
	inactive := ed.Store.Types.Inactive
	if active {
		ed.Change(batch, Change{Remove: []*store.Type{inactive}})
	} else {
		ed.Change(batch, Change{Add: []Arg{{Type: inactive, Data: inactive.Scratch(), Len: 1}}})
	}
}

// Destroy destroys a selection, its linked groups, and the sources of its cascading links.
func (ed *Editor) Destroy(batch *store.Batch) {
	ed.SelectDependents(batch, !ed.Links.Empty())
	for i := range batch.Groups {
		g := &batch.Groups[i]
		g.To = ed.Store.Remains(g.Table)
	}
	ed.announce(batch)
	for i := 0; i < len(batch.Groups) && !ed.Links.Empty(); i++ {
		for entities := range batch.Groups[i].Entities {
			ed.Links.Drop(entities)
		}
	}
	batch.Apply()
}

// SelectDependents widens a selection to its linked groups, at every depth,
// and if cascade is set, to the entities that die with it. The selection is
// its own record of who has been seen, so cycles end, and nothing recurses.
func (ed *Editor) SelectDependents(batch *store.Batch, cascade bool) {
	if cascade || batch.Has(store.Entangled) {
		ed.widen(batch, cascade)
	}
}

func (ed *Editor) widen(batch *store.Batch, cascade bool) {
	ed.idle.Resume(&ed.scratch)
	s, work := ed.Store, ed.work[:0]
	for i := range batch.Groups {
		if g := &batch.Groups[i]; cascade || g.Table.Has(store.Entangled) {
			for entities := range g.Entities {
				work = append(work, entities...)
			}
		}
	}
	include := func(e Entity) {
		at := s.Find(e)
		if at.Table == nil {
			return
		}
		fresh := batch.Add(at, nil)
		if fresh && (cascade || at.Table.Has(store.Entangled)) {
			work = append(work, e)
		}
	}
	for i := 0; i < len(work); i++ { //nolint:intrange // the list grows
		e := work[i]
		for _, member := range ed.Members(s.Find(e)) {
			include(member)
		}
		for k := 0; cascade && k < len(ed.Links.Kinds); k++ {
			links := ed.Links.Kinds[k]
			first := links.First(e, relation.Target)
			for at := first; at != 0 && links.Type.Cascade; at = links.Next(at, first, relation.Target) {
				include(links.Entity(at, relation.Source))
			}
		}
	}
	ed.work = work
	ed.rest(len(work))
}

// Members returns the entities that a row lists as its linked group.
func (ed *Editor) Members(at store.Place) []Entity {
	col := at.Table.Column(ed.Store.Types.Linked)
	if col == nil {
		return nil
	}
	b := mem.As[store.BufferHeader](col.Cell(at.Chunk, at.Row))
	return mem.Slice[Entity](b.Data(), b.Len())
}
