package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weft/weft/cmd/weftvec/internal/scratch"
	"github.com/weft/weft/cmd/weftvec/internal/source"
	"github.com/weft/weft/internal/effort"
)

// game is a package that already calls its twin, and uses two others.
var game = map[string]string{
	"game.go": `package main

import (
	"` + scratch.Path + `/parts"
	"` + scratch.Path + `/rules"
)

const gravity = 10

//weft:vectorize
func fall(bodies []parts.Body, dt float32) {
	for i := range bodies {
		bodies[i].Speed = rules.Limit(bodies[i].Speed + gravity*dt)
	}
}

func main() {
	bodies := make([]parts.Body, 100)
	fallVec(bodies, 0.5)
	println(int(bodies[0].Speed), int(bodies[99].Speed))
}
`,
	"parts/parts.go": "package parts\n\ntype Body struct{ Mass, Speed float32 }\n",
	"rules/rules.go": "package rules\n\nconst fastest = 4\n\nfunc Limit(x float32) float32 { return min(x, fastest) }\n",
}

// weftvec runs the command in a module, and returns what it printed.
func weftvec(m *scratch.Module, args ...string) (string, error) {
	var out strings.Builder
	err := run(m.Dir, args, &out, &out)
	return out.String(), err
}

func generate(t *testing.T, m *scratch.Module, args ...string) string {
	t.Helper()
	out, err := weftvec(m, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func edit(t *testing.T, m *scratch.Module, path, from, to string) (undo func()) {
	t.Helper()
	old := m.Read(path)
	if !strings.Contains(old, from) {
		t.Fatalf("%s has no %q", path, from)
	}
	m.Write(path, strings.Replace(old, from, to, 1))
	return func() { m.Write(path, old) }
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestFirstRun(t *testing.T) {
	t.Parallel()
	m := scratch.New(t, game)
	wantIn(t, generate(t, m, "-v"), "game.go:12:2: fall", "AVX-512  16 rows", "AVX2     8 rows", "NEON     4 rows", "costs most", "weftvec_source.go")
	if got := m.Must(nil, "go", "run", "."); got != "4 4\n" {
		t.Errorf("it printed %q", got)
	}
	m.Must(nil, "go", "vet", ".")
}

func TestSameSourceGivesSameBytes(t *testing.T) {
	t.Parallel()
	windows := map[string]string{}
	for path, text := range game {
		windows[path] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	a, b := scratch.New(t, game), scratch.New(t, windows)
	generate(t, a)
	generate(t, b)
	paths, err := source.Generated(a.Dir)
	if err != nil || len(paths) != 6 {
		t.Fatalf("it wrote %q: %v", paths, err)
	}
	for _, path := range paths {
		name := filepath.Base(path)
		if a.Read(name) != b.Read(name) {
			t.Errorf("%s differs", name)
		}
		b.Write(name, strings.ReplaceAll(b.Read(name), "\n", "\r\n"))
	}
	generate(t, b, "-check")
}

func TestStaleTwinsNeverRun(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, game)
	generate(t, m)
	start := func() (string, error) { return m.Run(nil, "go", "run", ".") }
	for _, c := range []struct{ path, from, to, blamed string }{
		{"game.go", "+ gravity", "- gravity", "fall in"},
		{"game.go", "= 10", "= 2", "gravity in"},
		{"rules/rules.go", "min", "max", "Limit in"},
		{"rules/rules.go", "= 4", "= 3", "fastest in"},
		{"parts/parts.go", "Mass, Speed", "Speed, Mass", "the type parts.Body"},
		{"game.go", "func fall(", "func drop(", "undefined: fall"},
	} {
		undo := edit(t, m, c.path, c.from, c.to)
		out, err := start()
		if err == nil {
			t.Errorf("it ran after %q became %q", c.from, c.to)
		}
		wantIn(t, out, c.blamed, "regenerate")
		if _, err := weftvec(m, "-check"); err == nil || !strings.Contains(err.Error(), "regenerate") {
			t.Errorf("after %q became %q, -check said: %v", c.from, c.to, err)
		}
		undo()
	}

	edit(t, m, "game.go", "\tfor i", "\t// A comment makes no difference.\n\n\tfor   i")
	edit(t, m, "game.go", "println(", `println("nor do other functions", `)
	if out, err := start(); err != nil {
		t.Error(err, out)
	}
	generate(t, m, "-check")

	if err := os.Rename(filepath.Join(m.Dir, "game.go"), filepath.Join(m.Dir, "main.go")); err != nil {
		t.Fatal(err)
	}
	out, _ := start()
	wantIn(t, out, "regenerate")
}

// These changes leave the text of all that was inlined, and all layouts, as they were.
func TestTwinsNoticeThatANameMeansSomethingElse(t *testing.T) {
	t.Parallel()
	m := scratch.New(t, map[string]string{
		"main.go": `package main

import "` + scratch.Path + `/parts"

//weft:vectorize
func weigh(to []float32, crates []parts.Crate) {
	for i := range to {
		to[i] = max(crates[i].Weight(), min(crates[i].Lid.Weight(), 9))
	}
}

func main() { weighVec(nil, nil) }
`,
		"old.go":       "//go:build old\n\npackage main\n\nfunc min(a, b float32) float32 { return a }\n",
		"main_test.go": "package main_test\n\nfunc max() {}\n",
		"parts/parts.go": `package parts

type (
	Crate struct {
		Wood
		Lid Wood
	}
	Wood struct{ Size float32 }
	Iron Wood
)

func (Wood) Weight() float32 { return 1 }
func (Iron) Weight() float32 { return 8 }
`,
	})
	generate(t, m)
	m.Must(nil, "go", "run", ".")
	for _, c := range []struct{ path, from, to, blamed string }{
		{"main.go", "func main", "func max(a, b float32) float32 { return b }\nfunc main", "the meaning of max"},
		{"parts/parts.go", "func (Iron)", "func (Crate)", "the meaning of Crate.Weight"},
		{"parts/parts.go", "Lid Wood", "Lid Iron", "the type parts.Crate"},
	} {
		undo := edit(t, m, c.path, c.from, c.to)
		out, _ := m.Run(nil, "go", "run", ".")
		wantIn(t, out, c.blamed, "regenerate")
		undo()
	}
}

func TestTypesMayBeDeclaredBesideJobsAndEmbedMarkers(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, map[string]string{"main.go": `package main

import "github.com/weft/weft/ecs"

type (
	Height float32
	Job    struct{ ecs.Query }
	Lift   struct {
		ecs.Enableable
		By Height
	}
)

//weft:vectorize
func raise(heights []Height) {
	for i := range heights {
		heights[i] += Lift{By: 2}.By
	}
}

func main() {
	heights := make([]Height, 100)
	raiseVec(heights)
	println(int(heights[99]))
}
`})
	generate(t, m)
	if got := m.Must(nil, "go", "run", "."); got != "2\n" {
		t.Errorf("it printed %q", got)
	}
}

func TestWholeStructsAreAssignedWhole(t *testing.T) {
	t.Parallel()
	m := scratch.New(t, map[string]string{"a.go": `package a

type Wide struct{ A [60]float32 }

//weft:vectorize
func move(to, from []Wide, at []int) {
	for i := range to {
		to[i] = from[at[i]]
	}
}

//weft:vectorize
func reset(rows, all, some []Wide, bytes []byte) {
	for i := range all {
		all[i] = Wide{}
	}
	for i := range bytes {
		bytes[i] = 0
	}
	for i := range some {
		some[i].A[0] = 0
	}
	for i := range some {
		rows[i] = Wide{}
	}
}
`})
	generate(t, m)
	twins := m.Read("weftvec_twins.go")
	wantIn(t, twins, "to[i] = from[", "] = Wide{}", "clear(all[", "clear(bytes[")
	if n := strings.Count(twins, "clear("); n != 2 {
		t.Errorf("%d loops became calls of clear, want 2", n)
	}
	m.Must(nil, "go", "vet", ".")
}

func TestAnotherVersionOfAModuleIsStale(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, map[string]string{"main.go": `package main

import "github.com/go-gl/mathgl/mgl32"

//weft:vectorize
func double(v []mgl32.Vec3) {
	for i := range v {
		v[i] = v[i].Mul(2)
	}
}

func main() { doubleVec(nil) }
`})
	generate(t, m)
	m.Must(nil, "go", "run", ".")
	edit(t, m, "weftvec_twins.go", `mathgl\tv1`, `mathgl\tv0`) // as if it had been upgraded since
	out, _ := m.Run(nil, "go", "run", ".")
	wantIn(t, out, "the module github.com/go-gl/mathgl has changed", "regenerate")
}

func TestBuildTagLeavesSourceOut(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, game)
	generate(t, m)
	for tags, want := range map[string]bool{"": true, "weftvec_nosource": false} {
		m.Must(nil, "go", "build", "-tags", tags, "-o", "game.exe")
		if has := strings.Contains(m.Read("game.exe"), "return min(x, fastest)"); has != want {
			t.Errorf("with the tags %q, the program has the source: %v", tags, has)
		}
		wantIn(t, m.Must(nil, filepath.Join(m.Dir, "game.exe")), "4 4")
	}
}

