package ecs

import "github.com/weft/weft/internal/engine/entity"

// An Entity is a handle to a set of components. It is an unsigned 64-bit
// number, so it is comparable and ordered, and its zero value is no entity.
//
// It prints and marshals as "index:generation". An index is reused after its
// entity is destroyed, with a higher generation. Its methods are:
//
//	func (e Entity) Index() uint32
//	func (e Entity) Generation() uint32
//	func (e Entity) String() string
//	func (e Entity) MarshalText() ([]byte, error)
//	func (e *Entity) UnmarshalText(text []byte) error
//	func (e Entity) IsEntity()
//
// The world finds references by their method IsEntity, which does nothing. A
// declaration such as `type Owner ecs.Entity` drops the methods, and leaves a mere
// number. Give it `func (Owner) IsEntity() {}`, and it is a reference everywhere.
type Entity = entity.Entity

// A Remapper is a component, or a part of one, that keeps entities out of the
// world's reach: in a map, behind a pointer, or behind a field that is tagged
// `ecs:"immutable"`. The world finds those in fields, arrays, slices and interface
// values by itself. A value that has one anywhere else cannot be instantiated,
// saved or moved without this method. One that is promoted from an embedded field
// answers for that field alone.
//
// RemapEntities replaces every entity in the value with what remap returns. The
// value's slices and maps are its own, but what it points to may be shared with
// its original, and must be replaced rather than changed. It is tried on a copy
// first, and a panic there refuses the call.
type Remapper interface {
	RemapEntities(remap func(Entity) Entity)
}
