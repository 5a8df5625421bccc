package view

import (
	"reflect"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/store"
)

// Kind says where the values of a component live.
type Kind string

// The kinds.
const (
	Data     Kind = "data"
	Tag      Kind = "tag"
	Shared   Kind = "shared"
	Buffer   Kind = "buffer"
	PerChunk Kind = "chunk"
	Other    Kind = "other" // a relation, or a hidden column
)

// Type is a component or a relation.
type Type struct{ typ *store.Type }

// Exists reports whether t is not the zero Type.
func (t Type) Exists() bool { return t.typ != nil }

// Name returns the name of the Go type. That of the zero Type is empty.
func (t Type) Name() string {
	if t.typ == nil {
		return ""
	}
	return t.typ.Name
}

// Path returns the name with its package.
func (t Type) Path() string { return t.typ.Path }

// Go returns the Go type of a value.
func (t Type) Go() reflect.Type { return t.typ.Value.Type }

// Empty reports whether a value has no bytes.
func (t Type) Empty() bool { return t.typ.Value.Size == 0 }

// Kind returns the type's kind.
func (t Type) Kind() Kind {
	switch t.typ.Kind {
	case store.Data:
		if t.Empty() {
			return Tag
		}
		return Data
	case store.Shared:
		return Shared
	case store.Buffer:
		return Buffer
	case store.PerChunk:
		return PerChunk
	default:
		return Other
	}
}

// Editable reports whether each entity has a value of its own, for [World.Edit].
func (t Type) Editable() bool { return t.typ.Kind == store.Data || t.typ.Kind == store.Buffer }

// Reserved reports whether t is a tag to which the world gives a meaning.
func (w *World) Reserved(t Type) bool {
	types := &w.parts().Store.Types
	return t.typ == types.Prefab || t.typ == types.Inactive || t.typ == types.Destroyed
}

// IsRelation reports whether the world knows a Go type as a relation.
func (w *World) IsRelation(t reflect.Type) bool {
	typ := w.parts().Store.Types.Seen(t)
	return typ != nil && typ.Kind == store.Relation
}

// IsEntity reports whether the engine takes the values of a Go type for entities.
func IsEntity(t reflect.Type) bool {
	return t.Kind() == reflect.Uint64 && layout.Of(t).Kind == layout.Entity
}
