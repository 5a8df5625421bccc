package edit

import (
	"github.com/weft/weft/internal/engine/store"
)

// TableFor returns the table of an entity with the given components, and those that they require.
func (ed *Editor) TableFor(args []Arg) *store.Table {
	t := ed.Store.Root
	for _, arg := range args {
		t = ed.With(t, arg)
	}
	for i := 0; t.Has(store.Requires) && i < len(args); i++ {
		var room [8]Arg
		t, _ = ed.Require(t, args[i].Type, room[:0])
	}
	return t
}

// Spawn creates one entity, which takes over the slices in its components.
func (ed *Editor) Spawn(t *store.Table, args []Arg) Entity {
	e, at := ed.Store.CreateOne(t)
	for _, arg := range args {
		col := t.Column(arg.Type)
		Write(col, at.Chunk, at.Row, arg)
		arg.begin(col, at.Chunk, at.Row, 1)
	}
	if t.Has(store.Requires) {
		var room [8]Arg
		SupplyRow(at, Defaults(room[:0], args))
	}
	ed.bornOne(e, t)
	return e
}

// SpawnN creates n entities with copies of the components, and appends them to out if that is not nil.
func (ed *Editor) SpawnN(t *store.Table, args []Arg, n int, out []Entity) []Entity {
	ed.Store.Reserve(t, n)
	for n > 0 {
		run := ed.Store.Create(t, n)
		ed.fillRun(run, args)
		if out != nil {
			out = append(out, run.Entities()...)
		}
		n -= run.N
	}
	return out
}

// SpawnCopies is SpawnN for entities that have been issued.
func (ed *Editor) SpawnCopies(t *store.Table, args []Arg, entities []Entity) {
	for len(entities) > 0 {
		run := ed.Store.Insert(t, entities)
		ed.fillRun(run, args)
		entities = entities[run.N:]
	}
}

func (ed *Editor) fillRun(run store.Run, args []Arg) {
	Supply(run, args)
	if run.Table.Has(store.Requires) {
		var room [8]Arg
		Supply(run, Defaults(room[:0], args))
	}
	ed.Born(run)
}