func TestOnlyItsOwnFilesAreTouched(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, game)
	const mine = "package main\n"
	m.Write("weftvec_asm.go", mine)
	if _, err := weftvec(m); err == nil || m.Read("weftvec_asm.go") != mine {
		t.Fatalf("it overwrote a file of the user's: %v", err)
	}
	m.Write("weftvec_notes.go", mine)
	if err := os.Remove(filepath.Join(m.Dir, "weftvec_asm.go")); err != nil {
		t.Fatal(err)
	}
	generate(t, m)
	twins := m.Read("weftvec_twins.go")

	undo := edit(t, m, "game.go", "gravity*dt", "undefined")
	if _, err := weftvec(m); err == nil || m.Read("weftvec_twins.go") != twins {
		t.Errorf("an error did not leave the twins alone: %v", err)
	}
	undo()

	edit(t, m, "game.go", source.Mark, "")
	generate(t, m)
	if _, err := os.Stat(filepath.Join(m.Dir, "weftvec_amd64.s")); !errors.Is(err, os.ErrNotExist) || m.Read("weftvec_notes.go") != mine {
		t.Errorf("with no mark left, the assembly: %v", err)
	}
}

func TestPortableFormWhereVectorsWouldLose(t *testing.T) {
	t.Parallel()
	m := scratch.New(t, map[string]string{"wide.go": `package wide

type Wide struct {
	Age  int32
	Rest [60]int32
}

//weft:vectorize
func grow(rows []Wide) {
	for i := range rows {
		rows[i].Age++
	}
}
`})
	wantIn(t, generate(t, m), "wide.go:10:2: grow runs as portable Go with AVX-512, AVX2, NEON", "moving fields")
	if paths, _ := source.Generated(m.Dir); len(paths) != 2 {
		t.Errorf("it wrote %q", paths)
	}
}

