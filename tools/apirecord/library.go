package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A library is the compiled module.
type library struct {
	root     string           // its folder
	public   []*types.Package // those that another module can import
	importer types.Importer   // of those and of all that they import
}

// loadLibrary compiles the public packages, and reads their export data.
func loadLibrary() (*library, error) {
	root, err := goList("", "-m", "-f", "{{.Dir}}", libraryModule)
	if err != nil {
		return nil, err
	}
	lib := &library{root: strings.TrimSpace(root)}
	listed, err := goList(lib.root, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(strings.Fields(listed), isInternal)
	listed, err = goList(lib.root, append([]string{"-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}"}, paths...)...)
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for line := range strings.Lines(listed) {
		path, file, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		exports[path] = file
	}
	lib.importer = importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, path := range paths {
		pkg, err := lib.importer.Import(path)
		if err != nil {
			return nil, err
		}
		lib.public = append(lib.public, pkg)
	}
	return lib, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

func goList(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	return string(out), nil
}
