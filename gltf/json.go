package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

const maxListLength = 1 << 20

// A jsonReader fills a document from valid JSON. Package json would take "Scale" for "scale",
// so objects and lists are walked here, and only the rarer kinds of value are handed to it.
type jsonReader struct {
	scanner
	fields   map[reflect.Type]map[string]int // by key
	path     []step                          // to the value being read
	warnings *warnings
}

// A step is a key, or else an index.
type step struct {
	key   string
	index int
}

func readJSON(text []byte, doc *document, w *warnings) error {
	r := jsonReader{scanner: scanner{text: text}, fields: map[reflect.Type]map[string]int{}, warnings: w}
	err := r.value(reflect.ValueOf(doc).Elem())
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: expected %s, found %s", r.where(), expectation(e.Type), e.Value)
	}
	return err
}

func (r *jsonReader) where() string {
	var b strings.Builder
	for _, s := range r.path {
		if s.key == "" {
			fmt.Fprintf(&b, "[%d]", s.index)
		} else {
			fmt.Fprintf(&b, ".%s", s.key)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// value reads the next value into v. A null leaves it zero.
func (r *jsonReader) value(v reflect.Value) error {
	v.SetZero() // of a repeated key, the last counts
	first := r.peek()
	if first == 'n' {
		r.token()
		return nil
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(r.whole())
		return nil
	case kind == reflect.Struct && first == '{':
		return r.members(v)
	case kind == reflect.Slice && first == '[':
		return r.elements(v)
	case kind == reflect.String && first == '"':
		v.SetString(string(unquote(r.token())))
		return nil
	}
	return leaf(r.whole(), v)
}

// leaf reads a number, or else leaves the value, and the wording of any fault, to package json.
func leaf(text []byte, v reflect.Value) error {
	if n, ok := reflect.TypeAssert[*integer](v.Addr()); ok {
		return n.UnmarshalJSON(text)
	}
	if v.CanFloat() {
		if f, err := strconv.ParseFloat(string(text), v.Type().Bits()); err == nil {
			v.SetFloat(f)
			return nil
		}
	}
	return json.Unmarshal(text, v.Addr().Interface())
}

// below is value one step further down. An error leaves the path where it happened.
func (r *jsonReader) below(s step, v reflect.Value) error {
	r.path = append(r.path, s)
	if err := r.value(v); err != nil {
		return err
	}
	r.path = r.path[:len(r.path)-1]
	return nil
}

func (r *jsonReader) elements(list reflect.Value) error {
	list.Grow(1) // so that it is not nil, which stands for an absent list
	r.token()
	for i := 0; r.peek() != ']'; i++ {
		if i == maxListLength {
			return fmt.Errorf("%s has more than the limit of %d elements", r.where(), maxListLength)
		}
		if i == list.Cap() {
			list.Grow(i) // append's gentler growth copies a long list of nodes five times over
		}
		list.SetLen(i + 1)
		if err := r.below(step{index: i}, list.Index(i)); err != nil {
			return err
		}
	}
	r.token()
	return nil
}

func (r *jsonReader) members(object reflect.Value) error {
	fields := r.fieldsOf(object.Type())
	r.token()
	for r.peek() != '}' {
		key := string(unquote(r.token()))
		i, known := fields[key]
		if !known {
			r.skip(key, fields)
			continue
		}
		if err := r.below(step{key: key}, object.Field(i)); err != nil {
			return err
		}
	}
	r.token()
	return nil
}

// skip passes over the value of an unknown key, with a warning if the key looks like a typo.
func (r *jsonReader) skip(key string, fields map[string]int) {
	for known := range fields {
		if strings.EqualFold(key, known) {
			r.warnings.add(strings.TrimPrefix(r.where()+"."+key, "."), "%q is ignored, since keys are case-sensitive; %q may be meant", key, known)
		}
	}
	r.whole()
}

func (r *jsonReader) fieldsOf(t reflect.Type) map[string]int {
	if r.fields[t] == nil {
		r.fields[t] = map[string]int{}
		for f := range t.Fields() {
			key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			r.fields[t][key] = f.Index[0]
		}
	}
	return r.fields[t]
}

func expectation(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int64:
		return "a whole number that is not negative"
	case reflect.Float32, reflect.Float64:
		return "a number that fits a " + t.String()
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a " + t.String()
}
