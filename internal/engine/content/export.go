package content

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// An Export reads entities out of a world, and gives them ids in storage order.
type Export struct {
	world  *World
	tables []Rows
	links  []*relation.Links
	picked []Entity // in the order of their ids; nil if every entity is
	// These map an entity to 1 + its id: a slice by slot if many entities are exported, and otherwise a map.
	bySlot   []uint32
	byHandle map[Entity]uint32
}

// Rows is the exported entities of one table.
type Rows struct {
	table *store.Table
	runs  []store.Run
}

// Allow panics unless the world's owner is in control of it.
func (w *World) Allow(op string) { w.core().Allow(op, nil, 0, false) }

// ExportAll calls read with every entity that does not linger. The world holds still meanwhile.
func (w *World) ExportAll(read func(*Export) error) error {
	x := &Export{world: w, links: w.links()}
	for _, t := range w.store().Tables {
		for chunk := range t.Chunks {
			x.add(store.Run{Table: t, Chunk: chunk, N: int(t.Chunks[chunk].Len)})
		}
	}
	x.number()
	return w.HoldStill(func() error { return read(x) })
}

// Export is ExportAll for some entities, with their linked groups.
func (w *World) Export(entities []Entity, read func(*Export) error) error {
	batch := w.store().NewBatch()
	if rest := batch.Select(entities); len(rest) > 0 {
		return fmt.Errorf("entity %v is to be saved, but is not alive in this world", rest[0])
	}
	w.core().Editor().SelectDependents(batch, false)
	groups := slices.Clone(batch.Groups)
	slices.SortFunc(groups, func(a, b store.Group) int {
		return cmp.Or(cmp.Compare(a.Table.Index, b.Table.Index), cmp.Compare(a.Chunk, b.Chunk))
	})
	x := &Export{world: w, links: w.links(), picked: make([]Entity, 0, len(entities))}
	for i := range groups {
		for lo, n := range groups[i].Rows.Runs {
			x.add(store.Run{Table: groups[i].Table, Chunk: groups[i].Chunk, Lo: lo, N: n})
		}
	}
	x.number()
	return w.HoldStill(func() error { return read(x) })
}

func (x *Export) add(run store.Run) {
	if run.N == 0 || run.Table.Has(store.Lingering) {
		return
	}
	if n := len(x.tables); n == 0 || x.tables[n-1].table != run.Table {
		x.tables = append(x.tables, Rows{table: run.Table})
	}
	rows := &x.tables[len(x.tables)-1]
	rows.runs = append(rows.runs, run)
	if x.picked != nil {
		x.picked = append(x.picked, run.Entities()...)
	}
}

func (x *Export) number() {
	// mapCost is how many elements of a slice can be cleared in the time that one insertion into a map takes.
	const mapCost = 64
	if slots := x.world.store().Entities.View().Slots; x.picked != nil && len(x.picked) < slots/mapCost {
		x.byHandle = make(map[Entity]uint32, len(x.picked))
		for id, e := range x.picked {
			x.byHandle[e] = uint32(id + 1)
		}
		return
	}
	x.numberBySlot(x.world.store().Entities.View().Slots)
}

func (x *Export) numberBySlot(slots int) {
	x.bySlot = make([]uint32, slots)
	count := uint32(0)
	for _, rows := range x.tables {
		for _, run := range rows.runs {
			for _, e := range run.Entities() {
				count++
				x.bySlot[e.Index()] = count
			}
		}
	}
}

// ID returns the id of an entity, if it is exported.
func (x *Export) ID(e Entity) (int, bool) {
	var n uint32
	if x.byHandle != nil {
		n = x.byHandle[e]
	} else if _, alive := x.world.store().Entities.Locate(e); alive {
		n = x.bySlot[e.Index()]
	}
	return int(n) - 1, n != 0
}

// Describe words an entity for a message.
func (x *Export) Describe(e Entity) string { return x.world.store().Describe(e) }

// Tables returns the entities, in the order of their ids.
func (x *Export) Tables() []Rows { return x.tables }

// First returns the first entity, or zero.
func (r Rows) First() Entity {
	if len(r.runs) == 0 || r.runs[0].N == 0 {
		return 0
	}
	return r.runs[0].Entities()[0]
}

// Len returns the number of entities.
func (r Rows) Len() (n int) {
	for _, run := range r.runs {
		n += run.N
	}
	return n
}

// Types returns their components, in an order that is the same in every run.
func (r Rows) Types() (types []Type) {
	for _, col := range r.table.Components() {
		types = append(types, Type{col.Type})
	}
	return types
}

// Enabled calls bit for each row, with whether an enableable type is switched on.
func (r Rows) Enabled(t Type, bit func(row int, on bool)) {
	col, row := r.table.Column(t.t), 0
	for _, run := range r.runs {
		for i := range run.N {
			bit(row, col.Enabled(run.Chunk, run.Lo+i))
			row++
		}
	}
}

// Write gives a sink the values of a type, as a Column has them. It stops at the first error.
func (r Rows) Write(t Type, sink Sink) {
	col := r.table.Column(t.t)
	sink.Own(r.First())
	if col.Shared != nil {
		sink.Write(col.Shared.Data, 1)
	}
	for i := 0; i < len(r.runs) && sink.Err() == nil; i++ {
		if col.Stride > 0 {
			writeRun(col, r.runs[i], sink)
		} else if col.Type.Kind == store.PerChunk {
			sink.Write(col.Cell(r.runs[i].Chunk, 0), 1)
		}
	}
}

func writeRun(col *store.Column, run store.Run, sink Sink) {
	if col.Type.Kind == store.Data && sink.Infallible() {
		sink.Write(col.Cell(run.Chunk, run.Lo), run.N)
		return
	}
	for i, e := range run.Entities() {
		sink.Own(e)
		if col.Type.Kind == store.Buffer {
			sink.WriteList(col.Values(run.Chunk, run.Lo+i))
		} else {
			sink.Write(col.Cell(run.Chunk, run.Lo+i), 1)
		}
		if sink.Err() != nil {
			return
		}
	}
}

// Relations returns the world's relations, in an order that is the same in every run.
func (x *Export) Relations() (types []Type) {
	for _, links := range x.links {
		types = append(types, Type{links.Type})
	}
	return types
}

// A Link starts at an exported entity. Its target need not be one.
type Link struct {
	Source, Target Entity

	links *relation.Links
	at    relation.Link
}

// Links calls f for each link of a relation, oldest first, until that returns an error.
func (x *Export) Links(t Type, f func(Link) error) error {
	links := x.links[slices.IndexFunc(x.links, func(l *relation.Links) bool { return l.Type == t.t })]
	var all []relation.Link
	if x.picked == nil {
		all = links.All()
	} else {
		all = links.AppendFrom(nil, x.picked)
	}
	for _, at := range all {
		if err := f(Link{links.Entity(at, relation.Source), links.Entity(at, relation.Target), links, at}); err != nil {
			return err
		}
	}
	return nil
}

// Write gives a sink the link's value.
func (l Link) Write(sink Sink) {
	sink.Own(l.Source)
	sink.Write(l.links.Data(l.at), 1)
}
