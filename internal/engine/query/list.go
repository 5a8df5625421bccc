package query

import (
	"sort"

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
	if f.lends() {
		list.lock.pin()
	}
	return list
}

// A Lender tells indexes which rows a loop over a List has come to. Their stamps came too early for that.
type Lender struct {
	field *Field
	depth uint16
}

// Lender returns that of the loop.
func (l *List) Lender() Lender { return Lender{l.field, l.lock.depth} }

// Row announces the row of an entity.
func (l Lender) Row(e store.Entity) {
	if l.field.lends() {
		l.lend(e)
	}
}

func (l Lender) lend(e store.Entity) {
	if row := l.field.rowOf(e); row.Col != nil {
		l.field.lend(row.Col, row.Chunk, row.Row, 1, l.depth)
	}
}

// Run announces the first of some rows, which are in storage order, and returns how many it has announced: at least one.
func (l Lender) Run(rows []Listed) int {
	f := l.field
	if !f.lends() {
		return len(rows)
	}
	first := f.rowOf(rows[0].Entity)
	if first.Col == nil {
		return 1
	}
	f.lend(first.Col, first.Chunk, 0, store.Rows, l.depth)
	return sort.Search(min(len(rows), store.Rows), func(i int) bool {
		row := f.rowOf(rows[i].Entity)
		return row.Col != first.Col || row.Chunk != first.Chunk
	})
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
