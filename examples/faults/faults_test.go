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

func findingsOf(t *testing.T, mended ...inspect.Fault) []inspect.Finding {
	t.Helper()
	w := newGame(mended...)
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
		{Fault: inspect.Fragmentation, Components: []string{"Selected"}, Lines: []string{lineOf(t, "game.go", "type Selected")}},
	}
	got := findingsOf(t)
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
	for _, f := range findingsOf(t, planted...) {
		t.Error(f)
	}
}

func TestEachAdviceEndsItsFindingAndNoOther(t *testing.T) {
	advice := map[inspect.Fault]string{
		inspect.FeedbackLoop:    "write to a component that the next does not watch",
		inspect.PhantomWrite:    "or use Put",
		inspect.FalseDependency: "declare ecs.Read[Position]",
		inspect.Fragmentation:   "embed ecs.Enableable in it, give it to all, and switch it",
	}
	for i, f := range findingsOf(t) {
		if !strings.HasSuffix(f.Message, advice[f.Fault]) {
			t.Errorf("the mend does not follow the advice in: %v", f)
		}
		var left []inspect.Fault
		for _, other := range findingsOf(t, f.Fault) {
			left = append(left, other.Fault)
		}
		if want := slices.Concat(planted[:i], planted[i+1:]); !slices.Equal(left, want) {
			t.Errorf("mending the %s leaves %v, want %v", f.Fault, left, want)
		}
	}
}
