package ecs

import "github.com/weft/weft/internal/engine/entity"

// An Entity is a handle to a set of components. It is an unsigned 64-bit
// number, so it is comparable and ordered, and its zero value is no entity.
//
// It prints and marshals as "index:generation", and its methods Index and
// Generation return those parts; IsEntity only marks the type for reflection. An index is reused after its entity is
// destroyed, with a higher generation, so an old handle never reaches a new entity.
//
// The world finds references by this very type. Put it in a struct, as in
// `type Owner struct{ Of ecs.Entity }`: to reflection `type Owner ecs.Entity` is a
// mere number, which nothing remaps.
type Entity = entity.Entity

// A Remapper is a component that keeps entities in a map or behind a pointer.
// The world finds those in fields, arrays and slices by itself; a type that has
// them anywhere else cannot be instantiated, saved or moved without this method.
//
// RemapEntities replaces every entity in the value with what remap returns. The
// value's slices and maps are its own, but what it points to may be shared with
// its original, and must be replaced rather than changed. It must not panic.
type Remapper interface {
	RemapEntities(remap func(Entity) Entity)
}
