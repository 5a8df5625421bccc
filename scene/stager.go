package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// What the engine allocates beside the values themselves, roughly, in bytes.
const (
	entityCost = 32
	tableCost  = 1024
	columnCost = 256
	linkCost   = 48
)

// stager decodes a scene into a new world. That is a draft, in the store's terms:
// its handles are stored references, including those to entities of other sections.
type stager struct {
	*Staged
	core    *world.Core
	tables  []*format.Table // those in the sections
	decoder codec.Decoder
	types   map[*format.Type]*loadedType // nil for one that is left out
}

// stage decodes the given sections, which are sorted, or all if that is nil.
func (s *Scene) stage(c config, sections []uint32) (*Staged, error) {
	all := s.sections()
	for _, n := range sections {
		if !among(all, n) {
			return nil, failure(s.path, fmt.Errorf("it has no section %d; its sections are %.200s", n, fmt.Sprint(all)))
		}
	}
	if sections == nil {
		sections = all
	}
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	st := stager{
		Staged:  &Staged{scene: s, config: c, world: w, sections: sections},
		core:    coreOf(w),
		tables:  s.tablesIn(sections),
		decoder: codec.Decoder{Budget: cmp.Or(c.memory, format.Budget(s.size)), Blob: s.blob, Pool: cmp.Or(c.pool, &s.blobs)},
		types:   map[*format.Type]*loadedType{},
	}
	err := st.decode()
	if errors.Is(err, codec.ErrBudget) {
		err = fmt.Errorf("%w; if you trust the file, allow more with MaxMemory", err)
	}
	if err != nil {
		return nil, failure(s.path, err)
	}
	return st.Staged, nil
}

// blob returns bytes for a blob to live in. One that is a fair part of the file
// is used where it is; a smaller one is copied, or it would keep the whole file alive.
func (s *Scene) blob(index int) []byte {
	data := s.file.Blobs[index].Data
	if len(data) < len(s.data)/8 {
		return bytes.Clone(data)
	}
	return data
}

func (st *stager) decode() error {
	if !st.decoder.Spend(st.scene.file.Entities(), entityCost) {
		return st.decoder.Err
	}
	for _, t := range st.tables {
		if err := st.table(t); err != nil {
			return err
		}
	}
	for i := range st.scene.file.Links {
		if err := st.links(&st.scene.file.Links[i]); err != nil {
			return err
		}
	}
	if len(st.tables) < len(st.scene.file.Tables) {
		st.findOutside()
	}
	return nil
}

// findOutside lists the references to other sections. They are sorted because
// a Remapper may visit them in any order, and handles must not depend on that.
func (st *stager) findOutside() {
	look := func(ref ecs.Entity) ecs.Entity {
		if id, ok := shape.ID(uint64(ref), st.scene.file.Entities()); ok && !st.has(id) {
			st.outside = append(st.outside, id)
		}
		return ref
	}
	for _, t := range st.core.Store.Tables {
		for _, col := range t.Components() {
			if col.Shared != nil {
				st.core.Store.Remapped(col.Type, col.Shared, look)
			}
			for chunk := 0; chunk < len(t.Chunks) && col.Stride > 0; chunk++ {
				col.Type.Remap(col.Cell(chunk, 0), int(t.Chunks[chunk].Len), look)
			}
		}
	}
	for _, links := range st.core.Editor().Links.Kinds {
		for _, at := range links.All() {
			links.Type.RemapValues(links.Data(at), 1, look)
		}
	}
	slices.Sort(st.outside)
	st.outside = slices.Compact(st.outside)
}

// loadedColumn is a stored column, and the values of it that are still to be read.
type loadedColumn struct {
	*loadedType
	stored *format.Column
	rest   shape.Cursor
}

