package scene

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/scene/internal/format"
)

// Types gives components and relations the names under which they are stored, and for
// checkpoints, resources and events too.
// Each value is any value of the type, its [ecs.Component], or a [Type]. A name outlasts the Go
// name of its type, so choose one that is yours, such as "game.Health".
//
// The components of package ecs, and [Section], are always known. Each other
// package has a function Types that returns its own.
type Types map[string]any

// With returns the types of t and of the other sets. It panics if they give one
// name to different types. Where they agree, the last declaration counts.
func (t Types) With(others ...Types) Types {
	all := Types{}
	for _, set := range append([]Types{t}, others...) {
		for name, v := range set {
			if was, ok := all[name]; ok && reflect.TypeOf(declaration(was).Value) != reflect.TypeOf(declaration(v).Value) {
				panic(misuse.New("scene.Types.With", "%q names both %T and %T; rename one", name, declaration(was).Value, declaration(v).Value))
			}
			all[name] = v
		}
	}
	return all
}

// Type is an entry of [Types] that has more to say than the type.
type Type struct {
	// Value is any value of the type, or its [ecs.Component].
	Value any
	// Transient leaves the type out of scenes and deltas, for saving and loading alike.
	// A checkpoint keeps transient components, and leaves out such resources and events.
	Transient bool
	// Formerly lists the names that the type has in older files.
	Formerly []string
	// Convert lists functions of the form func(Old) T or func(Old) (T, error),
	// where Old is declared as the type once was. A file's values go through the
	// first whose Old matches them exactly. If none does, they migrate by name,
	// to T or else to the first Old that can hold them.
	//
	// A function may move entities from field to field, but they are not yet
	// handles in any world.
	Convert []any
}

func declaration(v any) Type {
	t, ok := v.(Type)
	if !ok {
		t.Value = v
	}
	if c, ok := t.Value.(ecs.Component); ok && c.Type() != nil {
		t.Value = reflect.Zero(c.Type()).Interface()
	} else if ok {
		t.Value = nil
	}
	return t
}

// Section puts an entity in a part of its scene that loads and unloads on its
// own. An entity with no Section is in section 0.
type Section struct {
	ecs.Shared
	Number uint32
}

const linkedType = "ecs.Linked"

var builtin = Types{
	"ecs.Export":       ecs.Export{},
	"ecs.Inactive":     ecs.Inactive{},
	linkedType:         ecs.Linked{},
	"ecs.Prefab":       ecs.Prefab{},
	format.NameType:    ecs.Name(""),
	format.SectionType: Section{},
}

// catalog is a set of types that has been checked.
type catalog struct {
	byName map[string]*entry // former names too
	byType map[reflect.Type]*entry
}

type entry struct {
	name        string
	typ         reflect.Type
	transient   bool
	conversions []reflect.Value
}

func newCatalog(types Types) (*catalog, error) {
	c := &catalog{map[string]*entry{}, map[reflect.Type]*entry{}}
	for _, set := range []Types{builtin, types} {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			if err := c.add(name, declaration(set[name])); err != nil {
				return nil, fmt.Errorf("the entry %q of the Types: %w", name, err)
			}
		}
	}
	return c, nil
}

func (c *catalog) add(name string, d Type) error {
	t := reflect.TypeOf(d.Value)
	switch {
	case t == reflect.TypeFor[ecs.Entity]():
		return errors.New("ecs.Entity is no component, and fields of that type need no name; leave it out")
	case t == nil || !layout.Named(t) || t.Kind() == reflect.Pointer:
		return fmt.Errorf("%T is no component; give a value of a named type, such as Health{}", d.Value)
	case t == reflect.TypeFor[ecs.Destroyed]():
		return errors.New("destroyed entities are never saved; leave ecs.Destroyed out")
	case c.byType[t] != nil && (c.byType[t].name != name || builtin[name] == nil):
		return fmt.Errorf("%s is already named %q; list an old name in Type.Formerly", layout.Spell(t), c.byType[t].name)
	case c.byType[t] != nil:
		delete(c.byName, name) // a built-in type, declared anew
	}
	e := &entry{name: name, typ: t, transient: d.Transient}
	c.byType[t] = e
	for _, name := range append([]string{name}, d.Formerly...) {
		if other := c.byName[name]; other != nil {
			return fmt.Errorf("%q already names %s", name, layout.Spell(other.typ))
		}
		if err := format.CheckName(name); err != nil {
			return err
		}
		c.byName[name] = e
	}
	for _, convert := range d.Convert {
		f := reflect.ValueOf(convert)
		if f.Kind() != reflect.Func || f.IsNil() || !converts(f.Type(), t) {
			return fmt.Errorf("%T is no conversion; want func(Old) %v or func(Old) (%[2]v, error)", convert, t)
		}
		e.conversions = append(e.conversions, f)
	}
	return nil
}

// improvise adds a type under its Go name, or one like it.
func (c *catalog) improvise(t reflect.Type) {
	name := layout.Spell(t)
	name = strings.ToValidUTF8(name[:min(len(name), format.MaxName-8)], "")
	for n, stem := 2, name; c.byName[name] != nil; n++ {
		name = fmt.Sprintf("%s#%d", stem, n)
	}
	c.byType[t] = &entry{name: name, typ: t}
	c.byName[name] = c.byType[t]
}

func converts(f, to reflect.Type) bool {
	return f.NumIn() == 1 && (f.NumOut() == 1 || f.NumOut() == 2 && f.Out(1) == reflect.TypeFor[error]()) && f.Out(0) == to
}

var roles = map[content.Kind]format.Role{
	content.Data: format.Data, content.Shared: format.Shared, content.Buffer: format.Buffer,
	content.PerChunk: format.Chunk, content.Relation: format.Relation,
}
