package compile

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/cmd/weftvec/internal/scratch"
	"github.com/weft/weft/cmd/weftvec/internal/source"
)

// refusals returns the lines of the error for a package.
func refusals(t *testing.T, files map[string]string) []string {
	t.Helper()
	program, err := source.Load(scratch.New(t, files).Dir)
	if err == nil {
		_, err = Package(program, Options{})
	}
	if err == nil {
		t.Fatal("it compiled")
	}
	return strings.Split(err.Error(), "\n")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/refused.go")
	if err != nil {
		t.Fatal(err)
	}
	const marked = "\n\n//weft:vectorize\nfunc %s() {}\n"
	files := map[string]string{
		"refused.go":      string(text),
		"tuning.go":       "//go:build !debug\n\npackage refused\n\nconst tuning = 1 // want build constraints may replace\n",
		"tagged.go":       "//go:build debug\n\npackage refused" + fmt.Sprintf(marked, "a"),
		"some_linux.go":   "package refused" + fmt.Sprintf(marked, "b"),
		"refused_test.go": "package refused" + fmt.Sprintf(marked, "c"),
		"loose.go":        "package refused\n\n//weft:vectorize\n\nfunc d() {}\n",
	}
	want := map[string]string{
		"tagged.go:5:":       "build constraints",
		"some_linux.go:3:":   "build constraints",
		"refused_test.go:3:": "test file",
		"loose.go:3:":        "belongs to no function",
	}
	for name, text := range files {
		for i, line := range strings.Split(text, "\n") {
			if _, words, ok := strings.Cut(line, "// want "); ok {
				want[fmt.Sprintf("%s:%d:", name, i+1)] = words
			}
		}
	}
	got := refusals(t, files)
	if i := slices.IndexFunc(got, func(line string) bool { return strings.Contains(line, "recursive") }); !strings.HasPrefix(got[i+1], "\tinlined at refused.go:") {
		t.Error("no error says where factorial was inlined")
	}
	for _, line := range got {
		at := regexp.MustCompile(`^\S+?:\d+:`).FindString(line)
		if words, ok := want[at]; at != "" && (!ok || !strings.Contains(line, words) || !strings.Contains(line, "; ")) {
			t.Errorf("got %s\nwant %q, and a remedy", line, words)
		}
		delete(want, at)
	}
	for at, words := range want {
		t.Errorf("%s no error, want %q", at, words)
	}
}

func TestSyntaxErrorsHavePositions(t *testing.T) {
	t.Parallel()
	if got := refusals(t, map[string]string{"a.go": "package a\n\nfunc f( {\n"}); !strings.Contains(got[0], "a.go:3:") {
		t.Errorf("got %q", got)
	}
}

// Each of these would take forever, or all memory, if it were compiled.
func TestLimits(t *testing.T) {
	t.Parallel()
	doubling := "func f0(x int) int { return x * x }\n"
	for i := range 40 {
		doubling += fmt.Sprintf("func f%d(x int) int { return f%d(f%[2]d(x)) }\n", i+1, i)
	}
	for _, c := range []struct{ body, want string }{
		{"x[i] = f40(x[i])", "split it"},
		{strings.Repeat("for range 16 {", 9) + "x[i] *= x[i]" + strings.Repeat("}", 9), "split it"},
		{strings.Repeat("if x[i] > 0 {", 300) + "x[i]++" + strings.Repeat("}", 300), "nested over 250 deep"},
		{"var a [1 << 30]int; a[i]++; x[i] = a[0]", "array of over 256 numbers"},
	} {
		text := "package a\n" + doubling + "//weft:vectorize\nfunc loop(x []int) { for i := range x { " + c.body + " } }"
		if got := refusals(t, map[string]string{"a.go": text}); !strings.Contains(got[0], c.want) {
			t.Errorf("got %q, want %q", got[0], c.want)
		}
	}
}
