package content

import (
	"reflect"
	"slices"
	"sort"

	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// A Draft is the entities of some sections, decoded into chunks that belong to no world yet.
// Where a world has handles, it holds references to stored ids, which may be in other
// sections. Filling a draft touches no live world, so any goroutine can do it.
type Draft struct {
	world    *World // a scratch world, used only for its store; nil once the draft is used up
	outline  *Outline
	sections []uint32
	spans    []int
	outside  []int // the ids in other sections that it refers to, sorted
	reaches  []reach
	bare     bool // its entities get no defaults
	// rehearsed is the world that was locked while the RemapEntities methods had their dry run, if they have had one.
	rehearsed *World

	// Links are indexed by their ends. A part of a scene numbers those anew, so
	// that the index is no larger than the part: ends has the id for each number.
	ends    []int
	numbers map[int]int
}

// NewDraft returns a draft for some distinct sections. It takes over an empty world.
func NewDraft(empty *World, o *Outline, sections []uint32) *Draft {
	return &Draft{world: empty, outline: o, sections: sections, spans: o.Spans(sections), numbers: map[int]int{}}
}

// Spans returns the indices of the spans that Add must be called for, in order.
func (d *Draft) Spans() []int { return d.spans }

// Sections returns the sections, to be read only.
func (d *Draft) Sections() []uint32 { return d.sections }

// Whole reports whether the draft is for every section.
func (d *Draft) Whole() bool { return len(d.spans) == len(d.outline.spans) }

// Used reports whether the draft has gone into a world.
func (d *Draft) Used() bool { return d.world == nil }

// Type is World.Type for the draft.
func (d *Draft) Type(rt reflect.Type) Type { return d.world.Type(rt) }

// Column is one type's part of a span.
type Column struct {
	Type Type
	// Values has one value if the type is shared, none for a chunk component, and otherwise one a row.
	Values Source
	// Enabled has a bit for each row, lowest first. If it is nil, all are on.
	Enabled []byte
}

// Add makes the rows of a span, from columns of distinct types. It reports whether they took a new table.
func (d *Draft) Add(span int, columns []Column, skipped Skipped) (newTable bool, err error) {
	table, err := d.world.tableFor(columns)
	if err != nil {
		return false, err
	}
	var defaults []edit.Arg
	if !d.bare {
		table, defaults = d.world.complete(table, table)
	}
	newTable = table.Len == 0
	sidecars := spanInferrer(table, columns, skipped)
	for s, done := d.outline.spans[span], 0; done < s.Rows; {
		run := d.world.store().Draft(table, s.Rows-done)
		entities := run.Entities()
		for i := range entities {
			entities[i] = reference(s.First + done + i)
		}
		for i := range columns {
			if err := columns[i].fill(run, done); err != nil {
				return false, err
			}
		}
		edit.Supply(run, defaults)
		if sidecars != nil {
			sidecars.fill(run, done)
		}
		if table.Has(store.Refs) && d.measuresReach() {
			d.measure(span, run)
		}
		done += run.N
	}
	return newTable, nil
}

func (w *World) tableFor(columns []Column) (*store.Table, error) {
	var types []*store.Type
	var values []*store.Value
	for _, c := range columns {
		t := c.Type.t
		types = append(types, t)
		if t.Kind != store.Shared {
			continue
		}
		c.Values.Read(t.Scratch(), 1)
		if err := c.Values.Err(); err != nil {
			return nil, err
		}
		values = append(values, w.store().Intern(t, t.Scratch()))
	}
	return w.store().Table(types, values), nil
}

// fill writes the column of new rows, the first of which has the given index in its span.
func (c *Column) fill(run store.Run, first int) error {
	t := c.Type.t
	col := run.Table.Column(t)
	switch t.Kind {
	case store.Data:
		c.Values.Read(col.Cell(run.Chunk, run.Lo), run.N)
	case store.Buffer:
		for row := run.Lo; row < run.Lo+run.N; row++ {
			b := mem.As[store.BufferHeader](col.Cell(run.Chunk, row))
			b.Resize(t, c.Values.Count())
			c.Values.Read(b.Data(), b.Len())
		}
	default:
	}
	for i := 0; c.Enabled != nil && t.Has(store.Enableable) && i < run.N; i++ {
		col.Preset(run.Chunk, run.Lo+i, c.Enabled[(first+i)/8]>>((first+i)%8)&1 != 0)
	}
	return c.Values.Err()
}

// Link adds a link between two ids, and reports whether it has replaced another.
func (d *Draft) Link(t Type, source, target int, value Source) (replaced bool) {
	links := d.world.core().Links(t.t)
	before := links.Len()
	value.Read(links.Relate(d.end(source), d.end(target)), 1)
	return links.Len() == before
}

// end returns what stands for an id at the end of a link.
func (d *Draft) end(id int) Entity {
	if d.Whole() {
		return reference(id)
	}
	number, known := d.numbers[id]
	if !known {
		number = len(d.ends)
		d.ends = append(d.ends, id)
		d.numbers[id] = number
	}
	return reference(number)
}

// endOf returns the id at one end of a link.
func (d *Draft) endOf(links *relation.Links, at relation.Link, end relation.End) int {
	number := int(links.Entity(at, end).Index())
	if d.Whole() {
		return number
	}
	return d.ends[number]
}

func (d *Draft) links() []*relation.Links { return d.world.links() }

// Finish ends the filling. It returns an error if a RemapEntities method panics.
// The draft is for the world w, which holds still meanwhile, or if that is nil, for any.
func (d *Draft) Finish(w *World) error {
	d.numbers = nil
	if w != nil {
		d.rehearsed = w
		return w.HoldStill(d.survey)
	}
	return d.survey()
}

// rehearse is a dry run of the remapping. It returns an error if a RemapEntities method
// panics, with w locked against changes.
func (d *Draft) rehearse(w *World) error {
	if d.rehearsed == w {
		return nil
	}
	return w.HoldStill(func() error { return d.visit(callsMethods, func(Entity) {}) })
}

func callsMethods(t *store.Type) bool { return t.Value.CallsMethods() }

func holdsEntities(t *store.Type) bool { return t.Has(store.Refs) }

// survey rehearses the remapping, and lists the references to other sections. They are
// sorted because a Remapper may visit them in any order, and handles must not depend on that.
func (d *Draft) survey() error {
	if d.Whole() {
		return d.visit(callsMethods, func(Entity) {})
	}
	count := d.outline.entities()
	err := d.visit(holdsEntities, func(ref Entity) {
		if id, ok := referent(ref, count); ok && !d.has(id) {
			d.outside = append(d.outside, id)
		}
	})
	slices.Sort(d.outside)
	d.outside = slices.Compact(d.outside)
	return err
}

func (d *Draft) has(id int) bool {
	spans := d.outline.spans
	i := sort.Search(len(d.spans), func(i int) bool { return spans[d.spans[i]].First > id })
	return i > 0 && spans[d.spans[i-1]].has(id)
}

// visit calls see for each reference in the values of the types that pick accepts.
func (d *Draft) visit(pick func(*store.Type) bool, see func(Entity)) error {
	for _, t := range d.world.store().Tables {
		for i := range t.Cols {
			for chunk := 0; chunk < len(t.Chunks) && pick(t.Cols[i].Type); chunk++ {
				run := store.Run{Table: t, Chunk: chunk, N: int(t.Chunks[chunk].Len)}
				if err := visitRun(&t.Cols[i], run, see); err != nil {
					return err
				}
			}
		}
	}
	for _, links := range d.links() {
		if !pick(links.Type) {
			continue
		}
		for _, at := range links.All() {
			if err := links.Type.Value.Visit(links.Data(at), 1, see); err != nil {
				return err
			}
		}
	}
	return nil
}

func visitRun(col *store.Column, run store.Run, see func(Entity)) error {
	rows := run.N
	if col.Stride == 0 {
		rows = min(rows, 1)
	}
	if col.Type.Kind == store.Data {
		return col.Type.Value.Visit(col.Cell(run.Chunk, run.Lo), rows, see)
	}
	for i := range rows {
		if err := visitRow(col, run.Chunk, run.Lo+i, see); err != nil {
			return err
		}
	}
	return nil
}

func visitRow(col *store.Column, chunk, row int, see func(Entity)) error {
	values, n := col.Values(chunk, row)
	return col.Type.Value.Visit(values, n, see)
}