func (st *stager) table(stored *format.Table) error {
	columns, table, err := st.columns(stored)
	if err != nil {
		return err
	}
	for done := 0; done < stored.Rows && st.decoder.Err == nil; {
		run := st.core.Store.Draft(table, stored.Rows-done)
		entities := run.Entities()
		for i := range entities {
			entities[i] = ecs.Entity(shape.Ref(stored.First + done + i))
		}
		for i := range columns {
			st.fill(run, &columns[i], done)
		}
		done += run.N
	}
	return st.decoder.Err
}

// columns returns the columns that are loaded and the table that they go to, and pays for them.
func (st *stager) columns(stored *format.Table) (columns []loadedColumn, _ *store.Table, _ error) {
	var types []*store.Type
	var values []*store.Value
	for i := range stored.Columns {
		c := &stored.Columns[i]
		t, err := st.typeOf(c.Type)
		switch {
		case err != nil:
			return nil, nil, err
		case t == nil:
			continue
		case slices.Contains(types, t.Type):
			return nil, nil, fmt.Errorf("an entity has %s under two names, one of them %s; take the old name out of Formerly", t.Name, c.Type.Name)
		case t.Kind == store.Shared:
			st.decoder.In = c.Values
			st.decoder.Spend(1, t.Value.Size)
			st.decoder.Values(t.reader, t.Scratch(), 1)
			values = append(values, st.core.Store.Intern(t.Type, t.Scratch()))
		default:
			st.decoder.Spend(stored.Rows, t.Cell.Size)
		}
		types, columns = append(types, t.Type), append(columns, loadedColumn{t, c, c.Values})
	}
	table := st.core.Store.Table(types, values)
	if table.Len == 0 {
		st.decoder.Spend(1, tableCost+columnCost*uintptr(len(types)))
	}
	return columns, table, st.decoder.Err
}

// fill writes one column of new rows, the first of which has the given index in the stored table.
func (st *stager) fill(run store.Run, c *loadedColumn, first int) {
	col, d := run.Table.Column(c.Type), &st.decoder
	d.In = c.rest
	switch c.Kind {
	case store.Data:
		d.Values(c.reader, col.Cell(run.Chunk, run.Lo), run.N)
	case store.Buffer:
		for row := run.Lo; row < run.Lo+run.N; row++ {
			b := mem.As[store.BufferHeader](col.Cell(run.Chunk, row))
			b.Resize(c.Type, d.Count(c.reader))
			d.Values(c.reader, b.Data(), b.Len())
		}
	default:
	}
	c.rest = d.In
	for i := 0; c.Has(store.Enableable) && i < run.N; i++ {
		col.Preset(run.Chunk, run.Lo+i, c.stored.On(first+i))
	}
}

// has reports whether an entity is staged.
func (st *stager) has(id int) bool {
	i := sort.Search(len(st.tables), func(i int) bool { return st.tables[i].First > id })
	return i > 0 && id < st.tables[i-1].First+st.tables[i-1].Rows
}

// links decodes the links that have an end among the staged entities.
func (st *stager) links(stored *format.Links) error {
	d := &st.decoder
	d.In = stored.Values
	replaced := false
	for i := range stored.Len() {
		from, to := stored.Link(i)
		source, target := ecs.Entity(shape.Ref(from)), ecs.Entity(shape.Ref(to))
		if !st.has(from) && !st.has(to) {
			d.In.Skip(stored.Type.Shape, 1)
			continue
		}
		t, err := st.typeOf(stored.Type)
		if t == nil || err != nil {
			return err
		}
		links := st.core.Editor().Links.Of(t.Type)
		before := links.Len()
		if before == 0 {
			d.Spend(st.scene.file.Entities(), 8) // its index by entity
		}
		if !d.Spend(1, linkCost+t.Value.Size) {
			return d.Err
		}
		if d.Values(t.reader, links.Relate(source, target), 1); d.Err != nil {
			return d.Err
		}
		replaced = replaced || links.Len() == before
	}
	if replaced {
		reason := "has links that replace one another, being repeated or exclusive"
		return st.lose(codec.Loss{Path: st.types[stored.Type].Name, Reason: reason, Remedy: "remove the extra links"})
	}
	return nil
}
