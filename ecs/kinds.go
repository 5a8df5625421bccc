package ecs

import (
	"reflect"

	"github.com/weft/weft/internal/engine/store"
)

// Enableable is embedded in a component to give it one bit a row. Switching it off
// hides the component from queries without moving the entity.
type Enableable struct{}

// Shared is embedded in a component to store each distinct value once and put the
// entities that have it in chunks of their own. Read it through [ReadShared].
// Changing an entity's value is a structural change.
//
// Values are the same if their numbers, strings, slices, maps and interface values
// are equal and their other references identical. A value that is read is a copy,
// slices and maps too; tag a field `ecs:"immutable"` to share it instead.
type Shared struct{}

// Element is embedded in a struct to make the component a list of such structs.
// See [Append], [SetBuffer], [ReadBuffer] and [WriteBuffer]; [World.Spawn] takes
// a slice of them.
//
// The elements that fit in 48 bytes lie in the chunk, and only longer lists
// allocate. The tag `ecs:"inline=N"` on the marker sets that number.
type Element struct{}

// PerChunk is embedded in a component to give each chunk one value of it, reached
// through [ReadChunk] and [WriteChunk]. It is derived data: it is zero in a new
// chunk and after chunks merge or split. Recompute it when [Chunk.OrderChanged].
type PerChunk struct{}

// Cleanup is embedded in a component to make it outlive Destroy. The entity
// lingers, with its cleanup components and [Destroyed], until they are all
// removed. Copies of an entity do not get them.
type Cleanup struct{}

// Tracked is embedded in a component to record changes for each entity and not
// only for each chunk, at 16 bytes a row. See [ChangedEntity], [Added] and [Removed].
type Tracked struct{}

// Relation is embedded in a struct to make it a type of link from a source entity
// to a target, with the struct as the link's data. See [Relate] and [Related].
// Links lie outside the chunks, so they make no archetypes.
//
// By default a source may have many targets, and a link goes when either end
// dies. The marker takes two tags: with `ecs:"exclusive"` a new link replaces
// the source's old one, and with `ecs:"cascade"` the sources of a target die with it.
type Relation struct{}

// Prefab marks an entity as a pattern for [World.Instantiate]. Queries skip it
// unless they mention Prefab, and copies lack the mark.
type Prefab struct{}

// Inactive marks an entity that queries skip unless they mention Inactive. See [SetActive].
type Inactive struct{}

// Destroyed marks an entity that lingers for its [Cleanup] components.
type Destroyed struct{}

// Linked lists the other members of an entity's linked group, which is
// instantiated, deactivated and destroyed with it. A member may have a group of its own.
type Linked struct {
	Element
	Entity Entity
}

// Export lists inner entities of a prefab, so that a blob or another prefab can
// refer to them by position. Each copy's list names that copy's entities.
type Export struct {
	Element
	Entity Entity
}

// Name is an entity's name in messages and tools. It need not be unique.
type Name string

var vocabulary = store.Vocabulary{
	Enableable: reflect.TypeFor[Enableable](),
	Shared:     reflect.TypeFor[Shared](),
	Element:    reflect.TypeFor[Element](),
	PerChunk:   reflect.TypeFor[PerChunk](),
	Cleanup:    reflect.TypeFor[Cleanup](),
	Tracked:    reflect.TypeFor[Tracked](),
	Relation:   reflect.TypeFor[Relation](),
	Prefab:     reflect.TypeFor[Prefab](),
	Inactive:   reflect.TypeFor[Inactive](),
	Destroyed:  reflect.TypeFor[Destroyed](),
	Linked:     reflect.TypeFor[Linked](),
	Name:       reflect.TypeFor[Name](),
	Handle:     reflect.TypeFor[Component](),
	LoopFile:   loopFile(),
}
