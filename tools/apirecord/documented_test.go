package main

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var loadOnce = sync.OnceValues(loadLibrary)

func load(t *testing.T) (*library, describer) {
	t.Helper()
	lib, err := loadOnce()
	if err != nil {
		t.Fatal(err)
	}
	return lib, describe(libraryModule, lib.public)
}

// parseFolder returns the files in the folder of a package whose names match a pattern.
func (lib *library) parseFolder(t *testing.T, set *token.FileSet, pkg *types.Package, pattern string) (files []*ast.File) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(lib.root, strings.TrimPrefix(pkg.Path(), libraryModule), pattern))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		file, err := parser.ParseFile(set, path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

// receiverOf returns the type that declares a method, or nil if the object is no method of a named type.
func receiverOf(object types.Object) *types.Named {
	method, ok := object.(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return nil
	}
	return namedOf(method.Signature().Recv().Type())
}

func namedOf(t types.Type) *types.Named {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// commented returns the names that have a doc comment in a package, with a method as "Type.Method".
func commented(t *testing.T, lib *library, pkg *types.Package) map[string]bool {
	t.Helper()
	set := token.NewFileSet()
	docs, err := doc.NewFromFiles(set, lib.parseFolder(t, set, pkg, "*.go"), pkg.Path(), doc.AllDecls)
	if err != nil {
		t.Fatal(err)
	}
	has := map[string]bool{}
	values, funcs := slices.Concat(docs.Consts, docs.Vars), docs.Funcs
	for _, typ := range docs.Types {
		has[typ.Name] = typ.Doc != ""
		for _, method := range typ.Methods {
			has[typ.Name+"."+method.Name] = method.Doc != ""
		}
		values = slices.Concat(values, typ.Consts, typ.Vars)
		funcs = append(funcs, typ.Funcs...)
	}
	for _, f := range funcs {
		has[f.Name] = f.Doc != ""
	}
	for _, group := range values {
		for _, spec := range group.Decl.Specs {
			spec := spec.(*ast.ValueSpec)
			for _, name := range spec.Names {
				has[name.Name] = group.Doc != "" || spec.Doc != nil || spec.Comment != nil
			}
		}
	}
	return has
}

// A field, and a method of an interface, may be explained by the comment of its type.
func TestEveryNameHasADocComment(t *testing.T) {
	lib, api := load(t)
	packages := map[*types.Package]map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(api.objects)) {
		object := api.objects[name]
		declared := object.Name()
		if receiver := receiverOf(object); receiver != nil {
			if types.IsInterface(receiver) {
				continue
			}
			declared = receiver.Obj().Name() + "." + declared
		}
		pkg := object.Pkg()
		if packages[pkg] == nil {
			packages[pkg] = commented(t, lib, pkg)
		}
		if !packages[pkg][declared] {
			t.Errorf("%s has no doc comment", name)
		}
	}
}