func TestKernelsAreNotCalledOnDataWhereTheyWouldLose(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, map[string]string{"main.go": `package main

import (
	"fmt"
	"slices"

	"github.com/weft/weft/twin"
)

type hit struct{ row, value int32 }

//weft:vectorize
func above(x []int32, least int32) (hits []hit) {
	for i := range x {
		if x[i] >= least {
			hits = append(hits, hit{int32(i), x[i]})
		}
	}
	return hits
}

//weft:vectorize
func halve(x []uint32) {
	for i := range x {
		for x[i] > 1 {
			x[i] /= x[i]&1 + 2
		}
	}
}

var calls int

func called() bool {
	defer func() { calls = 0 }()
	return calls > 0
}

func main() {
	x := make([]int32, 256)
	for i := range x {
		x[i] = int32(i % 16)
	}
	fmt.Println(len(aboveVec(x, 1)), called())
	fmt.Println(len(aboveVec(x, 15)), called() || twin.Lanes() < 8)

	y := make([]uint32, 256)
	y[3] = 1 << 30
	halveVec(y)
	fmt.Println(y[3], called())
	y = slices.Repeat([]uint32{1 << 30}, 256)
	halveVec(y)
	fmt.Println(y[255], called() || twin.Lanes() < 8)
}
`})
	generate(t, m)
	m.Write("weftvec_twins.go", strings.ReplaceAll(m.Read("weftvec_twins.go"), "exited :=", "calls++\nexited :="))
	if got := m.Must(nil, "go", "run", "."); got != "240 false\n16 true\n1 false\n1 true\n" {
		t.Errorf("got %q", got)
	}
}

// With one thread, the main goroutine only runs again if the other is preempted.
func TestTwinsCanBePreempted(t *testing.T) {
	effort.Slow(t)
	t.Parallel()
	m := scratch.New(t, map[string]string{"main.go": `package main

import (
	"math"
	"runtime"
)

//weft:vectorize
func endless(x []uint32) {
	for i := range x {
		for x[i] != 1 {
			x[i] = x[i]*x[i]*6 + 2
		}
	}
}

//weft:vectorize
func long(x []float64) {
	for i := range x {
		x[i] = 1 + x[i] + 0*math.Sqrt(1/math.Sqrt(1/math.Sqrt(x[i]+2)))
	}
}

func main() {
	runtime.GOMAXPROCS(1)
	x := make([]float64, 1<<20)
	go func() {
		for range 1000 {
			longVec(x)
		}
		panic("no call was interrupted")
	}()
	for x[0] == x[len(x)-1] {
		runtime.Gosched()
	}
	go endlessVec(make([]uint32, 64))
	runtime.Gosched()
}
`})
	if out := generate(t, m); out != "" {
		t.Fatal(out)
	}
	m.Must(nil, "go", "run", ".")
}
