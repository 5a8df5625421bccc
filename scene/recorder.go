package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// recorder writes the entities of a world into a file, in storage order.
type recorder struct {
	core    *world.Core
	catalog *catalog
	file    format.File
	encoder codec.Encoder
	types   map[*store.Type]*recordedType // nil for a transient one

	picked   []bool   // by entity index; nil if every entity is
	ids      []uint32 // by entity index: 1 + the id in the scene, or zero
	from     ecs.Entity
	dangling []Dangling
}

type recordedType struct {
	stored *format.Type
	writer *codec.Writer
}

type recordedColumn struct {
	*store.Column
	*recordedType
}

func newRecorder(core *world.Core, catalog *catalog) *recorder {
	r := &recorder{core: core, catalog: catalog, types: map[*store.Type]*recordedType{}}
	r.ids = make([]uint32, core.Store.Entities.View().Slots)
	r.encoder.Ref = func(e ecs.Entity, field string) uint64 {
		if id, ok := r.id(e); ok {
			return shape.Ref(id)
		}
		r.dangling = append(r.dangling, Dangling{r.from, field, e})
		return 0
	}
	return r
}

func (r *recorder) id(e ecs.Entity) (int, bool) {
	if _, alive := r.core.Store.Entities.Locate(e); !alive {
		return 0, false
	}
	return int(r.ids[e.Index()]) - 1, r.ids[e.Index()] != 0
}

func (r *recorder) record(selections []Selection) ([]byte, error) {
	if err := r.pick(selections); err != nil {
		return nil, err
	}
	var tables [][]store.Run
	count := uint32(0)
	for _, t := range r.core.Store.Tables {
		runs := r.runs(t)
		for _, run := range runs {
			for _, e := range run.Entities() {
				count++
				r.ids[e.Index()] = count
			}
		}
		if len(runs) > 0 {
			tables = append(tables, runs)
		}
	}
	for _, runs := range tables {
		if err := r.table(runs); err != nil {
			return nil, err
		}
	}
	if err := r.links(); err != nil {
		return nil, err
	}
	r.file.Blobs = r.encoder.Blobs
	return r.file.Encode()
}

func (r *recorder) pick(selections []Selection) error {
	if len(selections) == 0 {
		return nil
	}
	var work []ecs.Entity
	for _, s := range selections {
		if s.entities != nil {
			work = append(work, s.entities()...)
		}
	}
	r.picked = make([]bool, len(r.ids))
	for i, given := 0, len(work); i < len(work); i++ {
		e := work[i]
		if at := r.core.Store.Find(e); at.Table == nil && i < given {
			return fmt.Errorf("entity %v is to be saved, but is not alive in this world", e)
		} else if at.Table != nil && !r.picked[e.Index()] {
			r.picked[e.Index()] = true
			work = append(work, r.core.Editor().Members(at)...)
		}
	}
	return nil
}

// runs returns the rows of a table that are saved.
func (r *recorder) runs(t *store.Table) (runs []store.Run) {
	for chunk := 0; chunk < len(t.Chunks) && !t.Has(store.Lingering); chunk++ {
		entities := t.Chunks[chunk].Entities()
		rows := store.First(len(entities))
		for row := 0; r.picked != nil && row < len(entities); row++ {
			rows.Put(row, r.picked[entities[row].Index()])
		}
		for lo, n := range rows.Runs {
			runs = append(runs, store.Run{Table: t, Chunk: chunk, Lo: lo, N: n})
		}
	}
	return runs
}

// typeOf returns how a type that e has is stored, or nil if it is transient.
func (r *recorder) typeOf(t *store.Type, e ecs.Entity) (*recordedType, error) {
	if known, ok := r.types[t]; ok {
		return known, nil
	}
	entry := r.catalog.byType[t.Value.Type]
	if entry == nil {
		return nil, fmt.Errorf("%s has a %v, which is not in the Types; give it a name there, or declare it Transient", r.core.Store.Describe(e), t.Value.Type)
	}
	if r.types[t] = nil; entry.transient {
		return nil, nil
	}
	writer, err := entry.writer(t)
	if err != nil {
		return nil, err
	}
	stored, err := format.NewType(entry.name, roles[t.Kind], t.Has(store.Enableable), writer.Shape.String())
	if err != nil {
		return nil, err
	}
	r.types[t], r.file.Types = &recordedType{stored, writer}, append(r.file.Types, stored)
	return r.types[t], nil
}

