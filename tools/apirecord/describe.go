package main

import (
	"go/types"
	"slices"
	"strings"
)

// A describer fills a record with all that a program outside the module can depend on.
type describer struct {
	prefix  string // of the module's import paths
	record  record
	objects map[string]types.Object // the declaration behind each name, fields aside
}

func describe(module string, packages []*types.Package) describer {
	d := describer{module + "/", record{}, map[string]types.Object{}}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				d.object(d.qualify(pkg)+"."+name, object)
			}
		}
	}
	return d
}

// qualify gives all internal packages one name, since no user can tell when a type moves among them.
func (d describer) qualify(pkg *types.Package) string {
	if isInternal(pkg.Path()) {
		return "internal"
	}
	return strings.TrimPrefix(pkg.Path(), d.prefix)
}

func (d describer) object(name string, object types.Object) {
	d.objects[name] = object
	switch object := object.(type) {
	case *types.Const:
		d.record[name] = "const " + d.spell(object.Type()) + " = " + object.Val().ExactString()
	case *types.Var:
		d.record[name] = "var " + d.spell(object.Type())
	case *types.Func:
		d.record[name] = "func" + d.signature(object.Signature())
	case *types.TypeName:
		t, head := types.Unalias(object.Type()), "type"
		if generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
			head += d.typeParams(generic.TypeParams())
		}
		if object.IsAlias() {
			head += " = " + d.spell(t)
		}
		d.record[name] = head + " " + d.shape(t)
		d.members(name, t)
		if order := unkeyed(t); len(order) > 0 {
			d.record[name+literal] = strings.Join(order, ", ")
		}
	}
}

// unkeyed returns the fields of a struct in order, if another package can write it without naming them.
func unkeyed(t types.Type) (names []string) {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range s.Fields() {
		if !field.Exported() {
			return nil
		}
		names = append(names, field.Name())
	}
	return names
}

// shape describes a type, less the members that can be added without a break.
func (d describer) shape(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		if types.Comparable(t) {
			return "struct, comparable"
		}
		return "struct"
	case *types.Interface:
		if !u.IsMethodSet() {
			break
		}
		var names []string
		for method := range u.Methods() {
			if !method.Exported() {
				return "interface, sealed"
			}
			names = append(names, method.Name())
		}
		// Others implement it, so one method more is a break.
		return "interface{" + strings.Join(names, ", ") + "}"
	}
	return d.spell(t.Underlying())
}

// members records the exported methods and fields, promoted ones too.
func (d describer) members(name string, t types.Type) {
	for _, set := range []struct {
		receiver types.Type
		kind     string
	}{{types.NewPointer(t), "pointer method"}, {t, "method"}} {
		for selection := range types.NewMethodSet(set.receiver).Methods() {
			if method := selection.Obj().(*types.Func); method.Exported() {
				d.record[name+"."+method.Name()] = set.kind + d.signature(method.Signature())
				d.objects[name+"."+method.Name()] = method.Origin()
			}
		}
	}
	for _, field := range fields(t, nil) {
		// The lookup leaves out a field that another hides.
		found, path, _ := types.LookupFieldOrMethod(t, true, nil, field.Name())
		if found != field.Var {
			continue
		}
		kind := "field "
		if len(path) > 1 {
			kind = "promoted field "
		} else if field.Embedded() {
			kind = "embedded field "
		}
		d.record[name+"."+field.Name()] = kind + d.spell(field.Type())
		if field.tag != "" {
			d.record[name+"."+field.Name()] += " `" + field.tag + "`"
		}
	}
}

// A taggedField is a field with its tag, which decides how it is marshalled and stored.
type taggedField struct {
	*types.Var
	tag string
}

// fields returns the exported fields of a struct and of those that it embeds.
func fields(t types.Type, outer []*types.Struct) (found []taggedField) {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	s, ok := t.Underlying().(*types.Struct)
	if !ok || slices.Contains(outer, s) {
		return nil
	}
	for i := range s.NumFields() {
		field := s.Field(i)
		if field.Exported() {
			found = append(found, taggedField{field, s.Tag(i)})
		}
		if field.Embedded() {
			found = append(found, fields(field.Type(), append(outer, s))...)
		}
	}
	return found
}

func (d describer) spell(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return "func" + d.signature(signature)
	}
	return types.TypeString(t, d.qualify)
}

// signature leaves out the names of parameters, on which no caller depends.
func (d describer) signature(s *types.Signature) string {
	params, results := d.tuple(s.Params()), d.tuple(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := d.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (d describer) tuple(t *types.Tuple) (spelt []string) {
	for v := range t.Variables() {
		spelt = append(spelt, d.spell(v.Type()))
	}
	return spelt
}

func (d describer) typeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var spelt []string
	for param := range list.TypeParams() {
		spelt = append(spelt, param.Obj().Name()+" "+d.spell(param.Constraint()))
	}
	return "[" + strings.Join(spelt, ", ") + "]"
}
