package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A declaration that is added can change what a function means, by hiding a
// built-in function or the method of an embedded field. So the record also says
// which declarations must stay absent.

// A Promotion is a call of a method that a type has from a field Depth levels down.
type Promotion struct {
	Type  types.Type
	Name  string
	Depth int
}

// AddPromotion records that no type nearer than the method's own has one of its name.
func (d *Dependencies) AddPromotion(p Promotion) {
	if p.Depth == 0 {
		return
	}
	t := types.Unalias(p.Type)
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok && isTopLevel(named.Obj()) {
		if file := d.program.File(named.Obj().Pos()); file != nil && !file.IsStandard() {
			d.addAbsence(file.Pkg, named.Obj().Name(), p.Name)
		}
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if field.Embedded() {
				d.AddPromotion(Promotion{field.Type(), p.Name, p.Depth - 1})
			}
		}
	}
}

func isTopLevel(obj types.Object) bool { return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() }

// addAbsence records that a package has no such function or method.
func (d *Dependencies) addAbsence(pkg *packages.Package, receiver, name string) {
	switch {
	case hasOwnOffer(pkg):
	case d.addVersion(pkg):
		return
	default:
		d.addOffer(pkg)
	}
	// twin.Verify sees the files of other builds too, which may fill in for an old Go.
	if !slices.ContainsFunc(pkg.IgnoredFiles, func(path string) bool { return hasFunc(path, name) }) {
		d.lines[strings.Join([]string{"absent", pkg.PkgPath, receiver, name}, "\t")] = true
	}
}

// hasFunc reports whether a file declares a function or method of some name.
func hasFunc(path, name string) bool {
	text, err := os.ReadFile(path)
	if err != nil || IsGenerated(text) {
		return false
	}
	file, _ := parse(token.NewFileSet(), path, text) // its errors are for the build that includes it
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		f, ok := decl.(*ast.FuncDecl)
		return ok && f.Name.Name == name
	})
}

// names lists the named types within a type, as twin.Verify does by reflection.
// They decide which methods are called.
func names(t types.Type) (list string) {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		list = " " + named.Obj().Name()
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		list += names(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			list += "," + names(f.Type())
		}
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return ""
		}
	}
	return list
}
