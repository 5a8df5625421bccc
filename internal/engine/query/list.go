package query

import (
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// List is the matching rows of a field, for a loop in an order of its own.
type List struct {
	Rows []Listed

	field *Field
	lock  Cursor
}

// Listed is one row of a List.
type Listed struct {
	Entity store.Entity
	Value  mem.Ptr
}

// List gathers the rows, and keeps the structure still until Done.
func (f *Field) List(op string) List {
	list := List{field: f.Walkable(op)}
	if f.Query.Owner.Phase != Parallel {
		f.idle.Resume(&f.listed)
		list.Rows, f.listed = f.listed, nil // taken, since loops may nest
	}
	var runs Runs
	for runs.Begin(f.Query); runs.Next(); {
		c := runs.Chunk
		values := f.Read(c)
		if f.Role == Write {
			f.Write(c)
		}
		for i, e := range mem.Slice[store.Entity](c.FirstEntity(), c.N) {
			list.Rows = append(list.Rows, Listed{e, f.Type.Cell.At(values, i)})
		}
	}
	list.lock.Start(f.Query, op)
	list.lock.Lock()
	return list
}

// lends reports whether the loop may write what an index follows.
func (f *Field) lends() bool {
	return f.Role == Write && f.Type.Has(store.Followed) && f.Query.Owner.Phase != Parallel
}

// Turn tells indexes that a loop over a List has come to an entity. Its stamp was too long ago for them.
func (f *Field) Turn(e store.Entity) {
	if f.lends() {
		f.lend(e)
	}
}

func (f *Field) lend(e store.Entity) {
	if row := f.rowOf(e); row.Col != nil {
		row.Col.Lend(row.Chunk, row.Row, 1, f.Query.Owner.Clock)
	}
}

func (f *Field) rowOf(e store.Entity) Row {
	if at := f.store.Find(e); at.Table != nil {
		return Row{at.Table.Column(f.Type), at.Chunk, at.Row}
	}
	return Row{}
}

// Done ends the loop, and keeps the memory for the next.
func (l *List) Done() {
	l.lock.Stop()
	for i := 0; l.field.lends() && i < len(l.Rows); i++ {
		if row := l.field.rowOf(l.Rows[i].Entity); row.Col != nil {
			row.Col.Note(row.Chunk) // a look-up may have come before the write
		}
	}
	if l.field.Query.Owner.Phase != Parallel {
		clear(l.Rows)
		l.field.listed = l.Rows[:0]
		l.field.idle.Park(&l.field.listed, mem.SizeOf[Listed](len(l.Rows)), mem.Held(l.Rows))
	}
}
