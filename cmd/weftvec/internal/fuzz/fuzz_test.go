//go:build linux && amd64

package fuzz

import (
	"errors"
	"flag"
	"fmt"
	"go/format"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/weft/weft/cmd/weftvec/internal/compile"
	"github.com/weft/weft/cmd/weftvec/internal/fuzz/trial"
	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/mask"
	"github.com/weft/weft/cmd/weftvec/internal/scratch"
	"github.com/weft/weft/cmd/weftvec/internal/source"
	"github.com/weft/weft/internal/effort"
)

var (
	seed      = flag.Uint64("seed", 1, "of the first random program")
	functions = flag.Int("functions", 12, "in each random program")
	duration  = flag.Duration("for", 0, "go on with further seeds for so long")
	neon      = flag.Bool("neon", false, "also build for arm64 and run under qemu-aarch64")
	keep      = flag.String("keep", "", "copy a program that fails to this `folder`")
)

func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	start := time.Now()
	for seed := *seed; !t.Failed(); seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			text, err := format.Source([]byte(Program(seed, *functions)))
			if err != nil {
				t.Fatal(err)
			}
			// Every fourth is compiled as a user's is, with vectors only where they pay.
			options := compile.Options{Always: seed%4 != 0}
			// Some functions panic or leave the loop at once, whatever their arguments.
			if idle := compare(t, map[string]string{"loops.go": string(text)}, options); options.Always && len(idle) > *functions/2 {
				t.Errorf("no kernel did any rows of %q", idle)
			}
		})
		if time.Since(start) >= *duration {
			break
		}
	}
}

