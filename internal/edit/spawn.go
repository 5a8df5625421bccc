package edit

import (
	"github.com/weft/weft/internal/layout"
	"github.com/weft/weft/internal/mem"
	"github.com/weft/weft/internal/store"
)

// TableFor returns the table of an entity with the given components.
func (ed *Editor) TableFor(args []Arg) *store.Table {
	t := ed.Store.Root
	for _, arg := range args {
		t = ed.With(t, arg)
	}
	return t
}

// Spawn creates one entity, which takes over the slices in its components.
func (ed *Editor) Spawn(t *store.Table, args []Arg) Entity {
	run := ed.Store.Create(t, 1)
	for _, arg := range args {
		Write(t.Column(arg.Type), run.Chunk, run.Lo, arg)
	}
	ed.Arrive(nil, run.Entities())
	return run.Entities()[0]
}

// SpawnN creates n entities with copies of the components, and appends them to out if that is not nil.
func (ed *Editor) SpawnN(t *store.Table, args []Arg, n int, out []Entity) []Entity {
	ed.Store.Entities.Reserve(n)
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
	for _, arg := range args {
		Fill(run.Table.Column(arg.Type), run.Chunk, run.Lo, run.N, arg)
	}
	ed.Arrive(nil, run.Entities())
}

// Bundle is a struct type whose fields are the components of an entity.
type Bundle struct {
	// Type is the struct's, as a payload.
	Type   *store.Type
	Fields []BundleField
	// Varies is set if a field is shared, so that the table depends on the values.
	Varies bool

	table *store.Table
	epoch uint64
	args  []Arg
}

// BundleField is one component of a bundle. The field of a buffer is a slice.
type BundleField struct {
	Type   *store.Type
	Offset uintptr
}

// Arg returns the field of the bundle value at p.
func (f BundleField) Arg(p mem.Ptr) Arg {
	if f.Type.Value.Size == 0 && f.Type.Kind != store.Buffer {
		return Arg{f.Type, p, 1} // its own address may be past the end
	}
	if p = mem.Add(p, f.Offset); f.Type.Kind == store.Buffer {
		s := mem.As[mem.SliceHeader](p)
		return Arg{f.Type, s.Data, s.Len}
	}
	return Arg{f.Type, p, 1}
}

// Layout describes the bundle's struct.
func (b *Bundle) Layout() *layout.Layout { return b.Type.Value }

// Args returns the components of the bundle value at p. They last until the next call.
func (b *Bundle) Args(p mem.Ptr) []Arg {
	b.args = b.args[:0]
	for _, f := range b.Fields {
		b.args = append(b.args, f.Arg(p))
	}
	return b.args
}

// BundleTable returns the table for the bundle value at p.
func (ed *Editor) BundleTable(b *Bundle, p mem.Ptr) *store.Table {
	if b.table == nil || b.Varies || b.epoch != ed.Store.Epoch {
		b.table, b.epoch = ed.TableFor(b.Args(p)), ed.Store.Epoch
	}
	return b.table
}

// SpawnBundles gives rows to entities that have been issued, one for each of the bundle values at p.
func (ed *Editor) SpawnBundles(b *Bundle, entities []Entity, p mem.Ptr) {
	ed.Arrive(nil, entities)
	for done := 0; done < len(entities); {
		values, want := b.Layout().At(p, done), entities[done:]
		if b.Varies {
			want = want[:1]
		}
		run := ed.Store.Insert(ed.BundleTable(b, values), want)
		b.Scatter(run, values)
		done += run.N
	}
}

// Scatter writes an array of bundle values to the columns of a new run.
func (b *Bundle) Scatter(run store.Run, values mem.Ptr) {
	for _, f := range b.Fields {
		switch col := run.Table.Column(f.Type); {
		case f.Type.Kind == store.Buffer || run.N == 1:
			for i := range run.N {
				Write(col, run.Chunk, run.Lo+i, f.Arg(b.Layout().At(values, i)))
			}
		case col.Stride > 0:
			f.Type.Cell.Gather(col.Cell(run.Chunk, run.Lo), mem.Add(values, f.Offset), b.Layout().Size, run.N)
		}
	}
}
