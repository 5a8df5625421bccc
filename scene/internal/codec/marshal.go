package codec

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/scene/internal/shape"
)

// marshaling is a pair of methods through which a type stores itself.
type marshaling struct {
	kind      shape.Kind
	name      string // after "Marshal"
	methods   reflect.Type
	to, from  layout.Method
	marshal   func(v any) ([]byte, error)
	unmarshal func(v any, data []byte) error
}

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

var (
	asBinary = &marshaling{
		kind: shape.Binary, name: "Binary", methods: reflect.TypeFor[binaryMarshaler](),
		to:        func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalBinary") },
		from:      func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalBinary") },
		marshal:   func(v any) ([]byte, error) { return v.(binaryMarshaler).MarshalBinary() },
		unmarshal: func(v any, data []byte) error { return v.(binaryMarshaler).UnmarshalBinary(data) },
	}
	asText = &marshaling{
		kind: shape.Text, name: "Text", methods: reflect.TypeFor[textMarshaler](),
		to:        func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") },
		from:      func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalText") },
		marshal:   func(v any) ([]byte, error) { return v.(textMarshaler).MarshalText() },
		unmarshal: func(v any, data []byte) error { return v.(textMarshaler).UnmarshalText(data) },
	}
)

// suits reports whether a type declares both methods. One that holds an entity
// cannot use them, since an entity inside opaque bytes could not be remapped.
func (m *marshaling) suits(l *layout.Layout) bool {
	return reflect.PointerTo(l.Type).Implements(m.methods) && !l.HoldsEntity() && m.to.DeclaredBy(l.Type) && m.from.DeclaredBy(l.Type)
}

// overrides reports whether a type's methods hide those of a field that it embeds.
func (m *marshaling) overrides(l *layout.Layout) bool {
	return m.to.EmbeddedIn(l.Type) && m.from.EmbeddedIn(l.Type)
}

var errMarshaledEntity = errors.New("it holds an entity in an interface, and an entity in marshaled bytes cannot be remapped; keep it in a field of its own")

func (m *marshaling) writeStep(l *layout.Layout, path string, mode Mode) func(*Encoder, mem.Ptr) {
	return func(e *Encoder, p mem.Ptr) {
		defer func() { e.fail(path, panicError("Marshal", m.name, recover())) }()
		if _, found := l.Find(p, 1, func(e entity.Entity, _ bool) bool { return e != 0 && !mode.Has(Exact) }); found {
			e.fail(path, errMarshaledEntity)
		}
		data, err := m.marshal(reflect.NewAt(l.Type, p).Interface())
		e.fail(path, err)
		if mode.Has(Hashed) && err == nil {
			e.fail(path, m.checkReturn(l, p, data))
		}
		e.Out = shape.AppendBytes(e.Out, data)
	}
}

// checkReturn returns an error unless data unmarshals to the value at p.
func (m *marshaling) checkReturn(l *layout.Layout, p mem.Ptr, data []byte) error {
	back := reflect.New(l.Type)
	if err := m.unmarshal(back.Interface(), bytes.Clone(data)); err != nil {
		return err
	}
	if digest(l, back.UnsafePointer()) != digest(l, p) {
		return fmt.Errorf("the %v does not come back from Marshal%s as it was; hold what it stands for in plain fields", l.Type, m.name)
	}
	return nil
}

func (m *marshaling) readStep(l *layout.Layout, path string) func(*Decoder, mem.Ptr) {
	return func(d *Decoder, p mem.Ptr) {
		defer func() { d.fail(path, panicError("Unmarshal", m.name, recover())) }()
		// A copy, so that a careless method cannot change the scene or keep it alive.
		d.fail(path, m.unmarshal(reflect.NewAt(l.Type, p).Interface(), bytes.Clone(d.In.Bytes())))
	}
}

// panicError returns the error for what recover has returned, which may be nil.
func panicError(verb, form string, raised any) error {
	if raised == nil {
		return nil
	}
	return layout.Panicked(verb+form, raised)
}
