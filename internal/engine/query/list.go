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

// Done ends the loop, and keeps the memory for the next.
func (l *List) Done() {
	l.lock.Stop()
	if l.field.Query.Owner.Phase != Parallel {
		clear(l.Rows)
		l.field.listed = l.Rows[:0]
		l.field.idle.Park(&l.field.listed, mem.SizeOf[Listed](len(l.Rows)), mem.Held(l.Rows))
	}
}
