package source

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Mark is the comment that asks for a twin.
const Mark = "//weft:vectorize"

// Suffix is what a twin's name has after its function's.
const Suffix = "Vec"

// Marked returns the marked functions of the root package, by file and line,
// and an error for each mark that cannot be honoured.
func (p *Program) Marked() (funcs []*types.Func, errs []error) {
	refuse := func(pos token.Pos, reason, remedy string) {
		errs = append(errs, &ir.Error{Pos: pos, Reason: reason, Remedy: remedy})
	}
	files, err := p.allFiles()
	if err != nil {
		return nil, []error{err}
	}
	for _, file := range files {
		attached := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range file.Syntax.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				attached[f.Doc] = f
			}
		}
		for _, group := range file.Syntax.Comments {
			i := slices.IndexFunc(group.List, resemblesMark)
			if i < 0 {
				continue
			}
			switch mark, decl := group.List[i], attached[group]; {
			case strings.TrimSpace(mark.Text) != Mark:
				refuse(mark.Pos(), "this comment is almost a mark", "write exactly "+Mark)
			case decl == nil:
				refuse(mark.Pos(), "this mark belongs to no function", "put it on the line before func, at the top level")
			case strings.HasSuffix(file.Path, "_test.go"):
				refuse(mark.Pos(), "a function in a test file cannot have a twin", "move it to another file")
			case file.Pkg == nil || file.IsConditional():
				refuse(mark.Pos(), "a function in a file with build constraints or cgo cannot have a twin",
					"move it to a file that every build includes")
			default:
				if f, ok := p.Root.TypesInfo.Defs[decl.Name].(*types.Func); ok {
					funcs = append(funcs, f)
				} else {
					refuse(decl.Name.Pos(), decl.Name.Name+" is declared twice", "rename one of them")
				}
			}
		}
	}
	if i := slices.IndexFunc(files, p.usesCgo); i >= 0 && len(funcs) > 0 {
		refuse(files[i].Syntax.Package, "Go allows no assembly in a package that uses cgo", "move the marked functions to another package")
	}
	return funcs, errs
}

func resemblesMark(c *ast.Comment) bool {
	words := strings.Fields(strings.TrimPrefix(c.Text, "//"))
	return len(words) == 1 && strings.HasPrefix(words[0], "weft:vec") || strings.HasPrefix(c.Text, "//weft:vec")
}

func (p *Program) usesCgo(file *File) bool {
	return file.Syntax.Name.Name == p.Root.Name &&
		slices.ContainsFunc(file.Syntax.Imports, func(s *ast.ImportSpec) bool { return s.Path.Value == `"C"` })
}

// allFiles returns the Go files in the root's folder, by name. Those that this
// build leaves out have no Pkg.
func (p *Program) allFiles() (files []*File, err error) {
	loaded := map[string]*File{}
	for _, syntax := range p.Root.Syntax {
		file := p.File(syntax.FileStart)
		loaded[filepath.Base(file.Path)] = file
	}
	entries, err := os.ReadDir(p.Root.Dir)
	for _, entry := range entries {
		name := entry.Name()
		if file := loaded[name]; file != nil {
			files = append(files, file)
			continue
		}
		if filepath.Ext(name) != ".go" || entry.IsDir() || strings.ContainsAny(name[:1], "._") {
			continue
		}
		path := filepath.Join(p.Root.Dir, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if !IsGenerated(text) {
			syntax, _ := parse(p.Fset, path, text) // its errors are for the build that includes it
			files = append(files, &File{Syntax: syntax, Path: path})
		}
	}
	return files, err
}

// Declared returns the package-level names of the root's folder, in any build.
func (p *Program) Declared() (map[string]token.Pos, error) {
	files, err := p.allFiles()
	names := map[string]token.Pos{}
	for _, file := range files {
		if file.Syntax.Name.Name != p.Root.Name {
			continue
		}
		for _, decl := range file.Syntax.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv != nil {
				continue
			}
			for _, id := range namesOf(decl) {
				names[id.Name] = id.Pos()
			}
		}
	}
	return names, err
}

func namesOf(decl ast.Decl) (names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{decl.Name}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}

// IsConditional reports whether some builds leave a file out, for its name or
// its //go:build line. A line that only asks for a version of Go does not count.
func (f *File) IsConditional() bool {
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if c.Pos() < f.Syntax.Package && constraint.IsGoBuild(c.Text) {
				expr, _ := constraint.Parse(c.Text)
				if tag, ok := expr.(*constraint.TagExpr); !ok || !strings.HasPrefix(tag.Tag, "go1.") {
					return true
				}
			}
		}
	}
	nowhere := build.Context{GOOS: "none", GOARCH: "none", Compiler: "gc"}
	nowhere.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }
	matches, _ := nowhere.MatchFile("", filepath.Base(f.Path)) // reading from a string cannot fail
	return !matches
}
