package store

import (
	"reflect"
	"weak"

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
	Traits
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
	// Sidecar is the type of the private state that is kept beside a buffer, if any.
	Sidecar *Type
	// Required lists what an entity that gains the type gets with it, directly or not, nearest first.
	Required []Default
	// Apply runs a payload that is a deferred modification on a component.
	Apply func(payload, component mem.Ptr)

	// Directory has the block of each chunk by id, or nil, once Store.Index has been called.
	Directory []mem.Ptr
	// Gain is the last step by which an entity gained the type, and Loss the last by which one lost it.
	Gain, Loss Step
	// Tables lists the listed tables that have the type.
	Tables []*Table

	store     *Store
	key       uintptr
	loose     bool // it is on the store's list
	trackers  []weak.Pointer[Tracker]
	followers []*Follower
	indexed   bool
	scratch   mem.Ptr
	pools     [len(capacities)]slab.Pool
	values    map[string]*Value // of a shared type, by key
	retired   Version           // the highest order version among tables that are gone
}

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

func (t *Type) setCell(cell reflect.Type) {
	t.Cell = layout.Of(cell)
	for i, capacity := range capacities {
		t.pools[i] = slab.NewPool(t.Cell, t.cells(capacity), t.store.hugePages)
	}
	_, direct := t.Value.Direct()
	t.set(OutOfRow, t.Kind != Data)
	t.set(Pointers, t.Cell.HasPointers())
	t.set(Refs, t.Value.Refs())
	t.set(IndirectRefs, !direct)
	t.set(Aliased, t.Value.Aliased() != "")
}
