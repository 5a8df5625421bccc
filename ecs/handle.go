package ecs

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/schema"
	"github.com/weft/weft/internal/engine/store"
)

// A Component stands for a type of component, for code that learns of it only at
// run time: a script, an editor, a console. Its values are [reflect.Value]s, and
// that of a buffer is a slice of its elements. They are copied on the way in and out,
// slices and maps too, so each call that takes or returns one allocates. See [Terms] for queries.
//
// Components of one type are equal, and serve any world.
type Component struct {
	typ    reflect.Type
	buffer bool
}

func componentOf(t *store.Type) Component { return Component{t.Value.Type, t.Kind == store.Buffer} }

func found(t *store.Type, err error) (Component, error) {
	if err != nil {
		return Component{}, err
	}
	return componentOf(t), nil
}

// ComponentOf returns the component for a Go type, or says why that cannot be one. From then on the world knows it.
func (w *World) ComponentOf(t reflect.Type) (Component, error) {
	return found(w.core().Store.Types.Try(t))
}

// Component returns the one among [World.ComponentTypes] with a name, such as
// "Health", "game.Health" or "example.com/game.Health". It looks at them all, so keep the result.
func (w *World) Component(name string) (Component, error) {
	return found(w.core().Store.Types.Named(name))
}

// ComponentTypes returns the components and relations that the world knows, sorted by name:
// those that any call or field has mentioned, whether or not an entity has one.
func (w *World) ComponentTypes() []Component {
	var all []Component
	for _, t := range w.core().Store.Types.Sorted() {
		all = append(all, componentOf(t))
	}
	return all
}

// Components returns those that an entity has, on or off, sorted by name. A dead one has none.
func (w *World) Components(e Entity) []Component {
	if !w.Alive(e) {
		return nil
	}
	var all []Component
	for _, col := range w.core().Store.Find(e).Table.Components() {
		all = append(all, componentOf(col.Type))
	}
	return all
}

var definable = []reflect.Type{vocabulary.Enableable, vocabulary.Shared, vocabulary.Element, vocabulary.PerChunk, vocabulary.Cleanup, vocabulary.Tracked}

// Define makes a type of component from a struct in Go's syntax, under a name with a package:
//
//	mana, err := w.Define("mod.Mana", "struct{ ecs.Enableable; Left, Max float32; Source ecs.Entity }")
//
// Fields are exported, and are bools, numbers, strings and entities, or arrays, slices and
// structs of those. They may have tags. The struct may embed any marker but [Relation].
//
// The same name and fields give the same type, in every world. In one world a name has
// one definition. Go never frees a type, so bound the number that others may define.
func (w *World) Define(name, text string) (Component, error) {
	attempt, types := fmt.Sprintf("Define %.200q", name), &w.core().Store.Types
	t, err := schema.Parse(name, text, definable)
	if err != nil {
		return Component{}, misuse.New(attempt, "%w", err)
	}
	for _, other := range types.All() {
		if other.Path == name && other.Value.Type != t {
			return Component{}, misuse.New(attempt, "the world has another type of that name; choose a new name, or carry the entities to a new world in a scene")
		}
	}
	return found(types.Try(t))
}

// bind does nothing, but lets a job keep a Component in a field without a tag.
func (*Component) bind(*binder) {}

// Type returns the Go type: for a buffer, that of an element. It is nil for the zero Component.
func (c Component) Type() reflect.Type { return c.typ }

// Name returns the name without its package, as in "Health".
func (c Component) Name() string {
	if c.typ == nil {
		return ""
	}
	_, name := layout.NameOf(c.typ)
	return name
}

// String returns the name with its package, as in "game.Health".
func (c Component) String() string {
	if c.typ == nil {
		return "no component"
	}
	return layout.Spell(c.typ)
}

// New returns a zero value that can be set. Its Interface is what [World.Spawn] and a [Change] take.
func (c Component) New() reflect.Value { return reflect.New(c.valueType("New")).Elem() }

func (c Component) valueType(op string) reflect.Type {
	if c.buffer {
		return reflect.SliceOf(c.typ)
	}
	return c.given(op)
}

// given returns the Go type, and panics if there is none.
func (c Component) given(op string) reflect.Type {
	if c.typ == nil {
		misuse.Panic(op+" with the zero Component", "take one from World.Component, ComponentOf or Define")
	}
	return c.typ
}