func TestWrittenPrograms(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	files := map[string]string{}
	paths, err := filepath.Glob("testdata/*.go")
	nested, _ := filepath.Glob("testdata/*/*.go")
	for _, path := range append(paths, nested...) {
		text, readErr := os.ReadFile(path)
		files[strings.TrimPrefix(path, "testdata/")], err = string(text), errors.Join(err, readErr)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Run("always", func(t *testing.T) {
		if idle := compare(t, files, compile.Options{Always: true}); len(idle) > 0 {
			t.Errorf("no kernel did any rows of %q", idle)
		}
	})
	t.Run("paying", func(t *testing.T) { compare(t, files, compile.Options{}) })
}

// A backEnd is a way to run the twins.
type backEnd struct {
	name    string
	env     []string
	command []string
	lanes   int // that it must report, if not negative
}

// compare checks that each back end does what plain Go does, and returns the
// functions of which the kernels did no rows.
func compare(t *testing.T, files map[string]string, options compile.Options) (idle []string) {
	m := scratch.New(t, files)
	t.Cleanup(func() {
		if t.Failed() && *keep != "" {
			t.Log("keeping it:", os.CopyFS(filepath.Join(*keep, filepath.Base(t.Name())), os.DirFS(m.Dir)))
		}
	})
	backEnds := build(t, m, options)
	plain := backEnd{command: []string{"./amd64", "-plain"}}
	want, _ := plain.run(m)
	for _, b := range backEnds {
		got, rows := b.run(m)
		for _, line := range rows {
			var name string
			var lanes, done int
			if _, err := fmt.Sscan(line, &name, &lanes, &done); err != nil || b.lanes >= 0 && lanes != b.lanes {
				t.Fatalf("%s reports %q", b.name, line)
			}
			if lanes > 0 && done == 0 && !slices.Contains(idle, name) {
				idle = append(idle, name)
			}
		}
		failed := ""
		for i := range want {
			call, _, _ := strings.Cut(want[i], " ")
			if name, _, _ := strings.Cut(call, "/"); got[i] != want[i] && name != failed {
				failed = name
				t.Errorf("%s differs from plain Go in the call %s: %s", b.name, call, difference(m, plain, b, call))
			}
		}
	}
	return idle
}

func (b backEnd) run(m *scratch.Module, args ...string) (lines, rows []string) {
	for line := range strings.Lines(m.Must(b.env, slices.Concat(b.command, args)...)) {
		if rest, ok := strings.CutPrefix(line, trial.RowsPrefix); ok {
			rows = append(rows, rest)
		} else {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines, rows
}

// difference returns the first number in which two back ends differ after a call.
func difference(m *scratch.Module, plain, other backEnd, call string) string {
	want, _ := plain.run(m, "-show", call)
	got, _ := other.run(m, "-show", call)
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("got %q, want %q", got[i], want[i])
		}
	}
	return "the results differ in length"
}

var (
	kernelCall = regexp.MustCompile(`:= (weftvec\d+_\S+?)\(`)
	lanesCall  = regexp.MustCompile(`\w+\.Lanes\(\)`)
)

// build generates the twins, makes a program of them, and returns the ways to run it.
func build(t *testing.T, m *scratch.Module, options compile.Options) []backEnd {
	program, err := source.Load(m.Dir)
	if err != nil {
		t.Fatal(err)
	}
	output, err := compile.Package(program, options)
	if err != nil {
		t.Fatal(err)
	}
	const trialPath = `"github.com/weft/weft/cmd/weftvec/internal/fuzz/trial"`
	for path, text := range output.Files {
		hooked := lanesCall.ReplaceAllString(string(text), "trial.Lanes()")
		if hooked != string(text) {
			hooked = strings.Replace(hooked, "import (", "import (\n"+trialPath, 1)
			hooked = kernelCall.ReplaceAllString(hooked, `:= trial.Kernel("$1", $1, `)
		}
		name, inside := strings.CutPrefix(path, m.Dir)
		if !inside {
			t.Fatalf("weftvec would write %s", path)
		}
		m.Write(name, hooked)
	}
	main := "package main\n\nimport " + trialPath + "\n\nfunc main() {\ntrial.Main([]trial.Case{\n"
	for _, twin := range output.Twins {
		fn, params := twin.Func.Source, []string{}
		name := fn.Name()
		if recv := fn.Signature().Recv(); recv != nil {
			name, params = "("+types.TypeString(recv.Type(), types.RelativeTo(fn.Pkg()))+")."+name, []string{recv.Name()}
		}
		for param := range fn.Signature().Params().Variables() {
			params = append(params, param.Name())
		}
		main += fmt.Sprintf("{Name: %q, Plain: %s, Twin: %[2]sVec, Params: %#v},\n", fn.Name(), name, params)
	}
	m.Write("main.go", main+"})\n}\n")
	m.Must([]string{"GOAMD64=v1"}, "go", "build", "-ldflags=-w", "-o", "amd64")

	backEnds := []backEnd{
		{"the widest instructions", nil, []string{"./amd64"}, -1},
		{"the portable form", []string{"GODEBUG=cpu.avx2=off"}, []string{"./amd64"}, 0},
	}
	if cpu.X86.HasAVX2 {
		backEnds = append(backEnds, backEnd{"AVX2", []string{"GODEBUG=cpu.avx512f=off"}, []string{"./amd64"}, 8})
	}
	if *neon {
		m.Must([]string{"GOARCH=arm64"}, "go", "build", "-ldflags=-w", "-o", "arm64")
		backEnds = append(backEnds, backEnd{"NEON", nil, []string{"qemu-aarch64", "./arm64"}, 4})
	}
	if !options.Always {
		return backEnds // a loop need not have a kernel for each interpreter
	}
	return append(backEnds, interpreters(t, m, output)...)
}

// interpreters returns ways to run the kernels as they are after masking, and as
// they are given to each back end.
func interpreters(t *testing.T, m *scratch.Module, output *compile.Output) (backEnds []backEnd) {
	add := func(name string, lanes int, kernel func(*mask.Plan) []*ir.Value) {
		kernels := map[string][]*ir.Value{}
		for _, twin := range output.Twins {
			for _, loop := range twin.Loops {
				kernels[loop.Name()] = kernel(loop.Plan)
			}
		}
		if err := trial.SaveKernels(filepath.Join(m.Dir, name+".gob"), lanes, kernels); err != nil {
			t.Fatal(err)
		}
		backEnds = append(backEnds, backEnd{"the interpreter of " + name, nil, []string{"./amd64", "-interpret", name + ".gob"}, lanes})
	}
	add("masking", 16, func(plan *mask.Plan) []*ir.Value { return plan.Kernel })
	for _, isa := range compile.Targets {
		add(isa.Machine().Name, isa.Machine().Lanes, func(plan *mask.Plan) []*ir.Value { return compile.Prepare(plan, isa) })
	}
	return backEnds
}
