package gogen

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// An inlined method of another package may use fields that this one cannot name.
// The portable form reaches them through a mirror: a struct with the same fields,
// and so with the same layout on every platform. twin.Verify keeps it so.

type mirror struct {
	of         types.Type
	name, text string
}

// mirrorOf returns a type with the layout of t that names nothing of another package.
func (f *file) mirrorOf(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Kind() != types.UnsafePointer {
			return t.Name()
		}
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), f.mirrorOf(t.Elem()))
	case *types.Slice:
		return "[]byte"
	case *types.Interface:
		return "any"
	case *types.Struct:
		if i := slices.IndexFunc(f.mirrors, func(m mirror) bool { return types.Identical(m.of, t) }); i >= 0 {
			return f.mirrors[i].name
		}
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name()+" "+f.mirrorOf(field.Type()))
		}
		text := "struct {\n" + strings.Join(fields, "\n") + "\n}"
		f.mirrors = append(f.mirrors, mirror{t, f.global(fmt.Sprint("weftvecMirror", len(f.mirrors))), text})
		return f.mirrors[len(f.mirrors)-1].name
	}
	return f.use("unsafe") + ".Pointer"
}

// view returns a variable as another type of the same layout.
func (f *file) view(t, variable string) string {
	return fmt.Sprintf("(*(*%s)(%s.Pointer(&%s)))", t, f.use("unsafe"), variable)
}

// canImport reports whether this package may import another.
func (f *file) canImport(pkg *types.Package) bool {
	i := strings.LastIndex("/"+pkg.Path()+"/", "/internal/")
	return pkg == f.pkg || i < 0 || i > 0 && strings.HasPrefix(f.pkg.Path()+"/", pkg.Path()[:i])
}

// canName reports whether this package can refer to an object or field.
func (f *file) canName(obj types.Object) bool {
	if field, ok := obj.(*types.Var); obj.Pkg() == nil || ok && field.IsField() {
		return obj.Pkg() == nil || obj.Pkg() == f.pkg || obj.Exported()
	}
	return obj.Parent() == obj.Pkg().Scope() && (obj.Pkg() == f.pkg || obj.Exported() && f.canImport(obj.Pkg()))
}

// canSpell reports whether this package can write a type.
func (f *file) canSpell(t types.Type) bool {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return f.canName(t.Obj()) && !slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(t types.Type) bool { return !f.canSpell(t) })
	case interface{ Elem() types.Type }:
		return f.canSpell(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return !f.canName(v) || !f.canSpell(v.Type()) })
	}
	return true
}

// spell returns a type in Go.
func (w *writer) spell(t types.Type) string {
	if !w.canSpell(t) {
		panic(&ir.Error{
			Pos:    w.pos,
			Reason: "the twin cannot name the type " + types.TypeString(t, (*types.Package).Name),
			Remedy: "declare it at the top level, and export it",
		})
	}
	return types.TypeString(t, w.qualifier)
}

// memory returns the Go for a slice, pointer or variable, and whether its types are mirrors.
func (w *writer) memory(m *ir.Memory) (text string, mirrored bool) {
	switch {
	case m.Global != nil && !w.canName(m.Global):
		panic(&ir.Error{Pos: w.pos, Reason: "the twin cannot import the package of " + m.Name, Remedy: "pass it as an argument"})
	case m.Global != nil:
		return w.object(m.Global), false
	case m.Holder == nil:
		return w.nameOf(m, m.Name), false
	}
	text, mirrored = w.address(*m.Holder)
	if mirrored {
		text = w.view(map[ir.MemoryKind]string{ir.Slice: "[]", ir.Pointer: "*"}[m.Kind]+w.mirrorOf(m.Elem()), text)
	}
	return text, mirrored
}

func (w *writer) memoryText(m *ir.Memory) string {
	text, _ := w.memory(m)
	return text
}

// address returns the Go for what is at an address, and whether its type is a mirror.
func (w *writer) address(a ir.Addr) (text string, mirrored bool) {
	text, mirrored = w.memory(a.Mem)
	if a.Spare {
		text = fmt.Sprintf("%s[:cap(%[1]s)]", text)
	}
	t := a.Mem.Type
	if a.Mem.Kind == ir.Pointer {
		text, t = "(*"+text+")", a.Mem.Elem()
	}
	for _, step := range a.Path {
		switch {
		case step.Field == nil:
			text += "[" + w.index(step.Index) + "]"
		case mirrored || w.canName(step.Field):
			text += "." + step.Field.Name()
		default:
			text, mirrored = w.view(w.mirrorOf(t), text)+"."+step.Field.Name(), true
		}
		t = step.Type
	}
	return text, mirrored
}

// index returns an index. The Go compiler must not see that a constant one is out of range.
func (w *writer) index(v *ir.Value) string {
	if v.IsConst() && v.Bits >= 1<<31 {
		return "func() int64 { return " + w.untyped(v) + " }()"
	}
	return w.untyped(v)
}

// read returns the number at an address, as a t.
func (w *writer) read(a ir.Addr, t ir.Type) string {
	text, _ := w.address(a)
	return convertUnless(t.String(), a.Type(), text)
}

// convertUnless converts some Go to a basic type, unless that is the given type.
func convertUnless(to string, t types.Type, text string) string {
	if basic, ok := t.(*types.Basic); ok && basic.Name() == to {
		return text
	}
	return to + "(" + text + ")"
}

// write adds a statement that stores a t at an address.
func (w *writer) write(a ir.Addr, t ir.Type, value string) {
	text, mirrored := w.address(a)
	goType := a.Type()
	if mirrored || !w.canSpell(goType) {
		goType = goType.Underlying()
		if !mirrored {
			text = w.view(goType.String(), text)
		}
	}
	if name := w.spell(goType); name != t.String() {
		// Through a variable if need be: on some platforms a constant may not fit an int.
		if number, _ := goType.Underlying().(*types.Basic); number.Kind() == types.Int || number.Kind() == types.Uint || number.Kind() == types.Uintptr {
			value = w.variable(value)
		}
		value = name + "(" + value + ")"
	}
	w.assign(text, value)
}