func (r *recorder) table(runs []store.Run) error {
	r.from = runs[0].Entities()[0]
	var sources []recordedColumn
	for _, col := range runs[0].Table.Components() {
		t, err := r.typeOf(col.Type, r.from)
		if err != nil {
			return err
		}
		if t != nil {
			sources = append(sources, recordedColumn{col, t})
		}
	}
	slices.SortFunc(sources, func(a, b recordedColumn) int { return strings.Compare(a.stored.Name, b.stored.Name) })
	columns := make([]format.Column, len(sources))
	for i, src := range sources {
		if columns[i].Type = src.stored; src.Shared != nil {
			columns[i].Values = r.appendValue(nil, src.writer, src.Shared.Data)
		}
		if r.encoder.Err != nil {
			return r.unsaved(src.Type)
		}
	}
	table, rows := r.file.Extend(columns), 0
	for _, run := range runs {
		rows += run.N
	}
	for i, src := range sources {
		if r.column(&table.Columns[i], table.Rows, rows, src, runs); r.encoder.Err != nil {
			return r.unsaved(src.Type)
		}
	}
	table.Rows += rows
	return nil
}

func (r *recorder) unsaved(t *store.Type) error {
	return fmt.Errorf("the %s of %s: %w", t.Name, r.core.Store.Describe(r.from), r.encoder.Err)
}

func (r *recorder) appendValue(dst []byte, w *codec.Writer, p mem.Ptr) []byte {
	r.encoder.Out = dst
	r.encoder.Values(w, p, 1)
	return r.encoder.Out
}

// column appends n rows to a column that has done rows so far.
func (r *recorder) column(dst *format.Column, done, n int, src recordedColumn, runs []store.Run) {
	r.encoder.Out = dst.Values
	if src.Stride > 0 {
		r.encoder.Out = slices.Grow(dst.Values, n*src.stored.Cell.Size)
	}
	for _, run := range runs {
		for row := 0; src.Type.Has(store.Enableable) && row < run.N; row++ {
			dst.AppendBit(done+row, src.Enabled(run.Chunk, run.Lo+row))
		}
		if done += run.N; src.Stride > 0 && r.encoder.Err == nil {
			r.cells(src, run)
		}
	}
	dst.Values = r.encoder.Out
}

func (r *recorder) cells(src recordedColumn, run store.Run) {
	if src.stored.Cell.Fixed && !src.Type.Value.Refs() {
		// Nothing can go wrong, so nobody need know whose value is whose.
		r.encoder.Values(src.writer, src.Cell(run.Chunk, run.Lo), run.N)
		return
	}
	for i, e := range run.Entities() {
		r.from = e
		if cell := src.Cell(run.Chunk, run.Lo+i); src.Type.Kind == store.Buffer {
			b := mem.As[store.BufferHeader](cell)
			r.encoder.List(src.writer, b.Data(), b.Len())
		} else {
			r.encoder.Values(src.writer, cell, 1)
		}
		if r.encoder.Err != nil {
			return
		}
	}
}

func (r *recorder) links() error {
	for _, links := range r.core.Editor().Links.Kinds {
		if entry := r.catalog.byType[links.Type.Value.Type]; entry != nil && entry.transient {
			continue
		}
		var out format.Links
		for _, at := range links.All() {
			r.from = links.Entity(at, relation.Source)
			source, ok := r.id(r.from)
			if !ok || r.encoder.Ref(links.Entity(at, relation.Target), links.Type.Name) == 0 {
				continue
			}
			t, err := r.typeOf(links.Type, r.from)
			if err != nil {
				return err
			}
			target, _ := r.id(links.Entity(at, relation.Target))
			out.AppendLink(source, target)
			if out.Type, out.Values = t.stored, r.appendValue(out.Values, t.writer, links.Data(at)); r.encoder.Err != nil {
				return r.unsaved(links.Type)
			}
		}
		if out.Type != nil {
			r.file.Links = append(r.file.Links, out)
		}
	}
	return nil
}
