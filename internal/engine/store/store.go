// Package store keeps entities and their components.
//
// Entities with the same component types and shared values live in one Table.
// A table is cut into chunks of at most Rows entities, and each column holds a
// separate block of memory for each chunk. So a chunk can move to another
// table by gaining or losing blocks, and because the entity table refers to
// chunks by id, nothing else needs to know.
//
// The store knows how rows move, not why: package edit gives the operations
// their meaning. Every series of changes ends with Settle, and between series
// every chunk but a table's last is over half full.
package store

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/mem"
)

// Entity is a handle.
type Entity = entity.Entity

// Store is the storage of one world.
type Store struct {
	Entities entity.Table
	Types    Registry
	Guard    Guard
	// Probe is nil unless diagnostics are tracing writes.
	Probe Probe

	clocks
	history

	// Tables lists the tables that queries can see, oldest first.
	Tables []*Table
	// Listing rises whenever that list changes, and Relisted unless it only grows.
	Listing, Relisted uint64
	// Cached pointers to tables are valid for as long as Epoch stays the same.
	Epoch uint64
	// Root is the table of entities with no components.
	Root *Table

	chunks     []chunkEntry // by chunk id
	freeChunks []uint32
	tables     map[string]*Table // by key, listed or not
	kept       int               // tables that the last sweep left listed
	indexed    int               // types that have a Directory
	retired    int               // tables that are still listed
	untidy     []*Table
	emptied    []*Table // every listed table that has no rows, among others
	loose      []*Type  // that may have memory to give back
	vacancies  vacancies
	referring  referring
	batch      Batch
	hugePages  bool
	key        []byte // scratch
	values     int32  // shared values ever interned
}

// chunkEntry says which table has a chunk at present.
type chunkEntry struct {
	table *Table
	index int32
	group int32 // 1 + the index of its newest group in the Batch
}

// New returns an empty store, which asks for huge pages if hugePages is set.
func New(v Vocabulary, hugePages bool) *Store {
	s := &Store{Entities: entity.NewTable(hugePages), tables: map[string]*Table{}, hugePages: hugePages}
	s.Take()
	s.Guard.loopFile, s.batch.store = v.LoopFile, s
	s.Types.init(v, s)
	s.Root = s.Table(nil, nil)
	return s
}

// HugePages reports whether the store asks for huge pages.
func (s *Store) HugePages() bool { return s.hugePages }

// Place is where an entity's row is.
type Place struct {
	Table      *Table
	Chunk, Row int
}

// Entity returns the entity in the row.
func (at Place) Entity() Entity { return *mem.At[Entity](at.Table.Chunks[at.Chunk].entities, at.Row) }

// Find returns the place of e. Its table is nil if e is not alive.
func (s *Store) Find(e Entity) Place {
	at, ok := s.Entities.Locate(e)
	if !ok {
		return Place{}
	}
	return s.PlaceOf(at)
}

// PlaceOf unpacks a location.
func (s *Store) PlaceOf(at entity.Location) Place {
	c := &s.chunks[at/Rows]
	return Place{c.table, int(c.index), int(at % Rows)}
}

// Describe words e for a message, with its name if it has one.
func (s *Store) Describe(e Entity) string {
	if entity.IsPlaceholder(e) {
		return e.String()
	}
	// Another job may be writing the names.
	if at := s.Find(e); at.Table != nil && !s.Guard.Written(s.Types.Name) {
		if names := at.Table.Column(s.Types.Name); names != nil {
			return fmt.Sprintf("entity %v %q", e, *mem.As[string](names.Cell(at.Chunk, at.Row)))
		}
	}
	return "entity " + e.String()
}

// Vocabulary lists the public types to which the store gives a meaning.
type Vocabulary struct {
	// Markers, which a component embeds.
	Enableable, Shared, Element, PerChunk, Cleanup, Tracked, Relation reflect.Type
	// Components. Name is a string, and a Linked element is one entity.
	Prefab, Inactive, Destroyed, Linked, Name reflect.Type
	// Handle stands for a type of component, and is none itself.
	Handle reflect.Type
	// LoopFile is the source file of the iterators that lock the structure.
	LoopFile string
}
