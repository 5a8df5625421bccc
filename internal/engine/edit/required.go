package edit

import (
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// An entity that gains a type also gains, in the same move, the components that the type
// requires and that it lacks, with their default values. Every route first works out the table
// for the components that were given, and then adds the requirements of each gained type in
// turn. The result is the same as adding the components one by one, since a given value
// overrides a default, and one default never overrides another.

// Require returns where entities that are bound for a table go, now that they have gained a
// type. It appends the defaults that they are to get, which the caller writes with Supply.
func (ed *Editor) Require(to *store.Table, gained *store.Type, defaults []Arg) (*store.Table, []Arg) {
	for _, d := range gained.Required {
		if to.Column(d.Type) == nil {
			to = ed.With(to, Arg(d))
			defaults = append(defaults, Arg(d))
		}
	}
	return to, defaults
}

// Defaults appends those that a new entity with the given components gets.
func Defaults(defaults, given []Arg) []Arg {
	for _, arg := range given {
		for _, d := range arg.Type.Required {
			like := func(other Arg) bool { return other.Type == d.Type }
			if !slices.ContainsFunc(given, like) && !slices.ContainsFunc(defaults, like) {
				defaults = append(defaults, Arg(d))
			}
		}
	}
	return defaults
}

// Supply gives copies of components to rows that have only now come to have them. It does not stamp.
func Supply(run store.Run, args []Arg) {
	for _, arg := range args {
		col := run.Table.Column(arg.Type)
		Fill(col, run.Chunk, run.Lo, run.N, arg)
		arg.begin(col, run.Chunk, run.Lo, run.N)
	}
}

// SupplyRow is Supply for one row.
func SupplyRow(at store.Place, args []Arg) {
	Supply(store.Run{Table: at.Table, Chunk: at.Chunk, Lo: at.Row, N: 1}, args)
}

// gain moves an entity that is gaining a type with requirements, and writes the defaults.
func (ed *Editor) gain(e Entity, at store.Place, arg Arg) store.Place {
	var room [8]Arg
	to, defaults := ed.Require(ed.With(at.Table, arg), arg.Type, room[:0])
	at = ed.Move(e, at, to)
	SupplyRow(at, defaults)
	return at
}

// complete adds to the destinations of a selection what a change requires. It returns the defaults
// for the entities of each table, or nil if there are none. Those that the change removes are among them.
func (ed *Editor) complete(batch *store.Batch, change Change) map[*store.Table][]Arg {
	if !slices.ContainsFunc(change.Add, func(arg Arg) bool { return arg.Type.Has(store.Requires) }) {
		return nil
	}
	all := map[*store.Table][]Arg{}
	var from, to *store.Table
	for i := range batch.Groups {
		g := &batch.Groups[i]
		if g.Table != from {
			from = g.Table
			to, all[from] = ed.requireAll(from, g.To, change)
		}
		g.To = to
	}
	return all
}

func (ed *Editor) requireAll(from, to *store.Table, change Change) (_ *store.Table, defaults []Arg) {
	for _, arg := range change.Add {
		if !from.Has(store.Lingering) && (from.Column(arg.Type) == nil || slices.Contains(change.Remove, arg.Type)) {
			to, defaults = ed.Require(to, arg.Type, defaults)
		}
	}
	return to, defaults
}

// applyAndFind is Batch.Apply for a change in which a table may both gain and lose rows, so that arrivals move
// again. Removing C and adding A, which requires it, sends the rows of {} to {A, C}, and those that were there to {A}.
func (ed *Editor) applyAndFind(batch *store.Batch) (arrivals []store.Arrival) {
	type travellers struct {
		from     *store.Table
		entities []Entity
	}
	var all []travellers
	for i := range batch.Groups {
		if g := &batch.Groups[i]; g.To != nil && g.To != g.Table {
			for entities := range g.Entities {
				all = append(all, travellers{g.Table, slices.Clone(entities)})
			}
		}
	}
	batch.Apply()
	for _, t := range all {
		for rest := t.entities; len(rest) > 0; {
			run := ed.Store.RunOf(rest)
			arrivals = append(arrivals, store.Arrival{Run: run, From: t.from})
			rest = rest[run.N:]
		}
	}
	return arrivals
}
