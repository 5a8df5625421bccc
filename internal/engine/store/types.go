package store

import (
	"reflect"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/slab"
)

// Kind says where the values of a type live.
type Kind uint8

// The kinds.
const (
	Data     Kind = iota // one value a row; a tag is data of size zero
	Shared               // one value a table
	Buffer               // a list of values a row
	PerChunk             // one value a chunk
	Ticks                // the hidden column beside a tracked type
	Relation             // values belong to links, outside the tables
	Payload              // no component: something that a command carries
)

// Type is what a store knows of one Go type.
type Type struct {
	// ID numbers the types in the order of their first use, which workers may
	// race for. Nothing that a user can see depends on it.
	ID   int32
	Kind Kind
	// Simple is set for data that takes no more care than a copy.
	Simple bool
	// Enableable and Cleanup are set if the type embeds those markers.
	Enableable, Cleanup bool
	// Exclusive and Cascade are a relation's options.
	Exclusive, Cascade bool

	// Value describes the Go type, and Cell what a column's block is an array of.
	Value, Cell *layout.Layout
	// Name is for messages. Path is unique within a program, but for local types.
	Name, Path string
	// Inline is how many elements of a buffer fit in its cell.
	Inline int
	// Ticks is the companion of a type whose changes are tracked per entity.
	Ticks *Type
	// Removals lists the entities that lost a tracked type, if anyone is listening.
	Removals Removals
	// Apply runs a payload that is a deferred modification on a component.
	Apply func(payload, component mem.Ptr)

	// Directory has the block of each chunk by id, or nil, once Store.Index has been called.
	Directory []mem.Ptr
	// Gain is the last step by which an entity gained the type, and Loss the last by which one lost it.
	Gain, Loss Step
	// Tables lists the listed tables that have the type.
	Tables []*Table

	key     uintptr
	indexed bool
	scratch mem.Ptr
	pools   [len(capacities)]slab.Pool
	values  map[string]*Value // of a shared type, by key
	retired Version           // the highest order version among tables that are gone
}

// RowTicks is the cell of a Ticks column.
type RowTicks struct{ Changed, Added Version }

// Scratch returns room for one value. It lets a typed caller pass a value to
// the engine by pointer without moving it to the heap. The caller has the
// world to itself, and drops the value afterwards.
func (t *Type) Scratch() mem.Ptr {
	if t.scratch == nil {
		t.makeScratch()
	}
	return t.scratch
}

func (t *Type) makeScratch() { t.scratch = t.Value.New(1) }

// OrderVersion rises with every structural change to a table that has the type.
func (t *Type) OrderVersion() Version { return newest(t.Tables, t.retired) }

// newest is computed on demand, so that a structural change pays for one
// table's stamp and not for one per type and value.
func newest(tables []*Table, v Version) Version {
	for _, t := range tables {
		v = max(v, t.Changed)
	}
	return v
}

// Bytes returns the memory that the type's blocks hold, in use or spare.
func (t *Type) Bytes() int {
	total := 0
	for i := range t.pools {
		if t.Cell.Size > 0 {
			total += t.pools[i].Bytes()
		}
	}
	return total
}

func (t *Type) setCell(cell reflect.Type) {
	t.Cell = t.Value
	if cell != t.Value.Type {
		t.Cell = layout.Of(cell)
	}
	for i, capacity := range capacities {
		t.pools[i] = slab.NewPool(t.Cell, t.cells(capacity))
	}
}
