// Apirecord compares the module's exported API with the record in api.txt. From the repository's root:
//
//	go -C tools run ./apirecord          fails if they differ, and says whether that is a break
//	go -C tools run ./apirecord -write   rewrites the record
package main

import (
	"cmp"
	"flag"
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

const (
	libraryModule = "github.com/weft/weft"
	recordFile    = "api.txt"
)

func main() {
	write := flag.Bool("write", false, "rewrite "+recordFile)
	flag.Parse()
	if err := run(*write); err != nil {
		fmt.Fprintln(os.Stderr, "apirecord:", err)
		os.Exit(1)
	}
}

func run(write bool) error {
	root, err := goList("-m", "-f", "{{.Dir}}", libraryModule)
	if err != nil {
		return err
	}
	if err := os.Chdir(strings.TrimSpace(root)); err != nil {
		return err
	}
	module, packages, err := loadPublic()
	if err != nil {
		return err
	}
	current := describe(module, packages)
	if write {
		return os.WriteFile(recordFile, []byte(current.String()), 0o666)
	}
	recorded, err := os.ReadFile(recordFile)
	if err != nil {
		return err
	}
	return compare(parse(string(recorded)), current)
}

// loadPublic compiles the packages that another module can import, and reads their export data.
func loadPublic() (module string, public []*types.Package, err error) {
	const format = "{{.ImportPath}}\t{{.Export}}\t{{with .Module}}{{if .Main}}{{.Path}}{{end}}{{end}}"
	listed, err := goList("-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return "", nil, err
	}
	paths := slices.DeleteFunc(strings.Fields(listed), isInternal)
	if listed, err = goList(append([]string{"-export", "-deps", "-f", format}, paths...)...); err != nil {
		return "", nil, err
	}
	exports := map[string]string{}
	for line := range strings.Lines(listed) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		exports[fields[0]], module = fields[1], cmp.Or(module, fields[2])
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, path := range paths {
		pkg, err := reader.Import(path)
		if err != nil {
			return "", nil, err
		}
		public = append(public, pkg)
	}
	return module, public, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

func goList(args ...string) (string, error) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	return string(out), nil
}
