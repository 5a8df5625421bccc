package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

const maxListLength = 1 << 20

// A jsonReader fills a document from valid JSON. Package json would take "Scale" for "scale",
// so objects and lists of them are walked here, and only what is left is handed to it.
type jsonReader struct {
	*json.Decoder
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
	r := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(text)), fields: map[reflect.Type]map[string]int{}, warnings: w}
	r.UseNumber()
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
	t := v.Type()
	isObject := t.Kind() == reflect.Struct || t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
	isList := t.Kind() == reflect.Slice && (t.Elem().Kind() == reflect.Struct || t.Elem().Kind() == reflect.Map)
	if !isObject && !isList {
		return r.Decode(v.Addr().Interface())
	}
	open, err := r.Token()
	switch {
	case err != nil || open == nil:
		return err
	case isList && open == json.Delim('['):
		err = r.elements(v)
	case isObject && open == json.Delim('{'):
		if t.Kind() == reflect.Pointer {
			v.Set(reflect.New(t.Elem()))
		}
		err = r.members(reflect.Indirect(v))
	default:
		return &json.UnmarshalTypeError{Value: describeToken(open), Type: t}
	}
	if err == nil {
		_, err = r.Token() // the closing bracket
	}
	return err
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
	for i := 0; r.More(); i++ {
		if i == maxListLength {
			return fmt.Errorf("%s has more than the limit of %d elements", r.where(), maxListLength)
		}
		list.Grow(1)
		list.SetLen(i + 1)
		if err := r.below(step{index: i}, list.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *jsonReader) members(object reflect.Value) error {
	fields := r.fieldsOf(object.Type())
	for r.More() {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if i, known := fields[key]; known {
			err = r.below(step{key: key}, object.Field(i))
		} else {
			err = r.skip(key, fields)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skip passes over the value of an unknown key, with a warning if that looks like a slip.
func (r *jsonReader) skip(key string, fields map[string]int) error {
	for known := range fields {
		if strings.EqualFold(key, known) {
			r.warnings.add(strings.TrimPrefix(r.where()+"."+key, "."), "%q is ignored, since keys are case-sensitive; %q may be meant", key, known)
		}
	}
	return r.Decode(new(json.RawMessage))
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

func describeToken(token json.Token) string {
	switch token {
	case json.Delim('['):
		return "array"
	case json.Delim('{'):
		return "object"
	}
	if s, ok := token.(string); ok {
		return fmt.Sprintf("%.40q", s)
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(token))
}

func expectation(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int64:
		return "a whole number that is not negative"
	case reflect.Float32, reflect.Float64:
		return "a number that fits a " + t.String()
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Struct, reflect.Map, reflect.Pointer:
		return "an object"
	}
	return "a " + t.String()
}
