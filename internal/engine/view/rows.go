package view

import (
	"reflect"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/store"
)

// Row is where an entity is.
type Row struct {
	chunk Chunk
	row   int
}

// Find returns the row of an entity, if it is alive.
func (w *World) Find(e Entity) (Row, bool) {
	at := w.parts().Store.Find(e)
	return Row{Chunk{at.Table, at.Chunk}, at.Row}, at.Table != nil
}

// Name returns the name of a living entity, if it has one.
func (w *World) Name(e Entity) string {
	s := w.parts().Store
	at := s.Find(e)
	if names := at.Table.Column(s.Types.Name); names != nil {
		return *mem.As[string](names.Cell(at.Chunk, at.Row))
	}
	return ""
}

// Chunk returns the chunk that has the row.
func (r Row) Chunk() Chunk { return r.chunk }

// Entity returns the entity in the row.
func (r Row) Entity() Entity { return r.chunk.table.Chunks[r.chunk.index].Entities()[r.row] }

// Values is what an entity or a link has of one type: the elements of a buffer, and otherwise one.
type Values struct {
	typ   *store.Type
	first mem.Ptr
	len   int
	off   bool
}

// Components returns the row's components, sorted by name.
func (r Row) Components() (components []Values) {
	for _, col := range r.chunk.table.Components() {
		first, n := col.Values(r.chunk.index, r.row)
		components = append(components, Values{col.Type, first, n, !col.Enabled(r.chunk.index, r.row)})
	}
	return components
}

// Type returns the type of the values.
func (v Values) Type() Type { return Type{v.typ} }

// Enabled reports whether the component is switched on.
func (v Values) Enabled() bool { return !v.off }

// Len returns the number of values.
func (v Values) Len() int { return v.len }

// At returns value i. Neither it nor anything that it leads to can be set.
func (v Values) At(i int) reflect.Value {
	if uint(i) >= uint(v.len) {
		return reflect.Value{}
	}
	// Package reflect refuses to write to whatever it has reached through an unexported field.
	sealed := struct{ pointer any }{reflect.NewAt(v.typ.Value.Type, v.typ.Value.At(v.first, i)).Interface()}
	return reflect.ValueOf(sealed).Field(0).Elem().Elem()
}

// Relation describes one type of link.
type Relation struct {
	Type               Type
	Links              int
	Exclusive, Cascade bool
}

// Relations returns the types of link that the world has used.
func (w *World) Relations() (relations []Relation) {
	for _, l := range w.parts().Editor().Links.Kinds {
		relations = append(relations, Relation{Type{l.Type}, l.Len(), l.Type.Exclusive, l.Type.Cascade})
	}
	return relations
}

// Link describes a link, as seen from one of its ends.
type Link struct {
	Other Entity
	// Outgoing is set if the other entity is the target.
	Outgoing bool
	Value    Values
}

// Links returns an entity's links, oldest first: up to most of each type and in each direction.
func (w *World) Links(e Entity, most int) (links []Link) {
	for _, kind := range w.parts().Editor().Links.Kinds {
		for end := relation.Source; end <= relation.Target; end++ {
			first := kind.First(e, end)
			for at, n := first, 0; at != 0 && n < most; at, n = kind.Next(at, first, end), n+1 {
				value := Values{typ: kind.Type, first: kind.Data(at), len: 1}
				links = append(links, Link{kind.Entity(at, relation.Target-end), end == relation.Source, value})
			}
		}
	}
	return links
}
