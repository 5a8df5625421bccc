package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
)

// A type's RequiredComponents method is read when the type is first used, with those of
// all the types that it leads to. They are registered together or not at all, each with a
// flat list of defaults, so no change has to follow a chain, or can fail half way.

// Off wraps a component that is to start switched off.
type Off struct{ Component any }

// Default is a component that comes with another. Data points to Len values, which are
// never written: the elements of a buffer, and otherwise one.
type Default struct {
	Type *Type
	Data mem.Ptr
	Len  int
	Off  bool
}

type requirer interface{ RequiredComponents() []any }

// declaration is a type and what its method has listed.
type declaration struct {
	typ    reflect.Type
	listed []listed
}

// listed is one entry of such a list.
type listed struct {
	typ   reflect.Type // of an element, if the value is a plain slice
	value reflect.Value
	off   bool
}

// declarations returns those of rt and of the types that it leads to, nearest first.
// It runs the user's methods, so the registry is not locked.
func (r *Registry) declarations(rt reflect.Type) []declaration {
	found := []declaration{{typ: rt}}
	for i := 0; i < len(found); i++ { // the list grows
		list, err := r.declared(found[i].typ)
		if err != nil {
			r.refuse(found[i].typ, err)
		}
		found[i].listed = list
		for _, l := range list {
			if !slices.ContainsFunc(found, func(d declaration) bool { return d.typ == l.typ }) {
				found = append(found, declaration{typ: l.typ})
			}
		}
	}
	return found
}

func (r *Registry) refuse(rt reflect.Type, err error) {
	_, name := layout.NameOf(rt)
	r.store.Guard.Fail(name+" as a component", "%w", err)
}

// declared calls the method of a type, if it has one.
func (r *Registry) declared(rt reflect.Type) (list []listed, err error) {
	if _, has := reflect.PointerTo(rt).MethodByName("RequiredComponents"); !has {
		return nil, nil
	}
	zero, ok := reflect.TypeAssert[requirer](reflect.New(rt))
	if !ok {
		return nil, errors.New("it has a RequiredComponents method that is never called; declare it as RequiredComponents() []any")
	}
	defer func() {
		if raised := recover(); raised != nil {
			err = layout.Panicked("its RequiredComponents method", raised)
		}
	}()
	for _, v := range zero.RequiredComponents() {
		l := entryOf(v)
		if fault := r.unfit(l.typ); fault != "" {
			return nil, fmt.Errorf("it requires %T: %s", v, fault)
		}
		if slices.ContainsFunc(list, func(other listed) bool { return other.typ == l.typ }) {
			return nil, fmt.Errorf("it requires %s twice; an entity has one of each type", layout.Spell(l.typ))
		}
		list = append(list, l)
	}
	return list, nil
}

func entryOf(v any) listed {
	if off, ok := v.(Off); ok {
		l := entryOf(off.Component)
		l.off = true
		return l
	}
	l := listed{typ: reflect.TypeOf(v), value: reflect.ValueOf(v)}
	if l.value.Kind() == reflect.Slice && l.typ.Name() == "" {
		l.typ = l.typ.Elem()
	}
	return l
}

// require fills in the Required list of each fresh type. types has the Type for each of the declarations.
func (r *Registry) require(declarations []declaration, types map[reflect.Type]*Type, fresh []*Type) {
	direct := map[*Type][]Default{}
	for _, d := range declarations {
		t := types[d.typ]
		for _, l := range d.listed {
			if types[l.typ].Has(Hidden) {
				r.adoptSidecar(t, types[l.typ])
				continue
			}
			def, err := r.defaultOf(t, types[l.typ], l)
			if err != nil {
				r.refuse(d.typ, fmt.Errorf("it requires %s, but %w", types[l.typ].Name, err))
			}
			direct[t] = append(direct[t], def)
		}
	}
	for _, t := range fresh {
		t.Required = closure(t, direct)
		t.set(Requires, len(t.Required) > 0)
	}
}

// defaultOf returns a copy of the value that a type lists for one that it requires.
func (r *Registry) defaultOf(by, t *Type, l listed) (Default, error) {
	own := reflect.New(l.value.Type())
	own.Elem().Set(l.value)
	layout.Of(l.value.Type()).Unshare(own.UnsafePointer(), 1)
	d, isList := Default{t, own.UnsafePointer(), 1, l.off}, l.value.Type() != l.typ
	if isList {
		d.Data, d.Len = own.Elem().UnsafePointer(), l.value.Len()
	}
	_, holdsEntity := t.Value.Find(d.Data, d.Len, func(e Entity, _ bool) bool { return e != 0 })
	var fault string
	switch {
	case by.Kind == Relation || t.Kind == Relation:
		fault = "a relation is no component; link the entities with Relate"
	case t == r.Prefab || t.Has(Cleanup|Lingering):
		fault = "copies of an entity never get that; add it where it is wanted"
	case isList && t.Kind != Buffer:
		fault = "lists a slice of them; list one, or embed ecs.Element"
	case l.off && !t.Has(Enableable):
		fault = "that cannot start switched off; embed ecs.Enableable in it"
	case t.Kind == PerChunk && !t.Value.IsZero(d.Data):
		fault = "a chunk component starts at zero; list the zero value"
	case holdsEntity:
		fault = "the default holds an entity, which means nothing in another world; leave it zero"
	default:
		return d, nil
	}
	return d, errors.New(fault)
}

// closure returns all that a type leads to, breadth first, so that the nearest default is the one that counts.
func closure(t *Type, direct map[*Type][]Default) []Default {
	var all []Default
	for i, from := 0, t; ; i++ {
		for _, d := range direct[from] {
			if d.Type != t && !slices.ContainsFunc(all, func(other Default) bool { return other.Type == d.Type }) {
				all = append(all, d)
			}
		}
		if i == len(all) {
			return all
		}
		from = all[i].Type
	}
}
