package ecs

import (
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// Terms are terms of a query that are chosen at run time. Its zero value has none.
//
// Add the terms first. Then pass a job that has Terms as a field to AddSystem, which
// schedules them like any others, or outside systems call [Terms.NewQuery]. They serve one query.
//
// Each method takes the tags that [Query] lists, as in Read(mana, "optional").
type Terms struct {
	terms []*chosen
	bound bool
}

// chosen is one of the Terms.
type chosen struct {
	term
	component Component
	role      query.Role
	tags      []string
	outside   bool // bound to a query outside jobs, which is never detached
}

func (t *Terms) add(op string, c Component, role query.Role, tags []string) Column {
	if t.bound {
		misuse.Panic("Terms."+op, "the terms are bound already; add them all before AddSystem or NewQuery")
	}
	c.given("Terms." + op)
	added := &chosen{component: c, role: role, tags: slices.Clone(tags)}
	t.terms = append(slices.Clip(t.terms), added)
	return Column{added}
}

// With adds a term like [With].
func (t *Terms) With(c Component, tags ...string) { t.add("With", c, query.With, tags) }

// Without adds a term like [Without].
func (t *Terms) Without(c Component, tags ...string) { t.add("Without", c, query.Without, tags) }

// Changed adds a filter like [Changed].
func (t *Terms) Changed(c Component, tags ...string) { t.add("Changed", c, query.Changed, tags) }

// ChangedEntity adds a filter like [ChangedEntity].
func (t *Terms) ChangedEntity(c Component, tags ...string) {
	t.add("ChangedEntity", c, query.ChangedRows, tags)
}

// Added adds a filter like [Added].
func (t *Terms) Added(c Component, tags ...string) { t.add("Added", c, query.AddedRows, tags) }

// Read adds a term that reads a component of any kind.
func (t *Terms) Read(c Component, tags ...string) Column { return t.add("Read", c, query.Read, tags) }

// Write adds a term that reads and writes a component of any kind but [Shared].
func (t *Terms) Write(c Component, tags ...string) Column {
	return t.add("Write", c, query.Write, tags)
}

// NewQuery is [NewQuery] for a query that has just these terms.
func (t *Terms) NewQuery(w *World) Query {
	q := struct {
		Query
		Terms Terms
	}{Terms: *t}
	newBinder(w, "NewQuery", reflect.ValueOf(&q), outside).bindAll()
	t.bound = true
	return q.Query
}

func (t *Terms) bind(b *binder) {
	b.refuseTags()
	b.enclosing()
	if slices.ContainsFunc(t.terms, (*chosen).taken) {
		b.fail("these terms belong to another query; make new ones for each")
	}
	path, fields := b.path, make([]*query.Field, len(t.terms))
	for i, c := range t.terms {
		b.path, b.tags = path+"["+c.component.Name()+"]", slices.Clone(c.tags)
		fields[i] = b.term(c.component.typ, c.role, c.use(b))
		b.refuseTags()
	}
	for i, c := range t.terms {
		c.field, c.outside = fields[i], b.role == outside
	}
	t.bound = true
}

func (c *chosen) taken() bool {
	return c.outside || c.field != nil && c.field.Query.Owner.Holder != nil
}

// use returns what the term asks of its type.
func (c *chosen) use(b *binder) world.Use {
	switch kind := b.core.Store.Types.Of(c.component.typ).Kind; {
	case c.role == query.ChangedRows || c.role == query.AddedRows:
		return world.AsTracked
	case c.role != query.Read && c.role != query.Write:
		return world.AsAny
	case kind == store.Buffer:
		return world.AsBuffer
	case kind == store.PerChunk:
		return world.AsChunk
	case c.role == query.Write:
		return world.AsRow
	}
	return world.AsValue
}

// A Column gives access to the component of one of some [Terms], in the chunks of their query.
// To reach an entity, use [Query.Locate].
type Column struct{ chosen *chosen }

// bind does nothing, but lets a job keep a Column in a field without a tag.
func (*Column) bind(*binder) {}

func (col Column) term(op string) term {
	if col.chosen == nil || col.chosen.field == nil {
		query.Unbound(op)
	}
	return col.chosen.term
}

// writer returns the column's field, and panics unless the term writes.
func (col Column) writer(op string) *query.Field {
	f := col.term(op).field
	if f.Role != query.Write {
		f.Query.Store.Guard.Fail(op+" on "+f.Name, "the term only reads; add it with Terms.Write")
	}
	return f
}

// Has reports whether a chunk has the component. Only a term tagged "optional" or "any" can lack it.
func (col Column) Has(c Chunk) bool { return col.term("Has").Has(c) }

// Changed reports whether the component may have changed in the storage chunk since the job's last run.
func (col Column) Changed(c Chunk) bool { return col.term("Changed").Changed(c) }

// Version returns the version at which the component last may have changed in the storage chunk.
func (col Column) Version(c Chunk) Version { return col.term("Version").Version(c) }

// IsEnabled reports whether row i of a chunk has the component switched on.
func (col Column) IsEnabled(c Chunk, i int) bool { return col.term("IsEnabled").IsEnabled(c, i) }

// Read returns a chunk's components as a slice, and marks no change. Do not write to it.
// For a buffer, or a shared or chunk component, use Get.
func (col Column) Read(c Chunk) reflect.Value {
	f := plain("Read", col.term("Read").field)
	return reflect.SliceAt(f.Type.Value.Type, f.Read(c.run), c.run.N)
}

// Write marks a chunk as changed, and returns its components as a slice. For a buffer or a chunk component, use Set.
func (col Column) Write(c Chunk) reflect.Value {
	f := plain("Write", col.writer("Write"))
	return reflect.SliceAt(f.Type.Value.Type, f.Write(c.run), c.run.N)
}

// plain returns f, and panics unless its values lie in arrays.
func plain(op string, f *query.Field) *query.Field {
	if f.Type.Kind != store.Data {
		f.Query.Store.Guard.Fail(op+" on "+f.Name, "a chunk has no array of %s; use Get and Set", f.Type.Name)
	}
	return f
}

// Get returns a copy of what row i of a chunk has, as [Component.Get] does.
func (col Column) Get(c Chunk, i int) reflect.Value {
	return copyOf(col.term("Get").field.Row("Get", c.run, i, false))
}

// Set marks row i of a chunk as changed, and replaces its value: for a chunk component, that
// of all its rows. If the value is of another type, it returns an error and does nothing.
func (col Column) Set(c Chunk, i int, value reflect.Value) error {
	f := col.writer("Set")
	row := f.Row("Set", c.run, i, true)
	arg, err := col.chosen.component.arg("Set", f.Type, value)
	if err != nil {
		return err
	}
	if cell := f.Touch(row); f.Type.Kind == store.Buffer {
		mem.As[store.BufferHeader](cell).Assign(f.Type, arg.Data, arg.Len)
	} else {
		f.Type.Value.Copy(cell, arg.Data)
	}
	return nil
}

// SetEnabled switches the component in row i of a chunk.
func (col Column) SetEnabled(c Chunk, i int, on bool) {
	f := col.writer("SetEnabled")
	f.Switch(f.Row("SetEnabled", c.run, i, true), on)
}
