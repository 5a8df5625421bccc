package replica

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// kind is a replicated component or relation.
type kind struct {
	content.Type
	name   string
	writer *codec.Writer
	reader *codec.Reader
	// cell is the shape of what one entity has: a list, for a buffer.
	cell *shape.Shape
	// modifier is set for a tag that is sent with any replicated entity, but does not make an entity replicated.
	modifier bool
}

// modifiers keep an entity out of queries, so they must not be left behind.
var modifiers = scene.Types{"ecs.Inactive": ecs.Inactive{}, "ecs.Prefab": ecs.Prefab{}}

// kindsOf describes the types for a world, in the order of their names.
func kindsOf(w *content.World, types scene.Types) (kinds []*kind, err error) {
	all := modifiers.With(types)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		declared, ok := all[name].(scene.Type)
		if !ok {
			declared.Value = all[name]
		}
		t := reflect.TypeOf(declared.Value)
		if c, ok := declared.Value.(ecs.Component); ok {
			t = c.Type()
		}
		if t == nil || !layout.Named(t) || t.Kind() == reflect.Pointer || t == reflect.TypeFor[ecs.Entity]() ||
			t == reflect.TypeFor[ecs.Destroyed]() || t == reflect.TypeFor[ID]() {
			return nil, fmt.Errorf("the entry %q of the Types: %T cannot be replicated; give a value of a component or a relation", name, declared.Value)
		}
		if declared.Transient || isResource(t) {
			continue
		}
		if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.Layout().Type == t }); i >= 0 {
			return nil, fmt.Errorf("the Types name %v both %q and %q; keep one", t, kinds[i].name, name)
		}
		k, err := newKind(w.Type(t), name)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, k)
	}
	if len(kinds) > format.MaxTypes {
		return nil, fmt.Errorf("%d types are over the limit of %d", len(kinds), format.MaxTypes)
	}
	return kinds, nil
}

// isResource reports whether a type is one that a package's Types have for checkpoints alone.
func isResource(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[ecs.Saver]())
}

func newKind(t content.Type, name string) (*kind, error) {
	if err := format.CheckName(name); err != nil {
		return nil, err
	}
	writer, err := codec.NewWriter(t.StoredLayout(false), t.Name(), 0)
	if err != nil {
		return nil, err
	}
	stored, err := shape.Parse(writer.Shape.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name(), err)
	}
	k := &kind{Type: t, name: name, writer: writer, cell: stored, modifier: modifiers[name] != nil}
	k.reader, _ = codec.NewReader(stored, t.StoredLayout(false), t.Name(), 0)
	k.reader.Unchanged = true
	if t.Kind() == content.Buffer {
		k.cell = shape.ListOf(stored)
	}
	return k, nil
}

var roles = map[content.Kind]string{
	content.Data: "data", content.Shared: "shared", content.Buffer: "buffer", content.PerChunk: "chunk", content.Relation: "relation",
}

// signature is all that both ends must agree on, apart from the name.
func (k *kind) signature() string {
	text := roles[k.Kind()]
	if k.Enableable() {
		text += ", enableable,"
	}
	return text + " " + k.writer.Shape.String()
}

func typesOf(kinds []*kind) (types []content.Type) {
	for _, k := range kinds {
		types = append(types, k.Type)
	}
	return types
}
