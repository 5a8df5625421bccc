package query

import (
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Find returns the row of e, if the query would yield it, change filters aside.
func (f *Field) Find(op string, e store.Entity, writing bool) Row {
	f.ready(op)
	q, s := f.Query, f.store
	if store.ShortCuts && q.listing == s.Listing && s.Guard.Busy() != f.careful {
		if at := s.Find(e); at.Table != nil {
			if m := q.MatchOf(at.Table); m != nil && m.whole {
				return Row{m.Cols[f.slot], at.Chunk, at.Row}
			}
		}
	}
	return f.findSlowly(op, e, writing)
}

func (f *Field) findSlowly(op string, e store.Entity, writing bool) Row {
	q := f.Query
	q.Ready(op)
	m, at := q.locate(op, e)
	if q.Owner.Phase == Parallel {
		f.checkByEntity(op, writing, at.Table)
	}
	if m == nil || !m.yields(at) {
		return Row{}
	}
	return Row{m.Cols[f.slot], at.Chunk, at.Row}
}

// Contains reports whether the query would yield e, change filters aside.
func (q *Query) Contains(e store.Entity) bool {
	q.Ready("Contains")
	m, at := q.locate("Contains", e)
	return m != nil && m.yields(at)
}

// Locate returns a run that holds e and its row there, or an empty run. Where
// enabled bits or joins may cut the chunk, the run has e alone.
func (q *Query) Locate(e store.Entity) (Chunk, int) {
	q.Ready("Locate")
	m, at := q.locate("Locate", e)
	if m == nil || !m.yields(at) {
		return Chunk{}, 0
	}
	c := m.Stray(at.Chunk)
	if q.Owner.Phase != Parallel {
		c = m.Enter(at.Chunk)
	}
	if m.filter != nil {
		c.At.Lo, c.N = uint16(at.Row), 1
		return c, 0
	}
	c.N = int(at.Table.Chunks[at.Chunk].Len)
	return c, at.Row
}

func (q *Query) locate(op string, e store.Entity) (*Match, store.Place) {
	at := q.Store.Find(e)
	if at.Table == nil {
		q.Store.Guard.RefusePlaceholder(op, e)
		return nil, at
	}
	m := q.MatchOf(at.Table)
	if m != nil && q.Owner.Phase == Parallel {
		m.checkFilter(op, false)
	}
	return m, at
}

func (m *Match) yields(at store.Place) bool {
	return m.valuesPass() && (m.filter == nil || m.filter.rowEnabled(at.Chunk, at.Row) && m.Query.joinsHold(at))
}

// Narrow reduces a set of rows of one chunk to those that the query would
// yield, change filters aside, and returns their match if any are left.
func (q *Query) Narrow(t *store.Table, chunk int, rows *store.Mask) *Match {
	q.Refresh()
	var m *Match
	if t.Serial != 0 {
		m = q.MatchOf(t)
	} else if q.admits(t) { // a stand-in
		m = new(q.match(t, nil))
	}
	if m == nil || !m.valuesPass() {
		return nil
	}
	if m.filter != nil {
		m.filter.enabled(chunk, rows)
	}
	for row := 0; len(q.Joins) > 0 && row < int(t.Chunks[chunk].Len); row++ {
		rows.Put(row, rows.Has(row) && q.joinsHold(store.Place{Table: t, Chunk: chunk, Row: row}))
	}
	return m
}

// Lookup is Find for the field of a query that matches every entity with the type.
func (f *Field) Lookup(op string, e store.Entity) Row {
	f.ready(op)
	s := f.Query.Store
	at := s.Find(e)
	if at.Table == nil {
		s.Guard.RefusePlaceholder(op, e)
		return Row{}
	}
	if phase := f.Query.Owner.Phase; phase == Parallel {
		f.checkByEntity(op, false, at.Table)
	} else if phase == Outside && s.Guard.Busy() == store.Running {
		f.Query.Ready(op)
	}
	return Row{at.Table.Column(f.Type), at.Chunk, at.Row}
}

// LookupValue returns the address of the value that Lookup finds, to be handed out, or nil.
func (f *Field) LookupValue(e store.Entity) mem.Ptr {
	row := f.Lookup("Get", e)
	if row.Col == nil {
		return nil
	}
	return f.Type.HandOut(row.Value())
}

// LookupEnabled reports whether Lookup finds a row that is switched on.
func (f *Field) LookupEnabled(e store.Entity) bool {
	row := f.Lookup("IsEnabled", e)
	return row.Col != nil && row.Enabled()
}

// Direct returns the store, if the caller may Peek there and need not call Lookup. Otherwise it returns nil.
func (f *Field) Direct() *store.Store {
	if f == nil || f.store.Guard.Busy() == f.careful {
		return nil
	}
	return f.store
}

// checkByEntity applies the rules for a parallel job that reaches outside its
// chunk, into table t if that is known.
func (f *Field) checkByEntity(op string, writing bool, t *store.Table) {
	owner := f.Query.Owner
	switch {
	case f.Unchecked || owner.Phase != Parallel:
	case writing:
		f.fail(op, "UpdateParallel may write only its own chunk, since two workers could reach one entity; "+
			"use Write(c), or record ecs.Set or ecs.Modify in Cmd.For(c), or tag the field `ecs:\"unchecked\"` if no two ever do")
	case t != nil && owner.writesIn(f.Type, t):
		f.fail(op, "UpdateParallel also writes %s, so another worker may be writing that entity; "+
			"use Read(c) for the chunk's own rows, or read a copy that an earlier job made, or tag the field `ecs:\"unchecked\"`", f.Type.Name)
	}
}

// checkFilter applies those rules to the bits, and if asked the stamps, that decide which rows match.
func (m *Match) checkFilter(op string, stamps bool) {
	for i := 0; m.filter != nil && i < len(m.Cols); i++ {
		if f := m.Query.Fields[i]; m.Cols[i] != nil && (f.readsBit() || stamps && f.Role >= Changed) {
			f.checkByEntity(op, false, m.Table)
		}
	}
}

func (o *Owner) writes(typ *store.Type) bool { return o.writesIn(typ, nil) }

// writesIn reports whether the owner may write the type in t, or anywhere if t is nil.
func (o *Owner) writesIn(typ *store.Type, t *store.Table) bool {
	for _, q := range o.Queries {
		if slices.ContainsFunc(q.writers, func(f *Field) bool { return f.Type == typ }) && (t == nil || q.MatchOf(t) != nil) {
			return true
		}
	}
	return false
}
