package main

import (
	"go/ast"
	"go/doc"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
)

// hooks are the methods that a program does not call: they satisfy an interface of the library's or of Go's.
var hooks = []string{"Error", "Unwrap", "String", "Validate", "Unpack", "RequiredComponents", "SaveState", "RestoreState", "ResetState"}

// unshown are the names that only generated code calls, or whose result depends on the machine.
var unshown = []string{"twin.Apart", "twin.Exact", "twin.Lanes", "twin.Max", "twin.Min", "twin.Offer", "twin.Verify"}

// A usage collects what the examples of one package use, directly or through the declarations beside them.
type usage struct {
	info     *types.Info
	declared map[types.Object][]ast.Node // for a type, its methods too
	used     map[types.Object]bool
}

// addExamples marks what the examples with a checked output use.
func addExamples(t *testing.T, lib *library, pkg *types.Package, used map[types.Object]bool) {
	t.Helper()
	set := token.NewFileSet()
	files := slices.DeleteFunc(lib.parseFolder(t, set, pkg, "*_test.go"), func(f *ast.File) bool { return f.Name.Name == pkg.Name() })
	u := usage{
		info: &types.Info{
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
			Types: map[ast.Expr]types.TypeAndValue{},
		},
		declared: map[types.Object][]ast.Node{},
		used:     used,
	}
	// Tests import more than the importer has. What that leaves unresolved is not the library's.
	config := types.Config{Importer: lib.importer, Error: func(error) {}}
	_, _ = config.Check(pkg.Path()+"_test", set, files, u.info)
	for _, file := range files {
		u.index(file)
	}
	for _, example := range doc.Examples(files...) {
		if example.Output != "" {
			u.visit(example.Code)
		}
	}
}

func (u usage) index(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		var owners []types.Object
		switch node := node.(type) {
		case *ast.FuncDecl:
			owners = append(owners, u.info.Defs[node.Name])
			if receiver := receiverOf(owners[0]); receiver != nil {
				owners[0] = receiver.Obj()
			}
		case *ast.TypeSpec:
			owners = append(owners, u.info.Defs[node.Name])
		case *ast.ValueSpec:
			for _, name := range node.Names {
				owners = append(owners, u.info.Defs[name])
			}
		}
		for _, owner := range owners {
			u.declared[owner] = append(u.declared[owner], node)
		}
		return owners == nil
	})
}

// visit marks the objects that code names, and the types of its expressions.
func (u usage) visit(code ast.Node) {
	for node := range ast.Preorder(code) {
		if name, ok := node.(*ast.Ident); ok {
			u.mark(u.info.Uses[name])
		}
		if expr, ok := node.(ast.Expr); ok {
			u.markType(u.info.TypeOf(expr))
		}
	}
}

func (u usage) markType(t types.Type) {
	if named := namedOf(t); named != nil {
		u.mark(named.Obj())
		for argument := range named.TypeArgs().Types() {
			u.markType(argument)
		}
	}
}

func (u usage) mark(object types.Object) {
	if function, ok := object.(*types.Func); ok {
		object = function.Origin()
		for parameter := range function.Signature().TypeParams().TypeParams() {
			u.markType(parameter.Constraint())
		}
	}
	if object == nil || u.used[object] {
		return
	}
	u.used[object] = true
	for _, node := range u.declared[object] {
		u.visit(node)
	}
}

func TestAnExampleUsesEveryFunctionAndTypeAddedSinceTheRelease(t *testing.T) {
	lib, api := load(t)
	used := map[types.Object]bool{}
	for _, pkg := range lib.public {
		addExamples(t, lib, pkg, used)
	}
	released := parse(releasedText)
	for _, name := range slices.Sorted(maps.Keys(api.objects)) {
		object, what := api.objects[name], api.record[name]
		isValue := strings.HasPrefix(what, "const ") || strings.HasPrefix(what, "var ")
		isHook := receiverOf(object) != nil && slices.Contains(hooks, object.Name())
		if released[name] == "" && !used[object] && !isValue && !isHook && !slices.Contains(unshown, name) {
			t.Errorf("no example with an output uses %s", name)
		}
	}
}
