// Package codec turns Go values into stored values and back. It compiles a type's
// layout once, into a list of steps over its memory; the steps then run over whole columns.
package codec

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/shape"
)

// field is a struct field that is stored.
type field struct {
	layout.Field
	former []string
	// optional is set if scenes leave it out.
	optional bool
}

// fieldsOf returns the stored fields of a struct, or the halves of a complex number.
func fieldsOf(l *layout.Layout, path string, mode Mode) ([]field, error) {
	switch l.Type.Kind() {
	case reflect.Complex64:
		l = layout.Of(reflect.TypeFor[struct{ Real, Imag float32 }]())
	case reflect.Complex128:
		l = layout.Of(reflect.TypeFor[struct{ Real, Imag float64 }]())
	default:
	}
	var fields []field
	for _, f := range l.Fields {
		tag := f.Tag.Get("scene")
		if f.Name == "_" || f.Layout.Size == 0 || mode.leavesOut(f.Tag) {
			continue
		}
		kept := field{Field: f, optional: tag == "-"}
		if kept.optional {
			tag = ""
		}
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

func hasFields(l *layout.Layout) bool {
	return l.Kind == layout.Struct || l.Type.Kind() == reflect.Complex64 || l.Type.Kind() == reflect.Complex128
}

// scalarKinds gives the stored kind of Go's simple types. int and uint are 64 bits everywhere.
var scalarKinds = map[reflect.Kind]shape.Kind{
	reflect.Bool: shape.Bool, reflect.String: shape.String,
	reflect.Int8: shape.Int8, reflect.Int16: shape.Int16, reflect.Int32: shape.Int32, reflect.Int64: shape.Int64,
	reflect.Uint8: shape.Uint8, reflect.Uint16: shape.Uint16, reflect.Uint32: shape.Uint32, reflect.Uint64: shape.Uint64,
	reflect.Int: shape.Int64, reflect.Uint: shape.Uint64,
	reflect.Float32: shape.Float32, reflect.Float64: shape.Float64,
}

func scalarKind(l *layout.Layout) (shape.Kind, bool) {
	if l.Kind == layout.Entity {
		return shape.Entity, true
	}
	k, ok := scalarKinds[l.Type.Kind()]
	return k, ok
}

// entryOf returns the struct that one entry of a map is stored as.
func entryOf(l *layout.Layout) *layout.Layout {
	return layout.Of(reflect.StructOf([]reflect.StructField{{Name: "Key", Type: l.Key.Type}, {Name: "Value", Type: l.Elem.Type}}))
}
