// Package gogen writes the Go and assembly files of a package's twins.
//
// A twin is its function printed back from the IR, which is its portable form.
// Around each loop that has a kernel goes a driver, which gives the kernel as
// many rows as it will take, and lets the portable form do the others.
package gogen

import (
	"fmt"
	"go/format"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

const twinPath = "github.com/weft/weft/twin"

// A file is a Go file that is being written.
type file struct {
	strings.Builder
	pkg      *types.Package
	declared map[string]token.Pos // the package's own names
	imports  map[string]string    // names by path
	taken    map[string]bool      // by imports and by what the file declares
	locals   map[string]bool      // by the variables of any function
	mirrors  []mirror
}

func newFile(pkg *types.Package, declared map[string]token.Pos) *file {
	return &file{pkg: pkg, declared: declared, imports: map[string]string{}, taken: map[string]bool{}, locals: map[string]bool{}}
}

func (f *file) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

// fresh returns a name like hint that hides nothing, and that is not among used.
func (f *file) fresh(hint string, used map[string]bool) string {
	if hint == "" || hint == "_" || token.IsKeyword(hint) {
		hint = "v"
	}
	name := hint
	for n := 2; used[name] || f.taken[name] || f.declared[name].IsValid() || types.Universe.Lookup(name) != nil; n++ {
		name = fmt.Sprint(hint, "_", max(n, len(used)))
	}
	return name
}

// global returns a new name for the whole file.
func (f *file) global(hint string) string {
	name := f.fresh(hint, f.locals)
	f.taken[name] = true
	return name
}

// use imports a package of the standard library, or twin, and returns its name.
func (f *file) use(importPath string) string { return f.imported(importPath, path.Base(importPath)) }

func (f *file) imported(path, name string) string {
	if f.imports[path] == "" {
		f.imports[path] = f.global(name)
	}
	return f.imports[path]
}

func (f *file) qualifier(pkg *types.Package) string {
	if pkg == f.pkg {
		return ""
	}
	return f.imported(pkg.Path(), pkg.Name())
}

// object returns how to refer to a package-level object.
func (f *file) object(obj types.Object) string {
	if obj.Pkg() == f.pkg {
		return obj.Name()
	}
	return f.qualifier(obj.Pkg()) + "." + obj.Name()
}

// builtin returns how to refer to min or max.
func (f *file) builtin(name string) string {
	if f.declared[name].IsValid() {
		return f.use(twinPath) + ".M" + name[1:]
	}
	return name
}

// needed are the predeclared names that generated code cannot do without.
var needed = strings.Fields(`any append bool byte cap false float32 float64 int int8 int16 int32 int64
	len make new nil panic true uint uint8 uint16 uint32 uint64 uintptr`)

// checkNames refuses a package that hides one of them.
func (f *file) checkNames() error {
	for _, name := range needed {
		if pos := f.declared[name]; pos.IsValid() {
			return &ir.Error{Pos: pos, Reason: "generated code needs the predeclared " + name + ", which this hides", Remedy: "rename it"}
		}
	}
	return nil
}

// text returns the whole file, with a build constraint if one is given.
func (f *file) text(constraint string) []byte {
	var head strings.Builder
	head.WriteString(header(constraint) + "package " + f.pkg.Name() + "\n\nimport (\n")
	for _, standard := range []bool{true, false} {
		for _, importPath := range slices.Sorted(maps.Keys(f.imports)) {
			if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") == standard {
				continue
			}
			if name := f.imports[importPath]; name != path.Base(importPath) {
				head.WriteString(name + " ")
			}
			head.WriteString(strconv.Quote(importPath) + "\n")
		}
		head.WriteString("\n")
	}
	head.WriteString(")\n\n")
	for _, m := range f.mirrors {
		fmt.Fprintf(&head, "// %s has the layout of a struct whose fields this package cannot name.\ntype %[1]s %s\n\n", m.name, m.text)
	}
	text, err := format.Source([]byte(head.String() + f.String()))
	if err != nil {
		panic(fmt.Sprintf("generated code does not parse: %v\n%s", err, f.String()))
	}
	return text
}

func header(constraint string) string {
	if constraint == "" {
		return source.Header + "\n\n"
	}
	return source.Header + "\n\n//go:build " + constraint + "\n\n"
}
