package inspect

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
)

// These bound what is shown of one component.
const (
	maxLeaves = 256
	maxDepth  = 16
	maxText   = 4096
)

// field is a leaf as the API shows it. Values are text, since JSON has no NaN
// and JavaScript no 64-bit integers.
type field struct {
	Path     string `json:"path"`
	Type     string `json:"type"`
	Value    string `json:"value"`
	Editable bool   `json:"editable"`
}

// leaf is a part of a component that is not taken apart further.
type leaf struct {
	path  string
	steps []int // the same way, by index
	value reflect.Value
	// locked is set below an unexported field, whose package may rely on it, and
	// in a slice, which others may share.
	locked bool
}

// leavesOf takes apart the values of a component. It follows no pointer, map
// or interface and calls no method, since other goroutines may own what is there.
func leavesOf(values view.Values) (leaves []leaf, truncated bool) {
	for i := range min(values.Len(), maxLeaves+1) {
		root := leaf{steps: []int{i}, value: values.At(i)}
		if values.Type().Kind() == view.Buffer {
			root.path = fmt.Sprintf("[%d]", i)
		}
		leaves = root.appendTo(leaves, 0)
	}
	return leaves[:min(len(leaves), maxLeaves)], len(leaves) > maxLeaves
}

func (l leaf) child(path string, step int, value reflect.Value, locked bool) leaf {
	return leaf{path, append(slices.Clip(l.steps), step), value, l.locked || locked}
}

func (l leaf) appendTo(leaves []leaf, depth int) []leaf {
	switch kind := l.value.Kind(); {
	case len(leaves) > maxLeaves || l.value.Type().Size() == 0:
	case kind == reflect.Struct && depth < maxDepth:
		for f, v := range l.value.Fields() {
			path := strings.TrimPrefix(l.path+"."+f.Name, ".")
			promotes := f.Anonymous && v.Kind() == reflect.Struct
			leaves = l.child(path, f.Index[0], v, !f.IsExported() && !promotes).appendTo(leaves, depth+1)
		}
	case (kind == reflect.Array || kind == reflect.Slice) && l.value.Len() > 0 && depth < maxDepth:
		for i := 0; i < min(l.value.Len(), maxLeaves+1) && len(leaves) <= maxLeaves; i++ {
			leaves = l.child(fmt.Sprintf("%s[%d]", l.path, i), i, l.value.Index(i), kind == reflect.Slice).appendTo(leaves, depth+1)
		}
	default:
		leaves = append(leaves, l)
	}
	return leaves
}

func describeLeaves(leaves []leaf, mayEdit bool) []field {
	return mapped(leaves, func(l leaf) field {
		typ := l.value.Type().String()
		if view.IsEntity(l.value.Type()) {
			typ = "ecs.Entity"
		}
		return field{l.path, typ, l.text(), mayEdit && l.editable()}
	})
}

func (l leaf) text() string {
	switch v := l.value; {
	case view.IsEntity(v.Type()):
		return ecs.Entity(v.Uint()).String()
	case v.Kind() == reflect.String:
		return clip(v.String())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return "[]"
	case v.IsZero():
		return "nil"
	default:
		return "…"
	}
}

func clip(text string) string { return clipTo(text, maxText) }

func clipTo(text string, most int) string {
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

func (l leaf) editable() bool {
	v := l.value
	shownWhole := v.Kind() == reflect.String && v.Len() <= maxText && utf8.ValidString(v.String())
	return !l.locked && (shownWhole || v.Kind() == reflect.Bool || v.CanInt() || v.CanUint() || v.CanFloat())
}

// parse reads a value for an editable leaf.
func (l leaf) parse(text string) (_ reflect.Value, err error) {
	v, word := l.value, strings.TrimSpace(text)
	var parsed any
	switch {
	case view.IsEntity(v.Type()):
		var e ecs.Entity
		if err := e.UnmarshalText([]byte(word)); err != nil {
			return reflect.Value{}, err
		}
		parsed = e
	case v.Kind() == reflect.String:
		parsed = text
	case v.Kind() == reflect.Bool:
		parsed, err = strconv.ParseBool(word)
	case v.CanInt():
		parsed, err = strconv.ParseInt(word, 10, v.Type().Bits())
	case v.CanUint():
		parsed, err = strconv.ParseUint(word, 10, v.Type().Bits())
	default:
		parsed, err = strconv.ParseFloat(word, v.Type().Bits())
	}
	if err != nil {
		return reflect.Value{}, fmt.Errorf("%q does not fit the field; give a value of type %v", text, v.Kind())
	}
	return reflect.ValueOf(parsed).Convert(v.Type()), nil
}
