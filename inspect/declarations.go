package inspect

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// declarations finds where types are declared, by reading the program's source.
// Go keeps no line for a type, and to note where each is first used would cost
// worlds that nobody inspects. A program does know the files of its functions,
// and from the folder of one package follow those of the rest of its module.
type declarations struct {
	// watcher is the call stack that attached the diagnostics.
	watcher stack
	lines   map[reflect.Type]string
}

// declaration returns "file:line" for a type, or "" if its source is not on this machine.
func (d *Diagnostics) declaration(t reflect.Type) string {
	line, known := d.declarations.lines[t]
	if known || t.PkgPath() == "" {
		return line
	}
	stacks := []stack{d.declarations.watcher}
	for s := range d.world.Systems {
		stacks = append(stacks, s.Origin())
	}
	for _, folder := range foldersOf(importPathOf(t.PkgPath()), stacks) {
		if lines := linesDeclaring(t, folder); len(lines) == 1 { // of several with one name, none is sure to be it
			line = lines[0]
			break
		}
	}
	d.declarations.lines[t] = line
	return line
}

// importPathOf returns the path of the folder's package for a main package or an external test.
func importPathOf(pkg string) string {
	if info, ok := debug.ReadBuildInfo(); ok && pkg == "main" {
		pkg = strings.TrimSuffix(info.Path, ".test")
	}
	return strings.TrimSuffix(pkg, "_test")
}

// foldersOf returns where a package would be if it shared a module with a function on one of the stacks.
func foldersOf(pkg string, stacks []stack) (folders []string) {
	for _, pcs := range stacks {
		for frames, more := runtime.CallersFrames(pcs[:]), true; more; {
			var f runtime.Frame
			f, more = frames.Next()
			parent, last := path.Split(f.Function)
			name, _, _ := strings.Cut(last, ".")
			root, folder := importPathOf(parent+name), path.Dir(f.File)
			for strings.Contains(root, "/") && !strings.HasPrefix(pkg+"/", root+"/") {
				root, folder = path.Dir(root), path.Dir(folder)
			}
			if rest, shared := strings.CutPrefix(pkg+"/", root+"/"); shared && !slices.Contains(folders, path.Join(folder, rest)) {
				folders = append(folders, path.Join(folder, rest))
			}
		}
	}
	return folders
}

// linesDeclaring returns the lines of a folder's files that declare a type with t's name, in a package with its name.
func linesDeclaring(t reflect.Type, folder string) (lines []string) {
	qualified, _, _ := strings.Cut(t.String(), "[")
	entries, _ := os.ReadDir(folder) // one that cannot be read has none
	for _, entry := range entries {
		name, positions := path.Join(folder, entry.Name()), token.NewFileSet()
		if path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && file.Name.Name+"."+spec.Name.Name == qualified {
				lines = append(lines, fmt.Sprintf("%s:%d", name, positions.Position(spec.Pos()).Line))
			}
		}
	}
	return lines
}
