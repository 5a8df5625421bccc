package layout

import "reflect"

// findings are the facts about a type that depend on everything it can reach.
type findings struct {
	refs, deep      bool
	hidden, aliased string
	seen            map[visit]bool
}

type visit struct {
	typ                 reflect.Type
	outOfReach, handled bool
}

func survey(t reflect.Type) findings {
	f := findings{seen: map[visit]bool{}}
	f.search(visit{typ: t}, t.Name())
	return f
}

func (f *findings) search(v visit, path string) {
	if f.seen[v] {
		return
	}
	f.seen[v] = true
	t := v.typ
	if remapsItself(t) && !v.outOfReach {
		f.refs, v.handled = true, true
	}
	if t == entityType {
		f.refs = true
		if v.outOfReach && !v.handled && f.hidden == "" {
			f.hidden = path
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if !isImmutable(field) {
				f.search(visit{field.Type, v.outOfReach, v.handled}, path+"."+field.Name)
			}
		}
	case reflect.Array, reflect.Slice:
		f.deep = f.deep || t.Kind() == reflect.Slice
		f.search(visit{t.Elem(), v.outOfReach, v.handled}, path)
	case reflect.Map:
		f.deep = true
		f.search(visit{t.Key(), true, v.handled}, path)
		f.search(visit{t.Elem(), true, v.handled}, path)
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if f.aliased == "" {
			f.aliased = path
		}
		if t.Kind() == reflect.Pointer {
			f.search(visit{t.Elem(), true, v.handled}, path)
		}
	default:
	}
}
