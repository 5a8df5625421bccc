package ecs_test

import (
	"bytes"
	"os/exec"
	"regexp"
	"runtime"
	"testing"
)

// The program in testdata is compiled as a user's would be, and its hot
// functions must call only what a whole chunk, or a rare case, pays for.
func TestHotPathsAreInlined(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || runtime.GOARCH != "amd64" {
		t.Skip("needs the go command, on amd64")
	}
	listing, err := exec.Command("go", "build", "-gcflags=-S", "./testdata/hot").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	for function, allowed := range map[string]string{
		"Chunks": `query\.\(\*Runs\)\.(Begin|Next)|query\.\(\*Field\)\.(Read|Write)$`,
		"Rows":   `query\.\(\*Runs\)\.(Begin|Next)|query\.\(\*Field\)\.(Read|Write)$|ecs\.optional\[|query\.Chunk\.FirstEntity$|store\.First$`,
		"Each2":  `query\.\(\*Walk\)\.(Begin|Next)|\.column$|^[A-Z0-9]+$`,
		"Lookup": `query\.\(\*Field\)\.LookupValue$`,
	} {
		body := regexp.MustCompile(`(?ms)^\S+/hot\.` + function + ` STEXT.*?^\S`).Find(listing)
		calls := regexp.MustCompile(`(?m)\tCALL\t(.*?)(\(SB\))?$`).FindAllSubmatch(body, -1)
		if len(calls) == 0 || !bytes.Contains(body, []byte("ADDSD")) {
			t.Fatalf("the listing of %s lacks its calls, or the body of its loop:\n%s", function, body)
		}
		for _, call := range calls {
			if !regexp.MustCompile(`^runtime\.(panic|morestack)|` + allowed).Match(call[1]) {
				t.Errorf("%s calls %s", function, call[1])
			}
		}
	}
}
