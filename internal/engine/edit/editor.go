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
	// Watch is nil while the world has no observers.
	Watch *Watch

	scratch
	idle   mem.Idle[scratch]
	copier copier
}

// scratch is the memory of one operation, which grows with its size.
type scratch struct {
	work []Entity
	ids  []Entity // the new entities of Instantiate, copy by copy
}

// rest ends an operation that began with idle.Resume, and needed room for n entities.
func (ed *Editor) rest(n int) {
	ed.idle.Park(&ed.scratch, mem.SizeOf[Entity](n), mem.Held(ed.work)+mem.Held(ed.ids))
}

// Expire hastens the return of spare memory.
func (ed *Editor) Expire() {
	ed.idle.Expire()
	ed.Links.Expire()
	for i := 0; ed.Watch != nil && i < len(ed.Watch.listeners); i++ {
		ed.Watch.listeners[i].idle.Expire()
	}
}

// Settle ends a series of changes.
func (ed *Editor) Settle() {
	ed.Store.Settle()
	ed.Links.Tidy()
}

// Arg is a component to be written. Data points to Len values: the elements
// of a buffer, and otherwise one.
type Arg struct {
	Type *store.Type
	Data mem.Ptr
	Len  int
	// Off is set if an enableable component is to be switched off, not on.
	Off bool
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

// begin switches a component off in new rows, which start out on, if it asks for that.
func (arg Arg) begin(col *store.Column, chunk, lo, n int) {
	for row := lo; arg.Off && row < lo+n; row++ {
		col.Preset(chunk, row, false)
	}
}

// Written stamps a row that has been given a value.
func (ed *Editor) Written(col *store.Column, chunk, row int) {
	if k := col.Type.Kind; k == store.Data || k == store.Buffer {
		col.Stamp(chunk, row, 1, ed.Store.Now())
	}
}

// Add gives an entity a component, and switches it on if enable is set.
func (ed *Editor) Add(e Entity, at store.Place, arg Arg, enable bool) {
	if arg.Type.Has(store.Requires) && at.Table.Column(arg.Type) == nil {
		at = ed.gain(e, at, arg)
	} else if to := ed.With(at.Table, arg); to != at.Table {
		var gained *store.Column
		if at.Table.Column(arg.Type) == nil {
			gained = to.Column(arg.Type)
		}
		ed.announceOne(at, to)
		at = ed.Store.Move(e, at, to, gained)
	}
	col := at.Table.Column(arg.Type)
	Write(col, at.Chunk, at.Row, arg)
	ed.Written(col, at.Chunk, at.Row)
	if enable && col.Has(store.Enableable) {
		col.SwitchRow(at.Chunk, at.Row, true, ed.Store.Now())
	}
}

// Remove takes away a component that an entity has.
func (ed *Editor) Remove(e Entity, at store.Place, t *store.Type) {
	to := ed.Store.Without(at.Table, t)
	if to == nil {
		ed.Move(e, at, nil)
		return
	}
	ed.announceOne(at, to)
	ed.Store.Move(e, at, to, nil)
}

// Alone reports whether destroying an entity of table t only drops its row: it has no cleanup
// component, linked group or link.
func (ed *Editor) Alone(e Entity, t *store.Table) bool {
	return !t.Has(store.Entangled) && !ed.Links.Involves(e)
}

// AllAlone reports whether Alone holds for every entity of a table, without looking at any.
func (ed *Editor) AllAlone(t *store.Table) bool { return !t.Has(store.Entangled) && ed.Links.Empty() }

// Drop destroys an entity that is Alone.
func (ed *Editor) Drop(e Entity, at store.Place) {
	ed.announceOne(at, nil)
	ed.Store.Drop(e, at)
}

// Move takes one entity to any other table, or ends it if that is nil.
func (ed *Editor) Move(e Entity, at store.Place, to *store.Table) store.Place {
	b := ed.Store.NewBatch()
	b.Add(at, to)
	ed.announce(b)
	b.Apply()
	return ed.Store.Find(e)
}

// Relabel is Move for a whole chunk. It returns the chunk's new index.
func (ed *Editor) Relabel(from *store.Table, chunk int, to *store.Table) int {
	if ed.Watch != nil {
		ed.Watch.Moving(store.Group{Table: from, Chunk: chunk, Rows: store.First(int(from.Chunks[chunk].Len)), To: to})
	}
	return ed.Store.Relabel(from, chunk, to)
}

func (ed *Editor) announce(b *store.Batch) {
	if ed.Watch != nil {
		ed.Watch.Moving(b.Groups...)
	}
}

func (ed *Editor) announceOne(at store.Place, to *store.Table) {
	if ed.Watch != nil {
		ed.Watch.movingOne(at, to)
	}
}

// Born tells the observers of new rows.
func (ed *Editor) Born(run store.Run) {
	if ed.Watch != nil {
		ed.Watch.Born(run.Table, run.Entities()...)
	}
}

func (ed *Editor) bornOne(e Entity, t *store.Table) {
	if ed.Watch != nil {
		ed.Watch.Born(t, e)
	}
}

// Notify calls the observers of additions, once all values are in place.
func (ed *Editor) Notify() {
	if ed.Watch != nil {
		ed.Watch.Notify()
	}
}
