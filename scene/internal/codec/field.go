// Package codec turns Go values into stored values and back. Reflection compiles
// a type once, into a list of steps over its memory; the steps then run over whole columns.
package codec

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/shape"
)

var entityType = reflect.TypeFor[ecs.Entity]()

type (
	binaryMarshaler interface {
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
	}
	textMarshaler interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}
)

// marshals reports whether t is stored through the methods of interface I.
func marshals[I any](t reflect.Type) bool {
	has := func(t reflect.Type) bool {
		return t.Implements(reflect.TypeFor[I]()) || reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
	}
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || !has(t) {
		return false
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && has(f.Type) {
				return false // the methods may be that field's, and know nothing of the others
			}
		}
	}
	return !layout.Of(t).Refs() // an entity inside opaque bytes could not be remapped
}

// field is a struct field that scenes keep.
type field struct {
	reflect.StructField
	former []string
}

func (f field) immutable() bool {
	return slices.Contains(strings.Split(f.Tag.Get("ecs"), ","), "immutable")
}

// fieldsOf returns the stored fields of a struct, or the halves of a complex number.
func fieldsOf(t reflect.Type, path string) ([]field, error) {
	switch t.Kind() {
	case reflect.Complex64:
		t = reflect.TypeFor[struct{ Real, Imag float32 }]()
	case reflect.Complex128:
		t = reflect.TypeFor[struct{ Real, Imag float64 }]()
	default:
	}
	var fields []field
	for f := range t.Fields() {
		tag := f.Tag.Get("scene")
		if tag == "-" || f.Name == "_" || f.Type.Size() == 0 {
			continue
		}
		kept := field{StructField: f}
		for option := range strings.FieldsFuncSeq(tag, func(c rune) bool { return c == ',' }) {
			name, ok := strings.CutPrefix(option, "was=")
			if !ok {
				return nil, fmt.Errorf(`%s.%s has the unknown tag scene:%q; use "-" or "was=OldName"`, path, f.Name, tag)
			}
			kept.former = append(kept.former, name)
		}
		fields = append(fields, kept)
	}
	return fields, nil
}

func hasFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128
}

// scalarKinds gives the stored kind of Go's simple types. int and uint are 64 bits everywhere.
var scalarKinds = map[reflect.Kind]shape.Kind{
	reflect.Bool: shape.Bool, reflect.String: shape.String,
	reflect.Int8: shape.Int8, reflect.Int16: shape.Int16, reflect.Int32: shape.Int32, reflect.Int64: shape.Int64,
	reflect.Uint8: shape.Uint8, reflect.Uint16: shape.Uint16, reflect.Uint32: shape.Uint32, reflect.Uint64: shape.Uint64,
	reflect.Int: shape.Int64, reflect.Uint: shape.Uint64,
	reflect.Float32: shape.Float32, reflect.Float64: shape.Float64,
}

func scalarKind(t reflect.Type) (shape.Kind, bool) {
	if t == entityType {
		return shape.Entity, true
	}
	k, ok := scalarKinds[t.Kind()]
	return k, ok
}

// entryOf returns the struct that one entry of a map is stored as.
func entryOf(t reflect.Type) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "Key", Type: t.Key()}, {Name: "Value", Type: t.Elem()}})
}
