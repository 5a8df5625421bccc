// Package edit gives structural operations their meaning: which table an
// entity goes to, what is written there, and what follows for linked groups,
// cleanup components, relations and observers.
//
// Its callers have checked their arguments. Direct calls and command playback
// both end here, which is why they agree.
package edit

import (
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Entity is a handle.
type Entity = store.Entity

// Editor changes one store.
type Editor struct {
	Store *store.Store
	Links relation.Set
	// Watcher is nil while the world has no observers.
	Watcher Watcher

	arrivals []arrival // waiting for Notify
	arrived  []Entity  // their entities, end to end
	work     []Entity  // scratch
	copier   copier
}

// Watcher is told of rows that change table. It does not change the structure.
type Watcher interface {
	// Leaving is called before anything has moved.
	Leaving(groups []store.Group)
	// Arrived is called once all values are in place. A nil from means new entities.
	Arrived(from *store.Table, run store.Run)
}

type arrival struct {
	from *store.Table
	n    int
}

// Arg is a component to be written. Data points to Len values: the elements
// of a buffer, and otherwise one.
type Arg struct {
	Type *store.Type
	Data mem.Ptr
	Len  int
}

// With returns where an entity of table t goes when it is given the component.
func (ed *Editor) With(t *store.Table, arg Arg) *store.Table {
	if arg.Type.Kind == store.Shared {
		return ed.Store.WithValue(t, ed.Store.Intern(arg.Type, arg.Data))
	}
	if t.Column(arg.Type) != nil {
		return t
	}
	return ed.Store.Toggle(t, arg.Type)
}

// Write stores a value in one row, which takes over its slices. It does not stamp.
func Write(col *store.Column, chunk, row int, arg Arg) {
	switch t := arg.Type; t.Kind {
	case store.Data:
		t.Cell.Copy(col.Cell(chunk, row), arg.Data)
	case store.Buffer:
		mem.As[store.BufferHeader](col.Cell(chunk, row)).Assign(t, arg.Data, arg.Len)
	default:
	}
}

// Fill stores a copy of a value in each of n rows. It does not stamp.
func Fill(col *store.Column, chunk, lo, n int, arg Arg) {
	switch t := arg.Type; t.Kind {
	case store.Data:
		t.Cell.Fill(col.Cell(chunk, lo), arg.Data, n)
		t.Cell.Unshare(col.Cell(chunk, lo), n)
	case store.Buffer:
		for row := lo; row < lo+n; row++ {
			b := mem.As[store.BufferHeader](col.Cell(chunk, row))
			b.Assign(t, arg.Data, arg.Len)
			t.Value.Unshare(b.Data(), arg.Len)
		}
	default:
	}
}

// Written stamps a row that has been given a value, and switches it on if enable is set.
func (ed *Editor) Written(col *store.Column, chunk, row int, enable bool) {
	now := ed.Store.Now
	if k := col.Type.Kind; k == store.Data || k == store.Buffer {
		col.Stamp(chunk, row, 1, now)
	}
	if enable && col.Type.Enableable {
		col.SwitchRow(chunk, row, true, now)
	}
}

// Add gives an entity a component, and switches it on if enable is set.
func (ed *Editor) Add(e Entity, at store.Place, arg Arg, enable bool) {
	if to := ed.With(at.Table, arg); to != at.Table {
		var gained *store.Column
		if at.Table.Column(arg.Type) == nil {
			gained = to.Column(arg.Type)
		}
		at = ed.step(e, at, to, gained)
	}
	col := at.Table.Column(arg.Type)
	Write(col, at.Chunk, at.Row, arg)
	ed.Written(col, at.Chunk, at.Row, enable)
}

// Remove takes away a component that an entity has.
func (ed *Editor) Remove(e Entity, at store.Place, t *store.Type) {
	ed.step(e, at, ed.Store.Without(at.Table, t), nil)
}

// step is Move to a table that has at most one type more.
func (ed *Editor) step(e Entity, at store.Place, to *store.Table, gained *store.Column) store.Place {
	if ed.Watcher == nil && to != nil {
		return ed.Store.Move(e, at, to, gained)
	}
	return ed.Move(e, at, to)
}

// Move takes one entity to any other table, or ends it if that is nil.
func (ed *Editor) Move(e Entity, at store.Place, to *store.Table) store.Place {
	ed.Store.Batch.Add(at, to)
	ed.Announce()
	ed.Store.Batch.Apply()
	return ed.Store.Find(e)
}

// Announce tells the watcher of the moves in the store's batch, before they are made.
func (ed *Editor) Announce() {
	if ed.Watcher == nil {
		return
	}
	groups := ed.Store.Batch.Groups
	ed.Watcher.Leaving(groups)
	for i := range groups {
		if g := &groups[i]; g.To != nil && g.To != g.Table {
			entities := g.Table.Chunks[g.Chunk].Entities()
			for lo, n := range g.Rows.Runs {
				ed.Arrive(g.Table, entities[lo:lo+n])
			}
		}
	}
}

// Arrive notes entities that have come from a table, or are new if that is nil.
func (ed *Editor) Arrive(from *store.Table, entities []Entity) {
	if ed.Watcher == nil {
		return
	}
	ed.arrived = append(ed.arrived, entities...)
	if n := len(ed.arrivals); n > 0 && ed.arrivals[n-1].from == from {
		ed.arrivals[n-1].n += len(entities)
	} else {
		ed.arrivals = append(ed.arrivals, arrival{from, len(entities)})
	}
}

// Notify tells the watcher of the arrivals, in runs as long as their rows allow.
func (ed *Editor) Notify() {
	entities := ed.arrived
	for _, a := range ed.arrivals {
		for rest := entities[:a.n]; len(rest) > 0; {
			run := ed.Store.RunOf(rest)
			ed.Watcher.Arrived(a.from, run)
			rest = rest[run.N:]
		}
		entities = entities[a.n:]
	}
	ed.arrivals, ed.arrived = ed.arrivals[:0], ed.arrived[:0]
}
