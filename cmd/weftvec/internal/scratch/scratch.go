// Package scratch gives weftvec's tests a module of their own, which uses this
// checkout of Weft.
package scratch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Path is the module's. It lets the module import weftvec's internal packages.
const Path = "github.com/weft/weft/cmd/weftvec/scratch"

// A Module is a folder with a go.mod.
type Module struct {
	Dir string
	t   *testing.T
}

// New returns a module with some files, given by their paths in it.
func New(t *testing.T, files map[string]string) *Module {
	t.Helper()
	m := &Module{".", t}
	root := filepath.Dir(strings.TrimSpace(m.Must(nil, "go", "env", "GOMOD")))
	m.Dir = root
	sums, mod := m.Read("go.sum"), m.Read("go.mod")
	m.Dir = t.TempDir()
	const weft = "github.com/weft/weft"
	m.Write("go.sum", sums)
	m.Write("go.mod", strings.Replace(mod, weft, Path, 1)+"\nrequire "+weft+" v0.0.0\n\nreplace "+weft+" => "+strconv.Quote(root)+"\n")
	for path, text := range files {
		m.Write(path, text)
	}
	return m
}

// Read returns a file.
func (m *Module) Read(path string) string {
	m.t.Helper()
	text, err := os.ReadFile(filepath.Join(m.Dir, path))
	if err != nil {
		m.t.Fatal(err)
	}
	return string(text)
}

// Write creates or replaces a file.
func (m *Module) Write(path, text string) {
	m.t.Helper()
	path = filepath.Join(m.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		m.t.Fatal(err)
	}
}

// Run runs a command in the module, with more in its environment, and returns all that it prints.
func (m *Module) Run(env []string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = m.Dir
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// Must is like Run, but ends the test if the command fails.
func (m *Module) Must(env []string, command ...string) string {
	m.t.Helper()
	output, err := m.Run(env, command...)
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output[max(0, len(output)-6000):])
	}
	return output
}
