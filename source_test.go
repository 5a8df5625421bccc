// These tests hold rules about the repository as a whole.
package weft_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/weft/weft/"

// A source is a file of the repository.
type source struct {
	path string // from the root, with slashes
	text string
}

// sources returns the files with an extension, outside the folders that the go command ignores.
func sources(t *testing.T, ext string) (found []source) {
	t.Helper()
	root := os.DirFS(".")
	err := fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir() && (strings.ContainsAny(d.Name()[:1], "._") || d.Name() == "testdata" || d.Name() == "node_modules"):
			return fs.SkipDir
		case d.IsDir() || path.Ext(name) != ext:
			return nil
		}
		text, err := fs.ReadFile(root, name)
		found = append(found, source{name, string(text)})
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d %s files: %v", len(found), ext, err)
	}
	return found
}

func (s source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

func (s source) imports(t *testing.T) (paths []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), s.path, s.text, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		paths = append(paths, imported)
	}
	return paths
}

// An initialiser may declare what the condition tests, or set err or ok. Any other
// effect there is easy to miss, and gets a line of its own.
func TestInitialisersHideNoEffects(t *testing.T) {
	for _, s := range sources(t, ".go") {
		if s.isTest() {
			continue
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, s.path, s.text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if ast.IsGenerated(file) {
			continue
		}
		for n := range ast.Preorder(file) {
			if init := initialiser(n); init != nil && hidesEffect(init) {
				t.Errorf("%v: move the initialiser to a line of its own", positions.Position(init.Pos()))
			}
		}
	}
}

// initialiser returns that of an if or a switch statement, or nil.
func initialiser(n ast.Node) ast.Stmt {
	switch n := n.(type) {
	case *ast.IfStmt:
		return n.Init
	case *ast.SwitchStmt:
		return n.Init
	case *ast.TypeSwitchStmt:
		return n.Init
	}
	return nil
}

func hidesEffect(init ast.Stmt) bool {
	assign, ok := init.(*ast.AssignStmt)
	if !ok {
		return true
	}
	if assign.Tok == token.DEFINE {
		return false
	}
	for _, target := range assign.Lhs {
		if name, ok := target.(*ast.Ident); !ok || name.Name != "err" && name.Name != "ok" && name.Name != "_" {
			return true
		}
	}
	return false
}
