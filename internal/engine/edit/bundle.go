package edit

import (
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

// Bundle is a struct type whose fields are the components of an entity.
type Bundle struct {
	// Type is the struct's, as a payload.
	Type   *store.Type
	Fields []BundleField
	// Varies is set if a field is shared, so that the table depends on the values.
	Varies bool
	// Defaults are the components that the fields require, and do not include.
	Defaults []Arg

	table *store.Table // that BundleTable returned last
	epoch uint64
	parts []store.Part // of that table, if all its columns are plain
	args  []Arg
}

// BundleField is one component of a bundle. The field of a buffer is a slice.
type BundleField struct {
	Type   *store.Type
	Offset uintptr
	Off    bool // the component starts switched off

	col *store.Column // in the bundle's table
}

// Arg returns the field of the bundle value at p.
func (f *BundleField) Arg(p mem.Ptr) Arg {
	if f.Type.Value.Size == 0 && f.Type.Kind != store.Buffer {
		return Arg{f.Type, p, 1, f.Off} // its own address may be past the end
	}
	p = mem.Add(p, f.Offset)
	if f.Type.Kind == store.Buffer {
		s := mem.As[mem.SliceHeader](p)
		return Arg{f.Type, s.Data, s.Len, f.Off}
	}
	return Arg{f.Type, p, 1, f.Off}
}

// Layout describes the bundle's struct.
func (b *Bundle) Layout() *layout.Layout { return b.Type.Value }

// Args returns the components of the bundle value at p. They last until the next call.
func (b *Bundle) Args(p mem.Ptr) []Arg {
	b.args = b.args[:0]
	for i := range b.Fields {
		b.args = append(b.args, b.Fields[i].Arg(p))
	}
	return b.args
}

// BundleTable returns the table for the bundle value at p.
func (ed *Editor) BundleTable(b *Bundle, p mem.Ptr) *store.Table {
	if b.table == nil || b.Varies || b.epoch != ed.Store.Epoch {
		ed.findTable(b, p)
	}
	return b.table
}

func (ed *Editor) findTable(b *Bundle, p mem.Ptr) {
	b.table, b.epoch = ed.TableFor(b.Args(p)), ed.Store.Epoch
	for i := range b.Fields {
		b.Fields[i].col = b.table.Column(b.Fields[i].Type)
	}
	b.parts = nil
	for i := 0; i < len(b.Fields) && !b.table.Has(store.Checked|store.NotBytes); i++ {
		part := store.Part{Col: b.Fields[i].col}
		if part.Col.Stride > 0 { // the address of a tag may be past the end
			part.Offset = b.Fields[i].Offset
		}
		b.parts = append(b.parts, part)
	}
}

// Plain returns the bundle's table and its parts, if that is known and needs nothing but their bytes.
func (b *Bundle) Plain(s *store.Store) (*store.Table, []store.Part) {
	if b.parts == nil || b.epoch != s.Epoch {
		return nil, nil
	}
	return b.table, b.parts
}

// SpawnBundle creates an entity from the bundle value at p.
func (ed *Editor) SpawnBundle(b *Bundle, p mem.Ptr) Entity {
	e, at := ed.Store.CreateOne(ed.BundleTable(b, p))
	for i := range b.Fields {
		if f := &b.Fields[i]; f.col.Has(store.NotBytes) {
			arg := f.Arg(p)
			Write(f.col, at.Chunk, at.Row, arg)
			arg.begin(f.col, at.Chunk, at.Row, 1)
		} else if size := f.col.Stride; size > 0 {
			mem.Move(f.col.Cell(at.Chunk, at.Row), mem.Add(p, f.Offset), size)
		}
	}
	if b.Defaults != nil {
		SupplyRow(at, b.Defaults)
	}
	ed.bornOne(e, at.Table)
	return e
}

// SpawnBundles creates an entity for each of the n bundle values at p. If
// issued is not nil, it has their handles.
func (ed *Editor) SpawnBundles(b *Bundle, p mem.Ptr, n int, issued []Entity) {
	for done := 0; done < n; {
		values, want := b.Layout().At(p, done), n-done
		if b.Varies {
			want = 1
		}
		var run store.Run
		if table := ed.BundleTable(b, values); issued == nil {
			run = ed.Store.Create(table, want)
		} else {
			run = ed.Store.Insert(table, issued[done:done+want])
		}
		b.scatter(run, values)
		Supply(run, b.Defaults)
		ed.Born(run)
		done += run.N
	}
}

// scatter writes an array of bundle values to the columns of a new run.
func (b *Bundle) scatter(run store.Run, values mem.Ptr) {
	for i := range b.Fields {
		f := &b.Fields[i]
		f.Arg(values).begin(f.col, run.Chunk, run.Lo, run.N)
		switch {
		case f.Type.Kind == store.Buffer:
			for row := range run.N {
				Write(f.col, run.Chunk, run.Lo+row, f.Arg(b.Layout().At(values, row)))
			}
		case f.col.Stride > 0:
			f.Type.Cell.Gather(f.col.Cell(run.Chunk, run.Lo), mem.Add(values, f.Offset), b.Layout().Size, run.N)
		}
	}
}
