package blob

import (
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/zeebo/xxh3"
)

// A Type reads and makes values of one Ref type, for code that finds them by reflection.
type Type struct {
	ref  reflect.Type
	root anyTyped
}

// anyTyped is what a nil *typed[T] can do for code that does not know T.
type anyTyped interface {
	rootType() reflect.Type
	load(data []byte, p *Pool) (any, error)
	unpack(packed []byte, p *Pool, spend func(int64) error) (any, error)
}

func (*typed[T]) rootType() reflect.Type { return reflect.TypeFor[T]() }

func (*typed[T]) load(data []byte, p *Pool) (any, error) {
	r, err := Load[T](data)
	if p != nil {
		r = Share(p, r)
	}
	return r, err
}

// TypeOf reports whether t is a Ref[T], or is defined as one. A struct that
// contains or embeds a Ref is not one.
func TypeOf(t reflect.Type) (Type, bool) {
	if t.Kind() != reflect.Struct || t.NumField() != 1 {
		return Type{}, false
	}
	root, ok := reflect.Zero(t.Field(0).Type).Interface().(anyTyped)
	if !ok {
		return Type{}, false
	}
	return Type{t, root}, true
}

// Root returns T.
func (t Type) Root() reflect.Type { return t.root.rootType() }

// Fingerprint sums up the names, order and types of the fields that T reaches,
// alike on every platform. The names of types play no part. Store it with a blob's
// bytes: if it differs on loading, the bytes were made for another T.
func (t Type) Fingerprint() uint64 {
	h := xxh3.New()
	describe(h, t.Root(), map[reflect.Type]int{})
	return h.Sum64()
}

// Content returns the bytes and the hash of the blob that ref refers to, as
// [Ref.Bytes] and [Ref.Hash] do. The value may come from an unexported field.
func (t Type) Content(ref reflect.Value) ([]byte, Hash) {
	if ref.Type() != t.ref {
		panic(fmt.Sprintf("blob: Content of a %v through the Type of %v; use TypeOf(ref.Type())", ref.Type(), t.ref))
	}
	if c := contentOf(ref); c != nil {
		return slices.Clip(c.bytes), c.hash
	}
	return nil, Hash{}
}

// Load is [Load] followed, unless p is nil, by [Share]. The result is of the type
// that was passed to [TypeOf].
func (t Type) Load(data []byte, p *Pool) (reflect.Value, error) {
	r, err := t.root.load(data, p)
	if err != nil {
		return reflect.Value{}, err
	}
	return reflect.ValueOf(r).Convert(t.ref), nil
}

// describe spells out t. Open holds the element types that enclose it, by depth,
// so that a recursive type can refer back to one. Stored fingerprints depend on
// this text: it must never change.
func describe(w io.Writer, t reflect.Type, open map[reflect.Type]int) {
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
	if e := arrayElement(t); e != nil {
		if depth, ok := open[e]; ok {
			say("[]^%d", depth)
			return
		}
		open[e] = len(open)
		say("[]")
		describe(w, e, open)
		delete(open, e)
		return
	}
	switch t.Kind() {
	case reflect.Array:
		say("[%d]", t.Len())
		describe(w, t.Elem(), open)
	case reflect.Struct:
		say("{")
		for f := range t.Fields() {
			say("%s ", f.Name)
			describe(w, f.Type, open)
			say(";")
		}
		say("}")
	default:
		say("%v", t.Kind())
	}
}
