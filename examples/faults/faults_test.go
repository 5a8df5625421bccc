package main

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/weft/weft/inspect"
)

func findingsOf(t *testing.T, mended bool) []inspect.Finding {
	t.Helper()
	w := newGame(mended)
	defer w.Close()
	findings, err := diagnose(w)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

// lineOf returns "file:line" for the first line of a file that has some text.
func lineOf(t *testing.T, file, text string) string {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(file, ":", 1+slices.IndexFunc(strings.Split(string(source), "\n"), func(line string) bool { return strings.Contains(line, text) }))
}

func TestEachPlantedFaultIsNamed(t *testing.T) {
	want := []inspect.Finding{
		{
			Fault: inspect.FeedbackLoop, Systems: []string{"layout", "measure", "store"}, Components: []string{"Layout", "Rect", "Widget"},
			Lines: []string{lineOf(t, "loop.go", "l.Layout)"), lineOf(t, "loop.go", "m.Rect)"), lineOf(t, "loop.go", "s.Widget)")},
		},
		{Fault: inspect.PhantomWrite, Systems: []string{"heal"}, Components: []string{"Health"}, Lines: []string{lineOf(t, "phantom.go", "Write(c)")}},
		{Fault: inspect.FalseDependency, Systems: []string{"camera", "audio"}, Components: []string{"Position"}, Lines: []string{lineOf(t, "game.go", "&camera{}")}},
		{Fault: inspect.Fragmentation, Components: []string{"Selected"}},
	}
	got := findingsOf(t, false)
	for _, f := range got {
		for i, line := range f.Lines {
			f.Lines[i] = path.Base(line)
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(inspect.Finding{}, "Message")); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func TestMendedGameHasNoFindings(t *testing.T) {
	for _, f := range findingsOf(t, true) {
		t.Error(f)
	}
}
